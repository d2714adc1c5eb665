#pragma once

#include <cstring>
#include <limits>
#include <vector>

#include "core/context.h"
#include "simd/primitives.h"

namespace bayeskern::neighbours {

using simd::Key;

inline Key make_key(double distance, Key row) {
  Key bits = 0;
  std::memcpy(&bits, &distance, sizeof(Key));
  return (bits & ~simd::kRowBits) | row;
}

// The nearest of the rows that have been offered. Offers are only appended, and are sorted when
// enough have gathered, which is several times quicker than a heap.
class Nearest {
 public:
  // The most offers in one call.
  static constexpr Index kMostOffers = 32;

  explicit Nearest(Index wanted)
      : wanted_(wanted), keys_(2 * (wanted + kMostOffers)), sorted_(keys_.size()) {}

  void clear() {
    count_ = 0;
    worst_ = kNone;
  }

  // A key from here up is of no use.
  Key worst() const { return worst_; }
  bool is_full() const { return worst_ != kNone; }

  // Write keys that are below worst() at next(), and then say how many.
  Key* next() { return keys_.data() + count_; }
  void added(const Context& context, Index count) {
    count_ += count;
    if (count_ >= (is_full() ? wanted_ + (wanted_ + 1) / 2 : wanted_)) shorten(context);
  }

  void offer(const Context& context, Key key) {
    *next() = key;
    if (key < worst_) added(context, 1);
  }

  // Replaces `rows` by those that were wanted, or all if there are fewer, the nearest first.
  void report(const Context& context, IndexList& rows) {
    shorten(context);
    rows.resize(count_);
    for (Index i = 0; i < count_; ++i) rows[i] = keys_[i] & simd::kRowBits;
  }

 private:
  static constexpr Key kNone = std::numeric_limits<Key>::max();

  void shorten(const Context& context) {
    context.simd().search.sort(keys_.data(), count_, sorted_.data());
    keys_.swap(sorted_);
    if (count_ < wanted_) return;
    count_ = wanted_;
    worst_ = keys_[wanted_ - 1];
  }

  Index wanted_;
  std::vector<Key> keys_;
  std::vector<Key> sorted_;
  Index count_ = 0;
  Key worst_ = kNone;
};

}  // namespace bayeskern::neighbours
