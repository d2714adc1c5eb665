#include "neighbours/kd_tree.h"

#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "core/errors.h"

namespace bayeskern::neighbours {
namespace {

constexpr Index kLeafRows = Nearest::kMostOffers;

// A split is chosen from this many of a node's rows.
constexpr Index kSampleRows = 15;

// A search in two or three dimensions visits tens of leaves. This limit keeps the time for many
// dimensions linear in the rows.
constexpr Index kMostLeaves = 256;

// The rows whose value in `column` is at most `limit` go to the left.
struct Split {
  Index column;
  double limit;
};

// At the median of the column that varies most, with equal values kept together.
std::optional<Split> choose_split(const ConstMatrixMap& points, const Vector& caps, const int* rows,
                                  Index count) {
  using Sample = Eigen::Array<double, kSampleRows, 1>;
  Sample widest;
  Index column = -1;
  double most = 0;
  for (Index k = 0; k < points.cols(); ++k) {
    Sample values;
    for (Index i = 0; i < kSampleRows; ++i) values[i] = points(rows[i * count / kSampleRows], k);
    if (values.minCoeff() == values.maxCoeff()) continue;
    const double spread = std::min((values - values.mean()).square().mean(), caps[k]);
    if (column < 0 || spread > most) {
      column = k;
      most = spread;
      widest = values;
    }
  }
  if (column < 0) return std::nullopt;
  std::sort(widest.data(), widest.data() + kSampleRows);
  Index middle = kSampleRows / 2;
  while (widest[middle] == widest[kSampleRows - 1]) --middle;
  return Split{column, widest[middle]};
}

}  // namespace

KdTree::KdTree(Context& context, const ConstMatrixMap& points, Vector caps)
    : caps_(std::move(caps)) {
  require(points.size() > 0 && caps_.size() == points.cols() && (caps_.array() >= 0).all(),
          "A tree needs points, and a cap for each column.");
  require_finite(points.sum());
  std::vector<int> rows(points.rows());
  std::vector<int> spare(points.rows());
  std::iota(rows.begin(), rows.end(), 0);
  grow(context, points, rows.data(), points.rows(), spare.data());
}

// A split keeps the rows of each side in their order.
void KdTree::grow(Context& context, const ConstMatrixMap& points, int* rows, Index count,
                  int* spare) {
  if (count <= kLeafRows) return add_leaf(points, rows, count);
  context.check_interrupt();
  const std::optional<Split> split = choose_split(points, caps_, rows, count);
  const Index column = split ? split->column : 0;
  const double* values = points.col(column).data();
  Index left = count / 2;  // For points that seem to be equal.
  if (split) {
    left = 0;
    for (Index i = 0; i < count; ++i) {
      const int row = rows[i];
      rows[left] = row;
      spare[i - left] = row;
      left += static_cast<Index>(values[row] <= split->limit);
    }
    std::copy(spare, spare + (count - left), rows + left);
  }
  double low = split ? split->limit : values[rows[0]];
  double high = values[rows[left]];
  for (Index i = split ? left : 0; i < left; ++i) low = std::max(low, values[rows[i]]);
  for (Index i = left; i < count; ++i) high = std::min(high, values[rows[i]]);

  const Index place = length(nodes_);
  nodes_.push_back({std::min(rows[0], rows[left]), static_cast<int>(column), 0, 0, 0, low, high});
  grow(context, points, rows, left, spare);
  nodes_[place].right = static_cast<int>(nodes_.size());
  grow(context, points, rows + left, count - left, spare);
}

void KdTree::add_leaf(const ConstMatrixMap& points, const int* rows, Index count) {
  const Index first = length(rows_) / kLanes;
  const Index end = first + (count + kLanes - 1) / kLanes;
  nodes_.push_back({rows[0], 0, 0, static_cast<int>(first), static_cast<int>(end), 0, 0});
  rows_.insert(rows_.end(), rows, rows + count);
  rows_.resize(end * kLanes, simd::kRowBits);
  groups_.resize(end * dimensions());
  for (Index k = 0; k < dimensions(); ++k) {
    for (Index i = 0; i < count; ++i) {
      groups_[(first + i / kLanes) * dimensions() + k][i % kLanes] = points(rows[i], k);
    }
  }
}

struct KdTree::Search {
  const Context& context;
  const double* query;
  Index before;
  double* gaps;  // Each column's part of the squared distance to the present node.
  Nearest& nearest;
  Index leaves = 0;
};

// No point of the node has a squared distance below `bound`.
void KdTree::visit(Search& search, Index place, double bound) const {
  const Node& node = nodes_[place];
  Nearest& nearest = search.nearest;
  if (node.first_row >= search.before || make_key(bound, node.first_row) >= nearest.worst()) return;
  if (node.right == 0) {
    const simd::PointGroups points{&groups_[node.first * dimensions()], &rows_[node.first * kLanes],
                                   node.end - node.first, dimensions(), caps_.data()};
    nearest.added(search.context,
                  search.context.simd().search.nearer(points, search.query, search.before,
                                                      nearest.worst(), nearest.next()));
    ++search.leaves;
    return;
  }
  const bool left = node.prefers_left(search.query);
  visit(search, left ? place + 1 : node.right, bound);
  if (search.leaves >= kMostLeaves && nearest.is_full()) return;

  const double value = search.query[node.column];
  const double beyond = std::max(left ? node.high - value : value - node.low, 0.0);
  double& gap = search.gaps[node.column];
  const double before = gap;
  gap = std::max(before, std::min(beyond * beyond, caps_[node.column]));
  visit(search, left ? node.right : place + 1, bound + (gap - before));
  gap = before;
}

void KdTree::search(const Context& context, const double* query, Index before, double* gaps,
                    Nearest& nearest) const {
  std::fill(gaps, gaps + dimensions(), 0);
  Search search{context, query, before, gaps, nearest};
  visit(search, 0, 0);
}

Index KdTree::leaf_of(const double* query) const {
  Index place = 0;
  while (nodes_[place].right != 0) {
    place = nodes_[place].prefers_left(query) ? place + 1 : nodes_[place].right;
  }
  return place;
}

}  // namespace bayeskern::neighbours
