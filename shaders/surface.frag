// Blinn-Phong shading, on both sides of a surface.

in vec3 world_position;
in vec3 world_normal;
in vec3 shadow_coord;

uniform vec4 material[3]; // The fields of `Finish`, in `render/draw_state.rs`.
uniform vec4 rim_light; // Its direction, and 1 if the lights are the default ones, else 0.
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

// About pow(n_dot_h, shininess), where h is halfway between l, to the light, and v, to the eye. This
// is Schlick's approximation, in a form that needs no square root, which a software renderer is slow at.
float highlight(float n_dot_l_plus_v, float l_dot_v, float shininess) {
    float along = max(n_dot_l_plus_v, 0.0) * n_dot_l_plus_v; // n_dot_h squared is along / whole.
    float whole = 2.0 + 2.0 * l_dot_v;
    float lobe = along / (along + (0.5 * shininess + 1.0) * max(whole - along, 1e-6));
    return lobe * lobe;
}

void main() {
    vec4 front = material[0], back = material[1], glow = material[2];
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

    float n_dot_v = dot(normal, to_eye);
    bool faces_light = dot(normal, to_light(0, world_position)) > 0.0;
    float visibility = light_visibility(shadow_coord, faces_light);
    vec3 diffuse = ambient_light(normal);
    vec3 specular = vec3(0.0);
    for (int light = 0; light < LIGHTS; light++) {
        vec3 direction = to_light(light, world_position);
        float n_dot_l = dot(normal, direction);
        vec3 irradiance = light_color(light, direction) * max(n_dot_l, 0.0);
        irradiance *= light == 0 ? visibility : 1.0;
        diffuse += irradiance;
        specular += irradiance * highlight(n_dot_l + n_dot_v, dot(direction, to_eye), shininess);
    }
    // Under the default lights, black and white keep their shape. Towards the outline, black catches
    // the rim light and white darkens. The brightest light is compressed, and not clipped.
    float grazing = 1.0 - clamp(n_dot_v, 0.0, 1.0);
    float outline = grazing * grazing;
    vec3 shown = surface.rgb + emission;
    float whiteness = rim_light.w * min(surface.r, min(surface.g, surface.b));
    float blackness = rim_light.w * max(1.0 - 4.0 * max(shown.r, max(shown.g, shown.b)), 0.0);
    vec3 lit = (surface.rgb * (1.0 - 0.4 * whiteness * outline * outline) + 0.012 * blackness) * diffuse;
    vec3 excess = clamp(lit - 0.55, 0.0, 0.8);
    lit -= 0.6 * rim_light.w * excess * excess;
    lit += 0.6 * blackness * outline * max(dot(normal, rim_light.xyz) + 0.45, 0.0);
    lit += specular * (shininess / 160.0);
    fragment = to_fragment(mix(lit, surface.rgb, is_unlit) * glow.a + emission, surface.a);
}
