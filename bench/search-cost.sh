#!/usr/bin/env bash
# What the five checks that search whole kernels add to the CPU time of a run from an empty cache.
# Usage: bench/search-cost.sh ARGUMENTS OF THE RUN
set -euo pipefail
source "$(dirname "$0")/common.sh"

without=--checks=-gpu-data-race,-gpu-out-of-bounds,-gpu-wave-size,-gpu-index-overflow,-gpu-invalid-launch
# The two take turns, so that a machine whose speed drifts slows both alike.
for _ in 1 2 3; do
  for checks in "$without" --checks=; do
    rm -rf "$work/cache"
    cost "$tool" "--cache-dir=$work/cache" "$checks" "$@"
  done
done | awk '
  { side = NR % 2; if (NR <= 2 || $1 < best[side]) best[side] = $1 }
  END { printf "%.1f CPU seconds without them, %.1f with them: %+.1f%%\n", best[1], best[0], 100 * (best[0] / best[1] - 1) }'
