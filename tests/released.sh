#!/usr/bin/env bash
# Checks that programs written for a release still work: each release's examples and model tests,
# unchanged from git, are built against the library as it is now.
set -euo pipefail
RELEASES=(121f1a3c9d43ac26d8cb51aeb387b5d66d6d49f9)

cd "$(dirname "$0")/.."
# shellcheck source=docs/packages.sh
. docs/packages.sh
require_cargo
for commit in "${RELEASES[@]}"; do
    if ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
        echo "The release $commit is not in this clone. If it is shallow, run: git fetch --unshallow" >&2
        exit 1
    fi
done
install_packages "${RUN_PACKAGES[@]}"

mkdir -p "${CARGO_TARGET_DIR:=target}"
CARGO_TARGET_DIR=$(cd "$CARGO_TARGET_DIR" && pwd)
export CARGO_TARGET_DIR

# Cargo knows a build by the package's path from the root of its workspace. So the scratch
# workspace has the library at its root, as links, and what `cargo test` built is used again.
work=$CARGO_TARGET_DIR/released
rm -rf "$work"
mkdir "$work"
for entry in *; do
    case $entry in
    target) ;;
    Cargo.toml | Cargo.lock) cp "$entry" "$work" ;;
    *) ln -s "$PWD/$entry" "$work" ;;
    esac
done
# The build script looks for the viewer there.
mkdir "$work/target"
ln -s "$PWD/target/web" "$work/target"
printf '\n[workspace]\nmembers = ["release-*"]\n' >>"$work/Cargo.toml"

# Each program's name ends in its release, so that it replaces none of the current ones.
examples=() tests=() windowless=()
for commit in "${RELEASES[@]}"; do
    release=${commit:0:7}
    crate=$work/release-$release
    mkdir "$crate"
    # With -m the files are new, so that Cargo compiles them on every run.
    git archive "$commit" docs/examples tests/model | tar -xm -C "$crate"
    manifest=$(git show "$commit:Cargo.toml")
    {
        printf '[package]\nname = "release-%s"\n' "$release"
        grep '^edition' <<<"$manifest"
        printf '[dependencies]\nmanikin = { path = ".." }\n'
        awk '/^\[/ { wanted = $0 == "[dev-dependencies]" } wanted' <<<"$manifest"
        printf '[[test]]\nname = "model-%s"\npath = "tests/model/main.rs"\n' "$release"
        for file in "$crate"/docs/examples/*.rs; do
            name=$(basename "$file" .rs)
            printf '[[example]]\nname = "%s-%s"\npath = "docs/examples/%s.rs"\n' "$name" "$release" "$name"
            examples+=(--example "$name-$release")
        done
    } >"$crate/Cargo.toml"
    tests+=(--test "model-$release")
    windowless+=("world_matrices-$release")
done

# With --workspace, the dependencies get the features that they have in `cargo test`.
cd "$work"
cargo build --workspace "${examples[@]}"
for example in "${windowless[@]}"; do
    "$CARGO_TARGET_DIR/debug/examples/$example"
done
cargo test --workspace --no-fail-fast "${tests[@]}"
