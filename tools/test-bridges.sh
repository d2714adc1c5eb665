#!/usr/bin/env bash
# Usage: tools/test-bridges.sh DIRECTORY
#
# Tests the bridges to other packages on a current R, which several of them need. micromamba
# installs that R in DIRECTORY, with the packages of tools/conda.txt. Later runs reuse them.
set -euo pipefail
prefix=$(realpath -m "${1:?Usage: tools/test-bridges.sh DIRECTORY}")
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Packages that were built for another R would not load.
unset R_LIBS R_LIBS_USER R_LIBS_SITE

if [[ -d $prefix/conda-meta ]]; then action=install; else action=create; fi
micromamba "$action" --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
  --file tools/conda.txt

# R CMD check passes over these examples wherever their packages are absent.
micromamba run --prefix "$prefix" Rscript tools/test.R bridge
micromamba run --prefix "$prefix" Rscript -e 'example(rvm_spec, "bayeskern")' \
  -e 'example("bayeskern-mlr3", "bayeskern")' \
  -e 'example("bayeskern-marginaleffects", "bayeskern")' >/dev/null
