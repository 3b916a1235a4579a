//! Goes from one figure of a folder to another.

use super::prompt::PendingAction;
use super::workspace::Workspace;
use crate::scene::Scene;
use crate::shot::Viewpoint;

impl Workspace {
    /// Asks for the next listed file, or for the previous one. After the last comes the first.
    pub(super) fn change_file(&mut self, is_forwards: bool) {
        let Some(folder) = &self.folder else { return };
        let listed = &folder.listed;
        let next = if is_forwards {
            listed
                .iter()
                .find(|&&index| index > folder.current)
                .or(listed.first())
        } else {
            listed
                .iter()
                .rfind(|&&index| index < folder.current)
                .or(listed.last())
        };
        if let Some(&index) = next {
            self.request(PendingAction::Browse(index));
        }
    }

    /// Shows an entry of the folder from where the last one was seen, and with the same joint selected.
    pub(super) fn browse(&mut self, index: usize) {
        let selected = self
            .selection
            .map(|node| self.scene().figure()[node].name().to_owned());
        let (viewpoint, mut orbit, size) = (
            self.shot.view.viewpoint.clone(),
            self.shot.orbit,
            self.shot.survey.size,
        );
        let Some(folder) = &mut self.folder else {
            return;
        };
        folder.options.physics |=
            self.shot.view.overlays.collision || self.shot.view.overlays.inertia;
        if self.playback.clip().is_some() {
            folder.plays = self.playback.is_playing();
        }
        let plays = folder.plays;
        match folder.open(index) {
            Ok((document, scene)) => self.show_opened(Some(document), scene),
            Err(error) => {
                self.show_opened(None, Scene::empty());
                self.load_error = Some(error);
            }
        }
        self.notice = None;
        if plays {
            self.playback.play();
        }

        orbit.pan *= self.shot.survey.size / size;
        self.shot.orbit = orbit;
        if !matches!(&viewpoint, Viewpoint::Camera(name) if self.scene().cameras().all(|own| own != name))
        {
            self.shot.view.viewpoint = viewpoint;
        }
        self.select(selected.and_then(|name| self.scene().figure().node_named(&name)));
    }
}
