#!/usr/bin/env bash
# Times the kernels of bench/timing before and after their fixes, beside the verdicts of --measure.
# Usage: bench/timing.sh fix FOLDER, and then, on a machine with a GPU, bench/timing.sh time FOLDER.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source "$here/common.sh"
target=${TARGET:-sm_90}
mkdir -p "$2"
cd "$2"

sed -nE 's|^__global__ void (\w+).* // (.*)|\1 \2|p' "$here/timing/kernels.cu" | while read -r name check; do
  if [[ $1 == fix ]]; then
    sed -n -e '/^#define/p' -e "/ void $name(/,/^}/p" "$here/timing/kernels.cu" | tee "$name.before.cu" >"$name.after.cu"
    options=(--quiet "--checks=-*,$check" "--offload-arch=$target")
    "$tool" "${options[@]}" --measure --format=json "$name.before.cu" |
      jq -r '[.findings[] | select(.fix != "none") | .verdict] | unique | join(", ")' >"$name.verdict"
    "$tool" "${options[@]}" --fix-notes "$name.after.cu" >/dev/null 2>&1
    continue
  fi
  row="| $name | $check | $(<"$name.verdict") |"
  for side in before after; do
    nvcc -w "-arch=$target" -I. -include "$name.$side.cu" "-DNAME=$name" "$here/timing/main.cu" -o "$work/timed"
    row+=" $("$work/timed") |"
  done
  echo "$row"
done
