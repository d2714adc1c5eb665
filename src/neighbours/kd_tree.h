#pragma once

#include <vector>

#include "kernel/batch.h"
#include "neighbours/nearest.h"

namespace bayeskern::neighbours {

// A k-d tree whose nodes know their first row, so that one tree finds the nearest among the rows
// before any given one. No column adds more than its cap to a squared distance.
class KdTree {
 public:
  KdTree(Context& context, const ConstMatrixMap& points, Vector caps);

  Index dimensions() const { return caps_.size(); }

  // Offers the rows below `before`. `gaps` is scratch space for each dimension. In many dimensions
  // a tree prunes little, so the search gives up after some leaves, with rows that are only near.
  void search(const Context& context, const double* query, Index before, double* gaps,
              Nearest& nearest) const;

  // A number for the leaf that holds a query. Queries in this order are close to each other.
  Index leaf_of(const double* query) const;

 private:
  // The left child follows its parent. Along `column`, it ends at `low`, and the right one starts
  // at `high`. A leaf has no `right`, and its points are groups `first` to `end` - 1.
  struct Node {
    int first_row;
    int column;
    int right;
    int first;
    int end;
    double low;
    double high;

    bool prefers_left(const double* query) const {
      return query[column] - low < high - query[column];
    }
  };
  struct Search;

  void grow(Context& context, const ConstMatrixMap& points, int* rows, Index count, int* spare);
  void add_leaf(const ConstMatrixMap& points, const int* rows, Index count);
  void visit(Search& search, Index place, double bound) const;

  Vector caps_;
  std::vector<Node> nodes_;
  Packs groups_;
  std::vector<Key> rows_;
};

}  // namespace bayeskern::neighbours
