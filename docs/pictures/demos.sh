#!/bin/sh
# Draws demos.png, tree.svg and the tutorial's pictures. Needs ImageMagick; set MANIKIN if the
# command is not on the path.
set -eu
manikin=${MANIKIN:-manikin}
pictures=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# sheet COLUMNS NAME: joins the tiles drawn so far into NAME.png.
sheet() {
    montage "$scratch"/*.png -tile "$1x" -geometry +2+2 -depth 8 -strip "$pictures/$2.png"
    rm "$scratch"/*.png
}

# tile NUMBER DEMO FLAGS...
tile() {
    number=$1 demo=$2
    shift 2
    "$manikin" render "demo:$demo" --size 400x400 -o "$scratch/$number.png" "$@"
}

# lesson NUMBER FRAMES...: draws that example of the tutorial.
lesson() {
    number=$1
    shift
    awk -v wanted="$number" '/^```/ { inside = /toml/ && ++seen == wanted; next } inside' \
        "$pictures/../tutorial.md" > "$scratch/rig.toml"
    for frame; do
        "$manikin" render "$scratch/rig.toml" --size 260x240 --frame "$frame" \
            -o "$scratch/$((1000 + frame)).png"
    done
    sheet "$#" "tutorial-$number"
}

tile 1 robot --view 48,10
tile 2 android --clip stride --view -42,12
tile 3 arm --frame 35
tile 4 cube --frame 40
tile 5 gymnast --clip balance --frame 45
tile 6 planets --frame 25
sheet 3 demos

"$manikin" export demo:arm -o "$pictures/tree.svg"

lesson 1 0 170 290
lesson 2 0 15 30
lesson 3 0 15 30
lesson 4 22 30 37
