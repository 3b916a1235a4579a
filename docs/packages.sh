# shellcheck shell=bash
# The one list of system packages, by their Debian and Ubuntu names.
# docs/demo.sh, tests/run.sh and the benchmarks source this file.

# To build, and to draw with or without a window.
RUN_PACKAGES=(gcc libc6-dev libgl1 libegl1 libegl-mesa0 libglx-mesa0 libgl1-mesa-dri
    libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1 libwayland-client0 libwayland-egl1)
# To test as well: a virtual screen, real key presses, films, and the batch recipes.
# shellcheck disable=SC2034
TEST_PACKAGES=("${RUN_PACKAGES[@]}" xvfb xdotool ffmpeg parallel jq python3)

# Installs those of the named packages that are missing. Without apt it only names them.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        if [ "$(uname)" = Linux ]; then
            echo "If something is missing, install your system's equivalents of: $*" >&2
        fi
        return 0
    fi
    local missing=() package sudo=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ "${#missing[@]}" -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    [ "$(id -u)" -eq 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq || echo "The package lists could not be updated; trying the old ones." >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

require_cargo() {
    command -v cargo >/dev/null && return 0
    echo "Rust 1.95 or later is needed. Install it from https://rustup.rs and run this again." >&2
    return 1
}
