// Converts a shaded colour to the value that a fragment shader writes. `render/program.rs` defines
// ENCODES_SRGB as 1 if the framebuffer does not convert linear colour to sRGB by itself.

// The output for a linear `color`, with premultiplied alpha.
vec4 to_fragment(vec3 color, float opacity) {
#if ENCODES_SRGB
    // An approximation of the sRGB curve that needs no pow().
    color = 1.13005 * sqrt(max(color - 0.00228, 0.0)) - 0.13448 * min(color, 1.0) + 0.00572;
    color = min(color, 1.0);
#endif
    return vec4(color, 1.0) * opacity;
}
