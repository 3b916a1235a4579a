// A label, from the picture of its text.

in vec2 texture_place;

uniform sampler2D picture;

out vec4 fragment;

void main() {
    vec4 texel = texture(picture, texture_place);
    fragment = to_fragment(texel.rgb, texel.a);
}
