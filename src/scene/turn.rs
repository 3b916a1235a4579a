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
        let lights = turned.stage.lights.iter_mut().map(|light| {
            let (LightSource::From(vector) | LightSource::At(vector)) = &mut light.source;
            vector
        });
        let cameras = turned
            .stage
            .cameras
            .iter_mut()
            .flat_map(|camera| [&mut camera.eye, &mut camera.target]);
        lights
            .chain(cameras)
            .for_each(|vector| *vector = (turn * vector.as_dvec3()).as_vec3());
        turned
    }
}
