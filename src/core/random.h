#pragma once

#include <cstdint>
#include <random>
#include <utility>

#include "core/types.h"

namespace bayeskern {

// A private generator. The standard fixes the engine's output but not that of its distributions,
// so the draws are built here and are the same on every platform.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  // On [0, 1).
  double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

  void shuffle(IndexList& values) {
    for (std::size_t left = values.size(); left > 1; --left) {
      std::swap(values[left - 1], values[engine_() % left]);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace bayeskern
