// Resolves multisampling: averages a pixel's samples in linear colour.
// `render/program.rs` defines SAMPLES.
//
// A blit would do the same. But Mesa's software renderer recompiles the blit's shader on every run,
// whereas it caches this one on disk.

uniform sampler2DMS picture;

out vec4 fragment;

void main() {
    fragment = vec4(0.0);
    for (int index = 0; index < SAMPLES; index++) {
        fragment += texelFetch(picture, ivec2(gl_FragCoord.xy), index) / float(SAMPLES);
    }
}
