#!/usr/bin/env bash
# The contents of the .deb, used from another folder: the programs, the man page, the completion
# and the CMake package.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

dpkg-deb --field "$2"/test-packages/*.deb Depends | grep 'libclang-common-22-dev' | grep -q libyaml-cpp
dpkg-deb --extract "$2"/test-packages/*.deb root
export PATH=$work/root/usr/bin:$PATH

mkdir -p 'project/some headers'
echo '#define COUNT 4' >'project/some headers/count.h'
echo '#ifdef __HIP__
static __global__ void shared(float *out) { out[threadIdx.x * 64] = 0; }
#endif' >project/shared.h
echo '#include <count.h>
#include "shared.h"
#ifdef __HIP__
__global__ void k(float *out) { for (int i = 0; i < COUNT; ++i) out[i * i] = 0; }
#endif' >project/kernel.cpp
echo '#include "shared.h"
int main() {}' >project/main.cpp
cp "$1/examples/normalize.hip" .
gpu-tidy --sdk=none normalize.hip >log 2>&1
grep -q 'warning: .*gpu-loop-invariant' log
gpu-clangd --check=normalize.hip --check-locations=false --log=verbose >log 2>&1
grep -q 'All checks completed, 0 errors' log

man -l root/usr/share/man/man1/gpu-tidy.1 >log
grep -q -- --fix-notes log

# shellcheck source=/dev/null
source root/usr/share/bash-completion/completions/gpu-tidy
completes() {
  local expected=$1
  COMP_WORDS=(gpu-tidy "${@:2}") COMP_CWORD=$(($# - 1))
  _gpu_tidy gpu-tidy
  [[ ${COMPREPLY[*]} == "$expected" ]]
}
completes --fix-notes --fix-n
completes sarif --format = s
completes gpu-loop-invariant --explain gpu-loop-i

cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(user CXX)
find_package(gpu-tidy REQUIRED)
add_executable(app main.cpp kernel.cpp)
target_include_directories(app PRIVATE "some headers")
gpu_tidy_add_target(app)
END
for generator in Ninja 'Unix Makefiles'; do
  lint() { cmake --build "build-$generator" --target gpu-tidy >log; }
  cmake -S project -B "build-$generator" -G "$generator" -DCMAKE_PREFIX_PATH="$work/root/usr" >/dev/null
  lint
  grep -q 'trip count of' log
  [[ $(grep -c 'shared.h.*gpu-uncoalesced-access' log) == 1 ]]
  lint
  if grep Linting log; then exit 1; fi
  touch 'project/some headers/count.h'
  lint
  [[ $(grep -o 'Linting .*' log) == 'Linting kernel.cpp' ]]
  echo "Checks: '-*,gpu-bank-conflict'" >project/.gpu-tidy
  lint
  grep -q 'Linting kernel.cpp' log
  if grep 'trip count of' log; then exit 1; fi
  rm project/.gpu-tidy
  lint
  grep -q 'trip count of' log
done
