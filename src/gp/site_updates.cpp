#include "gp/site_updates.h"

#include <cmath>

namespace bayeskern::gp {
namespace {

// Quadrature makes a row costly, so few rows make a task.
constexpr Index kRowsPerUpdate = 64;

// Rounding can take a ratio of two variances to 0 or below, and it is divided by.
constexpr double kLeastRatio = 1e-12;

// One row: its outcome, offset and weight, its marginal under q, and its site.
struct Row {
  Outcome outcome;
  double offset;
  double weight;
  double mean;
  double variance;
  double precision;
  double shift;
};

// A row's new site, and its share of the log evidence plus KL(q || prior).
struct RowProposal {
  double precision;
  double shift;
  double log_evidence;
};

// The site that matches the tilted moments (Minka, 2001). A weight above 1 counts as that many
// rows with equal sites, of which the cavity lacks one. A smaller weight is a power.
RowProposal propagated_site(const Likelihood& likelihood, const Row& row) {
  const double copies = std::max(row.weight, 1.0);
  const double precision = row.precision / copies;
  const double shift = row.shift / copies;
  const double kept = std::max(1 - precision * row.variance, kLeastRatio);
  const double variance = row.variance / kept;
  const double mean = row.mean + variance * (precision * row.mean - shift);
  const Integral tilted =
      likelihood.log_expected(row.outcome, mean + row.offset, variance, row.weight / copies);
  const double narrowing = std::max(1 - tilted.curvature * variance, kLeastRatio);

  // The log mean of the site under the cavity, and the mean of its log under q.
  const double linear = row.mean * (2 * shift - precision * row.mean);
  const double log_mean = (std::log(kept) + (linear - shift * shift * row.variance) / kept) / 2;
  const double mean_log = (linear - precision * row.variance) / 2;
  return {copies * tilted.curvature / narrowing,
          copies * (tilted.slope + tilted.curvature * mean) / narrowing,
          copies * (tilted.value - log_mean + mean_log)};
}

}  // namespace

Proposal propose_sites(Context& context, Approximation method, const Response& response,
                       const Matrix& means, const Matrix& variances, const Sites& current) {
  const Likelihood& likelihood = response.likelihood();
  Sites sites = current;

  // A natural-gradient step on the evidence lower bound (Khan and Lin, 2017).
  const auto vary = [&](Index start, Index count) {
    return likelihood.expected_log(response.rows(start, count), means.middleRows(start, count),
                                   variances.middleRows(start, count),
                                   sites.precision.middleRows(start, count),
                                   sites.shift.middleRows(start, count));
  };
  const auto propagate = [&](Index start, Index count) {
    const Observations rows = response.rows();
    double sum = 0;
    for (Index i = start; i < start + count; ++i) {
      const Row row{rows[i],      rows.offset[i],       rows.weights[i], means(i),
                    variances(i), current.precision(i), current.shift(i)};
      const RowProposal site = propagated_site(likelihood, row);
      sites.precision(i) = site.precision;
      sites.shift(i) = site.shift;
      sum += site.log_evidence;
    }
    return sum;
  };
  const double total = method == Approximation::kVariational
                           ? context.parallel_sum(means.rows(), kRowsPerUpdate, 0.0, vary)
                           : context.parallel_sum(means.rows(), kRowsPerUpdate, 0.0, propagate);
  return {sites, total};
}

}  // namespace bayeskern::gp
