#!/usr/bin/env bash
# Checks what users get: the package, an install from git, and the library without its features.
# Takes any captures to render as well. It builds from the last commit, in release mode.
set -euo pipefail
captures=()
for capture in "$@"; do captures+=("$(realpath "$capture")"); done
cd "$(dirname "$0")/.."
repository=$PWD
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$repository/target}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cargo package --locked --no-verify
crates=("$CARGO_TARGET_DIR"/package/manikin-*.crate)
bytes=$(wc -c <"${crates[-1]}")
echo "The package has $bytes bytes."
[ "$bytes" -lt 5000000 ]
mkdir "$work/unpacked"
tar -xzf "${crates[-1]}" -C "$work/unpacked" --strip-components 1

cargo install --locked --root "$work/from-package" --path "$work/unpacked"
cargo install --locked --root "$work/from-git" --git "file://$repository" --rev "$(git rev-parse HEAD)" manikin
for install in from-package from-git; do
    mkdir "$work/empty-$install"
    cd "$work/empty-$install"
    for figure in demo:robot "${captures[@]}"; do
        "$work/$install/bin/manikin" render "$figure" -o picture.png
        echo "$install drew $figure in $(wc -c <picture.png) bytes."
    done
done

mkdir -p "$work/user/src"
cd "$work/user"
cp "$work/unpacked/docs/examples/world_matrices.rs" src/main.rs
cat >Cargo.toml <<TOML
[package]
name = "user"
edition = "2024"

[dependencies]
manikin = { path = "../unpacked", default-features = false }
TOML
cp "$work/unpacked/Cargo.lock" .
cargo run --quiet
