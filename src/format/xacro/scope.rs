//! The scopes that hold properties, blocks and macros. A scope also sees the names of its parent.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::python::{Budget, Result, ScopeId, Value};
use crate::file::xml::Tag;

pub(super) const GLOBAL: ScopeId = ScopeId(0);

#[derive(Clone)]
pub(super) enum Property {
    Known(Value),
    /// Text that is evaluated at its first use, and the tag that defined it.
    Lazy(Rc<str>, Rc<Tag>),
    /// A lazy property that is being evaluated. Meeting it again means a circle.
    Underway,
}

#[derive(Clone)]
pub(super) struct Block {
    pub(super) tag: Rc<Tag>,
    /// Whether the tag's content is inserted, and not the tag itself.
    pub(super) is_content: bool,
}

pub(super) struct Macro {
    pub(super) definition: Rc<Tag>,
    pub(super) parameters: Vec<Parameter>,
}

pub(super) struct Parameter {
    /// A block's name starts with `*` or `**`.
    pub(super) name: Rc<str>,
    /// Whether it takes the caller's property of the same name, as `^` asks.
    pub(super) inherits: bool,
    pub(super) default: Option<Rc<str>>,
}

#[derive(Default)]
pub(super) struct Scope {
    pub(super) parent: Option<ScopeId>,
    pub(super) is_namespace: bool,
    pub(super) properties: HashMap<Rc<str>, Property>,
    pub(super) blocks: HashMap<Rc<str>, Block>,
    pub(super) macros: HashMap<Rc<str>, Rc<Macro>>,
}

/// Every scope of one expansion. They last until it ends, since a value may refer to any of them.
pub(super) struct Scopes(Vec<Scope>);

impl Scopes {
    pub(super) fn new() -> Self {
        Self(vec![Scope::default()])
    }

    pub(super) fn open(&mut self, parent: ScopeId, budget: &mut Budget) -> Result<ScopeId> {
        // The list of scopes doubles as it grows.
        budget.allocate(2 * size_of::<Scope>())?;
        self.0.push(Scope {
            parent: Some(parent),
            ..Scope::default()
        });
        Ok(ScopeId(self.0.len() - 1))
    }

    /// `scope`, then its parent, and so on.
    pub(super) fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// The nearest scope in which `get` finds something, and what it found.
    pub(super) fn find<T: Clone>(
        &self,
        scope: ScopeId,
        budget: &mut Budget,
        get: impl Fn(&Scope) -> Option<&T>,
    ) -> Result<Option<(ScopeId, T)>> {
        let mut passed = 0;
        let found = self
            .chain(scope)
            .inspect(|_| passed += 1)
            .find_map(|id| Some((id, get(&self[id])?.clone())));
        budget.step(passed / 4)?;
        Ok(found)
    }

    pub(super) fn set(
        &mut self,
        scope: ScopeId,
        name: Rc<str>,
        property: Property,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.allocate(4 * size_of::<Property>() + name.len())?;
        self[scope].properties.insert(name, property);
        Ok(())
    }
}

impl std::ops::Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, scope: ScopeId) -> &Scope {
        &self.0[scope.0]
    }
}

impl std::ops::IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, scope: ScopeId) -> &mut Scope {
        &mut self.0[scope.0]
    }
}

/// The names in order, so that a message that lists them is always the same.
pub(super) fn sorted<'a>(names: impl Iterator<Item = &'a Rc<str>>) -> BTreeSet<&'a str> {
    names.map(|name| &**name).collect()
}
