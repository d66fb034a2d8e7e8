#!/bin/sh
# Runs the installed gpu-tidy for the hooks in .pre-commit-hooks.yaml.
if ! command -v gpu-tidy >/dev/null; then
  cat >&2 <<END
gpu-tidy is not installed, or not on PATH. Install its wheel, archive or .deb, which
scripts/package.sh builds in a clone of its repository.
To commit without it: SKIP=gpu-tidy,gpu-tidy-fix git commit
END
  exit 2
fi
exec gpu-tidy "$@"
