#!/usr/bin/env bash
# Installs the missing entries of third_party/tools.txt for a stage: build (the default), test, lint, bench or fuzz.
# Debian packages are installed with apt. Everything else goes into $tools_directory, whose bin/ the Makefile puts on
# PATH and lockstep searches for tools.
set -euo pipefail

source_directory=$(cd "$(dirname "$0")/.." && pwd)
tools_directory=${XDG_DATA_HOME:-$HOME/.local/share}/lockstep/tools
PATH=$tools_directory/bin:$PATH

case ${1:-build} in
  build) stages='build' ;;
  test) stages='build|test' ;;
  lint) stages='build|test|lint' ;;
  bench) stages='build|bench' ;;
  fuzz) stages='build|fuzz' ;;
  *) echo "usage: $0 [build|test|lint|bench|fuzz]" >&2 && exit 2 ;;
esac

log_info() { echo "setup: $*" >&2; }

# list_packages SOURCE: prints the entries of the selected stages that come from SOURCE.
list_packages() { sed -nE "s/^($stages) +$1 +//p" "$source_directory/third_party/tools.txt"; }

install_debian_packages() {
  local packages simulation as_root=()
  mapfile -t packages < <(
    sed -nE 's/^lockstep_dependency.* DEBIAN "([^"]+)".*/\1/p' "$source_directory/third_party/dependencies.cmake"
    list_packages debian
  )
  if ! command -v apt-get >/dev/null; then
    log_info "apt-get is not available; install the equivalents of these packages: ${packages[*]}"
    return
  fi
  if simulation=$(apt-get satisfy --simulate --no-install-recommends "${packages[@]}" 2>/dev/null) &&
    ! grep -q '^Inst ' <<<"$simulation"; then
    return
  fi
  log_info "installing Debian packages"
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get satisfy -qq --no-install-recommends "${packages[@]}" >/dev/null
}

install_micromamba() {
  command -v micromamba >/dev/null && return
  log_info "installing micromamba"
  local url download=$tools_directory/micromamba.part
  url=${MICROMAMBA_RELEASE_URL:-https://github.com/mamba-org/micromamba-releases/releases/latest/download}/micromamba-$conda_platform
  curl -fsSL -o "$download" "$url"
  echo "$(curl -fsSL "$url.sha256" | cut -c1-64)  $download" | sha256sum --check --quiet
  chmod +x "$download"
  mv "$download" "$tools_directory/bin/micromamba"
}

# create_conda_environment NAME ARGUMENT...: installs packages from conda-forge into $tools_directory/NAME.
create_conda_environment() {
  local prefix=$tools_directory/$1
  log_info "installing $1 from conda-forge"
  shift
  install_micromamba
  rm -rf "$prefix"
  micromamba create --yes --override-channels -c conda-forge -p "$prefix" "$@" >/dev/null
}

# link_programs DIRECTORY PROGRAM...
link_programs() {
  local directory=$1 program
  shift
  for program; do ln -sf "$directory/$program" "$tools_directory/bin/$program"; done
}

# conda-forge's GCC normally targets a sysroot of its own. lockstep links the system's libraries, so the sysroot is not
# installed, and wrappers select the system's. Programs find the matching libstdc++ through their run path.
install_gcc() {
  local prefix=$tools_directory/gcc name
  create_conda_environment gcc --no-deps {gcc_impl,gxx_impl,libgcc-devel,libstdcxx-devel}_"$conda_platform=$1" \
    {libsanitizer,libgcc,libstdcxx,libgomp}"=$1" {binutils_impl,ld_impl}_"$conda_platform"
  for name in gcc cc g++ c++; do
    printf '#!/bin/sh\nexec "%s" --sysroot=/ -Wl,-rpath,"%s" "$@"\n' \
      "$prefix/bin/$(uname -m)-conda-linux-gnu-$name" "$prefix/lib" >"$tools_directory/bin/$name"
    chmod +x "$tools_directory/bin/$name"
  done
}

# conda-forge's Go can lag behind, but any Go from 1.21 on can download another toolchain.
install_go() {
  create_conda_environment go 'go-nocgo>=1.21'
  link_programs "$(GOTOOLCHAIN=go$1.0+auto "$tools_directory/go/bin/go" env GOROOT)/bin" go gofmt
}

# has_version PROGRAM MINIMUM
has_version() {
  local flag=--version version
  case $1 in
    g++) flag=-dumpfullversion ;;
    go) flag=version ;;
  esac
  version=$(GOTOOLCHAIN=local "$1" "$flag" 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)+' | head -n 1 || true)
  printf '%s\n' "$2" "${version:-0}" | sort --version-sort --check=quiet
}

install_toolchains() {
  local program version
  while read -r -u 3 program version; do
    has_version "$program" "$version" && continue
    case $program in
      g++) install_gcc "$version" ;;
      go) install_go "$version" ;;
      cmake) create_conda_environment cmake "cmake>=$version"; link_programs "$tools_directory/cmake/bin" cmake ctest cpack ;;
      node) create_conda_environment node "nodejs=$version"; link_programs "$tools_directory/node/bin" node npm ;;
      python3) create_conda_environment python "python=$version"; link_programs "$tools_directory/python/bin" python3 ;;
    esac
    hash -r
  done 3< <(list_packages toolchain)
}

install_pinned_tools() {
  local package name
  for package in $(list_packages conda); do
    name=${package%=*}
    compgen -G "$tools_directory/$name/conda-meta/${package/=/-}-*.json" >/dev/null || create_conda_environment "$name" "$package"
    link_programs "$tools_directory/$name/bin" "$name"
  done
  for package in $(list_packages npm); do
    grep -qs "\"version\": \"${package##*@}\"" "$tools_directory/lib/node_modules/${package%@*}/package.json" && continue
    log_info "installing $package"
    npm install --silent --global --prefix "$tools_directory" "$package"
  done
}

conda_platform=linux-$(uname -m | sed s/x86_64/64/)
mkdir -p "$tools_directory/bin"
install_debian_packages
install_toolchains
# The tests install real engines with micromamba.
[[ $stages != *test* ]] || install_micromamba
install_pinned_tools
