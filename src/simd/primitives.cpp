#include "simd/primitives.h"

#include "simd/batch.h"
#include "simd/batch_cholesky.h"
#include "simd/columns.h"
#include "simd/elementary.h"
#include "simd/keys.h"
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
  target void matern(double* values, double* slopes, Size count, int order, double rate,           \
                     double scale) {                                                               \
    matern_profile<width>(values, slopes, count, order, rate, scale);                              \
  }                                                                                                \
  target void set_distances(PointSets points, Pack* out) { Batch<width>::distances(points, out); } \
  target void weigh(PointSets points, const Pack* first, const Pack* second, Pack* out) {          \
    Batch<width>::weigh_distances(points, first, second, out);                                     \
  }                                                                                                \
  target void shift(const Pack* values, Size count, double by, Pack* out) {                        \
    Batch<width>::shift(values, count, by, out);                                                   \
  }                                                                                                \
  target void dot(const Pack* first, const Pack* second, Size count, Pack* out) {                  \
    Batch<width>::dot(first, second, count, out);                                                  \
  }                                                                                                \
  target void gram(const Pack* const* vectors, Size size, Size packs, Size lane, Pack* out) {      \
    Batch<width>::subtract_gram(vectors, size, packs, lane, out);                                  \
  }                                                                                                \
  target void combine(const Pack* const* vectors, Size size, Size packs, const Pack* coefficients, \
                      Size lane, double scale, double* out) {                                      \
    Batch<width>::combine(vectors, size, packs, coefficients, lane, scale, out);                   \
  }                                                                                                \
  target void symmetric(const Pack* first, const Pack* second, Size size, bool add, Pack* out) {   \
    Batch<width>::symmetric_product(first, second, size, add, out);                                \
  }                                                                                                \
  target void factor(const Pack* matrix, const Pack* noise, Size size, Pack* lower) {              \
    BatchCholesky<width>::factor(matrix, noise, size, lower);                                      \
  }                                                                                                \
  target void forward(const Pack* lower, Size size, Pack* values) {                                \
    BatchCholesky<width>::solve_lower(lower, size, values);                                        \
  }                                                                                                \
  target void backward(const Pack* lower, Size size, Pack* values) {                               \
    BatchCholesky<width>::solve_upper(lower, size, values);                                        \
  }                                                                                                \
  target Size nearer(PointGroups points, const double* query, Key before, Key worst, Key* out) {   \
    return nearer_keys<width>(points, query, before, worst, out);                                  \
  }                                                                                                \
  target void sort(Key* keys, Size count, Key* out) { sort_keys<width>(keys, count, out); }        \
  constexpr BatchPrimitives kBatch{set_distances, weigh,  shift,   dot,      gram,                 \
                                   combine,       factor, forward, backward, symmetric};           \
  constexpr Primitives kPrimitives{#set,          ProductTerm::kVectors* width,                    \
                                   product,       distances,                                       \
                                   columns,       dots,                                            \
                                   exp,           log1p,                                           \
                                   matern,        kBatch,                                          \
                                   {nearer, sort}};                                                \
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
