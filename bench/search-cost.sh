#!/usr/bin/env bash
# What the five checks that search whole kernels add to the CPU time of a run from an empty cache.
# Both figures are of one run, since a machine's speed can drift by more than they differ.
# Usage: bench/search-cost.sh ARGUMENTS OF THE RUN
set -euo pipefail
source "$(dirname "$0")/common.sh"

total=$(cost bash -c '"${@:2}" 2>"$1"' - "$work/said" "$tool" "--cache-dir=$work/cache" -j1 --enable-check-profile "$@")
awk -v total="${total% *}" '
  / s  gpu-(data-race|out-of-bounds|wave-size|index-overflow|invalid-launch)$/ { searches += $1 }
  END { printf "%.1f of %.1f CPU seconds: they add %.1f%%\n", searches, total, 100 * searches / (total - searches) }' "$work/said"
