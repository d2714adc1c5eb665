#pragma once

#include <algorithm>
#include <array>

#include "simd/lanes.h"

// Elementary functions of whole arrays, accurate to a few units in the last place.
namespace bayeskern::simd {

// Independent vectors in flight, to hide the latency of a polynomial's chain of products.
constexpr Size kInFlight = 4;

// sums[v] = the polynomial at points[v], by Horner's rule.
template <typename Real, std::size_t Terms>
BAYESKERN_INLINE void polynomial(const std::array<double, Terms>& coefficients, const Real* points,
                                 Real* sums) {
  BAYESKERN_UNROLL
  for (Size v = 0; v < kInFlight; ++v) sums[v] = Real{} + coefficients[Terms - 1];
  BAYESKERN_UNROLL
  for (std::size_t power = Terms - 1; power > 0; --power) {
    BAYESKERN_UNROLL
    for (Size v = 0; v < kInFlight; ++v) sums[v] = sums[v] * points[v] + coefficients[power - 1];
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

    Real remainders[kInFlight];
    Real powers[kInFlight];
    BAYESKERN_UNROLL
    for (Size v = 0; v < kInFlight; ++v) {
      Real x;
      load(x, values + v * Width);
      x *= rate;
      x = x > kHighest ? Real{} + kHighest : x;
      const auto negligible = x < kLowest;
      const Real rounded = x * 0x1.71547652b82fep0 + kRounder;
      const Real n = rounded - kRounder;
      remainders[v] = negligible ? Real{} : x - n * kLog2High - n * kLog2Low;
      Bits bits;
      std::memcpy(&bits, &rounded, sizeof(Real));
      bits <<= 52U;
      Real power;
      std::memcpy(&power, &bits, sizeof(Real));
      powers[v] = negligible ? Real{} : power;
    }
    Real sums[kInFlight];
    polynomial(kSeries, remainders, sums);
    BAYESKERN_UNROLL
    for (Size v = 0; v < kInFlight; ++v) store(values + v * Width, sums[v] * powers[v] * scale);
  }
};

// log(1 + x) = 2 atanh(z), with z = x / (2 + x) <= 1/3.
struct LogOnePlus {
  template <int Width>
  BAYESKERN_INLINE void apply(double* values) const {
    using Real = typename Lanes<Width>::Real;
    static constexpr std::array<double, 16> kSeries = atanh_series<16>();
    Real ratios[kInFlight];
    Real squares[kInFlight];
    BAYESKERN_UNROLL
    for (Size v = 0; v < kInFlight; ++v) {
      load(ratios[v], values + v * Width);
      ratios[v] /= ratios[v] + 2.0;
      squares[v] = ratios[v] * ratios[v];
    }
    Real sums[kInFlight];
    polynomial(kSeries, squares, sums);
    BAYESKERN_UNROLL
    for (Size v = 0; v < kInFlight; ++v) store(values + v * Width, 2.0 * ratios[v] * sums[v]);
  }
};

// The tail goes through the same arithmetic as the rest, so a result never depends on its position.
template <int Width, typename Function>
BAYESKERN_INLINE void transform(double* values, Size count, Function function) {
  constexpr Size kGroup = kInFlight * Width;
  const Size whole = count - count % kGroup;
  for (Size i = 0; i < whole; i += kGroup) function.template apply<Width>(values + i);
  if (whole == count) return;
  double tail[kGroup] = {};
  std::copy(values + whole, values + count, tail);
  function.template apply<Width>(tail);
  std::copy(tail, tail + (count - whole), values + whole);
}

}  // namespace bayeskern::simd
