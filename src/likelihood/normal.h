#pragma once

#include <cmath>

#include "core/types.h"

// The standard normal distribution.
namespace bayeskern {

inline double normal_density(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * kPi); }
inline double normal_distribution(double z) { return std::erfc(-z / std::sqrt(2.0)) / 2; }

struct LogDistribution {
  double value;
  double slope;
};

// log Phi(z) and its derivative. Far in the lower tail Phi underflows, so use its expansion there.
inline LogDistribution log_normal_distribution(double z) {
  constexpr double kLowerTail = -35;
  if (z > kLowerTail) {
    const double probability = normal_distribution(z);
    return {std::log(probability), normal_density(z) / probability};
  }
  const double u = 1 / (z * z);
  const double slope = -z / (1 - u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u))));
  return {-z * z / 2 - std::log(std::sqrt(2 * kPi) * slope), slope};
}

}  // namespace bayeskern
