#!/usr/bin/env bash
# Lints Debian's rocPRIM through a few instantiations, then fixes a copy and compiles that.
set -euo pipefail
tool=$2/bin/gpu-tidy
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir include
cp -r /usr/include/rocprim include/
cat >uses.hip <<'END'
#include <rocprim/rocprim.hpp>

__global__ void collectives(float *values, unsigned *keys) {
  float items[4] = {values[0], values[1], values[2], values[3]};
  unsigned sorted[2] = {keys[threadIdx.x], keys[threadIdx.x + 256]};
  rocprim::block_scan<float, 256>().inclusive_scan(items, items);
  rocprim::block_reduce<float, 256>().reduce(items, values[threadIdx.x]);
  rocprim::block_radix_sort<unsigned, 256, 2>().sort(sorted);
  keys[threadIdx.x] = sorted[0];
}

void total(void *scratch, size_t bytes, const int *in, int *out) {
  (void)rocprim::reduce(scratch, bytes, in, out, 1024, rocprim::plus<int>());
}
END

"$tool" --format=json uses.hip -- -Iinclude >before.json
grep -q '"file": "include/rocprim/' before.json
grep -q '"check"' before.json
grep -q '"kernels_skipped": 0' before.json

"$tool" --fix-notes uses.hip -- -Iinclude >/dev/null 2>fix.log
tail -n 2 fix.log
if grep 'left out' fix.log; then exit 1; fi
"$tool" --format=json uses.hip -- -Iinclude >after.json 2>/dev/null
test "$(grep -c '"reason"' after.json)" = "$(grep -c '"reason"' before.json)"
