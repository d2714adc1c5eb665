#include "gp/map_evidence.h"

#include <cmath>
#include <utility>

#include "gp/covariance.h"
#include "gp/dense.h"
#include "linalg/cholesky.h"
#include "linalg/products.h"

namespace bayeskern::gp {
namespace {

constexpr Index kStripWidth = 24;

// At the cusp of a rough kernel the slope is infinite. Points closer than this, in squared
// lengthscales, differ only by rounding, and their slope would drown all the others.
constexpr double kLeastSquare = 1e-16;

Index parameter_count(const MappedTerm& term) { return 2 + term.tangents.cols(); }
double rate(const MappedTerm& term) { return 1 / (term.lengthscale * term.lengthscale); }

// Each tangent times the column of `matrix` that it moves.
Matrix times_tangents(const MappedTerm& term, const ConstMatrixRef& matrix) {
  Matrix products = term.tangents;
  for (Index k = 0; k < products.cols(); ++k) {
    products.col(k).array() *= matrix.col(term.moved[k]).array();
  }
  return products;
}

// The lower triangle of C.
Matrix noisy_covariance(Context& context, const std::vector<MappedTerm>& terms,
                        const Vector& noise) {
  const Index size = noise.size();
  Matrix covariance = Matrix::Ones(size, size);
  context.parallel_for(size, kStripWidth, [&](Index start, Index width) {
    Matrix values(size - start, width);
    for (const MappedTerm& term : terms) {
      term.distances.block(context, index_range(size - start, start), index_range(width, start),
                           values);
      term.profile->apply(context, rate(term), term.variance,
                          Eigen::Map<Vector>(values.data(), values.size()));
      values.diagonal() *= 1 + kLeastJitter;
      covariance.block(start, start, size - start, width) += values;
    }
  });
  covariance.diagonal() += noise;
  return covariance;
}

// What one term adds to the derivatives.
struct TermSlopes {
  Vector gradient;
  Matrix by_points;
  Matrix changes;  // dC_k a, in column k, with the outcomes' parts one below another.
};

// The columns that W must multiply for each column a of `weights`: a itself, a times each column z
// of the points, and for each tangent d both a d and a d z.
Matrix tangent_columns(const MappedTerm& term, const Matrix& weights) {
  const ConstMatrixMap& points = term.distances.inputs().left;
  Matrix factors(points.rows(), 1 + points.cols() + 2 * term.tangents.cols());
  factors << Vector::Ones(points.rows()), points, term.tangents, times_tangents(term, points);
  Matrix columns(points.rows(), factors.cols() * weights.cols());
  for (Index c = 0; c < weights.cols(); ++c) {
    columns.middleCols(c * factors.cols(), factors.cols()) = weights.col(c).asDiagonal() * factors;
  }
  return columns;
}

// When column z moves by d, element (i, j) of C changes by -W_ij (z_i - z_j)(d_i - d_j), where W
// holds the profile's slopes. Multiplied out, dC a needs only W times `tangent_columns()`.
void add_tangent_changes(const MappedTerm& term, const Matrix& products, Matrix& changes) {
  const ConstMatrixMap& points = term.distances.inputs().left;
  const Index size = points.rows();
  const Index count = term.tangents.cols();
  const Index width = 1 + points.cols() + 2 * count;
  for (Index c = 0; c * width < products.cols(); ++c) {
    const auto own = products.middleCols(c * width, width).array();
    for (Index k = 0; k < count; ++k) {
      const auto z = points.col(term.moved[k]).array();
      const auto d = term.tangents.col(k).array();
      changes.col(2 + k).segment(c * size, size) = z * own.col(width - 2 * count + k) +
                                                   d * own.col(1 + term.moved[k]) -
                                                   z * d * own.col(0) - own.col(width - count + k);
    }
  }
}

// `sensitivity` is the gradient of the log evidence by C, and `weights` has the columns a.
TermSlopes term_slopes(Context& context, const MappedTerm& term, const Matrix& sensitivity,
                       const Matrix& weights, bool by_points) {
  const ConstMatrixMap& points = term.distances.inputs().left;
  const Index size = points.rows();
  const Matrix columns = term.moved.empty() ? Matrix(size, 0) : tangent_columns(term, weights);
  Matrix products = Matrix::Zero(size, columns.cols());
  TermSlopes slopes{Vector(parameter_count(term)), Matrix::Zero(size, points.cols()),
                    Matrix(weights.size(), parameter_count(term))};
  const auto strip = [&](Index start, Index width) {
    Matrix squares(size, width);
    term.distances.block(context, index_range(size), index_range(width, start), squares);
    Matrix values = squares;
    Matrix w(size, width);
    term.profile->apply_with_slope(context, rate(term), term.variance,
                                   Eigen::Map<Vector>(values.data(), values.size()),
                                   Eigen::Map<Vector>(w.data(), w.size()));
    values.middleRows(start, width).diagonal() *= 1 + kLeastJitter;
    w *= rate(term);
    Eigen::Vector2d gradient = Eigen::Vector2d::Zero();
    for (Index j = 0; j < width; ++j) {
      const Vector by_width = w.col(j).cwiseProduct(squares.col(j));
      gradient += Eigen::Vector2d(by_width.dot(sensitivity.col(start + j)),
                                  values.col(j).dot(sensitivity.col(start + j)));
      for (Index c = 0; c < weights.cols(); ++c) {
        slopes.changes(c * size + start + j, 0) = by_width.dot(weights.col(c));
        slopes.changes(c * size + start + j, 1) = values.col(j).dot(weights.col(c));
      }
    }
    if (!by_points) return gradient;
    w = (squares.array() * rate(term) > kLeastSquare).select(w, 0);
    add_product(context, {transposed(w), plain(columns)}, products.middleRows(start, width));
    w.array() *= sensitivity.middleCols(start, width).array();
    MatrixRef pulls = slopes.by_points.middleRows(start, width);
    pulls = -2 * w.colwise().sum().asDiagonal() * points.middleRows(start, width);
    add_product(context, {transposed(w), plain(points), 2}, pulls);
    return gradient;
  };
  slopes.gradient.head(2) = context.parallel_sum(size, kStripWidth, Eigen::Vector2d(0, 0), strip);
  slopes.gradient.tail(term.tangents.cols()) =
      times_tangents(term, slopes.by_points).colwise().sum();
  add_tangent_changes(term, products, slopes.changes);
  return slopes;
}

}  // namespace

MapEvidence map_evidence(Context& context, const std::vector<MappedTerm>& terms,
                         const ConstMatrixRef& outcomes, const Vector& noise) {
  const Index size = outcomes.rows();
  require(!terms.empty() && outcomes.size() > 0 && noise.size() == size,
          "Expected a term, an outcome, and a noise for each row.");
  Index count = 1;
  for (const MappedTerm& term : terms) {
    require(term.distances.inputs().left.rows() == size &&
                term.distances.inputs().right.rows() == size && term.tangents.rows() == size &&
                term.tangents.cols() == length(term.moved),
            "A term does not suit the outcomes.");
    count += parameter_count(term);
  }
  const auto draws = static_cast<double>(outcomes.cols());
  const Cholesky factor(context, noisy_covariance(context, terms, noise));
  Matrix weights(size, outcomes.cols());
  for (Index c = 0; c < outcomes.cols(); ++c) weights.col(c) = factor.solve(outcomes.col(c));
  Matrix sensitivity = draws * factor.inverse(context);
  make_sensitivity(context, weights, sensitivity);
  symmetrize(sensitivity);

  MapEvidence result{0, Vector(count), Matrix::Zero(count, count), Matrix()};
  result.log_evidence = -(outcomes.cwiseProduct(weights).sum() + draws * factor.log_determinant() +
                          static_cast<double>(outcomes.size()) * std::log(2 * kPi)) /
                        2;
  Matrix changes(count, outcomes.size());
  result.gradient[0] = 2 * noise.dot(sensitivity.diagonal());
  for (Index c = 0; c < outcomes.cols(); ++c) {
    changes.row(0).segment(c * size, size) = 2 * noise.cwiseProduct(weights.col(c));
  }
  Index first = 1;
  for (const MappedTerm& term : terms) {
    TermSlopes slopes =
        term_slopes(context, term, sensitivity, weights, first == 1 || !term.moved.empty());
    result.gradient.segment(first, parameter_count(term)) = slopes.gradient;
    changes.middleRows(first, parameter_count(term)) = slopes.changes.transpose();
    if (first == 1) result.by_points = std::move(slopes.by_points);
    first += parameter_count(term);
  }
  for (Index c = 0; c < outcomes.cols(); ++c) {
    factor.whiten_rows(context, changes.middleCols(c * size, size));
  }
  add_product(context, {plain(changes), transposed(changes), 0.5}, result.information);
  return result;
}

}  // namespace bayeskern::gp
