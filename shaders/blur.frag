// Blurs the floor map in one direction, with a radius of its own for each channel.

uniform sampler2D floor_map;
uniform vec2 direction;
uniform vec4 weights[BLUR_REACH + 1]; // For each distance in texels.

out vec4 fragment;

void main() {
    vec2 last = vec2(textureSize(floor_map, 0) - 1);
    fragment = vec4(0.0);
    for (int away = -BLUR_REACH; away <= BLUR_REACH; away++) {
        vec2 texel = clamp(gl_FragCoord.xy + float(away) * direction, vec2(0.0), last);
        fragment += weights[abs(away)] * texelFetch(floor_map, ivec2(texel), 0);
    }
}
