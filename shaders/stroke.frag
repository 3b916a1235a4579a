// A line with round ends and soft edges.

in vec2 offset;
flat in vec2 half_size;
flat in vec4 ink;

out vec4 fragment;

void main() {
    float away = length(vec2(max(abs(offset.x) - half_size.x, 0.0), offset.y));
    fragment = to_fragment(ink.rgb, ink.a * clamp(half_size.y + 0.5 - away, 0.0, 1.0));
}
