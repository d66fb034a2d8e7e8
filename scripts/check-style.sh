#!/usr/bin/env bash
# Runs clang-format and clang-tidy on the given C++ files, or on all. Needs a finished build.
set -euo pipefail
cd "$(dirname "$0")/.."

files=("$@")
if (($# == 0)); then
  mapfile -t files < <(find include lib checks tool test bench cmake -name '*.cpp' -o -name '*.h' -o -name '*.hpp' -o -name '*.cuh')
fi
clang-format-22 --dry-run --Werror "${files[@]}"
printf '%s\n' "${files[@]}" | grep '\.cpp$' | xargs -P "$(nproc)" -n 1 clang-tidy-22 -p build --quiet
echo "clang-format and clang-tidy found nothing in ${#files[@]} files"
