#include "support.h"

#include <Eigen/Cholesky>

#include "kernel/stationary.h"

namespace bayeskern {

Matrix Fixture::draw(Index rows, Index columns, double low, double high) {
  return tabulate(rows, columns,
                  [&](Index, Index) { return low + (high - low) * random.uniform(); });
}

Matrix Fixture::draw_positive_definite(Index size) {
  const Matrix root = draw(size, 5);
  return plus_diagonal(product(root, root.transpose()), draw(size, 1, 1, 2));
}

double error(double actual, double expected, double unit) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return 0;
  const double relative = std::abs(actual - expected) / std::max(std::abs(expected), unit);
  return std::isnan(relative) ? HUGE_VAL : relative;
}

double error(const Matrix& actual, const Matrix& expected, double unit) {
  if (actual.rows() != expected.rows() || actual.cols() != expected.cols()) return HUGE_VAL;
  double largest = 0;
  for (Index i = 0; i < actual.size(); ++i) {
    largest = std::max(largest, error(actual(i), expected(i), unit));
  }
  return largest;
}

Matrix product(const Matrix& left, const Matrix& right) { return left * right; }

Matrix lower_triangle(const Matrix& matrix) { return matrix.triangularView<Eigen::Lower>(); }

Matrix lower_factor(const Matrix& matrix) {
  const Eigen::LLT<Matrix> factor(matrix);
  REQUIRE(factor.info() == Eigen::Success);
  return lower_triangle(factor.matrixLLT());
}

Matrix inverse(const Matrix& matrix) {
  Matrix root = Matrix::Identity(matrix.rows(), matrix.rows());
  lower_factor(matrix).triangularView<Eigen::Lower>().solveInPlace(root);
  return product(root.transpose(), root);
}

Matrix plus_diagonal(Matrix matrix, const Vector& diagonal) {
  matrix.diagonal() += diagonal;
  return matrix;
}

double log_determinant(const Matrix& matrix) {
  return 2 * lower_factor(matrix).diagonal().array().log().sum();
}

double log_normal_density(const Vector& y, const Matrix& covariance) {
  const Vector solved = product(inverse(covariance), y);
  return -(y.dot(solved) + log_determinant(2 * kPi * covariance)) / 2;
}

Matrix tabulate(Index rows, Index columns, const std::function<double(Index, Index)>& element) {
  Matrix matrix(rows, columns);
  for (Index j = 0; j < columns; ++j) {
    for (Index i = 0; i < rows; ++i) matrix(i, j) = element(i, j);
  }
  return matrix;
}

// The rule of fourth order allows a long step, which iterative solvers need.
double derivative(const std::function<double(double)>& function, double at) {
  constexpr double kStep = 1e-3;
  const auto rise = [&](double step) { return function(at + step) - function(at - step); };
  return (8 * rise(kStep) - rise(2 * kStep)) / (12 * kStep);
}

Vector log_gradient(const std::function<double(const Vector&)>& function, const Vector& at) {
  return tabulate(at.size(), 1, [&](Index k, Index) {
    const auto moved = [&](double step) {
      Vector parameters = at;
      parameters[k] *= std::exp(step);
      return function(parameters);
    };
    return derivative(moved, 0);
  });
}

Packs to_packs(const Matrix& lanes) {
  Packs packs(lanes.cols());
  std::copy_n(lanes.data(), lanes.size(), flat(packs).data());
  return packs;
}

Matrix from_packs(const Packs& packs) {
  return ConstMatrixMap(flat(packs).data(), kLanes, length(packs));
}

Vector vector_of(const std::vector<double>& values) {
  return ConstMatrixMap(values.data(), length(values), 1);
}

ConstMatrixMap view(const Matrix& matrix) { return {matrix.data(), matrix.rows(), matrix.cols()}; }

KernelPointer matern(const Matrix& left, const Matrix& right, const Vector& parameters) {
  return std::make_shared<StationaryKernel>(Distances({view(left), view(right)}, 0),
                                            std::make_unique<MaternProfile>(2.5),
                                            parameters.head(left.cols()), parameters[left.cols()]);
}

Matrix matern_matrix(const Matrix& left, const Matrix& right, const Vector& parameters) {
  return tabulate(left.rows(), right.rows(), [&](Index i, Index j) {
    double square = 0;
    for (Index k = 0; k < left.cols(); ++k) {
      square += std::pow((left(i, k) - right(j, k)) / parameters[k], 2);
    }
    const double a = std::sqrt(5 * square);
    return parameters[left.cols()] * (1 + a + a * a / 3) * std::exp(-a);
  });
}

Family make_family(const std::string& name, const std::vector<double>& parameters,
                   const std::string& link, Index outputs) {
  Family family{name, link, outputs, {}};
  for (const double value : parameters) family.parameters.push_back({value, true, 1e-6});
  return family;
}

Response::Columns plain_columns(const Vector& y) {
  const Vector ones = Vector::Ones(y.size());
  const Vector zeros = Vector::Zero(y.size());
  return {y, ones, ones, ones, zeros, zeros, zeros};
}

Matrix same_on_any_threads(const std::function<Matrix(Context&)>& compute) {
  Context one(1, *simd::available().back(), [] {});
  Context three(3, *simd::available().back(), [] {});
  Matrix result = compute(one);
  CHECK(error(compute(three), result) == 0);
  return result;
}

}  // namespace bayeskern
