//! The `HIERARCHY` of a BVH file: nested blocks, each with an offset and a list of channels.

use std::iter::Peekable;

use glam::DVec3;

use crate::figure::{Channel, MAX_DEPTH, MAX_NODES};
use crate::file::{Diagnostic, Source, number};

/// The file's words for the channels, in the order of [`Channel::STANDARD`].
const CHANNEL_WORDS: [&str; 9] = [
    "Xposition",
    "Yposition",
    "Zposition",
    "Xrotation",
    "Yrotation",
    "Zrotation",
    "Xscale",
    "Yscale",
    "Zscale",
];

/// A `ROOT`, a `JOINT` or an `End Site`.
pub(super) struct Block<'a> {
    /// Its opening line.
    pub(super) line: &'a str,
    /// An `End Site` has none.
    pub(super) name: Option<&'a str>,
    pub(super) parent: Option<usize>,
    pub(super) offset: DVec3,
    /// A word of its `OFFSET` that is two numbers.
    pub(super) glued: Option<&'a str>,
    /// In the order of a row's values.
    pub(super) channels: Vec<Channel>,
}

/// Parses the text up to and including the `MOTION` line.
pub(super) fn parse(source: &Source) -> Result<Vec<Block<'_>>, Diagnostic> {
    let lines = source
        .text
        .lines()
        .map(str::trim_ascii)
        .filter(|line| !line.is_empty());
    let mut parser = Parser {
        source,
        lines: lines.peekable(),
        blocks: Vec::new(),
        open: Vec::new(),
        unopened: None,
    };
    let mut last = source.text.as_str();
    while let Some(mut line) = parser.lines.next() {
        last = line;
        while !line.is_empty() {
            line = parser.statement(line)?.trim_ascii_start();
        }
    }
    if let Some(block) = parser.unopened.or(parser.open.pop()) {
        let cause = format!(
            "the block of \"{}\" is still open",
            parser.blocks[block].line
        );
        return Err(source.about(last, cause, "close it with }"));
    }
    if parser.blocks.is_empty() {
        return Err(source.about(
            last,
            "there is no ROOT",
            "a BVH file needs a skeleton before its MOTION",
        ));
    }
    Ok(parser.blocks)
}

struct Parser<'a, Lines: Iterator> {
    source: &'a Source,
    lines: Peekable<Lines>,
    blocks: Vec<Block<'a>>,
    /// The stack of open blocks, with the innermost last.
    open: Vec<usize>,
    /// The block whose `{` must come next.
    unopened: Option<usize>,
}

