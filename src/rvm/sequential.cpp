#include "rvm/sequential.h"

#include <limits>
#include <utility>

#include "core/random.h"
#include "rvm/climb.h"
#include "rvm/damping.h"
#include "rvm/scan.h"
#include "rvm/sweep.h"

namespace bayeskern {
namespace {

class Search {
 public:
  Search(Context& context, const SolverSettings& settings, Solution& solution)
      : context_(context),
        settings_(settings),
        solution_(solution),
        posterior_(*solution.posterior),
        order_(settings.sampled),
        damping_(posterior_.outputs()),
        escaping_(posterior_.outputs(), true) {
    random_.shuffle(order_);
  }

  void run(bool from_scratch) {
    if (from_scratch) explore();
    escaping_.assign(posterior_.outputs(), false);
    solution_.converged = settings_.exhaustive ? exhaust() : settle();
    if (!solution_.converged) posterior_.update(context_, Posterior::kExactMode);
    solution_.candidates_searched =
        settings_.exhaustive ? length(order_) : std::min(drawn_, length(order_));
  }

 private:
  using Shortlists = std::vector<IndexList>;

  bool out_of_iterations() const { return length(solution_.trace) >= settings_.max_iterations; }

  IndexList draw(Index count) {
    IndexList candidates = settings_.standing;
    for (Index i = 0; i < std::min(count, length(order_)); ++i) {
      candidates.push_back(order_[drawn_++ % length(order_)]);
    }
    std::sort(candidates.begin(), candidates.end());
    return candidates;
  }

  void explore() {
    double tolerance = std::max(settings_.tolerance, 0.1);
    Index sample = 128;
    int slow_rounds = 0;
    while (!out_of_iterations()) {
      const double before = posterior_.log_evidence;
      const double size = static_cast<double>(posterior_.weight_count());
      const IndexList candidates = draw(sample);
      Shortlists shortlists = rank_candidates(context_, posterior_, candidates, 0, &random_);
      for (Index k = 0; k < posterior_.outputs(); ++k) {
        if (escaping_[k] && length(shortlists[k]) < capacity(k)) {
          for (const Index column : candidates) {
            const IndexList& inside = posterior_.blocks[k].columns.columns();
            if (std::find(inside.begin(), inside.end(), column) == inside.end() &&
                std::find(shortlists[k].begin(), shortlists[k].end(), column) ==
                    shortlists[k].end())
              shortlists[k].push_back(column);
          }
        }
      }
      advance(shortlists, tolerance, Posterior::kRoughMode * 10);
      const double gain = posterior_.log_evidence - before;
      const Index most = std::min<Index>(length(order_), 256 + 4 * size / posterior_.outputs());
      if (gain < 0.02 * (size + 10) && sample >= most / 2) {
        if (++slow_rounds >= 2) break;
      }
      sample = std::min(2 * sample, most);
    }
    escaping_.assign(posterior_.outputs(), false);
  }

  bool settle() {
    const Shortlists none(posterior_.outputs());
    while (!out_of_iterations()) {
      if (advance(none, settings_.tolerance, Posterior::kRoughMode)) continue;
      if (!posterior_.approximate()) return true;
      posterior_.update(context_, Posterior::kExactMode);
      if (!advance(none, settings_.tolerance, Posterior::kExactMode)) return true;
    }
    return false;
  }

  bool exhaust() {
    const IndexList candidates = draw(length(order_));
    while (settle()) {
      if (!advance(
              rank_candidates(context_, posterior_, candidates, settings_.tolerance / 2, nullptr),
              settings_.tolerance, Posterior::kRoughMode)) {
        return true;
      }
    }
    return false;
  }

  Index capacity(Index output) const { return Index(32 + 0.75 * posterior_.blocks[output].size()); }

  bool advance(const Shortlists& shortlists, double tolerance, double mode_tolerance) {
    std::vector<char> moved(posterior_.outputs());
    context_.parallel_for(posterior_.outputs(), 1, [&](Index k, Index /*one*/) {
      moved[k] = advance_block(k, shortlists[k], tolerance);
    });
    const bool any = std::count(moved.begin(), moved.end(), 1) > 0;
    if (!any) return false;
    posterior_.update(context_, mode_tolerance);
    stalled_ = posterior_.approximate() && posterior_.log_evidence < best_evidence_ + tolerance;
    best_evidence_ = std::max(best_evidence_, posterior_.log_evidence);
    solution_.record(settings_);
    return true;
  }

  bool advance_block(Index output, IndexSpan ranked, double tolerance) {
    WeightBlock& block = posterior_.blocks[output];
    const Index old_size = block.size();
    posterior_.widen(context_, output,
                     ranked.segment(0, std::min(ranked.size(), capacity(output))));
    Sweep sweep(context_, posterior_, output);
    const Vector before = sweep.variances();
    bool moved =
        climb(context_, sweep, tolerance, damping_[output].strides(block.columns.columns()));
    if (escaping_[output]) {
      escaping_[output] = escape(context_, sweep, posterior_.noise, tolerance);
      moved = moved || escaping_[output];
    }
    if (posterior_.noise.learned) {
      moved = moved || std::abs(sweep.noise_precision() / posterior_.noise.precision - 1) > 1e-3;
      posterior_.noise.precision = sweep.noise_precision();
    }
    if (!moved) {
      block.keep(context_, index_range(old_size), block.ridge, block.mean);
      return false;
    }
    damping_[output].record(block.columns.columns(), sweep.variances() - before, stalled_);
    IndexList kept;
    for (Index j = 0; j < sweep.size(); ++j) {
      if (sweep.variances()[j] > 0) kept.push_back(j);
    }
    Vector mean(length(kept));
    for (Index j = 0; j < length(kept); ++j) mean[j] = sweep.mean(kept[j]);
    block.keep(context_, kept, select(sweep.variances(), kept).cwiseInverse(), std::move(mean));
    return true;
  }

  Context& context_;
  const SolverSettings& settings_;
  Solution& solution_;
  Posterior& posterior_;
  Random random_{std::uint64_t(1)};
  IndexList order_;
  Index drawn_ = 0;
  std::vector<Damping> damping_;
  std::vector<char> escaping_;
  double best_evidence_ = -std::numeric_limits<double>::infinity();
  bool stalled_ = false;
};

}  // namespace

void solve_sequentially(Context& context, const SolverSettings& settings, Solution& solution) {
  Search(context, settings, solution).run(true);
}

void finish_sequentially(Context& context, const SolverSettings& settings, Solution& solution) {
  Search(context, settings, solution).run(false);
}

}  // namespace bayeskern
