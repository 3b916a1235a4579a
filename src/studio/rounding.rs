//! Round numbers for what is posed by hand, so that a saved rig reads as if it had been typed.

use super::workspace::Workspace;
use crate::figure::{ChannelId, Motion};

impl Workspace {
    /// The size of the figure, in the unit that the translation `id` moves in. An armature is
    /// often scaled, so that its joints slide in units other than the world's.
    pub(super) fn size_along(&self, id: ChannelId) -> f64 {
        let figure = self.pose.figure();
        let parent = figure[figure.joint_of(id)].parent();
        let scale = parent.and_then(|parent| Some(self.world.get(parent.index())?.x_axis.length()));
        (self.shot.survey.size / scale.filter(|scale| scale.is_normal()).unwrap_or(1.0)).into()
    }

    /// The step that a drag moves a channel in: a degree, or the power of ten next below a
    /// hundredth of the figure's size. It is smaller for a channel with a short range.
    pub(super) fn drag_step(&self, id: ChannelId) -> f64 {
        let channel = &self.pose.figure()[id];
        let usual = match channel.motion() {
            Motion::Rotate => 1.0,
            Motion::Translate => self.size_along(id) / 100.0,
            Motion::Scale | Motion::Morph => 0.01,
        };
        let step = usual.min((channel.max() - channel.min()) / 10.0);
        10f64.powf(step.max(1e-6).log10().floor())
    }

    /// `value` in whole [steps](Self::drag_step).
    pub(super) fn rounded(&self, id: ChannelId, value: f64) -> f64 {
        round_to(value, self.drag_step(id))
    }

    /// `value` in hundredths of a step, which the eye cannot tell from `value` itself.
    pub(super) fn finely_rounded(&self, id: ChannelId, value: f64) -> f64 {
        round_to(value, self.drag_step(id) / 100.0)
    }
}

fn round_to(value: f64, step: f64) -> f64 {
    // Dividing by a whole number gives 0.3, where multiplying by 0.1 gives 0.30000000000000004.
    let per_unit = step.recip().round().max(1.0);
    ((value / step).round() * (step * per_unit).round()) / per_unit + 0.0
}
