#pragma once

#include <algorithm>
#include <utility>

#include "core/errors.h"
#include "core/types.h"
#include "likelihood/likelihood.h"

namespace bayeskern {

// What a model is fitted to: an outcome and a weight for each row, and their likelihood.
class Response {
 public:
  Response(Vector y, Vector weights, LikelihoodPointer likelihood)
      : y_(std::move(y)), weights_(std::move(weights)), likelihood_(std::move(likelihood)) {
    require(y_.size() == weights_.size(), "The outcome and its weights differ in length.");
    require(std::all_of(y_.data(), y_.data() + size(),
                        [&](double value) { return likelihood_->supports(value); }),
            "The outcome has a value that its family does not allow.");
  }

  const Vector& y() const { return y_; }
  const Vector& weights() const { return weights_; }
  const Likelihood& likelihood() const { return *likelihood_; }
  Index size() const { return y_.size(); }
  Index outputs() const { return likelihood_->outputs(); }

  Observations rows() const { return {y_, weights_}; }
  Observations rows(Index first, Index count) const {
    return {y_.segment(first, count), weights_.segment(first, count)};
  }

  // A copy with only these rows.
  Response on_rows(IndexSpan rows) const {
    return {select(y_, rows), select(weights_, rows), likelihood_};
  }

 private:
  Vector y_;
  Vector weights_;
  LikelihoodPointer likelihood_;
};

}  // namespace bayeskern
