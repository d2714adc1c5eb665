#pragma once

#include <vector>

#include "kernel/kernel.h"

// Fixed basis functions. To a design they are kernels without hyperparameters, with a row for each
// input and a column for each function. They view `x`, which must outlive them.
namespace bayeskern {

// Column j is the product of the columns factors[j] of x, which may repeat.
KernelPointer make_monomials(const ConstMatrixMap& x, std::vector<IndexList> factors);

// Column j is exp(-|x - centres[j]|^2 / (2 lengthscale^2)), divided on request by the sum over j.
KernelPointer make_gaussians(const ConstMatrixMap& x, Matrix centres, double lengthscale,
                             bool normalize);

// Column j is the logistic function of (x[inputs[j]] - centres[j]) / lengthscales[j].
KernelPointer make_sigmoids(const ConstMatrixMap& x, IndexList inputs, Vector centres,
                            Vector lengthscales);

}  // namespace bayeskern
