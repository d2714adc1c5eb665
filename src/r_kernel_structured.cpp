#include <limits>
#include <memory>
#include <unordered_map>
#include <utility>

#include "kernel/callback.h"
#include "kernel/precomputed.h"
#include "kernel/symbols.h"
#include "r_kernel.h"

namespace bayeskern::r {
namespace {

// Reads integers from 1 as symbols from 0, and numbers words as they come. R stores each string
// once, so words in one encoding are equal if their addresses are.
class SymbolReader {
 public:
  Sequence operator()(SEXP symbols) {
    Sequence sequence;
    if (TYPEOF(symbols) == STRSXP) {
      for (R_xlen_t i = 0; i < Rf_xlength(symbols); ++i) {
        sequence += words_.try_emplace(STRING_ELT(symbols, i), words_.size()).first->second;
      }
    } else {
      for (const Index symbol : as_indices(symbols, std::numeric_limits<int>::max())) {
        sequence += static_cast<char32_t>(symbol);
      }
    }
    return sequence;
  }

 private:
  std::unordered_map<SEXP, char32_t> words_;
};

// Reads every left input, and then every right one.
template <typename Read>
SequenceInputs read_sequences(const Bound& bound, Read read) {
  SequenceInputs inputs{{}, bound.list("left").size()};
  for (const char* side : {"left", "right"}) {
    for (SEXP input : bound.list(side)) inputs.sequences.push_back(read(input));
  }
  return inputs;
}

KernelPointer set(const Bound& bound) {
  return make_set(read_sequences(bound, SymbolReader()), bound.flag("normalize"), bound.variance());
}

KernelPointer text(const Bound& bound) {
  return make_spectrum(read_sequences(bound, SymbolReader()), 1, bound.flag("normalize"),
                       bound.variance());
}

KernelPointer string(const Bound& bound) {
  SequenceInputs inputs = read_sequences(bound, SymbolReader());
  const Index run_length = bound.count("length", 1);
  if (Rcpp::as<std::string>(bound["method"]) == "spectrum") {
    return make_spectrum(inputs, run_length, bound.flag("normalize"), bound.variance());
  }
  return make_subsequence(std::move(inputs), run_length, bound.number("decay"),
                          bound.flag("normalize"), bound.variance());
}

KernelPointer graph(const Bound& bound) {
  SymbolReader read_labels;
  std::vector<AdjacencyLists> graphs;
  SequenceInputs inputs = read_sequences(bound, [&](SEXP input) {
    const Bound graph(input);
    Sequence labels = read_labels(graph["labels"]);
    const IndexList from = as_indices(graph["from"], length(labels));
    const IndexList to = as_indices(graph["to"], length(labels));
    require(from.size() == to.size(), "An edge needs two ends.");
    AdjacencyLists& neighbours = graphs.emplace_back(labels.size());
    for (Index edge = 0; edge < length(from); ++edge) neighbours[from[edge]].push_back(to[edge]);
    return labels;
  });
  refine_labels(graphs, bound.count("iterations", 0), inputs.sequences);
  return make_spectrum(inputs, 1, bound.flag("normalize"), bound.variance());
}

KernelPointer hidden_markov(const Bound& bound) {
  return make_hidden_markov(
      read_sequences(bound, SymbolReader()),
      {bound.vector("initial"), bound.matrix("transition"), bound.matrix("emission")},
      bound.flag("normalize"), bound.variance());
}

KernelPointer precomputed(const Bound& bound) {
  std::vector<const double*> rows;
  Index shortest = std::numeric_limits<int>::max();
  for (SEXP row : bound.list("left")) {
    rows.push_back(view_vector(row).data());
    shortest = std::min(shortest, view_vector(row).size());
  }
  return std::make_shared<PrecomputedKernel>(std::move(rows), as_indices(bound["right"], shortest),
                                             bound.variance());
}

KernelPointer function(const Bound& bound) {
  const auto callback = [block = Rcpp::Function(bound["block"])](IndexSpan rows,
                                                                 IndexSpan columns) {
    const Rcpp::RObject values = block(wrap_indices(rows), wrap_indices(columns));
    return Matrix(view_matrix(values));
  };
  return std::make_shared<CallbackKernel>(bound.count("rows", 0), bound.count("columns", 0),
                                          callback, bound.variance());
}

}  // namespace

Builders structured_builders() {
  return {{"set", set},          {"text", text},         {"string", string},
          {"graph", graph},      {"hmm", hidden_markov}, {"precomputed", precomputed},
          {"function", function}};
}

}  // namespace bayeskern::r
