#include "neighbours/pivot_tree.h"

#include <cmath>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

namespace bayeskern::neighbours {
namespace {

constexpr Index kMostInLeaf = 256;
constexpr Index kPivots = 8;

// A search ends once it has tried this many rows, which keeps the time linear.
constexpr Index kMostTried = 2048;

// The distance at a correlation of 0, which is beyond that at any other.
constexpr double kFurthest = 750;

}  // namespace

PivotTree::PivotTree(Context& context, const Kernel& own) : variances_(own.diagonal(context)) {
  require(own.rows() > 0, "A tree needs rows.");
  grow(context, own, index_range(own.rows()));
}

Matrix PivotTree::distances(Context& context, const Kernel& kernel, IndexSpan inputs,
                            IndexSpan rows) const {
  const Matrix values = kernel.evaluate(context, inputs, rows).cwiseAbs() *
                        select(variances_, rows).cwiseSqrt().cwiseInverse().asDiagonal();
  return values.unaryExpr([](double value) {
    return value > 0 ? -std::log(std::min(value, std::numeric_limits<double>::max())) : kFurthest;
  });
}

Index PivotTree::grow(Context& context, const Kernel& own, IndexList rows) {
  const Index place = length(nodes_);
  const Index count = length(rows);
  if (count <= kMostInLeaf) {
    nodes_.push_back({std::move(rows), {}});
    return place;
  }
  const IndexSpan pivots = IndexSpan(rows).segment(0, kPivots);
  Matrix away(count, kPivots);
  context.parallel_for(count, kMostInLeaf, [&](Index start, Index size) {
    away.middleRows(start, size) =
        distances(context, own, IndexSpan(rows).segment(start, size), pivots);
  });
  // Ties go to each pivot in turn. No child takes over half the rows, which bounds the depth.
  std::vector<IndexList> shares(kPivots);
  for (Index i = 0; i < count; ++i) {
    Index best = i < kPivots ? i : -1;
    for (Index turn = 0; turn < kPivots && i >= kPivots; ++turn) {
      const Index k = (i + turn) % kPivots;
      if (2 * length(shares[k]) < count && (best < 0 || away(i, k) < away(i, best))) best = k;
    }
    shares[best].push_back(rows[i]);
  }
  nodes_.push_back({IndexList(pivots.begin(), pivots.end()), {}});
  for (IndexList& share : shares) {
    const Index child = grow(context, own, std::move(share));
    nodes_[place].children.push_back(child);
  }
  return place;
}

// Nodes wait in the order of how much further their pivots are than the nearest of their siblings'.
void PivotTree::search(Context& context, const Kernel& cross, Index query, Index before,
                       Nearest& nearest) const {
  using Waiting = std::pair<double, Index>;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting;
  if (before > 0) waiting.emplace(0, 0);
  for (Index tried = 0; !waiting.empty() && (tried < kMostTried || !nearest.is_full());) {
    context.check_interrupt();
    const auto [detour, place] = waiting.top();
    waiting.pop();
    const Node& node = nodes_[place];
    // A pivot is the first row of its child, so only the pivots below `before` matter.
    const IndexSpan rows(
        node.rows.data(),
        std::lower_bound(node.rows.begin(), node.rows.end(), before) - node.rows.begin());
    const Vector away = distances(context, cross, {&query, 1}, rows).transpose();
    for (Index k = 0; k < rows.size(); ++k) {
      if (node.children.empty()) {
        nearest.offer(context, make_key(std::exp(away[k]), rows[k]));
        ++tried;
      } else {
        waiting.emplace(detour + away[k] - away.minCoeff(), node.children[k]);
      }
    }
  }
}

}  // namespace bayeskern::neighbours
