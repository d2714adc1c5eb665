#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "simd/lanes.h"

// Elementary functions of whole arrays, accurate to a few units in the last place.
namespace bayeskern::simd {

// Independent vectors in flight, to hide the latency of a polynomial's chain of products. The
// widest instructions have the registers for more.
template <int Width>
constexpr Size kInFlight = Width == 8 ? 8 : 4;

// sums[v] = the polynomial at points[v], by Horner's rule.
template <int Width, typename Real, std::size_t Terms>
BAYESKERN_INLINE void polynomial(const std::array<double, Terms>& coefficients, const Real* points,
                                 Real* sums) {
  BAYESKERN_UNROLL
  for (Size v = 0; v < kInFlight<Width>; ++v) sums[v] = Real{} + coefficients[Terms - 1];
  BAYESKERN_UNROLL
  for (std::size_t power = Terms - 1; power > 0; --power) {
    BAYESKERN_UNROLL
    for (Size v = 0; v < kInFlight<Width>; ++v)
      sums[v] = sums[v] * points[v] + coefficients[power - 1];
  }
}

template <std::size_t Terms>
constexpr std::array<double, Terms> exp_series() {
  std::array<double, Terms> series{1};
  for (std::size_t k = 1; k < Terms; ++k) series[k] = series[k - 1] / static_cast<double>(k);
  return series;
}

template <std::size_t Terms>
constexpr std::array<double, Terms> atanh_series() {
  std::array<double, Terms> series{};
  for (std::size_t k = 0; k < Terms; ++k) series[k] = 1 / static_cast<double>(2 * k + 1);
  return series;
}

// exp(x) = 2^n exp(r), with n the whole number nearest to x / log 2, so that |r| <= log(2) / 2.
struct Exponential {
  double rate;
  double scale;

