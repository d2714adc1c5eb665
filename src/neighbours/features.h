#pragma once

#include <memory>
#include <optional>

#include "gp/covariance.h"
#include "gp/inducing.h"

namespace bayeskern::neighbours {

// The part of a process that is linear in some features, whose weights are standard normal. A row
// has the features L^-1 k(x) of any inducing inputs, and then those of any basis. Zeros pad each
// kind to whole packs.
class Features {
 public:
  // `cross` is between the rows and the inducing inputs. It and their factor are null if there are
  // none, and must otherwise outlive this.
  Features(Context& context, const gp::Covariance* cross, const gp::InducingFactor* factor,
           const ConstMatrixRef& basis);

  Index rows() const { return rows_; }
  Index size() const { return packs_ * kLanes; }
  Index inducing_packs() const { return inducing_packs_; }

  const Pack* of(Index row) const { return values_.get() + row * packs_; }

  // A column for each row.
  ConstMatrixMap matrix() const { return {reinterpret_cast<const double*>(of(0)), size(), rows_}; }

  // The gradient by the hyperparameters, from a sensitivity to each row's inducing features, of
  // something that does not change when those are rotated.
  Vector gradient(Context& context, const Matrix& sensitivity) const;

 private:
  const gp::Covariance* cross_;
  const gp::InducingFactor* factor_;
  Index rows_;
  Index inducing_packs_;
  Index packs_;
  std::unique_ptr<Pack[]> values_;
};

}  // namespace bayeskern::neighbours
