// The mean of a pixel's samples, in linear colour. Defined by the program: SAMPLES.
//
// A blit would do the same. But without a GPU, Mesa compiles the blit's shader afresh in each
// run, whereas it keeps this one on disk.

uniform sampler2DMS picture;

out vec4 fragment;

void main() {
    fragment = vec4(0.0);
    for (int index = 0; index < SAMPLES; index++) {
        fragment += texelFetch(picture, ivec2(gl_FragCoord.xy), index) / float(SAMPLES);
    }
}
