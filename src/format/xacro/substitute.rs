//! Replaces `${expression}` and `$(command ...)` in text.

use std::path::Path;
use std::rc::Rc;

use super::expander::Expander;
use super::python::{self, Error, Result, ScopeId, Value};
use super::scope::{GLOBAL, Property};
use crate::figure::UnknownName;
use crate::file::xml::Tag;

const COMMANDS: [&str; 8] = [
    "arg",
    "find",
    "find-pkg-share",
    "optenv",
    "env",
    "eval",
    "dirname",
    "cwd",
];

/// The error for a tag that lacks an attribute.
pub(super) fn missing(tag: &Tag, attribute: &str) -> Error {
    Error::new(
        format!("this <{}> has no {attribute}", tag.name),
        format!("add {attribute}=\"...\""),
    )
}

/// Text as it is stored in a property: as a number or a truth value, if it reads as one.
pub(super) fn literal(value: Value) -> Value {
    let Value::Text(text) = &value else {
        return value;
    };
    if let Some(quoted) = text
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''))
    {
        return Value::Text(quoted.into());
    }
    let number = || {
        text.trim()
            .parse()
            .map(Value::Int)
            .or_else(|_| text.trim().parse().map(Value::Float))
    };
    truth_word(text)
        .map(Value::Bool)
        .or_else(|| number().ok())
        .unwrap_or(value)
}

fn truth_word(text: &str) -> Option<bool> {
    match text {
        "true" | "True" => Some(true),
        "false" | "False" => Some(false),
        _ => None,
    }
}

