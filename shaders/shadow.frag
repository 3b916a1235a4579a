// The shadow map has no colour, so there is nothing to write. The paint may cut holes in it.

void main() {
    paint();
}
