# shellcheck shell=sh disable=SC2034
# Sourced by the scripts that need to know which Rust is installed.

minimum_rust=85

# Succeeds if cargo and a recent enough rustc are found. Sets rustc_version, and
# cargo_features to the flag that this compiler needs.
find_rust() {
  find_rust_on_path && return
  # rustup installs here, which is often not on the PATH that R is given.
  PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
  export PATH
  find_rust_on_path
}

find_rust_on_path() {
  rustc_version=$(rustc --version 2>/dev/null) || return 1
  cargo --version >/dev/null 2>&1 || return 1
  minor=$(echo "$rustc_version" | cut -d . -f 2)
  # The AVX-512 intrinsics are stable from Rust 1.89.
  cargo_features=
  [ "$minor" -ge 89 ] || cargo_features=--no-default-features
  [ "$minor" -ge "$minimum_rust" ]
}

advise_on_rust() {
  cat >&2 <<ADVICE

ogbart needs cargo and rustc 1.$minimum_rust or later. Found: ${rustc_version:-no rustc}

  With rustup:   rustup update stable
  Debian 12:     sudo apt-get install rustc-web cargo-web
  Fedora:        sudo dnf install cargo
  macOS:         brew install rust
  Windows:       install rustup, then: rustup target add x86_64-pc-windows-gnu
  Elsewhere:     https://www.rust-lang.org/tools/install

ADVICE
}
