// A line with round ends and antialiased edges.

in vec2 offset;
flat in vec2 half_size;
flat in vec4 stroke_color;

out vec4 fragment;

void main() {
    float to_segment = length(vec2(max(abs(offset.x) - half_size.x, 0.0), offset.y));
    float coverage = clamp(half_size.y + 0.5 - to_segment, 0.0, 1.0);
    fragment = to_fragment(stroke_color.rgb, stroke_color.a * coverage);
}
