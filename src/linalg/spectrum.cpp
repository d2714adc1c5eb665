#include "linalg/spectrum.h"

#include <Eigen/Jacobi>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/errors.h"
#include "linalg/products.h"

// Golub and Van Loan, Matrix Computations, sections 5.4 and 8.6.
namespace bayeskern {
namespace {

constexpr double kRounding = std::numeric_limits<double>::epsilon();
constexpr Index kColumnsPerTask = 32;

// Smaller numbers count as zero: a norm, whose square is divided by, and a matrix's scale.
constexpr double kLeastNorm = 1e-140;
constexpr double kLeastScale = 1e-300;

// A singular value takes two or three steps, so this many mean that the iteration has failed.
constexpr Index kMostStepsPerValue = 100;

// I - v v', which takes a vector to `image` times the first unit vector.
struct Reflection {
  explicit Reflection(Vector vector) : v(std::move(vector)) {
    const double norm = v.norm();
    if (norm < kLeastNorm) {
      v.setZero();
      return;
    }
    image = -std::copysign(norm, v[0]);
    v[0] -= image;
    v /= std::sqrt(-image * v[0]);
  }

  // From the left, on the last rows of a block.
  void on_columns(Context& context, MatrixRef block) const {
    context.parallel_for(block.cols(), kColumnsPerTask, [&](Index start, Index count) {
      for (Index j = start; j < start + count; ++j) {
        double* column = block.col(j).tail(v.size()).data();
        double product = 0;
        context.simd().add_dots(column, v.size(), 1, v.size(), v.data(), &product);
        context.simd().add_columns(v.data(), v.size(), 1, v.size(), &product, -1, column);
      }
    });
  }

  // From the right.
  void on_rows(Context& context, MatrixRef block) const {
    Vector products = Vector::Zero(block.rows());
    add_times(context, block, v, products);
    context.parallel_for(block.cols(), kColumnsPerTask, [&](Index start, Index count) {
      for (Index j = start; j < start + count; ++j) {
        context.simd().add_columns(products.data(), block.rows(), 1, block.rows(), &v[j], -1,
                                   block.col(j).data());
      }
    });
  }

  Vector v;
  double image = 0;
};

// A = Q B P' for an upper bidiagonal B, where A has no more columns than rows.
struct Bidiagonal {
  Bidiagonal(Context& context, Matrix matrix) : diagonal(matrix.cols()), above(matrix.cols() - 1) {
    for (Index j = 0; j < matrix.cols(); ++j) {
      const Index rest = matrix.cols() - j - 1;
      diagonal[j] = left.emplace_back(matrix.col(j).tail(matrix.rows() - j)).image;
      if (rest == 0) break;
      left.back().on_columns(context, matrix.rightCols(rest));
      above[j] = right.emplace_back(matrix.row(j).tail(rest).transpose()).image;
      right.back().on_rows(context, matrix.bottomRightCorner(matrix.rows() - j - 1, rest));
    }
  }

  Vector diagonal;
  Vector above;
  std::vector<Reflection> left;   // The factors of Q.
  std::vector<Reflection> right;  // Those of P.
};

// The first columns of a product of reflections.
Matrix leading_columns(Context& context, const std::vector<Reflection>& factors, Index rows,
                       Index columns) {
  Matrix product = Matrix::Identity(rows, columns);
  for (auto factor = factors.rbegin(); factor != factors.rend(); ++factor) {
    factor->on_columns(context, product.rightCols(columns - rows + factor->v.size()));
  }
  return product;
}

// The plane rotation that takes (a, b) to (length, 0).
struct Rotation {
  Rotation(double a, double b)
      : length(std::hypot(a, b)), c(length > 0 ? a / length : 1), s(length > 0 ? b / length : 0) {}

  void apply(double& a, double& b) const {
    const double old = a;
    a = c * old + s * b;
    b = c * b - s * old;
  }

  void apply(Matrix& matrix, Index first, Index second) const {
    matrix.applyOnTheRight(first, second, Eigen::JacobiRotation<double>(c, -s));
  }

  double length;
  double c;
  double s;
};

// Makes B diagonal by rotations that leave left B right' as it is.
class Diagonalizer {
 public:
  Diagonalizer(Bidiagonal& form, Matrix& left, Matrix& right)
      : d_(form.diagonal), e_(form.above), left_(left), right_(right) {}

