#!/usr/bin/env bash
# Takes the screenshots of the window for the manual. Needs Xvfb, xdotool and ImageMagick.
set -euo pipefail
manikin=${MANIKIN:-manikin}
pictures=$(dirname "$0")
trap 'jobs -p | xargs -r kill' EXIT

Xvfb :79 -noreset -nolisten tcp -nocursor -screen 0 1280x720x24 &
export DISPLAY=:79
sleep 2

# shoot PICTURE ARGUMENTS KEYS...: opens the window, presses the keys, and takes the picture.
shoot() {
    local picture=$1 window arguments
    read -ra arguments <<<"$2"
    shift 2
    WINIT_X11_SCALE_FACTOR=1 "$manikin" "${arguments[@]}" &
    window=$(xdotool search --sync --onlyvisible --name frame)
    xdotool windowfocus --sync "$window" sleep 5 key --delay 300 "$@" sleep 5
    import -window "$window" png:- | convert - -dither None -colors 255 "$pictures/$picture"
    kill $!
    sleep 1
}

shoot studio.png "demo:robot --clip wave --frame 27" slash r i g h t f o r Return t
shoot debugger.png "demo:arm --frame 25" d greater greater greater comma comma comma bracketright bracketright
shoot keying.png "demo:lamp --clip hop --frame 14" slash u p p e r underscore Return v
