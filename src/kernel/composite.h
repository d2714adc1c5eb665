#pragma once

#include <vector>

#include "kernel/kernel.h"

// New kernels from old. Their hyperparameters are those of their parts, end to end.
namespace bayeskern {

KernelPointer make_sum(std::vector<KernelPointer> parts);
KernelPointer make_product(std::vector<KernelPointer> parts);
KernelPointer make_power(KernelPointer part, int degree);
KernelPointer make_exponential(KernelPointer part);

// A number f for each of the left and right inputs.
struct Amplitudes {
  Vector left;
  Vector right;
};

// f(x) k(x, z) f(z).
KernelPointer make_modulated(KernelPointer part, Amplitudes amplitudes);

// The same with f(x) = 1 / sqrt(k(x, x)), which moves with the hyperparameters. `on_left` and
// `on_right` are the same kernel as `part`, bound to one set of inputs on both sides.
KernelPointer make_normalized(KernelPointer part, Amplitudes amplitudes, KernelPointer on_left,
                              KernelPointer on_right);

}  // namespace bayeskern
