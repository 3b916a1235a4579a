// Averages the samples of the figure's layer that lie in one pixel, in linear colour.
// `render/program.rs` defines SAMPLES, for each texel, and SUPERSAMPLING, the texels along a pixel.

#if SAMPLES > 1
uniform sampler2DMS picture;
#else
uniform sampler2D picture;
#endif
uniform vec2 corner; // Where the layer starts, in pixels.

out vec4 fragment;

void main() {
    const int TEXELS = SUPERSAMPLING * SUPERSAMPLING;
    ivec2 first = ivec2(gl_FragCoord.xy - corner) * SUPERSAMPLING;
    fragment = vec4(0.0);
    for (int texel = 0; texel < TEXELS; texel++) {
        ivec2 coord = first + ivec2(texel % SUPERSAMPLING, texel / SUPERSAMPLING);
        for (int index = 0; index < SAMPLES; index++) {
            fragment += texelFetch(picture, coord, index) / float(SAMPLES * TEXELS);
        }
    }
}
