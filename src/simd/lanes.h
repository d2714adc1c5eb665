#pragma once

#include <cstdint>
#include <cstring>

#include "simd/primitives.h"

// Everything in simd/ is inlined into functions that name their instruction set, and is compiled
// for that set there. Vectors are passed by reference: by value, the calling convention would
// depend on the set.
#define BAYESKERN_INLINE __attribute__((always_inline)) inline
#define BAYESKERN_UNROLL _Pragma("GCC unroll 24")

namespace bayeskern::simd {

// The vector types are spelt out because GCC 12 rejects a dependent vector_size.
template <int Count>
struct Lanes;

template <>
struct Lanes<1> {
  using Real = double;
  using Bits = std::uint64_t;
  using Keys = Key;
};

template <>
struct Lanes<2> {
  using Real = double __attribute__((vector_size(16)));
  using Bits = std::uint64_t __attribute__((vector_size(16)));
  using Keys = Key __attribute__((vector_size(16)));
};

template <>
struct Lanes<4> {
  using Real = double __attribute__((vector_size(32)));
  using Bits = std::uint64_t __attribute__((vector_size(32)));
  using Keys = Key __attribute__((vector_size(32)));
};

template <>
struct Lanes<8> {
  using Real = double __attribute__((vector_size(64)));
  using Bits = std::uint64_t __attribute__((vector_size(64)));
  using Keys = Key __attribute__((vector_size(64)));
};

template <typename Real>
BAYESKERN_INLINE void load(Real& into, const double* from) {
  std::memcpy(&into, from, sizeof(Real));
}

template <typename Real>
BAYESKERN_INLINE void store(double* into, const Real& from) {
  std::memcpy(into, &from, sizeof(Real));
}

// Copies the bits of one vector to another of the same size.
template <typename Into, typename From>
BAYESKERN_INLINE void copy_bits(Into& into, const From& from) {
  static_assert(sizeof(Into) == sizeof(From));
  std::memcpy(&into, &from, sizeof(Into));
}

}  // namespace bayeskern::simd
