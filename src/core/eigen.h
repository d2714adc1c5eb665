#pragma once

// Eigen puts vector types in template arguments, for which GCC prints thousands of harmless
// warnings. R CMD check objects to switching a warning off, so Eigen is read as a system header.
// That silences whatever this file includes, and none of the package's own code.
#pragma GCC system_header

#include <Eigen/Core>