impl Expander<'_> {
    /// Text that is one substitution keeps the type of its value. Several pieces are joined as text.
    pub(super) fn substituted(&mut self, text: &str, scope: ScopeId) -> Result<Value> {
        self.budget.read(text.len())?;
        let (mut joined, mut rest) = (String::new(), text);
        while let Some(start) = rest.find('$') {
            let after = rest[start..].trim_start_matches('$');
            let (before, dollars) = rest[..rest.len() - after.len()].split_at(start);
            joined += before;
            if !after.starts_with(['{', '(']) || dollars.len() > 1 {
                // Of several dollars before a bracket, the first only escapes the others.
                joined += &dollars[usize::from(after.starts_with(['{', '(']))..];
                rest = after;
                continue;
            }
            let value;
            (value, rest) = self.substitution(after, scope)?;
            if rest.is_empty() && text.len() == after.len() + 1 {
                return Ok(value);
            }
            self.budget.allocate(value.bytes())?;
            joined += &value.to_string();
        }
        Value::text(&(joined + rest), &mut self.budget)
    }

    /// The value of the `{...}` or `(...)` that `text` starts with, and the text after it.
    fn substitution<'t>(&mut self, text: &'t str, scope: ScopeId) -> Result<(Value, &'t str)> {
        let close = if text.starts_with('{') { '}' } else { ')' };
        let unclosed = || {
            Error::new(
                format!("a ${} has no {close}", &text[..1]),
                "close it, or write $$ for a dollar",
            )
        };
        let (inside, rest) = text[1..].split_once(close).ok_or_else(unclosed)?;
        self.budget.enter()?;
        let nested = inside
            .contains('$')
            .then(|| self.substituted(inside, scope))
            .transpose()?
            .map(|value| value.to_string());
        let inside = nested.as_deref().unwrap_or(inside);
        let value = if close == '}' {
            self.evaluated(inside, scope)
        } else {
            self.command(inside)
        }?;
        self.budget.leave();
        Ok((value, rest))
    }

    pub(super) fn evaluated(&mut self, text: &str, scope: ScopeId) -> Result<Value> {
        let expression = match self.cache.expressions.get(text) {
            Some(known) => Rc::clone(known),
            None => {
                // Each letter can become a node of the syntax tree.
                self.budget
                    .allocate(text.len() * size_of::<python::Expression>())?;
                let parsed = Rc::new(python::parse(text)?);
                self.cache
                    .expressions
                    .insert(text.to_owned(), Rc::clone(&parsed));
                parsed
            }
        };
        python::evaluate(&expression, scope, self)
    }

    pub(super) fn substituted_text(&mut self, text: &Rc<str>, scope: ScopeId) -> Result<Rc<str>> {
        if !text.contains('$') {
            return self.budget.read(text.len()).map(|()| Rc::clone(text));
        }
        let value = self.substituted(text, scope)?;
        self.budget.read(value.bytes())?;
        let text = value.to_string();
        // `$(find P)` may give a URL, which needs no scheme before it.
        let text = text
            .strip_prefix("file://")
            .filter(|rest| rest.starts_with("package://"))
            .unwrap_or(&text);
        self.check_package(text)?;
        Ok(text.into())
    }

    /// Refuses a `url` in a package that `$(find)` did not find, unless it leads to a file all the same,
    /// or only another program would read it.
    fn check_package(&mut self, url: &str) -> Result<()> {
        let name = url
            .strip_prefix("package://")
            .and_then(|path| path.split('/').next());
        let Some(name) =
            name.filter(|name| !self.is_foreign && self.cache.packages.get(*name) == Some(&None))
        else {
            return Ok(());
        };
        self.budget.touch_disk()?;
        self.locator
            .find(url)
            .map(drop)
            .map_err(|looked| Error::new(format!("the package \"{name}\" is not found"), looked))
    }

    /// The value of an attribute of `tag`, if it has that.
    pub(super) fn value_of(
        &mut self,
        tag: &Tag,
        attribute: &str,
        scope: ScopeId,
    ) -> Result<Option<Value>> {
        let value = tag
            .attribute(attribute)
            .map(|text| self.substituted(text, scope))
            .transpose();
        value.map_err(|error| self.place(error, tag, attribute).into())
    }

    pub(super) fn text_of(
        &mut self,
        tag: &Tag,
        attribute: &str,
        scope: ScopeId,
    ) -> Result<Option<Rc<str>>> {
        let value = self.value_of(tag, attribute, scope)?;
        self.budget
            .allocate(value.as_ref().map_or(0, Value::bytes))?;
        Ok(value.map(|value| value.to_string().into()))
    }

    pub(super) fn required_text(
        &mut self,
        tag: &Tag,
        attribute: &str,
        scope: ScopeId,
    ) -> Result<Rc<str>> {
        self.text_of(tag, attribute, scope)?
            .ok_or_else(|| missing(tag, attribute))
    }

    /// The truth of an attribute of `tag`, if it has that.
    pub(super) fn flag(
        &mut self,
        tag: &Tag,
        attribute: &str,
        scope: ScopeId,
    ) -> Result<Option<bool>> {
        let value = self.value_of(tag, attribute, scope)?;
        let Some(Value::Text(text)) = &value else {
            return Ok(value.as_ref().map(Value::is_true));
        };
        let truth = truth_word(text)
            .or_else(|| text.trim().parse::<f64>().ok().map(|number| number != 0.0));
        truth.map(Some).ok_or_else(|| {
            let error = Error::new(
                format!("\"{text}\" is neither true nor false"),
                "give true, false, a number or a comparison",
            );
            self.place(error, tag, attribute).into()
        })
    }

    fn command(&mut self, text: &str) -> Result<Value> {
        let (command, rest) = text
            .trim()
            .split_once(char::is_whitespace)
            .unwrap_or((text.trim(), ""));
        let words: Vec<&str> = rest.split_whitespace().collect();
        let result = match (command, &words[..]) {
            ("arg", [name]) => return self.argument(name).map(Value::Text),
            ("find" | "find-pkg-share", [package]) => return self.package(package),
            ("optenv", [name, default @ ..]) => environment(name).unwrap_or(default.join(" ")),
            ("env", [name]) => environment(name).ok_or_else(|| {
                Error::new(
                    format!("the environment variable {name} is not set"),
                    format!("set it, or write $(optenv {name} DEFAULT)"),
                )
            })?,
            ("eval", _) => self.evaluated_with_arguments(rest)?.to_string(),
            ("dirname", []) => self.absolute("."),
            ("cwd", []) => self
                .loader
                .store
                .absolute(Path::new("."))
                .to_string_lossy()
                .into_owned(),
            _ if COMMANDS.contains(&command) => {
                return Err(Error::new(
                    format!("$({text}) has too few or too many words"),
                    "correct it",
                ));
            }
            _ => return Err(UnknownName::among("substitution", command, COMMANDS).into()),
        };
        Value::text(&result, &mut self.budget)
    }

    /// `path` from the folder of the file that is being read.
    pub(super) fn absolute(&self, path: &str) -> String {
        self.loader
            .store
            .absolute(&self.beside_current_file(path))
            .to_string_lossy()
            .into_owned()
    }

    pub(super) fn argument(&mut self, name: &str) -> Result<Rc<str>> {
        self.loader.note_argument(name);
        self.arguments.get(name).cloned().ok_or_else(|| {
            Error::new(
                format!("the argument \"{name}\" has no value"),
                format!("give it one after the file: {name}:=VALUE"),
            )
        })
    }

    pub(super) fn declare_argument(&mut self, tag: &Tag, scope: ScopeId) -> Result<()> {
        let name = self.required_text(tag, "name", scope)?;
        self.loader.note_argument(&name);
        if !self.arguments.contains_key(&*name)
            && let Some(default) = self.text_of(tag, "default", scope)?
        {
            self.arguments.insert(name.to_string(), default);
        }
        Ok(())
    }

    fn evaluated_with_arguments(&mut self, text: &str) -> Result<Value> {
        let scope = self.scopes.open(GLOBAL, &mut self.budget)?;
        for (name, value) in &self.arguments {
            if text.contains(name.as_str()) {
                self.loader.note_argument(name);
            }
            let value = Property::Known(literal(Value::Text(Rc::clone(value))));
            self.scopes
                .set(scope, name.as_str().into(), value, &mut self.budget)?;
        }
        let value = self.evaluated(text, scope)?;
        self.budget.read(value.bytes()).map(|()| value)
    }

    /// The folder of a package. One that is not found stays a URL, which may still lead to its
    /// files, as in a download whose folder was renamed.
    fn package(&mut self, name: &str) -> Result<Value> {
        if !self.cache.packages.contains_key(name) {
            self.budget.touch_disk()?;
            let folder = self
                .locator
                .package(name)
                .map(|folder| folder.to_string_lossy().into_owned());
            if folder.is_none() {
                self.warn(format!("the package \"{name}\" is not found, so its paths start with package://{name}"), format!("give its place with --package {name}=DIR"))?;
            }
            self.cache.packages.insert(name.to_owned(), folder);
        }
        let folder = self.cache.packages[name].clone();
        Value::text(
            &folder.unwrap_or_else(|| format!("package://{name}")),
            &mut self.budget,
        )
    }
}

fn environment(name: &str) -> Option<String> {
    std::env::var(name).ok()
}
