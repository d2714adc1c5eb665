#include "neighbours/kriging.h"
#include "neighbours/search.h"
#include "support.h"

namespace bayeskern {
namespace {

using namespace neighbours;

constexpr double kIntercept = 0.4;  // Its prior variance.

Sets view_sets(const SetMatrix& sets) { return {sets.data(), sets.rows(), sets.cols()}; }

// The set of each row, among the rows before it or among all the others, by sorting them all.
SetMatrix brute_force_sets(const Matrix& distances, Index count, bool earlier) {
  SetMatrix sets = SetMatrix::Zero(count + 1, distances.rows());
  for (Index row = 0; row < sets.cols(); ++row) {
    IndexList others =
        indices_where(earlier ? row : sets.cols(), [&](Index j) { return j != row; });
    std::stable_sort(others.begin(), others.end(),
                     [&](Index a, Index b) { return distances(row, a) < distances(row, b); });
    others.insert(others.begin(), row);
    for (Index i = 0; i < std::min(count + 1, length(others)); ++i) {
      sets(count - i, row) = static_cast<int>(others[i] + 1);
    }
  }
  return sets;
}

Matrix capped_distances(const Matrix& x, const Vector& caps) {
  return tabulate(x.rows(), x.rows(), [&](Index i, Index j) {
    double sum = 0;
    for (Index k = 0; k < x.cols(); ++k) sum += std::min(std::pow(x(i, k) - x(j, k), 2), caps[k]);
    return sum;
  });
}

SetMatrix nearest_sets(const Matrix& x, Index count, bool earlier) {
  return brute_force_sets(capped_distances(x, Vector::Constant(x.cols(), HUGE_VAL)), count,
                          earlier);
}

// A search keeps 21 bits of a distance. On a grid of whole numbers that is exact, and ties abound.
TEST("the k-d tree finds the nearest rows, the earliest first among ties") {
  constexpr Index kRows = 300;
  const Vector caps = vector_of({HUGE_VAL, HUGE_VAL, 2});
  for (const double range : {0.0, 2.0, 300.0}) {
    const Matrix x = draw(kRows, 3, 0, range).array().round();
    const Matrix distances = capped_distances(x, caps);
    for (const Index count : {1, 40}) {
      for (const bool earlier : {true, false}) {
        INFO("range ", range, ", ", count, " neighbours, earlier ", earlier);
        const Queries queries{earlier ? index_range(kRows) : IndexList(kRows, kRows),
                              index_range(kRows)};
        const Matrix found = same_on_any_threads([&](Context& threaded) {
          SetMatrix sets(count + 1, kRows);
          const IndexList order = search_metrics(threaded, {{view(x), view(x), caps, count + 1}},
                                                 queries, {sets.data(), sets.rows(), kRows});
          Matrix by_query(sets.rows(), kRows);
          for (Index i = 0; i < kRows; ++i) by_query.col(order[i]) = sets.col(i).cast<double>();
          return by_query;
        });
        CHECK(error(found, brute_force_sets(distances, count, earlier).cast<double>()) == 0);
      }
    }
  }
}

TEST("the search by correlation finds the most correlated rows") {
  constexpr Index kRows = 300;
  const Matrix x = draw(kRows, 2);
  const Vector p = vector_of({0.5, 1, 1.3});
  const KernelPointer kernel = matern(x, x, p);
  SetMatrix sets(6, kRows);
  search_correlations(context, *kernel, *kernel, {index_range(kRows), index_range(kRows)},
                      {sets.data(), 6, kRows});
  CHECK(error(sets.cast<double>(),
              brute_force_sets(-matern_matrix(x, x, p), 5, true).cast<double>()) == 0);
}

// A process with a basis and inducing inputs, either of which may be empty. Its hyperparameters are
// two lengthscales, the variance, and the noise's standard deviation.
struct Process {
  Context& context;
  Matrix x;
  Matrix z;
  Matrix basis;
  Vector y;
  Vector p = vector_of({0.7, 1.1, 1.3, 0.3});

  Vector noise = Vector::Constant(x.rows(), p[3] * p[3]);
  gp::Covariance own{matern(x, x, p), kIntercept};
  gp::Covariance cross{matern(x, z, p), kIntercept};
  gp::Covariance inducing{matern(z, z, p), kIntercept};
  std::unique_ptr<gp::InducingFactor> factor = z.rows() > 0
                                                   ? std::make_unique<gp::InducingFactor>(context,
                                                                                          inducing)
                                                   : nullptr;
  Features features{context, &cross, factor.get(), basis};

  Evidence evidence(Context& threaded, const SetMatrix& sets) const {
    return vecchia(threaded, {own, features}, view_sets(sets), {y, noise}, true);
  }

