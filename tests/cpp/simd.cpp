#include <cstring>
#include <limits>

#include "support.h"

// Sizes lie on both sides of each vector's width and each tile's edge. Most results are written
// into a larger matrix that is compared whole, so a write out of bounds shows.
namespace bayeskern {
namespace {

using simd::Key;
using simd::Primitives;

const IndexList kSizes{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 23, 24, 25, 31, 33, 63, 64, 65, 131};
const IndexList kSetSizes{1, 2, 3, 4, 5, 6, 7, 8, 9, 31};

// Every instruction set must give the expected result, and that of the scalar code.
void check_each_set(const Matrix& expected, const std::function<Matrix(const Primitives&)>& run,
                    double tolerance = 1e-13, double unit = 1) {
  const Matrix scalar = run(*simd::available().front());
  for (const Primitives* set : simd::available()) {
    INFO("instruction set ", std::string(set->name));
    const Matrix actual = run(*set);
    CHECK(error(actual, expected, unit) <= tolerance);
    CHECK(error(actual, scalar, unit) <= tolerance);
  }
}

// For a routine that replaces each value by a function of it. The error is relative, and a value's
// result must not depend on how many come with it.
void check_elementwise(const Vector& values, const std::function<double(double)>& formula,
                       const std::function<void(const Primitives&, double*, Index)>& routine,
                       double tolerance) {
  const Matrix expected =
      tabulate(values.size(), 1, [&](Index i, Index) { return formula(values[i]); });
  const auto run = [&](const Primitives& set) {
    Matrix all = values;
    routine(set, all.data(), all.size());
    for (const Index size : kSizes) {
      if (size >= values.size()) break;
      Matrix some = values;
      Matrix wanted = values;
      routine(set, some.data() + 1, size);
      wanted.middleRows(1, size) = all.middleRows(1, size);
      CHECK(error(some, wanted) == 0);
    }
    return all;
  };
  check_each_set(expected, run, tolerance, 0);
}

// The triangle of packs whose lanes have element(lane, i, j).
Matrix triangles(Index size, const std::function<double(Index, Index, Index)>& element) {
  Matrix lanes(kLanes, triangle(size));
  for (Index i = 0; i < size; ++i) {
    lanes.middleCols(triangle(i), i + 1) =
        tabulate(kLanes, i + 1, [&](Index lane, Index j) { return element(lane, i, j); });
  }
  return lanes;
}

TEST("the instruction sets start with the scalar one") {
  std::string names;
  for (const Primitives* set : simd::available()) names += std::string(" ") + set->name;
  MESSAGE("Testing", names);
  CHECK(names.find(" scalar baseline") == 0);
}

TEST("products and distances equal their sums, with any strides") {
  for (const Index rows : {0, 1, 5, 6, 13, 16, 24, 25, 49}) {
    for (const Index columns : {0, 1, 4, 7, 8, 17}) {
      for (const Index depth : {0, 1, 3, 257}) {
        INFO(rows, " x ", depth, " x ", columns);
        const Matrix left = draw(rows, depth);
        const Matrix right = draw(depth, columns);
        const Matrix left_transposed = left.transpose();
        const Matrix right_transposed = right.transpose();
        const Matrix weights = draw(depth);
        const Matrix before = draw(rows + 3, columns + 1);

        Matrix expected = before;
        expected.block(1, 0, rows, columns) += -0.5 * product(left, right);
        check_each_set(expected, [&](const Primitives& set) {
          Matrix out = before;
          set.add_product({left.data(), 1, rows}, nullptr, {right.data(), 1, depth}, depth, -0.5,
                          {out.data() + 1, rows, columns, out.rows()});
          return out;
        });

        expected = before;
        expected.block(1, 0, rows, columns) += product(left * weights.asDiagonal(), right);
        check_each_set(expected, [&](const Primitives& set) {
          Matrix out = before;
          set.add_product({left_transposed.data(), depth, 1}, weights.data(),
                          {right_transposed.data(), columns, 1}, depth, 1,
                          {out.data() + 1, rows, columns, out.rows()});
          return out;
        });

        // So far from the origin, |x|^2 + |z|^2 - 2 x'z would keep no digit.
        const Matrix x = left.array() + 1e8;
        const Matrix z = right.array() + 1e8;
        expected.block(1, 0, rows, columns) = tabulate(rows, columns, [&](Index i, Index j) {
          double sum = 0;
          for (Index k = 0; k < depth; ++k) sum += std::pow(x(i, k) - z(k, j), 2);
          return sum;
        });
        check_each_set(expected, [&](const Primitives& set) {
          Matrix out = before;
          set.squared_distances({x.data(), 1, rows}, {z.data(), 1, depth}, depth,
                                {out.data() + 1, rows, columns, out.rows()});
          return out;
        });
      }
    }
  }
}

TEST("a NaN or an infinity in a product stays in its own row or column") {
  Matrix left = draw(25, 3, 1, 2);
  Matrix right = draw(3, 9, 1, 2);
  left(24, 1) = NAN;
  right(2, 8) = HUGE_VAL;
  check_each_set(product(left, right), [&](const Primitives& set) {
    Matrix out = Matrix::Zero(25, 9);
    set.add_product({left.data(), 1, 25}, nullptr, {right.data(), 1, 3}, 3, 1,
                    {out.data(), 25, 9, 25});
    return out;
  });
}

TEST("products with a vector equal their sums, and read nothing around the matrix") {
  for (const Index rows : kSizes) {
    for (const Index columns : {0, 1, 7, 8, 9, 17}) {
      INFO(rows, " x ", columns);
      const Matrix matrix = draw(rows, columns);
      Matrix padded = Matrix::Constant(rows + 2, columns + 1, NAN);
      padded.block(1, 0, rows, columns) = matrix;
      const Matrix across = draw(columns + 1);
      const Matrix down = draw(rows + 1);

      Matrix expected = down;
      expected.topRows(rows) += 3 * product(matrix, across.topRows(columns));
      check_each_set(expected, [&](const Primitives& set) {
        Matrix out = down;
        set.add_columns(padded.data() + 1, rows, columns, rows + 2, across.data(), 3, out.data());
        return out;
      });

      expected = across;
      expected.topRows(columns) += product(matrix.transpose(), down.topRows(rows));
      check_each_set(expected, [&](const Primitives& set) {
        Matrix out = across;
        set.add_dots(padded.data() + 1, rows, columns, rows + 2, down.data(), out.data());
        return out;
      });
    }
  }
}

TEST("exp is right to a few units in the last place, and is 0 below 1e-150") {
  const Vector special = vector_of({0, -0.0, 5e-324, 1e-17, -1e-17, -344.9, -345.5, -800, -1e300,
                                    -HUGE_VAL, 709, 709.9, 711, 1e300, HUGE_VAL, NAN});
  for (const Vector& exponents : {special, Vector(draw(999)), Vector(draw(999, 1, -345, 700))}) {
    check_elementwise(
        exponents / -2,
        [](double x) { return std::exp(-2 * x) < 1e-150 ? 0 : 0.3 * std::exp(-2 * x); },
        [](const Primitives& set, double* values, Index size) { set.exp(values, size, -2, 0.3); },
        1e-15);
  }
}

TEST("log1p is right to a few units in the last place") {
  for (const Vector& inputs :
       {vector_of({0, 1e-300, 1e-17, 1e-8, 1, NAN}), Vector(draw(999, 1, 0, 1))}) {
    check_elementwise(
        inputs, [](double x) { return std::log1p(x); },
        [](const Primitives& set, double* values, Index size) { set.log1p_unit(values, size); },
        1e-15);
  }
}

TEST("Matern profiles and their slopes follow their formulas") {
  const Vector special = vector_of({0, 1e-100, 1e-16, 1e4, 1e7, 1e308, HUGE_VAL, NAN});
  for (const int order : {0, 1, 2}) {
    CAPTURE(order);
    // With a^2 = (2 order + 1) u, each is a function of a, times exp(-a).
    const auto decaying = [&](bool slope, double square) {
      const double a = std::sqrt((2 * order + 1) * 0.7 * square);
      const double values[] = {1, 1 + a, 1 + a + a * a / 3};
      const double slopes[] = {a == 0 ? 0 : 1 / a, 3, 5 * (1 + a) / 3};
      return std::exp(-a) < 1e-150 ? 0 : 2 * (slope ? slopes : values)[order] * std::exp(-a);
    };
    for (const Vector& squares : {special, Vector(draw(200, 1, 0, 30))}) {
      check_elementwise(
          squares, [&](double square) { return decaying(false, square); },
          [&](const Primitives& set, double* values, Index size) {
            set.matern(values, nullptr, size, order, 0.7, 2);
          },
          1e-13);
      check_elementwise(
          squares, [&](double square) { return decaying(true, square); },
          [&](const Primitives& set, double* slopes, Index size) {
            std::vector<double> values(slopes, slopes + size);
            set.matern(values.data(), slopes, size, order, 0.7, 2);
          },
          1e-13);
    }
  }
}

TEST("distances within eight sets, and their weighted sums, count numbers and categories") {
  for (const Index size : kSetSizes) {
    for (const Index numbers : {0, 1, 2, 5}) {
      INFO(size, " points of ", numbers, " numbers");
      const Index dimensions = numbers + 2;
      const Matrix at = tabulate(kLanes, size * dimensions, [&](Index, Index place) {
        return place % dimensions < numbers ? random.uniform() : std::floor(3 * random.uniform());
      });
      const Packs packs = to_packs(at);
      const simd::PointSets points{packs.data(), size, numbers, 2, 1.5};
      const Matrix first = draw(kLanes, triangle(size));
      const Matrix second = draw(kLanes, triangle(size));

      Matrix distances = Matrix::Zero(kLanes, triangle(size) + 1);
      Matrix sums = Matrix::Zero(kLanes, dimensions + 1);
      for (Index k = 0; k < dimensions; ++k) {
        const Matrix part = triangles(size, [&](Index lane, Index i, Index j) {
          const double gap = at(lane, i * dimensions + k) - at(lane, j * dimensions + k);
          return k < numbers ? gap * gap : 1.5 * (gap != 0);
        });
        distances.leftCols(part.cols()) += part;
        sums.col(k) = part.cwiseProduct(first).cwiseProduct(second).rowwise().sum();
      }
      check_each_set(distances, [&](const Primitives& set) {
        Packs out(distances.cols());
        set.batch.distances(points, out.data());
        return from_packs(out);
      });
      check_each_set(sums, [&](const Primitives& set) {
        Packs out(sums.cols());
        set.batch.weigh_distances(points, to_packs(first).data(), to_packs(second).data(),
                                  out.data());
        return from_packs(out);
      });
    }
  }
}

TEST("shifts, dot products and symmetric products keep their lanes apart") {
  for (const Index size : kSetSizes) {
    CAPTURE(size);
    Matrix first = draw(kLanes, size);
    first(3, 0) = NAN;
    const Matrix second = draw(kLanes, size);
    const Packs left = to_packs(first);
    const Packs right = to_packs(second);
    check_each_set(first.array() + 0.25, [&](const Primitives& set) {
      Packs out(size);
      set.batch.shift(left.data(), size, 0.25, out.data());
      return from_packs(out);
    });
    check_each_set(first.cwiseProduct(second).rowwise().sum(), [&](const Primitives& set) {
      Packs out = to_packs(draw(kLanes));
      set.batch.dot(left.data(), right.data(), size, out.data());
      return from_packs(out);
    });
    const Matrix before = draw(kLanes, triangle(size));
    const Matrix symmetric = triangles(size, [&](Index lane, Index i, Index j) {
      return (first(lane, i) * second(lane, j) + second(lane, i) * first(lane, j)) /
             (i == j ? 2 : 1);
    });
    for (const bool add : {false, true}) {
      check_each_set(add ? Matrix(before + symmetric) : symmetric, [&](const Primitives& set) {
        Packs out = to_packs(before);
        set.batch.symmetric_product(left.data(), right.data(), size, add, out.data());
        return from_packs(out);
      });
    }
  }
}

TEST("the Gram matrix and the combination of some vectors touch one lane") {
  for (const Index size : kSetSizes) {
    for (const Index packs : {0, 1, 3, 8, 9}) {
      INFO(size, " vectors of ", packs, " packs");
      const Index lane = size % kLanes;
      const Matrix vectors = draw(packs * kLanes, size);
      const Packs storage = to_packs(ConstMatrixMap(vectors.data(), kLanes, packs * size));
      std::vector<const Pack*> starts;
      for (Index i = 0; i < size; ++i) starts.push_back(storage.data() + i * packs);

      const Matrix gram = product(vectors.transpose(), vectors);
      const Matrix before = draw(kLanes, triangle(size));
      const auto own = [&](Index other, Index i, Index j) {
        return other == lane ? gram(i, j) : 0;
      };
      check_each_set(before - triangles(size, own), [&](const Primitives& set) {
        Packs out = to_packs(before);
        set.batch.subtract_gram(starts.data(), size, packs, lane, out.data());
        return from_packs(out);
      });

      const Matrix coefficients = draw(kLanes, size);
      const Matrix start = draw(vectors.rows() + 1);
      Matrix sum = start;
      sum.topRows(vectors.rows()) += -2 * product(vectors, coefficients.row(lane).transpose());
      check_each_set(sum, [&](const Primitives& set) {
        Matrix out = start;
        set.batch.combine(starts.data(), size, packs, to_packs(coefficients).data(), lane, -2,
                          out.data());
        return out;
      });
    }
  }
}

TEST("eight Cholesky factors and their solves equal Eigen's, at scales from 1e-120 to 1e90") {
  for (const Index size : kSetSizes) {
    CAPTURE(size);
    Matrix noise = draw(kLanes, size, 0.1, 1);
    std::vector<Matrix> matrices;
    std::vector<Matrix> factors;
    const Matrix values = draw(kLanes, size);
    Matrix solved(kLanes, size);
    Vector scales(kLanes);
    for (Index lane = 0; lane < kLanes; ++lane) {
      matrices.push_back(draw_positive_definite(size));
      const Matrix noisy = plus_diagonal(matrices[lane], noise.row(lane));
      factors.push_back(lower_factor(noisy));
      solved.row(lane) = product(values.row(lane), inverse(noisy));
      scales[lane] = std::pow(1e30, lane - 4);
      noise.row(lane) *= scales[lane];
    }
    const auto factor = [&](const Primitives& set) {
      Packs lower = to_packs(triangles(
          size, [&](Index lane, Index i, Index j) { return scales[lane] * matrices[lane](i, j); }));
      set.batch.factor(lower.data(), to_packs(noise).data(), size, lower.data());
      return lower;
    };
    const auto expected = [&](Index lane, Index i, Index j) { return factors[lane](i, j); };
    check_each_set(triangles(size, expected), [&](const Primitives& set) {
      const Packs lower = factor(set);
      return triangles(size, [&](Index lane, Index i, Index j) {
        const double stored = lower[triangle(i) + j][lane];
        return (i == j ? 1 / stored : stored) / std::sqrt(scales[lane]);
      });
    });
    check_each_set(solved, [&](const Primitives& set) {
      const Packs lower = factor(set);
      Packs out = to_packs(values);
      set.batch.solve_lower(lower.data(), size, out.data());
      set.batch.solve_upper(lower.data(), size, out.data());
      return Matrix(scales.asDiagonal() * from_packs(out));
    });
  }
}

TEST("a pivot that rounding takes below 0 is left with its noise") {
  const Matrix indefinite = vector_of({1, 1 + 1e-9, 1}).transpose().replicate(kLanes, 1);
  const Packs noise = to_packs(Matrix::Constant(kLanes, 2, 1e-20));
  check_each_set(Matrix::Constant(kLanes, 1, 1e10), [&](const Primitives& set) {
    Packs lower(3);
    set.batch.factor(to_packs(indefinite).data(), noise.data(), 2, lower.data());
    return from_packs({lower[2]});
  });
}

// Whole coordinates make the distances exact, and many of them tied.
TEST("the keys of nearer points are those that a plain loop finds") {
  const auto key = [](double distance, Key row) {
    Key bits = 0;
    std::memcpy(&bits, &distance, sizeof(bits));
    return bits + row;
  };
  const Vector caps = vector_of({HUGE_VAL, 2, 9});
  const Vector query = vector_of({1, -2, 0});
  const Matrix at = draw(kLanes, 4 * 3, -4, 4).array().round();
  const Packs packs = to_packs(at);
  IndexList order = index_range(4 * kLanes);
  random.shuffle(order);
  const std::vector<Key> rows(order.begin(), order.end());
  for (const Index groups : {0, 1, 4}) {
    for (const Key before : {0, 13, 32}) {
      for (const Key worst : {key(0, 0), key(11, 9), std::numeric_limits<Key>::max()}) {
        std::vector<Key> expected;
        for (Index i = 0; i < groups * kLanes; ++i) {
          double distance = 0;
          for (Index k = 0; k < 3; ++k) {
            distance +=
                std::min(std::pow(at(i % kLanes, i / kLanes * 3 + k) - query[k], 2), caps[k]);
          }
          if (rows[i] < before && key(distance, rows[i]) < worst)
            expected.push_back(key(distance, rows[i]));
        }
        for (const Primitives* set : simd::available()) {
          INFO("instruction set ", std::string(set->name));
          std::vector<Key> out(rows.size());
          out.resize(set->search.nearer({packs.data(), rows.data(), groups, 3, caps.data()},
                                        query.data(), before, worst, out.data()));
          CHECK(out == expected);
        }
      }
    }
  }
}

TEST("keys are sorted as std::sort sorts them") {
  for (const Index size : kSizes) {
    std::vector<Key> keys(size);
    for (Index i = 0; i < size; ++i) keys[i] = (static_cast<Key>(9 * random.uniform()) << 59) + i;
    std::vector<Key> expected = keys;
    std::sort(expected.begin(), expected.end());
    keys.resize((size + 31) / 32 * 32);
    for (const Primitives* set : simd::available()) {
      INFO(size, " keys, instruction set ", std::string(set->name));
      std::vector<Key> out(keys.size());
      set->search.sort(std::vector<Key>(keys).data(), size, out.data());
      out.resize(size);
      CHECK(out == expected);
    }
  }
}

}  // namespace
}  // namespace bayeskern
