// Copies a picture to a browser's canvas. Reading it decodes sRGB, so it is encoded again.

in vec2 texture_coord;

uniform sampler2D picture;

out vec4 fragment;

void main() {
    vec3 linear = texture(picture, texture_coord).rgb;
    vec3 curve = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
    fragment = vec4(mix(12.92 * linear, curve, step(0.0031308, linear)), 1.0);
}
