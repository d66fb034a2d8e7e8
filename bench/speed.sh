#!/usr/bin/env bash
# Compares gpu-tidy with `clang-tidy --checks=-*,performance-*` on GPU sources, one process per file.
# Usage: bench/speed.sh FOLDER [MOST_FILES [all the compiler flags for both]]
# Without flags it takes only the files that have a kernel and include HIP's runtime header.
set -euo pipefail
source "$(dirname "$0")/common.sh"

sources() { find "$1" -type f \( -name '*.cu' -o -name '*.hip' -o -name '*.cpp' \) -print0; }
if (($# < 3)); then
  mapfile -t all < <(sources "$1" | xargs -0 grep -lZ __global__ | xargs -0 grep -l hip/hip_runtime.h | sort)
else
  mapfile -t -d '' all < <(sources "$1" | sort -z)
fi
most=${2:-40}
files=()
for ((at = 0; at < most && at < ${#all[@]}; ++at)); do
  files+=("${all[${#all[@]} > most ? at * ${#all[@]} / most : at]}")
done
if ((${#files[@]} == 0)); then
  echo "$1 has no HIP file with a kernel" >&2
  exit 2
fi
flags=("${@:3}")
(($# >= 3)) || flags=("${hip_flags[@]}")

# The runs take turns on each file, so that a machine whose speed drifts slows them all alike.
cache=--cache-dir=$work/cache
for file in "${files[@]}"; do
  # HeCBench's HIP programs take headers from their CUDA twins. clang-tidy stops at a missing one.
  twin=()
  [[ $file != *-hip/* ]] || twin=("-I$(dirname "${file/-hip\//-cuda/}")")
  run() { echo "$1|$(cost "${@:2}" "$file" -- "${flags[@]}" "${twin[@]}" | tr ' ' '|')"; }
  run clang-tidy clang-tidy-22 '--checks=-*,performance-*' --quiet
  run '`--no-cache`' "$tool" --no-cache
  run "New files, from an empty cache" "$tool" "$cache"
  run "Unchanged files" "$tool" "$cache"
done | awk -F '|' -v files=${#files[@]} '
  !($1 in cpu) { order[++runs] = $1 }
  { cpu[$1] += $2; if ($3 > peak[$1]) peak[$1] = $3 }
  END {
    print files " files"
    print "| Run | CPU seconds | Times faster | Peak MB | Of clang-tidy'\''s |"
    print "| --- | --- | --- | --- | --- |"
    for (at = 1; at <= runs; ++at) {
      name = order[at]
      printf "| %s | %.2f | %.1f | %d | %.2f |\n", name, cpu[name], cpu["clang-tidy"] / cpu[name],
        peak[name] / 1024, peak[name] / peak["clang-tidy"]
    }
  }'
