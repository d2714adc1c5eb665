#include "simd/primitives.h"

#include "simd/columns.h"
#include "simd/elementary.h"
#include "simd/tiles.h"

// MinGW can misalign the spills of wide registers (GCC bug 54412), so Windows keeps the baseline.
#if defined(__x86_64__) && !defined(_WIN32)
#define BAYESKERN_WIDE_X86
#endif

// A target attribute cannot be a template argument, hence a macro.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define BAYESKERN_INSTRUCTION_SET(set, width, target)                                              \
  namespace set {                                                                                  \
  target void product(Operand left, const double* weights, Operand right, Size depth,              \
                      double scale, Result out) {                                                  \
    all_tiles<width, ProductTerm>(left, weights, right, depth, scale, true, out);                  \
  }                                                                                                \
  target void distances(Operand left, Operand right, Size depth, Result out) {                     \
    all_tiles<width, DistanceTerm>(left, nullptr, right, depth, 1, false, out);                    \
  }                                                                                                \
  target void columns(const double* matrix, Size rows, Size count, Size stride,                    \
                      const double* vector, double scale, double* out) {                           \
    add_columns<width>(matrix, rows, count, stride, vector, scale, out);                           \
  }                                                                                                \
  target void dots(const double* matrix, Size rows, Size count, Size stride, const double* vector, \
                   double* out) {                                                                  \
    add_dots<width>(matrix, rows, count, stride, vector, out);                                     \
  }                                                                                                \
  target void exp(double* values, Size count, double rate, double scale) {                         \
    transform<width>(values, count, Exponential{rate, scale});                                     \
  }                                                                                                \
  target void log1p(double* values, Size count) { transform<width>(values, count, LogOnePlus{}); } \
  constexpr Primitives kPrimitives{                                                                \
      #set, ProductTerm::kVectors* width, product, distances, columns, dots, exp, log1p};          \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace bayeskern::simd {
namespace {

BAYESKERN_INSTRUCTION_SET(scalar, 1, )
BAYESKERN_INSTRUCTION_SET(baseline, 2, )  // SSE2 or NEON.
#ifdef BAYESKERN_WIDE_X86
BAYESKERN_INSTRUCTION_SET(avx2, 4, __attribute__((target("avx2,fma"))))
BAYESKERN_INSTRUCTION_SET(avx512, 8, __attribute__((target("avx512f,avx512dq,fma"))))
#endif

}  // namespace

std::vector<const Primitives*> available() {
  std::vector<const Primitives*> sets{&scalar::kPrimitives, &baseline::kPrimitives};
#ifdef BAYESKERN_WIDE_X86
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back(&avx2::kPrimitives);
  }
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    sets.push_back(&avx512::kPrimitives);
  }
#endif
  return sets;
}

}  // namespace bayeskern::simd
