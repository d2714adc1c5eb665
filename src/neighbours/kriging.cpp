#include "neighbours/kriging.h"

#include <cmath>

#include "linalg/products.h"

namespace bayeskern::neighbours {
namespace {

// The parts of the prediction at each set.
struct Kriged {
  Matrix means;
  Matrix residual_variances;  // d.
  Matrix weight_variances;    // g'S g.
};

// At new inputs, or if `targets` is null at the sets' own rows.
Kriged krige_sets(Context& context, const Conditioned& process, const Sets& sets,
                  const Targets* targets, bool with_variance) {
  const Observed& observed = process.observed;
  const Index size = process.prior.features.size();
  check_sizes(process.prior, sets, observed);
  require(length(process.weights) == observed.values.cols(), "A latent function has no weights.");
  for (const WeightsView& weights : process.weights) {
    require(weights.mean.size() == size && weights.root.rows() == size,
            "The weights do not match the features.");
  }
  const Matrix zero = Matrix::Zero(sets.cols(), observed.values.cols());
  Kriged result{zero, zero, zero};
  context.parallel_for(sets.cols(), kSetsPerTask, [&](Index start, Index count) {
    Conditionals batch(context, process.prior, sets, zero.cols(), false);
    Packs values(batch.size());
    Vector covariances(batch.size());
    // For each function, the vector g of each set in a column.
    std::vector<Matrix> remaining(zero.cols(), Matrix::Zero(size, count));
    for_each_batch(context, start, count, [&](Index first, Index lanes) {
      batch.load(first, lanes);
      for (Index lane = 0; lane < lanes && targets != nullptr; ++lane) {
        const Index target = first + lane;
        targets->cross.kernel().block(context, {&target, 1}, batch.rows(lane),
                                      Eigen::Map<Matrix>(covariances.data(), 1, batch.size()));
        covariances.array() += targets->cross.offset();
        covariances[batch.size() - 1] = targets->variances[target];
        batch.replace_last(lane, covariances, targets->features.of(target));
      }
      batch.remove_features();
      for (Index c = 0; c < zero.cols(); ++c) {
        batch.factor(observed.noise.col(c), false);
        batch.gather(observed.values.col(c), values);
        Pack sums;
        context.simd().batch.dot(batch.weights().data(), values.data(), batch.size() - 1, &sums);
        for (Index lane = 0; lane < lanes; ++lane) {
          auto features = remaining[c].col(first - start + lane);
          batch.add_features(lane, batch.weights(), 1, features);
          result.means(first + lane, c) = features.dot(process.weights[c].mean) - sums[lane];
          result.residual_variances(first + lane, c) = batch.variance(lane);
        }
      }
    });
    for (Index c = 0; c < zero.cols() && with_variance; ++c) {
      const Matrix spread =
          multiply(context, transposed(process.weights[c].root), plain(remaining[c]));
      result.weight_variances.col(c).segment(start, count) = spread.colwise().squaredNorm();
    }
  });
  require_finite(result.means.sum() + result.residual_variances.sum());
  return result;
}

}  // namespace

Marginals krige(Context& context, const Conditioned& process, const Sets& sets,
                const Targets& targets, bool with_variance) {
  const Features& features = process.prior.features;
  require(targets.cross.rows() == sets.cols() && targets.cross.columns() == features.rows() &&
              targets.features.rows() == sets.cols() && targets.variances.size() == sets.cols() &&
              targets.features.size() == features.size(),
          "The new inputs do not match their sets.");
  const Kriged kriged = krige_sets(context, process, sets, &targets, with_variance);
  return {kriged.means, kriged.residual_variances + kriged.weight_variances};
}

// The weights have seen the row, with the leverage h = g'S g / (d + noise). Without it, its error
// and their variance are both divided by 1 - h.
Marginals leave_out(Context& context, const Conditioned& process, const Sets& sets) {
  // The weights saw the row beside other neighbours, so near 1 a leverage is not exact.
  constexpr double kLeastKept = 0.01;
  Kriged kriged = krige_sets(context, process, sets, nullptr, true);
  for (Index c = 0; c < kriged.means.cols(); ++c) {
    for (Index i = 0; i < sets.cols(); ++i) {
      const Index row = sets(sets.rows() - 1, i) - 1;
      const double leverage = kriged.weight_variances(i, c) /
                              (kriged.residual_variances(i, c) + process.observed.noise(row, c));
      const double kept = std::max(1 - leverage, kLeastKept);
      kriged.means(i, c) += (kriged.means(i, c) - process.observed.values(row, c)) *
                            std::min(leverage, 1 - kLeastKept) / kept;
      kriged.weight_variances(i, c) /= kept;
    }
  }
  return {kriged.means, kriged.residual_variances + kriged.weight_variances};
}

}  // namespace bayeskern::neighbours
