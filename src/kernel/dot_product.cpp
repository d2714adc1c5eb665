#include "kernel/dot_product.h"

#include "linalg/products.h"

namespace bayeskern {
namespace {

// scale * x'z + offset.
Matrix dot_products(Context& context, const NumericInputs& inputs, IndexSpan rows,
                    IndexSpan columns, double scale, double offset) {
  Matrix products = Matrix::Constant(rows.size(), columns.size(), offset);
  const Matrix left = select_rows(inputs.left, rows);
  const Matrix right = select_rows(inputs.right, columns);
  add_product(context, {plain(left), transposed(right), scale}, products);
  return products;
}

}  // namespace

void LinearKernel::block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const {
  out = dot_products(context, inputs_, rows, columns, variance(), 0);
}

PolynomialKernel::PolynomialKernel(const NumericInputs& inputs, int degree, double offset,
                                   double variance)
    : Kernel(inputs.left.rows(), inputs.right.rows()),
      inputs_(inputs),
      degree_(degree),
      offset_(offset),
      variance_(variance) {}

void PolynomialKernel::block(Context& context, IndexSpan rows, IndexSpan columns,
                             MatrixRef out) const {
  out = whole_power(dot_products(context, inputs_, rows, columns, 1, offset_), degree_, variance_);
}

Vector PolynomialKernel::gradient(Context& context, IndexSpan rows, IndexSpan columns,
                                  const ConstMatrixRef& sensitivity) const {
  const Matrix base = dot_products(context, inputs_, rows, columns, 1, offset_);
  const Matrix lower = whole_power(base, degree_ - 1, variance_).cwiseProduct(sensitivity);
  return Eigen::Vector2d(degree_ * offset_ * lower.sum(), lower.cwiseProduct(base).sum());
}

SigmoidKernel::SigmoidKernel(const NumericInputs& inputs, double slope, double offset,
                             double variance)
    : Kernel(inputs.left.rows(), inputs.right.rows()),
      inputs_(inputs),
      slope_(slope),
      offset_(offset),
      variance_(variance) {}

void SigmoidKernel::block(Context& context, IndexSpan rows, IndexSpan columns,
                          MatrixRef out) const {
  out = variance_ * dot_products(context, inputs_, rows, columns, slope_, offset_).array().tanh();
}

Vector SigmoidKernel::gradient(Context& context, IndexSpan rows, IndexSpan columns,
                               const ConstMatrixRef& sensitivity) const {
  const Eigen::ArrayXXd products = dot_products(context, inputs_, rows, columns, slope_, 0);
  const Eigen::ArrayXXd values = (products + offset_).tanh();
  const Eigen::ArrayXXd slopes = (1 - values.square()) * sensitivity.array();
  return variance_ * Eigen::Vector3d((slopes * products).sum(), offset_ * slopes.sum(),
                                     (values * sensitivity.array()).sum());
}

}  // namespace bayeskern
