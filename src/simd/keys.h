#pragma once

#include <algorithm>
#include <limits>

#include "simd/lanes.h"

// Which of two distances is smaller cannot be predicted, so these loops have no branch on that.
namespace bayeskern::simd {

template <int Width>
BAYESKERN_INLINE Size nearer_keys(const PointGroups& points, const double* query, Key before,
                                  Key worst, Key* out) {
  using Real = typename Lanes<Width>::Real;
  using Keys = typename Lanes<Width>::Keys;
  Size count = 0;
  for (Size place = 0; place < points.groups * kLanes; place += Width) {
    const Pack* group = points.at + place / kLanes * points.dimensions;
    Real sum{};
    for (Size k = 0; k < points.dimensions; ++k) {
      Real square;
      load(square, group[k].lane + place % kLanes);
      square -= query[k];
      square *= square;
      sum += square < points.caps[k] ? square : Real{} + points.caps[k];
    }
    Keys keys;
    Keys rows;
    copy_bits(keys, sum);
    std::memcpy(&rows, points.rows + place, sizeof(Keys));
    keys = rows < before ? (keys & ~kRowBits) | rows : Keys{} + worst;
    Key each[Width];
    copy_bits(each, keys);
    BAYESKERN_UNROLL
    for (const Key key : each) {
      out[count] = key;
      count += static_cast<Size>(key < worst);
    }
  }
  return count;
}

// A key's place is the number of keys below it.
template <int Width>
BAYESKERN_INLINE void sort_keys(Key* keys, Size count, Key* out) {
  using Keys = typename Lanes<Width>::Keys;
  constexpr Size kVectors = 4;
  constexpr Size kGroup = kVectors * Width;
  std::fill(keys + count, keys + (count + kGroup - 1) / kGroup * kGroup,
            std::numeric_limits<Key>::max());
  for (Size first = 0; first < count; first += kGroup) {
    Keys own[kVectors];
    Keys below[kVectors] = {};
    std::memcpy(own, keys + first, sizeof(own));
    for (Size j = 0; j < count; ++j) {
      BAYESKERN_UNROLL
      for (Size v = 0; v < kVectors; ++v) below[v] = keys[j] < own[v] ? below[v] + 1 : below[v];
    }
    Key places[kGroup];
    copy_bits(places, below);
    for (Size i = 0; i < std::min(kGroup, count - first); ++i) out[places[i]] = keys[first + i];
  }
}

}  // namespace bayeskern::simd
