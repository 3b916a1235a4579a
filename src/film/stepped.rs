//! A GIF that is made one picture at a time, since a page has no thread to wait on.

use std::path::PathBuf;

use super::gif::GifWriter;
use super::palette::{Histogram, Palette};
use super::schedule::Schedule;
use super::{Draw, FilmFormat, FilmOptions, warnings};
use crate::file::{Diagnostic, WriteError, write_atomically};
use crate::shot::Shot;

pub(crate) struct SteppedGif {
    shot: Shot,
    path: PathBuf,
    schedule: Schedule,
    samples: Vec<u64>,
    /// How many pictures are drawn: first the palette's samples, and then the film.
    drawn: u64,
    histogram: Histogram,
    writer: Option<GifWriter<Vec<u8>>>,
}

impl SteppedGif {
    pub(crate) fn new(shot: Shot, path: PathBuf) -> Result<Self, Diagnostic> {
        let schedule = FilmFormat::of(&path, &shot)
            .and_then(|format| Schedule::new(shot.scene(), &FilmOptions::default(), format))
            .map_err(|error| error.about(&path))?;
        Ok(Self {
            samples: schedule.palette_samples(),
            shot: shot.for_film(),
            path,
            schedule,
            drawn: 0,
            histogram: Histogram::default(),
            writer: None,
        })
    }

    /// The pictures that are drawn, and their total.
    pub(crate) fn progress(&self) -> (u64, u64) {
        (self.drawn, self.samples.len() as u64 + self.schedule.count)
    }

    /// Draws one more picture. After the last it writes the file, and returns its warnings.
    pub(crate) fn step(&mut self, draw: Draw<'_>) -> Result<Option<Vec<Diagnostic>>, Diagnostic> {
        self.add_picture(draw)
            .map_err(|error| error.about(&self.path))?;
        let (drawn, total) = self.progress();
        let Some(writer) = self.writer.take_if(|_| drawn == total) else {
            return Ok(None);
        };
        write_atomically(&self.path, |out| Ok(out.write_all(&writer.finish()?)?))?;
        Ok(Some(warnings(&self.shot, &self.schedule, &self.path)))
    }

    fn add_picture(&mut self, draw: Draw<'_>) -> Result<(), WriteError> {
        let samples = self.samples.len() as u64;
        let index =
            (self.drawn.checked_sub(samples)).unwrap_or_else(|| self.samples[self.drawn as usize]);
        let picture = draw(&self.shot.draw_list(self.schedule.moment(index)))
            .map_err(|error| WriteError::refused(error.cause(), error.cure()))?;
        self.drawn += 1;
        if let Some(writer) = &mut self.writer {
            return Ok(writer.add(&picture, &self.schedule)?);
        }
        self.histogram.add(picture.rgba().as_chunks().0);
        if self.drawn == samples {
            let palette = Palette::fit(std::mem::take(&mut self.histogram));
            self.writer = Some(GifWriter::new(Vec::new(), &self.shot, palette)?);
        }
        Ok(())
    }
}
