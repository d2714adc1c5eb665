#pragma once

#include <algorithm>
#include <cmath>

#include "linear/weight_block.h"

namespace bayeskern {

// One column's share of the log evidence as a function of its prior variance v = beta / alpha, with
// all other columns as they are (Tipping and Faul, 2003). At v = 0 it is out of the model.
struct ColumnEvidence {
  double sparsity;         // s / beta.
  double squared_quality;  // q^2 / beta.
  double squared_norm;     // The column's diagonal element of the Gram matrix.

  // A smaller column would need a variance that overflows.
  static constexpr double kLeastSquaredNorm = 1e-200;

  // s is a difference of numbers as large as the squared norm. Below this it is only rounding.
  bool resolved() const {
    return sparsity > kLeastRidge * squared_norm && squared_norm > kLeastSquaredNorm;
  }

  double at(double variance) const {
    const double spread = sparsity * variance;
    return (squared_quality * variance / (1 + spread) - std::log1p(spread)) / 2;
  }

  // (q^2 - s) / s^2 where that is positive (PRML 7.101).
  double best_variance() const {
    if (!(sparsity > 0 && squared_quality > sparsity)) return 0;
    return std::min((squared_quality / sparsity - 1) / sparsity, 1 / (kLeastRidge * squared_norm));
  }

  // The same, or 0 if the column raises the log evidence by no more than the penalty `charge`.
  double best_variance(double charge) const {
    const double variance = best_variance();
    return charge > 0 && at(variance) <= charge ? 0 : variance;
  }

  // The gain from adding the column; where there is none, how far q^2 / s falls short of 1.
  double promise() const {
    return squared_quality > sparsity ? at(best_variance()) : squared_quality / sparsity - 1;
  }
};

}  // namespace bayeskern
