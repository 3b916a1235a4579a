//! A body's geoms: what is drawn, what collides, and the inertia that they give it.

use std::collections::HashSet;

use glam::{DMat3, DVec3, Vec3};

use super::bodies::{Bodies, Body, Item};
use super::classes::Styled;
use super::materials::{self, Materials};
use super::meshes::{self, Meshes};
use super::placement::Placement;
use crate::figure::{Inertia, Mechanics};
use crate::file::Diagnostic;
use crate::format::Loader;
use crate::format::robot::{self, DefectKind, plausibility};
use crate::shape::Shape;

const TYPES: [&str; 9] = [
    "sphere",
    "capsule",
    "cylinder",
    "box",
    "ellipsoid",
    "mesh",
    "plane",
    "hfield",
    "sdf",
];

/// The height of the world's first visible plane that is level.
pub(super) fn floor_height(world: &Body<'_>) -> Option<f32> {
    let planes = world
        .geoms
        .iter()
        .filter_map(|item| Geom::of(item).ok())
        .filter(|geom| geom.is_floor() && geom.is_drawn);
    planes
        .map(|geom| geom.placement.position.z as f32)
        .find(|height| height.is_finite())
}

struct Geom<'a> {
    item: &'a Item<'a>,
    kind: &'static str,
    placement: Placement,
    /// Radii and half lengths.
    size: Vec3,
    mesh: Option<&'a Styled<'a>>,
    is_drawn: bool,
    collides: bool,
}

impl<'a> Geom<'a> {
    fn of(item: &'a Item<'a>) -> Result<Self, Diagnostic> {
        let (element, model) = (&item.element, item.model());
        let kind = element.choice("type", &TYPES)?;
        let (placement, half_length) = model.angles.placement_or_ends(element)?;
        let size = match (element.padded("size", [0.0; 3])?, half_length) {
            ([radius, ..], Some(half)) if matches!(kind, "box" | "ellipsoid") => {
                [radius, radius, half]
            }
            ([radius, ..], Some(half)) => [radius, half, 0.0],
            (size, None) => size,
        };
        let collides =
            element.number("contype")? != Some(0.0) || element.number("conaffinity")? != Some(0.0);
        let is_shown = element.number("group")?.unwrap_or(0.0) < 3.0 || model.has_skin && collides;
        let is_drawn = is_shown && materials::rgba(element, model)?.w > 0.0;
        let mesh = meshes::mesh_of(element, model)?;
        Ok(Self {
            item,
            kind,
            placement: item.frame * placement,
            size: DVec3::from(size).abs().as_vec3(),
            mesh,
            is_drawn,
            collides,
        })
    }

    fn placed(&self, shape: Shape) -> Shape {
        shape.transformed(self.placement.matrix())
    }

    fn is_floor(&self) -> bool {
        self.kind == "plane" && (self.placement.rotation * DVec3::Z).z > 0.9999
    }

    /// The shape in its own coordinates, or why it is left out. A floor has none.
    fn shape(
        &self,
        mesh: impl FnOnce(&Styled<'_>) -> Result<Shape, Diagnostic>,
    ) -> Result<Option<Shape>, Diagnostic> {
        let (
            Vec3 {
                x: radius, y: half, ..
            },
            tag,
        ) = (self.size, self.item.element.tag);
        let shape = match (self.kind, self.mesh) {
            _ if self.is_floor() => return Ok(None),
            (_, Some(asset)) => mesh(asset)?,
            ("plane" | "hfield" | "sdf", _) => {
                return Err(tag.fault(
                    format!("this {} is not drawn", self.kind),
                    "only a level plane is, as the floor",
                ));
            }
            ("mesh", _) => {
                return Err(tag.fault(
                    "this geom names no mesh",
                    "it is left out; add mesh=\"...\"",
                ));
            }
            _ if radius == 0.0 => {
                return Err(tag.fault("this geom has no size", "it is left out; add size=\"...\""));
            }
            ("sphere", _) => Shape::sphere(Vec3::splat(2.0 * radius)),
            ("capsule", _) => robot::capsule(radius, 2.0 * half),
            ("cylinder", _) => robot::cylinder(radius, 2.0 * half),
            ("box", _) => Shape::cuboid(2.0 * self.size),
            _ => Shape::sphere(2.0 * self.size),
        };
        Ok(Some(shape))
    }
}

/// Makes the shapes of all bodies.
pub(super) struct Geoms<'a> {
    pub(super) meshes: Meshes<'a>,
    materials: Materials,
    /// The names of the geoms that a contact pair makes collide.
    paired: HashSet<&'a str>,
}

