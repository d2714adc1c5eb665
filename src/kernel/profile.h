#pragma once

#include "core/context.h"
#include "core/errors.h"
#include "core/types.h"
#include "simd/primitives.h"

namespace bayeskern {

// The shape f of a stationary kernel, as a function of u = (distance / lengthscale)^2.
class Profile {
 public:
  virtual ~Profile() = default;

  // values = scale * f(rate * values).
  virtual void apply(Context& context, double rate, double scale, VectorRef values) const = 0;

  // The same, and slopes = -2 scale f'(u), which times u is the derivative by log lengthscale.
  virtual void apply_with_slope(Context& context, double rate, double scale, VectorRef values,
                                VectorRef slopes) const = 0;

  // Does f have a hyperparameter of its own?
  virtual bool has_shape() const { return false; }

  // values = the derivative of log f(rate * values) by the log of that hyperparameter.
  virtual void apply_shape_slope(double /*rate*/, VectorRef values) const { values.setZero(); }
};

// f(u) = exp(-u / 2).
class GaussianProfile final : public Profile {
 public:
  void apply(Context& context, double rate, double scale, VectorRef values) const override {
    context.simd().exp(values.data(), values.size(), -rate / 2, scale);
  }

  void apply_with_slope(Context& context, double rate, double scale, VectorRef values,
                        VectorRef slopes) const override {
    apply(context, rate, scale, values);
    slopes = values;
  }
};

// f = exp(-a) times 1, 1 + a or 1 + a + a^2 / 3 for nu = 1/2, 3/2 or 5/2, with a^2 = 2 nu u.
class MaternProfile final : public Profile {
 public:
  explicit MaternProfile(double nu) {
    require(nu == 0.5 || nu == 1.5 || nu == 2.5, "A Matern kernel needs nu of 1/2, 3/2 or 5/2.");
    order_ = static_cast<int>(nu);
  }

  void apply(Context& context, double rate, double scale, VectorRef values) const override {
    context.simd().matern(values.data(), nullptr, values.size(), order_, rate, scale);
  }

  void apply_with_slope(Context& context, double rate, double scale, VectorRef values,
                        VectorRef slopes) const override {
    context.simd().matern(values.data(), slopes.data(), values.size(), order_, rate, scale);
  }

 private:
  int order_ = 0;
};

// f(u) = (1 + w)^-shape, with w = u / (2 shape).
class RationalQuadraticProfile final : public Profile {
 public:
  explicit RationalQuadraticProfile(double shape) : shape_(shape) {}

  void apply(Context& context, double rate, double scale, VectorRef values) const override {
    values = (values.array() * (rate / (2 * shape_))).log1p();
    context.simd().exp(values.data(), values.size(), -shape_, scale);
  }

  void apply_with_slope(Context& context, double rate, double scale, VectorRef values,
                        VectorRef slopes) const override {
    slopes = 1 + values.array() * (rate / (2 * shape_));
    apply(context, rate, scale, values);
    slopes = values.cwiseQuotient(slopes);
  }

  bool has_shape() const override { return true; }

  void apply_shape_slope(double rate, VectorRef values) const override {
    const Eigen::ArrayXd w = values * (rate / (2 * shape_));
    values = shape_ * (w / (1 + w) - w.log1p());
  }

 private:
  double shape_;
};

}  // namespace bayeskern
