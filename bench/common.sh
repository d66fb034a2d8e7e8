# What the benchmarks share.
tool=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/build/bin/gpu-tidy
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

hip_flags=(-x hip --cuda-device-only --offload-arch=gfx90a -nogpulib -std=c++17 -D__AMDGCN_WAVEFRONT_SIZE=64)

# Prints a command's CPU seconds and peak memory in KB, its children included.
# Files with errors take time too, so the exit status does not matter.
cost() {
  # The shell's finer clock is the inner one, so that it does not count the other's start-up.
  local seconds timed='TIMEFORMAT="%3U %3S"; time "$@" >/dev/null 2>&1'
  seconds=$(/usr/bin/time -q -f %M -o "$work/memory" bash -c "$timed" bash "$@" 2>&1) || true
  awk '{ print $1 + $2, $3 }' <<<"$seconds $(<"$work/memory")"
}
