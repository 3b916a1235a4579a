//! What the window can write, apart from its rig.

use std::ops::ControlFlow;
use std::path::Path;

use crate::file::{Diagnostic, Source, Store};
use crate::film;
use crate::format::{export, html};
use crate::render::{Picture, RenderError};
use crate::scene::Scene;
use crate::shot::{DrawList, Shot};

pub(super) type Drawn = Result<Picture, RenderError>;
/// A file's warnings, or why it was not written.
pub(super) type Outcome = Result<Vec<Diagnostic>, Diagnostic>;

/// It holds copies, so the user can go on while it is written.
pub(super) enum Work {
    Export(Scene),
    /// A web page that has the rig's text, and opens as `link` says. If it could not read that rig, it gets the scene.
    Page {
        rig: Source,
        link: String,
        scene: Scene,
    },
    Still(DrawList),
    Film(Shot),
}

impl Work {
    /// Writes the file `path`. `watch` is told the progress, and can cancel.
    pub(super) fn run(
        self,
        path: &Path,
        draw: &mut dyn FnMut(&DrawList) -> Drawn,
        watch: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Outcome {
        match self {
            Self::Page { rig, link, .. } if html::save_rig(&Store::Disk, &rig, &link, path)? => {
                Ok(Vec::new())
            }
            Self::Export(scene) | Self::Page { scene, .. } => {
                export::save(&scene, path, &Default::default(), watch)
            }
            Self::Still(list) => {
                let refused =
                    |error: RenderError| Diagnostic::new(path, error.cause(), error.cure());
                film::write_png(&draw(&list).map_err(refused)?, path).map(|()| Vec::new())
            }
            Self::Film(shot) => film::save_drawn(draw, &shot, path, &Default::default(), watch),
        }
    }
}
