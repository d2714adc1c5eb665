#pragma once

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/types.h"
#include "rvm/climb.h"
#include "rvm/sweep.h"
#include "rvm/tuning.h"

namespace bayeskern {

// A step that is best for one Gaussian approximation moves the mode, and the next approximation
// may ask for the step back, for ever. So once the evidence has stalled, a column that turns round
// may only go half as far as it came, which closes in on the variance at which the two agree.
//
// Distance is measured in log(1 + s v), which is finite for an add or a delete.
class Damping {
 public:
  // A column that may move less than `least_reach` stays where it is.
  explicit Damping(double least_reach) : least_reach_(least_reach) {}

  Bounds bounds(IndexSpan columns, const Vector& variances, bool stalled) const {
    Bounds bounds = Bounds::none(columns.size());
    for (Index j = 0; j < columns.size(); ++j) {
      const auto found = history_.find(columns[j]);
      if (found == history_.end()) continue;
      const History& history = found->second;
      if (history.reach < least_reach_) {
        bounds.lower[j] = bounds.upper[j] = variances[j];
        continue;
      }
      const double back = stalled ? history.reach_back() : history.reach;
      const double level = variances[j] + history.unit;
      bounds.upper[j] =
          variances[j] + level * std::expm1(history.change > 0 ? history.reach : back);
      bounds.lower[j] =
          variances[j] + level * std::expm1(history.change > 0 ? -back : -history.reach);
    }
    return bounds;
  }

  void record(IndexSpan columns, const Vector& before, const Sweep& sweep, bool stalled) {
    for (Index j = 0; j < columns.size(); ++j) {
      const double sparsity = sweep.evidence(j).sparsity;
      if (sweep.variances()[j] == before[j] || !(sparsity > 0)) continue;
      History& history = history_[columns[j]];
      history.unit = std::min(history.unit, 1 / sparsity);
      const double change =
          std::log((history.unit + sweep.variances()[j]) / (history.unit + before[j]));
      if (history.change * change >= 0) {
        history.reach *= tuning::kReachGrowth;
      } else if (stalled) {
        history.reach = history.reach_back();
      }
      history.change = change;
    }
  }

 private:
  struct History {
    double unit = HUGE_VAL;  // 1 / s, for the largest s seen.
    double change = 0;
    double reach = HUGE_VAL;

    double reach_back() const { return std::min(reach, std::max(std::abs(change), 1.0)) / 2; }
  };
  double least_reach_;
  std::unordered_map<Index, History> history_;
};

}  // namespace bayeskern
