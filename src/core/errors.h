#pragma once

#include <cmath>
#include <stdexcept>

namespace bayeskern {

// The arithmetic broke down: an overflow, or a matrix that is not positive definite.
class NumericalError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A job has grown beyond the memory that it was allowed.
class MemoryLimitError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require_finite(double sum_of_squares) {
  if (!std::isfinite(sum_of_squares)) {
    throw NumericalError("The kernel or basis has values too large to square, or undefined ones.");
  }
}

// Guards a precondition that would otherwise be an access out of bounds.
inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

}  // namespace bayeskern
