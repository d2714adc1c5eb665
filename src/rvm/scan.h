#pragma once

#include <vector>

#include "core/context.h"
#include "core/random.h"
#include "core/types.h"
#include "linear/posterior.h"

namespace bayeskern {

// The overlap of this many candidates is held at once, which bounds the memory that it takes.
constexpr Index kCandidatesPerPass = 4800;

// How columns outside a model overlap with it, under row weights B.
struct Overlap {
  Matrix cross;          // phi' B Phi, a row for each candidate phi.
  Vector squared_norms;  // phi' B phi.
};

Overlap overlap(Context& context, const ColumnSet& model, const ConstVectorRef& weights,
                IndexSpan candidates);

// For each latent function, the columns that it lacks, those whose addition would gain most first.
std::vector<IndexList> exact_ranking(Context& context, const Posterior& posterior,
                                     IndexSpan candidates);

// The same, but the sparsity s is estimated from a sample of rows that grows with the model and
// not with the data. The quality q, which no sample can estimate, still uses every row.
std::vector<IndexList> sketch_ranking(Context& context, const Posterior& posterior,
                                      IndexSpan candidates, Random& random);

}  // namespace bayeskern
