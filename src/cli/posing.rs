//! The posing flags, shared by every command that poses a figure.

use std::path::PathBuf;

use manikin::glam::{DQuat, DVec3, DVec4, EulerRot, Quat, Vec3};
use manikin::{AngleUnit, ChannelId, Frames, Motion, Scene};

use crate::cli::console::{Console, Terminal};
use crate::cli::failure::Failure;
use crate::cli::input::{FILES_HELP, LoadArgs, Request};
use crate::cli::shell::quoted;
use crate::cli::text::seconds;

/// Files, and how to read and pose them.
#[derive(clap::Args)]
pub struct SceneArgs {
    #[arg(required = true, help = FILES_HELP, help_heading = None)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pub posing: PoseArgs,
    #[command(flatten)]
    loading: LoadArgs,
}

impl SceneArgs {
    pub fn request(&self) -> Request {
        self.posing.with_clip(self.loading.request(&self.files))
    }

    /// Loads the scene and applies the posing flags.
    pub fn scene(&self) -> Result<Scene, Failure> {
        let mut scene = self.request().load()?.scene;
        self.posing.apply(&mut scene, &Terminal)?;
        Ok(scene)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Posing")]
pub struct PoseArgs {
    /// The clip to play [default: the rig's `play`, else its first]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub clip: Option<String>,
    /// The frame, counted from 0 [default: 0]
    #[arg(long, value_name = "N")]
    pub frame: Option<u64>,
    /// The time in seconds, in place of --frame; it may lie between two frames
    #[arg(long, value_name = "S", conflicts_with = "frame", value_parser = seconds, allow_negative_numbers = true)]
    pub time: Option<f64>,
    /// Override a channel for the whole clip: knee.rx=30, or elbow=1.2rad; repeatable
    #[arg(long, value_name = "CHANNEL=VALUE", value_parser = setting, allow_hyphen_values = true)]
    set: Vec<Setting>,
    /// Move a node to a point in world space, by inverse kinematics; add ,ROLL,PITCH,YAW or ,QX,QY,QZ,QW to turn it too; repeatable
    #[arg(long, value_name = "NODE=X,Y,Z", value_parser = goal, allow_hyphen_values = true)]
    reach: Vec<Goal>,
    /// Hide a part, or a joint's whole subtree; * is a wildcard; repeatable
    #[arg(long, value_name = "NODE", allow_hyphen_values = true)]
    hide: Vec<String>,
    /// Show what the file or --hide hides; repeatable
    #[arg(long, value_name = "NODE", allow_hyphen_values = true)]
    show: Vec<String>,
}

/// A time in seconds, and the frame at or before it.
#[derive(Clone, Copy)]
pub struct Moment {
    pub frame: u64,
    pub time: f64,
}

#[derive(Clone)]
struct Setting {
    channel: String,
    /// Degrees, if it is an angle.
    value: f64,
    has_angle_unit: bool,
}

#[derive(Clone)]
struct Goal {
    node: String,
    target: Vec3,
    orientation: Option<Quat>,
}

impl PoseArgs {
    /// `request`, with the clip to edit. After a join, it is the joined clip that is edited.
    pub fn with_clip(&self, mut request: Request) -> Request {
        if !request.options.edits.is_empty() && !request.joins_clips() {
            request.options.clip.clone_from(&self.clip);
        }
        request
    }

    /// Applies the flags to `scene`, and checks that the requested frame exists.
    pub fn apply(&self, scene: &mut Scene, console: &dyn Console) -> Result<(), Failure> {
        if let Some(name) = &self.clip {
            scene.play(scene.find_clip(name)?);
        }
        let moment = self.moment(scene)?;
        for setting in &self.set {
            setting.apply(scene, console)?;
        }
        for (patterns, hidden) in [(&self.hide, true), (&self.show, false)] {
            for pattern in patterns {
                scene
                    .figure()
                    .find_nodes(pattern)?
                    .into_iter()
                    .for_each(|node| scene.set_hidden(node, hidden));
            }
        }
        self.apply_goals(scene, moment, console)
    }

    /// Poses the other side of a comparison in the same way. A motion that was named keeps playing.
    pub fn apply_to_other(
        &self,
        scene: &mut Scene,
        is_motion: bool,
        moment: Moment,
        console: &dyn Console,
    ) -> Result<(), Failure> {
        if let Some(name) = self.clip.as_ref().filter(|_| !is_motion) {
            match (scene.find_clip(name), scene.clip()) {
                (Ok(clip), _) => scene.play(clip),
                (Err(_), Some(own)) => console.note(&format!(
                    "the other side has no clip \"{name}\", so it plays \"{}\"",
                    own.name()
                )),
                (Err(_), None) => {}
            }
        }
        let has_a_choice = self.clip.is_none() && !is_motion && scene.clips().nth(1).is_some();
        if let Some(own) = scene.clip().filter(|_| has_a_choice) {
            console.note(&format!(
                "the other side plays its clip \"{}\"; --clip chooses another",
                own.name()
            ));
        }
        for setting in &self.set {
            setting.apply(scene, console)?;
        }
        self.apply_goals(scene, moment, console)
    }

    /// `--clip`, `--set` and `--reach` as they were given, for another command line.
    pub fn flags(&self) -> Vec<String> {
        let clip = self
            .clip
            .iter()
            .map(|name| format!("--clip {}", quoted(name)));
        let set =
            (self.set.iter()).map(|own| format!("--set {}={}", quoted(&own.channel), own.value));
        let reach = self.reach.iter().map(|goal| {
            let turn = goal.orientation.iter().flat_map(|turn| turn.to_array());
            let numbers = goal.target.to_array().into_iter().chain(turn);
            let numbers = Vec::from_iter(numbers.map(|number| number.to_string()));
            format!("--reach {}={}", quoted(&goal.node), numbers.join(","))
        });
        clip.chain(set).chain(reach).collect()
    }

    /// The frame or the time that is asked for, if either is.
    pub fn frames(&self) -> Option<Frames> {
        self.time
            .map(Frames::at_time)
            .or(self.frame.map(Frames::from))
    }

    /// The moment of `scene` that is asked for, or else its start.
    pub fn moment(&self, scene: &Scene) -> Result<Moment, Failure> {
        let range = scene.select(self.frames().unwrap_or(Frames::from(0)))?;
        Ok(Moment {
            frame: range.first(),
            time: range.start(scene.fps()),
        })
    }

    /// Whether any flag changes the scene from what the files contain.
    pub fn changes_anything(&self) -> bool {
        self.clip.is_some()
            || !(self.set.is_empty()
                && self.reach.is_empty()
                && self.hide.is_empty()
                && self.show.is_empty())
    }

    fn apply_goals(
        &self,
        scene: &mut Scene,
        moment: Moment,
        console: &dyn Console,
    ) -> Result<(), Failure> {
        let mut nodes = Vec::new();
        for Goal {
            node,
            target,
            orientation,
        } in &self.reach
        {
            let node = scene.figure().find_node(node)?;
            match *orientation {
                Some(orientation) => scene.reach_oriented(node, *target, orientation),
                None => scene.reach(node, *target),
            }
            nodes.push(node);
        }
        if !nodes.is_empty() {
            let pose = scene.pose_at(moment.time);
            let when = self.time.map_or(format!("frame {}", moment.frame), |time| {
                format!("{time} s")
            });
            for (goal, node) in self.reach.iter().zip(nodes) {
                let distance = pose.position(node).distance(goal.target.as_dvec3());
                let own = pose
                    .world_matrix(node)
                    .as_dmat4()
                    .to_scale_rotation_translation()
                    .1
                    .normalize();
                let degrees = goal.orientation.map(|wanted| {
                    own.angle_between(wanted.as_dquat().normalize())
                        .to_degrees()
                });
                let angle = degrees
                    .map(|degrees| format!(", angle left {degrees:.3} degrees"))
                    .unwrap_or_default();
                console.remark(&format!(
                    "reach {}: distance left {distance:.6}{angle} at {when}",
                    goal.node
                ));
            }
        }
        Ok(())
    }
}

impl Setting {
    fn apply(&self, scene: &mut Scene, console: &dyn Console) -> Result<(), Failure> {
        let (figure, name) = (scene.figure(), &self.channel);
        let channel = figure.find_channel(name)?;
        if self.has_angle_unit && figure[channel].motion() != Motion::Rotate {
            return Err(Failure::refused(format!(
                "{name} is not a rotation, so it takes no angle unit; write a bare number"
            )));
        }
        set(
            scene,
            name,
            channel,
            self.value,
            AngleUnit::Degrees,
            console,
        )
    }
}

/// Holds `channel`, which the user calls `name`, at `value`. If a limit stops it, the warning has angles in the unit `shown`.
pub fn set(
    scene: &mut Scene,
    name: &str,
    channel: ChannelId,
    value: f64,
    shown: AngleUnit,
    console: &dyn Console,
) -> Result<(), Failure> {
    let figure = scene.figure();
    if let Some(leader) = figure
        .leader_of(channel)
        .map(|leader| figure.channel_name(leader))
    {
        return Err(Failure::refused(format!(
            "{name} follows {leader}, so it cannot be set; set {leader}"
        )));
    }
    if figure[channel].is_broken_by(value) {
        let limit = figure[channel].clamp(value);
        let (unit, factor) = match (figure[channel].motion(), shown) {
            (Motion::Rotate, AngleUnit::Radians) => (" radians", 1f64.to_radians()),
            (Motion::Rotate, _) => (" degrees", 1.0),
            _ => ("", 1.0),
        };
        let [limit, value] = [limit, value].map(|own| (own * factor) as f32);
        console.warn(&format!(
            "{name} stops at its limit of {limit}{unit}, short of {value}"
        ));
    }
    scene.set(channel, value);
    Ok(())
}

/// A number, in degrees if it has an angle's unit, and whether it has one.
fn quantity(text: &str) -> Option<(f64, bool)> {
    let units = [("rad", 1f64.to_degrees()), ("deg", 1.0), ("°", 1.0)];
    let with_unit = units
        .into_iter()
        .find_map(|(unit, degrees)| Some((text.strip_suffix(unit)?, degrees)));
    let (number, factor) = with_unit.unwrap_or((text, 1.0));
    Some((
        number.trim().parse::<f64>().ok()? * factor,
        with_unit.is_some(),
    ))
}

fn setting(text: &str) -> Result<Setting, &'static str> {
    const FORM: &str = "write it as knee.rx=30, in degrees, or as knee.rx=1.2rad";
    let (channel, value) = text.rsplit_once('=').ok_or(FORM)?;
    let (value, has_angle_unit) = quantity(value).ok_or(FORM)?;
    if !(value as f32).is_finite() {
        return Err("the value is not finite; use a number below 1e38");
    }
    Ok(Setting {
        channel: channel.to_owned(),
        value,
        has_angle_unit,
    })
}

fn goal(text: &str) -> Result<Goal, &'static str> {
    let parse = || {
        let (node, numbers) = text.rsplit_once('=')?;
        let (numbers, units): (Vec<f64>, Vec<bool>) =
            numbers.split(',').map(quantity).collect::<Option<_>>()?;
        let (&point, turn) = numbers
            .split_first_chunk()
            .filter(|_| numbers.iter().all(|&number| (number as f32).is_finite()))?;
        let orientation = match *turn {
            _ if units[..3].contains(&true) => return None,
            [] => None,
            [roll, pitch, yaw] => Some(DQuat::from_euler(
                EulerRot::ZYX,
                yaw.to_radians(),
                pitch.to_radians(),
                roll.to_radians(),
            )),
            [x, y, z, w] if !units.contains(&true) => {
                Some(DQuat::from_vec4(DVec4::new(x, y, z, w).try_normalize()?))
            }
            _ => return None,
        };
        Some(Goal {
            node: node.to_owned(),
            target: DVec3::from(point).as_vec3(),
            orientation: orientation.map(DQuat::as_quat),
        })
    };
    parse().ok_or("write it as hand=0.3,1.2,0.5, with three finite numbers; then perhaps roll,pitch,yaw in degrees or as 1.2rad, or a quaternion qx,qy,qz,qw")
}
