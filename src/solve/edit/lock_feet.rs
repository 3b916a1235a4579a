//! Stops a humanoid's feet from sliding while they bear weight.

use super::cycle::close;
use super::edited::Edited;
use crate::anatomy::{Foot, Gait, Humanoid, Planted};
use crate::clip::{Clip, ClipError};
use crate::figure::{ChannelId, Figure, Linkage, NodeId};
use crate::solve::baked::Baked;
use crate::solve::footing::{Footing, Plants};
use crate::solve::jacobian::Variable;
use crate::solve::root::Root;
use crate::solve::solver::{Effort, Solver};
use crate::solve::task::{Aim, Place, Task};

/// The weights that keep the hips where they were, and the pelvis and the legs turned as they were.
const HIPS: f64 = 1.0;
const PELVIS: f64 = 3.0;
const LEG: f64 = 0.5;

pub(crate) fn lock_feet(figure: &Figure, clip: &Clip) -> Result<Edited, ClipError> {
    let no_feet = |lack: &str| {
        ClipError::new(
            format!("only a humanoid's feet can be locked, and the figure {lack}"),
            "leave that edit out",
        )
    };
    let body = Humanoid::find(figure, Some(clip), &[]).map_err(|lack| no_feet(&lack))?;
    let mut baked = Baked::of(figure, clip)?;
    let first = usize::from(baked.opens_on_calibration());
    let gait = Gait::of(&body, &baked.poses[first..], baked.fps, Planted::Bearing);
    let (Some(legs), Some(feet), Some(gait)) = (&body.legs, &body.feet, gait) else {
        return Err(no_feet("has no legs"));
    };
    let footings = [0, 1].map(|side| held(&feet[side], Plants { gait: &gait, side }));

    let joints: Vec<NodeId> = legs.iter().flat_map(|own| own.joints.concat()).collect();
    let root = Root::free(figure, body.top());
    let variables = Variable::turning(
        figure,
        root.iter().flat_map(Root::variables).collect(),
        &joints,
    );
    let nodes = || {
        joints
            .iter()
            .copied()
            .chain(feet.iter().map(|own| own.ankle.node))
    };
    let mut solver = Solver::new(&baked.poses[0], variables, nodes(), body.limb_length());
    let mut world = Linkage::new(&baked.poses[0], nodes());
    for (frame, pose) in baked.poses[first..].iter_mut().enumerate() {
        world.update(pose);
        let keep =
            |node: NodeId, weight| Aim::Orientation(node, world.rotation(node)).weighted(weight);
        let hips = Aim::Position(
            Place::At(body.pelvis().into()),
            world.position(body.pelvis()),
        );
        let mut tasks: Vec<Task> = joints.iter().map(|&own| keep(own, LEG)).collect();
        tasks.extend([keep(body.pelvis(), PELVIS), hips.weighted(HIPS)]);
        tasks.extend(footings.iter().flat_map(|own| own.tasks(frame)));
        // A recording that is already past a limit is not pulled back.
        let before = pose.clone();
        let range = |id: ChannelId| {
            [
                figure[id].min().min(before.get(id)),
                figure[id].max().max(before.get(id)),
            ]
        };
        solver.solve(pose, &tasks, range, Effort::TRACK);
    }
    if baked.is_cycle {
        close(&mut baked, None);
    }
    Edited::of(baked, clip.name(), None)
}

/// The plan in which a planted foot stands still on the floor, or moves with it if that moves.
fn held<'a>(foot: &'a Foot, plants: Plants<'_>) -> Footing<'a> {
    let Plants { gait, side } = plants;
    let guide = |frame: usize| {
        let heights = gait.feet[frame][side]
            .points
            .map(|own| own.project_onto_normalized(gait.up));
        heights.map(|own| own + gait.treadmill * frame as f64)
    };
    let free = gait.feet.iter().map(|own| own[side]).collect();
    Footing::plan(foot, plants, free, guide, (gait.up, gait.heights))
}
