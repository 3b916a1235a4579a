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
    if (max(abs(place.x - 0.5), abs(place.y - 0.5)) > 0.5) {
        return 1.0;
    }
    place.z = min(place.z, 1.0); // The floor may lie beyond the far side of the casters' box.
#if SHADOW_TAPS == 1
    return textureLod(shadow_map, place, 0.0);
#else
    vec2 texel = 1.25 / vec2(textureSize(shadow_map, 0));
    float sum = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            sum += textureLod(shadow_map, vec3(place.xy + vec2(x, y) * texel, place.z), 0.0);
        }
    }
    return sum / 9.0;
#endif
#endif
}
