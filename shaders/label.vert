// The rectangle of one label.

uniform vec4 rectangle; // Its top left corner and its size, in pixels.
uniform vec2 picture_size;

out vec2 texture_coord;

void main() {
    texture_coord = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 pixel = rectangle.xy + texture_coord * rectangle.zw;
    gl_Position = vec4((pixel / picture_size - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
}
