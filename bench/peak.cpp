#include <Rcpp.h>

#if defined(__AVX512F__)
using Real = double __attribute__((vector_size(64)));
#elif defined(__AVX__)
using Real = double __attribute__((vector_size(32)));
#else
using Real = double __attribute__((vector_size(16)));
#endif

// Runs independent multiply-adds in registers, and returns how many operations that was.
// [[Rcpp::export]]
double peak_flops() {
  constexpr int kChains = 12;
  constexpr int kSteps = 50000000;
  volatile double unknown = 0.5;
  const double factor = unknown;
  Real chains[kChains];
  for (int chain = 0; chain < kChains; ++chain) chains[chain] = Real{} + factor * chain;
  for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
    for (Real& chain : chains) chain = chain * factor + factor;
  }
  for (const Real& chain : chains) unknown = chain[0];
  return 2.0 * kSteps * kChains * sizeof(Real) / sizeof(double);
}
