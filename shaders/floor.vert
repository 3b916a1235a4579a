// The floor is one square, whose corners are computed from gl_VertexID.

uniform mat4 square_to_world;
uniform mat4 world_to_clip;
uniform mat4 world_to_shadow;

out vec2 square; // From -1 to 1.
out vec3 world_position;
out vec3 shadow_coord;

void main() {
    square = vec2(gl_VertexID >> 1, gl_VertexID & 1) * 2.0 - 1.0;
    vec4 world = square_to_world * vec4(square.x, 0.0, square.y, 1.0);
    world_position = world.xyz;
    shadow_coord = (world_to_shadow * world).xyz;
    gl_Position = world_to_clip * world;
}
