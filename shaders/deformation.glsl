// Morph targets and linear blend skinning. `shape/deformation.rs` does the same on the processor.
//
// Uniforms and attributes would limit the number of joints, and of weights on a vertex. So both are
// kept in textures, which are read as plain arrays. `render/tables.rs` fills them.

struct Vertex {
    vec3 position;
    vec3 normal;
    mat3x4 to_world_rows;
    vec4 tint; // Premultiplied by its amount.
};

#if DEFORMED
uniform usampler2D mesh_table; // Each vertex's influences and displacements.
uniform usampler2D pose_table; // The palettes and morph weights of all the meshes in the picture.
uniform int first_joint;       // Where this mesh's palette starts, or -1 if it has no skin.
uniform int first_weight;

uvec4 fetch(usampler2D table, int index) {
    int width = textureSize(table, 0).x;
    return texelFetch(table, ivec2(index % width, index / width), 0);
}

vec4 from_pose(int index) {
    return uintBitsToFloat(fetch(pose_table, index));
}

Vertex deformed(Vertex vertex) {
    // Where the influences start and end, and then the displacements.
    ivec4 lists = ivec4(fetch(mesh_table, gl_VertexID));

    for (int index = lists.z; index < lists.w; index += 2) {
        uvec4 displacement = fetch(mesh_table, index);
        float weight = from_pose(first_weight + int(displacement.w)).x;
        vertex.position += weight * uintBitsToFloat(displacement.xyz);
        vertex.normal += weight * uintBitsToFloat(fetch(mesh_table, index + 1).xyz);
    }

    if (first_joint >= 0 && lists.x < lists.y) {
        vertex.to_world_rows = mat3x4(0.0);
        for (int index = lists.x; index < lists.y; index++) {
            uvec4 influence = fetch(mesh_table, index);
            int joint = first_joint + 4 * int(influence.x);
            float weight = uintBitsToFloat(influence.y);
            vertex.to_world_rows +=
                weight * mat3x4(from_pose(joint), from_pose(joint + 1), from_pose(joint + 2));
            vertex.tint += weight * from_pose(joint + 3);
        }
    }
    return vertex;
}
#else
Vertex deformed(Vertex vertex) {
    return vertex;
}
#endif
