//! Writes MP4 by piping raw frames to `ffmpeg`, as H.264 with the 4:2:0 chroma that players expect.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::{POLL_INTERVAL, Pictures};
use crate::file::WriteError;

/// Kills `ffmpeg` when dropped, in case the film is abandoned.
struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Checks that `ffmpeg` can be started, before any frame is drawn.
pub(super) fn check_for_ffmpeg() -> Result<(), WriteError> {
    match Command::new("ffmpeg")
        .arg("-version")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map(KillOnDrop)
    {
        Ok(_) => Ok(()),
        Err(error) => Err(WriteError::refused(
            format!("MP4 is encoded by ffmpeg, which cannot be started: {error}"),
            "install ffmpeg and put it on the PATH, or write a GIF or numbered PNGs",
        )),
    }
}

/// Stops waiting for `ffmpeg` once `is_cancelled` is set.
pub(super) fn write(
    out: &mut dyn Write,
    pictures: Pictures,
    size: [u32; 2],
    fps: f64,
    is_cancelled: &AtomicBool,
) -> Result<(), WriteError> {
    // To put the index first, for streaming, ffmpeg needs a file that it can read back.
    let folder = tempfile::Builder::new()
        .prefix("manikin-")
        .tempdir()
        .map_err(no_room)?;
    let path = folder.path().join("film.mp4");
    let mut ffmpeg = KillOnDrop(command(size, fps, &path).spawn()?);
    let (pipe, log) = ffmpeg
        .0
        .stdin
        .take()
        .zip(ffmpeg.0.stderr.take())
        .expect("both are piped");
    // A stalled ffmpeg blocks whatever uses its pipes, so other threads do that.
    let (feeder, log) = (
        thread::spawn(move || feed(pictures, pipe)),
        thread::spawn(move || io::read_to_string(log)),
    );
    let status = loop {
        if is_cancelled.load(Ordering::Relaxed) {
            return Err(WriteError::stopped());
        }
        match ffmpeg.0.try_wait()? {
            Some(status) if feeder.is_finished() && log.is_finished() => break status,
            _ => thread::sleep(POLL_INTERVAL),
        }
    };
    let took_all = feeder.join().expect("feeding does not panic")?;
    let log = log
        .join()
        .expect("reading does not panic")
        .unwrap_or_default();
    let reason = log.lines().next().unwrap_or("it gave no reason");
    if log.contains("No space left") {
        return Err(no_room(reason));
    }
    if !(status.success() && took_all) {
        return Err(WriteError::refused(
            format!("ffmpeg failed ({status}): {reason}"),
            "check that it has an H.264 encoder, or write a GIF or numbered PNGs",
        ));
    }
    // ffmpeg reports success even if it could not finish the file.
    let mut film = File::open(path).map_err(no_room)?;
    if !is_whole(&mut film).unwrap_or(false) {
        return Err(no_room(format!("ffmpeg left it unfinished: {reason}")));
    }
    film.rewind()?;
    io::copy(&mut film, out)?;
    Ok(())
}

/// Returns whether `pipe` took every picture.
fn feed(pictures: Pictures, mut pipe: impl Write) -> Result<bool, WriteError> {
    for picture in pictures {
        if pipe.write_all(picture?.rgba()).is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn no_room(reason: impl std::fmt::Display) -> WriteError {
    WriteError::refused(
        format!(
            "the film cannot be put together in {}: {reason}",
            std::env::temp_dir().display()
        ),
        "free some space there, or name another folder in TMPDIR",
    )
}

/// Whether the file's boxes fill it exactly, with the index (`moov`) before the frames (`mdat`).
/// Moving the index there is the last thing that ffmpeg does.
fn is_whole(film: &mut File) -> io::Result<bool> {
    fn bytes<const N: usize>(film: &mut File) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        film.read_exact(&mut bytes).map(|()| bytes)
    }
    let (length, mut start, mut kinds) = (film.metadata()?.len(), 0, Vec::<&[u8; 4]>::new());
    while start < length {
        film.seek(SeekFrom::Start(start))?;
        let (size, kind) = (u32::from_be_bytes(bytes(film)?), bytes::<4>(film)?);
        // A size of 1 means that a longer one follows.
        let size = if size == 1 {
            u64::from_be_bytes(bytes(film)?)
        } else {
            size.into()
        };
        if size < 8 {
            return Ok(false);
        }
        kinds.extend([b"moov", b"mdat"].into_iter().find(|known| **known == kind));
        start = start.saturating_add(size);
    }
    Ok(start == length && kinds == [b"moov", b"mdat"])
}

fn command([width, height]: [u32; 2], fps: f64, film: &Path) -> Command {
    // 4:2:0 needs an even width and height, so pad an odd one by repeating the last column or row.
    let (right, bottom) = (width % 2, height % 2);
    let padding = if right + bottom > 0 {
        format!("pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,")
    } else {
        String::new()
    };
    // Newer versions of ffmpeg take the colour tags from the frames, and older ones from the options.
    let filters = format!(
        "{padding}scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
         setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
    );
    let mut command = Command::new("ffmpeg");
    command
        .args([
            "-loglevel",
            "error",
            "-f",
            "rawvideo",
            "-pixel_format",
            "rgba",
        ])
        .args(["-video_size", &format!("{width}x{height}")])
        .args(["-framerate", &fps.to_string(), "-i", "-", "-vf", &filters])
        .args(["-c:v", "h264", "-preset", "veryfast", "-crf", "18"])
        .args(["-colorspace", "bt709", "-color_primaries", "bt709"])
        .args(["-color_trc", "iec61966-2-1", "-movflags", "+faststart"])
        .arg(film)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    command
}
