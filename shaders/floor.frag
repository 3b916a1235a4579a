// The floor over the background, with its grid and the figure's shadows.
// `render/program.rs` defines FLOOR_MAP as 1 if there are shadows, and EDGE as 1 if the floor ends
// sharply and does not fade away.

in vec2 square;
in vec2 map_coord;
in vec3 world_position;
in vec3 shadow_coord;

uniform vec4 color; // With an alpha of 0, only the shadows are drawn.
uniform vec4 background;
uniform float cells; // Grid cells from the centre to the edge; 0 for no grid.
uniform vec2 center_cell;
uniform float supersampling; // How many fragments lie along a pixel.
uniform sampler2D floor_map;
uniform float softness;

out vec4 fragment;

// The fraction of this pixel that grid lines cover. They are one pixel wide, and fade out where
// they are too dense to resolve.
float grid(vec2 pixel) {
    vec2 cell = square * cells + center_cell;
    vec2 per_pixel = pixel * cells + 1e-9;
    vec2 pixels_away = abs(fract(cell - 0.5) - 0.5) / per_pixel;
    vec2 covered = clamp(1.1 - pixels_away, 0.0, 1.0) * clamp(1.0 - 4.0 * per_pixel, 0.0, 1.0);
    return max(covered.x, covered.y) * min(cells, 1.0);
}

void main() {
    float visibility = 1.0; // Of the first light.
    float openness = 1.0;   // How much of all light the parts near the floor let past.
#if FLOOR_MAP
    vec3 shade = textureLod(floor_map, map_coord, 0.0).rgb * vec3(1.0, softness, softness);
    // A shadow is sharp where the figure touches the floor, and soft further off.
    float sharpness = max(1.0 - softness, smoothstep(0.0, 0.3, shade.b));
    visibility = mix(1.0 - shade.r, light_visibility(shadow_coord, sharpness > 0.0), sharpness);
    openness = (1.0 - 0.85 * shade.g) * max(1.0 - 1.1 * shade.b, 0.45);
#endif

    vec2 pixel = fwidth(square) * supersampling;
    vec3 surface = color.rgb * (1.0 - 0.22 * grid(pixel));
    float unshaded = (0.55 + 0.45 * visibility) * openness;
#if LIGHTS > 0
    vec3 irradiance = ambient_light(up);
    for (int light = 0; light < LIGHTS; light++) {
        vec3 direction = to_light(light, world_position);
        float lambert = max(dot(up, direction), 0.0);
        irradiance += light_color(light, direction) * lambert * (light == 0 ? visibility : 1.0);
    }
    surface *= irradiance;
    unshaded = color.a > 0.0 ? openness : unshaded;
#endif

#if EDGE
    vec2 inside = clamp((1.0 - abs(square)) / pixel, 0.0, 1.0);
    float presence = inside.x * inside.y;
#else
    float presence = 1.0 - smoothstep(0.05, 1.0, dot(square, square));
#endif
#if FLOOR_MAP
    // The shadows are a black layer on top.
    float opacity = 1.0 - (1.0 - color.a) * unshaded;
    fragment = to_fragment(surface * (color.a * unshaded / max(opacity, 1e-6)), opacity * presence);
#else
    fragment = to_fragment(surface, color.a * presence);
#endif
    fragment += background * (1.0 - fragment.a);
}
