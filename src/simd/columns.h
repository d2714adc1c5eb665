#pragma once

#include "simd/lanes.h"

// Products of a column-major matrix with a vector, several columns at a time.
namespace bayeskern::simd {

constexpr Size kColumnGroup = 8;

template <int Width, Size Count>
BAYESKERN_INLINE void add_column_group(const double* matrix, Size rows, Size stride,
                                       const double* vector, double scale, double* out) {
  using Real = typename Lanes<Width>::Real;
  double factors[Count];
  BAYESKERN_UNROLL
  for (Size j = 0; j < Count; ++j) factors[j] = scale * vector[j];
  Size i = 0;
  for (; i + Width <= rows; i += Width) {
    Real sum;
    load(sum, out + i);
    BAYESKERN_UNROLL
    for (Size j = 0; j < Count; ++j) {
      Real values;
      load(values, matrix + j * stride + i);
      sum += values * factors[j];
    }
    store(out + i, sum);
  }
  for (; i < rows; ++i) {
    for (Size j = 0; j < Count; ++j) out[i] += matrix[j * stride + i] * factors[j];
  }
}

template <int Width>
BAYESKERN_INLINE void add_columns(const double* matrix, Size rows, Size columns, Size stride,
                                  const double* vector, double scale, double* out) {
  Size j = 0;
  for (; j + kColumnGroup <= columns; j += kColumnGroup) {
    add_column_group<Width, kColumnGroup>(matrix + j * stride, rows, stride, vector + j, scale,
                                          out);
  }
  for (; j < columns; ++j) {
    add_column_group<Width, 1>(matrix + j * stride, rows, stride, vector + j, scale, out);
  }
}

template <int Width, Size Count>
BAYESKERN_INLINE void add_dot_group(const double* matrix, Size rows, Size stride,
                                    const double* vector, double* out) {
  using Real = typename Lanes<Width>::Real;
  Real sums[Count] = {};
  Size i = 0;
  for (; i + Width <= rows; i += Width) {
    Real factors;
    load(factors, vector + i);
    BAYESKERN_UNROLL
    for (Size j = 0; j < Count; ++j) {
      Real values;
      load(values, matrix + j * stride + i);
      sums[j] += values * factors;
    }
  }
  BAYESKERN_UNROLL
  for (Size j = 0; j < Count; ++j) {
    double lanes[Width];
    store(lanes, sums[j]);
    double sum = 0;
    for (const double lane : lanes) sum += lane;
    for (Size rest = i; rest < rows; ++rest) sum += matrix[j * stride + rest] * vector[rest];
    out[j] += sum;
  }
}

template <int Width>
BAYESKERN_INLINE void add_dots(const double* matrix, Size rows, Size columns, Size stride,
                               const double* vector, double* out) {
  Size j = 0;
  for (; j + kColumnGroup <= columns; j += kColumnGroup) {
    add_dot_group<Width, kColumnGroup>(matrix + j * stride, rows, stride, vector, out + j);
  }
  for (; j < columns; ++j) {
    add_dot_group<Width, 1>(matrix + j * stride, rows, stride, vector, out + j);
  }
}

}  // namespace bayeskern::simd