impl<'a> Geoms<'a> {
    /// Reads the meshes that are needed.
    pub(super) fn of(bodies: &'a Bodies<'a>, loader: &mut Loader) -> Result<Self, Diagnostic> {
        let mut used = Vec::new();
        for item in bodies.list.iter().flat_map(|body| &body.geoms) {
            let geom = Geom::of(item)?;
            used.extend(
                geom.mesh
                    .filter(|_| geom.is_drawn || loader.options.reads_physics())
                    .map(|mesh| (mesh, item.model())),
            );
        }
        let mut meshes = Meshes::default();
        meshes.read(&used, loader)?;
        let mut models = HashSet::new();
        let roots = bodies
            .instances
            .iter()
            .map(|instance| instance.model.root)
            .filter(|root| models.insert(std::ptr::from_ref(*root)));
        let pairs = roots
            .flat_map(|root| root.all("contact"))
            .flat_map(|section| section.all("pair"));
        let paired = pairs
            .flat_map(|pair| [pair.attribute("geom1"), pair.attribute("geom2")])
            .flatten()
            .collect();
        Ok(Self {
            meshes,
            materials: Materials::default(),
            paired,
        })
    }

    pub(super) fn visuals(
        &mut self,
        body: &'a Body<'a>,
        loader: &mut Loader,
    ) -> Result<Vec<Shape>, Diagnostic> {
        let mut shapes = Vec::new();
        for item in &body.geoms {
            let Some(geom) = Some(Geom::of(item)?).filter(|geom| geom.is_drawn) else {
                continue;
            };
            if geom.mesh.is_some() && !matches!(geom.kind, "mesh" | "sdf") {
                let cause = format!("MuJoCo fits a {} to this geom's mesh", geom.kind);
                loader.warn(|| item.element.tag.fault(cause, "the mesh itself is drawn"));
            }
            match geom.shape(|mesh| self.meshes.shape(mesh)) {
                Ok(Some(shape)) => shapes.push(geom.placed(self.materials.dressed(
                    shape,
                    &item.element,
                    item.model(),
                    loader,
                )?)),
                Ok(None) => {}
                Err(problem) => loader.warn(|| problem),
            }
        }
        Ok(shapes)
    }

    /// The collision shapes and the inertia of `body`. A faulty one is left out, as a defect.
    pub(super) fn mechanics(
        &mut self,
        body: &'a Body<'a>,
        name: &str,
        loader: &mut Loader,
    ) -> Result<Mechanics, Diagnostic> {
        let (mut mechanics, mut solids) = (Mechanics::default(), Vec::new());
        for item in &body.geoms {
            let (geom, element) = (Geom::of(item)?, &item.element);
            if geom.collides
                || item
                    .written_name()
                    .is_some_and(|name| self.paired.contains(name))
            {
                match geom.shape(|mesh| self.meshes.hull(mesh)) {
                    Ok(shape) => mechanics
                        .collision_shapes
                        .extend(shape.map(|shape| geom.placed(shape))),
                    // A drawn geom has had its warning, and terrain is no fault.
                    Err(_) if geom.is_drawn || matches!(geom.kind, "plane" | "hfield" | "sdf") => {}
                    Err(problem) => loader.defect(DefectKind::Collision, || problem),
                }
            }
            let mass = element
                .text("mass")
                .map(|_| plausibility::mass(element.holder("mass"), "mass", name, loader));
            let (density, shape) = (
                element.number("density")?.unwrap_or(1000.0),
                geom.shape(|mesh| self.meshes.shape(mesh)),
            );
            let solid = shape
                .ok()
                .flatten()
                .and_then(|shape| Inertia::of_solid(&geom.placed(shape)));
            solids.extend(solid.map(|solid| {
                solid.with_mass(mass.map_or(solid.mass * density, Option::unwrap_or_default))
            }));
        }
        let Some((own, _)) = &body.own else {
            return Ok(mechanics);
        };
        let from_geoms = match own.model().setting("inertiafromgeom") {
            Some("true") => !solids.is_empty(),
            Some("false") => false,
            _ => body.inertials.is_empty(),
        };
        if !from_geoms {
            let stated = body.inertials.iter().map(|item| {
                inertial(item, name, loader)
                    .map_err(|error| loader.defect(DefectKind::Inertia, || error))
            });
            solids = stated.flatten().flatten().collect();
        }
        mechanics.inertia = solids
            .into_iter()
            .filter(|solid| solid.mass > 0.0)
            .reduce(Inertia::joined);
        Ok(mechanics)
    }
}

fn inertial(
    item: &Item<'_>,
    body: &str,
    loader: &mut Loader,
) -> Result<Option<Inertia>, Diagnostic> {
    let (tag, model) = (item.element.tag, item.model());
    let mass = plausibility::mass(tag, "mass", body, loader);
    let diagonal = DMat3::from_diagonal(tag.array("diaginertia")?.unwrap_or_default().into());
    let tensor = tag
        .array("fullinertia")?
        .map_or(diagonal, plausibility::tensor);
    // With this setting, MuJoCo mends such an inertia itself.
    if model.setting("balanceinertia") != Some("true") {
        plausibility::check_inertia(tensor, tag, body, loader);
    }
    let Placement { position, rotation } = item.frame * model.angles.placement(&item.element)?;
    Ok(mass.map(|mass| {
        Inertia {
            mass,
            center: DVec3::ZERO,
            tensor,
        }
        .placed(rotation, position)
    }))
}
