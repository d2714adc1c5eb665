#pragma once

#include <string>
#include <vector>

#include "kernel/kernel.h"

// Kernels on sequences of symbols: characters, words, the members of a set, the nodes of a graph.
// Normalising divides by sqrt(k(x, x) k(z, z)), and gives 0 where that is 0.
namespace bayeskern {

using Sequence = std::u32string;

// The left inputs and then the right ones, so that both share one numbering of their features.
struct SequenceInputs {
  std::vector<Sequence> sequences;
  Index rows;

  Index columns() const { return length(sequences) - rows; }
};

// The sum, over all runs of `run_length` symbols, of the product of their counts in x and in z.
KernelPointer make_spectrum(const SequenceInputs& inputs, Index run_length, bool normalize,
                            double variance);

// 2 to the number of shared symbols, of sequences without repeats.
KernelPointer make_set(const SequenceInputs& inputs, bool normalize, double variance);

// The sum, over all pairs of equal subsequences of `run_length` symbols, of decay^(both spans).
KernelPointer make_subsequence(SequenceInputs inputs, Index run_length, double decay,
                               bool normalize, double variance);

// Symbols number the columns of `emission`, from 0. States number the rows of all three.
struct HiddenMarkovModel {
  Vector initial;
  Matrix transition;
  Matrix emission;
};

// The probability that one path of hidden states emits both x and z.
KernelPointer make_hidden_markov(SequenceInputs inputs, HiddenMarkovModel model, bool normalize,
                                 double variance);

// For each node of a graph, the nodes that it points to.
using AdjacencyLists = std::vector<IndexList>;

// Replaces the node labels of each graph by all the labels that its nodes take in `iterations`
// rounds of Weisfeiler-Lehman refinement, the first ones included.
void refine_labels(const std::vector<AdjacencyLists>& graphs, int iterations,
                   std::vector<Sequence>& labels);

}  // namespace bayeskern
