#include "smoother/smoother.h"

#include "support.h"

namespace bayeskern {
namespace {

TEST("kernel ridge regression solves its equations, with coefficients that sum to 0") {
  const Matrix x = draw(30, 2);
  const Vector y = draw(30);
  const Vector p = vector_of({0.7, 1.1, 1.3});
  const Vector ridge = draw(30, 1, 0.1, 1);
  const DualSolution solution = solve_dual(context, Design({matern(x, x, p)}), y, ridge, true);
  const Matrix fitted =
      product(plus_diagonal(matern_matrix(x, x, p), ridge), solution.coefficients);
  CHECK(error(fitted + Vector::Constant(30, solution.intercept), y) < 1e-12);
  CHECK(std::abs(solution.coefficients.sum()) < 1e-12);
}

TEST("local averages are weighted means, which may leave out each row") {
  const Matrix x = draw(70, 2);
  const Matrix y = draw(70, 2);
  const Vector p = vector_of({0.7, 1.1, 1.3});
  const Vector weights = draw(70, 1, 0.5, 2);
  const Vector none = Vector::Zero(70);
  Matrix shares = matern_matrix(x, x, p).cwiseAbs2() * weights.asDiagonal();
  shares.diagonal().setZero();
  const Matrix expected = shares.rowwise().sum().cwiseInverse().asDiagonal() * product(shares, y);
  for (const bool transposed : {false, true}) {
    const LocalAverages averages = local_averages(
        context, Design({matern(x, x, p)}), {y, weights, index_range(70), none}, 2, transposed);
    CHECK(error(averages.means, expected) < 1e-13);
  }
}

}  // namespace
}  // namespace bayeskern
