#pragma once

#include <vector>

#include "kernel/kernel.h"
#include "neighbours/sets.h"

namespace bayeskern::neighbours {

// What is asked about each query.
struct Queries {
  IndexList before;  // Its neighbours are among the rows below this.
  IndexList own;     // The row that it is, which is no neighbour. Empty if the queries are new.
};

// The coordinates of the rows and of the queries in one metric, as KdTree takes them. A metric may
// have only the first of the rows.
struct Metric {
  ConstMatrixMap rows;
  ConstMatrixMap queries;
  Vector caps;
  Index count;  // How many rows it offers to each set.
};

// Both searches fill `sets`. The place of a new query in its set is taken by its nearest row.

// The metrics take turns to add their nearest row that is not yet taken. Returns the query of each
// set: close ones come together, so that they find the same rows in the cache.
IndexList search_metrics(Context& context, const std::vector<Metric>& metrics,
                         const Queries& queries, Eigen::Map<SetMatrix> sets);

// Finds the rows most correlated with each query. The kernels are those of the rows with
// themselves, and of the queries with the rows.
void search_correlations(Context& context, const Kernel& own, const Kernel& cross,
                         const Queries& queries, Eigen::Map<SetMatrix> sets);

// Numbers the rows in the order in which the sets first name them, and lists their old numbers.
IndexList renumber(Index rows, Eigen::Map<SetMatrix> sets);

}  // namespace bayeskern::neighbours
