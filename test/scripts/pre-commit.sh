#!/usr/bin/env bash
# Both hooks, through the real pre-commit and real commits.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PRE_COMMIT_HOME=$work/home GIT_CONFIG_GLOBAL=$work/gitconfig
git config --global user.name test
git config --global user.email test@example.invalid
git config --global init.defaultBranch main
bare_path=/usr/bin:/bin
export PATH=$2/bin:$bare_path

mkdir -p "$work/hooks/packaging"
cp "$1/.pre-commit-hooks.yaml" "$work/hooks"
cp "$1/packaging/pre-commit-hook.sh" "$work/hooks/packaging"
(cd "$work/hooks" && git init -q && git add . && git commit -qm hooks && git tag v1)

git init -q "$work/project"
cd "$work/project"
use_hook() {
  echo "repos: [{repo: '$work/hooks', rev: v1, hooks: [{id: $1}]}]" >.pre-commit-config.yaml
}
commits() { git add -A && git commit -qm change >"$work/log" 2>&1; }
refuses() { if commits; then echo "expected a refusal with: $1" && exit 1; fi && grep -q -- "$1" "$work/log"; }
use_hook gpu-tidy
pre-commit install >/dev/null

echo '#include <absent.h>
int main() { return host_only(); }' >'host code.cpp'
echo '__global__ void k(float *out, float x, int n) {
  for (int i = 0; i < n; ++i)
    out[i] = sqrtf(x);
}' >remark.hip
commits

echo '__global__ void scale(Real *out, const Real *in, int n) {
  for (int i = 0; i < n; ++i)
    out[i] *= in[0];
}' >kernels.h
echo 'typedef float Real;
#include "kernels.h"' >main.hip
SKIP=gpu-tidy commits
echo '// Only the header is staged.' >>kernels.h
refuses 'kernels.h:3:15: error'
if ! PATH=$bare_path command -v gpu-tidy >/dev/null; then
  PATH=$bare_path refuses 'gpu-tidy is not installed'
fi

for suffix in hiph c; do
  echo '#include <hip/hip_runtime.h>
__global__ void k() { if (threadIdx.x < 5) __syncthreads(); }' >"other.$suffix"
  git add "other.$suffix"
  pre-commit run --files "other.$suffix" >"$work/log" || true
  grep -q "other.$suffix:2:.*gpu-divergent-barrier" "$work/log"
  git rm -qf "other.$suffix"
done

use_hook gpu-tidy-fix
echo '// Changed.' >>remark.hip
commits
if grep -q sqrt_x remark.hip; then
  echo "a remark was fixed" && exit 1
fi
echo '__global__ void k(float *out, const float *in, int n, int pitch) {
  for (int i = 0; i < n; ++i)
    if (i != 3)
      out[i] = in[i * pitch];
}' >warning.hip
refuses 'files were modified by this hook'
grep -q in_offset warning.hip
commits
