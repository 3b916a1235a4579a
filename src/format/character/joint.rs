//! Turns a node that moves into a joint, and its keyframes into curves on that joint's channels.
//!
//! The rest translation and rotation are the joint's placement, and its channels come after them. So
//! all its angles are 0 at rest, which is also as far from gimbal lock as they can be.

use glam::{DVec3, Quat, Vec3};

use super::{Character, Property, Rest, Track};
use crate::clip::{Curve, Keyframes};
use crate::figure::{Channel, Figure, Motion, Node, NodeBuilder, NodeId, Transform, Trs};

/// Exporters write keys for everything, and those that should be constant differ by this fraction.
const NOISE: f32 = 4e-6;

pub(super) struct Joint {
    rest: Trs,
    /// A rest matrix that shears, and so is the whole placement.
    sheared: Option<Transform>,
    translates: bool,
    scales: bool,
}

impl Joint {
    /// A joint for each node that is a bone, is in a skin or is animated.
    pub(super) fn all_of(character: &Character) -> Vec<Option<Self>> {
        let nodes = &character.nodes;
        let mut joints: Vec<Option<Self>> = nodes
            .iter()
            .map(|node| node.is_bone.then(|| Self::new(node.rest)))
            .collect();
        for joint in nodes
            .iter()
            .flat_map(|node| &node.skin)
            .flat_map(|skin| skin.joints.iter())
        {
            joints[joint.index()].get_or_insert_with(|| Self::new(nodes[joint.index()].rest));
        }
        let tracks = character
            .animations
            .iter()
            .flat_map(|animation| &animation.tracks);
        for track in tracks.filter(|track| track.property != Property::Weights) {
            let joint = joints[track.node].get_or_insert_with(|| Self::new(nodes[track.node].rest));
            match track.property {
                Property::Translation if !joint.translates => {
                    joint.translates = !joint.rests_in(track)
                }
                Property::Scale if !joint.scales => joint.scales = !joint.rests_in(track),
                _ => {}
            }
        }
        // The topmost joints are free, so that the character can be moved.
        let mut is_carried = vec![false; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            is_carried[index] = node
                .parent
                .is_some_and(|parent| is_carried[parent] || joints[parent].is_some());
            if let Some(joint) = &mut joints[index] {
                joint.translates |= !is_carried[index];
            }
        }
        joints
    }

    fn new(rest: Rest) -> Self {
        let (rest, sheared) = match rest {
            Rest::Parts(parts) => (parts, None),
            Rest::Matrix(matrix) => {
                let call = Transform::Multiply(matrix);
                Trs::of(&[call]).map_or((Trs::IDENTITY, Some(call)), |parts| (parts, None))
            }
        };
        Self {
            rest,
            sheared,
            translates: false,
            scales: !rest.scale.abs_diff_eq(DVec3::ONE, NOISE.into()),
        }
    }

    fn rests_in(&self, track: &Track) -> bool {
        let rest = if track.property == Property::Scale {
            self.rest.scale
        } else {
            self.rest.translation
        }
        .as_vec3();
        track
            .keyframes
            .stay_at(&rest.to_array(), NOISE * rest.abs().max_element())
    }

    pub(super) fn builder(&self, name: &str) -> NodeBuilder {
        let placement = Trs {
            scale: DVec3::ONE,
            ..self.rest
        };
        let node = placement
            .calls()
            .chain(self.sheared)
            .fold(Node::joint(name), NodeBuilder::place);
        let translations = self
            .translates
            .then(|| [Channel::tx(), Channel::ty(), Channel::tz()]);
        let [x, y, z] = self.rest.scale.to_array();
        let scales = self.scales.then(|| {
            [
                Channel::sx().with_rest(x),
                Channel::sy().with_rest(y),
                Channel::sz().with_rest(z),
            ]
        });
        [translations, Some(Channel::ball()), scales]
            .into_iter()
            .flatten()
            .flatten()
            .fold(node, NodeBuilder::channel)
    }

    /// The curve for `track`, unless the joint has no channels for it.
    fn curve(&self, track: &Track, figure: &Figure) -> Option<Curve> {
        let channels = |motion| {
            figure[NodeId::at(track.node)]
                .channels()
                .filter(move |&id| figure[id].motion() == motion)
        };
        let from_rest = self.rest.rotation.inverse();
        Some(match track.property {
            Property::Translation if self.translates => {
                let keyframes = track.keyframes.map(|vector, is_value| {
                    let origin = if is_value {
                        self.rest.translation
                    } else {
                        DVec3::ZERO
                    };
                    (from_rest * (Vec3::from(vector).as_dvec3() - origin))
                        .as_vec3()
                        .to_array()
                });
                Curve::of_numbers(channels(Motion::Translate), keyframes)
            }
            Property::Rotation => {
                Curve::of_rotations(channels(Motion::Rotate), track.keyframes.rotated(from_rest))
            }
            Property::Scale if self.scales => {
                Curve::of_numbers(channels(Motion::Scale), track.keyframes.clone())
            }
            _ => return None,
        })
    }

    /// A curve that holds the joint's rest rotation until `seconds`.
    fn pause(node: usize, seconds: f64, figure: &Figure) -> Curve {
        let channels = figure[NodeId::at(node)]
            .channels()
            .filter(|&id| figure[id].motion() == Motion::Rotate);
        Curve::of_rotations(
            channels,
            Keyframes::linear(
                [0.0, seconds].into(),
                [Quat::IDENTITY.to_array(); 2].concat(),
            ),
        )
    }
}

/// The curves that play `tracks`. They last as long as the longest track, even if that moves nothing.
pub(super) fn curves(
    tracks: &[Track],
    joints: &[Option<Joint>],
    figure: &Figure,
) -> impl Iterator<Item = Curve> {
    let curve = |track: &Track| match track.property {
        Property::Weights => Some(Curve::of_numbers(
            figure[NodeId::at(track.node)].morphs(),
            track.keyframes.clone(),
        )),
        _ => joints[track.node].as_ref()?.curve(track, figure),
    };
    let curves: Vec<Curve> = tracks.iter().filter_map(curve).collect();
    let end = curves
        .iter()
        .map(|curve| curve.keyframes.seconds())
        .fold(0.0, f64::max);
    let longer = tracks
        .iter()
        .filter(|track| track.keyframes.seconds() > end);
    let pause = longer
        .max_by(|a, b| a.keyframes.seconds().total_cmp(&b.keyframes.seconds()))
        .map(|track| Joint::pause(track.node, track.keyframes.seconds(), figure));
    // It comes first, so that any other rotation of that joint wins.
    pause.into_iter().chain(curves)
}
