#!/usr/bin/env bash
# How CPU time and peak memory grow when a kernel of each shape becomes 10 times larger.
# Each figure is the best of three runs.
# Usage: bench/growth.sh [SHAPE ...]
set -euo pipefail
source "$(dirname "$0")/common.sh"

head='__global__ void k(float *out, const float *in, int *idx, int n, int m) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;'
# Prints the text $2 times, with @ as the number and # as the one before.
repeat() {
  awk -v text="$1" -v count="$2" 'BEGIN { for (i = 1; i <= count; ++i) {
    line = text; gsub("@", i, line); gsub("#", i - 1, line); print line } }'
}
in_kernel() { echo "$head" && cat && echo '}'; }
in_loop() { { echo "float s = 0; int v0 = t;" "for (int i = 0; i < n; ++i) {" && cat && echo '} out[0] = s; }'; } | in_kernel | sed '$d'; }

many_kernels() { repeat "$(echo "${head/ k(/ k@(}" | tr '\n' ' ') for (int i = 0; i < n; ++i) out[i] *= in[@]; }" "$1"; }
many_loops() { repeat 'for (int i = 0; i < n; ++i) out[i * m + t] *= in[@];' "$1" | in_kernel; }
many_branches() { repeat 'if (idx[t] > @) { v0 += @; out[v0] = in[t + @]; } __syncthreads();' "$1" | in_loop; }
straight_code() { repeat 'out[t * 64 + @] = in[t * 64 + @] * 2.5f;' "$1" | in_kernel; }
long_loop() { repeat 'out[i * m + @] = in[i + @ * n] * s; s += sqrtf(in[@]);' "$1" | in_loop; }
many_totals() { repeat 'out[t + @] += in[i];' "$1" | in_loop; }
long_chain() { { repeat 'int v@ = v# / m + @;' "$1" && echo "s += in[v$1];"; } | in_loop; }
deep_expression() { { echo 's = s' && repeat ' + in[i + @] * (m / @)' $(($1 / 4)) && echo ';'; } | in_loop; }
many_exchanges() {
  { echo '__shared__ float s[65536];' && repeat 's[threadIdx.x + 256 * (@ % 256)] = in[t + @]; out[t] += s[(threadIdx.x ^ @ % 256) + 256 * ((@ + 128) % 256)]; if (@ % 64 == 0) __syncthreads();' "$1"; } | in_kernel
  echo 'void launch(float *p, int *q) { k<<<64, 256>>>(p, p, q, 1, 1); }'
}
call_chain() {
  echo '__device__ float f0(const float *in, int i) { return in[i]; }'
  repeat '__device__ float f@(const float *in, int i) { return f#(in, i + 1) * 2; }' "$1"
  echo "s += f$1(in, t);" | in_loop
}
instantiations() {
  echo "template <int N> $head for (int i = 0; i < N; ++i) out[i * m + t] *= in[N]; }"
  repeat 'template __global__ void k<@>(float *, const float *, int *, int, int);' "$1"
}

shapes=("$@")
((${#shapes[@]} > 0)) || shapes=(many_kernels many_loops many_branches straight_code long_loop many_totals
  long_chain deep_expression many_exchanges call_chain instantiations)
small=${SIZE:-400}

echo "| Shape | Seconds at $small | At $((10 * small)) | Times the time | Times the memory |"
echo "| --- | --- | --- | --- | --- |"
for shape in "${shapes[@]}"; do
  costs=()
  # The first size only fills the cache with the SDK.
  for size in 4 "$small" $((10 * small)); do
    "$shape" "$size" >"$work/$shape$size.hip"
    costs+=("$(for _ in 1 2 3; do
      rm -f "$work"/cache/*.result
      cost bash -c '"$0" "$1" "$2" 2>"$3"' "$tool" "--cache-dir=$work/cache" "$work/$shape$size.hip" "$work/said"
    done | sort -g | sed -n 1p)")
    grep -q ' analysed, 0 skipped, ' "$work/said" && ! grep -q error: "$work/said" || cat "$work/said" >&2
  done
  awk -v shape="${shape//_/ }" '{ printf "| %s | %.2f | %.2f | %.1f | %.1f |\n", shape, $3, $5, $5 / $3, $6 / $4 }' <<<"${costs[*]}"
done
