#include "rvm/sequential.h"

#include <cmath>
#include <optional>
#include <utility>

#include "core/random.h"
#include "rvm/scan.h"
#include "rvm/stepper.h"
#include "rvm/tuning.h"

namespace bayeskern {
namespace {

// The order in which candidates are offered to a Stepper, and when to stop.
class Search {
 public:
  Search(Context& context, const SolverSettings& settings, Solution& solution)
      : context_(context),
        settings_(settings),
        solution_(solution),
        posterior_(*solution.posterior),
        stepper_(context, settings, solution),
        random_(posterior_.design.rows()),
        order_(settings.sampled) {
    random_.shuffle(order_);
    guard(true, Posterior::kRoughMode);
  }

  // Offers fresh samples of candidates, ranked by a sketch, until rounds gain little. A small model
  // then tries to escape, since it may only have stalled.
  void explore(double haste) {
    stepper_.allow_escapes(posterior_.weight_count() == 0);
    solution_.converged = false;
    for (int slow_rounds = 0; slow_rounds < tuning::kSlowRounds && has_iterations();) {
      const double before = stepper_.charged_evidence();
      offer_sample(exploring_mode());
      if (stepper_.charged_evidence() - before < haste * worthwhile_gain()) {
        solution_.converged = ++slow_rounds == tuning::kSlowRounds;
        stepper_.allow_escapes(true);
      }
    }
    stepper_.allow_escapes(false);
  }

  // For a model that is nearly right: the same rounds, until one has gained little. Settling it
  // would cost as much again in each round, for a fraction of a nat.
  void revise() {
    bool moved = false;
    while (!solution_.converged && has_iterations()) {
      const double before = posterior_.log_evidence;
      moved = offer_sample(settings_.rough ? exploring_mode() : Posterior::kExactMode) || moved;
      solution_.converged = posterior_.log_evidence - before < worthwhile_gain();
    }
    if (!moved && !settings_.rough) posterior_.update(context_, Posterior::kExactMode);
  }

  void finish() {
    // Several latent functions have their curvatures raised only for speed, which must not move
    // their optimum.
    if (posterior_.outputs() > 1) guard(false, Posterior::kRoughMode);
    solution_.converged = settings_.exhaustive ? exhaust() : settle();
    if (!solution_.converged) posterior_.update(context_, Posterior::kExactMode);
  }

  // Goes back to the best model if the evidence has fallen far below it. Nothing may follow this.
  void recover() {
    if (!settings_.rough) guard(false, Posterior::kExactMode);
    if (const std::optional<Start> best = stepper_.before_collapse()) {
      solution_.posterior = make_posterior(context_, posterior_.design, posterior_.response, *best,
                                           Posterior::kExactMode);
      if (!solution_.trace.empty()) solution_.trace.pop_back();
      solution_.record(settings_);
    }
  }

 private:
  void guard(bool guarded, double mode_tolerance) {
    if (posterior_.set_guarded(guarded)) posterior_.update(context_, mode_tolerance);
  }

  bool has_iterations() const {
    const Index size = posterior_.weight_count() / posterior_.outputs();
    return length(solution_.trace) < settings_.max_iterations &&
           static_cast<double>(size) <= settings_.max_weights;
  }

  double worthwhile_gain() const {
    auto rows = static_cast<double>(posterior_.design.rows());
    if (posterior_.approximate())
      rows = std::min(rows, -tuning::kRowsPerLostNat * posterior_.log_likelihood);
    const auto weights = static_cast<double>(posterior_.weight_count());
    return settings_.tolerance * tuning::worthwhile_tolerances(weights, rows);
  }

  double exploring_mode() const {
    return std::max(tuning::kExploringMode, worthwhile_gain() / tuning::kModeErrorsPerGain);
  }

  bool offer_sample(double mode_tolerance) {
    const Index size = posterior_.weight_count() / posterior_.outputs();
    const IndexList candidates = draw(tuning::sample_size(size));
    return stepper_.advance(sketch_ranking(context_, posterior_, candidates, random_),
                            mode_tolerance);
  }

