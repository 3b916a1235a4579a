//! The window's whole state, independent of any real window.

use std::collections::{BTreeSet, HashSet};

use glam::{Mat4, Vec2};

use super::canvas::FrameCallback;
use super::clipboard::Clipboard;
use super::debugger::Debugger;
use super::document::{Document, RigText, Unreadable};
use super::drafts::Drafts;
use super::drag::Drag;
use super::folder::Folder;
use super::history::History;
use super::job::Job;
use super::playback::{Playback, Position};
use super::prompt::{BrowserRequest, Prompt};
use super::shown::Shown;
use super::{OnComplete, Studio};
use crate::clip::{Clip, ClipKind, Completion};
use crate::figure::{ChannelId, Motion, NodeId, Pose, UnknownName};
use crate::file::Diagnostic;
use crate::scene::{ClipId, Scene, Survey};
use crate::shot::{DrawList, Look, Orbit, SELECTED, Shot, Viewpoint, needs_skeleton};

/// The state that undo restores. It refers to clips and channels by name, to survive a reload.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) text: RigText,
    pub(super) unreadable: Option<Unreadable>,
    /// The version of the file that `text` was made from.
    pub(super) base: RigText,
    pub(super) clip: Option<String>,
    pub(super) held: Vec<(String, f64)>,
}

/// The frame and the channel of a key.
pub(super) type Mark = (u64, ChannelId);

/// A line for the user about what just happened.
#[derive(Debug, PartialEq)]
pub(super) enum Notice {
    Done(String),
    Failed(String),
}

pub(super) struct Workspace {
    pub(super) shot: Shot,
    pub(super) playback: Playback,
    pub(super) document: Option<Document>,
    /// The data set that is being browsed.
    pub(super) folder: Option<Folder>,
    pub(super) history: History<Snapshot>,
    pub(super) drafts: Drafts,
    /// The displayed pose, and its matrices relative to the shot's origin. `refresh` updates them.
    pub(super) pose: Pose,
    pub(super) world: Vec<Mat4>,
    pub(super) selection: Option<NodeId>,
    /// The channel whose curve the timeline shows, and that the keyboard poses.
    pub(super) channel: Option<ChannelId>,
    pub(super) selected_keys: BTreeSet<Mark>,
    /// The nodes whose children the tree does not list.
    pub(super) folded: HashSet<NodeId>,
    pub(super) clipboard: Option<Clipboard>,
    pub(super) job: Option<Job>,
    pub(super) debugger: Option<Debugger>,
    pub(super) drag: Option<Drag>,
    pub(super) prompt: Option<Prompt>,
    pub(super) browser_request: Option<BrowserRequest>,
    pub(super) notice: Option<Notice>,
    /// Why the files on disk cannot be read. The last valid figure stays on screen meanwhile.
    pub(super) load_error: Option<Diagnostic>,
    /// Whether the rig changed on disk while there were unsaved edits here.
    pub(super) conflict: bool,
    pub(super) shown: Shown,
    pub(super) closed: bool,
    /// Increases whenever the figure, the clip or the file is replaced, to invalidate caches.
    pub(super) revision: u64,
    pub(super) callback: Option<FrameCallback>,
    on_complete: Option<OnComplete>,
}

