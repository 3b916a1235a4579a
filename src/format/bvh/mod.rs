//! BVH, the Biovision hierarchy: a skeleton, and then a row of channel values for each frame.
//!
//! A joint's matrix is `T * R * S`, wherever its channels come in a row. A position channel
//! replaces its component of the offset, so that component becomes the channel's rest value.

mod hierarchy;
mod lines;
mod rows;
mod write;

use std::path::Path;

use super::detect::Confidence;
use super::{Format, Input, Loader, Reader, Writer, capture, recorded};
use crate::clip::Recording;
use crate::figure::Direction;
use crate::figure::{
    Channel, ChannelId, Motion, Node, NodeBuilder, NodeId, RotationNames, Transform, UniqueNames,
};
use crate::file::{Diagnostic, Source, decode, number};
use crate::scene::Scene;
use hierarchy::Block;
use lines::Lines;
use rows::Rows;

pub(super) static BVH: Format = Format {
    name: "BVH",
    extensions: &["bvh"],
    recognise: |head| match head.line(0) {
        "hierarchy" => Confidence::Certain,
        first => Confidence::Likely.when(first.starts_with("root ")),
    },
    reader: Reader::Figure(read),
    writer: Some(Writer {
        extension: "bvh",
        holds_every_clip: false,
        can_scale: true,
        up_axes: &Direction::ALL,
        write: write::write,
    }),
};

fn read(path: &Path, _: &[Input], loader: &mut Loader) -> Result<Scene, Diagnostic> {
    let mut lines = Lines::open(path, &loader.store)?;
    let source = read_up_to_motion(&mut lines)?;
    let blocks = hierarchy::parse(&source)?;
    if let Some(word) = blocks.iter().find_map(|block| block.glued) {
        loader.warn(|| source.about(word, recorded::GLUED_CAUSE, recorded::GLUED_CURE));
    }
    let width = blocks.iter().map(|block| block.channels.len()).sum();
    let mut rows = rows::read(&mut lines, width, loader)?;

    let (nodes, columns) = nodes(&blocks, positions_add(&blocks, &rows, width));
    let skeleton = capture::Skeleton::new(nodes, &source, |node| blocks[node.index()].line)?;
    let mut clip = None;
    if rows.count > 0 {
        if rows.has_gaps {
            recorded::fill_gaps(&mut rows.values, &columns, skeleton.figure());
        }
        let recording = Recording::from_checked(columns, rows.count, rows.values);
        clip = Some(recorded::clip(
            path,
            recording,
            rows.fps,
            skeleton.figure(),
        )?);
    }
    skeleton.into_scene(clip.as_slice(), rows.fps)
}

fn read_up_to_motion(lines: &mut Lines<'_>) -> Result<Source, Diagnostic> {
    let mut text = Vec::new();
    while lines.advance()? {
        text.extend_from_slice(lines.line());
        text.push(b'\n');
        let last_word = lines
            .line()
            .trim_ascii_end()
            .rsplit(|&byte| byte == b'}')
            .next();
        let is_named = number::strip_word(lines.line().trim_ascii_start(), b"joint").is_some()
            || number::strip_word(lines.line().trim_ascii_start(), b"root").is_some();
        if !is_named
            && last_word.is_some_and(|word| word.trim_ascii().eq_ignore_ascii_case(b"motion"))
        {
            break;
        }
    }
    Ok(Source::new(lines.path, decode(text)))
}

/// Whether all position channels below the roots are about 0, as MakeHuman writes them. They are
/// then added to the offsets, since replacing those would collapse the figure to a point.
fn positions_add(blocks: &[Block<'_>], rows: &Rows, width: usize) -> bool {
    let channels = blocks
        .iter()
        .flat_map(|block| block.channels.iter().map(move |channel| (block, channel)));
    let (mut columns, mut longest) = (Vec::new(), 0f64);
    for (column, (block, channel)) in channels.enumerate() {
        if block.parent.is_some() && channel.motion() == Motion::Translate {
            columns.push(column);
            longest = longest.max(block.offset.length());
        }
    }
    let moves = |row: &[f64]| {
        columns
            .iter()
            .any(|&column| row[column].abs() > longest / 100.0)
    };
    longest > 0.0 && rows.count > 0 && !rows.values.chunks(width).any(moves)
}

/// A node for each block, and the channel of each column.
fn nodes(blocks: &[Block<'_>], positions_add: bool) -> (Vec<NodeBuilder>, Vec<ChannelId>) {
    let mut unique = UniqueNames::reserving(blocks.iter().filter_map(|block| block.name));
    let (mut names, mut nodes, mut columns) = (Vec::<String>::new(), Vec::new(), Vec::new());
    for block in blocks {
        let name = match (block.name, block.parent) {
            (None, Some(parent)) => unique.made_up(format!("{}_end", names[parent])),
            (None | Some(""), _) => unique.made_up("joint".to_owned()),
            (Some(name), _) => unique.written(name),
        };
        let moves = block.name.is_some() || !block.channels.is_empty();
        let mut node = if moves {
            Node::joint(&name)
        } else {
            Node::part(&name)
        };
        if let Some(parent) = block.parent {
            node = node.parent(NodeId::at(parent));
        }
        nodes.push(with_channels(
            node,
            block,
            positions_add && block.parent.is_some(),
            &mut columns,
        ));
        names.push(name);
    }
    (nodes, columns)
}

fn with_channels(
    mut node: NodeBuilder,
    block: &Block<'_>,
    adds: bool,
    columns: &mut Vec<ChannelId>,
) -> NodeBuilder {
    let (mut offset, mut rotation_names) = (block.offset, RotationNames::default());
    let mut next = columns.len();
    let own_columns = next..next + block.channels.len();
    columns.resize(own_columns.end, ChannelId::at(0));
    for motion in [Motion::Translate, Motion::Rotate, Motion::Scale] {
        let listed = block.channels.iter().zip(own_columns.clone());
        for (channel, column) in listed.filter(|(channel, _)| channel.motion() == motion) {
            let (mut channel, axis) = (channel.clone(), channel.axis().max_position());
            if motion == Motion::Translate && !adds {
                channel = channel.with_rest(std::mem::take(&mut offset[axis]));
            } else if motion == Motion::Rotate {
                channel = Channel::new(rotation_names.next(axis), motion, channel.axis());
            }
            node = node.channel(channel);
            columns[column] = ChannelId::at(next);
            next += 1;
        }
    }
    Transform::translations(offset).fold(node, NodeBuilder::place)
}
