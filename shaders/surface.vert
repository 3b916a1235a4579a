// Transforms one instance of a mesh. Its matrix is the top of the stack when the part was drawn.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 3) in mat3x4 mesh_to_world_rows;
layout(location = 6) in vec4 color;

uniform mat4 world_to_clip;
uniform mat4 world_to_shadow;
uniform float shadow_offset; // In world units.

out vec3 world_position;
out vec3 world_normal;
out vec3 shadow_coord;
out vec2 texture_coord;
out vec4 vertex_color;
out vec4 limb_tint;

void main() {
    Vertex vertex = deformed(Vertex(position, normal, mesh_to_world_rows, vec4(0.0)));
    world_position = vec4(vertex.position, 1.0) * vertex.to_world_rows;
    gl_Position = world_to_clip * vec4(world_position, 1.0);

    // Normals need the inverse transpose. The cofactor matrix is that times the determinant, and
    // exists even when a scale flattens the mesh. A reflection's negative determinant would flip
    // the normal, so its sign is cancelled.
    mat3 axes = transpose(mat3(vertex.to_world_rows));
    axes /= max(length(axes[0]) + length(axes[1]) + length(axes[2]), 1e-30);
    mat3 cofactors =
        mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float handedness = dot(axes[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    // A joint scaled to nothing, or folded right back, leaves a vertex no normal.
    world_normal = cofactors * vertex.normal * handedness;
    world_normal /= max(length(world_normal), 1e-18);

#if SHADOW_TAPS > 0
    // Normal offset: sampling a little off the surface, on its lit side, prevents shadow acne.
    vec3 offset = mat3(world_to_shadow) * world_normal * shadow_offset;
    shadow_coord = (world_to_shadow * vec4(world_position, 1.0)).xyz
        + (offset.z < 0.0 ? offset : -offset);
#else
    shadow_coord = vec3(0.0);
#endif
    texture_coord = uv;
    vertex_color = color;
    limb_tint = vertex.tint;
}
