// Blinn-Phong shading, on both sides of a surface.

in vec3 world_position;
in vec3 world_normal;
in vec3 shadow_place;
in vec2 texture_place;
flat in vec4 front; // Colour and opacity.
flat in vec4 back;  // Colour and shininess.
flat in vec4 glow;  // Emission, and how much of the lit colour is kept.

uniform vec4 eye; // A direction if w is 0, else a point.
#if TEXTURED
uniform sampler2D picture;
#endif

out vec4 fragment;

void main() {
    vec4 surface = vec4(gl_FrontFacing ? front.rgb : back.rgb, front.a);
#if TEXTURED
    surface *= texture(picture, texture_place);
    if (surface.a < 0.02) {
        discard;
    }
#endif
    vec3 normal = normalize(gl_FrontFacing ? world_normal : -world_normal);
    vec3 to_eye = normalize(eye.xyz - world_position * eye.w);
    float shininess = back.a;

    vec3 diffuse = ambient_light(normal);
    vec3 highlight = vec3(0.0);
    for (int light = 0; light < LIGHTS; light++) {
        vec3 direction = to_light(light, world_position);
        vec3 arriving = light_colors[light] * max(dot(normal, direction), 0.0);
        if (light == 0) {
            arriving *= sunlight(shadow_place);
        }
        diffuse += arriving;
        // Schlick's stand-in for pow(facing, shininess), which is much cheaper without a GPU.
        float facing = max(dot(normal, normalize(direction + to_eye)), 0.0);
        float lobe = facing / (facing + (shininess + 1.0) * (1.0 - facing));
        highlight += arriving * lobe * lobe;
    }
    vec3 lit = surface.rgb * diffuse + highlight * (shininess / 160.0);
    fragment = to_fragment(lit * glow.a + glow.rgb, surface.a);
}
