// Transforms one instance of a mesh into the light's clip space. Only its depth is stored.

layout(location = 0) in vec3 position;
layout(location = 2) in vec2 uv;
layout(location = 3) in mat3x4 mesh_to_world_rows;

uniform mat4 world_to_clip;

out vec2 texture_coord;

void main() {
    Vertex vertex = deformed(Vertex(position, vec3(0.0), mesh_to_world_rows, vec4(0.0)));
    gl_Position = world_to_clip * vec4(vec4(vertex.position, 1.0) * vertex.to_world_rows, 1.0);
    texture_coord = uv;
}
