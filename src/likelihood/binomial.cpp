#include "likelihood/families.h"
#include "likelihood/trials.h"

namespace bayeskern {
namespace {

// Each trial has the chance F(f).
class Binomial final : public TrialsLikelihood {
 public:
  using TrialsLikelihood::TrialsLikelihood;

 private:
  LogDensity tally(double count, double log_share, const LogDensity& chance) const override {
    return {count * (chance.value - log_share), count * chance.slope, count * chance.curvature,
            count * chance.skew};
  }
};

}  // namespace

LikelihoodPointer make_binomial(const Family& family) {
  return std::make_shared<Binomial>(family.link);
}

}  // namespace bayeskern
