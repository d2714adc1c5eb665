#include "kernel/polynomial.h"

#include "linalg/products.h"

namespace bayeskern {

PolynomialKernel::PolynomialKernel(const NumericInputs& inputs, int degree, double offset,
                                   double variance)
    : Kernel(inputs.left.rows(), inputs.right.rows()),
      inputs_(inputs),
      degree_(degree),
      offset_(offset),
      variance_(variance) {}

// variance * (x'z + offset)^degree, by repeated squaring.
void PolynomialKernel::power(Context& context, IndexSpan rows, IndexSpan columns, int degree,
                             MatrixRef out) const {
  Matrix base = Matrix::Constant(rows.size(), columns.size(), offset_);
  const Matrix left = select_rows(inputs_.left, rows);
  const Matrix right = select_rows(inputs_.right, columns);
  add_product(context, {plain(left), transposed(right)}, base);
  out.setConstant(variance_);
  for (; degree > 0; degree /= 2) {
    if (degree % 2 == 1) out.array() *= base.array();
    if (degree > 1) base = base.cwiseAbs2();
  }
}

void PolynomialKernel::block(Context& context, IndexSpan rows, IndexSpan columns,
                             MatrixRef out) const {
  power(context, rows, columns, degree_, out);
}

Vector PolynomialKernel::gradient(Context& context, IndexSpan rows, IndexSpan columns,
                                  const ConstMatrixRef& sensitivity) const {
  Matrix lower_power(rows.size(), columns.size());
  power(context, rows, columns, degree_ - 1, lower_power);
  return Eigen::Vector2d(degree_ * offset_ * lower_power.cwiseProduct(sensitivity).sum(),
                         scale_gradient(context, rows, columns, sensitivity));
}

}  // namespace bayeskern
