// Blinn-Phong shading, on both sides of a surface.

in vec3 world_position;
in vec3 world_normal;
in vec3 shadow_coord;
flat in vec4 front; // Colour and opacity.
flat in vec4 back;  // Colour and shininess.
flat in vec4 glow;  // Emission, and a factor for the lit colour.

uniform vec4 eye; // A direction if w is 0, else a point.
uniform float alpha_blends; // 1 if the paint's alpha multiplies the opacity, else 0.
uniform float is_unlit;     // 1 or 0.
#if GLOWS
uniform sampler2D glow_picture;
uniform vec3 glow_color;
#endif
#if DEFORMED
in vec4 limb_tint;
uniform float shows_weights; // 1 or 0.

// Blue for 0, through cyan, green and yellow, to red for 1.
vec3 heat(float weight) {
    vec3 color = clamp(vec3(4.0 * weight - 2.0, 2.0 - abs(4.0 * weight - 2.0), 2.0 - 4.0 * weight), 0.0, 1.0);
    return 0.02 + 0.8 * color * color;
}
#endif

out vec4 fragment;

void main() {
    vec4 painted = paint();
    vec4 surface = vec4(gl_FrontFacing ? front.rgb : back.rgb, front.a);
    surface *= vec4(painted.rgb, mix(1.0, painted.a, alpha_blends));
    vec3 emission = glow.rgb;
#if GLOWS
    emission += glow_color * texture(glow_picture, texture_coord).rgb * glow.a;
#endif
#if DEFORMED
    surface.rgb = mix(surface.rgb * (1.0 - limb_tint.a) + limb_tint.rgb, heat(limb_tint.a), shows_weights);
    emission *= (1.0 - limb_tint.a) * (1.0 - shows_weights);
#endif
    vec3 normal = normalize(gl_FrontFacing ? world_normal : -world_normal);
    vec3 to_eye = normalize(eye.xyz - world_position * eye.w);
    float shininess = back.a;

    float visibility = light_visibility(shadow_coord);
    vec3 diffuse = ambient_light(normal);
    vec3 specular = vec3(0.0);
    for (int light = 0; light < LIGHTS; light++) {
        vec3 direction = to_light(light, world_position);
        vec3 irradiance = light_color(light, direction) * max(dot(normal, direction), 0.0);
        irradiance *= light == 0 ? visibility : 1.0;
        diffuse += irradiance;
        // Schlick's approximation of pow(n_dot_h, shininess), much cheaper on a software renderer.
        float n_dot_h = max(dot(normal, normalize(direction + to_eye)), 0.0);
        float lobe = n_dot_h / (n_dot_h + (shininess + 1.0) * (1.0 - n_dot_h));
        specular += irradiance * lobe * lobe;
    }
    vec3 lit = surface.rgb * diffuse + specular * (shininess / 160.0);
    fragment = to_fragment(mix(lit, surface.rgb, is_unlit) * glow.a + emission, surface.a);
}
