//! Collects the joint states and transforms of a ROS log, and makes recordings of them.
//!
//! Every joint has samples of its own, since messages may come from several publishers and name
//! different joints.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::headings::Headings;
use super::layout::Layout;
use super::track::{Stamp, Track};
use super::transforms::Transforms;
use super::{Take, listed, timing};
use crate::clip::{DEFAULT_FPS, Recording};
use crate::figure::{AngleUnit, ChannelId, Figure, Motion};
use crate::file::{Diagnostic, number};
use crate::format::{Loader, recorded};

/// The most names that are kept to be looked up again, or listed as unknown.
const MAX_NAMES: usize = 10_000;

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

pub(crate) struct MessageLog<'a> {
    figure: &'a Figure,
    path: &'a Path,
    headings: Headings<'a>,
    /// The channel for each name that has been seen.
    channels: HashMap<String, Option<ChannelId>>,
    unknown: IndexSet<String>,
    topics: BTreeMap<String, Topic>,
    pub(crate) transforms: Transforms<'a>,
    /// The unit that the log states for its angles.
    pub(crate) angles: Option<AngleUnit>,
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
            transforms: Transforms::new(figure, path),
            angles: None,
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
            // Of a joint that one message names twice, the later position counts.
            if samples.messages.pop_if(|last| *last == message).is_some() {
                samples.values.pop();
            }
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

    pub(crate) fn into_take(mut self, loader: &mut Loader) -> Result<Take, Diagnostic> {
        let mut tracks = self.joint_tracks(loader);
        self.report(tracks.is_empty(), loader)?;
        let busiest = (0..tracks.len())
            .rev()
            .max_by_key(|&index| tracks[index].stamps.len())
            .unwrap_or(0);
        let (moving, fixed) = self.transforms.tracks(loader);
        tracks.extend(moving);

        let stamps = || tracks.iter().flat_map(|track| &track.stamps);
        let is_stamped =
            stamps().all(|stamp| stamp.sent != 0) && self.share_a_clock(stamps(), loader);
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
        recordings.extend(fixed.map(|track| track.in_order(|_| 0.0).0));
        Ok(Take {
            recordings,
            fps,
            episode: None,
            up: None,
        })
    }

    /// Whether the `stamps` can be of one clock. Otherwise they span days, and the log a small part of that.
    fn share_a_clock<'s>(
        &self,
        stamps: impl Iterator<Item = &'s Stamp> + Clone,
        loader: &mut Loader,
    ) -> bool {
        const DAY: u64 = 86_400_000_000_000;
        let span = |time: fn(&Stamp) -> i64| {
            let times = stamps.clone().map(time);
            times
                .clone()
                .max()
                .unwrap_or(0)
                .abs_diff(times.min().unwrap_or(0))
        };
        let (sent, logged) = (span(|stamp| stamp.sent), span(|stamp| stamp.logged));
        let are_mixed = sent > DAY && (1..sent / 10).contains(&logged);
        if are_mixed {
            let cause = format!(
                "the stamps of its messages lie {} days apart, so they are not of one clock",
                sent / DAY
            );
            loader.warn(|| Diagnostic::new(self.path, cause, "the log times are used"));
        }
        !are_mixed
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
        if self.has_gaps || self.transforms.has_gaps {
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
            Some(rate) if number::is_rate(rate) => {
                timing::warn_of_ties(
                    &timed[busiest].1,
                    &|cause, cure| Diagnostic::new(self.path, cause, cure),
                    loader,
                );
                Ok(rate)
            }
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
    fn joint_tracks(&mut self, loader: &mut Loader) -> Vec<Track> {
        let mut topics = Vec::from_iter(std::mem::take(&mut self.topics));
        // Commands are joint states too, on topics of other names.
        topics.sort_by_key(|(name, _)| {
            (
                name.trim_start_matches('/') != "joint_states",
                !name.ends_with("joint_states"),
            )
        });
        let are_radians = loader
            .options
            .angles
            .or(self.angles)
            .unwrap_or(self.figure.angle_unit())
            == AngleUnit::Radians;
        let (mut tracks, mut taken) = (Vec::new(), HashMap::<ChannelId, usize>::new());
        let names: Vec<String> = topics.iter().map(|(name, _)| name.clone()).collect();
        for (index, (name, topic)) in topics.into_iter().enumerate() {
            // Two robots of one make have the same joints, each in its own namespace.
            let rival = topic
                .joints
                .keys()
                .find_map(|id| taken.get(id))
                .map(|&first| &names[first]);
            if let Some(first) = rival.filter(|first| {
                name.ends_with("/joint_states") && first.trim_start_matches('/') != "joint_states"
            }) {
                loader.warn(|| {
                    Diagnostic::new(
                        self.path,
                        format!("{first} and {name} give the same joints"),
                        format!("those of {first} are played"),
                    )
                });
            }

            let mut groups = IndexMap::<Vec<u32>, Vec<(ChannelId, Vec<f64>)>>::new();
            for (
                id,
                Samples {
                    messages,
                    mut values,
                },
            ) in topic
                .joints
                .into_iter()
                .filter(|&(id, _)| *taken.entry(id).or_insert(index) == index)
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
}
