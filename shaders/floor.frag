// The floor, with its grid and the figure's shadow.

in vec2 square;
in vec3 world_position;
in vec3 shadow_place;

uniform vec4 color; // With no opacity, only the shadow is left.
uniform float fades; // 1 if the floor fades towards its edge, else 0.
uniform float cells; // From the centre to the edge; 0 for no grid.
uniform vec2 center_cell;

out vec4 fragment;

// How much of this pixel a grid line covers. Lines are a pixel wide, and vanish where they crowd.
float grid() {
    vec2 cell = square * cells + center_cell;
    vec2 per_pixel = fwidth(cell) + 1e-9;
    vec2 pixels_away = abs(fract(cell - 0.5) - 0.5) / per_pixel;
    vec2 covered = clamp(1.1 - pixels_away, 0.0, 1.0) * clamp(1.0 - 4.0 * per_pixel, 0.0, 1.0);
    return max(covered.x, covered.y) * min(cells, 1.0);
}

void main() {
    float sun = sunlight(shadow_place);
    vec3 surface = color.rgb * (1.0 - 0.22 * grid());
#if LIGHTS > 0
    vec3 arriving = ambient_light(up);
    for (int light = 0; light < LIGHTS; light++) {
        float share = max(dot(up, to_light(light, world_position)), 0.0);
        arriving += light_colors[light] * share * (light == 0 ? sun : 1.0);
    }
    surface *= arriving;
    float shade = color.a > 0.0 ? 0.0 : 0.45 * (1.0 - sun);
#else
    float shade = 0.45 * (1.0 - sun);
#endif
    float presence = 1.0 - fades * smoothstep(0.05, 1.0, dot(square, square));
    float shown = color.a * (1.0 - shade); // The shade is a black layer over the surface.
    float opacity = shown + shade;
    fragment = to_fragment(surface * (shown / max(opacity, 1e-6)), opacity * presence);
}
