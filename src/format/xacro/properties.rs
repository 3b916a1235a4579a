//! Defines properties, and evaluates the lazy ones.

use std::rc::Rc;

use super::expander::Expander;
use super::python::{self, Error, Result, ScopeId, Value};
use super::scope::{Block, GLOBAL, Property};
use super::substitute::literal;
use crate::figure::UnknownName;
use crate::file::xml::Tag;

impl Expander<'_> {
    pub(super) fn define_property(&mut self, tag: &Rc<Tag>, scope: ScopeId) -> Result<()> {
        let name = self.required_text(tag, "name", scope)?;
        if !python::is_identifier(&name) || name.starts_with("__") {
            let cure = "use letters, digits and underscores, and start with a letter";
            return Err(Error::new(
                format!("\"{name}\" cannot be the name of a property"),
                cure,
            ));
        }
        if self.flag(tag, "remove", scope)? == Some(true) {
            for id in self.scopes.chain(scope).collect::<Vec<_>>() {
                self.budget.step(1)?;
                self.scopes[id].properties.remove(&name);
            }
            return Ok(());
        }
        let attribute = if tag.attribute("value").is_some() {
            "value"
        } else {
            "default"
        };
        if attribute == "default"
            && tag.attribute(attribute).is_some()
            && self.is_visible(&name, scope)?
        {
            return Ok(());
        }
        let Some(target) = self.target_scope(tag, scope)? else {
            return self.warn(
                format!("the property \"{name}\" has no parent scope to go to"),
                "it is not set; remove scope=\"parent\"",
            );
        };
        let is_lazy = tag.attribute("scope").is_none_or(|own| own == "local")
            && self.flag(tag, "lazy_eval", scope)? != Some(false);
        let property = match tag.attribute(attribute) {
            None => {
                self.scopes[target].blocks.insert(
                    name,
                    Block {
                        tag: Rc::clone(tag),
                        is_content: true,
                    },
                );
                return Ok(());
            }
            Some(text) if is_lazy => match literal(Value::text(text, &mut self.budget)?) {
                Value::Text(text) => Property::Lazy(text, Rc::clone(tag)),
                value => Property::Known(value),
            },
            Some(_) => Property::Known(
                self.value_of(tag, attribute, scope)?
                    .map_or(Value::None, literal),
            ),
        };
        self.scopes.set(target, name, property, &mut self.budget)
    }

    fn is_visible(&mut self, name: &str, scope: ScopeId) -> Result<bool> {
        let found = self
            .scopes
            .find(scope, &mut self.budget, |own| own.properties.get(name))?;
        Ok(found.is_some() || python::global(name).is_some())
    }

    fn target_scope(&self, tag: &Tag, scope: ScopeId) -> Result<Option<ScopeId>> {
        // A macro of a namespace runs in that namespace, but its parent is whoever included the file.
        let is_parent =
            |&above: &ScopeId| self.scopes[scope].is_namespace || !self.scopes[above].is_namespace;
        match tag.attribute("scope").unwrap_or("local") {
            "local" => Ok(Some(scope)),
            "global" => Ok(Some(GLOBAL)),
            "parent" => Ok(self.scopes.chain(scope).skip(1).find(is_parent)),
            unknown => {
                Err(UnknownName::among("scope", unknown, ["local", "parent", "global"]).into())
            }
        }
    }

    /// The property `name` as `scope` sees it. A lazy one is evaluated in its own scope, and kept.
    pub(super) fn look_up(&mut self, scope: ScopeId, name: &str) -> Result<Option<Value>> {
        match self
            .scopes
            .find(scope, &mut self.budget, |own| own.properties.get(name))?
        {
            None => Ok(None),
            Some((_, Property::Known(value))) => Ok(Some(value)),
            Some((_, Property::Underway)) => Err(Error::new(
                format!("the property \"{name}\" depends on itself, in a circle"),
                "to build on its earlier value, add lazy_eval=\"false\"",
            )),
            Some((owner, Property::Lazy(text, tag))) => {
                self.scopes[owner]
                    .properties
                    .insert(name.into(), Property::Underway);
                self.budget.enter()?;
                let value = literal(
                    self.substituted(&text, owner)
                        .map_err(|error| self.place(error, &tag, "value"))?,
                );
                self.budget.leave();
                self.scopes[owner]
                    .properties
                    .insert(name.into(), Property::Known(value.clone()));
                Ok(Some(value))
            }
        }
    }
}
