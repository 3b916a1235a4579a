//! Writes rendered frames to files: PNG, numbered PNGs, GIF and MP4.
//!
//! One thread draws while another encodes, with at most two pictures queued between them, so a film
//! of any length takes the same memory. Every file is written atomically.

mod gif;
mod mp4;
mod palette;
mod png;
mod schedule;
#[cfg(browser)]
mod stepped;

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TrySendError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use self::gif::GifWriter;
use palette::{Histogram, Palette};
use schedule::Schedule;

pub use self::png::{encode_png, numbered, write_png};
#[cfg(browser)]
pub(crate) use stepped::SteppedGif;

use crate::file::{Diagnostic, Progress, WriteError, extension, write_atomically};
use crate::render::{Picture, RenderError, Renderer};
use crate::scene::Frames;
use crate::shot::{DrawList, Shot};

/// The extensions that [`save`] knows, in any letter case.
pub const EXTENSIONS: &[&str] = if cfg!(browser) {
    &["gif", "png"]
} else {
    &["gif", "png", "mp4"]
};

/// How long a thread sleeps while it waits for another, or for `ffmpeg`.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// How long to wait for the encoder before asking again whether the film is cancelled.
const PATIENCE: Duration = Duration::from_millis(250);

/// What a film covers. The default is the whole clip, or one cycle of an endless one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FilmOptions {
    /// Only these frames.
    pub frames: Option<Frames>,
    /// The frame rate of a GIF or an MP4, in place of the clip's. The playback speed does not
    /// change.
    pub fps: Option<f64>,
    /// Whether the camera orbits the figure once during the clip. For a single frame or a short
    /// loop, the orbit takes at least four seconds.
    pub turntable: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum FilmFormat {
    Gif,
    Png,
    Mp4,
}

/// A film's pictures in order. An error ends the stream.
type Pictures = Receiver<Result<Picture, WriteError>>;

/// Renders `shot` as a real-time film, in the format that the extension of `path` names, and
/// returns any warnings. For PNG, `path` is a pattern for [`numbered`] files. MP4 needs `ffmpeg` on
/// the `PATH`.
///
/// `watch` is called with the number of pictures done and the total, and can cancel the film.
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
/// If the extension or an option is invalid, a picture cannot be drawn or written, or `watch`
/// cancels. Numbered PNGs that were finished are kept.
pub fn save(
    renderer: &mut Renderer,
    shot: &Shot,
    path: impl AsRef<Path>,
    options: &FilmOptions,
    mut watch: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    save_drawn(
        &mut |list| renderer.render(list),
        shot,
        path.as_ref(),
        options,
        &mut watch,
    )
}

/// Draws one picture of a film.
type Draw<'a> = &'a mut dyn FnMut(&DrawList) -> Result<Picture, RenderError>;

/// As [`save`], for a caller whose renderer is on another thread.
pub(crate) fn save_drawn(
    draw: Draw<'_>,
    shot: &Shot,
    path: &Path,
    options: &FilmOptions,
    watch: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    film(draw, shot, path, options, watch, |encode| {
        write_atomically(path, |out| encode(out))
    })
}

/// As [`save`], but writes a GIF or an MP4 to any writer. No file is created: `name` picks the
/// format by its extension, and appears in errors. For a PNG, use [`encode_png`].
///
/// # Errors
/// As [`save`]. `out` may then have been given part of the film.
pub fn write(
    renderer: &mut Renderer,
    shot: &Shot,
    out: impl Write + Send,
    name: impl AsRef<Path>,
    options: &FilmOptions,
    mut watch: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let path = name.as_ref();
    if extension(path) == "png" {
        return Err(Diagnostic::new(
            path,
            "numbered PNGs are several files, so they cannot go to one writer",
            "write a GIF or an MP4, or encode each picture",
        ));
    }
    let draw = &mut |list: &DrawList| renderer.render(list);
    film(draw, shot, path, options, &mut watch, |encode| {
        let mut out = BufWriter::new(out);
        encode(&mut out)
            .and_then(|()| Ok(out.flush()?))
            .map_err(|error| error.about(path))
    })
}

/// Encodes a whole GIF or MP4 into a writer.
type Encode<'a> = Box<dyn FnOnce(&mut dyn Write) -> Result<(), WriteError> + 'a>;

