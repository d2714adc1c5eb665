#include <cmath>
#include <vector>

#include "core/errors.h"
#include "likelihood/binary.h"
#include "likelihood/families.h"

namespace bayeskern {
namespace {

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

  LogDensity at(const Outcome& outcome, double latent) const override {
    const double lower = cuts_[static_cast<std::size_t>(outcome.y) - 1];
    const double upper = cuts_[static_cast<std::size_t>(outcome.y)];
    return link_->log_between(lower, upper, latent);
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
  std::shared_ptr<const Link> link_;
  std::vector<double> cuts_;  // From minus to plus infinity.
};

}  // namespace

LikelihoodPointer make_ordinal(const Family& family) { return std::make_shared<Ordinal>(family); }

}  // namespace bayeskern
