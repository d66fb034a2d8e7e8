#!/usr/bin/env bash
# Compares gpu-tidy with `clang-tidy --checks=-*,performance-*` on HIP files, one process per file.
# Usage: bench/speed.sh FOLDER [MOST_FILES]
set -euo pipefail
tool=$(cd "$(dirname "$0")/.." && pwd)/build/bin/gpu-tidy
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mapfile -t all < <(grep -rlZ --include='*.cu' --include='*.hip' --include='*.cpp' __global__ "$1" |
  xargs -0 grep -l 'hip/hip_runtime.h' | sort)
most=${2:-40}
files=()
for ((at = 0; at < most && at < ${#all[@]}; ++at)); do
  files+=("${all[${#all[@]} > most ? at * ${#all[@]} / most : at]}")
done
if ((${#files[@]} == 0)); then
  echo "$1 has no HIP file with a kernel" >&2
  exit 2
fi

flags=(-x hip --cuda-device-only --offload-arch=gfx90a -nogpulib -std=c++17 -D__AMDGCN_WAVEFRONT_SIZE=64)

# Prints the total CPU seconds and the highest peak memory in MB of a command over all files.
measure() {
  rm -f "$work/log"
  for file in "${files[@]}"; do
    # Files with errors take time too, so the exit status does not matter.
    seconds=$(bash -c 'TIMEFORMAT="%3U %3S"; time /usr/bin/time -q -f %M -o "$0" "$@" >/dev/null 2>&1' \
      "$work/memory" "$@" "$file" -- "${flags[@]}" 2>&1) || true
    echo "$seconds $(<"$work/memory")" >>"$work/log"
  done
  awk '{ cpu += $1 + $2; if ($3 > peak) peak = $3 } END { printf "%.3f %d\n", cpu, peak / 1024 }' "$work/log"
}

read -r base_cpu base_memory < <(measure clang-tidy-22 '--checks=-*,performance-*' --quiet)
row() {
  awk -v name="$1" -v cpu="$2" -v memory="$3" -v base="$base_cpu" -v base_memory="$base_memory" 'BEGIN {
    printf "| %-26s | %7.2f | %6.1f | %5d | %5.2f |\n", name, cpu, base / cpu, memory, memory / base_memory }'
}
echo "${#files[@]} files"
echo "| Run | CPU seconds | Times faster | Peak MB | Of clang-tidy's |"
echo "| --- | --- | --- | --- | --- |"
row clang-tidy "$base_cpu" "$base_memory"
for run in "gpu-tidy --no-cache" "gpu-tidy, empty cache" "gpu-tidy, warm cache"; do
  option=--cache-dir=$work/cache
  [[ $run != *--no-cache ]] || option=--no-cache
  read -r cpu memory < <(measure "$tool" "$option")
  row "$run" "$cpu" "$memory"
done
