// Transforms one instance of a mesh into the light's clip space. Only its depth is stored.

layout(location = 0) in vec3 position;
layout(location = 3) in mat3x4 mesh_to_world_rows;

uniform mat4 world_to_clip;

void main() {
    gl_Position = world_to_clip * vec4(vec4(position, 1.0) * mesh_to_world_rows, 1.0);
}
