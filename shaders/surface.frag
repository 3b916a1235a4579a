// Blinn-Phong shading, on both sides of a surface.

in vec3 world_position;
in vec3 world_normal;
in vec3 shadow_coord;
in vec2 texture_coord;
flat in vec4 front; // Colour and opacity.
flat in vec4 back;  // Colour and shininess.
flat in vec4 glow;  // Emission, and a factor for the lit colour.

uniform vec4 eye; // A direction if w is 0, else a point.
#if TEXTURED
uniform sampler2D picture;
uniform float alpha_cutoff; // Nothing is drawn where the picture's alpha is below this.
uniform float alpha_blends; // 1 if that alpha multiplies the opacity, else 0.
#endif

out vec4 fragment;

void main() {
    vec4 surface = vec4(gl_FrontFacing ? front.rgb : back.rgb, front.a);
#if TEXTURED
    vec4 texel = texture(picture, texture_coord);
    if (texel.a < alpha_cutoff) {
        discard;
    }
    surface *= vec4(texel.rgb, mix(1.0, texel.a, alpha_blends));
#endif
    vec3 normal = normalize(gl_FrontFacing ? world_normal : -world_normal);
    vec3 to_eye = normalize(eye.xyz - world_position * eye.w);
    float shininess = back.a;

    vec3 diffuse = ambient_light(normal);
    vec3 specular = vec3(0.0);
    for (int light = 0; light < LIGHTS; light++) {
        vec3 direction = to_light(light, world_position);
        vec3 irradiance = light_colors[light] * max(dot(normal, direction), 0.0);
        if (light == 0) {
            irradiance *= light_visibility(shadow_coord);
        }
        diffuse += irradiance;
        // Schlick's approximation of pow(n_dot_h, shininess), much cheaper on a software renderer.
        float n_dot_h = max(dot(normal, normalize(direction + to_eye)), 0.0);
        float lobe = n_dot_h / (n_dot_h + (shininess + 1.0) * (1.0 - n_dot_h));
        specular += irradiance * lobe * lobe;
    }
    vec3 lit = surface.rgb * diffuse + specular * (shininess / 160.0);
    fragment = to_fragment(lit * glow.a + glow.rgb, surface.a);
}
