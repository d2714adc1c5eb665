#pragma once

#include <algorithm>
#include <unordered_map>

#include "core/types.h"

namespace bayeskern {

// A step that is best for one Gaussian approximation moves the mode, and the next approximation
// may ask for the step back, for ever. Halving the stride of a column whenever it turns round
// closes in on the variance at which the two agree.
class Damping {
 public:
  Vector strides(IndexSpan columns) const {
    Vector strides = Vector::Ones(columns.size());
    for (Index j = 0; j < columns.size(); ++j) {
      const auto found = history_.find(columns[j]);
      if (found != history_.end()) strides[j] = found->second.stride;
    }
    return strides;
  }

  // Turning round is normal while the evidence rises, so it only counts when `stalled`.
  void record(IndexSpan columns, const Vector& changes, bool stalled) {
    for (Index j = 0; j < columns.size(); ++j) {
      if (changes[j] == 0) continue;
      History& history = history_[columns[j]];
      if (history.change * changes[j] >= 0) {
        history.stride = std::min(1.0, 1.3 * history.stride);
      } else if (stalled) {
        history.stride /= 2;
      }
      history.change = changes[j];
    }
  }

 private:
  struct History {
    double change = 0;
    double stride = 1;
  };
  std::unordered_map<Index, History> history_;
};

}  // namespace bayeskern
