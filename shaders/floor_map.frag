// Fills the map of the shadows on the floor, before it is blurred. Its channels are:
//   red:   the first light's shadow
//   green: the contact shadow, of what touches the floor
//   blue:  the fainter shade of what is near the floor

in vec2 texture_coord;

uniform sampler2D height_map; // Depths, seen from below. The floor's is 0.5.
uniform mat4 map_to_shadow;

out vec4 fragment;

void main() {
    vec2 half_texel = 0.5 / vec2(textureSize(height_map, 0));
    fragment = vec4(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec2 coord = texture_coord + half_texel * (vec2(tap & 1, tap >> 1) * 2.0 - 1.0);
        float height = abs(2.0 * textureLod(height_map, coord, 0.0).r - 1.0);
        vec2 nearness = max(1.0 - height * vec2(3.0, 1.0), 0.0);
        float lit = light_visibility((map_to_shadow * vec4(coord, 0.5, 1.0)).xyz, true);
        fragment += vec4(1.0 - lit, nearness * nearness, 1.0) / 4.0;
    }
}
