#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "core/types.h"

namespace bayeskern {

// The limited-memory BFGS correction to an approximate inverse Hessian (Nocedal, 1980).
class QuasiNewton {
 public:
  void forget() { pairs_.clear(); }

  // After a step uphill, `decrease` is the old gradient minus the new one.
  void remember(Vector step, Vector decrease) {
    const double product = step.dot(decrease);
    if (!(product > 0)) return;
    if (pairs_.size() == kMemory) pairs_.pop_front();
    pairs_.push_back({std::move(step), std::move(decrease), product});
  }

  template <typename InverseHessian>
  Vector direction(Vector gradient, const InverseHessian& inverse_hessian) const {
    std::vector<double> shares(pairs_.size());
    for (std::size_t i = pairs_.size(); i-- > 0;) {
      shares[i] = pairs_[i].step.dot(gradient) / pairs_[i].product;
      gradient -= shares[i] * pairs_[i].decrease;
    }
    Vector direction = inverse_hessian(gradient);
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      direction +=
          (shares[i] - pairs_[i].decrease.dot(direction) / pairs_[i].product) * pairs_[i].step;
    }
    return direction;
  }

 private:
  // A pair costs little beside a pass over the data, so more are kept than the usual ten.
  static constexpr std::size_t kMemory = 30;

  struct Pair {
    Vector step;
    Vector decrease;
    double product;
  };
  std::deque<Pair> pairs_;
};

}  // namespace bayeskern
