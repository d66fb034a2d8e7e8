#!/usr/bin/env bash
# Installs what is missing, builds, and runs gpu-tidy with the given arguments, or on examples/.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/scripts/install-deps.sh"
"$root/scripts/build.sh" gpu-tidy
if (($# == 0)); then
  cd "$root"
  set -- examples
fi
exec "$root/build/bin/gpu-tidy" "$@"
