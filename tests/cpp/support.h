#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <functional>

#include "core/random.h"
#include "kernel/kernel.h"
#include "likelihood/response.h"

namespace bayeskern {

// What every test starts from: one thread, the widest instructions, and the same random numbers.
struct Fixture {
  Context context{1, *simd::available().back(), [] {}};
  Random random{1};

  // Uniform on [low, high).
  Matrix draw(Index rows, Index columns = 1, double low = -1, double high = 1);
  Matrix draw_positive_definite(Index size);
};
#define TEST(name) TEST_CASE_FIXTURE(Fixture, name)

// The largest |actual - expected| / max(|expected|, unit). It is infinite if the sizes differ, or
// if an infinity or a NaN is not matched.
double error(const Matrix& actual, const Matrix& expected, double unit = 1);
double error(double actual, double expected, double unit = 1);

// Dense algebra by Eigen, which shares no code with linalg/.
Matrix product(const Matrix& left, const Matrix& right);
Matrix inverse(const Matrix& matrix);
Matrix lower_triangle(const Matrix& matrix);
Matrix lower_factor(const Matrix& matrix);
Matrix plus_diagonal(Matrix matrix, const Vector& diagonal);
double log_determinant(const Matrix& matrix);
double log_normal_density(const Vector& y, const Matrix& covariance);

// The matrix of element(i, j).
Matrix tabulate(Index rows, Index columns, const std::function<double(Index, Index)>& element);

// Derivatives by central differences. A gradient is by the logarithms of the parameters.
double derivative(const std::function<double(double)>& function, double at);
Vector log_gradient(const std::function<double(const Vector&)>& function, const Vector& at);

// Packs are the columns of a matrix that has a row for each lane.
Packs to_packs(const Matrix& lanes);
Matrix from_packs(const Packs& packs);

Vector vector_of(const std::vector<double>& values);
ConstMatrixMap view(const Matrix& matrix);

// The Matern 5/2 kernel, from the core and from its formula. The parameters are a lengthscale for
// each column, and then the variance. The core's kernel views its inputs.
KernelPointer matern(const Matrix& left, const Matrix& right, const Vector& parameters);
Matrix matern_matrix(const Matrix& left, const Matrix& right, const Vector& parameters);

// A family whose parameters all count as learned.
Family make_family(const std::string& name, const std::vector<double>& parameters = {},
                   const std::string& link = "", Index outputs = 1);

// Each row once, with one trial and no offset.
Response::Columns plain_columns(const Vector& y);

// Runs a computation on one thread and on three, whose results must agree to the last bit.
Matrix same_on_any_threads(const std::function<Matrix(Context&)>& compute);

}  // namespace bayeskern
