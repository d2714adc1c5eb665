#include "gp/laplace.h"

#include <cmath>
#include <optional>
#include <utility>

#include "gp/dense.h"
#include "linalg/products.h"
#include "linear/quasi_newton.h"

namespace bayeskern::gp {
namespace {

// Latent values f = K weights, and the log posterior there.
struct Point {
  Matrix weights;
  Matrix latent;
  Matrix slopes;      // Of the log posterior, by f.
  Matrix precisions;  // The d of DenseSystem.
  double log_likelihood = 0;
  double log_posterior = 0;
};

// A factorisation costs as much as many products with K, so quasi-Newton steps go as far as they
// can on each one.
class ModeSearch {
 public:
  ModeSearch(Context& context, const Matrix& gram, const Response& response)
      : context_(context), gram_(gram), response_(response) {
    const Matrix zero = Matrix::Zero(gram.rows(), response.outputs());
    point_ = evaluate(zero, zero);
  }

  const Point& point() const { return point_; }
  const DenseSystem& system() const { return system_.value(); }

  // Returns whether it reached the mode. The system is then that of the mode.
  bool run(const ConstMatrixRef& start) {
    const Matrix first = start.size() > 0 ? Matrix(start) : response_.first_guess();
    if (!first.isZero(0)) jump_from(first);
    for (int round = 0; round < kMostRounds; ++round) {
      climb();
      if (!system_ || !factorized_.isApprox(point_.precisions, kSamePrecisions)) factorize(point_);
      const Matrix direction = kernel_times(newton_weights(point_.slopes));
      if (direction.cwiseProduct(point_.slopes).sum() < tolerance() || stalled_ >= kStalledRounds)
        return true;
    }
    return false;
  }

  // (I + W K)^-1 slopes: the change of weights in a Newton step. Before any factorisation, W = 0.
  Matrix newton_weights(const Matrix& slopes) const {
    Matrix weights = slopes;
    if (system_) weights -= system().times(context_, kernel_times(slopes));
    return weights;
  }

  // The same at the mode, with the negative curvatures N that W leaves out. It repeats
  // x = (I + W K)^-1 (slopes + N K x), which converges since the mode is a maximum.
  Matrix exact_weights(const Matrix& slopes) const {
    constexpr int kMostRefinements = 100;
    constexpr double kLeastChange = 1e-7;
    const Matrix clipped = response_.likelihood().clipped(response_.rows(), point_.latent);
    if (clipped.isZero(0)) return newton_weights(slopes);
    Matrix weights = Matrix::Zero(slopes.rows(), slopes.cols());
    for (int count = 0; count < kMostRefinements; ++count) {
      const Matrix next = newton_weights(slopes + clipped.cwiseProduct(kernel_times(weights)));
      const double change = (next - weights).norm();
      weights = next;
      if (change <= kLeastChange * next.norm()) break;
    }
    return weights;
  }

 private:
  // A round is one factorisation, and the steps taken before that is out of date.
  static constexpr int kMostRounds = 50;
  static constexpr int kStepsPerRound = 25;
  // After this many rounds in a row without a gain, only rounding is left.
  static constexpr int kStalledRounds = 2;
  // Steps go on to a hundredth of the tolerance, so that the next factorisation is the last.
  static constexpr double kStepsPerTolerance = 100;
  // A line search ends at a twentieth of its first slope. Its trials can halve a step to rounding.
  static constexpr double kSlopeReduction = 20;
  static constexpr int kMostTrials = 60;
  static constexpr double kLeastFall = 1e-3;  // In nats. Less may be rounding.
  // The determinant is not stationary at the mode, so its error is the root of the tolerance.
  static constexpr double kRelativeTolerance = 1e-14;

  // Precisions that differ by less have the same determinant, to within that root.
  static constexpr double kSamePrecisions = 1e-7;

  void factorize(const Point& point) {
    system_.emplace(context_, gram_, point.precisions);
    factorized_ = point.precisions;
  }

  // In nats.
  double tolerance() const { return kRelativeTolerance * (1 + std::abs(point_.log_posterior)); }

  Matrix kernel_times(const Matrix& weights) const {
    return symmetric_times(context_, gram_, weights);
  }

  Point evaluate(Matrix weights, Matrix latent) const {
    Point point{std::move(weights), std::move(latent), Matrix(), Matrix()};
    point.slopes.resizeLike(point.latent);
    point.precisions.resizeLike(point.latent);
    const Likelihood& likelihood = response_.likelihood();
    point.log_likelihood = likelihood.evaluate(context_, response_.rows(), point.latent,
                                               point.slopes, point.precisions);
    point.precisions = likelihood.precisions(response_.rows(), point.slopes, point.precisions);
    point.slopes -= point.weights;
    point.log_posterior = point.log_likelihood - point.weights.cwiseProduct(point.latent).sum() / 2;
    return point;
  }

