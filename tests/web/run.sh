#!/usr/bin/env bash
# Drives the site and exported pages in headless Chromium. Arguments go to `node --test`.
# It builds the site and the command, unless MANIKIN names a command that was built after the site.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=docs/packages.sh
. docs/packages.sh
# shellcheck source=tests/web/packages.sh
. tests/web/packages.sh
install_packages "${RUN_PACKAGES[@]}"
command -v "${CHROMIUM:=chromium}" >/dev/null || install_packages chromium
command -v npm >/dev/null || install_packages nodejs npm

if [ -z "${MANIKIN:-}" ]; then
    docs/web.sh --build
    # As the tests build it: `cargo build` would compile many dependencies again, with other features.
    cargo test --locked --no-run --test export
    MANIKIN=${CARGO_TARGET_DIR:-target}/debug/manikin
fi
MANIKIN=$(realpath "$MANIKIN")
CHROMIUM=$(command -v "$CHROMIUM")
export MANIKIN CHROMIUM REPOSITORY=$PWD

# The tests run in a copy, beside the packages that they import.
mkdir -p target/browser
rm -f target/browser/*.mjs
cp tests/web/*.mjs target/browser
cd target/browser
npm install --loglevel error --no-audit --no-fund --ignore-scripts --prefer-offline --save-exact --prefix . "${NODE_PACKAGES[@]}"
exec node --test --test-concurrency=1 --test-reporter=spec "$@" ./*.test.mjs
