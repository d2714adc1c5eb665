#!/usr/bin/env bash
# Usage: tools/check.sh [STEP...]
#
# Checks all but the R tests, which tools/test.R runs. With no STEP, all of these run:
#   layout     src/Makevars lists every file, and the core includes no R header
#   layers     R files and C++ folders use only their own layer and those below
#   style      clang-format would change nothing
#   generated  man/, NAMESPACE and the RcppExports files are current
#   lint       lintr finds nothing
#   warnings   the C++ compiles without a warning
#   core       the unit tests of the C++ core pass; tests/cpp/Makefile says what they need
#   tidy       clang-tidy finds nothing
#   package    R CMD check is clean
#
# Fixers, which change files:
#   format     runs clang-format
#   document   regenerates man/, NAMESPACE and the RcppExports files
#
# JOBS sets how many compilers run at once.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly checks=(layout layers style generated lint warnings core tidy package)
readonly jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
export MAKEFLAGS=${MAKEFLAGS:--j$jobs}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "$1" >&2
  return 1
}

own_cpp() {
  find src \( -name '*.cpp' -o -name '*.h' \) ! -name RcppExports.cpp | sort
}

formatted_cpp() {
  own_cpp
  ls tests/cpp/*.cpp tests/cpp/*.h
}

# Prints the words of a variable in src/Makevars, one a line.
makevars() {
  printf 'show:\n\t@printf "%%s\\n" $(%s)\n' "$1" | MAKEFLAGS='' make -s -f src/Makevars -f - show
}

# Prints the package's compiler flags, one a line. Others' headers count as the system's.
compiler_flags() {
  printf '%s\n' -std=c++17 "-I$PWD/src"
  makevars PKG_CPPFLAGS
  Rscript -e 'linked <- file.path(find.package(c("Rcpp", "RcppEigen")), "include")' \
    -e 'writeLines(paste0("-isystem", c(R.home("include"), linked)))'
}

# Runs a command on each file named on standard input, several at once, with the flags last.
for_each_source() {
  local flags
  mapfile -t flags < <(compiler_flags)
  xargs -P "$jobs" -I '{}' "$@" "${flags[@]}"
}

# Joins the sources of each folder, so that Eigen is parsed once for them, and prints the paths.
# Clang's analyser looks inside included sources only from a file named UnifiedSource*.
unified_sources() {
  local source folder
  for source in $(own_cpp | grep '\.cpp$'); do
    folder=$(dirname "$source" | tr / -)
    echo "#include \"$PWD/$source\"" >>"$scratch/UnifiedSource-$folder.cpp"
  done
  ls -S "$scratch"/UnifiedSource-*.cpp
}

regenerate() {
  Rscript -e 'invisible(Rcpp::compileAttributes())' -e 'roxygen2::roxygenise(load_code = "source")'
}

step_layout() {
  diff <(cd src && find . -name '*.cpp' -o -name '*.h' | sed 's|^\./||; s/\.cpp$/.o/' | sort) \
    <({ makevars OBJECTS && makevars HEADERS; } | sort) ||
    fail "src/Makevars omits the files marked <, and lists the absent ones marked >."
  if grep -rnE '#\s*include\s*[<"](\.\./)*(Rcpp|R\.h|R_ext/|R[a-z]+\.h|r_[a-z_]+\.h)' src/*/; then
    fail "Only the bindings, directly in src/, may include R's headers."
  fi
}

step_layers() {
  Rscript tools/layers.R
}

step_style() {
  formatted_cpp | xargs clang-format --dry-run --Werror || fail "Run tools/check.sh format."
}

step_generated() {
  local copy=$scratch/generated part
  mkdir "$copy"
  cp -R DESCRIPTION NAMESPACE R man src "$copy"
  (cd "$copy" && regenerate)
  for part in NAMESPACE man R/RcppExports.R src/RcppExports.cpp; do
    diff -ru "$part" "$copy/$part" || fail "Run tools/check.sh document."
  done
}

step_lint() {
  Rscript tools/lint.R
}

# File by file and optimised, as in a real build: some warnings come from the optimiser. The core
# is compiled by its unit tests, which keep the objects, and so only the bindings are left.
step_warnings() {
  make -s -C tests/cpp build/run
  own_cpp | grep '^src/[^/]*\.cpp$' |
    for_each_source "${CXX:-g++}" -c '{}' -o /dev/null -O2 -DNDEBUG -Wall -Wextra -Wpedantic -Werror
}

step_core() {
  make -s -C tests/cpp
}

# Eigen's assertions stay on, because they tell the analyser which paths cannot happen.
step_tidy() {
  unified_sources | for_each_source clang-tidy --quiet --config-file=.clang-tidy '{}' --
}

# Suggested packages may be absent, which is worth a note and no more. The installed size is taken
# without the core's local symbols; the global ones stay, since the check reads them.
step_package() {
  local root=$PWD
  export R_MAKEVARS_SITE=$root/tools/flags.mk _R_CHECK_FORCE_SUGGESTS_=false
  cd "$scratch"
  R CMD build --no-manual "$root"
  R_STRIP_SHARED_LIB='strip -x' \
    R CMD check --no-manual --no-tests --install-args=--strip bayeskern_*.tar.gz
  if grep -E '^\* .* (NOTE|WARNING|ERROR)$|^ (NOTE|WARNING|ERROR)$' bayeskern.Rcheck/00check.log |
    grep -vx '\* checking package dependencies \.\.\. NOTE'; then
    fail "R CMD check is not clean."
  fi
}

step_format() {
  formatted_cpp | xargs clang-format -i
}

step_document() {
  regenerate
}

(($# > 0)) || set -- "${checks[@]}"
for step; do
  declare -F "step_$step" >/dev/null ||
    fail "There is no step '$step'. Choose from: ${checks[*]} format document."
done

# A step stops at its first failure, but the later steps still run.
failed=()
for step; do
  echo "== $step (at $SECONDS s)"
  set +e
  (
    set -e
    "step_$step"
  )
  (($? == 0)) || failed+=("$step")
  set -e
done

if ((${#failed[@]} > 0)); then
  echo "Failed: ${failed[*]}"
  exit 1
fi
