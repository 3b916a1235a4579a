// The floor is one square. This draws a rectangle of it, whose corners are computed from gl_VertexID.

uniform vec4 part; // The rectangle's lowest and highest corner.
uniform mat4 square_to_world;
uniform mat4 world_to_clip;
uniform mat4 world_to_shadow;
uniform mat4 world_to_map;

out vec2 square; // From -1 to 1.
out vec2 map_coord;
out vec3 world_position;
out vec3 shadow_coord;

void main() {
    square = mix(part.xy, part.zw, vec2(gl_VertexID >> 1, gl_VertexID & 1));
    vec4 world = square_to_world * vec4(square.x, 0.0, square.y, 1.0);
    world_position = world.xyz;
    shadow_coord = (world_to_shadow * world).xyz;
    map_coord = (world_to_map * world).xy;
    gl_Position = world_to_clip * world;
}
