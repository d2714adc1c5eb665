#include "rvm/reestimate.h"

#include <cmath>
#include <utility>

#include "rvm/sequential.h"
#include "rvm/sweep.h"
#include "rvm/tuning.h"

namespace bayeskern {
namespace {

void start_with_all(Context& context, const SolverSettings& settings, Posterior& posterior) {
  IndexList columns = settings.unsampled;
  columns.insert(columns.end(), settings.sampled.begin(), settings.sampled.end());
  for (Index k = 0; k < posterior.outputs(); ++k) {
    posterior.widen(context, k, columns);
    WeightBlock& block = posterior.blocks[k];
    const double target_squares = posterior.approximate()
                                      ? posterior.curvature.col(k).sum()
                                      : posterior.noise.precision * posterior.target_squares;
    const Vector ridge = block.gram.diagonal() / target_squares * tuning::kVagueness;
    const IndexList kept =
        indices_where(block.size(), [&](Index j) { return std::isnormal(ridge[j]); });
    block.keep(context, kept, select(ridge, kept), Vector::Zero(length(kept)));
  }
  posterior.update(context, Posterior::kRoughMode);
}

// Of the suspects, marks those that the evidence is better without (q^2 <= s). They go one at a
// time, since either of two similar columns is needless only while the other stays.
void prune_needless(Context& context, const Posterior& posterior, Index output,
                    const IndexList& suspects, Vector& alpha) {
  if (suspects.empty()) return;
  Sweep sweep(context, posterior, output, Vector::Zero(posterior.blocks[output].size()));
  for (const Index j : suspects) {
    if (sweep.evidence(j).best_variance() > 0) continue;
    sweep.set_variance(j, 0);
    alpha[j] = 0;
  }
}

struct Progress {
  double gamma_sum = 0;
  double largest_change = 0;  // In a log precision; infinite after pruning.
};

// alpha <- (gamma + 2 shape) / (mean^2 + 2 rate).
void reestimate_block(Context& context, const SolverSettings& settings, Posterior& posterior,
                      Index output, Progress& progress) {
  WeightBlock& block = posterior.blocks[output];
  const double beta = posterior.noise.precision;
  const Vector variances = block.factor.inverse_root(context).rowwise().squaredNorm();
  // One more Newton step: a dying weight is too small for the search for the mode to notice.
  block.mean = block.factor.solve(block.projection);
  Vector alpha = Vector::Zero(block.size());  // 0 marks a pruned column.
  IndexList suspects;
  for (Index j = 0; j < block.size(); ++j) {
    const double gamma = 1 - block.ridge[j] * variances[j];
    const double square = block.mean[j] * block.mean[j];
    if (gamma < tuning::kLeastGamma || square == 0) continue;
    progress.gamma_sum += gamma;
    alpha[j] = std::max((gamma + 2 * settings.shape) / (square + 2 * settings.rate),
                        beta * kLeastRidge * block.gram(j, j));
    const double change = std::abs(std::log(alpha[j] / (beta * block.ridge[j])));
    progress.largest_change = std::max(progress.largest_change, change);
    // q^2 <= s, in terms of the posterior.
    if (change < tuning::kCreep && beta * square <= gamma * variances[j]) suspects.push_back(j);
  }
  prune_needless(context, posterior, output, suspects, alpha);

  const IndexList kept = indices_where(block.size(), [&](Index j) { return alpha[j] > 0; });
  if (length(kept) < block.size()) progress.largest_change = HUGE_VAL;
  block.keep(context, kept, select(alpha, kept) / beta, select(block.mean, kept));
}

// 1 / beta <- |t - Phi mean|^2 / (N - sum of gammas), with each alpha left as it is.
void reestimate_noise(Posterior& posterior, Progress& progress) {
  const Vector& weights = posterior.response.weights();
  const double squares = (posterior.residual.col(0).array().square() / weights.array()).sum();
  const double freedom =
      std::max(posterior.response.counts().sum() - progress.gamma_sum, tuning::kLeastGamma);
  const double precision = std::min(freedom / squares, posterior.noise.max_precision);
  const double ratio = precision / posterior.noise.precision;
  progress.largest_change = std::max(progress.largest_change, std::abs(std::log(ratio)));
  posterior.noise.precision = precision;
  posterior.blocks.front().ridge /= ratio;
}

// Has the evidence stood still, on average, with the same number of weights?
bool going_nowhere(const std::vector<Iteration>& trace, double tolerance) {
  constexpr Index kWindow = tuning::kStandstillWindow;
  if (length(trace) < 2 * kWindow || trace.end()[-2 * kWindow].weights != trace.back().weights)
    return false;
  double rise = 0;
  for (Index back = 1; back <= kWindow; ++back) {
    rise += trace.end()[-back].log_evidence - trace.end()[-back - kWindow].log_evidence;
  }
  return std::abs(rise) < kWindow * tolerance;
}

}  // namespace

Solution solve_by_reestimation(Context& context, const Design& design, const Response& response,
                               const SolverSettings& settings) {
  const Start empty{std::vector<BlockPrior>(response.outputs()),
                    response.likelihood().noise().precision};
  Solution solution{make_posterior(context, design, response, empty, Posterior::kRoughMode)};
  Posterior& posterior = *solution.posterior;
  start_with_all(context, settings, posterior);
  while (!solution.converged && length(solution.trace) < settings.max_iterations) {
    Progress progress;
    for (Index k = 0; k < posterior.outputs(); ++k) {
      reestimate_block(context, settings, posterior, k, progress);
    }
    if (posterior.noise.learned) {
      if (length(solution.trace) < tuning::kIterationsAtFirstNoise) {
        progress.largest_change = HUGE_VAL;
      } else {
        reestimate_noise(posterior, progress);
      }
    }
    posterior.update(context, Posterior::kFineMode);
    solution.record(settings);
    solution.converged =
        progress.largest_change < settings.tolerance / tuning::kLastStepsPerTolerance ||
        going_nowhere(solution.trace, settings.tolerance);
  }
  solution.candidates_searched = length(settings.sampled);

  // Re-estimation cannot bring back a column that it pruned too early. Under a hyperprior the
  // evidence is not what is maximised, so there the fixed point stands.
  if (solution.converged && settings.shape == 0 && settings.rate == 0) {
    finish_sequentially(context, settings, solution);
  } else {
    posterior.update(context, Posterior::kExactMode);
  }
  return solution;
}

}  // namespace bayeskern
