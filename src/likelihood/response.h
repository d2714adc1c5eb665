#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/errors.h"
#include "core/types.h"
#include "likelihood/likelihood.h"

namespace bayeskern {

// What a model is fitted to: the outcome of each row, how many times the row counts, and their
// likelihood. Under Gaussian noise a row also has a precision, which divides its noise's variance.
class Response {
 public:
  Response(Vector y, Vector counts, Vector precisions, LikelihoodPointer likelihood)
      : y_(std::move(y)),
        counts_(std::move(counts)),
        precisions_(std::move(precisions)),
        likelihood_(std::move(likelihood)) {
    require(y_.size() == counts_.size() && y_.size() == precisions_.size(),
            "The outcome and its weights differ in length.");
    require(std::all_of(y_.data(), y_.data() + size(),
                        [&](double value) { return likelihood_->supports(value); }),
            "The outcome has a value that its family does not allow.");
    weights_ = counts_.cwiseProduct(precisions_);
    for (Index i = 0; i < size(); ++i) {
      if (precisions_[i] != 1) log_precision_ += counts_[i] * std::log(precisions_[i]);
    }
  }

  const Vector& y() const { return y_; }
  const Vector& counts() const { return counts_; }
  const Vector& precisions() const { return precisions_; }
  const Vector& weights() const { return weights_; }  // Count times precision.
  const Likelihood& likelihood() const { return *likelihood_; }
  Index size() const { return y_.size(); }
  Index outputs() const { return likelihood_->outputs(); }

  Observations rows() const { return {y_, weights_}; }
  Observations rows(Index first, Index count) const {
    return {y_.segment(first, count), weights_.segment(first, count)};
  }

  // Under Gaussian noise of precision beta, given the sum of weight * error^2.
  double gaussian_log_likelihood(double beta, double squares) const {
    return (counts_.sum() * std::log(beta / (2 * kPi)) + log_precision_ - beta * squares) / 2;
  }

  // A copy with only these rows.
  Response on_rows(IndexSpan rows) const {
    return {select(y_, rows), select(counts_, rows), select(precisions_, rows), likelihood_};
  }

 private:
  Vector y_;
  Vector counts_;
  Vector precisions_;
  Vector weights_;
  double log_precision_ = 0;  // Summed over the rows, with their counts.
  LikelihoodPointer likelihood_;
};

}  // namespace bayeskern