  // One Newton step from latent values whose weights are unknown.
  void jump_from(const ConstMatrixRef& latent) {
    require(latent.rows() == gram_.rows() && latent.cols() == response_.outputs(),
            "The start does not match the rows.");
    const Point start = evaluate(point_.weights, latent);
    factorize(start);
    const Matrix weights = newton_weights(system().precision_times(latent) + start.slopes);
    Point next = evaluate(weights, kernel_times(weights));
    if (next.log_posterior > point_.log_posterior) point_ = std::move(next);
  }

  // A step moves the latent values and their weights together, so the two are stacked.
  Vector stack(const Matrix& latent, const Matrix& weights) const {
    Vector both(2 * latent.size());
    half(both, 0) = latent;
    half(both, 1) = weights;
    return both;
  }

  Eigen::Map<Matrix> half(Vector& both, Index which) const {
    return {both.data() + which * both.size() / 2, gram_.rows(), response_.outputs()};
  }

  void climb() {
    const Matrix zero = Matrix::Zero(gram_.rows(), response_.outputs());
    const auto inverse_hessian = [&](Vector slopes) {
      const Matrix weights = newton_weights(half(slopes, 0));
      return stack(kernel_times(weights), weights);
    };
    const double before = point_.log_posterior;
    QuasiNewton memory;
    for (int count = 0; count < kStepsPerRound; ++count) {
      const Vector slopes = stack(point_.slopes, zero);
      Vector step = memory.direction(slopes, inverse_hessian);
      if (!(step.dot(slopes) > tolerance() / kStepsPerTolerance) || !search_line(step)) break;
      memory.remember(std::move(step), slopes - stack(point_.slopes, zero));
    }
    // Rounding, in a kernel of large values, can keep the slopes from vanishing.
    stalled_ = point_.log_posterior - before > tolerance() ? 0 : stalled_ + 1;
  }

  // Moving along a step needs no product with K. So this brackets the peak along it, moves there,
  // and rescales `step`. Returns whether it moved. If the likelihood is not log-concave, a step can
  // also cross a valley, and it is then too long whatever its slope.
  bool search_line(Vector& step) {
    const auto slope_at = [&](const Point& point) {
      return point.slopes.cwiseProduct(half(step, 0)).sum();
    };
    const double first = slope_at(point_);
    double low = 0;
    double high = 0;
    double size = 1;
    for (int trial = 0; trial < kMostTrials; ++trial) {
      Point next =
          evaluate(point_.weights + size * half(step, 1), point_.latent + size * half(step, 0));
      const double slope = slope_at(next);
      const bool fell = next.log_posterior < point_.log_posterior - kLeastFall;
      if (!fell && std::abs(slope) < first / kSlopeReduction) {
        point_ = std::move(next);
        step *= size;
        return true;
      }
      (!fell && slope > 0 ? low : high) = size;
      size = high == 0 ? 2 * low : (low + high) / 2;
    }
    return false;
  }

  Context& context_;
  const Matrix& gram_;
  const Response& response_;
  Point point_;
  std::optional<DenseSystem> system_;
  Matrix factorized_;  // The precisions of that system.
  int stalled_ = 0;
};

}  // namespace

Inference laplace(Context& context, const Covariance& covariance, const Response& response,
                  const ConstMatrixRef& start, Wanted wanted) {
  Matrix gram = covariance.lower(context);
  symmetrize(gram);
  ModeSearch search(context, gram, response);
  Inference result;
  result.converged = search.run(start);
  const Point& mode = search.point();
  const DenseSystem& system = search.system();
  result.state = mode.latent;
  result.log_likelihood = mode.log_likelihood;
  result.log_evidence = mode.log_posterior - system.log_determinant() / 2;

  if (wanted == Wanted::kPosterior) {
    if (response.outputs() == 1) {
      result.noise = system.precisions().col(0).cwiseInverse();
    } else {
      // trace(K Z), from the lower triangles.
      const Matrix terms =
          system.invert(context).summed.cwiseProduct(gram).triangularView<Eigen::Lower>();
      result.effective_parameters = 2 * terms.sum() - terms.trace();
    }
    result.blocks = system.blocks(context, mode.weights);
  } else if (wanted == Wanted::kGradient) {
    // The mode moves with K, by (I + K W)^-1 dK weights (Rasmussen and Williams, 2006, 5.24).
    DenseSystem::Inverse inverse = system.invert(context);
    // The slope of -log |I + K W| / 2 by the mode is -trace(Sigma_i dW_i / df_ic) / 2.
    const Matrix skew =
        response.likelihood().skew(context, response.rows(), mode.latent, inverse.covariances);
    const Matrix pull = search.exact_weights(-0.5 * skew);
    if (response.outputs() == 1) {
      result.family_gradient =
          laplace_parameter_gradient(context, response, mode.latent, inverse.covariances,
                                     symmetric_times(context, gram, pull));
    }
    make_sensitivity(context, mode.weights, inverse.summed);
    add_outer_product(context, pull, mode.weights, 0.5, true, inverse.summed);
    add_outer_product(context, mode.weights, pull, 0.5, true, inverse.summed);
    result.gradient = covariance.lower_gradient(context, std::move(inverse.summed));
  }
  return result;
}

}  // namespace bayeskern::gp
