#!/usr/bin/env bash
# Without LLVM 22, configuring says what to install.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if cmake -S "$1" -B "$work/build" -DLLVM22_ROOT="$work/absent" >"$work/log" 2>&1; then exit 1; fi
grep -q 'needs LLVM 22' "$work/log"
