//! Stops a humanoid's feet from sliding while they bear weight.

use glam::DVec3;

use super::cycle::close;
use super::travel::Edited;
use crate::anatomy::{Gait, Humanoid, Planted};
use crate::clip::{Clip, ClipError};
use crate::figure::{ChannelId, Figure, Linkage, NodeId};
use crate::solve::baked::Baked;
use crate::solve::footing::{FeetPoints, Footing};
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
    let free: Vec<FeetPoints> = gait
        .feet
        .iter()
        .map(|own| own.map(|foot| foot.points))
        .collect();
    let footing = Footing::plan(&gait, gait.up, &free, &held(&gait), gait.heights);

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
        tasks.extend(footing.tasks(frame, feet));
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

/// The feet of `gait`, with points that stand still on the floor, or move with it if it moves.
fn held(gait: &Gait) -> Vec<FeetPoints> {
    let place = |frame: usize, point: DVec3| {
        gait.belt * frame as f64 + point.project_onto_normalized(gait.up)
    };
    let frames = gait.feet.iter().enumerate();
    frames
        .map(|(frame, feet)| feet.map(|foot| foot.points.map(|own| place(frame, own))))
        .collect()
}
