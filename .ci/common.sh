# shellcheck shell=bash
# What the scripts here share. They source it from the checkout's root.

source bindings/tools.sh
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$root/target}"
export CARGO_INCREMENTAL=0
# Line tables take time to compile, and no check reads them.
export CARGO_PROFILE_DEV_DEBUG=false

step() {
    printf '\n== [%d s] %s\n' "$SECONDS" "$*"
    "$@"
}