/// `output` provides the writer, for a film that is one file.
fn film(
    draw: Draw<'_>,
    shot: &Shot,
    path: &Path,
    options: &FilmOptions,
    watch: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    output: impl FnOnce(Encode) -> Result<(), Diagnostic> + Send,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let refused = |error: WriteError| error.about(path);
    let format = FilmFormat::of(path, shot).map_err(refused)?;
    let schedule = &Schedule::new(shot.scene(), options, format).map_err(refused)?;
    let mut film_renderer = FilmRenderer {
        draw,
        shot: shot.for_film(),
        schedule,
        progress: Progress::new(watch),
    };
    film_renderer.progress.add_total(schedule.count);
    let size = shot.size.as_uvec2().to_array();
    match format {
        FilmFormat::Png => {
            film_renderer.feed(|pictures, _| png::write_numbered(path, pictures, schedule))
        }
        FilmFormat::Gif => {
            let palette = film_renderer.palette().map_err(refused)?;
            film_renderer.feed(|pictures, _| {
                output(Box::new(|out| {
                    let mut gif = GifWriter::new(out, shot, palette)?;
                    for picture in pictures {
                        gif.add(&picture?, schedule)?;
                    }
                    Ok(gif.finish().map(drop)?)
                }))
            })
        }
        FilmFormat::Mp4 => film_renderer.feed(|pictures, is_cancelled| {
            output(Box::new(|out| {
                mp4::write(out, pictures, size, schedule.fps, is_cancelled)
            }))
        }),
    }?;
    Ok(warnings(shot, schedule, path))
}

fn warnings(shot: &Shot, schedule: &Schedule, path: &Path) -> Vec<Diagnostic> {
    let closes = shot.scene().clip().is_some_and(|clip| clip.closes());
    let warning = (schedule.is_cycle && !closes).then(|| {
        let cause = "the clip is not back at its start by the end, so the film will not close";
        Diagnostic::new(path, cause, "it jumps where it loops")
    });
    Vec::from_iter(warning)
}

impl FilmFormat {
    fn of(path: &Path, shot: &Shot) -> Result<Self, WriteError> {
        match extension(path).as_str() {
            "gif" => Ok(Self::Gif),
            "png" => Ok(Self::Png),
            "mp4" if cfg!(browser) => Err(WriteError::refused(
                "an MP4 is encoded by ffmpeg, which a browser does not have",
                "write a GIF, or use the command: manikin render",
            )),
            "mp4" if shot.view.transparent => Err(WriteError::refused(
                "an MP4 cannot be transparent",
                "write numbered PNGs or a GIF",
            )),
            "mp4" => mp4::check_for_ffmpeg().map(|()| Self::Mp4),
            _ => Err(WriteError::refused(
                "its extension is not a film format",
                format!("end the name in one of {}", EXTENSIONS.join(", ")),
            )),
        }
    }
}

/// The drawing side of a film. It stays on the thread that has the GL context.
struct FilmRenderer<'a> {
    draw: Draw<'a>,
    shot: Shot,
    schedule: &'a Schedule,
    progress: Progress<'a>,
}

impl FilmRenderer<'_> {
    fn picture(&mut self, index: u64) -> Result<Picture, WriteError> {
        if let Some(degrees) = self.schedule.degrees(index) {
            self.shot.turn(degrees);
        }
        let picture = (self.draw)(&self.shot.draw_list(self.schedule.moment(index)));
        self.progress.step()?;
        picture.map_err(|error| WriteError::refused(error.cause(), error.cure()))
    }

    fn palette(&mut self) -> Result<Palette, WriteError> {
        let (samples, mut histogram) = (self.schedule.palette_samples(), Histogram::default());
        self.progress.add_total(samples.len() as u64);
        for index in samples {
            histogram.add(self.picture(index)?.rgba().as_chunks().0);
        }
        Ok(Palette::fit(histogram))
    }

    /// Draws every picture, while `encode` consumes them on another thread. The flag tells an encoder
    /// that is stuck to give up.
    fn feed(
        &mut self,
        encode: impl FnOnce(Pictures, &AtomicBool) -> Result<(), Diagnostic> + Send,
    ) -> Result<(), Diagnostic> {
        let ((sender, pictures), is_cancelled) = (sync_channel(2), &AtomicBool::new(false));
        thread::scope(|scope| {
            let encoder = scope.spawn(|| encode(pictures, is_cancelled));
            for index in 0..self.schedule.count {
                let picture = self.picture(index);
                let is_failure = picture.is_err();
                let mut unsent = Some(picture);
                self.wait(is_cancelled, || {
                    // The encoder's receiver may outlive it, in a thread that is stuck.
                    if let Some(Err(TrySendError::Full(picture))) =
                        unsent.take().map(|picture| sender.try_send(picture))
                    {
                        unsent = Some(picture);
                    }
                    unsent.is_none() || encoder.is_finished()
                });
                if is_failure || encoder.is_finished() {
                    break;
                }
            }
            drop(sender);
            self.wait(is_cancelled, || encoder.is_finished());
            encoder
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Waits until `is_over`, and meanwhile sets `is_cancelled` if the caller says to stop.
    fn wait(&mut self, is_cancelled: &AtomicBool, mut is_over: impl FnMut() -> bool) {
        let mut asked = Instant::now();
        while !is_over() {
            thread::sleep(POLL_INTERVAL);
            if asked.elapsed() > PATIENCE {
                is_cancelled.fetch_or(self.progress.poll().is_err(), Ordering::Relaxed);
                asked = Instant::now();
            }
        }
    }
}
