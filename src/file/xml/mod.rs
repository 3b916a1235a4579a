//! A lenient XML parser, since real robot files often break the standard in small ways.

mod repair;
mod tag;
mod tree;

use roxmltree::{Document, Error, Node, ParsingOptions};

use super::Diagnostic;
use super::source::Source;
pub(crate) use tag::{Attribute, Content, Tag};
pub(crate) use tree::escaped_text;

/// The limit on the nesting of elements, which readers walk recursively.
pub(crate) const MAX_DEPTH: usize = 1024;

/// An element of a parsed file. It borrows the text, which suits large files; a [`Tag`] is a copy.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    node: Node<'a, 'a>,
    source: &'a Source,
}

/// Parses `source` and gives its root element to `read`.
pub(crate) fn parse<T>(
    mut source: Source,
    read: impl FnOnce(Element<'_>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    const MAX_REPAIRS: usize = 32;
    repair::trim(&mut source.text);
    check_entities(&source)?;
    let mut repairs = 0;
    loop {
        let options = ParsingOptions {
            allow_dtd: true,
            ..ParsingOptions::default()
        };
        let error = match Document::parse_with_options(&source.text, options) {
            Ok(document) => {
                let root = Element {
                    node: document.root_element(),
                    source: &source,
                };
                return check_depth(root).and_then(|()| read(root));
            }
            Err(error) => error,
        };
        let repaired = repair::repaired(&source.text, &error).filter(|_| repairs < MAX_REPAIRS);
        source.text = repaired.ok_or_else(|| syntax_error(&source, &error))?;
        repairs += 1;
    }
}

fn syntax_error(source: &Source, error: &Error) -> Diagnostic {
    let is_cut_short = matches!(
        error,
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream
    );
    let at = if is_cut_short {
        source.text.trim_ascii_end().len()
    } else {
        let (row, column) = (error.pos().row as usize, error.pos().col as usize);
        let line: usize = source
            .text
            .split_inclusive('\n')
            .take(row.saturating_sub(1))
            .map(str::len)
            .sum();
        line + source.text[line..]
            .chars()
            .take(column.saturating_sub(1))
            .map(char::len_utf8)
            .sum::<usize>()
    };
    source.at(
        at..at + 1,
        format!("the XML does not parse: {error}"),
        "check its tags and quotes, and that the file is whole",
    )
}

/// Rejects entities that could expand to far more text than the file has (a "billion laughs" file).
fn check_entities(source: &Source) -> Result<(), Diagnostic> {
    const MAX_EXPANDED_BYTES: usize = 32 << 20;
    /// The parser's own limit on the references nested within one reference.
    const MAX_NESTED: usize = 256;
    // Entities are declared before the root element.
    let prolog = &source.text[..repair::root_start(&source.text)];
    let Some(first) = prolog.find("<!ENTITY") else {
        return Ok(());
    };
    let length = prolog.len() - first;
    let nested = if prolog[first..].contains('&') {
        MAX_NESTED
    } else {
        1
    };
    if source
        .text
        .matches('&')
        .count()
        .saturating_mul(length * nested)
        <= MAX_EXPANDED_BYTES
    {
        return Ok(());
    }
    Err(source.at(
        first..first + 8,
        "the XML entities could exceed the limit of 32 MiB of text",
        "write them out",
    ))
}

fn check_depth(root: Element<'_>) -> Result<(), Diagnostic> {
    let mut open = Vec::new();
    for node in root.node.descendants().filter(Node::is_element) {
        while open.pop_if(|last| Some(*last) != node.parent()).is_some() {}
        open.push(node);
        if open.len() > MAX_DEPTH {
            return Err(Element { node, ..root }.fault(
                "the XML exceeds the depth limit of 1,024 elements",
                "nest fewer of them",
            ));
        }
    }
    Ok(())
}

impl<'a> Element<'a> {
    /// The name without its prefix.
    pub(crate) fn local_name(self) -> &'a str {
        self.node.tag_name().name()
    }

    /// The name as it is written in the file, with any namespace prefix.
    pub(crate) fn qualified_name(self) -> &'a str {
        let tag = self
            .source
            .text
            .get(self.node.range().start + 1..)
            .unwrap_or_default();
        tag.split([' ', '\t', '\n', '/', '>'])
            .next()
            .unwrap_or_default()
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.node
            .children()
            .filter(Node::is_element)
            .map(move |node| Self { node, ..self })
    }

    /// The element itself and all its descendants.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        self.node
            .descendants()
            .filter(Node::is_element)
            .map(move |node| Self { node, ..self })
    }

    /// The children of this local name.
    pub(crate) fn all(self, name: &str) -> impl Iterator<Item = Self> + Clone {
        self.children()
            .filter(move |child| child.local_name() == name)
    }

    /// The first child of this local name.
    pub(crate) fn child(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    /// The first element of this local name, at any depth.
    pub(crate) fn find(self, name: &str) -> Option<Self> {
        self.descendants()
            .find(|element| element.local_name() == name)
    }

    pub(crate) fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    /// The text inside, split at white space and at comments.
    pub(crate) fn words(self) -> impl Iterator<Item = &'a str> {
        let texts = self
            .node
            .children()
            .filter(Node::is_text)
            .filter_map(|text| text.text());
        texts.flat_map(str::split_ascii_whitespace)
    }

    pub(crate) fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim_ascii()
    }

    /// A diagnostic that points at the element's tag.
    pub(crate) fn fault(self, cause: impl Into<String>, cure: impl Into<String>) -> Diagnostic {
        self.source.about(self.qualified_name(), cause, cure)
    }
}

impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node.id() == other.node.id()
    }
}

impl Eq for Element<'_> {}

impl std::hash::Hash for Element<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.node.id().hash(state);
    }
}
