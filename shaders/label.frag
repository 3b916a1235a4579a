// Draws a label from the texture that holds its text.

in vec2 texture_coord;

uniform sampler2D picture;

out vec4 fragment;

void main() {
    vec4 texel = texture(picture, texture_coord);
    fragment = to_fragment(texel.rgb, texel.a);
}
