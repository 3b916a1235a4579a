#!/usr/bin/env bash
# Steps the window as a native Wayland client, under Weston inside Xvfb, and judges it by its pixels.
# Takes the built command. The screenshots are left in target/wayland.
set -euo pipefail
manikin=$(realpath "${1:-target/debug/manikin}")
cd "$(dirname "$0")/.."
# shellcheck source=docs/packages.sh
. docs/packages.sh
install_packages "${TEST_PACKAGES[@]}" weston imagemagick

shots=$PWD/target/wayland
mkdir -p "$shots"
XDG_RUNTIME_DIR=$(mktemp -d)
export XDG_RUNTIME_DIR
trap 'jobs -p | xargs -r kill 2>/dev/null; rm -rf "$XDG_RUNTIME_DIR"' EXIT

eventually() {
    for _ in $(seq 120); do
        "$@" && return 0
        sleep 0.5
    done
    echo "Gave up waiting for: $*" >&2
    return 1
}
# The middle of the screen holds the figure, and neither Weston's clock nor the timeline.
shoot() { import -window root -crop 500x400+470+220 "$shots/$1.png"; }
differences() { compare -metric AE "$shots/$1.png" "$shots/$2.png" null: 2>&1 || true; }
becomes() { shoot "$1" && [ "$(differences "$1" "$2")" = 0 ]; }
leaves() { shoot "$1" && [ "$(differences "$1" "$2")" -gt 1000 ] && sleep 2 && becomes still "$1"; }

Xvfb -displayfd 3 -noreset -nolisten tcp -screen 0 1440x900x24 3>"$XDG_RUNTIME_DIR/display" 2>/dev/null &
eventually test -s "$XDG_RUNTIME_DIR/display"
DISPLAY=:$(<"$XDG_RUNTIME_DIR/display")
export DISPLAY
weston --backend=x11-backend.so --use-pixman --no-config --socket=test --width=1440 --height=900 &>"$shots/weston.log" &
eventually test -S "$XDG_RUNTIME_DIR/test"
# With no window manager, keys go to the window under the pointer.
sleep 3
xdotool mousemove 1430 890 sleep 1
shoot empty

env -u DISPLAY WAYLAND_DISPLAY=test "$manikin" --frame 0 &
eventually leaves first empty
xdotool key Right
eventually leaves second first
xdotool key Left
eventually becomes back first
import -window root "$shots/screen.png"
echo "A step changed $(differences first second) pixels, and the step back restored them all."
