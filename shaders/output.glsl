// The last step of every colour. Defined by the program: ENCODES, which is 1 if the target does
// not turn linear colour into sRGB by itself.

// What to write for a linear `color`: that colour, multiplied by its opacity.
vec4 to_fragment(vec3 color, float opacity) {
#if ENCODES
    // A fit to the sRGB curve that needs no pow().
    color = 1.13005 * sqrt(max(color - 0.00228, 0.0)) - 0.13448 * min(color, 1.0) + 0.00572;
    color = min(color, 1.0);
#endif
    return vec4(color, 1.0) * opacity;
}
