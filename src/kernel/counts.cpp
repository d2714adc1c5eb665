// Kernels that are inner products of sparse counts.

#include <cmath>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "kernel/symbols.h"

namespace bayeskern {
namespace {

struct Count {
  Index feature;
  double value;
};

using Counts = std::vector<Count>;

Counts tally(IndexList features) {
  std::sort(features.begin(), features.end());
  Counts counts;
  for (const Index feature : features) {
    if (counts.empty() || counts.back().feature != feature) counts.push_back({feature, 0});
    ++counts.back().value;
  }
  return counts;
}

// How often each run of symbols occurs in each input.
class RunCounts {
 public:
  RunCounts(const SequenceInputs& inputs, Index run_length)
      : rows_(inputs.rows), squared_norms_(Vector::Zero(length(inputs.sequences))) {
    std::unordered_map<std::u32string_view, Index> numbers;
    for (const std::u32string_view sequence : inputs.sequences) {
      IndexList runs;
      for (Index start = 0; start + run_length <= length(sequence); ++start) {
        const auto run = sequence.substr(start, run_length);
        runs.push_back(numbers.try_emplace(run, length(numbers)).first->second);
      }
      Counts counts = tally(std::move(runs));
      for (const Count& count : counts)
        squared_norms_[length(counts_)] += count.value * count.value;
      counts_.push_back(std::move(counts));
    }
    features_ = length(numbers);
  }

  // out(i, j) = finish(x'z, x'x, z'z). Each z is spread over a table in which the x look it up.
  template <typename Finish>
  void products(IndexSpan rows, IndexSpan columns, MatrixRef& out, const Finish& finish) const {
    Vector table = Vector::Zero(features_);
    for (Index j = 0; j < columns.size(); ++j) {
      const Index right = rows_ + columns[j];
      for (const Count& count : counts_[right]) table[count.feature] = count.value;
      for (Index i = 0; i < rows.size(); ++i) {
        double product = 0;
        for (const Count& count : counts_[rows[i]]) product += count.value * table[count.feature];
        out(i, j) = finish(product, squared_norms_[rows[i]], squared_norms_[right]);
      }
      for (const Count& count : counts_[right]) table[count.feature] = 0;
    }
  }

 private:
  Index rows_;
  Index features_ = 0;
  std::vector<Counts> counts_;
  Vector squared_norms_;
};

// k = variance * finish(x'z, x'x, z'z), of the counts.
template <typename Finish>
class CountKernel final : public ScaledKernel {
 public:
  CountKernel(const SequenceInputs& inputs, Index run_length, Finish finish, double variance)
      : ScaledKernel(inputs.rows, inputs.columns(), variance),
        counts_(inputs, run_length),
        finish_(finish) {}

  void block(Context& /*context*/, IndexSpan rows, IndexSpan columns,
             MatrixRef out) const override {
    counts_.products(rows, columns, out, finish_);
    out *= variance();
  }

 private:
  RunCounts counts_;
  Finish finish_;
};

}  // namespace

KernelPointer make_spectrum(const SequenceInputs& inputs, Index run_length, bool normalize,
                            double variance) {
  const auto finish = [normalize](double product, double left, double right) {
    return normalize && product > 0 ? product / std::sqrt(left * right) : product;
  };
  return std::make_shared<CountKernel<decltype(finish)>>(inputs, run_length, finish, variance);
}

// Normalising in the exponent cannot overflow.
KernelPointer make_set(const SequenceInputs& inputs, bool normalize, double variance) {
  const auto finish = [normalize](double shared, double left, double right) {
    return std::exp2(normalize ? shared - (left + right) / 2 : shared);
  };
  return std::make_shared<CountKernel<decltype(finish)>>(inputs, 1, finish, variance);
}

// A node's next label numbers its signature: its own label, then its neighbours' in order. Every
// round has numbers of its own, after the largest so far.
void refine_labels(const std::vector<AdjacencyLists>& graphs, int iterations,
                   std::vector<Sequence>& labels) {
  char32_t next = 0;
  for (const Sequence& nodes : labels) {
    for (const char32_t label : nodes) next = std::max<char32_t>(next, label + 1);
  }
  for (Index round = 0; round < iterations; ++round) {
    std::unordered_map<Sequence, char32_t> numbers;
    for (Index g = 0; g < length(graphs); ++g) {
      const Index last = round * length(graphs[g]);
      for (Index node = 0; node < length(graphs[g]); ++node) {
        Sequence signature(1, labels[g][last + node]);
        for (const Index other : graphs[g][node]) signature += labels[g][last + other];
        std::sort(signature.begin() + 1, signature.end());
        labels[g] += numbers.try_emplace(signature, next + numbers.size()).first->second;
      }
    }
    next += numbers.size();
  }
}

}  // namespace bayeskern
