#include "linalg/cholesky.h"
#include "linalg/products.h"
#include "linalg/span.h"
#include "linalg/spectrum.h"
#include "support.h"

namespace bayeskern {
namespace {

TEST("threaded products equal Eigen's") {
  for (const Index rows : {1, 25, 301}) {
    CAPTURE(rows);
    const Matrix left = draw(rows, 37);
    const Matrix right = draw(rows, 37);
    const Matrix weights = draw(37);
    const Matrix before = draw(rows, rows);
    const Matrix expected = before - 2 * product(left * weights.asDiagonal(), right.transpose());
    const Product weighted{plain(left), transposed(right), -2, weights.data()};
    const Matrix scaled = left * weights.asDiagonal();

    for (const bool lower : {false, true}) {
      const auto check = [&](const std::function<void(Context&, Matrix&)>& add) {
        const Matrix actual = same_on_any_threads([&](Context& threaded) {
          Matrix out = before;
          add(threaded, out);
          return lower ? lower_triangle(out) : out;
        });
        CHECK(error(actual, lower ? lower_triangle(expected) : expected) < 1e-13);
      };
      check([&](Context& threaded, Matrix& out) {
        (lower ? add_lower_product : add_product)(threaded, weighted, out);
      });
      check([&](Context& threaded, Matrix& out) {
        add_outer_product(threaded, scaled, right, -2, lower, out);
      });
    }
  }
}

TEST("threaded products with vectors equal Eigen's") {
  const Matrix matrix = draw(2500, 41);
  const Vector vector = draw(41);
  const Matrix times = same_on_any_threads([&](Context& threaded) {
    Vector out = Vector::Ones(2500);
    add_times(threaded, matrix, vector, out, -1);
    return Matrix(out);
  });
  CHECK(error(times, 1 - product(matrix, vector).array()) < 1e-13);
  for (const Index count : {1, 9}) {
    const Matrix vectors = draw(2500, count);
    const Matrix cross = same_on_any_threads([&](Context& threaded) {
      Matrix out = Matrix::Ones(41, count);
      add_cross_product(threaded, matrix, vectors, out);
      return out;
    });
    CHECK(error(cross, 1 + product(matrix.transpose(), vectors).array()) < 1e-12);
  }
  CHECK_THROWS_AS(multiply(context, plain(matrix), plain(matrix)), std::invalid_argument);
}

// The largest size is cut into three panels.
TEST("a Cholesky factor, and all that follows from it, equals Eigen's") {
  for (const Index size : {1, 2, 23, 24, 25, 97, 401}) {
    CAPTURE(size);
    const Matrix matrix = draw_positive_definite(size);
    const Matrix lower = lower_factor(matrix);
    for (const Index known : {Index{0}, size * 2 / 3, size}) {
      Matrix given = lower_triangle(matrix);
      given.topRows(known) = lower.topRows(known);
      const Matrix actual = same_on_any_threads([&](Context& threaded) {
        return lower_triangle(Cholesky(threaded, given, known).lower());
      });
      CHECK(error(actual, lower) < 1e-12);
    }

    const Cholesky factor(context, matrix);
    CHECK(error(factor.log_determinant(), log_determinant(matrix)) < 1e-12);
    const Vector vector = draw(size);
    CHECK(error(product(matrix, factor.solve(vector)), vector) < 1e-12);
    const Matrix inverted = same_on_any_threads(
        [&](Context& threaded) { return lower_triangle(factor.inverse(threaded)); });
    CHECK(error(inverted, lower_triangle(inverse(matrix))) < 1e-12);
    const Matrix rows = draw(50, size);
    Matrix whitened = rows;
    factor.whiten_rows(context, whitened);
    CHECK(error(product(whitened, lower.transpose()), rows) < 1e-12);
  }
}

TEST("a Cholesky factor is refused for a pivot that is not positive and finite") {
  for (const double last : {0.0, -1.0, HUGE_VAL, double{NAN}}) {
    Matrix matrix = Matrix::Identity(30, 30);
    matrix(29, 29) = last;
    CHECK_THROWS_AS(Cholesky(context, matrix), NumericalError);
  }
}

TEST("nearly collinear columns become orthonormal, and keep their span") {
  const Matrix columns = draw(80).replicate(1, 30) + 1e-7 * draw(80, 30);
  Matrix basis = columns;
  orthonormalize(context, basis);
  CHECK(error(product(basis.transpose(), basis), Matrix::Identity(30, 30)) < 1e-13);
  CHECK(error(product(basis, product(basis.transpose(), columns)), columns) < 1e-13);
}

TEST("a singular value decomposition reproduces the moments of its regression") {
  for (const Index rows : {1, 12, 40, 90}) {
    CAPTURE(rows);
    const Matrix columns = draw(rows, 40);
    const Vector target = draw(rows);
    const Spectrum spectrum = regression_spectrum(context, columns, target);
    const Matrix root = spectrum.vectors * spectrum.values.asDiagonal();
    const Matrix identity = Matrix::Identity(root.cols(), root.cols());
    CHECK(error(product(spectrum.vectors.transpose(), spectrum.vectors), identity) < 1e-12);
    CHECK(error(product(root, root.transpose()), product(columns.transpose(), columns)) < 1e-11);
    CHECK(error(product(root, spectrum.projections), product(columns.transpose(), target)) < 1e-11);
    CHECK(error(spectrum.projections.squaredNorm() + spectrum.rest, target.squaredNorm()) < 1e-12);
  }
}

}  // namespace
}  // namespace bayeskern
