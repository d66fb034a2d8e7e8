#!/usr/bin/env bash
# Fixes random kernels with every check, and runs each on the CPU before and after.
# Usage: scripts/fuzz-fixes.sh [KERNELS [FIRST_SEED]]. Each seed makes 25 kernels.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/scripts/install-deps.sh" --tests
"$root/scripts/build.sh" gpu-tidy-tests
GPU_TIDY_KERNELS=${1:-2000} GPU_TIDY_SEED=${2:-1} \
  exec "$root/build/bin/gpu-tidy-tests" "fixes of random kernels change no result"
