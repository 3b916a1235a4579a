// Lighting and shadow mapping, shared by surfaces and the floor. Colours are linear.
// `render/program.rs` defines LIGHTS, the number of lights; LAMPS, 1 if any is at a point; SPOTS, 1
// if any is a spot light; and SHADOW_TAPS, the number of shadow map samples per pixel: 0, 1 or 4.

uniform vec3 up;
uniform vec3 ambient;

#if LIGHTS > 0
uniform vec4 light_positions[LIGHTS]; // A direction if w is 0, else a point.
uniform vec3 light_colors[LIGHTS];

vec3 to_light(int light, vec3 position) {
#if LAMPS
    return normalize(light_positions[light].xyz - position * light_positions[light].w);
#else
    return light_positions[light].xyz;
#endif
}

#if SPOTS
uniform vec4 light_cones[LIGHTS]; // The axis, and the cosine of the angle to the edge.
#endif

// The colour that a light sends to a point that sees it in `direction`.
vec3 light_color(int light, vec3 direction) {
#if SPOTS
    vec4 cone = light_cones[light];
    float soft_edge = mix(cone.w, 1.0, 0.4);
    return light_colors[light] * smoothstep(cone.w, soft_edge, dot(-direction, cone.xyz));
#else
    return light_colors[light];
#endif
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
// Four taps soften the shadow's edge (percentage-closer filtering). They may be skipped unless
// the answer `matters`.
float light_visibility(vec3 coord, bool matters) {
#if SHADOW_TAPS == 0
    return 1.0;
#else
    bool is_on_map = max(abs(coord.x - 0.5), abs(coord.y - 0.5)) <= 0.5;
    coord.z = min(coord.z, 1.0); // The floor may lie beyond the light's far plane.
#if SHADOW_TAPS == 1
    return is_on_map ? textureLod(shadow_map, coord, 0.0) : 1.0;
#else
    // Nine bilinear taps, weighted 1 2 1 along each axis, would read 4 by 4 texels. A tap between
    // two texels blends them, so four taps in the right places give the same sum.
    vec2 side = vec2(textureSize(shadow_map, 0));
    vec2 corner = floor(coord.xy * side + 0.5); // The middle of those texels.
    vec2 fraction = coord.xy * side + 0.5 - corner;
    vec2 low_weight = 3.0 - 2.0 * fraction;
    vec2 high_weight = 1.0 + 2.0 * fraction;
    vec2 low = (corner - 1.5 + (2.0 - fraction) / low_weight) / side;
    vec2 high = (corner + 0.5 + fraction / high_weight) / side;

    // A software renderer executes both branches of an `if`, but it does exit a loop early. So the
    // test goes into the loop's count.
    int taps = is_on_map && matters ? 4 : 0;
    float shaded = 0.0;
    for (int tap = 0; tap < taps; tap++) {
        vec2 is_high = vec2(tap & 1, tap >> 1);
        vec2 weight = mix(low_weight, high_weight, is_high);
        float lit = textureLod(shadow_map, vec3(mix(low, high, is_high), coord.z), 0.0);
        shaded += weight.x * weight.y * (1.0 - lit);
    }
    return 1.0 - shaded / 16.0;
#endif
#endif
}
