#!/usr/bin/env bash
# Makes the packages that the other scripts try.
set -euo pipefail
rm -rf "$2/test-packages"
GPU_TIDY_BUILD=$2 "$1/scripts/package.sh" "$2/test-packages"
(($(stat -c %s "$2"/test-packages/*.tar.gz) < 100000000))
