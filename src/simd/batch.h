#pragma once

#include <algorithm>

#include "simd/lanes.h"

namespace bayeskern::simd {

// The sums of BatchPrimitives. A set narrower than a pack takes its lanes in turn, `Width` at once.
template <int Width>
struct Batch {
  using Real = typename Lanes<Width>::Real;

  // out = coordinate k's part of the squared distance between a point and another's coordinate.
  static BAYESKERN_INLINE void square(const PointSets& points, Size k, const Real& own,
                                      const double* other, Real& out) {
    load(out, other);
    out -= own;
    if (k < points.numbers) {
      out *= out;
    } else {
      out = out != 0 ? Real{} + points.between : Real{};
    }
  }

  // Rows i to i + Rows - 1 of the distances, which share each load of an earlier point.
  template <Size Rows>
  static BAYESKERN_INLINE void distance_rows(const PointSets& points, Size i, Size lane,
                                             Pack* out) {
    const Size dimensions = points.numbers + points.codes;
    for (Size j = 0; j < i + Rows; ++j) {
      Real sums[Rows];
      BAYESKERN_UNROLL
      for (Size r = 0; r < Rows; ++r) sums[r] = Real{};
      for (Size k = 0; k < dimensions; ++k) {
        Real own;
        load(own, points.at[j * dimensions + k].lane + lane);
        BAYESKERN_UNROLL
        for (Size r = 0; r < Rows; ++r) {
          Real part;
          square(points, k, own, points.at[(i + r) * dimensions + k].lane + lane, part);
          sums[r] += part;
        }
      }
      BAYESKERN_UNROLL
      for (Size r = 0; r < Rows; ++r) {
        if (j <= i + r) store(out[triangle(i + r) + j].lane + lane, sums[r]);
      }
    }
  }

  static BAYESKERN_INLINE void distances(const PointSets& points, Pack* out) {
    constexpr Size kRows = 4;
    for (Size lane = 0; lane < kLanes; lane += Width) {
      Size i = 0;
      for (; i < points.size % kRows; ++i) distance_rows<1>(points, i, lane, out);
      for (; i < points.size; i += kRows) distance_rows<kRows>(points, i, lane, out);
    }
  }

  // The sums for `Count` coordinates from the k-th.
  template <Size Count>
  static BAYESKERN_INLINE void weigh_coordinates(const PointSets& points, const Pack* first,
                                                 const Pack* second, Size k, Size lane, Pack* out) {
    const Size dimensions = points.numbers + points.codes;
    Real sums[Count] = {};
    for (Size i = 1; i < points.size; ++i) {
      Real own[Count];
      BAYESKERN_UNROLL
      for (Size c = 0; c < Count; ++c) load(own[c], points.at[i * dimensions + k + c].lane + lane);
      for (Size j = 0; j < i; ++j) {
        Real weight;
        Real factor;
        load(weight, first[triangle(i) + j].lane + lane);
        load(factor, second[triangle(i) + j].lane + lane);
        weight *= factor;
        BAYESKERN_UNROLL
        for (Size c = 0; c < Count; ++c) {
          Real part;
          square(points, k + c, own[c], points.at[j * dimensions + k + c].lane + lane, part);
          sums[c] += weight * part;
        }
      }
    }
    BAYESKERN_UNROLL
    for (Size c = 0; c < Count; ++c) store(out[k + c].lane + lane, sums[c]);
  }

  static BAYESKERN_INLINE void weigh_distances(const PointSets& points, const Pack* first,
                                               const Pack* second, Pack* out) {
    const Size dimensions = points.numbers + points.codes;
    for (Size lane = 0; lane < kLanes; lane += Width) {
      Size k = 0;
      for (; k + 4 <= dimensions; k += 4) weigh_coordinates<4>(points, first, second, k, lane, out);
      for (; k + 2 <= dimensions; k += 2) weigh_coordinates<2>(points, first, second, k, lane, out);
      if (k < dimensions) weigh_coordinates<1>(points, first, second, k, lane, out);
    }
  }

  static BAYESKERN_INLINE void shift(const Pack* values, Size count, double by, Pack* out) {
    for (Size i = 0; i < count; ++i) {
      BAYESKERN_UNROLL
      for (Size lane = 0; lane < kLanes; lane += Width) {
        Real value;
        load(value, values[i].lane + lane);
        store(out[i].lane + lane, value + by);
      }
    }
  }

  static BAYESKERN_INLINE void dot(const Pack* first, const Pack* second, Size count, Pack* out) {
    for (Size lane = 0; lane < kLanes; lane += Width) {
      // Four sums take turns, so that none waits for its last addition.
      Real sums[4] = {};
      for (Size i = 0; i < count; ++i) {
        Real left;
        Real right;
        load(left, first[i].lane + lane);
        load(right, second[i].lane + lane);
        const Real sum = sums[0] + left * right;
        sums[0] = sums[1];
        sums[1] = sums[2];
        sums[2] = sums[3];
        sums[3] = sum;
      }
      store(out->lane + lane, (sums[0] + sums[1]) + (sums[2] + sums[3]));
    }
  }

