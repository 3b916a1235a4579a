//! `manikin info`: the tree, its channels and limits, and the clips.

mod matching;

use std::io::{self, Write};

use manikin::{ChannelId, Clip, MatrixStack, Motion, NodeId, Pose, Scene};
use serde::Serialize;

use crate::cli::failure::{Failure, print};
use crate::cli::json::{self, NodeFields, Number};
use crate::cli::posing::{Moment, SceneArgs};
use crate::cli::text::{counted, decimals_for, escaped, rounded, short};
use matching::MatchInfo;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  manikin info take.bvh
  manikin info demo:robot --clip wave --frame 20 --json
  manikin info hero.glb --motion take.bvh   shows which joints are matched
  manikin info demo:                        lists the built-in figures")]
pub struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: SceneArgs,
}

#[derive(Serialize)]
pub struct Info<'a> {
    clip: Option<&'a str>,
    frame: u64,
    time: f64,
    frames: u64,
    fps: f64,
    endless: bool,
    up: String,
    front: String,
    angles: String,
    kind: String,
    meters_per_unit: Option<f64>,
    bounds: Option<[[Number; 3]; 2]>,
    clips: Vec<ClipInfo<'a>>,
    cameras: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    retargeting: Option<MatchInfo<'a>>,
    nodes: Vec<NodeInfo<'a>>,
}

#[derive(Serialize)]
struct ClipInfo<'a> {
    name: &'a str,
    kind: String,
    frames: u64,
    fps: f64,
    endless: bool,
}

#[derive(Serialize)]
struct NodeInfo<'a> {
    #[serde(flatten)]
    node: NodeFields<'a>,
    shapes: usize,
    /// The joints that its shapes bend with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skin: Vec<&'a str>,
    hidden: bool,
    channels: Vec<ChannelInfo<'a>>,
    #[serde(skip)]
    depth: usize,
}

#[derive(Serialize)]
struct ChannelInfo<'a> {
    name: &'a str,
    motion: &'static str,
    axis: [f32; 3],
    min: Option<f64>,
    max: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_speed: Option<f64>,
    rest: f64,
    value: f64,
    follows: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let scene = arguments.input.scene()?;
    let info = Info::of(&scene, arguments.input.posing.moment(&scene)?)?;
    print(|out| {
        if arguments.json {
            json::write_line(out, &info)
        } else {
            Ok(info.write_text(out)?)
        }
    })
}

