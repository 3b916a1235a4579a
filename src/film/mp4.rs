//! Writes MP4 by piping raw frames to `ffmpeg`, as H.264 with the 4:2:0 chroma that players expect.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::Pictures;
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
    match Command::new("ffmpeg").arg("-version").output() {
        Ok(_) => Ok(()),
        Err(error) => Err(WriteError::refused(
            format!("MP4 is encoded by ffmpeg, which cannot be started: {error}"),
            "install ffmpeg and put it on the PATH, or write a GIF or numbered PNGs",
        )),
    }
}

pub(super) fn write(
    out: &mut dyn Write,
    pictures: Pictures,
    size: [u32; 2],
    fps: f64,
) -> Result<(), WriteError> {
    // To put the index first, for streaming, ffmpeg needs a file that it can read back.
    let folder = tempfile::Builder::new().prefix("manikin-").tempdir()?;
    let (film, log) = (folder.path().join("film.mp4"), folder.path().join("log"));
    let mut command = command(size, fps, &film);
    let mut ffmpeg = KillOnDrop(command.stderr(File::create(&log)?).spawn()?);
    let mut pipe = ffmpeg.0.stdin.take().expect("stdin is piped");
    let mut took_all = true;
    for picture in pictures {
        // If ffmpeg has exited, its log says why.
        took_all = pipe.write_all(picture?.rgba()).is_ok();
        if !took_all {
            break;
        }
    }
    drop(pipe);
    let status = ffmpeg.0.wait()?;
    if !(status.success() && took_all) {
        let log = String::from_utf8_lossy(&fs::read(log)?).into_owned();
        return Err(WriteError::refused(
            format!(
                "ffmpeg failed ({status}): {}",
                log.lines().next().unwrap_or("it gave no reason")
            ),
            "check that it has an H.264 encoder, or write a GIF or numbered PNGs",
        ));
    }
    io::copy(&mut File::open(film)?, out)?;
    Ok(())
}

fn command([width, height]: [u32; 2], fps: f64, film: &Path) -> Command {
    // 4:2:0 needs an even width and height, so pad an odd one by repeating the last column or row.
    let (right, bottom) = (width % 2, height % 2);
    let filters = format!(
        "pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,\
        scale=out_color_matrix=bt709:out_range=tv,format=yuv420p"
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
        .stdout(Stdio::null());
    command
}
