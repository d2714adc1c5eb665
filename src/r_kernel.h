#pragma once

#include <map>
#include <string>
#include <vector>

#include "r_convert.h"

namespace bayeskern::r {

// One list from bind_kernel() or bind_basis(). Nothing in it is coerced, so what is read is a view
// of memory that R protects.
class Bound {
 public:
  explicit Bound(SEXP list, int depth = 0) : list_(as_list(list)), depth_(depth) {
    constexpr int kMostDepth = 200;  // Each level is a recursive call, and the stack is finite.
    require(depth < kMostDepth, "A kernel is nested too deeply.");
  }

  static Rcpp::List as_list(SEXP list) {
    require(TYPEOF(list) == VECSXP, "Expected a list.");
    return list;
  }

  SEXP operator[](const char* name) const { return list_[name]; }
  bool has(const char* name) const { return list_.containsElementNamed(name); }
  double number(const char* name) const { return Rcpp::as<double>((*this)[name]); }
  bool flag(const char* name) const { return Rcpp::as<bool>((*this)[name]); }
  Vector vector(const char* name) const { return view_vector((*this)[name]); }
  ConstMatrixMap matrix(const char* name) const { return view_matrix((*this)[name]); }
  Rcpp::List list(const char* name) const { return as_list((*this)[name]); }
  double variance() const { return number("variance"); }

  int count(const char* name, int least) const {
    const int value = Rcpp::as<int>((*this)[name]);
    require(value >= least, "A count is out of range.");
    return value;
  }

  KernelPointer kernel() const;
  std::vector<KernelPointer> parts() const;

 private:
  Rcpp::List list_;
  int depth_;
};

// For each `type` of bound list, what builds it.
using Builders = std::map<std::string, KernelPointer (*)(const Bound&)>;

Builders structured_builders();

}  // namespace bayeskern::r
