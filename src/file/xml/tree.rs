//! Converts between XML text and [`Tag`]s.

use std::collections::HashSet;
use std::io::{self, Write};
use std::rc::Rc;

use roxmltree::{Node, NodeType};

use super::tag::{Attribute, Content, Tag};
use super::{Element, parse};
use crate::file::{Diagnostic, Source};

const CDATA: &str = "<![CDATA[";

impl Tag {
    /// Parses `source`, and returns its root.
    pub(crate) fn parse(source: Source) -> Result<Self, Diagnostic> {
        parse(source, |root| {
            let mut copier = Copier {
                source: Rc::new(root.source.clone()),
                names: HashSet::new(),
            };
            Ok(copier.tag(root))
        })
    }

    /// Writes the tag as XML, with each child on a line of its own unless there is text among them.
    pub(crate) fn write(&self, out: &mut dyn Write, depth: usize) -> io::Result<()> {
        write!(out, "<{}", self.name)?;
        for Attribute { name, value, .. } in &self.attributes {
            write!(out, " {name}=\"{}\"", escaped(value, "&<>\"\n\r\t"))?;
        }
        if self.content.is_empty() {
            return write!(out, "/>");
        }
        write!(out, ">")?;
        let indents = !self.has_text();
        let new_line = |out: &mut dyn Write, depth: usize| {
            if indents {
                write!(out, "\n{:1$}", "", 2 * depth.min(MAX_INDENT))
            } else {
                Ok(())
            }
        };
        for item in &self.content {
            new_line(out, depth + 1)?;
            match item {
                Content::Tag(tag) => tag.write(out, depth + 1)?,
                Content::Text(text) => write!(out, "{}", escaped_text(text))?,
                Content::Cdata(text) => write!(out, "{CDATA}{text}]]>")?,
                Content::Comment(text) => write!(out, "<!--{text}-->")?,
            }
        }
        new_line(out, depth)?;
        write!(out, "</{}>", self.name)
    }
}

/// Deeper tags are indented no further, so that the spaces cannot outgrow the rest.
const MAX_INDENT: usize = 20;

/// `text` as it is written between two tags.
pub(crate) fn escaped_text(text: &str) -> String {
    escaped(text, "&<>\r")
}

/// `text` with a reference in place of each of the `special` characters.
fn escaped(text: &str, special: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            _ if !special.contains(letter) => escaped.push(letter),
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            _ => escaped.push_str(&format!("&#{};", u32::from(letter))),
        }
    }
    escaped
}

struct Copier {
    source: Rc<Source>,
    /// Equal names share one string.
    names: HashSet<Rc<str>>,
}

impl Copier {
    fn shared(&mut self, name: &str) -> Rc<str> {
        self.names.get(name).cloned().unwrap_or_else(|| {
            let name: Rc<str> = name.into();
            self.names.insert(Rc::clone(&name));
            name
        })
    }

    fn tag(&mut self, element: Element<'_>) -> Tag {
        let mut tag = self.without_content(element);
        for node in element.node.children() {
            match node.node_type() {
                NodeType::Element => tag
                    .content
                    .push(Content::Tag(Rc::new(self.tag(Element { node, ..element })))),
                NodeType::Comment => tag
                    .content
                    .push(Content::Comment(node.text().unwrap_or_default().into())),
                NodeType::Text => add_text(node, &mut tag.content),
                NodeType::Root | NodeType::PI => {}
            }
        }
        tag
    }

    fn without_content(&mut self, element: Element<'_>) -> Tag {
        let (node, name) = (element.node, element.qualified_name());
        let range = element.source.range_of(name);
        let mut attributes = Vec::new();
        // The parser keeps the declarations of namespaces apart from the other attributes.
        let inherited = || {
            node.parent_element()
                .into_iter()
                .flat_map(|parent| parent.namespaces())
        };
        if !node.namespaces().eq(inherited()) {
            for declared in node
                .namespaces()
                .filter(|own| !inherited().any(|other| other == *own))
            {
                let name = declared
                    .name()
                    .map_or("xmlns".to_owned(), |prefix| format!("xmlns:{prefix}"));
                attributes.push(Attribute {
                    name: name.into(),
                    value: declared.uri().into(),
                    range: range.clone(),
                });
            }
        }
        attributes.extend(node.attributes().map(|own| {
            Attribute {
                name: self.shared(
                    element
                        .source
                        .text
                        .get(own.range_qname())
                        .unwrap_or(own.name()),
                ),
                value: own.value().into(),
                range: own.range(),
            }
        }));
        Tag {
            name: self.shared(name),
            attributes,
            content: Vec::new(),
            source: Rc::clone(&self.source),
            range,
            caller: None,
        }
    }
}

/// The parser merges CDATA sections into the text around them, so this finds them in the source.
fn add_text(node: Node<'_, '_>, content: &mut Vec<Content>) {
    let around = node.parent().unwrap_or(node).range();
    let start = node
        .prev_sibling()
        .map_or(around.start, |before| before.range().end);
    let end = node
        .next_sibling()
        .map_or(around.end, |after| after.range().start);
    let mut written = node
        .document()
        .input_text()
        .get(start..end)
        .unwrap_or_default();
    let mut text = node.text().unwrap_or_default();
    let plain = |text: &str| (!text.trim_ascii().is_empty()).then(|| Content::Text(text.into()));
    while let Some((_, rest)) = written.split_once(CDATA)
        && let Some((section, rest)) = rest.split_once("]]>")
        && let Some((before, after)) = text.split_once(section)
    {
        content.extend(
            plain(before)
                .into_iter()
                .chain([Content::Cdata(section.into())]),
        );
        (written, text) = (rest, after);
    }
    content.extend(plain(text));
}
