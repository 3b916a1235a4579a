# shellcheck shell=bash
# Finds or installs the tools that build for a browser, in target/wasm. docs/web.sh and CI source this
# file, after docs/packages.sh.

WASM_TARGET=wasm32-unknown-unknown
WASM_TOOLS=$PWD/target/wasm

has_wasm_target() {
    [ -d "$(rustc --print target-libdir --target $WASM_TARGET 2>/dev/null)" ]
}

# Puts a Rust that has the target first on the PATH.
use_wasm_toolchain() {
    has_wasm_target && return 0
    if [ ! -x "$WASM_TOOLS/rust/bin/cargo" ]; then
        command -v rustup >/dev/null && rustup target add $WASM_TARGET && has_wasm_target && return 0
        local conda
        if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
            echo "rustup could not add the target $WASM_TARGET. Install micromamba, and run this again:" >&2
            echo "it then takes a Rust with that target from conda-forge." >&2
            return 1
        fi
        echo "rustup could not add the target $WASM_TARGET, so it comes from conda-forge." >&2
        "$conda" create --yes --quiet --prefix "$WASM_TOOLS/rust" --override-channels --channel conda-forge \
            rust=1.96.0 rust-std-$WASM_TARGET=1.96.0 >/dev/null
    fi
    PATH=$WASM_TOOLS/rust/bin:$PATH
}

# Runs a subcommand of Cargo on what a browser gets.
cargo_for_browser() {
    CARGO_TARGET_DIR=$WASM_TOOLS/build cargo "$1" --locked --target $WASM_TARGET --profile web \
        --no-default-features --features web "${@:2}"
}

# Puts wasm-bindgen on the PATH. It must be the version of the crate.
use_wasm_bindgen() {
    local version
    version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
    PATH=$WASM_TOOLS/bin:$PATH
    [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] && return 0
    # It runs once for each build, so optimising it would cost more time than it saves.
    local install=(env CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --no-default-features
        --root "$WASM_TOOLS" --bin wasm-bindgen "wasm-bindgen-cli@$version")
    # A mirror of crates.io may lack a version that its lock file names.
    "${install[@]}" --locked || "${install[@]}"
}
