// Kernels that need a recursion over each pair of sequences.

#include <atomic>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "kernel/costly.h"
#include "kernel/symbols.h"

namespace bayeskern {
namespace {

constexpr double kLogZero = -std::numeric_limits<double>::infinity();

// A short sequence is too brief to look for an interrupt.
constexpr Index kSymbolsPerPoll = 256;

// Probabilities are rescaled below this: long before they underflow, but seldom, as it costs a log.
constexpr double kRescaleBelow = 1e-20;

// k = variance * exp(recursion(x, z)). Normalising in logs is safe where k itself would underflow.
template <typename Recursion>
class RecursionKernel final : public CostlyKernel {
 public:
  RecursionKernel(SequenceInputs inputs, Recursion recursion, bool normalize, double variance)
      : CostlyKernel(inputs.rows, inputs.columns(), variance),
        sequences_(std::move(inputs.sequences)),
        recursion_(std::move(recursion)),
        normalize_(normalize),
        log_norms_(sequences_.size()) {
    for (std::atomic<double>& log_norm : log_norms_) log_norm = std::nan("");
  }

 private:
  Matrix compute(Context& context, IndexSpan rows, IndexSpan columns) const override {
    Matrix values(rows.size(), columns.size());
    for (Index j = 0; j < columns.size(); ++j) {
      const Index right = this->rows() + columns[j];
      for (Index i = 0; i < rows.size(); ++i) {
        context.check_interrupt();
        double value = recursion_(context, sequences_[rows[i]], sequences_[right]);
        if (normalize_ && value > kLogZero) {
          value -= log_norm(context, rows[i]) + log_norm(context, right);
        }
        values(i, j) = std::exp(value);
      }
    }
    return values;
  }

  // log sqrt(k(x, x)), on first use. Threads that race here store the same value.
  double log_norm(Context& context, Index input) const {
    if (std::isnan(log_norms_[input].load())) {
      log_norms_[input] = recursion_(context, sequences_[input], sequences_[input]) / 2;
    }
    return log_norms_[input];
  }

  std::vector<Sequence> sequences_;
  Recursion recursion_;
  bool normalize_;
  mutable std::vector<std::atomic<double>> log_norms_;
};

// Lodhi et al. (2002). After symbol i of x, open(j, p) sums over the pairs of equal subsequences of
// p symbols in x[..i] and z[..j), each times decay to the number of symbols skipped since it began.
struct Subsequences {
  Index run_length;
  double decay;

  double operator()(Context& context, const Sequence& x, const Sequence& z) const {
    if (std::min(length(x), length(z)) < run_length) return kLogZero;
    Matrix open = Matrix::Zero(length(z) + 1, run_length);
    open.col(0).setOnes();
    Vector matches(length(z));
    double total = 0;
    for (Index i = 0; i < length(x); ++i) {
      if ((i + 1) % kSymbolsPerPoll == 0) context.check_interrupt();
      // Matches are hard to predict, so they are factors and not branches.
      for (Index j = 0; j < length(z); ++j) matches[j] = static_cast<double>(x[i] == z[j]);
      total += matches.dot(open.col(run_length - 1).head(length(z)));
      for (Index p = run_length - 1; p > 0; --p) {
        double ending_here = 0;
        for (Index j = 0; j < length(z); ++j) {
          ending_here = decay * ending_here + matches[j] * open(j, p - 1);
          open(j + 1, p) = decay * open(j + 1, p) + ending_here;
        }
      }
    }
    return std::log(total) + 2 * static_cast<double>(run_length) * std::log(decay);
  }
};

// The forward recursion, in which each state emits a symbol of both sequences.
struct SharedPath {
  HiddenMarkovModel model;

  double operator()(Context& /*context*/, const Sequence& x, const Sequence& z) const {
    if (x.size() != z.size()) return kLogZero;
    Vector forward = model.initial;
    Vector emitted(forward.size());
    double log_scale = 0;
    for (Index t = 0; t < length(x); ++t) {
      emitted =
          forward.cwiseProduct(model.emission.col(x[t]).cwiseProduct(model.emission.col(z[t])));
      const double total = emitted.sum();
      if (total == 0) return kLogZero;
      if (total < kRescaleBelow) {
        emitted /= total;
        log_scale += std::log(total);
      }
      for (Index k = 0; k < forward.size(); ++k) forward[k] = model.transition.col(k).dot(emitted);
    }
    return log_scale + std::log(forward.sum());
  }
};

}  // namespace

KernelPointer make_subsequence(SequenceInputs inputs, Index run_length, double decay,
                               bool normalize, double variance) {
  return std::make_shared<RecursionKernel<Subsequences>>(
      std::move(inputs), Subsequences{run_length, decay}, normalize, variance);
}

KernelPointer make_hidden_markov(SequenceInputs inputs, HiddenMarkovModel model, bool normalize,
                                 double variance) {
  const Index states = model.initial.size();
  require(model.transition.rows() == states && model.transition.cols() == states &&
              model.emission.rows() == states,
          "The parts of a hidden Markov model differ in their states.");
  for (const Sequence& sequence : inputs.sequences) {
    for (const char32_t symbol : sequence) {
      require(symbol < model.emission.cols(), "A hidden Markov model lacks a symbol.");
    }
  }
  return std::make_shared<RecursionKernel<SharedPath>>(
      std::move(inputs), SharedPath{std::move(model)}, normalize, variance);
}

}  // namespace bayeskern
