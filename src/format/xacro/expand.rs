//! Walks the tags in the order of the text: copies URDF's, and carries out xacro's.

use std::rc::Rc;

use super::PREFIX;
use super::expander::Expander;
use super::python::{Error, Result, ScopeId};
use super::scope::{GLOBAL, sorted};
use super::substitute::missing;
use crate::figure::UnknownName;
use crate::file::Diagnostic;
use crate::file::xml::{Attribute, Content, Tag};

/// Other programs read what is inside these, and have tags of their own such as `include`.
const FOREIGN: [&str; 4] = ["gazebo", "transmission", "ros2_control", "mujoco"];

impl Expander<'_> {
    pub(super) fn document(mut self, root: &Tag) -> std::result::Result<Tag, Diagnostic> {
        let mut robot = root.emptied();
        // The attributes come last, so that they can use an argument that is declared inside.
        let expanded = self
            .content(root, GLOBAL, &mut robot)
            .and_then(|()| self.copy_attributes(root, GLOBAL, &mut robot));
        expanded.map_err(|error| self.place(error, root, ""))?;
        for declaration in self.declarations {
            if robot.attribute(&declaration.name).is_none() {
                robot.attributes.push(Attribute {
                    range: robot.range.clone(),
                    ..declaration
                });
            }
        }
        Ok(robot)
    }

    /// Expands the content of `tag` onto the end of `out`.
    pub(super) fn content(&mut self, tag: &Tag, scope: ScopeId, out: &mut Tag) -> Result<()> {
        for item in &tag.content {
            match item {
                Content::Tag(child) => self.tag(child, scope, out)?,
                other => self.text_or_comment(other, scope, out)?,
            }
        }
        Ok(())
    }

    fn text_or_comment(&mut self, item: &Content, scope: ScopeId, out: &mut Tag) -> Result<()> {
        let copy = match item {
            Content::Text(text) => Content::Text(self.substituted_text(text, scope)?),
            other => other.clone(),
        };
        if let Content::Text(text) | Content::Cdata(text) | Content::Comment(text) = &copy {
            self.budget
                .allocate(2 * size_of::<Content>() + text.len())?;
        }
        if !matches!(&copy, Content::Text(text) if text.trim_ascii().is_empty()) {
            out.content.push(copy);
        }
        Ok(())
    }

    fn tag(&mut self, tag: &Rc<Tag>, scope: ScopeId, out: &mut Tag) -> Result<()> {
        self.current = Rc::clone(tag);
        let done = self
            .budget
            .enter()
            .and_then(|()| match self.directive(tag, scope) {
                None => self.copy(tag, Rc::clone(&tag.name), scope, out),
                Some(word @ ("if" | "unless")) => self.conditional(tag, word == "if", scope, out),
                Some("insert_block") => self.insert_block(tag, scope, out),
                Some("include") => self.include(tag, scope, out),
                Some("element") => self
                    .name_in(tag, "xacro:name", scope)
                    .and_then(|name| self.copy(tag, name, scope, out)),
                Some("attribute") => self.add_attribute(tag, scope, out),
                Some(word @ ("property" | "macro" | "arg")) => self.define(tag, word, scope, out),
                Some(name) => self.call_macro(tag, name, scope, out),
            });
        self.budget.leave();
        done.map_err(|error| self.place(error, tag, "").into())
    }

    /// The name of the tag without its prefix, if it is one of xacro's or a macro call.
    fn directive<'t>(&self, tag: &'t Tag, scope: ScopeId) -> Option<&'t str> {
        let is_old_style = || match tag.name() {
            "property" | "macro" | "insert_block" => tag.attribute("name").is_some(),
            "if" | "unless" => tag.attribute("value").is_some(),
            "include" => tag.attribute("filename").is_some(),
            _ => self.is_old_style_call(tag, scope),
        };
        tag.name().strip_prefix(PREFIX).or_else(|| {
            (self.allows_old_style && !self.is_foreign && is_old_style()).then(|| tag.name())
        })
    }

    fn define(&mut self, tag: &Rc<Tag>, word: &str, scope: ScopeId, out: &mut Tag) -> Result<()> {
        // A comment above a definition is about that, and goes with it.
        while out
            .content
            .pop_if(|item| matches!(item, Content::Comment(_)))
            .is_some()
        {}
        match word {
            "property" => self.define_property(tag, scope),
            "macro" => self.define_macro(tag, scope),
            _ => self.declare_argument(tag, scope),
        }
    }

    fn copy(&mut self, tag: &Tag, name: Rc<str>, scope: ScopeId, out: &mut Tag) -> Result<()> {
        self.budget.allocate(2 * size_of::<Tag>() + name.len())?;
        let (mut copy, was_foreign) = (
            Box::new(Tag {
                name,
                ..self.copy_of(tag)
            }),
            self.is_foreign,
        );
        self.copy_attributes(tag, scope, &mut copy)?;
        self.is_foreign |= FOREIGN.contains(&copy.name());
        self.content(tag, scope, &mut copy)?;
        self.is_foreign = was_foreign;
        out.content.push(Content::Tag(copy.into()));
        Ok(())
    }

    fn copy_attributes(&mut self, tag: &Tag, scope: ScopeId, copy: &mut Tag) -> Result<()> {
        for own in tag
            .attributes
            .iter()
            .filter(|own| !own.name.starts_with(PREFIX) && &*own.name != "xmlns:xacro")
        {
            let value = self
                .substituted_text(&own.value, scope)
                .map_err(|error| self.place(error, tag, &own.name))?;
            self.set_attribute(
                copy,
                Attribute {
                    value,
                    ..own.clone()
                },
            )?;
        }
        Ok(())
    }

    fn set_attribute(&mut self, tag: &mut Tag, attribute: Attribute) -> Result<()> {
        self.budget
            .allocate(2 * size_of::<Attribute>() + attribute.name.len() + attribute.value.len())?;
        self.budget.step(tag.attributes.len() / 8)?;
        tag.attributes.retain(|own| own.name != attribute.name);
        tag.attributes.push(attribute);
        Ok(())
    }

    fn add_attribute(&mut self, tag: &Tag, scope: ScopeId, out: &mut Tag) -> Result<()> {
        let (name, value) = (
            self.name_in(tag, "name", scope)?,
            self.required_text(tag, "value", scope)?,
        );
        self.set_attribute(
            out,
            Attribute {
                name,
                value,
                range: out.range.clone(),
            },
        )
    }

    /// The name for a new tag or attribute.
    fn name_in(&mut self, tag: &Tag, attribute: &str, scope: ScopeId) -> Result<Rc<str>> {
        let name = self.required_text(tag, attribute, scope)?;
        let is_allowed = |letter: char| letter.is_alphanumeric() || "_-.:".contains(letter);
        if name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && name.chars().all(is_allowed)
        {
            return Ok(name);
        }
        Err(Error::new(
            format!("\"{name}\" cannot be a name in XML"),
            "use letters, digits and underscores",
        ))
    }

    fn conditional(
        &mut self,
        tag: &Tag,
        wanted: bool,
        scope: ScopeId,
        out: &mut Tag,
    ) -> Result<()> {
        if self
            .flag(tag, "value", scope)?
            .ok_or_else(|| missing(tag, "value"))?
            == wanted
        {
            self.content(tag, scope, out)?;
        }
        Ok(())
    }

    fn insert_block(&mut self, tag: &Tag, scope: ScopeId, out: &mut Tag) -> Result<()> {
        let name = self.required_text(tag, "name", scope)?;
        match self
            .scopes
            .find(scope, &mut self.budget, |own| own.blocks.get(&name))?
        {
            Some((_, block)) if block.is_content => self.content(&block.tag, scope, out),
            Some((_, block)) => self.tag(&block.tag, scope, out),
            None => {
                let known = self
                    .scopes
                    .chain(scope)
                    .flat_map(|id| self.scopes[id].blocks.keys());
                Err(UnknownName::among("block", &name, sorted(known)).into())
            }
        }
    }
}