  // The sum of a vector's elements, by halves.
  static BAYESKERN_INLINE double total(const Real& values) {
    if constexpr (Width == 1) {
      return values;
    } else {
      typename Lanes<Width / 2>::Real halves[2];
      copy_bits(halves, values);
      return Batch<Width / 2>::total(halves[0] + halves[1]);
    }
  }

  // A tile of inner products is summed in registers. Past the edge it repeats the last vector.
  static constexpr Size kTileRows = 4;
  static constexpr Size kTileColumns = Width == 8 ? 4 : 2;

  static BAYESKERN_INLINE void gram_tile(const Pack* const* vectors, Size size, Size packs, Size i,
                                         Size j, double* products) {
    constexpr Size kCount = kTileRows * kTileColumns;
    Real sums[kCount];
    BAYESKERN_UNROLL
    for (Size place = 0; place < kCount; ++place) sums[place] = Real{};
    for (Size k = 0; k < packs; ++k) {
      for (Size part = 0; part < kLanes; part += Width) {
        Real right[kTileColumns];
        BAYESKERN_UNROLL
        for (Size c = 0; c < kTileColumns; ++c) {
          load(right[c], vectors[std::min(j + c, size - 1)][k].lane + part);
        }
        BAYESKERN_UNROLL
        for (Size r = 0; r < kTileRows; ++r) {
          Real left;
          load(left, vectors[std::min(i + r, size - 1)][k].lane + part);
          BAYESKERN_UNROLL
          for (Size c = 0; c < kTileColumns; ++c) sums[r * kTileColumns + c] += left * right[c];
        }
      }
    }
    BAYESKERN_UNROLL
    for (Size place = 0; place < kCount; ++place) products[place] = total(Real(sums[place]));
  }

  static BAYESKERN_INLINE void subtract_gram(const Pack* const* vectors, Size size, Size packs,
                                             Size lane, Pack* out) {
    for (Size i = 0; i < size; i += kTileRows) {
      for (Size j = 0; j < std::min(i + kTileRows, size); j += kTileColumns) {
        double products[kTileRows * kTileColumns];
        gram_tile(vectors, size, packs, i, j, products);
        BAYESKERN_UNROLL
        for (Size r = 0; r < kTileRows; ++r) {
          BAYESKERN_UNROLL
          for (Size c = 0; c < kTileColumns; ++c) {
            if (i + r >= size || j + c > i + r) continue;
            out[triangle(i + r) + j + c][lane] -= products[r * kTileColumns + c];
          }
        }
      }
    }
  }

  // `Count` vectors' worth of the sum, from element `first` on.
  template <Size Count>
  static BAYESKERN_INLINE void combine_part(const Pack* const* vectors, Size size, Size first,
                                            const Pack* coefficients, Size lane, double scale,
                                            double* out) {
    Real sums[Count];
    BAYESKERN_UNROLL
    for (Size v = 0; v < Count; ++v) load(sums[v], out + first + v * Width);
    for (Size i = 0; i < size; ++i) {
      const double coefficient = scale * coefficients[i][lane];
      BAYESKERN_UNROLL
      for (Size v = 0; v < Count; ++v) {
        Real values;
        load(values, reinterpret_cast<const double*>(vectors[i]) + first + v * Width);
        sums[v] += coefficient * values;
      }
    }
    BAYESKERN_UNROLL
    for (Size v = 0; v < Count; ++v) store(out + first + v * Width, sums[v]);
  }

  static BAYESKERN_INLINE void combine(const Pack* const* vectors, Size size, Size packs,
                                       const Pack* coefficients, Size lane, double scale,
                                       double* out) {
    constexpr Size kCount = 8;
    Size first = 0;
    for (; first + kCount * Width <= packs * kLanes; first += kCount * Width) {
      combine_part<kCount>(vectors, size, first, coefficients, lane, scale, out);
    }
    for (; first < packs * kLanes; first += kLanes) {
      combine_part<kLanes / Width>(vectors, size, first, coefficients, lane, scale, out);
    }
  }

  static BAYESKERN_INLINE void symmetric_product(const Pack* first, const Pack* second, Size size,
                                                 bool add, Pack* out) {
    for (Size lane = 0; lane < kLanes; lane += Width) {
      for (Size i = 0; i < size; ++i) {
        Real own_first;
        Real own_second;
        load(own_first, first[i].lane + lane);
        load(own_second, second[i].lane + lane);
        Pack* row = out + triangle(i);
        for (Size j = 0; j <= i; ++j) {
          Real left;
          Real right;
          Real sum{};
          load(left, first[j].lane + lane);
          load(right, second[j].lane + lane);
          if (add) load(sum, row[j].lane + lane);
          sum += own_first * right;
          if (j < i) sum += own_second * left;
          store(row[j].lane + lane, sum);
        }
      }
    }
  }
};

}  // namespace bayeskern::simd
