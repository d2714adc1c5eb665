#include "gp/inducing.h"

#include <cmath>
#include <limits>
#include <utility>

#include "core/random.h"
#include "linalg/products.h"

namespace bayeskern::gp {
namespace {

// Features are stored in blocks of this many rows, each of which is one thread's task.
constexpr Index kFeatureRows = 240;

// Each partial sum is a square matrix, so their number is limited.
constexpr Index kMostSums = 16;

// A multiple of kFeatureRows that cuts the rows into at most kMostSums partial sums.
Index rows_per_sum(Index rows) { return kFeatureRows * (1 + rows / (kMostSums * kFeatureRows)); }

}  // namespace

InducingFactor::InducingFactor(Context& context, const Covariance& inducing) : inducing_(inducing) {
  require(inducing.rows() > 0, "There are no inducing inputs.");
  const Matrix gram = inducing.lower(context);
  Cholesky::operator=(with_least_jitter([&](double share) {
    share_ = share;
    jitter_ = std::max(share * gram.diagonal().mean(), std::numeric_limits<double>::min());
    return Cholesky(context, gram + jitter_ * Matrix::Identity(gram.rows(), gram.rows()));
  }));
}

Vector InducingFactor::gradient(Context& context, Matrix sensitivity) const {
  sensitivity.diagonal().array() += share_ * sensitivity.diagonal().mean();
  return inducing_.lower_gradient(context, std::move(sensitivity));
}

InducingPosterior::InducingPosterior(Context& context, const Covariance& own,
                                     const Covariance& cross, const Covariance& inducing)
    : own_(own),
      cross_(cross),
      factor_(context, inducing),
      features_((cross.rows() + kFeatureRows - 1) / kFeatureRows),
      prior_variances_(own.diagonal(context)),
      unexplained_(cross.rows()) {
  require(own.rows() == cross.rows() && inducing.rows() == cross.columns(),
          "The inducing inputs do not match the rows.");
  require(own.parameter_count() == cross.parameter_count() &&
              own.parameter_count() == inducing.parameter_count(),
          "The inducing inputs and the rows have different kernels.");
  context.parallel_for(cross.rows(), kFeatureRows, [&](Index start, Index count) {
    Matrix& features = features_[start / kFeatureRows];
    features = cross.block(context, start, count);
    factor_.whiten_rows(context, features);
    unexplained_.segment(start, count) =
        (prior_variances_.segment(start, count) - squared_row_norms(features)).cwiseMax(0);
  });
}

// The lower triangle of the sum of precision * phi phi', and beside it the sum of shift * phi.
Matrix InducingPosterior::weighted_sums(Context& context, Index function) const {
  const Index rows = cross_.rows();
  const Matrix zero = Matrix::Zero(size(), size() + 1);
  return context.parallel_sum(rows, rows_per_sum(rows), zero, [&](Index first, Index count) {
    Matrix sum = zero;
    for (Index row = first; row < first + count; row += kFeatureRows) {
      const Matrix& features = features_[row / kFeatureRows];
      add_lower_product(
          context, {transposed(features), plain(features), 1, &sites_.precision(row, function)},
          sum.leftCols(size()));
      add_transposed_times(context, features,
                           sites_.shift.col(function).segment(row, features.rows()),
                           sum.col(size()));
    }
    return sum;
  });
}

void InducingPosterior::condition(Context& context, const Sites& sites) {
  sites_ = sites;
  precisions_.resize(sites.shift.cols());
  weights_.resize(size(), sites.shift.cols());
  for (Index c = 0; c < weights_.cols(); ++c) {
    const Matrix sums = weighted_sums(context, c);
    Precision& precision = precisions_[c];
    precision.matrix = sums.leftCols(size()) + Matrix::Identity(size(), size());
    symmetrize(precision.matrix);
    precision.factor = Cholesky(context, precision.matrix);
    precision.root = precision.factor.inverse_root(context);
    weights_.col(c) = precision.factor.solve(sums.col(size()));
  }
  remove_average(weights_);
  means_.setZero(cross_.rows(), weights_.cols());
  context.parallel_for(cross_.rows(), kFeatureRows, [&](Index start, Index count) {
    for (Index c = 0; c < weights_.cols(); ++c) {
      add_times(context, features_[start / kFeatureRows], weights_.col(c),
                means_.col(c).segment(start, count));
    }
  });
}

Matrix InducingPosterior::variances(Context& context) const {
  Matrix variances = unexplained_.replicate(1, weights_.cols());
  context.parallel_for(cross_.rows(), kFeatureRows, [&](Index start, Index count) {
    for (Index c = 0; c < weights_.cols(); ++c) {
      Matrix whitened = features_[start / kFeatureRows];
      precisions_[c].factor.whiten_rows(context, whitened);
      variances.col(c).segment(start, count) += squared_row_norms(whitened);
    }
  });
  return variances;
}

// The trace of I - H^-1: the effective number of parameters.
double InducingPosterior::determined() const {
  auto trace = static_cast<double>(weights_.size());
  for (const Precision& precision : precisions_) trace -= precision.root.squaredNorm();
  return trace;
}

double InducingPosterior::weighted_variance() const {
  return sites_.precision.rowwise().sum().dot(unexplained_) + determined();
}

double InducingPosterior::divergence() const {
  double twice = weights_.squaredNorm() - determined();
  for (const Precision& precision : precisions_) twice += precision.factor.log_determinant();
  return twice / 2;
}

// With S = H^-1, U = L^-T and g = shift - precision * mean, each function adds to the gradient
//   by k(x):       U (g mu + precision (I - S) phi)
//   by k(x, x):    -precision / 2
//   by L L':       -U (mu mu' + H + S - 2 I) U' / 2
Vector InducingPosterior::gradient(Context& context) const {
  const Matrix identity = Matrix::Identity(size(), size());
  const Matrix unwhiten = factor_.inverse_root(context);
  Matrix inner = multiply(context, plain(weights_), transposed(weights_));
  std::vector<Matrix> transforms;
  for (const Precision& precision : precisions_) {
    const Matrix learned =
        identity - multiply(context, plain(precision.root), transposed(precision.root));
    inner += precision.matrix - identity - learned;
    transforms.push_back(multiply(context, plain(unwhiten), plain(learned)));
  }
  const Matrix half = multiply(context, plain(unwhiten), plain(inner));
  const Vector without_cross =
      factor_.gradient(context, -0.5 * multiply(context, plain(half), transposed(unwhiten))) +
      own_.diagonal_gradient(context, -sites_.precision.rowwise().sum() / 2);

  const Matrix directions = multiply(context, plain(unwhiten), plain(weights_));
  const Matrix slopes = sites_.shift - sites_.precision.cwiseProduct(means_);
  return context.parallel_sum(
      cross_.rows(), kFeatureRows, without_cross, [&](Index start, Index count) {
        Matrix by_row =
            multiply(context, plain(slopes.middleRows(start, count)), transposed(directions));
        for (Index c = 0; c < weights_.cols(); ++c) {
          const Matrix weighted = sites_.precision.col(c).segment(start, count).asDiagonal() *
                                  features_[start / kFeatureRows];
          add_outer_product(context, weighted, transforms[c], 1, false, by_row);
        }
        return cross_.block_gradient(context, start, by_row);
      });
}

void InducingPosterior::report(Context& context, Wanted wanted, Inference& result) const {
  result.jitter = factor_.jitter();
  result.effective_parameters = determined();
  if (wanted == Wanted::kGradient) result.gradient = gradient(context);
  if (wanted != Wanted::kPosterior) return;
  const Matrix unwhiten = factor_.inverse_root(context);
  const Matrix weights = multiply(context, plain(unwhiten), plain(weights_));
  for (Index c = 0; c < weights.cols(); ++c) {
    result.blocks.push_back({weights.col(c), factor_.lower(),
                             multiply(context, plain(unwhiten), plain(precisions_[c].root))});
  }
}

// A partial Cholesky factorisation with random pivots.
IndexList choose_inducing(Context& context, const Covariance& covariance, const Vector& weights,
                          Index count) {
  require(weights.size() == covariance.rows() && weights.size() > 0 && count > 0,
          "Inducing inputs need rows to choose from.");
  Vector left = covariance.diagonal(context);
  const Vector negligible = kLeastJitter * left;
  Matrix factor(left.size(), std::min(count, left.size()));
  Random random(1);
  IndexList chosen;
  while (length(chosen) < factor.cols()) {
    const Vector chances =
        (left.array() > negligible.array()).select(weights.cwiseProduct(left), 0);
    double draw = random.uniform() * chances.sum();
    Index pivot = -1;
    for (Index i = 0; i < chances.size() && draw >= 0; ++i) {
      if (chances[i] > 0) pivot = i;
      draw -= chances[i];
    }
    if (pivot < 0) break;
    const Index rank = length(chosen);
    Vector column = covariance.column(context, pivot);
    add_times(context, factor.leftCols(rank), factor.row(pivot).head(rank).transpose(), column, -1);
    factor.col(rank) = column / std::sqrt(left[pivot]);
    left -= factor.col(rank).cwiseAbs2();
    left[pivot] = 0;
    chosen.push_back(pivot);
  }
  return chosen.empty() ? IndexList{0} : chosen;
}

}  // namespace bayeskern::gp
