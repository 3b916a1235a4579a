//! Collects the joint states and transforms of a ROS log, and makes recordings of them.
//!
//! Every joint has samples of its own, since messages may come from several publishers and name
//! different joints.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use glam::DVec3;
use indexmap::{IndexMap, IndexSet};

use super::headings::Headings;
use super::layout::Layout;
use super::quaternion::QuaternionOrder;
use super::{Take, base, listed, timing};
use crate::clip::{DEFAULT_FPS, Recording};
use crate::figure::{AngleUnit, ChannelId, EulerAxes, Figure, Motion};
use crate::file::{Diagnostic, number};
use crate::format::{Loader, recorded};

/// The most names that are kept to be looked up again, or listed as unknown.
const MAX_NAMES: usize = 10_000;

/// The times of a message, in nanoseconds.
#[derive(Clone, Copy)]
pub(crate) struct Stamp {
    /// Its publisher may leave this at 0.
    pub(crate) sent: i64,
    pub(crate) logged: i64,
}

impl Stamp {
    pub(crate) fn at(nanoseconds: i64) -> Self {
        Self {
            sent: nanoseconds,
            logged: nanoseconds,
        }
    }
}

#[derive(Default)]
struct Topic {
    stamps: Vec<Stamp>,
    joints: BTreeMap<ChannelId, Samples>,
}

#[derive(Default)]
struct Samples {
    /// For each value, the index of its message among the topic's stamps.
    messages: Vec<u32>,
    values: Vec<f64>,
}

/// A position and a quaternion with w last.
type BasePose = (Stamp, [f64; 7]);

pub(crate) struct MessageLog<'a> {
    figure: &'a Figure,
    path: &'a Path,
    headings: Headings<'a>,
    /// The channel for each name that has been seen.
    channels: HashMap<String, Option<ChannelId>>,
    unknown: IndexSet<String>,
    topics: BTreeMap<String, Topic>,
    /// The link that the base carries, as its file names it.
    root_link: Option<&'a str>,
    /// Its transforms, by their topic and their parent frame.
    transforms: BTreeMap<(String, String), Vec<BasePose>>,
    has_gaps: bool,
}

impl<'a> MessageLog<'a> {
    pub(crate) fn new(figure: &'a Figure, path: &'a Path) -> Self {
        Self {
            figure,
            path,
            headings: Headings::of(figure),
            channels: HashMap::new(),
            unknown: IndexSet::new(),
            topics: BTreeMap::new(),
            root_link: figure.root_link(),
            transforms: BTreeMap::new(),
            has_gaps: false,
        }
    }

    pub(crate) fn is_joint(&self, name: &str) -> bool {
        self.headings.channel(name).is_some()
    }

    /// Adds one message's joints, each a name and a position.
    pub(crate) fn add_joints<'n>(
        &mut self,
        topic: &str,
        stamp: Stamp,
        joints: impl IntoIterator<Item = (&'n str, f64)>,
    ) -> Result<(), Diagnostic> {
        let topic = self.topics.entry(topic.to_owned()).or_default();
        let (message, mut is_used) = (topic.stamps.len() as u32, false);
        for (name, position) in joints {
            let channel = self.channels.get(name).copied().unwrap_or_else(|| {
                let channel = self.headings.channel(name);
                if self.channels.len() < MAX_NAMES {
                    self.channels.insert(name.to_owned(), channel);
                    self.unknown
                        .extend(channel.is_none().then(|| name.to_owned()));
                }
                channel
            });
            let Some(id) = channel.filter(|&id| self.figure[id].leader.is_none()) else {
                continue;
            };
            // Too large a number of radians would not fit the stack as degrees.
            if !number::fits(position.to_degrees()) {
                self.has_gaps = true;
                continue;
            }
            let samples = topic.joints.entry(id).or_default();
            recorded::reserve(&mut samples.values, 1, self.path)?;
            recorded::reserve(&mut samples.messages, 1, self.path)?;
            samples.values.push(position);
            samples.messages.push(message);
            is_used = true;
        }
        recorded::reserve(&mut topic.stamps, 1, self.path)?;
        topic.stamps.extend(is_used.then_some(stamp));
        Ok(())
    }

    /// Whether `frame` is the link that the base carries.
    pub(crate) fn is_root_link(&self, frame: &str) -> bool {
        self.root_link
            .is_some_and(|link| link.trim_start_matches('/') == frame.trim_start_matches('/'))
    }

