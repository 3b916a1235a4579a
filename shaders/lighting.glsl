// Lighting and shadow mapping, shared by surfaces and the floor. Colours are linear.
// `render/program.rs` defines LIGHTS, the number of lights, and SHADOW_TAPS, the number of shadow
// map samples per pixel: 0, 1 or 9.

uniform vec3 up;
uniform vec3 ambient;

#if LIGHTS > 0
uniform vec4 light_positions[LIGHTS]; // A direction if w is 0, else a point.
uniform vec3 light_colors[LIGHTS];

vec3 to_light(int light, vec3 position) {
    return normalize(light_positions[light].xyz - position * light_positions[light].w);
}
#endif

// Hemisphere lighting: brighter from above than from below, so unlit sides still show their shape.
vec3 ambient_light(vec3 normal) {
    return ambient * (1.0 + 0.35 * dot(normal, up));
}

#if SHADOW_TAPS > 0
uniform sampler2DShadow shadow_map;
#endif

// The fraction of the first light that reaches `coord`, a point in shadow map coordinates.
// Nine taps soften the shadow's edge (percentage-closer filtering).
float light_visibility(vec3 coord) {
#if SHADOW_TAPS == 0
    return 1.0;
#else
    bool is_on_map = max(abs(coord.x - 0.5), abs(coord.y - 0.5)) <= 0.5;
    coord.z = min(coord.z, 1.0); // The floor may lie beyond the light's far plane.
#if SHADOW_TAPS == 1
    return is_on_map ? textureLod(shadow_map, coord, 0.0) : 1.0;
#else
    // Most of the floor is outside the map. A software renderer executes both branches of an `if`,
    // but it does exit a loop early, so the test goes into the loop's count.
    int taps = is_on_map ? 9 : 0;
    vec2 texel = 1.25 / vec2(textureSize(shadow_map, 0));
    vec2 offset = vec2(-1.0);
    float shaded = 0.0;
    for (int tap = 0; tap < taps; tap++) {
        shaded += 1.0 - textureLod(shadow_map, vec3(coord.xy + offset * texel, coord.z), 0.0);
        offset += offset.x < 1.0 ? vec2(1.0, 0.0) : vec2(-2.0, 1.0);
    }
    return 1.0 - shaded / 9.0;
#endif
#endif
}
