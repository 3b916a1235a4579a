// The floor, with its grid and the figure's shadow.

in vec2 square;
in vec3 world_position;
in vec3 shadow_coord;

uniform vec4 color; // With an alpha of 0, only the shadow is drawn.
uniform float fades; // 1 if the floor fades towards its edge, else 0.
uniform float cells; // Grid cells from the centre to the edge; 0 for no grid.
uniform vec2 center_cell;

out vec4 fragment;

// The fraction of this pixel that grid lines cover. They are one pixel wide, and fade out where
// they are too dense to resolve.
float grid() {
    vec2 cell = square * cells + center_cell;
    vec2 per_pixel = fwidth(cell) + 1e-9;
    vec2 pixels_away = abs(fract(cell - 0.5) - 0.5) / per_pixel;
    vec2 covered = clamp(1.1 - pixels_away, 0.0, 1.0) * clamp(1.0 - 4.0 * per_pixel, 0.0, 1.0);
    return max(covered.x, covered.y) * min(cells, 1.0);
}

void main() {
    float visibility = light_visibility(shadow_coord);
    vec3 surface = color.rgb * (1.0 - 0.22 * grid());
#if LIGHTS > 0
    vec3 irradiance = ambient_light(up);
    for (int light = 0; light < LIGHTS; light++) {
        vec3 direction = to_light(light, world_position);
        float lambert = max(dot(up, direction), 0.0);
        irradiance += light_color(light, direction) * lambert * (light == 0 ? visibility : 1.0);
    }
    surface *= irradiance;
    float shadow_opacity = color.a > 0.0 ? 0.0 : 0.45 * (1.0 - visibility);
#else
    float shadow_opacity = 0.45 * (1.0 - visibility);
#endif
    float edge_fade = 1.0 - fades * smoothstep(0.05, 1.0, dot(square, square));
    float surface_opacity = color.a * (1.0 - shadow_opacity); // Shadow is a black layer on top.
    float opacity = surface_opacity + shadow_opacity;
    fragment = to_fragment(surface * (surface_opacity / max(opacity, 1e-6)), opacity * edge_fade);
}
