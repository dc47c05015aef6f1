# shellcheck shell=bash
# Installs tools on demand. `bindings/build` and `.ci/run` source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/target/tools

# need COMMAND PACKAGE...: installs Debian's packages unless the command is there.
need() {
    command -v "$1" >/dev/null && return
    if ! command -v apt-get >/dev/null; then
        echo "error: install \`$1\`, and run this again" >&2
        return 1
    fi
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" apt-get install -y -qq "${@:2}" >/dev/null
}

# venv FOLDER PIP-ARGUMENT...: a Python environment with these packages.
venv() {
    need python3 python3
    python3 -c 'import ensurepip' 2>/dev/null || need python3-venv python3-venv
    [ -x "$1/bin/pip" ] || python3 -m venv "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}

# for_target TRIPLE COMMAND...: runs the command with a Rust that has the target's standard library.
# Where rustup cannot add one, that is conda-forge's Rust.
for_target() {
    if [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1"; then
        "${@:2}"
        return
    fi
    local rust=$tools/rust-$1
    [ -x "$rust/bin/cargo" ] ||
        micromamba create --yes --quiet --prefix "$rust" --channel conda-forge rust=1.94.0 "rust-std-$1=1.94.0"
    PATH=$rust/bin:$PATH "${@:2}"
}
