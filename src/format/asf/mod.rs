//! Acclaim's pair of files: a skeleton (ASF) and its motions (AMC).

mod motion;
mod nodes;
mod pairing;
mod skeleton;
mod words;

use std::path::Path;

use super::detect::{Confidence, Head};
use super::{Format, Input, Loader, Reader, capture, recorded};
use crate::file::{Diagnostic, number};
use crate::scene::Scene;
use nodes::Nodes;
use skeleton::Asf;

/// Few AMC files state a frame rate. Most CMU and HDM05 captures use this one.
const FPS: f64 = 120.0;

pub(super) static ASF: Format = Format {
    name: "ASF",
    extensions: &["asf"],
    recognise: |head| match head.line(0).starts_with(':') {
        true if head.has_line_starting(&[":root", ":bonedata"]) => Confidence::Certain,
        has_keyword => Confidence::Likely.when(has_keyword),
    },
    reader: Reader::Figure(read),
    writer: None,
};

pub(super) static AMC: Format = Format {
    name: "AMC",
    extensions: &["amc"],
    recognise: |head| Confidence::Certain.when(is_motion(head)),
    reader: Reader::Companion {
        of: &ASF,
        pick_figure: pairing::skeleton_among,
    },
    writer: None,
};

/// Whether the file starts with an AMC keyword, or with a frame number and a bone's values.
fn is_motion(head: &Head) -> bool {
    const KEYWORDS: [&str; 4] = [
        ":fully-specified",
        ":samples-per-second",
        ":degrees",
        ":radians",
    ];
    let mut lines = head.lines().skip_while(|line| line.starts_with(':'));
    let is_numbered = lines.next().is_some_and(|line| line.parse::<u64>().is_ok());
    let mut numbers = lines
        .next()
        .unwrap_or_default()
        .split_ascii_whitespace()
        .map(number::recorded);
    KEYWORDS
        .iter()
        .any(|keyword| head.line(0).starts_with(keyword))
        || is_numbered && numbers.next() == Some(None) && numbers.next().flatten().is_some()
}

/// If no motion is named, loads a matching one from the skeleton's folder, if there is one.
fn read(path: &Path, motions: &[Input], loader: &mut Loader) -> Result<Scene, Diagnostic> {
    if motions.is_empty()
        && let Some(motion) = pairing::motion_beside(path, &loader.store)
    {
        return read_with(path, &[&motion], loader).or_else(|error| {
            let scene = read_with(path, &[], loader)?;
            loader.warn(|| error.with_cure("the skeleton is shown without this motion"));
            Ok(scene)
        });
    }
    let own = motions.iter().filter(|motion| motion.format.is(&AMC));
    read_with(
        path,
        &own.map(|motion| motion.path.as_path()).collect::<Vec<_>>(),
        loader,
    )
}

/// Reads a skeleton, with a clip for each motion.
fn read_with(path: &Path, motions: &[&Path], loader: &mut Loader) -> Result<Scene, Diagnostic> {
    let source = loader.text(path)?;
    let asf = Asf::parse(&source)?;
    let Nodes {
        nodes,
        places,
        columns,
        ..
    } = Nodes::of(&asf, loader)?;
    let skeleton = capture::Skeleton::new(nodes, &source, |node| places[node.index()])?;

    let (figure, fps) = (skeleton.figure(), loader.options.source_fps.unwrap_or(FPS));
    let mut clips = Vec::new();
    for path in motions {
        if let Some((recording, stated)) =
            motion::read(&loader.text(path)?, &asf, &columns, figure, loader)?
        {
            let fps = loader.options.source_fps.or(stated).unwrap_or(FPS);
            clips.push(recorded::clip(path, recording, fps, figure)?);
        }
    }
    skeleton.into_scene(&clips, fps)
}