impl<'a> Info<'a> {
    pub fn of(scene: &'a Scene, Moment { frame, time }: Moment) -> Result<Self, Failure> {
        let (figure, pose) = (scene.figure(), scene.pose_at(time));
        let (mut nodes, mut finite) = (Vec::new(), Ok(()));
        let mut depths = vec![0; figure.nodes().len()];
        pose.traverse(&mut MatrixStack::new(), |node, node_to_world| {
            if finite.is_ok() {
                finite = json::check_finite(node, node_to_world, frame);
                depths[node.id().index()] =
                    node.parent().map_or(0, |parent| depths[parent.index()] + 1);
                nodes.push(NodeInfo::of(
                    node.id(),
                    depths[node.id().index()],
                    scene,
                    &pose,
                ));
            }
        });
        finite?;
        let describe = |clip: &'a Clip| ClipInfo {
            name: clip.name(),
            kind: clip.kind().to_string(),
            frames: clip.frames(),
            fps: clip.fps(),
            endless: clip.is_endless(),
        };
        Ok(Self {
            clip: scene.clip().map(Clip::name),
            frame,
            time,
            frames: scene.frames(),
            fps: scene.fps(),
            endless: scene.clip().is_some_and(Clip::is_endless),
            up: figure.up().to_string(),
            front: figure.front().to_string(),
            angles: figure.angle_unit().to_string(),
            kind: figure.kind().to_string(),
            meters_per_unit: figure.meters_per_unit(),
            bounds: scene.bounds(&pose).map(|bounds| {
                let far = scene.far_bounds(&pose);
                [0, 1].map(|end| {
                    json::position([bounds.min(), bounds.max()][end], far.map(|far| far[end]))
                })
            }),
            clips: scene.clips().map(|(_, clip)| describe(clip)).collect(),
            cameras: scene.cameras().collect(),
            retargeting: scene.retargeting().map(MatchInfo::of),
            nodes,
        })
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let joints = self
            .nodes
            .iter()
            .filter(|info| info.node.kind == "joint")
            .count();
        let channels: usize = self.nodes.iter().map(|info| info.channels.len()).sum();
        let counts = [
            counted(joints, "joint"),
            counted(self.nodes.len() - joints, "part"),
            counted(channels, "channel"),
        ];
        writeln!(
            out,
            "{}; {} is up; angles are shown in degrees",
            counts.join(", "),
            self.up
        )?;
        let sides = self.bounds.iter().flat_map(|[low, high]| {
            low.iter()
                .zip(high)
                .map(|(low, high)| high.get() - low.get())
        });
        let decimals = decimals_for(sides.fold(0.0, f64::max));
        if let Some(corners) = self.bounds {
            let [low, high] = corners.map(|corner| {
                corner
                    .map(|value| rounded(value.get(), decimals))
                    .join(", ")
            });
            let is_on_frame = self.time == self.frame as f64 / self.fps;
            let moment = if is_on_frame {
                format!("frame {}", self.frame)
            } else {
                format!("{} s", self.time)
            };
            writeln!(out, "bounds at {moment}: ({low}) to ({high})")?;
        }
        if !self.cameras.is_empty() {
            writeln!(out, "cameras: {}", escaped(&self.cameras.join(", ")))?;
        }
        for clip in &self.clips {
            let seconds = short((clip.frames - u64::from(!clip.endless)) as f64 / clip.fps);
            write!(
                out,
                "clip {}: {} at {} a second, {seconds} s",
                escaped(clip.name),
                counted(clip.frames as usize, "frame"),
                short(clip.fps)
            )?;
            let notes = [
                (clip.endless, ", endless"),
                (
                    self.clips.len() > 1 && self.clip == Some(clip.name),
                    " (playing)",
                ),
            ];
            writeln!(
                out,
                "{}",
                notes
                    .map(|(applies, note)| if applies { note } else { "" })
                    .concat()
            )?;
        }
        writeln!(out)?;
        if let Some(retargeting) = &self.retargeting {
            retargeting.write_text(out)?;
        }
        for info in &self.nodes {
            write!(
                out,
                "{:indent$}{} {}",
                "",
                info.node.kind,
                escaped(info.node.name),
                indent = 2 * info.depth
            )?;
            info.channels
                .iter()
                .try_for_each(|channel| write!(out, "  {}", escaped(&channel.text(decimals))))?;
            if !info.skin.is_empty() {
                write!(out, "  (skinned to {})", counted(info.skin.len(), "joint"))?;
            }
            writeln!(
                out,
                "{}",
                if info.hidden && info.shapes > 0 {
                    "  (hidden)"
                } else {
                    ""
                }
            )?;
        }
        Ok(())
    }
}

impl<'a> NodeInfo<'a> {
    fn of(id: NodeId, depth: usize, scene: &'a Scene, pose: &Pose) -> Self {
        let (figure, node) = (scene.figure(), &scene.figure()[id]);
        let limit = |value: f64| value.is_finite().then_some(value);
        let describe = |id: ChannelId| ChannelInfo {
            name: figure[id].name(),
            motion: match figure[id].motion() {
                Motion::Rotate => "rotate",
                Motion::Translate => "translate",
                Motion::Morph => "morph",
                _ => "scale",
            },
            axis: (figure[id].axis() + 0.0).to_array(),
            min: limit(figure[id].min()),
            max: limit(figure[id].max()),
            max_speed: limit(figure[id].max_speed()),
            rest: figure[id].rest(),
            value: pose.get(id),
            follows: figure
                .leader_of(id)
                .map(|leader| figure.channel_name(leader)),
        };
        let (shapes, hidden) = (node.shapes().len(), scene.is_hidden(id));
        Self {
            node: NodeFields::of(node, figure),
            shapes,
            hidden,
            skin: node
                .skin_joints()
                .iter()
                .map(|&joint| figure[joint].name())
                .collect(),
            channels: node.channels().chain(node.morphs()).map(describe).collect(),
            depth,
        }
    }
}

impl ChannelInfo<'_> {
    /// A length is shown with so many `decimals`.
    fn text(&self, decimals: usize) -> String {
        let short = |value| {
            if self.motion == "translate" {
                rounded(value, decimals)
            } else {
                short(value)
            }
        };
        let [min, max] = [self.min, self.max].map(|limit| limit.map(short).unwrap_or_default());
        let range = match &self.follows {
            Some(leader) => format!("{} follows {leader}", self.name),
            None if self.min.is_none() && self.max.is_none() => self.name.to_owned(),
            None => format!("{} {min}..{max}", self.name),
        };
        if short(self.value) == short(self.rest) {
            range
        } else {
            format!("{range} = {}", short(self.value))
        }
    }
}
