#pragma once

#include <cstddef>
#include <cstdint>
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

// One number from each of eight small problems that are solved side by side. A *triangle* of packs
// is the lower triangle of eight matrices, row after row.
constexpr Size kLanes = 8;
struct alignas(64) Pack {
  double lane[kLanes];

  double& operator[](Size place) { return lane[place]; }
  double operator[](Size place) const { return lane[place]; }
};

// Where row `row` of a triangle starts, which is also the length of a triangle of so many rows.
constexpr Size triangle(Size row) { return row * (row + 1) / 2; }

// Eight sets of points: coordinate k of point i is at[i * (numbers + codes) + k]. The codes of
// categories come last, and two that differ add `between` to a squared distance.
struct PointSets {
  const Pack* at;
  Size size;
  Size numbers;
  Size codes;
  double between;
};

// The loops on eight small matrices at once.
struct BatchPrimitives {
  // The triangle of squared distances within each set.
  void (*distances)(PointSets points, Pack* out);

  // out[k] = the sum over a triangle of first * second * (coordinate k's part of those distances).
  void (*weigh_distances)(PointSets points, const Pack* first, const Pack* second, Pack* out);

  // out = values + shift.
  void (*shift)(const Pack* values, Size count, double shift, Pack* out);

  // out = the sum of first * second.
  void (*dot)(const Pack* first, const Pack* second, Size count, Pack* out);

  // Takes the inner products of some vectors, each `packs` long, from one lane of a triangle.
  void (*subtract_gram)(const Pack* const* vectors, Size size, Size packs, Size lane, Pack* out);

  // out += scale * the sum of some vectors, each `packs` long and times its coefficient in a lane.
  void (*combine)(const Pack* const* vectors, Size size, Size packs, const Pack* coefficients,
                  Size lane, double scale, double* out);

  // The factor L of matrix + diag(noise), with the reciprocals of its diagonal. Rounding cannot
  // take a pivot below its noise. The factor may overwrite the matrix.
  void (*factor)(const Pack* matrix, const Pack* noise, Size size, Pack* lower);

  // values = L^-1 values, and values = L^-T values.
  void (*solve_lower)(const Pack* lower, Size size, Pack* values);
  void (*solve_upper)(const Pack* lower, Size size, Pack* values);

  // The triangle of (first second' + second first') / 2, where an element below the diagonal counts
  // for its mirror image too. It is added to `out`, or else replaces it.
  void (*symmetric_product)(const Pack* first, const Pack* second, Size size, bool add, Pack* out);
};

// A squared distance whose last 31 bits are replaced by a row's number. Keys are never tied, and
// are in the order of their distances, and then of their rows.
using Key = std::int64_t;
constexpr Key kRowBits = 0x7fffffff;

// Points in groups of eight: coordinate k of group g is at[g * dimensions + k]. No coordinate adds
// more than its cap to a squared distance.
struct PointGroups {
  const Pack* at;
  const Key* rows;
  Size groups;
  Size dimensions;
  const double* caps;
};

// The loops of a search for neighbours.
struct SearchPrimitives {
  // Writes the keys below `worst` of the points whose rows are below `before`, and counts them.
  // There must be room for every point.
  Size (*nearer)(PointGroups points, const double* query, Key before, Key worst, Key* out);

  // Sorts keys into `out`. Both need room for a multiple of 32, and `keys` is padded to that.
  void (*sort)(Key* keys, Size count, Key* out);
};

// The inner loops, compiled once for each instruction set. None allocates or throws, and only
// packs are aligned.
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

  // values = scale * f(rate * values), for the Matern profile f of smoothness order + 1/2, where
  // the order is 0, 1 or 2. Unless `slopes` is null, it gets -2 scale f'(rate * values).
  void (*matern)(double* values, double* slopes, Size count, int order, double rate, double scale);

  BatchPrimitives batch;
  SearchPrimitives search;
};

// The instruction sets that this processor runs, from "scalar" to the widest.
std::vector<const Primitives*> available();

}  // namespace bayeskern::simd
