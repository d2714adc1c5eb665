#pragma once

#include <deque>
#include <utility>

#include "linalg/cholesky.h"

namespace bayeskern::gp {

// Anderson's (1965) acceleration of a fixed-point iteration: the next point starts from the blend
// of the last few whose residual is least.
class AndersonMixer {
 public:
  void forget() { history_.clear(); }
  bool extrapolated() const { return history_.size() > 1; }

  // `measure` maps a residual linearly to one whose length counts.
  template <typename Measure>
  Vector next(Context& context, const Vector& point, const Vector& residual, double step,
              const Measure& measure) {
    const Vector plain_step = point + step * residual;
    Matrix changes(point.size(), length(history_));
    for (Index k = 0; k < changes.cols(); ++k) {
      changes.col(k) = measure(residual - history_[k].residual);
    }
    Matrix normal = changes.transpose().lazyProduct(changes);
    normal.diagonal() = normal.diagonal().array() * (1 + kRelativeRidge) + kLeastDiagonal;
    const Vector shares =
        Cholesky(context, std::move(normal)).solve(changes.transpose() * measure(residual));
    Vector blend = plain_step;
    for (Index k = 0; k < shares.size(); ++k) {
      blend -= shares[k] * (plain_step - history_[k].point - step * history_[k].residual);
    }
    if (history_.size() == kMemory) history_.pop_front();
    history_.push_back({point, residual});
    return blend;
  }

 private:
  // Older points describe a part of the map that the iteration has left.
  static constexpr std::size_t kMemory = 6;
  // Near the fixed point the residuals are collinear, or zero. These keep the blend defined.
  static constexpr double kRelativeRidge = 1e-8;
  static constexpr double kLeastDiagonal = 1e-100;

  struct Iterate {
    Vector point;
    Vector residual;
  };
  std::deque<Iterate> history_;
};

}  // namespace bayeskern::gp
