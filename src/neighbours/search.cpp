#include "neighbours/search.h"

#include <bitset>

#include "neighbours/kd_tree.h"
#include "neighbours/pivot_tree.h"

namespace bayeskern::neighbours {
namespace {

constexpr Index kQueriesPerTask = 128;

void check_queries(const Queries& queries, Index rows, const Eigen::Map<SetMatrix>& sets) {
  const auto within = [&](Index before) { return before >= 0 && before <= rows; };
  require(sets.rows() > 0 && length(queries.before) == sets.cols() &&
              (queries.own.empty() || length(queries.own) == sets.cols()) &&
              std::all_of(queries.before.begin(), queries.before.end(), within),
          "The queries do not match their sets.");
}

// Fills a set from its end, with each list of candidates in turn.
void write_set(const std::vector<IndexList>& candidates, const Queries& queries, Index query,
               Eigen::Ref<Eigen::VectorXi> set) {
  constexpr int kMarks = 2048;
  const Index own = queries.own.empty() ? -1 : queries.own[query];
  const Index last = set.size() - 1;
  Index next = last;
  std::bitset<kMarks> marked;  // A row whose mark is not set cannot have been taken.
  for (Index rank = 0; rank <= last; ++rank) {
    for (const IndexList& list : candidates) {
      if (next == 0 || rank >= length(list) || list[rank] == own) continue;
      const auto row = static_cast<int>(list[rank] + 1);
      if (marked[row % kMarks] && (set.segment(next, last - next).array() == row).any()) continue;
      marked[row % kMarks] = true;
      set[--next] = row;
    }
  }
  set.head(next).setZero();
  set[last] =
      own >= 0 || next == last ? static_cast<int>(std::max<Index>(own, 0) + 1) : set[last - 1];
}

// A counting sort of the queries by their leaves.
IndexList in_tree_order(Context& context, const KdTree& tree, const ConstMatrixMap& queries) {
  IndexList leaves(queries.rows());
  context.parallel_for(queries.rows(), kQueriesPerTask, [&](Index start, Index count) {
    Vector query(queries.cols());
    for (Index i = start; i < start + count; ++i) {
      query = queries.row(i);
      leaves[i] = tree.leaf_of(query.data());
    }
  });
  IndexList starts(leaves.empty() ? 0 : *std::max_element(leaves.begin(), leaves.end()) + 2);
  for (const Index leaf : leaves) ++starts[leaf + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  IndexList order(leaves.size());
  for (Index i = 0; i < length(leaves); ++i) order[starts[leaves[i]]++] = i;
  return order;
}

}  // namespace

IndexList search_metrics(Context& context, const std::vector<Metric>& metrics,
                         const Queries& queries, Eigen::Map<SetMatrix> sets) {
  require(!metrics.empty(), "A search needs a metric.");
  check_queries(queries, metrics[0].rows.rows(), sets);
  std::vector<KdTree> trees;
  for (const Metric& metric : metrics) {
    require(metric.rows.rows() <= metrics[0].rows.rows() && metric.queries.rows() == sets.cols() &&
                metric.queries.cols() == metric.rows.cols(),
            "The coordinates of the rows and the queries do not match.");
    trees.emplace_back(context, metric.rows, metric.caps);
  }
  IndexList order = in_tree_order(context, trees[0], metrics[0].queries);
  context.parallel_for(sets.cols(), kQueriesPerTask, [&](Index start, Index count) {
    std::vector<Nearest> nearest;
    nearest.reserve(metrics.size());
    for (const Metric& metric : metrics) nearest.emplace_back(std::min(metric.count, sets.rows()));
    std::vector<IndexList> candidates(trees.size());
    Vector query;
    Vector gaps;
    for (Index place = start; place < start + count; ++place) {
      for (Index k = 0; k < length(trees); ++k) {
        query = metrics[k].queries.row(order[place]);
        gaps.resize(query.size());
        nearest[k].clear();
        trees[k].search(context, query.data(), queries.before[order[place]], gaps.data(),
                        nearest[k]);
        nearest[k].report(context, candidates[k]);
      }
      write_set(candidates, queries, order[place], sets.col(place));
    }
  });
  return order;
}

void search_correlations(Context& context, const Kernel& own, const Kernel& cross,
                         const Queries& queries, Eigen::Map<SetMatrix> sets) {
  require(cross.rows() == sets.cols() && cross.columns() == own.rows(),
          "The kernel does not match the queries and the rows.");
  check_queries(queries, own.rows(), sets);
  const PivotTree tree(context, own);
  context.parallel_for(sets.cols(), kQueriesPerTask, [&](Index start, Index count) {
    Nearest nearest(sets.rows());
    std::vector<IndexList> candidates(1);
    for (Index query = start; query < start + count; ++query) {
      nearest.clear();
      tree.search(context, cross, query, queries.before[query], nearest);
      nearest.report(context, candidates[0]);
      write_set(candidates, queries, query, sets.col(query));
    }
  });
}

IndexList renumber(Index rows, Eigen::Map<SetMatrix> sets) {
  std::vector<int> numbers(rows + 1);
  IndexList named;
  for (Index i = 0; i < sets.size(); ++i) {
    const int row = sets(i);
    if (row > 0 && numbers[row] == 0) {
      named.push_back(row - 1);
      numbers[row] = static_cast<int>(named.size());
    }
    sets(i) = numbers[row];
  }
  return named;
}

}  // namespace bayeskern::neighbours
