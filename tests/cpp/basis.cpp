#include "basis/basis.h"

#include "support.h"

namespace bayeskern {
namespace {

TEST("each basis follows its formula") {
  const Matrix x = draw(5, 2);
  const Matrix centres = draw(2, 2);
  const auto check = [&](const KernelPointer& basis,
                         const std::function<double(Index, Index)>& formula) {
    CHECK(error(basis->evaluate(context, index_range(5), index_range(2)), tabulate(5, 2, formula)) <
          1e-14);
  };
  check(make_monomials(view(x), {{1}, {0, 0, 1}}),
        [&](Index i, Index j) { return std::pow(x(i, 0), 2 * j) * x(i, 1); });
  check(make_sigmoids(view(x), {1, 0}, centres.col(0), vector_of({0.5, 0.5})),
        [&](Index i, Index j) { return 1 / (1 + std::exp(-2 * (x(i, 1 - j) - centres(j)))); });
  const auto bump = [&](Index i, Index j) {
    return std::exp(-2 * (x.row(i) - centres.row(j)).squaredNorm());
  };
  check(make_gaussians(view(x), centres, 0.5, false), bump);
  check(make_gaussians(view(x), centres, 0.5, true),
        [&](Index i, Index j) { return bump(i, j) / (bump(i, 0) + bump(i, 1)); });

  const Matrix far = 1e4 * x;
  const Matrix shares = make_gaussians(view(far), centres, 0.5, true)
                            ->evaluate(context, index_range(5), index_range(2));
  CHECK(error(shares.rowwise().sum(), Vector::Ones(5)) < 1e-14);
}

}  // namespace
}  // namespace bayeskern