  IndexList draw(Index count) {
    IndexList candidates = settings_.unsampled;
    for (Index i = 0; i < std::min(count, length(order_)); ++i) {
      candidates.push_back(order_[drawn_++ % length(order_)]);
    }
    solution_.candidates_searched = std::min(drawn_, length(order_));
    if (tuning::kRoundsToReachAll * std::max(count, tuning::sample_size(1)) < length(order_)) {
      aim(count / tuning::kEvenDrawsPerAimedDraw, candidates);
    }
    std::sort(candidates.begin(), candidates.end());
    candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
    return candidates;
  }

  // Adds the columns of rows that are drawn in proportion to the fourth power of their residuals.
  // Under the square, a few large ones would drown among many that are only noise.
  void aim(Index count, IndexList& candidates) {
    if (settings_.own_columns.empty()) return;
    const Vector squares = posterior_.residual.rowwise().squaredNorm();
    const Vector chances = (squares / squares.maxCoeff()).cwiseAbs2();
    const double step = chances.sum() / static_cast<double>(count);
    if (!(step > 0)) return;
    double ahead = random_.uniform() * step;
    for (Index i = 0; i < chances.size(); ++i) {
      ahead -= chances[i];
      if (ahead >= 0) continue;
      candidates.push_back(settings_.own_columns[i]);
      ahead = step - std::fmod(-ahead, step);
    }
  }

  // Steps among the model's own columns, until none gains at the exact mode.
  bool settle() {
    const Stepper::Shortlists none(posterior_.outputs());
    while (has_iterations()) {
      if (stepper_.advance(none, Posterior::kRoughMode)) continue;
      if (!posterior_.approximate()) return true;
      posterior_.update(context_, Posterior::kExactMode);
      if (!stepper_.advance(none, Posterior::kRoughMode)) return true;
    }
    return false;
  }

  // Ranks every candidate exactly, until none gains.
  bool exhaust() {
    const IndexList candidates = draw(length(order_));
    while (settle()) {
      if (!stepper_.advance(exact_ranking(context_, posterior_, candidates),
                            Posterior::kRoughMode)) {
        return true;
      }
    }
    return false;
  }

  Context& context_;
  const SolverSettings& settings_;
  Solution& solution_;
  Posterior& posterior_;
  Stepper stepper_;
  Random random_;
  IndexList order_;
  Index drawn_ = 0;
};

// A start from a search on a random part of the rows, which may itself start that way.
Start coarse_start(Context& context, const Design& design, const Response& response,
                   const SolverSettings& settings, Start start) {
  if (design.rows() <= tuning::kManyRows) return start;
  IndexList rows = index_range(design.rows());
  Random(design.rows()).shuffle(rows);
  rows.resize(design.rows() / tuning::kCoarseThinning);
  std::sort(rows.begin(), rows.end());
  const Design fewer = design.on_rows(rows);
  const Response observed = response.on_rows(rows);
  SolverSettings thinned = settings;
  thinned.rough = true;
  if (!settings.own_columns.empty()) thinned.own_columns = select(settings.own_columns, rows);
  start = coarse_start(context, fewer, observed, thinned, std::move(start));
  start.guarded = true;
  Solution solution{make_posterior(context, fewer, observed, start, tuning::kExploringMode)};
  Search search(context, thinned, solution);
  search.explore(tuning::kCoarseHaste);
  search.recover();
  return solution.posterior->as_start();
}

}  // namespace

Solution solve_sequentially(Context& context, const Design& design, const Response& response,
                            const SolverSettings& settings, Start start) {
  if (start.empty()) start = coarse_start(context, design, response, settings, std::move(start));
  start.guarded = true;
  Solution solution{make_posterior(context, design, response, start, tuning::kExploringMode)};
  Search search(context, settings, solution);
  if (settings.nearly_solved) {
    search.revise();
  } else {
    search.explore(1);
    if (settings.exhaustive || !settings.rough) search.finish();
  }
  search.recover();
  return solution;
}

void finish_sequentially(Context& context, const SolverSettings& settings, Solution& solution) {
  Search search(context, settings, solution);
  search.finish();
  search.recover();
}

}  // namespace bayeskern
