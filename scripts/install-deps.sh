#!/usr/bin/env bash
# Installs the Debian packages that are missing: those for building, with --packages also those for
# packaging, and with --tests all that the tests and the project's own checks need.
set -euo pipefail

packages=(cmake ninja-build ccache g++ clang-22 lld-22 llvm-22-dev libclang-22-dev
  libclang-cpp22-dev libpolly-22-dev libyaml-cpp-dev
  zlib1g-dev libzstd-dev libncurses-dev catch2)
if (($# > 0)); then
  packages+=(dpkg-dev file python3-wheel)
fi
if [[ ${1:-} == --tests ]]; then
  packages+=(chromium clang-tidy-22 clang-format-22 clang-tools-22 clangd-22 libamdhip64-dev librocprim-dev
    rocm-device-libs libclang-rt-22-dev
    git make bsdutils pre-commit jq python3-jsonschema man-db python3-venv time)
  command -v npm >/dev/null || packages+=(npm)
fi

if ! command -v dpkg-query >/dev/null; then
  echo "This is not a Debian system, so nothing is installed. Needed: ${packages[*]}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
    missing+=("$package")
  fi
done
((${#missing[@]} > 0)) || exit 0

as_root=()
if ((EUID != 0)); then
  as_root=(sudo)
fi
echo "Installing${as_root:+ through sudo}: ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