impl Workspace {
    pub(super) fn new(studio: Studio) -> Result<Self, UnknownName> {
        let Studio {
            mut scene,
            document,
            folder,
            view,
            size,
            paused_at,
            callback,
            on_complete,
        } = studio;
        if callback.is_some() {
            FrameCallback::ensure_clip(&mut scene);
        }
        // Do not loop if the program has an `on_complete` callback, which decides what plays next.
        let mut playback = Playback::new(on_complete.is_none());
        playback.set_clip(scene.clip(), 0);
        match paused_at {
            None => playback.play(),
            Some(Position::Frame(frame)) => playback.seek(frame),
            Some(Position::Time(seconds)) => playback.seek_time(seconds),
        }

        let mut workspace = Self {
            pose: scene.figure().rest_pose(),
            shot: Shot::new(scene, view, size)?,
            playback,
            document,
            folder,
            history: History::new(),
            drafts: Drafts::default(),
            world: Vec::new(),
            selection: None,
            channel: None,
            selected_keys: BTreeSet::new(),
            folded: HashSet::new(),
            clipboard: None,
            job: None,
            debugger: None,
            drag: None,
            prompt: None,
            browser_request: None,
            notice: None,
            load_error: None,
            conflict: false,
            shown: Shown {
                panels: !matches!(callback, Some(FrameCallback::Sketch(_))),
                ..Shown::default()
            },
            closed: false,
            revision: 0,
            callback,
            on_complete,
        };

        // The weights that the view asks for are those of the selection from now on.
        if let Some(name) = workspace.shot.view.overlays.weights.take() {
            workspace.shown.weights = true;
            workspace.select(workspace.scene().figure().node_named(&name));
        }
        if workspace.callback.is_some() {
            workspace.shot.view.follow = Some(false);
            workspace.shot.view.overlays.skeleton &= workspace.shown.panels;
            workspace.fit_camera();
        }
        workspace.refresh();
        Ok(workspace)
    }

    pub(super) fn scene(&self) -> &Scene {
        &self.shot.scene
    }

    pub(super) fn unreadable(&self) -> Option<&Unreadable> {
        self.document.as_ref()?.unreadable.as_ref()
    }

    pub(super) fn title(&self) -> String {
        let last = self
            .playback
            .clip()
            .and_then(|clip| clip.last_frame())
            .map(|last| format!("/{last}"));
        let name = self.document.as_ref().map(|document| {
            format!(
                "{}{} - ",
                if document.has_unsaved_edits() {
                    "*"
                } else {
                    ""
                },
                document.name()
            )
        });
        let failed = self
            .folder
            .as_ref()
            .map(|folder| format!("{} - ", folder.entries[folder.current].name));
        format!(
            "{}frame {}{} - manikin",
            name.or(failed).unwrap_or_default(),
            self.playback.frame(),
            last.unwrap_or_default()
        )
    }

    /// Whether the picture is changing continuously, so that a lower quality is acceptable.
    pub(super) fn is_moving(&self) -> bool {
        self.playback.is_playing() || self.drag.is_some()
    }

    /// Advances the clock by `seconds`.
    pub(super) fn tick(&mut self, seconds: f64) {
        let completed = self.playback.advance(seconds);
        self.notify_completions(&completed, true);
    }

    pub(super) fn step(&mut self, frames: i64) {
        let next = self.playback.frame().saturating_add_signed(frames);
        if frames > 0 && self.can_lengthen_clip() && next >= self.playback.frames() {
            return self.playback.place_cursor(next);
        }
        let completed = self.playback.step(frames);
        self.notify_completions(&completed, false);
    }

    /// Whether the user has begun to pose or to key a clip that a later key would make longer.
    pub(super) fn can_lengthen_clip(&self) -> bool {
        let is_open_ended = |clip: &Clip| !clip.is_endless() && clip.kind() == ClipKind::Keyed;
        self.history.can_undo() && self.playback.clip().is_none_or(is_open_ended)
    }

    fn notify_completions(&mut self, completed: &[Completion], is_playing: bool) {
        let Some(react) = self.on_complete.as_mut().filter(|_| !completed.is_empty()) else {
            return;
        };
        let before = (self.shot.scene.playing(), self.shot.scene.figure().clone());
        completed
            .iter()
            .for_each(|completion| react(completion, &mut self.shot.scene));
        if !std::ptr::eq(before.1.nodes(), self.scene().figure().nodes()) {
            self.reset_for_new_figure();
        } else if let Some(clip) = self
            .scene()
            .playing()
            .filter(|&clip| Some(clip) != before.0)
        {
            self.choose_clip(clip);
        } else {
            return;
        }
        if is_playing {
            self.playback.play();
        }
    }

