#pragma once

#include <memory>
#include <vector>

#include "core/context.h"
#include "core/types.h"
#include "simd/primitives.h"

namespace bayeskern {

using simd::kLanes;
using simd::Pack;
using simd::triangle;
using Packs = std::vector<Pack>;

// The numbers in some packs, end to end.
inline Eigen::Map<Vector> flat(Packs& packs) {
  return {reinterpret_cast<double*>(packs.data()), length(packs) * kLanes};
}
inline Eigen::Map<const Vector> flat(const Packs& packs) {
  return {reinterpret_cast<const double*>(packs.data()), length(packs) * kLanes};
}

// A kernel's matrices on eight small sets of its inputs at a time, as triangles of packs. It keeps
// what it last computed, so each thread needs its own.
class KernelBatch {
 public:
  virtual ~KernelBatch() = default;

  // `sets` has the rows of one set after those of another. The result lasts until the next call.
  virtual const Packs& evaluate(Context& context, const IndexList& sets) = 0;

  // Appends a pack for each hyperparameter, as Kernel::gradient() has them: the sum over the
  // triangle that was last evaluated of sensitivity * dk / d log p.
  virtual void gradient(Context& context, const Packs& sensitivity, Packs& out) = 0;
};

std::unique_ptr<KernelBatch> sum_batch(std::vector<std::unique_ptr<KernelBatch>> parts, Index size);
std::unique_ptr<KernelBatch> product_batch(std::vector<std::unique_ptr<KernelBatch>> parts,
                                           Index size);

}  // namespace bayeskern
