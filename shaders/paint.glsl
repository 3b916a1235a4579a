// What a texture and vertex colours multiply a surface's colour by. Shadows need its alpha too.

#if TEXTURED || GLOWS
in vec2 texture_coord;
#endif
#if TEXTURED
uniform sampler2D picture;
#endif
#if COLORED
in vec4 vertex_color;
#endif
uniform float alpha_cutoff; // Nothing is drawn where the paint's alpha is below this.

vec4 paint() {
    vec4 color = vec4(1.0);
#if TEXTURED
    color *= texture(picture, texture_coord);
#endif
#if COLORED
    color *= vertex_color;
#endif
#if ALPHA_TESTED
    if (color.a < alpha_cutoff) {
        discard;
    }
#endif
    return color;
}