    /// Recomputes the displayed pose, its world matrices and the debugger's calls.
    pub(super) fn refresh(&mut self) {
        let seconds = self.playback.seconds();
        self.pose = match &self.callback {
            None => self.scene().pose_at(seconds),
            Some(callback) => {
                let (pose, outcome) = callback.pose(&mut self.shot.scene, seconds);
                if let Err(error) = outcome {
                    self.notice = Some(Notice::Failed(error.to_string()));
                }
                pose
            }
        };
        self.world = self.pose.matrices_from(self.shot.survey.origin);
        // The camera stays still during a drag, which is measured in its picture.
        let is_posed = self.history.can_undo() || !self.scene().settings.is_empty();
        if is_posed && self.drag.is_none() && !self.playback.is_playing() {
            self.shot.make_room_for(&self.pose, seconds);
        }
        self.debugger
            .iter_mut()
            .for_each(|debugger| debugger.follow(&self.pose));
    }

    /// The draw list for the displayed pose, in a view of `size` pixels.
    pub(super) fn draw_list(&mut self, size: Vec2) -> DrawList {
        self.shot.size = size.max(Vec2::ONE);
        let (seconds, figure) = (self.playback.seconds(), self.pose.figure());
        let show_weights = |list: &mut DrawList| {
            if let Some(joint) = self.selection.filter(|_| self.shown.weights) {
                list.show_weights(figure, joint);
            }
        };
        if let Some(debugger) = &self.debugger {
            return debugger.draw(&self.shot, (&self.pose, seconds), &self.world, show_weights);
        }
        let mut list = self.shot.draw_pose(&self.pose, seconds);
        show_weights(&mut list);
        if let Some(node) = self.selection {
            list.tint_limbs(figure, &HashSet::from([node]), Look::tinted(SELECTED, 0.6));
            if self.shown.trail {
                self.shot.add_trail(&mut list, node, seconds);
            }
            self.draw_gizmos(&mut list);
        }
        list
    }

    pub(super) fn select(&mut self, node: Option<NodeId>) {
        if self.selected_joint() != node.and_then(|node| self.joint_moving(node)) {
            self.selected_keys.clear();
        }
        self.selection = node;
        for above in node
            .into_iter()
            .flat_map(|node| self.pose.figure().path_to_root(node).skip(1))
        {
            self.folded.remove(&above);
        }
        self.channel = self.selected_joint().and_then(|joint| {
            let figure = self.scene().figure();
            // Below a root, a joint's translation is seldom more than noise.
            let is_carried = figure
                .path_to_root(joint)
                .skip(1)
                .any(|above| figure[above].channels().len() > 0);
            let rotation = figure[joint]
                .channels()
                .find(|&id| is_carried && figure[id].motion() == Motion::Rotate);
            rotation.or(figure[joint].channels().next())
        });
        if let Some((debugger, node)) = self.debugger.as_mut().zip(node) {
            debugger.go_to_draw(node);
        }
    }

    /// The joint that moves the selection: itself, or the nearest above it that has channels.
    pub(super) fn selected_joint(&self) -> Option<NodeId> {
        self.joint_moving(self.selection?)
    }

    /// The joint that moves the node of the debugger's current call.
    pub(super) fn debugged_joint(&self) -> Option<NodeId> {
        self.joint_moving(self.debugger.as_ref()?.current()?.owner.node)
    }

    fn joint_moving(&self, node: NodeId) -> Option<NodeId> {
        let figure = self.scene().figure();
        figure
            .path_to_root(node)
            .find(|&node| figure[node].channels().len() > 0)
    }

    pub(super) fn choose_clip(&mut self, clip: ClipId) {
        self.shot.scene.play(clip);
        self.start_clip();
    }

    /// Shows the scene's clip from its start.
    fn start_clip(&mut self) {
        self.playback.set_clip(self.shot.scene.clip(), 0);
        self.selected_keys.clear();
        self.shown.timeline_zoom = 0.0;
        self.revision += 1;
        self.fit_camera();
    }

    pub(super) fn fit_camera(&mut self) {
        self.shot.fit(self.callback.as_ref().map_or_else(
            || Survey::of_posed(self.scene()),
            |callback| callback.survey(self.scene()),
        ));
        self.refresh();
    }

