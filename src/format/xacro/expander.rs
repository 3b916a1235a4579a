//! The state of one expansion. The files beside this one give it its methods.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::is_named_as_xacro;
use super::python::{Budget, Error, Expression, Result};
use super::scope::Scopes;
use crate::file::Diagnostic;
use crate::file::xml::{Attribute, Tag};
use crate::format::Loader;
use crate::format::robot::Locator;

pub(super) struct Expander<'a> {
    pub(super) loader: &'a mut Loader,
    pub(super) locator: Locator,
    pub(super) budget: Budget,
    pub(super) scopes: Scopes,
    /// The arguments that the user gave, and the defaults that have been declared so far.
    pub(super) arguments: HashMap<String, Rc<str>>,
    /// The files being read, each included by the one before.
    pub(super) files: Vec<PathBuf>,
    /// The tag being expanded, which a file's own messages point at.
    pub(super) current: Rc<Tag>,
    /// The innermost macro call.
    pub(super) caller: Option<Rc<Tag>>,
    /// Whether tags without the prefix may be xacro's here, as they were in its first versions.
    pub(super) allows_old_style: bool,
    /// Whether this is inside a tag that only other programs read, such as `gazebo`.
    pub(super) is_foreign: bool,
    /// The XML namespaces that included files declare, for the root to declare too.
    pub(super) declarations: Vec<Attribute>,
    pub(super) cache: Cache,
}

/// What has been parsed or looked for already.
#[derive(Default)]
pub(super) struct Cache {
    pub(super) documents: HashMap<PathBuf, Rc<Tag>>,
    pub(super) expressions: HashMap<String, Rc<Expression>>,
    /// The folder of each package, if it was found.
    pub(super) packages: HashMap<String, Option<String>>,
}

impl<'a> Expander<'a> {
    pub(super) fn new(root: &Tag, loader: &'a mut Loader) -> Self {
        let (path, given) = (&root.source.path, loader.options.arguments.iter());
        Self {
            locator: Locator::new(path, loader),
            arguments: given
                .map(|(name, value)| (name.clone(), value.as_str().into()))
                .collect(),
            loader,
            budget: Budget::default(),
            scopes: Scopes::new(),
            files: vec![path.clone()],
            current: Rc::new(root.emptied()),
            caller: None,
            allows_old_style: is_named_as_xacro(path),
            is_foreign: false,
            declarations: Vec::new(),
            cache: Cache::default(),
        }
    }

    /// A copy of `tag` that has no attributes and no content yet, made by the current macro call.
    pub(super) fn copy_of(&self, tag: &Tag) -> Tag {
        Tag {
            caller: tag.caller.clone().or(self.caller.clone()),
            ..tag.emptied()
        }
    }

    /// Places `error` at an `attribute` of `tag`, or else at its name, unless it has a place.
    #[cold]
    pub(super) fn place(&self, error: Error, tag: &Tag, attribute: &str) -> Diagnostic {
        let tag = Tag {
            attributes: tag.attributes.clone(),
            ..self.copy_of(tag)
        };
        error.placed(|cause, cure| tag.fault_in(attribute, cause, cure))
    }

    /// Warns about the tag being expanded.
    pub(super) fn warn(&mut self, cause: impl Into<String>, cure: impl Into<String>) -> Result<()> {
        // Finding the line of a warning takes a pass over its file.
        self.budget.read(self.current.source.text.len())?;
        let tag = self.copy_of(&self.current);
        self.loader.warn(|| tag.fault(cause, cure));
        Ok(())
    }
}
