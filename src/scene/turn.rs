//! Turns a whole scene, so that another axis is up.

use std::sync::Arc;

use super::{LightSource, Scene};
use crate::figure::Direction;

impl Scene {
    /// The same scene with a rotation in front of each root, which makes `up` its up axis. Its ids stay valid.
    pub(crate) fn turned(&self, up: Direction) -> Self {
        let (turn, figure) = (self.figure.up().turn_to(up), self.figure.turned(up));
        let clips = self
            .clips
            .iter()
            .map(|clip| clip.shifted(&figure, "", 0))
            .collect();
        let mut turned = Self {
            figure,
            clips: Arc::new(clips),
            ..self.clone()
        };
        for (_, goal) in &mut turned.goals {
            (goal.position, goal.orientation) =
                (turn * goal.position, goal.orientation.map(|own| turn * own));
        }
        // What hangs from a node turns with it.
        let lights = turned.stage.lights.iter_mut();
        let lights = lights
            .filter(|light| light.parent.is_none())
            .flat_map(|light| {
                let (LightSource::From(vector) | LightSource::At(vector)) = &mut light.source;
                std::iter::once(vector).chain(light.cone.as_mut().map(|cone| &mut cone.target))
            });
        let cameras = turned
            .stage
            .cameras
            .iter_mut()
            .filter(|camera| camera.parent.is_none())
            .flat_map(|camera| [&mut camera.eye, &mut camera.target]);
        lights
            .chain(cameras)
            .for_each(|vector| *vector = (turn * vector.as_dvec3()).as_vec3());
        turned
    }
}
