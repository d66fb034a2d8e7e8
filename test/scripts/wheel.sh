#!/usr/bin/env bash
# The wheel through pip, and through the hook that docs/integration.md gives for it.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
wheel=$(echo "$2"/test-packages/*.whl)
export PATH=/usr/bin:/bin PIP_NO_INDEX=1 PRE_COMMIT_HOME=$work/home GIT_CONFIG_GLOBAL=$work/gitconfig
git config --global user.name test
git config --global user.email test@example.invalid

git init -q "$work/project" 2>/dev/null
cd "$work/project"
cp "$1/examples/normalize.hip" .

python3 -m venv "$work/an environment"
"$work/an environment/bin/python" -m pip install -q "$wheel"
"$work/an environment/bin/gpu-tidy" normalize.hip 2>&1 | grep 'warning: .*gpu-loop-invariant'
"$work/an environment/bin/gpu-clangd" --check=normalize.hip --check-locations=false >"$work/log" 2>&1
grep -q 'an environment/lib/gpu-tidy/lib/clang' "$work/log"

# shellcheck disable=SC2016
sed -n '/^  - repo: local/,/^```/p' "$1/docs/integration.md" |
  sed -e '1i repos:' -e '$d' -e "s|<.*>|$wheel|" >.pre-commit-config.yaml
pre-commit install >/dev/null
git add -A
if git commit -qm first >"$work/log" 2>&1; then exit 1; fi
grep 'normalize.hip:7:15: error' "$work/log" || { cat "$work/log" && exit 1; }
"$work/an environment/bin/gpu-tidy" --fix-notes normalize.hip >/dev/null 2>&1
git commit -qam first
