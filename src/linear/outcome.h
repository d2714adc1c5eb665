#pragma once

#include <memory>

#include "core/types.h"
#include "likelihood/likelihood.h"

namespace bayeskern {

// The precision beta of Gaussian noise.
struct Noise {
  double precision = 1;
  bool learned = false;
  double max_precision = 1;  // Bounds a learned precision, for data without noise.
};

// What a model is fitted to: numbers with Gaussian noise, or labels with their likelihood.
// A weight is a power of the row's likelihood, so a whole one repeats the row.
struct Outcome {
  Vector weights;
  Vector values;
  Noise noise;
  IndexList labels;
  std::shared_ptr<const Likelihood> likelihood;

  bool numeric() const { return likelihood == nullptr; }
  Index outputs() const { return numeric() ? 1 : likelihood->outputs(); }

  Outcome on_rows(IndexSpan rows) const {
    return {select(weights, rows), numeric() ? select(values, rows) : Vector(), noise,
            numeric() ? IndexList() : select(labels, rows), likelihood};
  }
};

}  // namespace bayeskern
