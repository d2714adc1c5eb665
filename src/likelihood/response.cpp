#include "likelihood/response.h"

#include <utility>

#include "core/errors.h"

namespace bayeskern {

Response::Response(Columns columns, Family family)
    : columns_(std::move(columns)),
      family_(std::move(family)),
      likelihood_(make_likelihood(family_)),
      linked_(size()) {
  for (const Index rows :
       {counts().size(), precisions().size(), columns_.trials.size(), columns_.offset.size(),
        columns_.guess.size(), columns_.censoring.size()}) {
    require(rows == size(), "The outcome and its weights differ in length.");
  }
  weights_ = counts().cwiseProduct(precisions());
  for (Index i = 0; i < size(); ++i) {
    Outcome outcome{y()[i], columns_.trials[i], 0, columns_.censoring[i]};
    require(likelihood_->supports(outcome),
            "The outcome has a value that its family does not allow.");
    outcome.linked = linked_[i] = likelihood_->linked(outcome.y);
    log_peak_ += counts()[i] * likelihood_->log_peak(outcome);
    if (precisions()[i] != 1) log_precision_ += counts()[i] * std::log(precisions()[i]);
  }
}

Vector Response::parameters(const Noise& fitted) const {
  if (likelihood_->conjugate()) return Vector::Constant(1, 1 / std::sqrt(fitted.precision));
  Vector values(length(family_.parameters));
  for (Index j = 0; j < values.size(); ++j) values[j] = family_.parameters[j].value;
  return values;
}

// Central differences cost two passes over the rows, which is little beside an inference, and they
// spare every family its derivatives by each parameter. A shorter step would magnify rounding, and
// so let the outcome's unit decide among nearly equal sets of vectors.
Vector Response::parameter_gradient(const std::function<double(const Response&)>& merit) const {
  constexpr double kStep = 1e-4;
  const auto moved = [&](Index parameter, double step) {
    Family family = family_;
    family.parameters[parameter].value *= std::exp(step);
    const Response other(columns_, std::move(family));
    return merit(other) + other.log_peak();
  };
  Vector gradient = Vector::Zero(length(family_.parameters));
  for (Index j = 0; j < gradient.size(); ++j) {
    if (!family_.parameters[j].learned) continue;
    gradient[j] = (moved(j, kStep) - moved(j, -kStep)) / (2 * kStep);
  }
  return gradient;
}

Response Response::on_rows(IndexSpan rows) const {
  return {{select(y(), rows), select(counts(), rows), select(precisions(), rows),
           select(columns_.trials, rows), select(columns_.offset, rows),
           select(columns_.guess, rows), select(columns_.censoring, rows)},
          family_};
}

Vector laplace_parameter_gradient(Context& context, const Response& response, const Vector& mode,
                                  const Vector& variances, const Vector& pull) {
  Vector slope(mode.size());
  Vector curvature(mode.size());
  return response.parameter_gradient([&](const Response& other) {
    const double value = other.likelihood().evaluate(context, other.rows(), mode, slope, curvature);
    return value - variances.dot(curvature) / 2 + pull.dot(slope);
  });
}

}  // namespace bayeskern
