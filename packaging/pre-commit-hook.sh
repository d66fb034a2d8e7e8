#!/bin/sh
# Runs the installed gpu-tidy for the hooks in .pre-commit-hooks.yaml.
if ! command -v gpu-tidy >/dev/null; then
  cat >&2 <<END
gpu-tidy is not installed, or not on PATH. In a clone of its repository, run:
  scripts/install-deps.sh && scripts/build.sh && sudo cmake --install build
Or install its .deb. To commit without it: SKIP=gpu-tidy,gpu-tidy-fix git commit
END
  exit 2
fi
exec gpu-tidy "$@"
