#include "beta/hierarchy.h"

#include <cmath>

#include "core/errors.h"
#include "simd/primitives.h"

namespace bayeskern {
namespace {

// The log pseudo-likelihood of some rows, and its derivatives.
struct Slopes {
  double value;
  double by_gamma;
  Vector by_weight;

  Slopes& operator+=(const Slopes& other) {
    value += other.value;
    by_gamma += other.by_gamma;
    by_weight += other.by_weight;
    return *this;
  }
};

// Adds the terms of `count` rows from `first` on. Their kernel values serve both the sums and the
// derivatives, so no N x N kernel matrix is stored.
void add_rows(const Context& context, const Hierarchy& model, double gamma, const Vector& weights,
              Index first, Index count, Slopes& slopes) {
  const Neighbourhood& near = model.neighbourhood;
  Matrix values = near.kernel(context, gamma, first, count);
  const Matrix shapes =
      near.class_sums(context, values, weights).rowwise() + model.class_prior.transpose();
  Matrix by_shape(count, near.classes());
  for (Index i = 0; i < count; ++i) {
    const Index label = model.labels[first + i];
    const double power = model.powers[first + i];
    const double total = shapes.row(i).sum();
    slopes.value += power * std::log(shapes(i, label) / total);
    by_shape.row(i).setConstant(-power / total);
    by_shape(i, label) += power / shapes(i, label);
  }
  for (Index k = 0; k < near.classes(); ++k) {
    const Index start = near.class_start(k);
    context.simd().add_columns(values.data() + start, near.class_size(k), count, near.rows(),
                               by_shape.col(k).data(), 1, slopes.by_weight.data() + start);
  }
  if (model.priors.log_gamma_sd == 0) return;
  values.array() *= near.distances().middleCols(first, count).array();
  slopes.by_gamma -= near.class_sums(context, values, weights).cwiseProduct(by_shape).sum();
}

Slopes pseudo_likelihood(Context& context, const Hierarchy& model, double gamma,
                         const Vector& weights) {
  constexpr Index kBlock = Neighbourhood::kBlockQueries;
  const Index rows = weights.size();
  // A small problem is one task, since waking a thread would take longer. Tasks otherwise come in
  // pairs, for the default two threads, and are few, since each holds a gradient.
  constexpr Index kFewRows = 128;
  constexpr Index kRowsPerPair = 512;
  constexpr Index kMostTasks = 32;
  const Index tasks = rows < kFewRows ? 1 : std::min(2 * (rows / kRowsPerPair + 1), kMostTasks);
  const Slopes zero{0, 0, Vector::Zero(rows)};
  return context.parallel_sum(rows, (rows / tasks / kBlock + 1) * kBlock, zero,
                              [&](Index start, Index size) {
                                Slopes slopes = zero;
                                for (Index first = start; first < start + size; first += kBlock) {
                                  add_rows(context, model, gamma, weights, first,
                                           std::min(kBlock, start + size - first), slopes);
                                }
                                return slopes;
                              });
}

}  // namespace

void Hierarchy::check() const {
  const Index rows = neighbourhood.rows();
  require(neighbourhood.queries() == rows && length(labels) == rows && counts.size() == rows &&
              powers.size() == rows && class_prior.size() == neighbourhood.classes(),
          "The parts of the hierarchical model differ in size.");
}

Vector Hierarchy::parameters(const ConstVectorRef& position) const {
  const Index classes = neighbourhood.classes();
  Vector values(dimension());
  values[0] = std::exp(priors.log_gamma_mean + priors.log_gamma_sd * position[0]);
  for (Index k = 0; k < classes; ++k) {
    const double mu = priors.mu_mean + priors.mu_sd * position[1 + k];
    const double sigma = priors.sigma_scale * position[1 + classes + k];
    const Index start = hyperparameters() + neighbourhood.class_start(k);
    const Index size = neighbourhood.class_size(k);
    values[1 + k] = mu;
    values[1 + classes + k] = std::abs(sigma);
    values.segment(start, size) = (mu + sigma * position.segment(start, size).array()).exp();
  }
  return values;
}

void Hierarchy::evaluate(Context& context, Point& point) const {
  const Vector& position = point.position;
  const Vector values = parameters(position);
  const double gamma = values[0];
  const Vector weights = values.tail(counts.size()).cwiseProduct(counts);
  const Slopes slopes = pseudo_likelihood(context, *this, gamma, weights);

  point.log_density = slopes.value - position.squaredNorm() / 2;
  point.gradient = -position;
  point.gradient[0] += slopes.by_gamma * gamma * priors.log_gamma_sd;
  const Vector by_log_weight = slopes.by_weight.cwiseProduct(weights);
  const Index classes = neighbourhood.classes();
  for (Index k = 0; k < classes; ++k) {
    const Index size = neighbourhood.class_size(k);
    const Index start = hyperparameters() + neighbourhood.class_start(k);
    const ConstVectorRef own = by_log_weight.segment(neighbourhood.class_start(k), size);
    point.gradient[1 + k] += priors.mu_sd * own.sum();
    point.gradient[1 + classes + k] += priors.sigma_scale * own.dot(position.segment(start, size));
    point.gradient.segment(start, size) += priors.sigma_scale * position[1 + classes + k] * own;
  }
}

}  // namespace bayeskern
