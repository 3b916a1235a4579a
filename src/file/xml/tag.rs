//! An XML tree that owns its data, so that one tree can be put together from several files.
//! Every tag remembers where it was written.

use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use crate::file::{Diagnostic, Source};

/// An element with all that it holds.
#[derive(Clone, Debug)]
pub(crate) struct Tag {
    /// As it is written, with any namespace prefix.
    pub(crate) name: Rc<str>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) content: Vec<Content>,
    pub(crate) source: Rc<Source>,
    /// Where the name is in the source.
    pub(crate) range: Range<usize>,
    /// The macro call that made this copy of the tag, if one did.
    pub(crate) caller: Option<Rc<Tag>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub(crate) name: Rc<str>,
    pub(crate) value: Rc<str>,
    /// Where it is in the source of its tag.
    pub(crate) range: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Tag(Rc<Tag>),
    /// Text that is more than white space.
    Text(Rc<str>),
    Cdata(Rc<str>),
    Comment(Rc<str>),
}

impl Content {
    pub(crate) fn as_tag(&self) -> Option<&Rc<Tag>> {
        match self {
            Self::Tag(tag) => Some(tag),
            Self::Text(_) | Self::Cdata(_) | Self::Comment(_) => None,
        }
    }
}

impl Tag {
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn children(&self) -> impl DoubleEndedIterator<Item = &Self> + Clone {
        self.content
            .iter()
            .filter_map(|item| Some(&**item.as_tag()?))
    }

    /// The children called `name`.
    pub(crate) fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Self> + Clone {
        self.children().filter(move |child| child.name() == name)
    }

    /// The first child called `name`.
    pub(crate) fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// The tag itself and all its descendants, in the order of the text.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children().rev());
            Some(next)
        })
    }

    fn find_attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|own| &*own.name == name)
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        Some(&self.find_attribute(name)?.value)
    }

    /// The value of an attribute that must be there, and must not be empty.
    pub(crate) fn required(&self, name: &str) -> Result<&str, Diagnostic> {
        let value = self.attribute(name).filter(|value| !value.is_empty());
        value.ok_or_else(|| {
            self.fault(
                format!("this <{}> has no {name}", self.name),
                format!("add {name}=\"...\""),
            )
        })
    }

    /// The numbers in an attribute, whose count must be one of `counts`, unless that is empty. A
    /// missing attribute gives none.
    pub(crate) fn numbers(&self, name: &str, counts: &[usize]) -> Result<Vec<f64>, Diagnostic> {
        let text = self.attribute(name).unwrap_or_default();
        let fault = |fault: &str, cure: &str| {
            let shown = &text[..text.floor_char_boundary(200)];
            self.fault_in(name, format!("{name}=\"{shown}\" {fault}"), cure)
        };
        if text.contains("${") || text.contains("$(") {
            return Err(fault(
                "is an xacro expression",
                "to have it expanded, end the file's name in .xacro",
            ));
        }
        let parse = |word: &str| {
            let number = word.parse::<f64>().ok().filter(|number| number.is_finite());
            number.ok_or_else(|| {
                fault(
                    &format!("has \"{word}\" for a number"),
                    "use finite numbers, with a decimal point and spaces between",
                )
            })
        };
        let numbers = text
            .split_ascii_whitespace()
            .map(parse)
            .collect::<Result<Vec<_>, _>>()?;
        if numbers.is_empty() || counts.is_empty() || counts.contains(&numbers.len()) {
            return Ok(numbers);
        }
        Err(fault(
            &format!("has {} numbers", numbers.len()),
            &format!("give it {}", counts[0]),
        ))
    }

    /// The one number in an attribute, if it is there.
    pub(crate) fn number(&self, name: &str) -> Result<Option<f64>, Diagnostic> {
        Ok(self.numbers(name, &[1])?.pop())
    }

    /// The `N` numbers in an attribute, if it is there.
    pub(crate) fn array<const N: usize>(&self, name: &str) -> Result<Option<[f64; N]>, Diagnostic> {
        Ok(self.numbers(name, &[N])?.try_into().ok())
    }

    pub(crate) fn has_text(&self) -> bool {
        self.content
            .iter()
            .any(|item| matches!(item, Content::Text(_) | Content::Cdata(_)))
    }

    /// The same tag in the same place, with no attributes and no content.
    pub(crate) fn emptied(&self) -> Self {
        Self {
            name: Rc::clone(&self.name),
            attributes: Vec::new(),
            content: Vec::new(),
            source: Rc::clone(&self.source),
            range: self.range.clone(),
            caller: self.caller.clone(),
        }
    }

    /// A diagnostic that points at the tag's name.
    pub(crate) fn fault(&self, cause: impl Into<String>, cure: impl Into<String>) -> Diagnostic {
        self.fault_in("", cause, cure)
    }

    /// A diagnostic that points at one of the attributes, or else at the name. Its cause ends with
    /// the macro calls that led here, innermost first.
    pub(crate) fn fault_in(
        &self,
        attribute: &str,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Diagnostic {
        const LISTED: usize = 6;
        let (mut cause, mut callers) = (cause.into(), self.callers());
        for caller in callers.by_ref().take(LISTED) {
            let (file, line) = (
                caller.source.path.display(),
                caller.source.line_number(caller.range.start),
            );
            let _ = write!(cause, ", in <{}> called at {file}:{line}", caller.name);
        }
        if let more @ 1.. = callers.count() {
            let _ = write!(cause, ", in {more} more calls");
        }
        let range = self
            .find_attribute(attribute)
            .map_or(&self.range, |own| &own.range);
        self.source.at(range.clone(), cause, cure)
    }

    fn callers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(self.caller.as_deref(), |tag| tag.caller.as_deref())
    }
}
