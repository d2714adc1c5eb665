#include "likelihood/softmax.h"

#include <cmath>

#include "simd/primitives.h"

namespace bayeskern {

double Softmax::evaluate(Context& context, IndexSpan labels, const ConstVectorRef& weights,
                         const ConstMatrixRef& latent, MatrixRef gradient,
                         MatrixRef curvature) const {
  Vector largest = latent.col(0);
  for (Index k = 1; k < classes_; ++k) largest = largest.cwiseMax(latent.col(k));
  Vector total = Vector::Zero(labels.size());
  for (Index k = 0; k < classes_; ++k) {
    gradient.col(k) = latent.col(k) - largest;
    context.simd().exp(gradient.col(k).data(), labels.size(), 1, 1);
    total += gradient.col(k);
  }
  const Vector share = total.cwiseInverse();
  for (Index k = 0; k < classes_; ++k) {
    const auto probability = gradient.col(k).array() * share.array();
    curvature.col(k) = weights.array() * probability * (1 - probability);
    gradient.col(k) = -weights.array() * probability;
  }

  double log_likelihood = 0;
  for (Index i = 0; i < labels.size(); ++i) {
    log_likelihood += weights[i] * (latent(i, labels[i]) - largest[i] - std::log(total[i]));
    gradient(i, labels[i]) += weights[i];
  }
  return log_likelihood;
}

// p_k = 1 / sum over j of exp(f_j - f_k). Each difference is shrunk by 1 / sqrt(1 + pi v / 8) for
// its variance v, which for two classes is PRML 4.153-4.154, and the results are normalised.
void Softmax::average(Context& context, const ConstMatrixRef& mean, const ConstMatrixRef& variance,
                      MatrixRef probabilities) const {
  probabilities.setOnes();
  Vector odds(mean.rows());
  for (Index k = 0; k < classes_; ++k) {
    for (Index j = 0; j < k; ++j) {
      odds = (mean.col(j) - mean.col(k)).array() /
             (1 + kPi / 8 * (variance.col(j) + variance.col(k)).array()).sqrt();
      context.simd().exp(odds.data(), odds.size(), 1, 1);
      probabilities.col(k) += odds;
      probabilities.col(j) += odds.cwiseInverse();
    }
  }
  probabilities = probabilities.cwiseInverse();
  const Vector total = probabilities.rowwise().sum();
  probabilities.array().colwise() /= total.array();
}

}  // namespace bayeskern
