// A rectangle over the whole viewport, whose corners are computed from gl_VertexID.

out vec2 texture_coord;

void main() {
    texture_coord = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(texture_coord * 2.0 - 1.0, 0.0, 1.0);
}
