//! Blend shapes as morph targets.
//!
//! One blend channel may pass through several shapes, its in-betweens. Each of them is a target.

/// A target for each shape of each channel of `mesh`: the channel, and the shape's index in it.
pub(super) fn targets(mesh: &ufbx::Mesh) -> impl Iterator<Item = (&ufbx::BlendChannel, usize)> {
    let channels = mesh
        .blend_deformers
        .iter()
        .flat_map(|deformer| &deformer.channels);
    channels.flat_map(|channel| (0..channel.keyframes.len()).map(move |index| (channel, index)))
}

pub(super) fn name(channel: &ufbx::BlendChannel, index: usize) -> String {
    // Maya writes `deformer.shape`.
    let name = channel
        .element
        .name
        .rsplit('.')
        .next()
        .filter(|name| !name.is_empty())
        .unwrap_or("morph");
    if index + 1 == channel.keyframes.len() {
        name.to_owned()
    } else {
        format!("{name}_between_{}", index + 1)
    }
}

/// The weight of the shape at `index` when its `channel` has `value`. It is 1 at the shape's own value,
/// and falls in a straight line to 0 at its neighbours', one of which may be the mesh itself at 0.
pub(super) fn weight(channel: &ufbx::BlendChannel, index: usize, value: f64) -> f32 {
    let own = channel.keyframes[index].target_weight;
    let neighbours = [index.wrapping_sub(1), index + 1]
        .map(|next| Some(channel.keyframes.get(next)?.target_weight));
    let others = neighbours.into_iter().flatten().chain([0.0]);
    let below = others.clone().filter(|&other| other < own).reduce(f64::max);
    let above = others.filter(|&other| other > own).reduce(f64::min);
    // Beyond the outermost shape, the line that leads to it goes on.
    let neighbour = if value < own {
        below.or(above)
    } else {
        above.or(below)
    };
    let weight = neighbour.map_or(0.0, |other| (value - other) / (own - other));
    (if channel.keyframes.len() == 1 {
        weight
    } else {
        weight.max(0.0)
    }) as f32
}