    /// Adds a transform of the [root link](Self::is_root_link): a position, and a quaternion with w last.
    pub(crate) fn add_base(
        &mut self,
        topic: &str,
        parent: &str,
        stamp: Stamp,
        pose: [f64; 7],
    ) -> Result<(), Diagnostic> {
        if pose.iter().all(|&value| number::fits(value)) && pose[3..] != [0.0; 4] {
            let poses = self
                .transforms
                .entry((topic.to_owned(), parent.trim_start_matches('/').to_owned()))
                .or_default();
            recorded::reserve(poses, 1, self.path)?;
            poses.push((stamp, pose));
        } else {
            self.has_gaps = true;
        }
        Ok(())
    }

    pub(crate) fn into_take(mut self, loader: &mut Loader) -> Result<Take, Diagnostic> {
        let mut tracks = self.joint_tracks(loader);
        self.report(tracks.is_empty(), loader)?;
        let busiest = (0..tracks.len())
            .rev()
            .max_by_key(|&index| tracks[index].stamps.len())
            .unwrap_or(0);
        let (moving, fixed) = (self.base_poses("tf"), self.base_poses("tf_static"));
        tracks.extend(self.base_track(&moving));

        let stamps = || tracks.iter().flat_map(|track| &track.stamps);
        let is_stamped = stamps().all(|stamp| stamp.sent != 0);
        let time = |stamp: &Stamp| if is_stamped { stamp.sent } else { stamp.logged };
        let start = stamps().map(time).min().unwrap_or(0);
        loader.clock_start = Some(start as f64 / 1e9);
        let sorted =
            |track: Track| track.in_order(|stamp| time(stamp).abs_diff(start) as f64 / 1e9);
        let mut timed: Vec<(Recording, Vec<f64>)> = tracks.into_iter().map(sorted).collect();

        let own = self.rate(&mut timed, busiest, loader)?;
        let fps = loader.options.source_fps.unwrap_or(own);
        let at_rate = |(recording, times): (Recording, Vec<f64>)| {
            recording.with_times(Vec::from_iter(times.iter().map(|time| time * (own / fps))))
        };
        let mut recordings: Vec<Recording> = timed.into_iter().map(at_rate).collect();
        let held = fixed
            .last_chunk::<1>()
            .filter(|_| moving.is_empty())
            .and_then(|last| self.base_track(last));
        recordings.extend(held.map(|track| track.in_order(|_| 0.0).0));
        Ok(Take {
            recordings,
            fps,
            episode: None,
        })
    }

    /// Refuses a log that moves nothing, and warns about what is left out of any other.
    fn report(&self, is_empty: bool, loader: &mut Loader) -> Result<(), Diagnostic> {
        let about = |cause: String, cure: &str| Diagnostic::new(self.path, cause, cure);
        if is_empty {
            let joints = Layout::of(self.figure)
                .joints
                .into_iter()
                .map(|id| self.figure[self.figure.joint_of(id)].name());
            let cause = format!(
                "no message gives the position of a joint of the figure; the other joints that it names are: {}",
                listed(&self.unknown)
            );
            return Err(about(
                cause,
                &format!(
                    "name the robot that was logged; this one has: {}",
                    listed(joints)
                ),
            ));
        }
        if !self.unknown.is_empty() {
            loader.warn(|| {
                about(
                    format!(
                        "the figure cannot move these joints of the log: {}",
                        listed(&self.unknown)
                    ),
                    "they are ignored",
                )
            });
        }
        if self.has_gaps {
            loader.warn(|| about("some samples are not finite".to_owned(), "they are skipped"));
        }
        Ok(())
    }

    /// The frame rate of the `busiest` of the tracks. Samples that all have one time become frames.
    fn rate(
        &self,
        timed: &mut [(Recording, Vec<f64>)],
        busiest: usize,
        loader: &mut Loader,
    ) -> Result<f64, Diagnostic> {
        match timing::rate_of_samples(&timed[busiest].1) {
            Some(rate) if number::is_rate(rate) => Ok(rate),
            Some(rate) => Err(Diagnostic::new(
                self.path,
                format!("the samples are {} seconds apart", rate.recip() as f32),
                "check the unit of their times",
            )),
            None => {
                if timed[busiest].1.len() > 1 {
                    loader.warn(|| {
                        Diagnostic::new(
                            self.path,
                            "all samples have the same time",
                            "each is played as one frame; set their rate with --source-fps",
                        )
                    });
                    for (recording, times) in timed {
                        *recording = recording.clone().with_assumed_rate();
                        times
                            .iter_mut()
                            .enumerate()
                            .for_each(|(frame, time)| *time = frame as f64 / DEFAULT_FPS);
                    }
                }
                Ok(DEFAULT_FPS)
            }
        }
    }

