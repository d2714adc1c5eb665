#pragma once

// Rcpp includes a file of this name at the top of RcppExports.cpp, which would otherwise read all
// of Eigen with its warnings on: see core/eigen.h.
#pragma GCC system_header

#include <RcppEigen.h>
