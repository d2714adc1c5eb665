#pragma once

#include <vector>

#include "kernel/kernel.h"
#include "neighbours/nearest.h"

namespace bayeskern::neighbours {

// A tree for inputs that have no coordinates. A node takes some of its rows as pivots, and gives
// each row to the pivot with which it is most correlated. Distance is -log |correlation|.
class PivotTree {
 public:
  // The kernel is that of the rows with themselves, which should be in a random order.
  PivotTree(Context& context, const Kernel& own);

  // Offers rows below `before`, from the leaves that seem nearest to a query. `cross` is between
  // the queries and the rows. The search is exact on up to some thousands of rows.
  void search(Context& context, const Kernel& cross, Index query, Index before,
              Nearest& nearest) const;

 private:
  // A leaf has its rows and no children. Any other node has a pivot for each child.
  struct Node {
    IndexList rows;
    IndexList children;
  };

  Index grow(Context& context, const Kernel& own, IndexList rows);

  // From each of some inputs to each of some rows, less a term that depends only on the input.
  Matrix distances(Context& context, const Kernel& kernel, IndexSpan inputs, IndexSpan rows) const;

  Vector variances_;
  std::vector<Node> nodes_;
};

}  // namespace bayeskern::neighbours
