#include "beta/hierarchy.h"
#include "support.h"

namespace bayeskern {
namespace {

TEST("the gradient of the beta classifier's density follows finite differences") {
  constexpr Index kRows = 11;
  const Matrix x = draw(kRows);
  const Matrix distances =
      tabulate(kRows, kRows, [&](Index i, Index j) { return std::pow(x(i) - x(j), 2); });
  const IndexList labels{0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2};
  const Hierarchy model{{view(distances), labels, index_range(kRows), Vector::Zero(kRows)},
                        labels,
                        vector_of({0.1, 0.2, 0.3}),
                        draw(kRows, 1, 1, 2),
                        draw(kRows, 1, 0.5, 1),
                        {0.3, 0.8, -0.2, 0.7, 0.5}};
  model.check();
  const auto evaluate = [&](const Vector& position) {
    Point point{position, Vector()};
    model.evaluate(context, point);
    return point;
  };
  const Vector position = draw(model.dimension());
  const Vector by_logs =
      log_gradient([&](const Vector& at) { return evaluate(at).log_density; }, position);
  CHECK(error(evaluate(position).gradient.cwiseProduct(position), by_logs) < 1e-8);
}

// The step is so long that the draws would be far too wide without their weights.
TEST("the no-U-turn sampler draws a normal's moments") {
  constexpr int kDraws = 20000;
  const Vector variances = vector_of({9, 1});
  const Density density = [&](Point& point) {
    point.gradient = -point.position.cwiseQuotient(variances);
    point.log_density = point.gradient.dot(point.position) / 2;
  };
  const auto uniform = [&] { return random.uniform(); };
  const auto normal = [&] {
    const double radius = std::sqrt(-2 * std::log1p(-uniform()));
    return radius * std::cos(2 * kPi * uniform());
  };
  Point point{Vector::Zero(2), Vector()};
  density(point);
  Matrix draws(kDraws, 2);
  for (int i = 0; i < kDraws; ++i) {
    nuts_transition(density, {1.2, Matrix::Constant(1, 1, 2)}, {uniform, normal}, point);
    draws.row(i) = point.position.cwiseQuotient(variances.cwiseSqrt());
  }
  CHECK(error(draws.colwise().mean(), Matrix::Zero(1, 2)) < 0.05);
  CHECK(error(product(draws.transpose(), draws) / kDraws, Matrix::Identity(2, 2)) < 0.07);
}

}  // namespace
}  // namespace bayeskern
