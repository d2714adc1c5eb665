#pragma once

#include <algorithm>
#include <cmath>

#include "core/types.h"

// The numbers that steer the two solvers. They trade time against the quality of the optimum that
// is found, so judge a change with the benchmarks in bench/. Gains are in nats of log evidence.
namespace bayeskern::tuning {

// ---- When the sequential search stops (sequential.cpp) ----

// A round that gains less than this many tolerances does not show in predictions. The evidence is
// a sum over weights and rows, so the same relative progress is more nats in a larger problem.
constexpr double worthwhile_tolerances(double weights, double rows) {
  constexpr double kAtLeast = 20;
  constexpr double kPerWeight = 2;
  constexpr double kRowsPerTolerance = 20;
  return kAtLeast + kPerWeight * weights + rows / kRowsPerTolerance;
}

// Rows that are predicted with certainty have nothing to give. So under Laplace's approximation,
// at most this many rows count above for each nat that the log likelihood is below 0.
constexpr double kRowsPerLostNat = 10;

// One slow round may only be an unlucky sample of candidates, so exploring ends after this many.
constexpr int kSlowRounds = 2;

// While the model still changes much, an exact mode would be wasted. Its tolerance is the larger
// of kExploringMode and a worthwhile gain divided by kModeErrorsPerGain.
constexpr double kExploringMode = 0.03;
constexpr double kModeErrorsPerGain = 400;

// With more rows than kManyRows, the search begins on one row in kCoarseThinning, where rounds are
// cheaper. There it asks kCoarseHaste times the gain of a round, since more rows will undo its
// finer points.
constexpr Index kManyRows = 8000;
constexpr Index kCoarseThinning = 4;
constexpr double kCoarseHaste = 4;

// ---- What a round looks at (sequential.cpp, scan.cpp, stepper.cpp) ----

// How many candidates a round ranks. Each costs a pass over the rows. Almost any candidate helps an
// empty model, while a larger model has more places to improve and fewer candidates that do so.
constexpr Index sample_size(Index model_size) {
  constexpr Index kWhenEmpty = 96;
  constexpr Index kAtLeast = 160;
  constexpr Index kPerWeight = 2;
  return model_size == 0 ? kWhenEmpty : kAtLeast + kPerWeight * model_size;
}

// A narrow spike or a small cluster has few candidates, which an even sample may never reach. So
// where that takes over kRoundsToReachAll rounds to offer them all, one more is drawn where the
// model errs most for each kEvenDrawsPerAimedDraw. On fewer rows it would only chase noise.
constexpr Index kRoundsToReachAll = 10;
constexpr Index kEvenDrawsPerAimedDraw = 8;

// How many rows estimate a candidate's sparsity. The estimate is a regression on the model's
// columns, which needs several rows for each if it is to leave a residual.
constexpr Index sketch_rows(Index model_size) {
  constexpr Index kAtLeast = 64;
  constexpr Index kPerWeight = 3;
  return kAtLeast + kPerWeight * model_size;
}

// A sketch needs a factorisation of its own, so it only pays if the data have this many times its
// rows.
constexpr double kLeastSketchSaving = 1.5;

// No column's q^2 / norm can be much above the number of rows. At this many times that, the sketch
// has missed the column, and not just misjudged it.
constexpr double kOverlookedPromise = 100;

// How many of the best candidates join the working set. More gain more in a round, but the Gram
// matrix costs their square, so a large model is not quite doubled. An escape needs enough columns
// for a much richer model, which only an exact posterior can judge.
constexpr Index shortlist_length(Index model_size, bool escaping, bool approximate) {
  constexpr Index kAtLeast = 24;
  constexpr Index kEighthsPerWeight = 7;
  constexpr Index kAtLeastToEscape = 64;
  constexpr Index kPerWeightToEscape = 3;
  if (escaping && !approximate) return kAtLeastToEscape + kPerWeightToEscape * model_size;
  return std::max(escaping ? kAtLeastToEscape : 0, kAtLeast + model_size * kEighthsPerWeight / 8);
}

// ---- Climbing on a working set (climb.cpp) ----

// Nearly collinear columns can trade tiny gains for ever, so a climb has this many steps a column.
constexpr Index kMostStepsPerColumn = 100;

// How many steps are taken before a fresh factorisation checks them. It costs as much as a step for
// each column, so a run has several for each.
constexpr Index run_length(Index working_set) {
  constexpr Index kAtLeast = 64;
  constexpr Index kPerColumn = 4;
  return kAtLeast + kPerColumn * working_set;
}

// A run stands unless rounding cost it more than these shares of its promised gain and of the
// tolerance, added together. It has then still gained, or lost too little to matter.
constexpr double kForgivenShareOfGain = 0.5;
constexpr double kForgivenShareOfTolerance = 0.25;

// A run that fails is tried again this many times shorter, so that rounding has less time to grow.
constexpr Index kRunShortening = 4;

// Rounding that is this many times below the tolerance cannot hide a step that is worth taking.
constexpr double kNegligibleErrorsPerTolerance = 100;

// ---- Escaping from a stall (climb.cpp, stepper.cpp, sequential.cpp) ----

// Growth stalls while a model is small, and an escape costs the cube of its size.
constexpr Index kLargestStall = 96;

// A regression on many rows may have thousands of nats behind a later stall, so it also tries to
// escape with up to the square root of its rows.
inline Index largest_stall(double rows, bool approximate) {
  constexpr double kAtMost = 400;
  if (approximate) return kLargestStall;
  return std::max(kLargestStall, static_cast<Index>(std::min(std::sqrt(rows), kAtMost)));
}

// An escape multiplies the noise's precision by this: at a hundredth of the sd, columns that only
// help together each gain enough to enter.
constexpr double kEscapePrecision = 1e4;

// A smaller gain than this does not justify a different model.
constexpr double kEscapeGain = 1;

// ---- Damping, in log(1 + s v) (damping.h) ----

// Where no local optimum is promised, a variance that is bracketed to within a quarter is left.
constexpr double kCloseEnough = 0.25;

// A column that keeps its direction is not cycling, so it may go this much further each time. The
// growth is slower than the halving at a turn, so that a cycle still closes.
constexpr double kReachGrowth = 1.2;

// ---- Recovering from a collapse (stepper.cpp) ----

// A classifier's log evidence, which is negative, wavers by a few nats as its search settles. Below
// this it has collapsed from its best.
inline double collapsed_evidence(double best) { return 2 * best - 2; }

// ---- Re-estimation (reestimate.cpp) ----

// Each column starts with a millionth of the precision at which it alone would explain the target,
// so that the data and not the start decide which columns go.
constexpr double kVagueness = 1e-6;

// Until the precisions have risen the model can interpolate, and would take the noise to zero.
constexpr Index kIterationsAtFirstNoise = 10;

// A weight that the data determine less than this is on its way to an infinite precision.
constexpr double kLeastGamma = 1e-8;

// A precision whose logarithm moves less than this has arrived, or nearly.
constexpr double kCreep = 1e-2;

// Small steps can add up for a long time, so the last must be this many times below the tolerance.
constexpr double kLastStepsPerTolerance = 10;

// Among nearly collinear columns, rounding alone can keep the precisions moving. The search also
// ends when the mean evidence over this many iterations is that of as many before them.
constexpr Index kStandstillWindow = 500;

}  // namespace bayeskern::tuning
