#pragma once

#include <algorithm>

#include "simd/lanes.h"

// Matrix products and distances share one loop: a panel of rows of the left operand is copied to
// the stack, where it stays in the first-level cache while the right operand streams past it.
namespace bayeskern::simd {

// The widest instructions also have twice the registers.
template <int Width>
constexpr Size kTileColumnsFor = Width == 8 ? 8 : 4;
constexpr Size kPanelValues = 3072;

struct ProductTerm {
  static constexpr Size kVectors = 3;
  template <typename Real>
  static BAYESKERN_INLINE void add(Real& sum, const Real& left, double right) {
    sum += left * right;
  }
};

// Subtracting first keeps close points accurate however far they lie from the origin.
struct DistanceTerm {
  static constexpr Size kVectors = 2;
  template <typename Real>
  static BAYESKERN_INLINE void add(Real& sum, const Real& left, double right) {
    const Real difference = left - right;
    sum += difference * difference;
  }
};

// panel(i, k) = scale * weights[k] * left(i, k), padded with zeros to Height rows.
template <Size Height>
BAYESKERN_INLINE void pack(Operand left, Size rows, Size depth, const double* weights, double scale,
                           double* __restrict panel) {
  for (Size k = 0; k < depth; ++k, panel += Height) {
    const double factor = weights == nullptr ? scale : scale * weights[k];
    const double* column = left.data + k * left.column_step;
    if (rows < Height) {
      for (Size i = 0; i < Height; ++i)
        panel[i] = i < rows ? factor * column[i * left.row_step] : 0;
    } else if (left.row_step == 1) {
      BAYESKERN_UNROLL
      for (Size i = 0; i < Height; ++i) panel[i] = factor * column[i];
    } else {
      BAYESKERN_UNROLL
      for (Size i = 0; i < Height; ++i) panel[i] = factor * column[i * left.row_step];
    }
  }
}

// One tile of the result, summed in registers. Columns past the edge repeat the last one.
template <int Width, typename Term>
BAYESKERN_INLINE void tile(const double* panel, Operand right, Size depth, bool accumulate,
                           Result out) {
  using Real = typename Lanes<Width>::Real;
  constexpr Size kHeight = Term::kVectors * Width;
  constexpr Size kTileColumns = kTileColumnsFor<Width>;
  Real sums[kTileColumns][Term::kVectors];
  const double* columns[kTileColumns];
  BAYESKERN_UNROLL
  for (Size j = 0; j < kTileColumns; ++j) {
    columns[j] = right.data + std::min(j, out.columns - 1) * right.column_step;
    BAYESKERN_UNROLL
    for (Size v = 0; v < Term::kVectors; ++v) sums[j][v] = Real{};
  }
  for (Size k = 0; k < depth; ++k, panel += kHeight) {
    Real left[Term::kVectors];
    BAYESKERN_UNROLL
    for (Size v = 0; v < Term::kVectors; ++v) load(left[v], panel + v * Width);
    BAYESKERN_UNROLL
    for (Size j = 0; j < kTileColumns; ++j) {
      const double value = columns[j][k * right.row_step];
      BAYESKERN_UNROLL
      for (Size v = 0; v < Term::kVectors; ++v) Term::add(sums[j][v], left[v], value);
    }
  }

  const bool whole = out.rows == kHeight && out.columns == kTileColumns;
  double spill[kTileColumns * kHeight];
  BAYESKERN_UNROLL
  for (Size j = 0; j < kTileColumns; ++j) {
    BAYESKERN_UNROLL
    for (Size v = 0; v < Term::kVectors; ++v) {
      double* target = (whole ? out.data + j * out.stride : spill + j * kHeight) + v * Width;
      Real before{};
      if (whole && accumulate) load(before, target);
      store(target, before + sums[j][v]);
    }
  }
  if (whole) return;
  for (Size j = 0; j < out.columns; ++j) {
    double* target = out.data + j * out.stride;
    for (Size i = 0; i < out.rows; ++i) {
      target[i] = (accumulate ? target[i] : 0) + spill[j * kHeight + i];
    }
  }
}

template <int Width, typename Term>
BAYESKERN_INLINE void all_tiles(Operand left, const double* weights, Operand right, Size depth,
                                double scale, bool accumulate, Result out) {
  constexpr Size kHeight = Term::kVectors * Width;
  constexpr Size kTileColumns = kTileColumnsFor<Width>;
  constexpr Size kDepth = kPanelValues / std::max<Size>(kHeight, 12);
  alignas(64) double panel[kHeight * kDepth];
  for (Size k = 0; k == 0 || k < depth; k += kDepth) {
    const Size terms = std::min(kDepth, depth - k);
    for (Size i = 0; i < out.rows; i += kHeight) {
      const Size rows = std::min(kHeight, out.rows - i);
      pack<kHeight>(
          {left.data + i * left.row_step + k * left.column_step, left.row_step, left.column_step},
          rows, terms, weights == nullptr ? nullptr : weights + k, scale, panel);
      for (Size j = 0; j < out.columns; j += kTileColumns) {
        tile<Width, Term>(panel,
                          {right.data + k * right.row_step + j * right.column_step, right.row_step,
                           right.column_step},
                          terms, accumulate || k > 0,
                          {out.data + i + j * out.stride, rows,
                           std::min(kTileColumns, out.columns - j), out.stride});
      }
    }
  }
}

}  // namespace bayeskern::simd
