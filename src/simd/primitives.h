#pragma once

#include <cstddef>
#include <vector>

namespace bayeskern::simd {

using Size = std::ptrdiff_t;

// Element (i, j) is data[i * row_step + j * column_step], so a transpose costs nothing.
struct Operand {
  const double* data;
  Size row_step;
  Size column_step;
};

// A column-major result whose columns lie `stride` apart.
struct Result {
  double* data;
  Size rows;
  Size columns;
  Size stride;
};

// The inner loops, compiled once for each instruction set. None allocates, throws or needs
// aligned data.
struct Primitives {
  const char* name;

  // A product is fastest on a multiple of this many rows.
  Size panel_rows;

  // out += scale * left * diag(weights) * right, over `depth` terms. Null weights are ones.
  void (*add_product)(Operand left, const double* weights, Operand right, Size depth, double scale,
                      Result out);

  // out(i, j) = sum over k of (left(i, k) - right(k, j))^2.
  void (*squared_distances)(Operand left, Operand right, Size depth, Result out);

  // out += scale * matrix * vector, for a column-major matrix.
  void (*add_columns)(const double* matrix, Size rows, Size columns, Size stride,
                      const double* vector, double scale, double* out);

  // out += matrix' * vector, for a column-major matrix.
  void (*add_dots)(const double* matrix, Size rows, Size columns, Size stride, const double* vector,
                   double* out);

  // values = scale * exp(rate * values). An exponential below 1e-150 becomes 0, so that products
  // of two never reach the slow subnormal numbers.
  void (*exp)(double* values, Size count, double rate, double scale);

  // values = log(1 + values), for values in [0, 1].
  void (*log1p_unit)(double* values, Size count);
};

// The instruction sets that this processor runs, from "scalar" to the widest.
std::vector<const Primitives*> available();

}  // namespace bayeskern::simd
