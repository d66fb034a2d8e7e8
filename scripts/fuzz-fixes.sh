#!/usr/bin/env bash
# Fixes random kernels with every check, and runs each on the CPU before and after.
# Usage: scripts/fuzz-fixes.sh [KERNELS [FIRST_SEED]]. Each seed makes one kernel.
# GPU_TIDY_BINARY is the full path of another gpu-tidy to test.
# GPU_TIDY_TESTS is that of a test program to use, so that nothing is built.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
kernels=${1:-2000}
first=${2:-0}
export GPU_TIDY_ASSERTIONS=1

if [[ -z ${GPU_TIDY_TESTS:-} ]]; then
  "$root/scripts/install-deps.sh" --tests
  "$root/scripts/build.sh" gpu-tidy-tests
fi
tests=${GPU_TIDY_TESTS:-${GPU_TIDY_BUILD:-$root/build}/bin/gpu-tidy-tests}
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# Small shares keep every core busy to the end, and an error that stops one loses little.
share=200
status=0
for ((offset = 0; offset < kernels; offset += share)); do
  echo "$((first + offset)) $((kernels - offset < share ? kernels - offset : share))"
done | xargs -P "$(nproc)" -L 1 bash -c '
  GPU_TIDY_SEED=$2 GPU_TIDY_KERNELS=$3 "$0" "fixes of random kernels change no result" \
    >"$1/$2" 2>&1 || { flock "$1" cat "$1/$2"; exit 1; }' "$tests" "$logs" || status=1

cat "$logs"/* | awk '
  /^Of [0-9]+ kernels, / { kernels += $2; safe += $4; assumed += $10; failed += $13 }
  END {
    printf "Of %d kernels, %d ran changed by --fix and %d by --fix-notes; %d failed\n",
      kernels, safe, assumed, failed
  }'
((status == 0)) || echo "The run failed: see above for a wrong fix, a crash or too few fixes." >&2
exit "$status"
