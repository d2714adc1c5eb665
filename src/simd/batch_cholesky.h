#pragma once

#include "simd/elementary.h"
#include "simd/lanes.h"

namespace bayeskern::simd {

// Cholesky factors of small matrices, one in each lane. Columns are taken two at a time, and rows
// four at a time, so that eight independent sums stay in registers.
template <int Width>
class BatchCholesky {
 public:
  static BAYESKERN_INLINE void factor(const Pack* matrix, const Pack* noise, Size size,
                                      Pack* lower) {
    for (Size lane = 0; lane < kLanes; lane += Width) {
      const BatchCholesky job{matrix, noise, lower, lane};
      Size j = size % 2;
      if (j == 1) job.first_column(size);
      for (; j < size; j += 2) {
        job.diagonal_block(j);
        Size i = j + 2;
        if ((size - i) % 4 != 0) {
          job.rows_below<2>(i, j);
          i += 2;
        }
        for (; i < size; i += 4) job.rows_below<4>(i, j);
      }
    }
  }

  static BAYESKERN_INLINE void solve_lower(const Pack* lower, Size size, Pack* values) {
    for (Size lane = 0; lane < kLanes; lane += Width) {
      for (Size i = 0; i < size; ++i) {
        const Pack* row = lower + triangle(i);
        Real sum;
        Real element;
        load(sum, values[i].lane + lane);
        for (Size j = 0; j < i; ++j) {
          Real solved;
          load(solved, values[j].lane + lane);
          load(element, row[j].lane + lane);
          sum -= element * solved;
        }
        load(element, row[i].lane + lane);
        store(values[i].lane + lane, sum * element);
      }
    }
  }

  static BAYESKERN_INLINE void solve_upper(const Pack* lower, Size size, Pack* values) {
    for (Size lane = 0; lane < kLanes; lane += Width) {
      for (Size i = size - 1; i >= 0; --i) {
        const Pack* row = lower + triangle(i);
        Real solved;
        Real element;
        load(solved, values[i].lane + lane);
        load(element, row[i].lane + lane);
        solved *= element;
        store(values[i].lane + lane, solved);
        for (Size j = i - 1; j >= 0; --j) {
          Real value;
          load(value, values[j].lane + lane);
          load(element, row[j].lane + lane);
          store(values[j].lane + lane, value - element * solved);
        }
      }
    }
  }

 private:
  using Real = typename Lanes<Width>::Real;

  BAYESKERN_INLINE BatchCholesky(const Pack* matrix, const Pack* noise, Pack* lower, Size lane)
      : matrix_(matrix), noise_(noise), lower_(lower), lane_(lane) {}

  BAYESKERN_INLINE void given(Real& into, Size i, Size j) const {
    load(into, matrix_[triangle(i) + j].lane + lane_);
  }
  BAYESKERN_INLINE void get(Real& into, Size i, Size j) const {
    load(into, lower_[triangle(i) + j].lane + lane_);
  }
  BAYESKERN_INLINE void set(Size i, Size j, const Real& value) const {
    store(lower_[triangle(i) + j].lane + lane_, value);
  }

  // `left` is the variance that the earlier columns leave, without the noise.
  BAYESKERN_INLINE void pivot(Size j, const Real& left, Real& inverse) const {
    Real noise;
    load(noise, noise_[j].lane + lane_);
    inverse_root<Width>((left < 0 ? Real{} : left) + noise, inverse);
    set(j, j, inverse);
  }

  BAYESKERN_INLINE void first_column(Size size) const {
    Real value;
    Real inverse;
    given(value, 0, 0);
    pivot(0, value, inverse);
    for (Size i = 1; i < size; ++i) {
      given(value, i, 0);
      set(i, 0, value * inverse);
    }
  }

  BAYESKERN_INLINE void diagonal_block(Size j) const {
    Real first;
    Real both;
    Real second;
    given(first, j, j);
    given(both, j + 1, j);
    given(second, j + 1, j + 1);
    for (Size k = 0; k < j; ++k) {
      Real above;
      Real below;
      get(above, j, k);
      get(below, j + 1, k);
      first -= above * above;
      both -= above * below;
      second -= below * below;
    }
    Real inverse;
    pivot(j, first, inverse);
    both *= inverse;
    set(j + 1, j, both);
    pivot(j + 1, second - both * both, inverse);
  }

  template <Size Rows>
  BAYESKERN_INLINE void rows_below(Size i, Size j) const {
    Real first[Rows];
    Real second[Rows];
    BAYESKERN_UNROLL
    for (Size r = 0; r < Rows; ++r) {
      given(first[r], i + r, j);
      given(second[r], i + r, j + 1);
    }
    for (Size k = 0; k < j; ++k) {
      Real above;
      Real below;
      get(above, j, k);
      get(below, j + 1, k);
      BAYESKERN_UNROLL
      for (Size r = 0; r < Rows; ++r) {
        Real own;
        get(own, i + r, k);
        first[r] -= own * above;
        second[r] -= own * below;
      }
    }
    Real first_inverse;
    Real both;
    Real second_inverse;
    get(first_inverse, j, j);
    get(both, j + 1, j);
    get(second_inverse, j + 1, j + 1);
    BAYESKERN_UNROLL
    for (Size r = 0; r < Rows; ++r) {
      first[r] *= first_inverse;
      set(i + r, j, first[r]);
      set(i + r, j + 1, (second[r] - first[r] * both) * second_inverse);
    }
  }

  const Pack* matrix_;
  const Pack* noise_;
  Pack* lower_;
  Size lane_;
};

}  // namespace bayeskern::simd
