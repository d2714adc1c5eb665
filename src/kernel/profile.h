#pragma once

#include "core/context.h"
#include "core/types.h"
#include "simd/primitives.h"

namespace bayeskern {

// The shape f of a stationary kernel, as a function of u = (distance / lengthscale)^2.
class Profile {
 public:
  virtual ~Profile() = default;

  // values = scale * f(rate * values).
  virtual void apply(Context& context, double rate, double scale, VectorRef values) const = 0;

  // values = -2 scale f'(rate * values), which times u is the derivative by log lengthscale.
  virtual void apply_slope(Context& context, double rate, double scale, VectorRef values) const = 0;
};

// f(u) = exp(-u / 2).
class GaussianProfile final : public Profile {
 public:
  void apply(Context& context, double rate, double scale, VectorRef values) const override {
    context.simd().exp(values.data(), values.size(), -rate / 2, scale);
  }

  void apply_slope(Context& context, double rate, double scale, VectorRef values) const override {
    apply(context, rate, scale, values);
  }
};

}  // namespace bayeskern