impl<'a, Lines: Iterator<Item = &'a str>> Parser<'a, Lines> {
    /// Reads what `line` starts with, and returns the rest.
    fn statement(&mut self, line: &'a str) -> Result<&'a str, Diagnostic> {
        let is_brace = line.starts_with(['{', '}']);
        let end = line.find(|letter: char| letter.is_ascii_whitespace() || letter == '{');
        let (word, rest) = line.split_at(if is_brace {
            1
        } else {
            end.unwrap_or(line.len())
        });
        let fail = |cause: &str, cure: &str| Err(self.source.about(word, cause, cure));
        if let Some(block) = self.unopened.take() {
            if word != "{" {
                return fail(
                    &format!("\"{word}\" stands where a block should open"),
                    "put { before it",
                );
            }
            self.open.push(block);
            return Ok(rest);
        }
        let (arguments, after) = rest.split_at(rest.find('}').unwrap_or(rest.len()));
        let mut keyword = word.to_ascii_uppercase();
        if keyword == "END" && number::strip_word(rest.trim_ascii().as_bytes(), b"site").is_some() {
            keyword += "SITE";
        }
        match (keyword.as_str(), self.open.last().copied()) {
            ("HIERARCHY", None) => Ok(rest),
            ("MOTION", _) => Ok(""),
            ("ROOT", None) | ("JOINT", Some(_)) => self.begin(line, rest, true),
            ("ENDSITE", Some(_)) => self.begin(line, rest, false),
            ("OFFSET", Some(block)) => {
                self.blocks[block].offset = self.offset(line, arguments)?;
                self.blocks[block].glued = arguments
                    .split_ascii_whitespace()
                    .find(|word| number::is_glued(word));
                Ok(after)
            }
            ("CHANNELS", Some(block)) => {
                self.blocks[block].channels = self.channels(line, arguments)?;
                Ok(after)
            }
            ("}", Some(_)) => {
                self.open.pop();
                Ok(rest)
            }
            ("{", _) => fail(
                "this { has no ROOT, JOINT or End Site before it",
                "remove it",
            ),
            ("ROOT", Some(_)) => fail(
                "a ROOT stands inside another block",
                "close that block with }, or write JOINT",
            ),
            ("JOINT" | "ENDSITE" | "OFFSET" | "CHANNELS" | "}", None) => fail(
                &format!("\"{word}\" stands outside every ROOT"),
                "check that a ROOT comes first, and that the braces balance",
            ),
            ("END", _) => fail(&format!("\"{line}\" is not a keyword"), "write End Site"),
            _ => fail(
                &format!("\"{word}\" is not a keyword of a BVH hierarchy"),
                "use ROOT, JOINT, End Site, OFFSET, CHANNELS or MOTION",
            ),
        }
    }

    /// Starts a block. If a `{` at the end of the line opens it, returns that as text still to
    /// parse.
    fn begin(
        &mut self,
        line: &'a str,
        rest: &'a str,
        is_named: bool,
    ) -> Result<&'a str, Diagnostic> {
        let limits = [
            (
                self.open.len() == MAX_DEPTH,
                "the depth limit of 1,024 nodes",
            ),
            (
                self.blocks.len() == MAX_NODES,
                "the limit of 1,000,000 nodes",
            ),
        ];
        if let Some((_, limit)) = limits.iter().find(|(reached, _)| *reached) {
            return Err(self.source.about(
                line,
                format!("the skeleton exceeds {limit}"),
                "split it into smaller ones",
            ));
        }
        let brace_follows = self.lines.peek().is_some_and(|next| next.starts_with('{'));
        let opens = rest.ends_with('{') && !brace_follows;
        let (name, brace) = rest.split_at(rest.len() - usize::from(opens));
        self.unopened = Some(self.blocks.len());
        self.blocks.push(Block {
            line,
            name: is_named.then_some(name.trim_ascii()),
            parent: self.open.last().copied(),
            offset: DVec3::ZERO,
            glued: None,
            channels: Vec::new(),
        });
        Ok(brace)
    }

    fn offset(&self, line: &str, arguments: &str) -> Result<DVec3, Diagnostic> {
        let numbers = arguments
            .split_ascii_whitespace()
            .flat_map(number::unglued)
            .map(number::recorded);
        match numbers.take(4).collect::<Vec<_>>()[..] {
            [Some(x), Some(y), Some(z)] if (x + y + z).is_finite() => Ok(DVec3::new(x, y, z)),
            _ => {
                let cause = format!(
                    "OFFSET needs three finite numbers, not \"{}\"",
                    arguments.trim_ascii()
                );
                Err(self.source.about(line, cause, "give its x, y and z"))
            }
        }
    }

    fn channels(&self, line: &str, arguments: &str) -> Result<Vec<Channel>, Diagnostic> {
        let mut words = arguments.split_ascii_whitespace();
        let count = words.next().unwrap_or_default();
        let channel = |word: &str| {
            let known = CHANNEL_WORDS
                .iter()
                .position(|known| known.eq_ignore_ascii_case(word));
            known
                .and_then(|index| Channel::standard(Channel::STANDARD[index]))
                .ok_or_else(|| {
                    let cure = "use X, Y or Z with position, rotation or scale, as in Xrotation";
                    self.source
                        .about(word, format!("\"{word}\" is not a channel"), cure)
                })
        };
        let channels = words.map(channel).collect::<Result<Vec<_>, _>>()?;
        if count.parse() != Ok(channels.len()) {
            let cause = format!("CHANNELS counts \"{count}\" and lists {}", channels.len());
            return Err(self
                .source
                .about(line, cause, "make the count match the list"));
        }
        Ok(channels)
    }
}