  template <int Width>
  BAYESKERN_INLINE void apply(double* values) const {
    using Real = typename Lanes<Width>::Real;
    using Bits = typename Lanes<Width>::Bits;
    static constexpr std::array<double, 13> kSeries = exp_series<13>();
    constexpr double kLog2High = 0x1.62e42feep-1;  // Its product with n is exact.
    constexpr double kLog2Low = 0x1.a39ef35793c76p-33;
    // Adding this rounds to a whole number and leaves n's biased exponent in the low bits.
    constexpr double kRounder = 0x1.8p52 + 1023;
    constexpr double kLowest = -345;
    constexpr double kHighest = 710;  // Its power of 2 has the bits of infinity.

    Real remainders[kInFlight<Width>];
    Real powers[kInFlight<Width>];
    BAYESKERN_UNROLL
    for (Size v = 0; v < kInFlight<Width>; ++v) {
      Real x;
      load(x, values + v * Width);
      x *= rate;
      x = x > kHighest ? Real{} + kHighest : x;
      const auto negligible = x < kLowest;
      const Real rounded = x * 0x1.71547652b82fep0 + kRounder;
      const Real n = rounded - kRounder;
      remainders[v] = negligible ? Real{} : x - n * kLog2High - n * kLog2Low;
      Bits bits;
      copy_bits(bits, rounded);
      bits <<= 52U;
      Real power;
      copy_bits(power, bits);
      powers[v] = negligible ? Real{} : power;
    }
    Real sums[kInFlight<Width>];
    polynomial<Width>(kSeries, remainders, sums);
    BAYESKERN_UNROLL
    for (Size v = 0; v < kInFlight<Width>; ++v)
      store(values + v * Width, sums[v] * powers[v] * scale);
  }
};

// log(1 + x) = 2 atanh(z), with z = x / (2 + x) <= 1/3.
struct LogOnePlus {
  template <int Width>
  BAYESKERN_INLINE void apply(double* values) const {
    using Real = typename Lanes<Width>::Real;
    static constexpr std::array<double, 16> kSeries = atanh_series<16>();
    Real ratios[kInFlight<Width>];
    Real squares[kInFlight<Width>];
    BAYESKERN_UNROLL
    for (Size v = 0; v < kInFlight<Width>; ++v) {
      load(ratios[v], values + v * Width);
      ratios[v] /= ratios[v] + 2.0;
      squares[v] = ratios[v] * ratios[v];
    }
    Real sums[kInFlight<Width>];
    polynomial<Width>(kSeries, squares, sums);
    BAYESKERN_UNROLL
    for (Size v = 0; v < kInFlight<Width>; ++v)
      store(values + v * Width, 2.0 * ratios[v] * sums[v]);
  }
};

// out = 1 / sqrt(x), for a normal positive x. Halving the exponent is right to 4%, and each of
// Newton's steps squares that error.
template <int Width>
BAYESKERN_INLINE void inverse_root(const typename Lanes<Width>::Real& x,
                                   typename Lanes<Width>::Real& out) {
  constexpr std::uint64_t kHalvedBias = 0x5fe6eb50c7b537a9;
  typename Lanes<Width>::Bits bits;
  copy_bits(bits, x);
  bits = kHalvedBias - (bits >> 1U);
  copy_bits(out, bits);
  const auto half = 0.5 * x;
  BAYESKERN_UNROLL
  for (int step = 0; step < 3; ++step) out *= 1.5 - half * out * out;
  out += out * (0.5 - half * out * out);
}

// exp(-a) times 1, 1 + a or 1 + a + a^2 / 3, where a^2 = rate * values.
template <int Width>
BAYESKERN_INLINE void matern_group(double* values, double* slopes, int order, double rate,
                                   double scale) {
  using Real = typename Lanes<Width>::Real;
  constexpr double kMostSquare = 1e6;  // exp(-1000) is already 0, and must not meet an infinity.
  constexpr double kLeastSquare = 1e-200;
  Real roots[kInFlight<Width>];
  Real inverses[kInFlight<Width>];
  BAYESKERN_UNROLL
  for (Size v = 0; v < kInFlight<Width>; ++v) {
    Real square;
    load(square, values + v * Width);
    square *= rate;
    square = square > kMostSquare ? Real{} + kMostSquare : square;
    inverse_root<Width>(square + kLeastSquare, inverses[v]);
    // At the cusp the slope is infinite, but its product with u is 0.
    inverses[v] = square > 0 ? inverses[v] : Real{};
    roots[v] = square * inverses[v];
    store(values + v * Width, roots[v]);
  }
  Exponential{-1, scale}.apply<Width>(values);
  BAYESKERN_UNROLL
  for (Size v = 0; v < kInFlight<Width>; ++v) {
    Real decay;
    load(decay, values + v * Width);
    const Real a = roots[v];
    Real slope = decay * inverses[v];
    if (order == 1) {
      slope = 3.0 * decay;
      store(values + v * Width, decay * (1.0 + a));
    } else if (order == 2) {
      slope = (5.0 / 3) * decay * (1.0 + a);
      store(values + v * Width, decay * (1.0 + a * (1.0 + a * (1.0 / 3))));
    }
    if (slopes != nullptr) store(slopes + v * Width, slope);
  }
}

template <int Width>
BAYESKERN_INLINE void matern_profile(double* values, double* slopes, Size count, int order,
                                     double rate, double scale) {
  constexpr Size kGroup = kInFlight<Width> * Width;
  const Size whole = count - count % kGroup;
  rate = std::min(rate * (2 * order + 1), std::numeric_limits<double>::max());
  for (Size i = 0; i < whole; i += kGroup) {
    matern_group<Width>(values + i, slopes == nullptr ? nullptr : slopes + i, order, rate, scale);
  }
  if (whole == count) return;
  double tail[kGroup] = {};
  double tail_slopes[kGroup];
  std::copy(values + whole, values + count, tail);
  matern_group<Width>(tail, tail_slopes, order, rate, scale);
  std::copy(tail, tail + (count - whole), values + whole);
  if (slopes != nullptr) std::copy(tail_slopes, tail_slopes + (count - whole), slopes + whole);
}

// The tail goes through the same arithmetic as the rest, so a result never depends on its position.
template <int Width, typename Function>
BAYESKERN_INLINE void transform(double* values, Size count, Function function) {
  constexpr Size kGroup = kInFlight<Width> * Width;
  const Size whole = count - count % kGroup;
  for (Size i = 0; i < whole; i += kGroup) function.template apply<Width>(values + i);
  if (whole == count) return;
  double tail[kGroup] = {};
  std::copy(values + whole, values + count, tail);
  function.template apply<Width>(tail);
  std::copy(tail, tail + (count - whole), values + whole);
}

}  // namespace bayeskern::simd
