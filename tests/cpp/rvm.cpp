#include "rvm/reestimate.h"
#include "rvm/sequential.h"
#include "rvm/sweep.h"
#include "support.h"

// The references are the formulas of Tipping and Faul (2003), on the covariance of the targets
// C = B^-1 + Phi diag(variances) Phi', for a noise of precisions B.
namespace bayeskern {
namespace {

struct Regression {
  Matrix phi;
  Vector targets;
  Vector noise;
  Vector variances;  // Of the weights, and 0 outside the model.

  Matrix covariance() const {
    return plus_diagonal(product(phi * variances.asDiagonal(), phi.transpose()), noise);
  }
  double log_evidence() const { return log_normal_density(targets, covariance()); }

  // A row for each column of Phi, with its sparsity s and its squared quality q^2.
  Matrix factors() const {
    const Matrix solved = product(phi.transpose(), inverse(covariance()));
    const Vector sparsity = product(solved, phi).diagonal();
    const Vector quality = product(solved, targets);
    return tabulate(phi.cols(), 2, [&](Index j, Index k) {
      const double kept = 1 - variances[j] * sparsity[j];
      return k == 0 ? sparsity[j] / kept : std::pow(quality[j] / kept, 2);
    });
  }

  // The most that the evidence gains by a change to the variance of each column alone.
  Vector gains() const {
    const Matrix both = factors();
    return tabulate(phi.cols(), 1, [&](Index j, Index) {
      const double s = both(j, 0);
      const double q2 = both(j, 1);
      const auto share = [&](double v) { return (q2 * v / (1 + s * v) - std::log1p(s * v)) / 2; };
      return share(std::max((q2 - s) / (s * s), 0.0)) - share(variances[j]);
    });
  }
};

// A noisy wave, with a candidate column centred on each row.
struct Wave : Fixture {
  static constexpr Index kRows = 60;
  Matrix x = draw(kRows, 1, -3, 3);
  Vector y = Matrix((2 * x).array().sin()) + 0.3 * draw(kRows);
  Vector p = vector_of({0.6, 1});
  Matrix phi = matern_matrix(x, x, p);
  Design design{{matern(x, x, p)}};
  Start empty{{BlockPrior{}}};
  SolverSettings settings;

  Wave() {
    settings.sampled = settings.own_columns = index_range(kRows);
    settings.tolerance = 1e-4;
  }

  static Vector variances(const Solution& solution) {
    const BlockPrior found = solution.posterior->as_start().blocks.at(0);
    Vector all = Vector::Zero(kRows);
    for (Index j = 0; j < length(found.columns); ++j) all[found.columns[j]] = 1 / found.alpha[j];
    return all;
  }
};

// There are more steps than a Sweep saves up, so both its ways to apply them are used.
TEST_CASE_FIXTURE(Wave, "rank-one updates track the evidence, sparsities and qualities") {
  constexpr double kBeta = 4;
  Family family = make_family("gaussian", {0.5});
  family.parameters[0].learned = false;
  const Response response(plain_columns(y), family);
  empty.noise_precision = kBeta;
  const auto posterior = make_posterior(context, design, response, empty, 0);
  posterior->widen(context, 0, index_range(kRows));
  Sweep sweep(context, *posterior, 0, Vector::Zero(kRows));
  Regression dense{phi, y, Vector::Constant(kRows, 1 / kBeta), Vector::Zero(kRows)};
  const double constant = dense.log_evidence() - sweep.objective();
  const auto check = [&] {
    const Matrix factors = tabulate(kRows, 2, [&](Index j, Index k) {
      return kBeta * (k == 0 ? sweep.evidence(j).sparsity : sweep.evidence(j).squared_quality);
    });
    CHECK(error(factors, dense.factors()) < 1e-9);
    CHECK(error(sweep.objective() + constant, dense.log_evidence()) < 1e-10);
    CHECK(error(sweep.recomputed_objective(), sweep.objective()) < 1e-10);
    Vector bounds;
    sweep.bound_gains(bounds);
    CHECK((bounds - dense.gains()).minCoeff() > -1e-9);
  };
  for (int step = 1; step <= 120; ++step) {
    CAPTURE(step);
    const auto column = static_cast<Index>(kRows * random.uniform());
    const bool deleting = dense.variances[column] > 0 && random.uniform() < 0.5;
    dense.variances[column] = deleting ? 0 : 0.1 + random.uniform();
    sweep.set_variance(column, kBeta * dense.variances[column]);
    if (step % 20 == 0) check();
  }
  sweep.reset(sweep.variances());
  check();
}

TEST_CASE_FIXTURE(Wave, "both solvers end where no column and no other noise raises the evidence") {
  const Response response(plain_columns(y), make_family("gaussian", {1}));
  for (const bool sequential : {true, false}) {
    CAPTURE(sequential);
    const Solution solution = sequential
                                  ? solve_sequentially(context, design, response, settings, empty)
                                  : solve_by_reestimation(context, design, response, settings);
    const auto dense = [&](double noise) {
      return Regression{phi, y, Vector::Constant(kRows, noise), variances(solution)};
    };
    const double noise = 1 / solution.posterior->noise.precision;
    CHECK(solution.converged);
    CHECK(solution.posterior->weight_count() < kRows / 4);
    CHECK(error(solution.posterior->log_evidence, dense(noise).log_evidence()) < 1e-9);
    CHECK(dense(noise).gains().maxCoeff() <= settings.tolerance);
    for (const double ratio : {0.98, 1.02}) {
      CHECK(dense(ratio * noise).log_evidence() < dense(noise).log_evidence());
    }
  }
}

// At the mode, Laplace's approximation is a regression on f + (t - p) / B, with B = p (1 - p).
TEST_CASE_FIXTURE(Wave, "a classifier ends where no column raises its approximate evidence") {
  const Vector t = (y + draw(kRows, 1, -1.5, 1.5)).cwiseSign().cwiseMax(0);
  const Response response(plain_columns(t.array() + 1), make_family("logit"));
  const Solution solution = solve_sequentially(context, design, response, settings, empty);
  const WeightBlock& block = solution.posterior->blocks.at(0);
  const Vector f = product(select_rows(phi, block.columns.columns()).transpose(), block.mean);
  const Vector chances = 1 / (1 + (-f).array().exp());
  const Vector noise = (chances - chances.cwiseAbs2()).cwiseInverse();
  const Regression dense{phi, f + noise.cwiseProduct(t - chances), noise, variances(solution)};
  CHECK(solution.converged);
  CHECK(block.size() > 0);
  CHECK(dense.gains().maxCoeff() <= settings.tolerance);
}

TEST("the sequential solver finds the same model on any threads") {
  const Matrix x = draw(600, 2, -2, 2);
  const Vector y = Matrix(x.rowwise().prod().array().sin()) + 0.3 * draw(600);
  const Design design({matern(x, x, vector_of({1, 1, 1}))});
  const Response response(plain_columns(y), make_family("gaussian", {1}));
  SolverSettings settings;
  settings.sampled = settings.own_columns = index_range(600);
  const Matrix weights = same_on_any_threads([&](Context& threaded) {
    const Start empty{{BlockPrior{}}};
    return Matrix(
        solve_sequentially(threaded, design, response, settings, empty).posterior->blocks[0].mean);
  });
  CHECK(weights.size() > 5);
}

}  // namespace
}  // namespace bayeskern
