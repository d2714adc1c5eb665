#pragma once

#include <vector>

#include "neighbours/vecchia.h"

// Predictions from neighbours. With a the weights that krige the residual, d the variance that they
// leave, and g the features less those of the neighbours times a, the latent mean is a'y + g'w. Its
// variance is d + g'S g, where the features' weights have the posterior N(w, S).
namespace bayeskern::neighbours {

// A Weights in memory that the caller owns.
struct WeightsView {
  Eigen::Map<const Vector> mean;
  ConstMatrixMap root;
};

// A process that has seen its rows.
struct Conditioned {
  Prior prior;
  Observed observed;
  std::vector<WeightsView> weights;
};

// New inputs, one for each set. They may also stand for one term of the process, or a difference.
struct Targets {
  const gp::Covariance& cross;  // With the rows.
  const Features& features;
  ConstVectorRef variances;
};

// A row for each set, and a column for each latent function.
struct Marginals {
  Matrix means;
  Matrix variances;
};

// Without `with_variance`, the variances leave out g'S g.
Marginals krige(Context& context, const Conditioned& process, const Sets& sets,
                const Targets& targets, bool with_variance);

// At the row of each set, given its neighbours but not itself.
Marginals leave_out(Context& context, const Conditioned& process, const Sets& sets);

}  // namespace bayeskern::neighbours
