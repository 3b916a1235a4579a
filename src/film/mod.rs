//! Rendered frames to files: PNG, numbered PNGs, GIF and MP4.
//!
//! One thread draws while another encodes, with at most two pictures between them, so a film of
//! any length takes the same memory. Every file is written whole or not at all.

mod gif;
mod mp4;
mod palette;
mod png;
mod schedule;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use palette::{Histogram, Palette};
use schedule::Schedule;

pub use self::png::{numbered, write_png};
use crate::format::export::captured::CapturedAngles;
use crate::format::job::{Failure, Progress, write_whole};
use crate::format::{Diagnostic, kind};
use crate::render::{Picture, Renderer};
use crate::scene::{Frames, Shot};

/// The extensions that [`save`] knows, in any letter case.
pub const EXTENSIONS: &[&str] = &["gif", "png", "mp4"];

/// How many pictures, spread over the film, a GIF's palette is fitted to.
const PALETTE_SAMPLES: u64 = 12;

/// What a film covers. The default is the whole clip, or one cycle of an endless one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FilmOptions {
    /// Only these frames.
    pub frames: Option<Frames>,
    /// Pictures a second in a GIF or an MP4, in place of the clip's own. The speed stays true.
    pub fps: Option<f64>,
    /// Whether the camera goes round the figure once in the course of the clip. A single frame, or
    /// a short loop, takes at least four seconds.
    pub turntable: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Gif,
    Png,
    Mp4,
}

/// A film's pictures in order. A failure takes the place of the rest.
type Pictures = Receiver<Result<Picture, Failure>>;

/// Films `shot` at true speed, in the format that the extension of `path` names, and returns any
/// warnings. For PNG, `path` is a pattern for [`numbered`] files. MP4 needs `ffmpeg` on the `PATH`.
///
/// `watch` hears how many pictures are done out of how many, and can stop the work.
///
/// ```no_run
/// use std::ops::ControlFlow;
/// use manikin::{Shot, View, film, format, render::Renderer};
///
/// let scene = format::load(&["demo:robot"], &Default::default())?.scene;
/// let shot = Shot::new(scene, View::default(), [480, 360])?;
/// let go_on = |_, _| ControlFlow::Continue(());
/// film::save(&mut Renderer::new()?, &shot, "walk.gif", &Default::default(), go_on)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the extension or an option makes no sense, a picture cannot be drawn or written, or `watch`
/// says stop. Numbered PNGs that were finished stay.
pub fn save(
    renderer: &mut Renderer,
    shot: &Shot,
    path: impl AsRef<Path>,
    options: &FilmOptions,
    mut watch: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let path = path.as_ref();
    let refused = |failure: Failure| failure.about(path);
    let format = Format::of(path, shot).map_err(refused)?;
    let schedule = &Schedule::new(shot.scene(), options, format).map_err(refused)?;
    let mut filming = Filming {
        renderer,
        shot: shot.clone(),
        captured: CapturedAngles::of(shot.scene()),
        schedule,
        progress: Progress::new(&mut watch),
    };
    filming.progress.expect(schedule.count);
    let (size, transparent) = (shot.size.as_uvec2().to_array(), shot.view.transparent);
    match format {
        Format::Png => filming.feed(|pictures| png::write_numbered(path, pictures, schedule)),
        Format::Gif => {
            let palette = filming.palette().map_err(refused)?;
            filming.feed(|pictures| {
                write_whole(path, |out| {
                    gif::write(out, pictures, size, schedule, palette, transparent)
                })
            })
        }
        Format::Mp4 => filming.feed(|pictures| {
            write_whole(path, |out| mp4::write(out, pictures, size, schedule.fps))
        }),
    }?;

    let closes = shot.scene().clip().is_some_and(|clip| clip.closes());
    let hitch = (schedule.is_cycle && !closes).then(|| {
        let cause = "the clip is not back at its start by the end, so the film will not close";
        Diagnostic::new(path, cause, "it jumps where it loops")
    });
    Ok(hitch.into_iter().collect())
}

impl Format {
    fn of(path: &Path, shot: &Shot) -> Result<Self, Failure> {
        match kind::extension(path).as_str() {
            "gif" => Ok(Self::Gif),
            "png" => Ok(Self::Png),
            "mp4" if shot.view.transparent => Err(Failure::refused(
                "an MP4 cannot be transparent",
                "write numbered PNGs or a GIF",
            )),
            "mp4" => mp4::check_for_ffmpeg().map(|()| Self::Mp4),
            _ => Err(Failure::refused(
                "its extension names no format of films",
                format!("end the name in one of {}", EXTENSIONS.join(", ")),
            )),
        }
    }
}

/// The drawing side of a film. It stays on the thread that has the GL context.
struct Filming<'a> {
    renderer: &'a mut Renderer,
    shot: Shot,
    captured: CapturedAngles,
    schedule: &'a Schedule,
    progress: Progress<'a>,
}

impl Filming<'_> {
    fn picture(&mut self, index: u64) -> Result<Picture, Failure> {
        if let Some(degrees) = self.schedule.degrees(index) {
            self.shot.turn(degrees);
        }
        let (scene, seconds) = (self.shot.scene(), self.schedule.moment(index));
        let mut pose = scene.figure().rest_pose();
        self.captured.apply_at(scene, seconds, &mut pose);
        let picture = self.renderer.render(&self.shot.draw_pose(&pose, seconds));
        self.progress.step()?;
        picture.map_err(|error| Failure::from_message(&error.to_string()))
    }

    fn palette(&mut self) -> Result<Palette, Failure> {
        let (count, mut histogram) = (self.schedule.count, Histogram::default());
        let samples = count.min(PALETTE_SAMPLES);
        self.progress.expect(samples);
        for sample in 0..samples {
            histogram.add(self.picture(sample * count / samples)?.rgba().as_chunks().0);
        }
        Ok(Palette::fit(histogram))
    }

    /// Draws every picture, while `encode` takes them on another thread.
    fn feed(
        &mut self,
        encode: impl FnOnce(Pictures) -> Result<(), Diagnostic> + Send,
    ) -> Result<(), Diagnostic> {
        let (sender, pictures) = sync_channel(2);
        thread::scope(|scope| {
            let encoder = scope.spawn(|| encode(pictures));
            for index in 0..self.schedule.count {
                let picture = self.picture(index);
                let is_last = picture.is_err();
                if sender.send(picture).is_err() || is_last {
                    break;
                }
            }
            drop(sender);
            encoder
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
