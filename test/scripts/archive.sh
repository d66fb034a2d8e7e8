#!/usr/bin/env bash
# The portable archive as all that a root folder holds, under a name with spaces, for a user with no
# privileges and no environment.
set -euo pipefail
work=$(realpath "$(mktemp -d)")
trap 'chmod -R u+w "$work" && rm -rf "$work"' EXIT
root=$work/root
mkdir -p "$root"/{'some tools',code,cache,files}
tar -C "$root/some tools" --strip-components=1 -xf "$2"/test-packages/*.tar.gz
test -s "$root/some tools/share/doc/gpu-tidy/notices/libc6-dev"

# The tests of the protocol name their files by their paths outside.
mkdir -p "$root$work"
ln -s / "$root$root"
chmod -R a-w "$root"
chmod u+w "$root"/{code,cache,files}

enter=("$(command -v unshare)" --map-user=1000 --map-group=1000 --root="$root" --wd=/code)
inside() { env -i "${enter[@]}" "/some tools/bin/$1" "${@:2}"; }

cd "$root/code"
cp "$1"/examples/* "$1"/test/flaws/* .
echo '#include <bits/stdc++.h>
#include <sys/ioctl.h>
#include <unistd.h>
__global__ void k(std::uint8_t *p, float x) { for (int i = 0; i < 4; ++i) p[i] = std::sqrt(x); }' |
  tee libraries.hip >libraries.cu
"$2/bin/gpu-tidy" --sdk=none . >"$work/expected" 2>&1
grep -q 'libraries.cu:4:.*trip count of 4' "$work/expected"
if grep 'not found' "$work/expected"; then exit 1; fi
inside gpu-tidy . 2>&1 | diff "$work/expected" -
inside gpu-tidy --cache-dir=/cache . 2>&1 | diff "$work/expected" -
inside gpu-tidy --resources --offload-arch=gfx90a normalize.hip 2>&1 | grep gfx90a

{
  echo '#!/bin/bash'
  echo "exec env -i XDG_CACHE_HOME=/cache ${enter[*]@Q} '/some tools/bin/gpu-clangd' \"\$@\""
} >"$work/server"
chmod +x "$work/server"
TMPDIR=$root/files GPU_TIDY_SERVER=$work/server "$2/bin/gpu-tidy-tests" -# '[#ClangdTest]'

# On a machine with headers of its own, other libraries and the SDK are still found.
echo '#include <zlib.h>
#include <rocprim/rocprim.hpp>
__global__ void k(int *p) { for (int i = 0; i < Z_DEFLATED; ++i) p[i] = rocprim::lane_id(); }' >"$work/a.hip"
ln -s "$root/some tools/bin/gpu-tidy" "$work/link"
"$work/link" "$work/a.hip" 2>&1 | grep 'trip count of 8'
