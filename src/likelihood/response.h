#pragma once

#include <cmath>
#include <functional>

#include "core/types.h"
#include "likelihood/families.h"

namespace bayeskern {

// What a model is fitted to: the outcome of each row, all that comes with it, and their likelihood.
class Response {
 public:
  // Each has an element for every row.
  struct Columns {
    Vector y;
    Vector counts;      // How many times the row counts.
    Vector precisions;  // These divide the variance of Gaussian noise.
    Vector trials;
    Vector offset;
    Vector guess;  // A latent value that suits the row, from which an iteration may begin.
    Vector censoring;
  };

  Response(Columns columns, Family family);

  const Vector& y() const { return columns_.y; }
  const Vector& counts() const { return columns_.counts; }
  const Vector& precisions() const { return columns_.precisions; }
  const Vector& weights() const { return weights_; }  // Count times precision.
  const Likelihood& likelihood() const { return *likelihood_; }
  Index size() const { return y().size(); }
  Index outputs() const { return likelihood_->outputs(); }

  // A column for each latent function.
  Matrix first_guess() const { return columns_.guess.replicate(1, outputs()); }

  Observations rows() const { return rows(0, size()); }
  Observations rows(Index first, Index count) const {
    const auto part = [&](const Vector& values) { return values.segment(first, count); };
    return {part(y()),      part(columns_.trials), part(linked_), part(columns_.censoring),
            part(weights_), part(columns_.offset)};
  }

  // The sum of Likelihood::log_peak(), which completes a log likelihood or an evidence.
  double log_peak() const { return log_peak_; }

  // Under Gaussian noise of precision beta, given the sum of weight * error^2.
  double gaussian_log_likelihood(double beta, double squares) const {
    return (counts().sum() * std::log(beta / (2 * kPi)) + log_precision_ - beta * squares) / 2;
  }

  // The family's own parameters in R's order, once a solver has ended at the `fitted` noise.
  Vector parameters(const Noise& fitted) const;

  // The gradient of merit(response) + log_peak(), by the logarithms of the estimated parameters.
  Vector parameter_gradient(const std::function<double(const Response&)>& merit) const;

  // A copy with only these rows.
  Response on_rows(IndexSpan rows) const;

 private:
  Columns columns_;
  Family family_;
  LikelihoodPointer likelihood_;
  Vector weights_;
  Vector linked_;
  // Summed over the rows, with their counts.
  double log_precision_ = 0;
  double log_peak_ = 0;
};

// The gradient of Laplace's log evidence by the family's parameters, for one latent function. They
// change the likelihood at the `mode`, the curvatures that set the `variances` there, and the mode
// itself. A unit more of a row's slope moves the mode so that the evidence gains that row's `pull`.
Vector laplace_parameter_gradient(Context& context, const Response& response, const Vector& mode,
                                  const Vector& variances, const Vector& pull);

}  // namespace bayeskern
