#pragma once

#include <utility>
#include <vector>

#include "kernel/kernel.h"

namespace bayeskern {

// k = variance * values[i][places[j]]: each left input is a row of a matrix that the user made, and
// each right input a place in those rows. The rows must outlive the kernel and hold every place.
class PrecomputedKernel final : public ScaledKernel {
 public:
  PrecomputedKernel(std::vector<const double*> values, IndexList places, double variance)
      : ScaledKernel(length(values), length(places), variance),
        values_(std::move(values)),
        places_(std::move(places)) {}

  void block(Context& /*context*/, IndexSpan rows, IndexSpan columns,
             MatrixRef out) const override {
    for (Index i = 0; i < rows.size(); ++i) {
      for (Index j = 0; j < columns.size(); ++j) {
        out(i, j) = variance() * values_[rows[i]][places_[columns[j]]];
      }
    }
  }

 private:
  std::vector<const double*> values_;
  IndexList places_;
};

}  // namespace bayeskern
