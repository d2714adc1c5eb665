#include "linear/evidence_gradient.h"
#include "linear/least_squares.h"
#include "linear/predict.h"
#include "support.h"

namespace bayeskern {
namespace {

// Some kernel columns on more rows than one block has, with a prior precision for each.
struct Model : Fixture {
  static constexpr Index kRows = 300;
  Matrix x = draw(kRows, 2);
  Matrix centres = draw(8, 2);
  Vector p = vector_of({0.7, 1.1, 1.3});
  Design design{{matern(x, centres, p)}};
  IndexList columns{5, 0, 2, 7};
  Vector alpha = draw(4, 1, 0.5, 3);

  Matrix phi(const Vector& q) const { return matern_matrix(x, select_rows(centres, columns), q); }
  std::unique_ptr<Posterior> fit(const Response& response, double beta = 1) {
    const Start start{{{columns, alpha, Vector::Zero(4)}}, beta};
    return make_posterior(context, design, response, start, Posterior::kExactMode);
  }
};

// PRML 3.53, 3.54 and 3.86.
TEST_CASE_FIXTURE(Model,
                  "a linear regression has the textbook's posterior, evidence and gradient") {
  constexpr double kBeta = 4;
  const Vector y = draw(kRows);
  const auto precision = [&](const Matrix& basis) {
    return plus_diagonal(kBeta * product(basis.transpose(), basis), alpha);
  };
  const auto mean = [&](const Matrix& basis) {
    return Vector(kBeta * product(inverse(precision(basis)), product(basis.transpose(), y)));
  };
  const auto evidence = [&](const Vector& q) {
    const Matrix basis = phi(q);
    const Vector w = mean(basis);
    const double misfit = kBeta * (y - product(basis, w)).squaredNorm() + w.cwiseAbs2().dot(alpha);
    return (alpha.array().log().sum() + kRows * std::log(kBeta / (2 * kPi)) - misfit -
            log_determinant(precision(basis))) /
           2;
  };
  const Response response(plain_columns(y), make_family("gaussian", {0.5}));
  const auto posterior = fit(response, kBeta);
  const Matrix basis = phi(p);
  CHECK(error(posterior->blocks[0].mean, mean(basis)) < 1e-11);
  CHECK(error(posterior->log_evidence, evidence(p)) < 1e-12);
  CHECK(error(evidence_gradient(context, *posterior), log_gradient(evidence, p)) < 1e-7);

  const Matrix root = draw(4, 4);
  CHECK(error(latent_mean(context, design, columns, alpha), product(basis, alpha)) < 1e-13);
  CHECK(error(latent_variance(context, design, columns, root),
              product(basis, root).rowwise().squaredNorm()) < 1e-13);
}

// PRML 7.110 to 7.114.
TEST_CASE_FIXTURE(Model, "a logistic regression is at its mode, with Laplace's evidence") {
  const Vector t = (x.col(0) + draw(kRows)).cwiseSign().cwiseMax(0);
  const Response response(plain_columns(t.array() + 1), make_family("logit"));
  const auto posterior = fit(response);
  const Vector w = posterior->blocks[0].mean;
  const Matrix basis = phi(p);
  const Vector chances = 1 / (1 + (-product(basis, w)).array().exp());
  CHECK(error(product(basis.transpose(), t - chances), alpha.cwiseProduct(w)) < 1e-6);

  const Vector curvatures = chances - chances.cwiseAbs2();
  const Matrix hessian =
      plus_diagonal(product(basis.transpose(), curvatures.asDiagonal() * basis), alpha);
  double evidence = log_normal_density(w, alpha.cwiseInverse().asDiagonal()) -
                    log_determinant(hessian / (2 * kPi)) / 2;
  for (Index i = 0; i < kRows; ++i) evidence += std::log(t[i] == 1 ? chances[i] : 1 - chances[i]);
  CHECK(error(posterior->log_evidence, evidence) < 1e-9);
}

TEST_CASE_FIXTURE(Model, "columns give the same products whether or not they fit their budget") {
  const Matrix basis = phi(p);
  const Vector weights = draw(kRows, 1, 0, 2);
  for (const Index budget : {Index{0}, 2 * kRows, ColumnSet::kBudget}) {
    CAPTURE(budget);
    ColumnSet set(design, budget);
    set.append(context, IndexList{5, 1, 0});
    set.keep(context, IndexList{0, 2});
    set.append(context, IndexList{2, 7});
    Vector times(kRows);
    set.times(context, alpha, times);
    CHECK(error(times, product(basis, alpha)) < 1e-13);
    Matrix gram(4, 4);
    Vector projection(4);
    set.moments(context, weights, times, gram, projection);
    CHECK(error(lower_triangle(gram),
                lower_triangle(product(basis.transpose(), weights.asDiagonal() * basis))) < 1e-13);
    CHECK(error(projection, product(basis.transpose(), times)) < 1e-13);
  }
}

TEST_CASE_FIXTURE(Model, "a QR factor keeps the sums of squares, and the lasso on it is optimal") {
  const Vector weights = draw(kRows, 1, 0, 2);
  Matrix joined(kRows, 9);
  joined << matern_matrix(x, centres, p), x.col(0) + draw(kRows);
  const Matrix moments = product(joined.transpose(), weights.asDiagonal() * joined);
  const Matrix factor = least_squares_factor(context, Matrix(0, 9), design, joined.col(8), weights);
  CHECK(error(product(factor.transpose(), factor), moments) < 1e-12);

  // The slope of the squares is -lambda sign(w), or at most lambda in size where w is 0.
  const Vector lambdas = vector_of({100, 10, 0.1});
  const Matrix path = lasso_path(context, factor, lambdas);
  const Matrix slopes =
      product(moments.topLeftCorner(8, 8), path).colwise() - moments.col(8).head(8);
  const Matrix optimal = tabulate(8, 3, [&](Index j, Index k) {
    if (path(j, k) != 0) return -std::copysign(lambdas[k], path(j, k));
    return std::clamp(slopes(j, k), -lambdas[k], lambdas[k]);
  });
  CHECK(error(slopes, optimal) < 1e-6);
}

}  // namespace
}  // namespace bayeskern
