//! Draws batches of meshes, and keeps the GPU's copies of the meshes and their textures.

use std::rc::Rc;
use std::sync::Arc;

use super::batch::{Batch, Batches};
use super::cache::Cache;
use super::draw_state::{DrawState, Faces};
use super::mesh::GpuMesh;
use super::object::{Buffer, Program, Texture};
use super::program::{Features, Uniform};
use super::{Gpu, RenderError};
use crate::shape::{self, AlphaMode, Mesh};

pub(super) struct Surfaces {
    gpu: Rc<Gpu>,
    meshes: Cache<Mesh, GpuMesh>,
    textures: Cache<shape::Texture, Texture>,
    instances: Buffer,
    poses: Texture,
}

impl Surfaces {
    pub(super) fn new(gpu: &Rc<Gpu>) -> Result<Self, RenderError> {
        Ok(Self {
            gpu: Rc::clone(gpu),
            meshes: Cache::new(),
            textures: Cache::new(),
            instances: Buffer::new(gpu)?,
            poses: Texture::new(gpu)?,
        })
    }

    /// Uploads what changes from one picture to the next.
    pub(super) fn begin(&self, batches: &Batches<'_>) -> Result<(), RenderError> {
        self.instances
            .fill(glow::ARRAY_BUFFER, &batches.instances, glow::STREAM_DRAW);
        match &batches.poses.texels[..] {
            [] => Ok(()),
            texels => self
                .poses
                .fill_table(Texture::POSE_TABLE_UNIT, texels.to_vec()),
        }
    }

    /// Draws `batch` into the shadow map, with the current `program`.
    pub(super) fn draw_shadow(
        &mut self,
        program: &Program,
        batch: &Batch<'_>,
    ) -> Result<(), RenderError> {
        let state = batch.state;
        if state.shadow_features().textured {
            let blends = state.material.alpha_mode() == AlphaMode::Blend;
            program.set(
                "alpha_cutoff",
                Uniform::Float(if blends { 0.5 } else { state.alpha_cutoff }),
            );
            self.bind_textures(state)?;
        }
        let hides_its_back = state.faces == Faces::Front && state.is_closed;
        self.draw_sides(
            program,
            batch,
            state.shadow_mesh,
            &[hides_its_back.then_some(glow::BACK)],
        )
    }

    /// Draws `batch` into the picture, with the current `program`.
    pub(super) fn draw(&mut self, program: &Program, batch: &Batch<'_>) -> Result<(), RenderError> {
        let (state, material) = (batch.state, batch.state.material);
        self.bind_textures(state)?;
        program.set(
            "material",
            Uniform::Vec4(bytemuck::cast_slice(&[state.finish])),
        );
        if state.features() != Features::default() {
            program.set("alpha_cutoff", Uniform::Float(state.alpha_cutoff));
            // The pass that draws the solid parts of a blended texture does not blend.
            let blends = material.alpha_mode() == AlphaMode::Blend && state.alpha_cutoff == 0.0;
            program.set("alpha_blends", Uniform::Float(blends.into()));
            program.set(
                "glow_color",
                Uniform::Vec3(&[material.emission.to_linear()]),
            );
            program.set("shows_weights", Uniform::Float(state.shows_weights.into()));
        }
        program.set(
            "is_unlit",
            Uniform::Float((material.is_unlit && !state.shows_weights).into()),
        );
        let culled: &[Option<u32>] = match state.faces {
            Faces::Front => &[Some(glow::BACK)],
            Faces::Both => &[None],
            Faces::BackThenFront => &[Some(glow::FRONT), Some(glow::BACK)],
        };
        self.draw_sides(program, batch, state.mesh, culled)
    }

    fn bind_textures(
        &mut self,
        DrawState { material, .. }: DrawState<'_>,
    ) -> Result<(), RenderError> {
        for (texture, unit) in [
            (&material.texture, Texture::PICTURE_UNIT),
            (&material.emission_texture, Texture::GLOW_UNIT),
        ] {
            if let Some(texture) = texture {
                self.textures
                    .get(texture, |picture| Texture::of(&self.gpu, picture, unit))?
                    .bind_picture(unit, material.sampling);
            }
        }
        Ok(())
    }

    /// Draws `batch`, at this `level` of detail, once for each side that is `culled`.
    fn draw_sides(
        &mut self,
        program: &Program,
        batch: &Batch<'_>,
        level: &Arc<Mesh>,
        culled: &[Option<u32>],
    ) -> Result<(), RenderError> {
        let state = batch.state;
        let mesh = self
            .meshes
            .get(level, |mesh| GpuMesh::new(&self.gpu, mesh))?;
        if let Some(pose) = state.pose {
            mesh.bind_table(level)?;
            program.set("first_joint", Uniform::Int(pose.first_joint));
            program.set("first_weight", Uniform::Int(pose.first_weight));
        }
        for &side in culled {
            self.gpu.cull(side, state.mirrored);
            mesh.draw(&self.instances, batch.instances.clone());
        }
        Ok(())
    }

    pub(super) fn forget_unused(&mut self) {
        self.meshes.forget_unused();
        self.textures.forget_unused();
    }
}
