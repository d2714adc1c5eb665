#include "kernel/stationary.h"

#include <utility>

#include "core/errors.h"
#include "linalg/products.h"

namespace bayeskern {
namespace {

void squared_distances(const Context& context, const Matrix& left, const Matrix& right,
                       MatrixRef out) {
  context.simd().squared_distances(plain(left).operand, transposed(right).operand, left.cols(),
                                   as_result(out));
}

}  // namespace

StationaryKernel::StationaryKernel(const NumericInputs& inputs,
                                   std::unique_ptr<const Profile> profile,
                                   const Vector& lengthscales, double variance)
    : Kernel(inputs.left.rows(), inputs.right.rows()),
      inputs_(inputs),
      profile_(std::move(profile)),
      inverse_lengthscales_(lengthscales.cwiseInverse()),
      variance_(variance) {
  require(isotropic() || lengthscales.size() == inputs.left.cols(),
          "A kernel needs one lengthscale, or one for each column.");
}

// One lengthscale is applied to the distances, which leaves the differences exact.
double StationaryKernel::rate() const {
  return isotropic() ? inverse_lengthscales_.squaredNorm() : 1;
}

// Several are applied to the points, after a shift that keeps the digits in which they differ.
Matrix StationaryKernel::points(const ConstMatrixMap& inputs, IndexSpan indices) const {
  Matrix points = select_rows(inputs, indices);
  if (isotropic() || inputs_.right.rows() == 0) return points;
  for (Index k = 0; k < points.cols(); ++k) {
    points.col(k) = (points.col(k).array() - inputs_.right(0, k)) * inverse_lengthscales_[k];
  }
  return points;
}

void StationaryKernel::block(Context& context, IndexSpan rows, IndexSpan columns,
                             MatrixRef out) const {
  squared_distances(context, points(inputs_.left, rows), points(inputs_.right, columns), out);
  for (Index j = 0; j < out.cols(); ++j) profile_->apply(context, rate(), variance_, out.col(j));
}

Vector StationaryKernel::gradient(Context& context, IndexSpan rows, IndexSpan columns,
                                  const ConstMatrixRef& sensitivity) const {
  const Matrix left = points(inputs_.left, rows);
  const Matrix right = points(inputs_.right, columns);
  Matrix distances(rows.size(), columns.size());
  squared_distances(context, left, right, distances);

  Vector gradient = Vector::Zero(parameter_count());
  Vector values(rows.size());
  for (Index j = 0; j < columns.size(); ++j) {
    values = distances.col(j);
    profile_->apply(context, rate(), variance_, values);
    gradient[parameter_count() - 1] += values.dot(sensitivity.col(j));

    values = distances.col(j);
    profile_->apply_slope(context, rate(), variance_, values);
    values.array() *= sensitivity.col(j).array();
    if (isotropic()) {
      gradient[0] += rate() * values.dot(distances.col(j));
      continue;
    }
    for (Index k = 0; k < left.cols(); ++k) {
      gradient[k] += ((left.col(k).array() - right(j, k)).square() * values.array()).sum();
    }
  }
  return gradient;
}

}  // namespace bayeskern