  void run(Context& context) {
    Index steps_left = kMostStepsPerValue * d_.size();
    for (Index last = d_.size() - 1; last > 0;) {
      context.check_interrupt();
      if (--steps_left < 0) throw NumericalError("The singular values did not converge.");
      Index first = last;
      while (first > 0 && std::abs(e_[first - 1]) > kRounding) --first;
      if (first > 0) e_[first - 1] = 0;
      Index zero = first;
      while (zero < last && std::abs(d_[zero]) > kRounding) ++zero;
      if (first == last) {
        --last;
      } else if (zero < last) {
        clear_row(zero, last);
      } else {
        chase(first, last);
      }
    }
  }

 private:
  // A row with a zero on the diagonal can be emptied, which splits the matrix.
  void clear_row(Index row, Index last) {
    d_[row] = 0;
    double stray = std::exchange(e_[row], 0);
    for (Index j = row + 1; j <= last; ++j) {
      const Rotation rotation(d_[j], stray);
      d_[j] = rotation.length;
      stray = 0;
      if (j < last) rotation.apply(e_[j], stray);
      rotation.apply(left_, j, row);
    }
  }

  // Wilkinson's shift: the eigenvalue of the last corner of B'B that is nearer its last element.
  double shift(Index first, Index last) const {
    const double corner = d_[last] * d_[last] + e_[last - 1] * e_[last - 1];
    const double earlier = last - 1 > first ? e_[last - 2] : 0;
    const double half_gap = (d_[last - 1] * d_[last - 1] + earlier * earlier - corner) / 2;
    const double off = d_[last - 1] * e_[last - 1];
    return corner - off * off / (half_gap + std::copysign(std::hypot(half_gap, off), half_gap));
  }

  // One implicit QR step on B'B, which chases a bulge down the diagonal.
  void chase(Index first, Index last) {
    double lead = d_[first] * d_[first] - shift(first, last);
    double bulge = d_[first] * e_[first];
    for (Index k = first; k < last; ++k) {
      const Rotation across(lead, bulge);
      if (k > first) e_[k - 1] = across.length;
      bulge = 0;
      across.apply(d_[k], e_[k]);
      across.apply(bulge, d_[k + 1]);
      across.apply(right_, k, k + 1);

      const Rotation down(d_[k], bulge);
      d_[k] = down.length;
      bulge = 0;
      down.apply(e_[k], d_[k + 1]);
      if (k + 1 < last) down.apply(bulge, e_[k + 1]);
      down.apply(left_, k, k + 1);
      lead = e_[k];
    }
  }

  Vector& d_;
  Vector& e_;
  Matrix& left_;
  Matrix& right_;
};

}  // namespace

Spectrum regression_spectrum(Context& context, const ConstMatrixRef& columns,
                             const ConstVectorRef& target) {
  require(columns.size() > 0 && target.size() == columns.rows(),
          "The columns and their target differ in size.");
  require_finite(columns.squaredNorm());
  // At a largest element of 1, what is rounding is the same for every matrix.
  const double unit = std::max(columns.cwiseAbs().maxCoeff(), kLeastScale);
  const bool wide = columns.cols() > columns.rows();
  Bidiagonal form(context, wide ? Matrix(columns.transpose() / unit) : Matrix(columns / unit));
  const Index rank = form.diagonal.size();

  Matrix reflected = target;
  for (const Reflection& factor : wide ? form.right : form.left) {
    factor.on_columns(context, reflected);
  }
  Matrix projections = reflected.topRows(rank).transpose();
  Matrix vectors = leading_columns(context, wide ? form.left : form.right, columns.cols(), rank);
  Diagonalizer(form, wide ? vectors : projections, wide ? projections : vectors).run(context);

  for (Index j = 0; j < rank; ++j) projections(0, j) *= std::copysign(1.0, form.diagonal[j]);
  return {unit * form.diagonal.cwiseAbs(), std::move(vectors), projections.transpose(),
          reflected.bottomRows(target.size() - rank).squaredNorm()};
}

Matrix invert_upper_triangle(Context& context, const ConstMatrixRef& triangle) {
  require(triangle.rows() == triangle.cols(), "A triangle must be square.");
  Matrix inverse = Matrix::Identity(triangle.rows(), triangle.cols());
  context.parallel_for(inverse.cols(), 1, [&](Index j, Index /*one*/) {
    for (Index k = j; k >= 0; --k) {
      inverse(k, j) /= triangle(k, k);
      inverse.col(j).head(k) -= inverse(k, j) * triangle.col(k).head(k);
    }
  });
  return inverse;
}

}  // namespace bayeskern
