#pragma once

#include "core/context.h"
#include "core/types.h"
#include "simd/primitives.h"

// Threaded products on the context's vector instructions. One thread sums each element of a
// result, in a fixed order.
namespace bayeskern {

// A matrix or its transpose, as one side of a product. It views its argument.
struct Factor {
  simd::Operand operand;
  Index rows;
  Index columns;
};

inline Factor plain(const ConstMatrixRef& matrix) {
  return {{matrix.data(), 1, matrix.outerStride()}, matrix.rows(), matrix.cols()};
}

inline Factor transposed(const ConstMatrixRef& matrix) {
  return {{matrix.data(), matrix.outerStride(), 1}, matrix.cols(), matrix.rows()};
}

inline simd::Result as_result(MatrixRef& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols(), matrix.outerStride()};
}

// scale * left * diag(weights) * right. Null weights are ones.
struct Product {
  Factor left;
  Factor right;
  double scale = 1;
  const double* weights = nullptr;
};

// out += product.
void add_product(Context& context, const Product& product, MatrixRef out);

// The same for the last rows of a symmetric result, of which only the lower triangle is wanted:
// the diagonal ends in the last element of `out`. What lies above it is left undefined.
void add_lower_product(Context& context, const Product& product, MatrixRef out);

// out += scale * left * right', for a result far larger than the cache and a few hundred columns.
// With `lower`, the result is square and only its lower triangle is defined.
void add_outer_product(Context& context, const ConstMatrixRef& left, const ConstMatrixRef& right,
                       double scale, bool lower, MatrixRef out);

Matrix multiply(Context& context, const Factor& left, const Factor& right);

// out += scale * matrix * vector.
void add_times(Context& context, const ConstMatrixRef& matrix, const ConstVectorRef& vector,
               VectorRef out, double scale = 1);

// out += matrix' * vector.
void add_transposed_times(Context& context, const ConstMatrixRef& matrix,
                          const ConstVectorRef& vector, VectorRef out);

// out += left' * right, by whichever of the two ways is faster for so many columns of `right`.
void add_cross_product(Context& context, const ConstMatrixRef& left, const ConstMatrixRef& right,
                       MatrixRef out);

}  // namespace bayeskern
