#include <array>
#include <cmath>
#include <vector>

#include "core/errors.h"
#include "likelihood/binary.h"
#include "likelihood/families.h"

namespace bayeskern {
namespace {

// The first three derivatives of F, each divided by F, from those of log F.
std::array<double, 3> relative_derivatives(const LogDensity& log_f) {
  const double slope = log_f.slope;
  return {slope, slope * slope - log_f.curvature,
          slope * (slope * slope - 3 * log_f.curvature) - log_f.skew};
}

// Ordered classes y = 1, 2, ..., with P(y <= k) = F(cut_k - f). So that all are positive, the
// parameters are the exponential of the first cut, and then the gaps between the cuts.
class Ordinal final : public ScalarLikelihood {
 public:
  explicit Ordinal(const Family& family) : link_(make_link(family.link)), cuts_{-HUGE_VAL} {
    require(!family.parameters.empty(), "Ordered classes need a cut point.");
    for (const Parameter& parameter : family.parameters) {
      cuts_.push_back(cuts_.size() == 1 ? std::log(parameter.value)
                                        : cuts_.back() + parameter.value);
    }
    cuts_.push_back(HUGE_VAL);
  }

  bool lopsided() const override { return true; }
  Index mean_columns() const override { return length(cuts_) - 1; }

  bool supports(const Outcome& outcome) const override {
    return is_count(outcome.y - 1) && outcome.y <= static_cast<double>(mean_columns());
  }

  // By symmetry p is F(upper - f) - F(lower - f), and also F(f - lower) - F(f - upper). The form
  // with the smaller terms keeps its digits.
  LogDensity at(const Outcome& outcome, double latent) const override {
    const double lower = cuts_[static_cast<std::size_t>(outcome.y) - 1];
    const double upper = cuts_[static_cast<std::size_t>(outcome.y)];
    if (2 * latent < lower + upper) return log_between(latent - upper, latent - lower);
    const LogDensity mirrored = log_between(lower - latent, upper - latent);
    return {mirrored.value, -mirrored.slope, mirrored.curvature, -mirrored.skew};
  }

  void predictive_mean(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
                       MatrixRef out) const override {
    // The chances of lying below and above a cut. Again the smaller ones are subtracted.
    const auto sides = [&](Index cut) {
      Matrix chances(mean.rows(), 2);
      link_->predictive_mean(context, mean.array() - cuts_[cut], variance, chances);
      return chances;
    };
    Matrix before = sides(1);
    out.col(0) = before.col(0);
    for (Index k = 2; k < mean_columns(); ++k) {
      const Matrix after = sides(k);
      out.col(k - 1) = (after.col(0).array() < 0.5)
                           .select(after.col(0) - before.col(0), before.col(1) - after.col(1));
      before = after;
    }
    out.col(mean_columns() - 1) = before.col(1);
  }

 protected:
  // The nearer of the class's two cuts.
  double bend(const Outcome& outcome, double mean) const override {
    const double lower = cuts_[static_cast<std::size_t>(outcome.y) - 1];
    const double upper = cuts_[static_cast<std::size_t>(outcome.y)];
    return 2 * mean < lower + upper ? lower : upper;
  }

 private:
  // log(F(high) - F(low)), and its derivatives as both move together.
  LogDensity log_between(double low, double high) const {
    const LogDensity whole = link_->log_chance(high);
    if (std::isinf(low)) return whole;
    const LogDensity part = link_->log_chance(low);
    const double kept = -std::expm1(part.value - whole.value);
    std::array<double, 3> d = relative_derivatives(whole);
    const std::array<double, 3> lost = relative_derivatives(part);
    for (std::size_t k = 0; k < d.size(); ++k) d[k] = lost[k] + (d[k] - lost[k]) / kept;
    return {whole.value + std::log(kept), d[0], std::max(d[0] * d[0] - d[1], 0.0),
            d[0] * (3 * d[1] - 2 * d[0] * d[0]) - d[2]};
  }

  std::shared_ptr<const Link> link_;
  std::vector<double> cuts_;  // From minus to plus infinity.
};

}  // namespace

LikelihoodPointer make_ordinal(const Family& family) { return std::make_shared<Ordinal>(family); }

}  // namespace bayeskern
