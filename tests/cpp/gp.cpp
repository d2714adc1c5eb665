#include "gp/approximation.h"
#include "gp/laplace.h"
#include "gp/map_evidence.h"
#include "gp/predict.h"
#include "gp/regression.h"
#include "support.h"

namespace bayeskern {
namespace {

using gp::Covariance;
using gp::Inference;
using gp::Wanted;

constexpr double kIntercept = 0.4;  // Its prior variance.

// Hyperparameters p are two lengthscales, the variance, and then any of the family's.
Covariance prior(const Matrix& left, const Matrix& right, const Vector& p) {
  return {matern(left, right, p), kIntercept};
}
Matrix prior_matrix(const Matrix& left, const Matrix& right, const Vector& p) {
  return matern_matrix(left, right, p).array() + kIntercept;
}

Matrix whole_gradient(const Inference& inference) {
  const Index kernel = inference.gradient.size();
  return tabulate(kernel + inference.family_gradient.size(), 1, [&](Index k, Index) {
    return k < kernel ? inference.gradient[k] : inference.family_gradient[k - kernel];
  });
}

void check_prediction(Context& context, const Covariance& cross, const gp::Block& block,
                      const Vector& prior_variances, const Matrix& means, const Matrix& variances) {
  const std::vector<gp::BlockView> blocks{
      {{block.weights.data(), block.weights.size()}, view(block.factor), view(block.root)}};
  CHECK(error(gp::posterior_means(context, cross, blocks), means) < 1e-6);
  CHECK(error(gp::posterior_covariances(context, cross, prior_variances, blocks), variances) <
        1e-6);
}

TEST("a map's evidence has the dense value, gradient and average information") {
  const Index size = 60;
  const Matrix x = draw(size, 2);
  const Matrix tangent = draw(size, 1);
  const Matrix y = draw(size, 2);
  const Vector noise = draw(size, 1, 0.05, 0.2);
  // Factors on the noise's sd, the lengthscale and the variance; and how far column 1 has moved.
  const auto covariance = [&](const Vector& p) {
    Matrix z = x;
    z.col(1) += std::log(p[3]) * tangent;
    const Matrix signal = matern_matrix(z, z, vector_of({p[1], p[1], p[2]})).array() + 1;
    return plus_diagonal(signal, p[0] * p[0] * noise);
  };
  const auto evidence = [&](const Vector& p) {
    return log_normal_density(y.col(0), covariance(p)) +
           log_normal_density(y.col(1), covariance(p));
  };
  const Vector p = vector_of({1, 0.8, 1.4, 1});
  const auto compute = [&](Context& own) {
    std::vector<gp::MappedTerm> terms;
    terms.push_back({Distances({view(x), view(x)}, 0), std::make_unique<MaternProfile>(2.5), p[1],
                     p[2], view(tangent), IndexList{1}});
    return gp::map_evidence(own, terms, y, noise);
  };
  const gp::MapEvidence result = compute(context);
  CHECK(error(result.log_evidence, evidence(p)) < 1e-8);
  CHECK(error(result.gradient, log_gradient(evidence, p)) < 1e-6);

  const Matrix precision = inverse(covariance(p));
  Matrix information = Matrix::Zero(4, 4);
  for (Index c = 0; c < y.cols(); ++c) {
    const Vector a = product(precision, y.col(c));
    Matrix changes(size, 4);
    for (Index i = 0; i < size; ++i) {
      changes.row(i) =
          log_gradient([&](const Vector& q) { return covariance(q).row(i).dot(a); }, p);
    }
    information += product(product(changes.transpose(), precision), changes) / 2;
  }
  CHECK(error(same_on_any_threads([&](Context& own) { return compute(own).information; }),
              information) < 1e-6);
}

TEST("regression has the dense evidence, gradient and predictions, with inducing inputs too") {
  const Matrix x = draw(40, 2);
  const Matrix z = draw(9, 2);
  const Matrix fresh = draw(5, 2);
  const Vector p = vector_of({0.7, 1.1, 1.3, 0.3});
  Response::Columns columns = plain_columns(draw(40));
  columns.precisions = draw(40, 1, 0.5, 2);
  const Response response(columns, make_family("gaussian", {p[3]}));

  // Titsias (2009). With the rows themselves as inducing inputs, this is the exact process.
  for (const Matrix* centres : {&x, &z}) {
    CAPTURE(centres->rows());
    const auto projected = [&](const Matrix& left, const Vector& q) {
      return product(
          product(prior_matrix(left, *centres, q), inverse(prior_matrix(*centres, *centres, q))),
          prior_matrix(*centres, x, q));
    };
    const auto noise = [&](const Vector& q) {
      return Vector(q[3] * q[3] / columns.precisions.array());
    };
    const auto evidence = [&](const Vector& q) {
      const Matrix explained = projected(x, q);
      const Vector left = (prior_matrix(x, x, q) - explained).diagonal();
      return log_normal_density(columns.y, plus_diagonal(explained, noise(q))) -
             left.cwiseQuotient(noise(q)).sum() / 2;
    };
    const auto infer = [&](Wanted wanted) {
      const Covariance own = prior(x, x, p);
      if (centres == &x) return gp::exact_regression(context, own, response, Matrix(), wanted);
      const Covariance cross = prior(x, z, p);
      const Covariance inducing = prior(z, z, p);
      gp::InducingPosterior posterior(context, own, cross, inducing);
      return gp::sparse_regression(context, posterior, response, wanted);
    };
    CHECK(error(infer(Wanted::kEvidence).log_evidence, evidence(p)) < 1e-8);
    CHECK(error(whole_gradient(infer(Wanted::kGradient)), log_gradient(evidence, p)) < 1e-6);

    const Matrix cross = projected(fresh, p);
    const Matrix gain = product(cross, inverse(plus_diagonal(projected(x, p), noise(p))));
    const Vector variances = Vector::Constant(5, p[2] + kIntercept);
    check_prediction(context, prior(fresh, *centres, p), infer(Wanted::kPosterior).blocks.at(0),
                     variances, product(gain, columns.y),
                     variances - product(gain, cross.transpose()).diagonal());
  }
}

TEST("regression on many rows is the same on any threads, and when it extends a factor") {
  const Matrix x = draw(450, 2);
  const Matrix first = x.topRows(200);
  const Vector y = draw(450);
  const Vector p = vector_of({0.7, 1.1, 1.3});
  const Response response(plain_columns(y), make_family("gaussian", {0.5}));
  const Matrix earlier =
      lower_factor(plus_diagonal(prior_matrix(first, first, p), Vector::Constant(200, 0.25)));
  const auto gradient = [&](const Matrix& factor) {
    return same_on_any_threads([&](Context& threaded) {
      return whole_gradient(
          gp::exact_regression(threaded, prior(x, x, p), response, factor, Wanted::kGradient));
    });
  };
  CHECK(error(gradient(earlier), gradient(Matrix())) < 1e-9);
}

TEST("Laplace's approximation is at the mode, with the textbook's evidence") {
  const Matrix x = draw(30, 2);
  const Vector y = draw(30, 1, 0, 6).array().floor();
  const Vector p = vector_of({0.7, 1.1, 1.3});
  const Response response(plain_columns(y), make_family("poisson"));
  const Inference result =
      gp::laplace(context, prior(x, x, p), response, Matrix(), Wanted::kPosterior);
  const Vector mode = result.state;
  const Vector rates = mode.array().exp();
  const Matrix k = prior_matrix(x, x, p);
  CHECK(error(product(k, y - rates), mode) < 1e-6);

  const Matrix hessian = plus_diagonal(inverse(k), rates);
  double evidence = log_normal_density(mode, k) - log_determinant(hessian / (2 * kPi)) / 2;
  for (Index i = 0; i < 30; ++i) evidence += y[i] * mode[i] - rates[i] - std::lgamma(y[i] + 1);
  CHECK(error(result.log_evidence + response.log_peak(), evidence) < 1e-7);
  check_prediction(context, prior(x, x, p), result.blocks.at(0), k.diagonal(), mode,
                   inverse(hessian).diagonal());
}

TEST("each approximation's gradient follows finite differences of its evidence") {
  using gp::Approximation;
  const Matrix x = draw(25, 2);
  const Matrix z = draw(7, 2);
  const Vector two = draw(25, 1, 1, 3).array().floor();
  const Vector three = draw(25, 1, 1, 4).array().floor();
  using Method = std::function<Inference(const Vector&, const Response&)>;
  const Method laplace = [&](const Vector& p, const Response& response) {
    return gp::laplace(context, prior(x, x, p), response, Matrix(), Wanted::kGradient);
  };
  const auto by_sites = [&](Approximation method, bool dense) -> Method {
    return [&, method, dense](const Vector& p, const Response& response) {
      const Covariance own = prior(x, x, p);
      const Covariance cross = prior(x, z, p);
      const Covariance inducing = prior(z, z, p);
      gp::DensePosterior all(context, own);
      gp::InducingPosterior few(context, own, cross, inducing);
      gp::SitePosterior& posterior = dense ? static_cast<gp::SitePosterior&>(all) : few;
      // The gradient is exact only where the sites have settled, as they do for a posterior.
      const Inference settled =
          gp::approximate(context, method, posterior, response, Matrix(), Wanted::kPosterior);
      return gp::approximate(context, method, posterior, response, settled.state,
                             Wanted::kGradient);
    };
  };
  const auto check = [&](const std::string& name, const Method& method, const Vector& y,
                         const Family& family) {
    INFO(name, ", ", family.name);
    const auto infer = [&](const Vector& p) {
      Family moved = family;
      if (p.size() > 3) moved.parameters[0].value = p[3];
      const Response response(plain_columns(y), moved);
      Inference result = method(p, response);
      REQUIRE(result.converged);
      result.log_evidence += response.log_peak();
      return result;
    };
    const Vector p = vector_of({0.7, 1.1, 1.3, 2.5}).head(3 + length(family.parameters));
    const Vector expected = log_gradient([&](const Vector& q) { return infer(q).log_evidence; }, p);
    CHECK(error(whole_gradient(infer(p)), expected) < 1e-5);
  };
  const Family softmax = make_family("softmax", {}, "", 3);
  const Family negbin = make_family("negbin", {2.5});
  check("Laplace", laplace, two, make_family("logit"));
  check("Laplace", laplace, three, negbin);
  check("Laplace", laplace, three, softmax);
  check("EP", by_sites(Approximation::kExpectationPropagation, true), two, make_family("probit"));
  check("variational", by_sites(Approximation::kVariational, true), three, negbin);
  check("variational", by_sites(Approximation::kVariational, true), three, softmax);
  check("inducing", by_sites(Approximation::kVariational, false), two, make_family("logit"));
}

TEST("a row that counts twice is the same as two copies of it") {
  const Matrix x = draw(10, 2);
  const Vector y = draw(10, 1, 1, 3).array().floor();
  const Vector p = vector_of({0.7, 1.1, 1.3});
  for (const Family& family : {make_family("gaussian", {0.5}), make_family("probit")}) {
    INFO(family.name);
    const auto infer = [&](const IndexList& rows, double first_count) {
      const Matrix inputs = select_rows(x, rows);
      const Covariance own = prior(inputs, inputs, p);
      Response::Columns columns = plain_columns(select(y, rows));
      columns.counts[0] = first_count;
      const Response response(columns, family);
      if (response.likelihood().conjugate()) {
        return gp::exact_regression(context, own, response, Matrix(), Wanted::kGradient);
      }
      gp::DensePosterior posterior(context, own);
      return gp::approximate(context, gp::Approximation::kExpectationPropagation, posterior,
                             response, Matrix(), Wanted::kGradient);
    };
    IndexList rows = index_range(10);
    const Inference counted = infer(rows, 2);
    rows.push_back(0);
    const Inference copied = infer(rows, 1);
    CHECK(error(counted.log_evidence, copied.log_evidence) < 1e-6);
    CHECK(error(whole_gradient(counted), whole_gradient(copied)) < 1e-3);
  }
}

// Rasmussen and Williams (2006), equation 3.58, for a prior variance of 3 and an offset of 1.
TEST("expectation propagation on one row has the exact evidence and moments") {
  const Matrix x = draw(1, 2);
  const Covariance own = prior(x, x, vector_of({1, 1, 3 - kIntercept}));
  Response::Columns columns = plain_columns(vector_of({2}));
  columns.offset[0] = 1;
  const Response response(columns, make_family("probit"));
  gp::DensePosterior posterior(context, own);
  const Inference result = gp::approximate(context, gp::Approximation::kExpectationPropagation,
                                           posterior, response, Matrix(), Wanted::kPosterior);
  const double z = 0.5;
  const double chance = std::erfc(-z / std::sqrt(2)) / 2;
  const double ratio = std::exp(-z * z / 2) / std::sqrt(2 * kPi) / chance;
  CHECK(error(result.log_evidence, std::log(chance)) < 1e-7);
  check_prediction(context, own, result.blocks.at(0), vector_of({3}), vector_of({1.5 * ratio}),
                   vector_of({3 - 2.25 * ratio * (z + ratio)}));
}

}  // namespace
}  // namespace bayeskern
