//! The state that all parts of one rig share while it is read.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::Result;
use super::containing_box::ContainingBox;
use super::expansion::Copies;
use super::field::Field;
use super::materials::Materials;
use crate::figure::AngleUnit;
use crate::format::Loader;
use crate::shape::{Mesh, Shape};

/// The most triangles in all the different meshes that a rig generates or reshades.
const MAX_TRIANGLES: usize = 20_000_000;

/// What all the sections of one file share.
pub(super) struct Context<'a> {
    pub(super) loader: &'a mut Loader,
    pub(super) materials: Materials<'a>,
    pub(super) containing_box: Option<ContainingBox<'a>>,
    pub(super) geometry: Geometry,
    /// The rate of a clip that gives none.
    pub(super) fps: f64,
    /// The unit of the angles in tables.
    pub(super) angle_unit: AngleUnit,
    pub(super) copies: Copies,
}

/// What the shapes of one rig have cost so far.
#[derive(Default)]
pub(super) struct Geometry {
    /// Each mesh that was made, by its address, which holding it keeps from being used again.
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
            let cause = "the rig's different shapes pass the limit of 20,000,000 triangles";
            return Err(field.error(cause, "use fewer sides, or the same shape again"));
        }
        Ok(())
    }
}
