# shellcheck shell=bash
# Installs and activates the one environment that every ./dev command shares.
# Sourced by ./dev, which sets $root and $cache and defines say and die.
: "${root:?}" "${cache:?}"

prefix=$cache/env

# Linux on x86-64 is the one platform that environment.yml covers. TIEOUT_MICROMAMBA_URL names a mirror of the same file.
micromamba_releases=https://github.com/mamba-org/micromamba-releases/releases/download
micromamba_url=${TIEOUT_MICROMAMBA_URL:-$micromamba_releases/2.9.0-0/micromamba-linux-64}
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

# Prints the package specs of an environment file, one a line. Unlike the file, specs on the command line mean the same
# to micromamba, mamba and conda.
specs_of() {
  sed -n '/^dependencies:/,$ s/^ *- *\([^ #]*\).*/\1/p' "$root/$1"
}

# A stamp is a copy of the file that was installed, so the check needs no other program.
is_installed() {
  local file
  for file; do
    [[ -f $prefix/.$file && $(<"$prefix/.$file") == "$(<"$root/$file")" ]] || return 1
  done
}

find_installer() {
  local name
  for name in micromamba mamba conda; do
    type -P "$name" && return
  done
  if [[ ! -x $cache/bin/micromamba ]]; then
    say "fetching $micromamba_url"
    "$root/scripts/fetch-program" "$micromamba_url" "$micromamba_sha256" "$cache/bin/micromamba" || return
  fi
  echo "$cache/bin/micromamba"
}

install_files() {
  local installer file action=install specs=()
  installer=$(find_installer) || die "could not fetch micromamba; put micromamba, mamba or conda on PATH and try again"
  # A micromamba that was downloaded into the cache keeps its packages there too.
  [[ $installer != "$cache"/* ]] || export MAMBA_ROOT_PREFIX=$cache/mamba
  for file; do
    mapfile -t -O "${#specs[@]}" specs < <(specs_of "$file")
  done
  # Without a stamp, anything in the prefix is left over from an interrupted first install.
  if [[ ! -f $prefix/.$1 ]]; then
    rm -rf "$prefix"
    action=create
  fi
  say "installing $* into $prefix (a few minutes the first time)"
  "$installer" "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${specs[@]}" \
    </dev/null >&2 || die "$installer could not install $*"
  for file; do
    cp "$root/$file" "$prefix/.$file"
  done
}

activate() {
  local script
  export CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH
  set +eu # The packages' scripts are not written for strict mode.
  for script in "$prefix"/etc/conda/activate.d/*.sh; do
    # shellcheck source=/dev/null
    source "$script" >&2
  done
  set -eu
  # The activation scripts set these to -march=nocona -O2, but the CMake presets should choose the flags.
  unset CFLAGS CPPFLAGS CXXFLAGS

  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DIR=$cache/ccache
  # ccache uses paths relative to the checkout, so that checkouts in different folders share their objects.
  export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 CCACHE_COMPILERCHECK=content
  export RUFF_CACHE_DIR=$cache/ruff MYPY_CACHE_DIR=$cache/mypy PYTHONNOUSERSITE=1
}

# use_environment FILE...: brings the environment up to date with the files, and activates it.
use_environment() {
  [[ $OSTYPE == linux* && $HOSTTYPE == x86_64 ]] || die "the pinned environment is for Linux on x86-64"
  bring_up_to_date "$@"
  activate
}

# bring_up_to_date FILE...: installs the files into $prefix, unless they are there.
bring_up_to_date() {
  is_installed "$@" || with_lock "$prefix.lock" install_if_stale "$@" || exit
}

install_if_stale() {
  is_installed "$@" || install_files "$@"
}
