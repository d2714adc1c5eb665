#include "likelihood/scalar.h"
#include "support.h"

namespace bayeskern {
namespace {

constexpr double kTrials = 40;

double logistic(double f) { return 1 / (1 + std::exp(-f)); }
double phi(double f) { return std::erfc(-f / std::sqrt(2)) / 2; }
double log_beta(double a, double b) { return std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b); }
double log_choose(double n, double k) { return -std::log(n + 1) - log_beta(k + 1, n - k + 1); }

// A family with one latent function, some outcomes, and log p(y | f) as a textbook has it.
struct Case {
  Family family;
  std::vector<double> outcomes;
  std::function<double(double y, double f)> log_density;
  double censoring = 0;
};

// The sum over the number of gamma variables, at a dispersion of 0.8.
double tweedie_log_density(double y, double f, double power) {
  const double rate = std::exp((2 - power) * f) / (0.8 * (2 - power));
  const double scale = 0.8 * (power - 1) * std::exp((power - 1) * f);
  if (y == 0) return -rate;
  const Vector logs = tabulate(2000, 1, [&](Index row, Index) {
    const double count = static_cast<double>(row) + 1;
    const double shape = count * (2 - power) / (power - 1);
    return count * std::log(rate) - std::lgamma(count + 1) + shape * std::log(y / scale) -
           std::lgamma(shape);
  });
  return std::log((logs.array() - logs.maxCoeff()).exp().sum() / y) + logs.maxCoeff() - rate -
         y / scale;
}

std::vector<Case> cases() {
  using std::exp, std::lgamma, std::log;
  return {
      {make_family("gaussian", {2}),
       {-1, 3},
       [](double y, double f) { return -(y - f) * (y - f) / 8 - log(8 * kPi) / 2; }},
      {make_family("logit"),
       {1, 2},
       [](double y, double f) { return log(logistic(y == 2 ? f : -f)); }},
      {make_family("probit"), {1, 2}, [](double y, double f) { return log(phi(y == 2 ? f : -f)); }},
      {make_family("poisson"),
       {0, 3, 45, 2000},
       [](double y, double f) { return y * f - exp(f) - lgamma(y + 1); }},
      {make_family("negbin", {2.5}),
       {0, 3, 45},
       [](double y, double f) {
         return log_choose(y + 1.5, y) + y * f + 2.5 * log(2.5) - (y + 2.5) * log(2.5 + exp(f));
       }},
      {make_family("gamma", {2.5}),
       {0.2, 3},
       [](double y, double f) {
         return 2.5 * (log(2.5) - f - y / exp(f)) + 1.5 * log(y) - lgamma(2.5);
       }},
      {make_family("student", {0.8, 4}),
       {-1, 6},
       [](double y, double f) {
         return -2.5 * log(1 + std::pow((y - f) / 0.8, 2) / 4) - log(0.8 * 2) - log_beta(0.5, 2);
       }},
      {make_family("tweedie", {std::sqrt(4) / 0.8, 1.5, 4}),
       {0, 0.01, 3, 900},
       [](double y, double f) { return tweedie_log_density(y, f, 1.5); }},
      {make_family("tweedie", {1 / 0.8, 1.05, 1}),
       {0, 0.3, 12},
       [](double y, double f) { return tweedie_log_density(y, f, 1.05); }},
      {make_family("censored", {2}),
       {-1, 3},
       [](double y, double f) { return -(y - f) * (y - f) / 8 - log(8 * kPi) / 2; }},
      {make_family("censored", {2}),
       {-1, 3},
       [](double y, double f) { return log(phi((f - y) / 2)); },
       HUGE_VAL},
      {make_family("censored", {2}),
       {-1, 3},
       [](double y, double f) { return log(phi((y - f) / 2)); },
       -HUGE_VAL},
      {make_family("censored", {2}),
       {-1, 1},
       [](double y, double f) { return log(phi((y + 1.5 - f) / 2) - phi((y - f) / 2)); },
       1.5},
      {make_family("binomial", {}, "probit"),
       {0, 17, kTrials},
       [](double y, double f) {
         return log_choose(kTrials, y) + y * log(phi(f)) + (kTrials - y) * log(phi(-f));
       }},
      {make_family("betabinomial", {6}, "logit"),
       {0, 2, 17, kTrials},
       [](double y, double f) {
         const double a = 6 * logistic(f);
         const double b = 6 * logistic(-f);
         return log_choose(kTrials, y) + log_beta(a + y, b + kTrials - y) - log_beta(a, b);
       }},
      {make_family("ordinal", {exp(-0.5), 1.5}, "logit"),
       {1, 2, 3},
       [](double y, double f) {
         const double cuts[] = {-HUGE_VAL, -0.5, 1, HUGE_VAL};
         const auto k = static_cast<int>(y);
         return log(logistic(cuts[k] - f) - logistic(cuts[k - 1] - f));
       }},
  };
}

// One row that counts twice.
Response one_row(const Family& family, double y, double offset = 0, double censoring = 0) {
  Response::Columns columns = plain_columns(vector_of({y}));
  columns.counts[0] = 2;
  columns.trials[0] = kTrials;
  columns.offset[0] = offset;
  columns.censoring[0] = censoring;
  return {columns, family};
}

// E[g(f)] for a normal f, by a fine trapezoid rule.
double normal_mean(const std::function<double(double)>& g, double mean, double variance) {
  constexpr double kStep = 0.02;
  double sum = 0;
  for (double z = -9; z < 9; z += kStep)
    sum += g(mean + z * std::sqrt(variance)) * std::exp(-z * z / 2);
  return sum * kStep / std::sqrt(2 * kPi);
}

TEST("each family has the textbook's density, and three derivatives that follow from it") {
  for (const Case& example : cases()) {
    for (const double y : example.outcomes) {
      const Response response = one_row(example.family, y, 0.3, example.censoring);
      const auto& likelihood = dynamic_cast<const ScalarLikelihood&>(response.likelihood());
      const auto at = [&](double f) { return likelihood.at(response.rows()[0], f); };
      for (const double f : {-6.0, -0.7, 0.0, 0.25, 2.0, 7.5}) {
        INFO(example.family.name, " at y = ", y, ", f = ", f);
        const LogDensity here = at(f);
        CHECK(error(here.value + response.log_peak() / 2, example.log_density(y, f)) < 1e-10);
        CHECK(error(here.slope, derivative([&](double g) { return at(g).value; }, f)) < 1e-7);
        CHECK(error(here.curvature, -derivative([&](double g) { return at(g).slope; }, f)) < 1e-7);
        CHECK(error(here.skew, derivative([&](double g) { return at(g).curvature; }, f)) < 1e-7);

        // The method for many rows adds the offset, applies the weight, and clips the curvature.
        Matrix both(1, 2);
        const double value = likelihood.evaluate(context, response.rows(), vector_of({f - 0.3}),
                                                 both.col(0), both.col(1));
        CHECK(error(vector_of({value, both(0), both(1)}) / 2,
                    vector_of({here.value, here.slope, std::max(here.curvature, 0.0)})) < 1e-11);
      }
      for (const double f : {-300.0, 300.0}) {
        INFO(example.family.name, " at y = ", y, ", f = ", f);
        CHECK(std::isfinite(at(f).value + at(f).slope + at(f).curvature + at(f).skew));
      }
    }
    CHECK_THROWS_AS(one_row(example.family, NAN), std::invalid_argument);
  }
}

TEST("each family's expected log density equals a fine quadrature, or is a bound on it") {
  for (const Case& example : cases()) {
    for (const double y : example.outcomes) {
      INFO(example.family.name, " at y = ", y);
      const Response response = one_row(example.family, y, 0.3, example.censoring);
      Matrix site(1, 2);
      const auto expected_log = [&](double mean) {
        return response.log_peak() +
               response.likelihood().expected_log(response.rows(), vector_of({mean}),
                                                  vector_of({0.6}), site.col(0), site.col(1));
      };
      const auto twice = [&](double f) { return 2 * example.log_density(y, f + 0.3); };
      const double slope = derivative(expected_log, 0.5);
      const double value = expected_log(0.5);
      CHECK(error(site(1) - 0.5 * site(0), slope) < 1e-6);
      if (example.family.name == "student") {
        CHECK(value < normal_mean(twice, 0.5, 0.6));
      } else {
        CHECK(error(value, normal_mean(twice, 0.5, 0.6)) < 1e-7);
        const auto by_variance = [&](double variance) { return normal_mean(twice, 0.5, variance); };
        CHECK(error(site(0), -2 * derivative(by_variance, 0.6)) < 1e-6);
      }
    }
  }
}

TEST("the tilted moments and the probabilities of two classes equal a fine quadrature") {
  for (const std::string name : {"logit", "probit"}) {
    const LikelihoodPointer likelihood = make_likelihood(make_family(name));
    const auto chance = name == "logit" ? logistic : phi;
    for (const double mean : {-4.0, 0.0, 1.5}) {
      for (const double variance : {0.01, 1.0, 50.0}) {
        INFO(name, " at mean ", mean, ", variance ", variance);
        const Vector means = vector_of({mean});
        const Vector variances = vector_of({variance});
        for (const double power : {1.0, 0.4}) {
          const auto moment = [&](int degree) {
            const auto g = [&](double f) {
              return std::pow(f - mean, degree) * std::pow(chance(-f), power);
            };
            return normal_mean(g, mean, variance);
          };
          const double shift = moment(1) / moment(0);
          const double spread = moment(2) / moment(0) - shift * shift;
          Vector slope(1);
          Vector curvature(1);
          const double value = likelihood->tilted({1}, means, variances, power, slope, curvature);
          CHECK(error(vector_of({value, slope[0], curvature[0]}),
                      vector_of({std::log(moment(0)), shift / variance,
                                 (1 - spread / variance) / variance})) < 1e-6);
        }
        Matrix classes(1, 2);
        likelihood->predictive_mean(context, means, variances, classes);
        const double second = normal_mean(chance, mean, variance);
        CHECK(error(classes.transpose(), vector_of({1 - second, second})) < 1e-6);
      }
    }
  }
}

TEST("a censored outcome's tilted moments equal a fine quadrature, in any unit") {
  for (const Case& example : cases()) {
    if (example.family.name != "censored") continue;
    for (const double unit : {1.0, 1e-8, 1e8}) {
      const LikelihoodPointer likelihood = make_likelihood(make_family("censored", {2 * unit}));
      const Outcome outcome{unit, 1, 0, example.censoring * unit};
      for (const double power : {1.0, 0.4}) {
        INFO("censoring ", example.censoring, ", unit ", unit, ", power ", power);
        const auto moment = [&](int degree) {
          const auto g = [&](double f) {
            return std::pow(f + 1, degree) * std::exp(power * example.log_density(1, f));
          };
          return normal_mean(g, -1, 3);
        };
        const double shift = moment(1) / moment(0);
        const double spread = moment(2) / moment(0) - shift * shift;
        Vector slope(1);
        Vector curvature(1);
        const double value = likelihood->tilted(
            outcome, vector_of({-unit}), vector_of({3 * unit * unit}), power, slope, curvature);
        const double peak = make_likelihood(example.family)->log_peak(outcome);
        CHECK(error(vector_of({value + power * peak, slope[0] * unit, curvature[0] * unit * unit}),
                    vector_of({std::log(moment(0)), shift / 3, (1 - spread / 3) / 3})) < 1e-6);
      }
    }
  }
}

TEST("the softmax has its formula and derivatives, even where exp(f) overflows") {
  const Response response = one_row(make_family("softmax", {}, "", 3), 2);
  const Matrix latent = draw(1, 3, -2, 2);
  const Matrix covariance = draw_positive_definite(3);
  const auto chances = [](const Matrix& f) {
    return Matrix(f.array().exp() / f.array().exp().sum());
  };
  const auto gradient = [&](const std::function<double(const Matrix&)>& of_chances) {
    return tabulate(1, 3, [&](Index, Index k) {
      const auto moved = [&](double value) {
        Matrix f = latent;
        f(k) = value;
        return 2 * of_chances(chances(f));
      };
      return derivative(moved, latent(k));
    });
  };
  const Matrix p = chances(latent);
  for (const double level : {0.0, 1000.0}) {
    const Matrix f = latent.array() + level;
    Matrix slope(1, 3);
    Matrix curvature(1, 3);
    const double value =
        response.likelihood().evaluate(context, response.rows(), f, slope, curvature);
    CHECK(error(value, 2 * std::log(p(1))) < 1e-12);
    CHECK(error(slope, gradient([](const Matrix& q) { return std::log(q(1)); })) < 1e-9);
    CHECK(error(curvature, 2 * (p - p.cwiseAbs2())) < 1e-12);
    const auto trace = [&](const Matrix& q) {
      return product(covariance, plus_diagonal(-product(q.transpose(), q), q.transpose())).trace();
    };
    const Matrix skew = response.likelihood().skew(context, response.rows(), f,
                                                   ConstMatrixMap(covariance.data(), 1, 9));
    CHECK(error(skew, gradient(trace)) < 1e-9);
  }
}

}  // namespace
}  // namespace bayeskern
