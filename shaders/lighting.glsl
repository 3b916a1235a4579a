// The lights and the shadow, shared by surfaces and the floor. Colours are linear.
// Defined by the program: LIGHTS, how many there are, and SHADOW_TAPS, which is 0, 1 or 9.

uniform vec3 up;
uniform vec3 ambient;

#if LIGHTS > 0
uniform vec4 light_places[LIGHTS]; // A direction if w is 0, else a point.
uniform vec3 light_colors[LIGHTS];

vec3 to_light(int light, vec3 position) {
    return normalize(light_places[light].xyz - position * light_places[light].w);
}
#endif

// Brighter from the sky than from the ground, so that even unlit sides show their shape.
vec3 ambient_light(vec3 normal) {
    return ambient * (1.0 + 0.35 * dot(normal, up));
}

#if SHADOW_TAPS > 0
uniform sampler2DShadow shadow_map;
#endif

// How much of the first light reaches `place`, a point in the shadow map: 0 to 1.
float sunlight(vec3 place) {
#if SHADOW_TAPS == 0
    return 1.0;
#else
    bool is_on_map = max(abs(place.x - 0.5), abs(place.y - 0.5)) <= 0.5;
    place.z = min(place.z, 1.0); // The floor may lie beyond the far side of the casters' box.
#if SHADOW_TAPS == 1
    return is_on_map ? textureLod(shadow_map, place, 0.0) : 1.0;
#else
    // Most of the floor is off the map. A driver without a GPU works through both sides of an
    // `if`, but it does leave a loop early.
    int taps = is_on_map ? 9 : 0;
    vec2 texel = 1.25 / vec2(textureSize(shadow_map, 0));
    vec2 offset = vec2(-1.0);
    float shaded = 0.0;
    for (int tap = 0; tap < taps; tap++) {
        shaded += 1.0 - textureLod(shadow_map, vec3(place.xy + offset * texel, place.z), 0.0);
        offset += offset.x < 1.0 ? vec2(1.0, 0.0) : vec2(-2.0, 1.0);
    }
    return 1.0 - shaded / 9.0;
#endif
#endif
}
