#!/usr/bin/env bash
# Takes the screenshots of docs/studio.md. Needs Xvfb, xdotool and ImageMagick.
set -euo pipefail
manikin=${MANIKIN:-manikin}
pictures=$(dirname "$0")
trap 'jobs -p | xargs -r kill' EXIT

Xvfb :79 -noreset -nolisten tcp -nocursor -screen 0 2560x1440x24 &
export DISPLAY=:79
sleep 2

# Opens the robot at a scale factor, clicks a place, presses keys, and takes the picture.
shoot() {
    local picture=$1 scale=$2 x=$3 y=$4 window
    shift 4
    WINIT_X11_SCALE_FACTOR=$scale "$manikin" demo:robot --clip wave --frame 27 &
    window=$(xdotool search --sync --onlyvisible --name frame)
    xdotool windowfocus --sync "$window" sleep 5 mousemove $((x * scale)) $((y * scale)) sleep 1 click 1 sleep 1
    xdotool mousemove $((300 * scale)) $((550 * scale)) key "$@" sleep 5
    import -window "$window" png:- | convert - -dither None -colors 255 "$pictures/$picture"
    kill $!
    sleep 1
}

shoot studio.png 1 530 215 t
shoot debugger.png 2 530 215 d period period
