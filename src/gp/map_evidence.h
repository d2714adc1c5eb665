#pragma once

#include <memory>
#include <vector>

#include "kernel/distances.h"
#include "kernel/profile.h"

// The evidence of a regression, and how it changes when the inputs themselves move. That is all
// that is needed to learn a map of the inputs, whatever its parameters are.
namespace bayeskern::gp {

// One term of a covariance: variance * profile(squared distance / lengthscale^2). Parameter k of
// the map moves column moved[k] of the points, at the rates in column k of `tangents`.
struct MappedTerm {
  Distances distances;
  std::unique_ptr<const Profile> profile;
  double lengthscale;
  double variance;
  ConstMatrixMap tangents;
  IndexList moved;
};

// The parameters are the log standard deviation of the noise, and then for each term its log
// lengthscale, its log variance, and those of its tangents.
struct MapEvidence {
  double log_evidence = 0;
  Vector gradient;
  // The average information (Gilmour, Thompson and Cullis, 1995), which estimates the negative
  // Hessian. With a = C^-1 y, its elements are a' dC_j C^-1 dC_k a / 2.
  Matrix information;
  // The gradient by the first term's points.
  Matrix by_points;
};

// Each column of `outcomes` is an independent draw from N(0, C), where C is the sum of the terms,
// an intercept of variance 1, and the variances of the `noise`.
MapEvidence map_evidence(Context& context, const std::vector<MappedTerm>& terms,
                         const ConstMatrixRef& outcomes, const Vector& noise);

}  // namespace bayeskern::gp
