// A rectangle around one line of an overlay, since core OpenGL has no wide lines.

layout(location = 0) in vec4 ends; // Two points, in pixels from the top left.
layout(location = 1) in vec4 color;
layout(location = 2) in float width;

uniform vec2 picture_size;

out vec2 offset; // Pixels along and across the line, from its middle.
flat out vec2 half_size;
flat out vec4 stroke_color;

void main() {
    vec2 line = ends.zw - ends.xy;
    vec2 along = length(line) > 1e-3 ? normalize(line) : vec2(1.0, 0.0);
    half_size = vec2(length(line), width) / 2.0;
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    offset = corner * (vec2(half_size.x, 0.0) + half_size.y + 1.0);
    vec2 pixel = ends.xy + line / 2.0 + along * offset.x + vec2(-along.y, along.x) * offset.y;
    gl_Position = vec4((pixel / picture_size - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
    stroke_color = color;
}
