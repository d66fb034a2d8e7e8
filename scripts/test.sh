#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test. Arguments go to CTest.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/scripts/install-deps.sh" --tests
"$root/scripts/build.sh"
exec ctest --test-dir "$root/build" --parallel "$(nproc)" --output-on-failure "$@"
