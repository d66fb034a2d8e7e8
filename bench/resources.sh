#!/usr/bin/env bash
# Holds --resources to the compilers: are its figures the ones that they print, and what does it cost?
# Usage: bench/resources.sh FILE... All are HIP, or all CUDA with TARGET=sm_80. FLAGS has further flags.
set -euo pipefail
source "$(dirname "$0")/common.sh"
target=${TARGET:-gfx90a}
read -ra flags <<<"${FLAGS:-}"

if [[ $target == sm_* ]]; then
  compiler=(nvcc -cubin "-arch=$target" -std=c++17 --extended-lambda --expt-relaxed-constexpr -w -Xptxas=-v)
  fields='.vector_registers, .spill_store_bytes, .scratch_bytes, .shared_bytes'
  reader='function before(word,  i) { for (i = 2; i <= NF; i++) if (index($i, word) == 1) return $(i - 2); return 0 }
    /Compiling entry/ { split($0, quoted, "\047"); name = quoted[2]; frame = "" }
    /stack frame/ && frame == "" { frame = $1; spills = $5 }
    /Used .* registers/ { print name, $5, spills, frame, before("smem") }'
else
  compiler=(clang++-22 "${hip_flags[@]}" --offloadlib -mcode-object-version=5 -O3 -S -w -Rpass-analysis=kernel-resource-usage
    "--rocm-device-lib-path=${HIP_DEVICE_LIB_PATH:-/usr/lib/x86_64-linux-gnu/amdgcn/bitcode}")
  compiler=("${compiler[@]/gfx90a/$target}")
  # Without this, Clang 22 leaves each of HIP 5's barriers as a call, and has no figures.
  compiler+=(-idirafter "$(dirname "$0")/../lib/frontend/builtin" -include gpu-tidy/hip_prelude.h)
  fields='.vector_registers, .accumulation_registers // 0, .scalar_registers, .spilled_registers, .scratch_bytes, .shared_bytes'
  reader='/remark:/ { value = $(NF - 1) }
    /Function Name:/ { name = value; accumulation = 0 } / VGPRs:/ { vector = value } / AGPRs:/ { accumulation = value }
    /SGPRs:/ { scalar = value } /SGPRs Spill/ { spills = value } /VGPRs Spill/ { spills += value } /ScratchSize/ { scratch = value }
    /LDS Size/ { print name, vector, accumulation, scalar, spills, scratch, value }'
fi

# The compilers name private functions differently.
by_name() { while read -r symbol figures; do echo " $(c++filt -p "$symbol" | tr -d ' ')|$figures"; done; }

files=()
compiling=0
for file in "$@"; do
  TIMEFORMAT='%3U %3S'
  seconds=$({ time "${compiler[@]}" "${flags[@]}" -o "$work/out" "$file" >"$work/log" 2>&1; } 2>&1) || continue
  files+=("$file")
  compiling=$(awk -v sum="$compiling" '{ print sum + $1 + $2 }' <<<"$seconds")
  awk "$reader" "$work/log" | by_name >>"$work/theirs"
done

survey=("$tool" --resources "--offload-arch=$target" "--cache-dir=$work/cache" --format=json "${files[@]}" -- "${flags[@]}")
read -r cold _ < <(cost "${survey[@]}")
read -r warm _ < <(cost "${survey[@]}")
{ "${survey[@]}" 2>/dev/null || true; } >"$work/json"
jq -r ".kernels[] | select(.vector_registers) | [.symbol, $fields] | join(\" \")" "$work/json" | by_name >"$work/ours"
grep -vxFf "$work/theirs" "$work/ours" >"$work/different" || true
while IFS='|' read -r name figures; do
  echo "differs:$name: $figures against $(grep -F -- "$name|" "$work/theirs" | cut -d'|' -f2 | paste -sd,)"
done <"$work/different"
jq -r '.kernels[] | select(.reason and .symbol) | "no figures: \(.file) \(.name): \(.reason)"' "$work/json"

awk -v files="${#files[@]}" -v given=$# -v kernels="$(wc -l <"$work/ours")" -v different="$(wc -l <"$work/different")" \
  -v compiling="$compiling" -v cold="$cold" -v warm="$warm" 'BEGIN {
  printf "The compiler takes %d of %d files, in %.1f CPU seconds. Of %d kernels, %d have its figures.\n", files, given, compiling, kernels, kernels - different
  printf "--resources costs %.2f times that from an empty cache, and %.1f%% for unchanged files.\n", cold / compiling, 100 * warm / compiling }'
