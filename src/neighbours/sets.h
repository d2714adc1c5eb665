#pragma once

#include "core/errors.h"
#include "core/types.h"

namespace bayeskern::neighbours {

// Conditioning sets, a column for each. A column has the neighbours of a row, the nearest last, and
// then the row itself. Rows count from 1, and a set with too few neighbours starts with zeros.
using SetMatrix = Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic>;
using Sets = Eigen::Map<const SetMatrix>;

inline void check_sets(const Sets& sets, Index rows) {
  require(
      sets.rows() > 0 && (sets.cols() == 0 || (sets.minCoeff() >= 0 && sets.maxCoeff() <= rows &&
                                               sets.bottomRows(1).minCoeff() > 0)),
      "A neighbour is out of range.");
}

}  // namespace bayeskern::neighbours
