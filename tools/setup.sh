# shellcheck shell=bash
# Sourced by tools/demo and tools/test, from the top of the project. Installs
# what is missing on Debian, and says what to install anywhere else.

. ./tools/rust-version.sh
export OGBART_KEEP_TARGET=true

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Succeeds if apt is present, and refreshes its lists the first time.
have_apt() {
  command -v apt-get >/dev/null || return 1
  [[ -n ${apt_updated:-} ]] || as_root apt-get update -qq || return 1
  apt_updated=true
}

apt_install() {
  have_apt || return 1
  echo "Installing $*"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends --no-remove "$@" >/dev/null
}

have_r() {
  command -v make >/dev/null && command -v cc >/dev/null &&
    Rscript -e 'stopifnot(getRversion() >= "4.2")' 2>/dev/null
}

set_up_r() {
  have_r && return
  apt_install r-base-core r-base-dev xz-utils ca-certificates && have_r && return
  echo "Install R 4.2 or later, make and a C compiler: https://www.r-project.org" >&2
  return 1
}

# Usage: set_up_rust [clippy fmt], naming the cargo commands that must work too.
set_up_rust() {
  have_rust "$@" && return
  if command -v rustup >/dev/null; then
    # The user's default toolchain stays as it is.
    export RUSTUP_TOOLCHAIN=stable
    rustup toolchain install stable --profile default --no-self-update || true
  else
    # Debian 12's plain rustc is too old; these are its recent builds.
    apt_install rustc-web cargo-web rustfmt-web rust-web-clippy ca-certificates || true
  fi
  have_rust "$@" && return
  advise_on_rust
  (($# == 0)) || echo "The tests also need clippy and rustfmt." >&2
  return 1
}

have_rust() {
  find_rust || return 1
  local command
  for command; do
    cargo "$command" --version >/dev/null 2>&1 || return 1
  done
}

# Installs Debian's builds of the missing R packages in the given DESCRIPTION
# fields. Those that Debian lacks are left for require_r_packages to report.
install_r_packages() {
  local missing name debian packages=()
  missing=$(Rscript tools/missing-packages.R "$@")
  [[ -n $missing ]] && have_apt || return 0
  for name in $(tr '[:upper:]' '[:lower:]' <<<"$missing"); do
    for debian in "r-cran-$name" "r-bioc-$name"; do
      if apt-cache show "$debian" 2>/dev/null | grep -Fx "Package: $debian" >/dev/null; then
        packages+=("$debian")
      fi
    done
  done
  ((${#packages[@]} == 0)) || apt_install "${packages[@]}"
}

require_r_packages() {
  local missing
  missing=$(Rscript tools/missing-packages.R "$@")
  [[ -z $missing ]] && return
  echo "These R packages are missing or too old. In R, run:" >&2
  echo "  install.packages(c(\"${missing// /\", \"}\"))" >&2
  return 1
}