    /// Takes each joint from its best topic. Joints that are in the same messages share a track.
    fn joint_tracks(&mut self, loader: &Loader) -> Vec<Track> {
        let mut topics = Vec::from_iter(std::mem::take(&mut self.topics));
        // Commands are joint states too, on topics of other names.
        topics.sort_by_key(|(name, _)| {
            (
                name.trim_start_matches('/') != "joint_states",
                !name.ends_with("joint_states"),
            )
        });
        let are_radians =
            loader.options.angles.unwrap_or(self.figure.angle_unit()) == AngleUnit::Radians;
        let (mut tracks, mut taken) = (Vec::new(), HashSet::new());
        for (_, topic) in topics {
            let mut groups = IndexMap::<Vec<u32>, Vec<(ChannelId, Vec<f64>)>>::new();
            for (
                id,
                Samples {
                    messages,
                    mut values,
                },
            ) in topic.joints.into_iter().filter(|&(id, _)| taken.insert(id))
            {
                if are_radians && self.figure[id].motion() == Motion::Rotate {
                    values
                        .iter_mut()
                        .for_each(|value| *value = value.to_degrees());
                }
                groups.entry(messages).or_default().push((id, values));
            }
            for (messages, columns) in groups {
                tracks.push(Track {
                    stamps: messages
                        .iter()
                        .map(|&message| topic.stamps[message as usize])
                        .collect(),
                    columns,
                });
            }
        }
        tracks
    }

    /// The transforms on the topic `name`, or else on the first one in a namespace. Of several parent
    /// frames, the one with the most samples counts.
    fn base_poses(&mut self, name: &str) -> Vec<BasePose> {
        let candidates = self
            .transforms
            .iter_mut()
            .filter(|((topic, _), _)| topic.rsplit('/').next() == Some(name));
        let best = candidates.min_by_key(|((topic, _), poses)| {
            (
                topic.trim_start_matches('/') != name,
                topic.as_str(),
                Reverse(poses.len()),
            )
        });
        best.map(|(_, poses)| std::mem::take(poses))
            .unwrap_or_default()
    }

    fn base_track(&self, poses: &[BasePose]) -> Option<Track> {
        let mut columns = base::channels(self.figure)
            .filter(|_| !poses.is_empty())?
            .map(|id| (id, Vec::new()));
        let mut angles = DVec3::ZERO;
        for &(_, [x, y, z, quaternion @ ..]) in poses {
            angles = EulerAxes::YAW_PITCH_ROLL.angles(
                QuaternionOrder::Xyzw
                    .rotation(quaternion)
                    .unwrap_or_default(),
                angles,
            );
            for ((_, column), value) in columns
                .iter_mut()
                .zip([x, y, z, angles.x, angles.y, angles.z])
            {
                column.push(value);
            }
        }
        Some(Track {
            stamps: poses.iter().map(|&(stamp, _)| stamp).collect(),
            columns: columns.into(),
        })
    }
}

/// Channels that have their samples at the same times.
struct Track {
    stamps: Vec<Stamp>,
    columns: Vec<(ChannelId, Vec<f64>)>,
}

impl Track {
    /// The rows and their times, sorted by the `seconds` of each stamp.
    fn in_order(self, seconds: impl Fn(&Stamp) -> f64) -> (Recording, Vec<f64>) {
        let mut order: Vec<(f64, usize)> = self.stamps.iter().map(seconds).zip(0..).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut values = Vec::with_capacity(order.len() * self.columns.len());
        values.extend(
            order
                .iter()
                .flat_map(|&(_, row)| self.columns.iter().map(move |(_, column)| column[row])),
        );
        let channels = self.columns.iter().map(|&(id, _)| id).collect();
        (
            Recording::from_checked(channels, order.len(), values),
            order.into_iter().map(|(time, _)| time).collect(),
        )
    }
}
