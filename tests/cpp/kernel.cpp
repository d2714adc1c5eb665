#include "kernel/composite.h"
#include "kernel/constant.h"
#include "kernel/dot_product.h"
#include "kernel/spline.h"
#include "kernel/stationary.h"
#include "kernel/symbols.h"
#include "support.h"

namespace bayeskern {
namespace {

// A kernel of two columns, as the core makes it and as its formula, from hyperparameters p.
struct Case {
  std::string name;
  std::vector<double> parameters;
  std::function<KernelPointer(const NumericInputs& inputs, const Vector& p)> make;
  std::function<double(const Vector& x, const Vector& z, const Vector& p)> formula;
};

// The squared distance, in a lengthscale for each column.
double square(const Vector& x, const Vector& z, double first, double second) {
  return std::pow((x[0] - z[0]) / first, 2) + std::pow((x[1] - z[1]) / second, 2);
}

template <typename Shape>
KernelPointer stationary(const NumericInputs& inputs, Shape profile, const Vector& lengthscales,
                         double variance, Index codes = 0) {
  return std::make_shared<StationaryKernel>(
      Distances(inputs, codes), std::make_unique<Shape>(profile), lengthscales, variance);
}

std::vector<Case> simple_cases() {
  using In = const NumericInputs&;
  using V = const Vector&;
  return {
      {"Gaussian",
       {0.7, 1.3},
       [](In in, V p) { return stationary(in, GaussianProfile(), p.head(1), p[1]); },
       [](V x, V z, V p) { return p[1] * std::exp(-square(x, z, p[0], p[0]) / 2); }},
      {"polynomial",
       {0.6, 0.4},
       [](In in, V p) { return std::make_shared<PolynomialKernel>(in, 3, p[0], p[1]); },
       [](V x, V z, V p) { return p[1] * std::pow(x.dot(z) + p[0], 3); }},
      {"Gaussian on a number and a category",
       {0.7, 1.3},
       [](In in, V p) { return stationary(in, GaussianProfile(), p.head(1), p[1], 1); },
       [](V x, V z, V p) {
         return p[1] *
                std::exp(-(std::pow(x[0] - z[0], 2) + 2 * (x[1] != z[1])) / (2 * p[0] * p[0]));
       }},
      {"Matern 1/2",
       {0.7, 2, 1.3},
       [](In in, V p) { return stationary(in, MaternProfile(0.5), p.head(2), p[2]); },
       [](V x, V z, V p) { return p[2] * std::exp(-std::sqrt(square(x, z, p[0], p[1]))); }},
      {"Matern 3/2",
       {0.7, 1.3},
       [](In in, V p) { return stationary(in, MaternProfile(1.5), p.head(1), p[1]); },
       [](V x, V z, V p) {
         const double a = std::sqrt(3 * square(x, z, p[0], p[0]));
         return p[1] * (1 + a) * std::exp(-a);
       }},
      {"rational quadratic",
       {0.7, 2, 1.5, 1.3},
       [](In in, V p) { return stationary(in, RationalQuadraticProfile(p[2]), p.head(2), p[3]); },
       [](V x, V z, V p) {
         return p[3] * std::pow(1 + square(x, z, p[0], p[1]) / (2 * p[2]), -p[2]);
       }},
      {"periodic",
       {0.9, 2, 1.7, 1.3},
       [](In in, V p) {
         return std::make_shared<PeriodicKernel>(in, p.head(2), vector_of({1, 0.5}), p[2], p[3]);
       },
       [](V x, V z, V p) {
         const double first = std::sin(kPi * (x[0] - z[0]) / p[2]) / p[0];
         const double second = std::sin(kPi * (x[1] - z[1]) * 0.5 / p[2]) / p[1];
         return p[3] * std::exp(-2 * (first * first + second * second));
       }},
      {"constant",
       {1.3},
       [](In in, V p) {
         return std::make_shared<ConstantKernel>(in.left.rows(), in.right.rows(), p[0]);
       },
       [](V, V, V p) { return p[0]; }},
      {"linear",
       {1.3},
       [](In in, V p) { return std::make_shared<LinearKernel>(in, p[0]); },
       [](V x, V z, V p) { return p[0] * x.dot(z); }},
      {"sigmoid",
       {0.5, 0.2, 1.3},
       [](In in, V p) { return std::make_shared<SigmoidKernel>(in, p[0], p[1], p[2]); },
       [](V x, V z, V p) { return p[2] * std::tanh(p[0] * x.dot(z) + p[1]); }},
      {"spline",
       {1.3},
       [](In in, V p) { return std::make_shared<SplineKernel>(in, p[0]); },
       [](V x, V z, V p) {
         const auto column = [](double a, double b) {
           const double m = std::min(a, b);
           return 1 + a * b + a * b * m - (a + b) * m * m / 2 + m * m * m / 3;
         };
         return p[0] * column(x[0], z[0]) * column(x[1], z[1]);
       }},
  };
}

// From two kernels that have two hyperparameters each.
std::vector<Case> composite_cases(const Case& a, const Case& b) {
  using In = const NumericInputs&;
  using V = const Vector&;
  const auto parts = [=](In in, V p) {
    return std::vector{a.make(in, p.head(2)), b.make(in, p.tail(2))};
  };
  const std::vector<double> both{0.7, 1.3, 0.6, 0.4};
  return {
      {"sum", both, [=](In in, V p) { return make_sum(parts(in, p)); },
       [=](V x, V z, V p) { return a.formula(x, z, p.head(2)) + b.formula(x, z, p.tail(2)); }},
      {"product", both, [=](In in, V p) { return make_product(parts(in, p)); },
       [=](V x, V z, V p) { return a.formula(x, z, p.head(2)) * b.formula(x, z, p.tail(2)); }},
      {"power", a.parameters, [=](In in, V p) { return make_power(a.make(in, p), 5); },
       [=](V x, V z, V p) { return std::pow(a.formula(x, z, p), 5); }},
      {"exponential", a.parameters, [=](In in, V p) { return make_exponential(a.make(in, p)); },
       [=](V x, V z, V p) { return std::exp(a.formula(x, z, p)); }},
      {"modulated", a.parameters,
       [=](In in, V p) {
         return make_modulated(a.make(in, p), {in.left.col(0), in.right.col(0)});
       },
       [=](V x, V z, V p) { return x[0] * a.formula(x, z, p) * z[0]; }},
      {"normalised", b.parameters,
       [=](In in, V p) {
         const auto amplitudes = [&](const ConstMatrixMap& x) {
           return Vector(tabulate(x.rows(), 1, [&](Index i, Index) {
             return 1 / std::sqrt(b.formula(x.row(i), x.row(i), p));
           }));
         };
         return make_normalized(b.make(in, p), {amplitudes(in.left), amplitudes(in.right)},
                                b.make({in.left, in.left}, p), b.make({in.right, in.right}, p));
       },
       [=](V x, V z, V p) {
         return b.formula(x, z, p) / std::sqrt(b.formula(x, x, p) * b.formula(z, z, p));
       }},
  };
}

std::vector<Case> all_cases() {
  std::vector<Case> cases = simple_cases();
  for (const Case& composite : composite_cases(cases[0], cases[1])) cases.push_back(composite);
  return cases;
}

// The second column is whole, so that it can be a category's code.
Matrix draw_inputs(Fixture& fixture, Index rows) {
  Matrix inputs = fixture.draw(rows, 2, 0, 2);
  inputs.col(1) = inputs.col(1).array().round();
  return inputs;
}

TEST("each kernel follows its formula, and its gradient follows finite differences") {
  const Matrix left = draw_inputs(*this, 12);
  Matrix right = draw_inputs(*this, 7);
  right.row(2) = left.row(3);
  const IndexList columns{6, 2, 0, 2};
  for (const Case& kernel : all_cases()) {
    for (const IndexList& rows : {index_range(9, 2), IndexList{11, 3, 3, 0, 5}}) {
      INFO(kernel.name);
      const auto values = [&](const Vector& p) {
        return tabulate(length(rows), length(columns), [&](Index i, Index j) {
          return kernel.formula(left.row(rows[i]), right.row(columns[j]), p);
        });
      };
      const Vector p = vector_of(kernel.parameters);
      const KernelPointer made = kernel.make({view(left), view(right)}, p);
      CHECK(error(made->evaluate(context, rows, columns), values(p)) < 1e-13);
      Matrix taller = Matrix::Zero(length(rows) + 1, length(columns));
      made->block(context, rows, columns, taller.topRows(length(rows)));
      CHECK(error(taller.topRows(length(rows)), values(p)) < 1e-13);
      CHECK(taller.bottomRows(1).isZero(0));

      const Matrix sensitivity = draw(length(rows), length(columns));
      const auto sum = [&](const Vector& q) { return values(q).cwiseProduct(sensitivity).sum(); };
      CHECK(made->parameter_count() == p.size());
      CHECK(error(made->gradient(context, rows, columns, sensitivity), log_gradient(sum, p)) <
            1e-7);
    }
  }
}

TEST("each kernel gives the same on eight sets at once as on each in turn") {
  constexpr Index kSize = 5;
  const Matrix inputs = draw_inputs(*this, kSize * kLanes);
  IndexList sets = index_range(inputs.rows());
  random.shuffle(sets);
  sets[1] = sets[0];
  for (const Case& kernel : all_cases()) {
    INFO(kernel.name);
    const KernelPointer made =
        kernel.make({view(inputs), view(inputs)}, vector_of(kernel.parameters));
    const Matrix sensitivities = draw(kLanes, triangle(kSize));
    Matrix values(kLanes, triangle(kSize));
    Matrix gradients(kLanes, made->parameter_count());
    for (Index lane = 0; lane < kLanes; ++lane) {
      const IndexSpan set = IndexSpan(sets).segment(lane * kSize, kSize);
      const Matrix block = made->evaluate(context, set, set);
      const Matrix sensitivity = tabulate(kSize, kSize, [&](Index i, Index j) {
        if (j > i) return 0.0;
        values(lane, triangle(i) + j) = block(i, j);
        return sensitivities(lane, triangle(i) + j);
      });
      gradients.row(lane) = made->gradient(context, set, set, sensitivity);
    }
    CHECK(error(from_packs(made->batch(kSize, false)->evaluate(context, sets)), values) < 1e-13);
    const auto batch = made->batch(kSize, true);
    CHECK(error(from_packs(batch->evaluate(context, sets)), values) < 1e-13);
    Packs out;
    batch->gradient(context, to_packs(sensitivities), out);
    CHECK(error(from_packs(out), gradients) < 1e-12);
  }
}

TEST("string kernels equal a count over all pairs of subsequences") {
  const std::vector<Sequence> words{U"", U"a", U"abab", U"banana", U"cabana"};
  SequenceInputs inputs{words, length(words)};
  inputs.sequences.insert(inputs.sequences.end(), words.begin(), words.end());
  // The sum of weight(span in x, span in z) over equal subsequences of two symbols.
  const auto count = [&](const std::function<double(double, double)>& weight) {
    return tabulate(length(words), length(words), [&](Index row, Index column) {
      const Sequence& x = words[row];
      const Sequence& z = words[column];
      double sum = 0;
      for (Index a = 0; a < length(x); ++a)
        for (Index b = a + 1; b < length(x); ++b)
          for (Index c = 0; c < length(z); ++c)
            for (Index d = c + 1; d < length(z); ++d)
              if (x[a] == z[c] && x[b] == z[d]) sum += weight(b - a + 1, d - c + 1);
      return sum;
    });
  };
  const IndexList all = index_range(length(words));
  CHECK(error(make_spectrum(inputs, 2, false, 3)->evaluate(context, all, all),
              count([](double s, double t) { return 3.0 * (s == 2 && t == 2); })) < 1e-13);

  // The second time, the values come from the kernel's store.
  const KernelPointer gapped = make_subsequence(inputs, 2, 0.5, false, 3);
  for (int time = 0; time < 2; ++time) {
    CHECK(error(gapped->evaluate(context, all, all),
                count([](double s, double t) { return 3 * std::pow(0.5, s + t); })) < 1e-13);
  }
}

}  // namespace
}  // namespace bayeskern
