//! The state that all parts of one rig share while it is read.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::Result;
use super::containing_box::ContainingBox;
use super::expansion::ClipBudget;
use super::field::Field;
use super::materials::Materials;
use crate::figure::AngleUnit;
use crate::format::Loader;
use crate::shape::{Mesh, Shape};

/// The limit on the triangles in all the distinct meshes that a rig generates or reshades.
const MAX_TRIANGLES: usize = 20_000_000;

/// What all the sections of one file share.
pub(super) struct Context<'a> {
    pub(super) loader: &'a mut Loader,
    pub(super) materials: Materials<'a>,
    pub(super) containing_box: Option<ContainingBox<'a>>,
    pub(super) geometry: Geometry,
    /// The default frame rate of clips.
    pub(super) fps: f64,
    /// The unit of the angles in tables.
    pub(super) angle_unit: AngleUnit,
    pub(super) clip_budget: ClipBudget,
}

/// Counts the triangles of the rig's shapes, and remembers which mesh files failed to load.
#[derive(Default)]
pub(super) struct Geometry {
    /// Each mesh counted so far, by address. Holding the `Arc` keeps the address from being reused.
    made: HashMap<*const Mesh, Arc<Mesh>>,
    triangles: usize,
    pub(super) unreadable: HashSet<PathBuf>,
}

impl Geometry {
    pub(super) fn count(&mut self, shape: &Shape, field: Field) -> Result<()> {
        for (mesh, ..) in shape.shared_meshes() {
            if self
                .made
                .insert(Arc::as_ptr(mesh), Arc::clone(mesh))
                .is_none()
            {
                self.triangles += mesh.triangles().len();
            }
        }
        if self.triangles > MAX_TRIANGLES {
            let cause = "the rig's different shapes exceed the limit of 20,000,000 triangles";
            return Err(field.error(cause, "use fewer sides, or the same shape again"));
        }
        Ok(())
    }
}
