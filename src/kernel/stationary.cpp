#include "kernel/stationary.h"

#include <limits>
#include <utility>

#include "core/errors.h"

namespace bayeskern {

StationaryKernel::StationaryKernel(Distances distances, std::unique_ptr<const Profile> profile,
                                   const Vector& lengthscales, double variance)
    : Kernel(distances.inputs().left.rows(), distances.inputs().right.rows()),
      distances_(std::move(distances)),
      profile_(std::move(profile)),
      inverse_lengthscales_(lengthscales.cwiseInverse()),
      variance_(variance) {
  require(isotropic() || (lengthscales.size() == inputs_.left.cols() && !distances_.has_codes()),
          "A kernel needs one lengthscale, or one for each column.");
}

// One lengthscale is applied to the distances, which leaves the differences exact.
double StationaryKernel::rate() const {
  if (!isotropic()) return 1;
  return std::min(inverse_lengthscales_.squaredNorm(), std::numeric_limits<double>::max());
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

// The squared distances that rate() turns into lengthscales.
void StationaryKernel::measure(const Context& context, IndexSpan rows, IndexSpan columns,
                               MatrixRef out) const {
  if (isotropic()) {
    distances_.block(context, rows, columns, out);
  } else {
    squared_distances(context, points(inputs_.left, rows), points(inputs_.right, columns), out);
  }
}

void StationaryKernel::block(Context& context, IndexSpan rows, IndexSpan columns,
                             MatrixRef out) const {
  measure(context, rows, columns, out);
  if (out.outerStride() == out.rows()) {
    profile_->apply(context, rate(), variance_, Eigen::Map<Vector>(out.data(), out.size()));
    return;
  }
  for (Index j = 0; j < out.cols(); ++j) profile_->apply(context, rate(), variance_, out.col(j));
}

Vector StationaryKernel::gradient(Context& context, IndexSpan rows, IndexSpan columns,
                                  const ConstMatrixRef& sensitivity) const {
  const Matrix left = isotropic() ? Matrix() : points(inputs_.left, rows);
  const Matrix right = isotropic() ? Matrix() : points(inputs_.right, columns);
  Matrix distances(rows.size(), columns.size());
  measure(context, rows, columns, distances);

  Vector gradient = Vector::Zero(parameter_count());
  Vector values(rows.size());
  Vector weights(rows.size());
  for (Index j = 0; j < columns.size(); ++j) {
    values = distances.col(j);
    profile_->apply_with_slope(context, rate(), variance_, values, weights);
    gradient[parameter_count() - 1] += values.dot(sensitivity.col(j));
    if (profile_->has_shape()) {
      Vector slopes = distances.col(j);
      profile_->apply_shape_slope(rate(), slopes);
      gradient[parameter_count() - 2] += values.cwiseProduct(slopes).dot(sensitivity.col(j));
    }

    weights.array() *= sensitivity.col(j).array();
    if (isotropic()) {
      gradient[0] += rate() * weights.dot(distances.col(j));
      continue;
    }
    for (Index k = 0; k < left.cols(); ++k) {
      gradient[k] += ((left.col(k).array() - right(j, k)).square() * weights.array()).sum();
    }
  }
  return gradient;
}

PeriodicKernel::PeriodicKernel(const NumericInputs& inputs, const Vector& lengthscales,
                               const Vector& units, double period, double variance)
    : Kernel(inputs.left.rows(), inputs.right.rows()),
      inputs_(inputs),
      lengthscales_(lengthscales),
      frequencies_(units * (2 * kPi / period)),
      variance_(variance) {
  require(units.size() == inputs.left.cols() &&
              (lengthscales.size() == 1 || lengthscales.size() == units.size()),
          "A periodic kernel needs a unit and a lengthscale for each column.");
}

// Angles start from one of the inputs, which keeps the digits in which they differ.
Matrix PeriodicKernel::angles(const ConstMatrixMap& inputs, IndexSpan indices) const {
  Matrix angles = select_rows(inputs, indices);
  if (inputs_.right.rows() > 0) angles.rowwise() -= inputs_.right.row(0);
  return angles * frequencies_.asDiagonal();
}

// Columns 2k and 2k + 1 are the cosine and sine of angle k, in lengthscales.
Matrix PeriodicKernel::points(const Matrix& angles) const {
  Matrix points(angles.rows(), 2 * angles.cols());
  for (Index k = 0; k < angles.cols(); ++k) {
    points.col(2 * k) = angles.col(k).array().cos() / lengthscales_[lengthscale_of(k)];
    points.col(2 * k + 1) = angles.col(k).array().sin() / lengthscales_[lengthscale_of(k)];
  }
  return points;
}

void PeriodicKernel::block(Context& context, IndexSpan rows, IndexSpan columns,
                           MatrixRef out) const {
  squared_distances(context, points(angles(inputs_.left, rows)),
                    points(angles(inputs_.right, columns)), out);
  for (Index j = 0; j < out.cols(); ++j) GaussianProfile().apply(context, 1, variance_, out.col(j));
}

// For a difference d of angles, d log k / d log period = d sin(d) / lengthscale^2.
Vector PeriodicKernel::gradient(Context& context, IndexSpan rows, IndexSpan columns,
                                const ConstMatrixRef& sensitivity) const {
  const Matrix left_angles = angles(inputs_.left, rows);
  const Matrix right_angles = angles(inputs_.right, columns);
  const Matrix left = points(left_angles);
  const Matrix right = points(right_angles);
  const Matrix weights = evaluate(context, rows, columns).cwiseProduct(sensitivity);

  Vector gradient = Vector::Zero(parameter_count());
  for (Index j = 0; j < columns.size(); ++j) {
    for (Index k = 0; k < left_angles.cols(); ++k) {
      const auto cosines = left.col(2 * k).array();
      const auto sines = left.col(2 * k + 1).array();
      const double cosine = right(j, 2 * k);
      const double sine = right(j, 2 * k + 1);
      const auto squared_chords = (cosines - cosine).square() + (sines - sine).square();
      const auto turns = left_angles.col(k).array() - right_angles(j, k);
      gradient[lengthscale_of(k)] += (weights.col(j).array() * squared_chords).sum();
      gradient[parameter_count() - 2] +=
          (weights.col(j).array() * turns * (sines * cosine - cosines * sine)).sum();
    }
  }
  gradient[parameter_count() - 1] = weights.sum();
  return gradient;
}

}  // namespace bayeskern