    /// Brings the whole figure back into view, and keeps the camera's direction.
    pub(super) fn frame_figure(&mut self) {
        let angles = self.shot.camera(&self.pose, self.playback.seconds()).angles;
        (self.shot.view.viewpoint, self.shot.view.zoom) =
            (Viewpoint::Angles(angles.x, angles.y), 1.0);
        self.shot.orbit = Orbit::default();
        self.fit_camera();
    }

    /// Resets all state that belonged to the previous figure.
    pub(super) fn reset_for_new_figure(&mut self) {
        (self.selection, self.channel, self.debugger, self.drag) = (None, None, None, None);
        (self.history, self.load_error, self.conflict) = (History::new(), None, false);
        (self.shot.view.viewpoint, self.shot.orbit) = (Viewpoint::Opening, Orbit::default());
        self.folded.clear();
        self.adapt_skeleton();
        self.start_clip();
    }

    /// Shows the skeleton when the figure loses its last shape, and hides it when it gets its first.
    /// Call it before the new figure is posed.
    fn adapt_skeleton(&mut self) {
        let is_needed = needs_skeleton(self.scene().figure());
        if is_needed != needs_skeleton(self.pose.figure()) {
            self.shot.view.overlays.skeleton = is_needed;
        }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let scene = self.scene();
        Snapshot {
            text: self
                .document
                .as_ref()
                .and_then(|document| document.text.clone()),
            unreadable: self.unreadable().cloned(),
            base: self
                .document
                .as_ref()
                .and_then(|document| document.base.clone()),
            clip: scene.clip().map(|clip| clip.name().to_owned()),
            held: scene
                .settings
                .iter()
                .map(|&(channel, value)| (scene.figure().channel_name(channel), value))
                .collect(),
        }
    }

    /// Shows `scene`, a new version of the same files, with the clip and the held values of
    /// `state`. The camera, the frame, the selection and the hidden nodes stay as they are.
    pub(super) fn show_revised(&mut self, mut scene: Scene, state: &Snapshot) {
        let (old, new) = (&self.shot.scene, scene.figure().clone());
        let same_node = |node: NodeId| new.node_named(old.figure()[node].name());
        for node in old
            .figure()
            .nodes()
            .iter()
            .filter(|node| old.is_hidden(node.id()) != node.is_hidden())
        {
            same_node(node.id())
                .into_iter()
                .for_each(|same| scene.set_own_hidden(same, old.is_hidden(node.id())));
        }
        scene.goals = old
            .goals
            .iter()
            .filter_map(|&(node, target)| Some((same_node(node)?, target)))
            .collect();
        scene.settings = state
            .held
            .iter()
            .filter_map(|(name, value)| Some((new.channel_named(name)?, *value)))
            .collect();
        if let Some(clip) = state
            .clip
            .as_ref()
            .and_then(|name| scene.find_clip(name).ok())
        {
            scene.play(clip);
        }
        let same_channel = |id: ChannelId| new.channel_named(&old.figure().channel_name(id));
        let channel = self.channel.and_then(same_channel);
        let is_same_clip = old.clip().map(Clip::name) == scene.clip().map(Clip::name);
        let keys = self.selected_keys.iter().filter(|_| is_same_clip);
        self.selected_keys = keys
            .filter_map(|&(frame, id)| Some((frame, same_channel(id)?)))
            .collect();
        self.folded = self
            .folded
            .iter()
            .filter_map(|&node| same_node(node))
            .collect();
        (self.selection, self.channel, self.drag) =
            (self.selection.and_then(same_node), channel, None);

        let (frame, was_beyond) = (self.playback.frame(), self.playback.beyond().is_some());
        self.playback.set_clip(scene.clip(), frame);
        if !self.playback.is_playing() && (was_beyond || self.playback.frame() != frame) {
            self.playback.place_cursor(frame);
        }
        self.shot.scene = scene;
        self.adapt_skeleton();
        self.selected_keys = &self.selected_keys & &self.all_key_marks();
        self.revision += 1;
        self.refresh();
    }
}
