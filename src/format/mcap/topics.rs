//! Keeps track of a log's schemas and channels, and passes on the messages that move the robot.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::cdr;
use crate::figure::Figure;
use crate::file::Diagnostic;
use crate::format::Loader;
use crate::format::log::{MessageLog, Stamp, Take, listed};

#[derive(Clone, Copy, PartialEq)]
enum Schema {
    JointState,
    Transforms,
    /// A joint state that cannot be decoded here, such as that of ROS 1.
    Foreign,
}

pub(super) struct Topics<'a> {
    path: &'a Path,
    log: MessageLog<'a>,
    schemas: HashMap<u16, Schema>,
    /// The channels whose messages are wanted, each with its topic.
    channels: HashMap<u16, (Schema, String)>,
    ignored: HashSet<u16>,
    names: BTreeSet<String>,
    has_joint_states: bool,
    has_foreign_states: bool,
    undecoded: usize,
    /// How many more records the files so far may hold.
    allowed_records: u64,
}

impl<'a> Topics<'a> {
    pub(super) fn new(figure: &'a Figure, path: &'a Path) -> Self {
        Self {
            path,
            log: MessageLog::new(figure, path),
            schemas: HashMap::new(),
            channels: HashMap::new(),
            ignored: HashSet::new(),
            names: BTreeSet::new(),
            has_joint_states: false,
            has_foreign_states: false,
            undecoded: 0,
            allowed_records: 1_000_000,
        }
    }

    /// Every record that is not a bomb's takes at least a byte, however well it is compressed.
    pub(super) fn count_record(&mut self) -> Result<(), Diagnostic> {
        let cause = "it exceeds the limit of 1,000,000 records, and one more for each of its bytes";
        let too_many = || {
            Diagnostic::new(
                self.path,
                cause,
                "store it without compression: mcap decompress",
            )
        };
        self.allowed_records = self.allowed_records.checked_sub(1).ok_or_else(too_many)?;
        Ok(())
    }

    /// Starts a file of this `length`. Each numbers its schemas and channels afresh.
    pub(super) fn start_file(&mut self, length: u64) {
        self.allowed_records += length;
        self.schemas.clear();
        self.channels.clear();
        self.ignored.clear();
    }

    pub(super) fn add_schema(&mut self, id: u16, name: &str) {
        self.schemas.extend(match name {
            "sensor_msgs/msg/JointState" => Some((id, Schema::JointState)),
            "tf2_msgs/msg/TFMessage" => Some((id, Schema::Transforms)),
            "sensor_msgs/JointState" => Some((id, Schema::Foreign)),
            _ => None,
        });
    }

    pub(super) fn add_channel(&mut self, id: u16, schema: u16, topic: &str, encoding: &str) {
        if self.names.len() <= usize::from(u16::MAX) {
            self.names.insert(topic.to_owned());
        }
        match (self.schemas.get(&schema), encoding) {
            (Some(&schema @ (Schema::JointState | Schema::Transforms)), "cdr") => {
                _ = self.channels.insert(id, (schema, topic.to_owned()))
            }
            (Some(Schema::JointState | Schema::Foreign), _) => self.has_foreign_states = true,
            _ => _ = self.ignored.insert(id),
        }
    }

    /// The channels so far that hold neither joint states nor transforms.
    pub(super) fn ignored(&self) -> &HashSet<u16> {
        &self.ignored
    }

    pub(super) fn wants(&self, channel: u16) -> bool {
        self.channels.contains_key(&channel)
    }

    /// Adds a message of a channel that it [wants](Self::wants).
    pub(super) fn add_message(
        &mut self,
        channel: u16,
        logged: i64,
        message: &[u8],
    ) -> Result<(), Diagnostic> {
        match &self.channels[&channel] {
            (Schema::JointState, topic)
                if let Some(cdr::JointState {
                    sent,
                    names,
                    positions,
                }) = cdr::joint_state(message) =>
            {
                self.has_joint_states = true;
                self.log.add_joints(
                    topic,
                    Stamp { sent, logged },
                    names.into_iter().zip(positions),
                )?;
            }
            (Schema::Transforms, topic) if let Some(transforms) = cdr::transforms(message) => {
                for cdr::Transform {
                    sent,
                    parent,
                    child,
                    pose,
                } in transforms
                {
                    self.log.transforms.add(
                        topic,
                        [parent, child],
                        Stamp { sent, logged },
                        pose,
                    )?;
                }
            }
            _ => self.undecoded += 1,
        }
        Ok(())
    }

    pub(super) fn into_take(self, loader: &mut Loader) -> Result<Take, Diagnostic> {
        if !self.has_joint_states {
            let cause = format!(
                "it holds no sensor_msgs/msg/JointState in CDR that can be read; its topics are: {}",
                listed(&self.names)
            );
            let cure = if self.has_foreign_states {
                "its joint states are not those of ROS 2; convert the bag with: rosbags-convert --src run.bag --dst run --dst-storage mcap"
            } else if self.undecoded > 0 {
                "its messages cannot be decoded; if each is compressed, record with --compression-mode none"
            } else {
                "check that the log is whole, and that it records /joint_states"
            };
            return Err(Diagnostic::new(self.path, cause, cure));
        }
        if self.undecoded > 0 {
            loader.warn(|| {
                Diagnostic::new(
                    self.path,
                    format!("{} of its messages cannot be decoded", self.undecoded),
                    "they are skipped",
                )
            });
        }
        if !loader.options.columns.is_empty() {
            loader.warn(|| {
                Diagnostic::new(
                    self.path,
                    "its messages name their joints",
                    "--columns is ignored",
                )
            });
        }
        self.log.into_take(loader)
    }
}
