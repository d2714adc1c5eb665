#include "basis/basis.h"

#include <memory>
#include <utility>

#include "kernel/distances.h"
#include "simd/primitives.h"

namespace bayeskern {
namespace {

class Basis : public Kernel {
 public:
  Basis(const ConstMatrixMap& x, Index functions) : Kernel(x.rows(), functions), x_(x) {}

  Index parameter_count() const final { return 0; }

  Vector gradient(Context& /*context*/, IndexSpan /*rows*/, IndexSpan /*columns*/,
                  const ConstMatrixRef& /*sensitivity*/) const final {
    return {};
  }

 protected:
  const ConstMatrixMap& x() const { return x_; }

 private:
  ConstMatrixMap x_;
};

class Monomials final : public Basis {
 public:
  Monomials(const ConstMatrixMap& x, std::vector<IndexList> factors)
      : Basis(x, length(factors)), factors_(std::move(factors)) {}

  void block(Context& /*context*/, IndexSpan rows, IndexSpan columns,
             MatrixRef out) const override {
    out.setOnes();
    for (Index j = 0; j < columns.size(); ++j) {
      for (const Index factor : factors_[columns[j]]) {
        for (Index i = 0; i < rows.size(); ++i) out(i, j) *= x()(rows[i], factor);
      }
    }
  }

 private:
  std::vector<IndexList> factors_;
};

class Gaussians final : public Basis {
 public:
  Gaussians(const ConstMatrixMap& x, Matrix centres, double lengthscale, bool normalize)
      : Basis(x, centres.rows()),
        centres_(std::move(centres)),
        rate_(-0.5 / (lengthscale * lengthscale)),
        normalize_(normalize) {
    require(centres_.cols() == x.cols(), "A basis and its inputs differ in their columns.");
  }

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override {
    Matrix values(rows.size(), normalize_ ? centres_.rows() : columns.size());
    squared_distances(context, select_rows(x(), rows),
                      normalize_ ? centres_ : select_rows(centres_, columns), values);
    // Relative to the nearest centre, the sum cannot underflow however far away the input is.
    if (normalize_) values.colwise() -= Vector(values.rowwise().minCoeff());
    context.simd().exp(values.data(), values.size(), rate_, 1);
    if (!normalize_) {
      out = values;
      return;
    }
    const Vector totals = values.rowwise().sum();
    for (Index j = 0; j < out.cols(); ++j)
      out.col(j) = values.col(columns[j]).cwiseQuotient(totals);
  }

 private:
  Matrix centres_;
  double rate_;
  bool normalize_;
};

class Sigmoids final : public Basis {
 public:
  Sigmoids(const ConstMatrixMap& x, IndexList inputs, Vector centres, Vector lengthscales)
      : Basis(x, length(inputs)),
        inputs_(std::move(inputs)),
        centres_(std::move(centres)),
        lengthscales_(std::move(lengthscales)) {
    require(centres_.size() == columns() && lengthscales_.size() == columns(),
            "Each sigmoid needs a centre and a lengthscale.");
  }

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override {
    for (Index j = 0; j < columns.size(); ++j) {
      const Index k = columns[j];
      for (Index i = 0; i < rows.size(); ++i) out(i, j) = centres_[k] - x()(rows[i], inputs_[k]);
      context.simd().exp(out.col(j).data(), out.rows(), 1 / lengthscales_[k], 1);
    }
    out = (1 + out.array()).inverse();
  }

 private:
  IndexList inputs_;
  Vector centres_;
  Vector lengthscales_;
};

}  // namespace

KernelPointer make_monomials(const ConstMatrixMap& x, std::vector<IndexList> factors) {
  return std::make_shared<Monomials>(x, std::move(factors));
}

KernelPointer make_gaussians(const ConstMatrixMap& x, Matrix centres, double lengthscale,
                             bool normalize) {
  return std::make_shared<Gaussians>(x, std::move(centres), lengthscale, normalize);
}

KernelPointer make_sigmoids(const ConstMatrixMap& x, IndexList inputs, Vector centres,
                            Vector lengthscales) {
  return std::make_shared<Sigmoids>(x, std::move(inputs), std::move(centres),
                                    std::move(lengthscales));
}

}  // namespace bayeskern
