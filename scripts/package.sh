#!/usr/bin/env bash
# Builds the portable archive, the wheel and the Debian package, in build/dist or in the folder given.
# It runs on Debian, as the archive takes its headers and notices from Debian's packages.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=${GPU_TIDY_BUILD:-$root/build}
dist=$(realpath -m "${1:-$build/dist}")

"$root/scripts/install-deps.sh" --packages
"$root/scripts/build.sh" gpu-tidy gpu-clangd gpu-tidy-plugin man-page gpu-tidy-portable gpu-clangd-portable

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022
read -r _ version _ < <("$build/bin/gpu-tidy" --version)
machine=$(uname -m)
name=gpu-tidy-$version-linux-$machine
tree=$work/$name

cxx_package=$(dpkg-query -S "$(realpath "$(clang++-22 -print-file-name=libstdc++.a)")" | cut -d: -f1)
header_packages=(libc6-dev linux-libc-dev "$cxx_package")
linked_packages=(llvm-22-dev libclang-22-dev libpolly-22-dev libyaml-cpp-dev zlib1g-dev libzstd-dev libncurses-dev)

add_headers() {
  local bundle=$tree/lib/gpu-tidy gcc
  mkdir -p "$bundle/lib/clang/22"
  cp -rL "$(clang++-22 -print-resource-dir)/include" "$bundle/lib/clang/22"
  # Wheels cannot hold links.
  dpkg-query -L "${header_packages[@]}" | sed -n 's|^/\(usr/include/\)|\1|p' | sort -u |
    tar -C / -c --no-recursion --dereference --hard-dereference -T - | tar -C "$bundle" -x --no-same-owner
  # Clang knows GCC's folder, and from there the C++ library's, by this file.
  gcc=$(realpath "$(clang++-22 -print-file-name=crtbegin.o)")
  install -D -m 644 /dev/null "$bundle$gcc"
  # gpu-clangd reads the built-in headers from a disk, and writes them there when it first needs them.
  touch "$work/empty.hip"
  XDG_CACHE_HOME=$work/cache "$build/bin/gpu-clangd" --check="$work/empty.hip" --log=error
  cp -r --no-preserve=mode "$work"/cache/gpu-tidy/include-*/. "$bundle"
}

add_notices() {
  local notices=$tree/share/doc/gpu-tidy/notices package
  mkdir -p "$notices"
  cp "$root/packaging/notices.txt" "$notices/README"
  for package in "${header_packages[@]}" "${linked_packages[@]}" libclang-common-22-dev; do
    cp -L "/usr/share/doc/$package/copyright" "$notices/$package"
    dpkg-query -W -f '${Package} ${Version}, from the source package ${source:Package}\n' \
      "$package:$(dpkg --print-architecture)" >>"$notices/README"
  done
  cp -rL /usr/share/common-licenses "$notices"
}

make_wheel() {
  local wheel=$work/wheel
  local data=$wheel/gpu_tidy-$version.data info=$wheel/gpu_tidy-$version.dist-info
  mkdir -p "$data" "$info"
  cp -al "$tree" "$data/data"
  mv "$data/data/bin" "$data/scripts"
  printf '%s\n' 'Metadata-Version: 2.1' 'Name: gpu-tidy' "Version: $version" \
    'Summary: Linter for HIP and CUDA kernels' >"$info/METADATA"
  printf '%s\n' 'Wheel-Version: 1.0' 'Generator: gpu-tidy' 'Root-Is-Purelib: false' \
    "Tag: py3-none-"{manylinux2014,manylinux_2_17,musllinux_1_1}"_$machine" >"$info/WHEEL"
  /usr/bin/python3 -m wheel pack --dest-dir "$dist" "$wheel" >/dev/null
}

make_deb() {
  cpack --config "$build/CPackConfig.cmake" -B "$work/deb" >/dev/null
  mv "$work"/deb/*.deb "$dist"
}

mkdir -p "$dist"
make_deb &
deb=$!
cmake --install "$build" --component data --prefix "$tree" >/dev/null
install -D -t "$tree/bin" "$build"/portable/{gpu-tidy,gpu-clangd}
add_headers
add_notices
tar -C "$work" -czf "$dist/$name.tar.gz" --owner=0 --group=0 --sort=name "$name"
make_wheel
wait "$deb"
ls -sh "$dist"