  // The covariance of the outcomes, under hyperparameters q.
  Matrix dense(const Vector& q) const {
    return plus_diagonal(
        Matrix(matern_matrix(x, x, q).array() + kIntercept) + product(basis, basis.transpose()),
        Vector::Constant(x.rows(), q[3] * q[3]));
  }
};

TEST("with every row as a neighbour, Vecchia's likelihood and kriging are the dense ones") {
  constexpr Index kRows = 27;
  for (const Index inducing : {0, 9}) {
    for (const Index functions : {0, 3}) {
      INFO(inducing, " inducing inputs, ", functions, " basis functions");
      const Process process{context, draw(kRows, 2), draw(inducing, 2), draw(kRows, functions),
                            draw(kRows)};
      const auto dense = [&](const Vector& q) {
        return log_normal_density(process.y, process.dense(q));
      };
      const Evidence evidence = process.evidence(context, nearest_sets(process.x, kRows - 1, true));
      CHECK(error(evidence.log_evidence, dense(process.p)) < 1e-9);
      CHECK(error(evidence.gradient, log_gradient(dense, process.p)) < 1e-7);

      const Weights& weights = evidence.weights.at(0);
      const Conditioned conditioned{
          {process.own, process.features},
          {process.y, process.noise},
          {{{weights.mean.data(), weights.mean.size()}, view(weights.root)}}};
      const Matrix precision = inverse(process.dense(process.p));
      const Vector solved = product(precision, process.y);
      const Vector spread = precision.diagonal().cwiseInverse();
      const Marginals left_out =
          leave_out(context, conditioned, view_sets(nearest_sets(process.x, kRows - 1, false)));
      CHECK(error(left_out.means, process.y - solved.cwiseProduct(spread)) < 1e-8);
      CHECK(error(left_out.variances, spread - process.noise) < 1e-8);

      const Matrix fresh = draw(3, 2);
      const Matrix basis = draw(3, functions);
      const gp::Covariance to_rows(matern(fresh, process.x, process.p), kIntercept);
      const gp::Covariance to_inducing(matern(fresh, process.z, process.p), kIntercept);
      const Features features(context, &to_inducing, process.factor.get(), basis);
      const Vector variances = Vector::Constant(3, process.p[2] + kIntercept);
      const SetMatrix all =
          tabulate(kRows + 1, 3, [](Index i, Index) { return i % kRows + 1; }).cast<int>();
      const Marginals kriged =
          krige(context, conditioned, view_sets(all), {to_rows, features, variances}, true);
      const Matrix cross = Matrix(matern_matrix(fresh, process.x, process.p).array() + kIntercept) +
                           product(basis, process.basis.transpose());
      const Matrix change =
          product(basis, basis.transpose()) - product(product(cross, precision), cross.transpose());
      CHECK(error(kriged.means, product(cross, solved)) < 1e-8);
      CHECK(error(kriged.variances, variances + change.diagonal()) < 1e-8);
    }
  }
}

TEST("with few neighbours, Vecchia's likelihood is the product of its conditionals") {
  constexpr Index kRows = 140;
  const Process process{context, draw(kRows, 2), Matrix(0, 2), Matrix(kRows, 0), draw(kRows)};
  const SetMatrix sets = nearest_sets(process.x, 4, true);
  double sum = 0;
  Matrix scores(4, kRows);
  for (Index row = 0; row < kRows; ++row) {
    IndexList members;
    for (Index i = 0; i < sets.rows(); ++i) {
      if (sets(i, row) > 0) members.push_back(sets(i, row) - 1);
    }
    const Matrix x = select_rows(process.x, members);
    const Vector y = select(process.y, members);
    const auto conditional = [&](const Vector& q) {
      const Matrix k = plus_diagonal(matern_matrix(x, x, q).array() + kIntercept,
                                     Vector::Constant(y.size(), q[3] * q[3]));
      const Index given = y.size() - 1;
      return log_normal_density(y, k) -
             log_normal_density(y.head(given), k.topLeftCorner(given, given));
    };
    sum += conditional(process.p);
    scores.col(row) = log_gradient(conditional, process.p);
  }
  const Evidence evidence = process.evidence(context, sets);
  CHECK(error(evidence.log_evidence, sum) < 1e-11);
  CHECK(error(evidence.gradient, scores.rowwise().sum()) < 1e-7);
  CHECK(error(evidence.information, product(scores, scores.transpose())) < 1e-7);
}

TEST("with few neighbours and inducing inputs, the gradient follows finite differences") {
  const Process process{context, draw(300, 2), draw(9, 2), draw(300, 2), draw(300)};
  const SetMatrix sets = nearest_sets(process.x, 4, true);
  const auto evidence = [&](const Vector& q) {
    return Process{context, process.x, process.z, process.basis, process.y, q}
        .evidence(context, sets)
        .log_evidence;
  };
  const Matrix gradient = same_on_any_threads(
      [&](Context& threaded) { return Matrix(process.evidence(threaded, sets).gradient); });
  CHECK(error(gradient, log_gradient(evidence, process.p)) < 1e-7);
}

}  // namespace
}  // namespace bayeskern
