//! Flattens the scene graph of a COLLADA or glTF file, in which a node may be instanced many times.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::path::Path;

use glam::Mat4;

use crate::figure::{MAX_DEPTH, MAX_MESHES, MAX_NODES};
use crate::file::Diagnostic;
use crate::shape::Surface;

/// The limit on the triangles in one file, counting every instance.
pub(super) const MAX_TRIANGLES: usize = 50_000_000;

/// One node of a file's scene graph.
pub(super) struct Branch<Id> {
    pub(super) node_to_parent: Mat4,
    pub(super) surfaces: Vec<Surface>,
    pub(super) children: Vec<Id>,
}

/// Every surface below `roots`, once per instance. `read` is called only once for each node.
pub(super) fn flatten<Id: Copy + Eq + Hash>(
    path: &Path,
    roots: &[Id],
    root_to_shape: Mat4,
    mut read: impl FnMut(Id) -> Result<Branch<Id>, Diagnostic>,
) -> Result<Vec<Surface>, Diagnostic> {
    let mut waiting: Vec<_> = roots
        .iter()
        .rev()
        .map(|&root| (root, root_to_shape, 1))
        .collect();
    let (mut branches, mut surfaces) = (HashMap::new(), Vec::new());
    let (mut nodes, mut triangles) = (roots.len(), 0);
    while let Some((id, parent_to_shape, depth)) = waiting.pop() {
        let branch = match branches.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(read(id)?),
        };
        let mesh_to_shape = parent_to_shape * branch.node_to_parent;
        nodes += branch.children.len();
        triangles += branch
            .surfaces
            .iter()
            .map(|surface| surface.mesh.triangles.len())
            .sum::<usize>();
        let faults = [
            (
                depth > MAX_DEPTH,
                "its nodes form a cycle, or exceed the depth limit of 1,024",
            ),
            (nodes > MAX_NODES, "it exceeds the limit of 1,000,000 nodes"),
            (
                surfaces.len() + branch.surfaces.len() > MAX_MESHES,
                "it exceeds the limit of 1,000,000 placed meshes",
            ),
            (
                triangles > MAX_TRIANGLES,
                "it exceeds the limit of 50,000,000 placed triangles",
            ),
            (
                !mesh_to_shape.is_finite() && !branch.surfaces.is_empty(),
                "the transform of a node is not finite",
            ),
        ];
        if let Some(&(_, cause)) = faults.iter().find(|(found, _)| *found) {
            return Err(Diagnostic::new(
                path,
                cause,
                "simplify its scene, and export it again",
            ));
        }
        surfaces.extend(branch.surfaces.iter().map(|surface| Surface {
            mesh_to_shape,
            ..surface.clone()
        }));
        waiting.extend(
            branch
                .children
                .iter()
                .rev()
                .map(|&child| (child, mesh_to_shape, depth + 1)),
        );
    }
    Ok(surfaces)
}
