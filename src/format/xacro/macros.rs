//! Defines macros and calls them.

use std::rc::Rc;

use super::PREFIX;
use super::expander::Expander;
use super::python::{Error, Result, ScopeId, Value};
use super::scope::{Block, Macro, Parameter, Property, sorted};
use super::substitute::literal;
use crate::figure::UnknownName;
use crate::file::xml::{Content, Tag};
use crate::format::urdf;

impl Expander<'_> {
    pub(super) fn define_macro(&mut self, tag: &Rc<Tag>, scope: ScopeId) -> Result<()> {
        let (name, written) = (
            tag.required("name")?,
            tag.attribute("params").unwrap_or_default(),
        );
        self.budget.allocate(
            size_of::<Macro>() + name.len() + written.len() * size_of::<Parameter>() / 2,
        )?;
        let definition = Macro {
            definition: Rc::clone(tag),
            parameters: parameters(written),
        };
        self.scopes[scope].macros.insert(
            name.strip_prefix(PREFIX).unwrap_or(name).into(),
            Rc::new(definition),
        );
        Ok(())
    }

    /// Whether a tag without the prefix calls a macro. Macros are often named after the tag that they
    /// write, such as `inertial`, and that is no call.
    pub(super) fn is_old_style_call(&self, tag: &Tag, scope: ScopeId) -> bool {
        if urdf::is_element(tag.name()) {
            return false;
        }
        let mut callers =
            std::iter::successors(self.caller.as_deref(), |call| call.caller.as_deref());
        let found = self
            .scopes
            .chain(scope)
            .find_map(|id| self.scopes[id].macros.get(tag.name()));
        found.is_some_and(|found| {
            found.definition.name() == "macro"
                || callers.all(|call| call.name().trim_start_matches(PREFIX) != tag.name())
        })
    }

    /// Expands the macro `name`, or the one that an `xacro:call` names.
    pub(super) fn call_macro(
        &mut self,
        tag: &Tag,
        name: &str,
        scope: ScopeId,
        out: &mut Tag,
    ) -> Result<()> {
        let (called, inner) = self.prepare_call(tag, name, scope)?;
        let call = Rc::new(self.copy_of(tag));
        let outer = self.caller.replace(call);
        let done = self.content(&called.definition, inner, out);
        self.caller = outer;
        done
    }

    /// The macro, and a new scope that holds its parameters. It is kept out of line, so that its
    /// variables take no call stack during a recursion.
    #[inline(never)]
    fn prepare_call(
        &mut self,
        tag: &Tag,
        name: &str,
        scope: ScopeId,
    ) -> Result<(Rc<Macro>, ScopeId)> {
        let computed = (name == "call")
            .then(|| self.required_text(tag, "macro", scope))
            .transpose()?;
        let name = computed.as_deref().unwrap_or(name);
        let (called, home) = self.find_macro(name, scope)?;
        let inner = self.scopes.open(home, &mut self.budget)?;
        self.budget
            .step(called.parameters.len() * (1 + tag.attributes.len() / 8))?;
        let is_own =
            |name: &str| name.starts_with("xmlns") || computed.is_some() && name == "macro";
        for given in tag.attributes.iter().filter(|given| !is_own(&given.name)) {
            if !called
                .parameters
                .iter()
                .any(|known| known.name == given.name)
            {
                let known = called.parameters.iter().map(|known| &known.name);
                let UnknownName { cause, cure } =
                    UnknownName::among("parameter", &given.name, known);
                return Err(self
                    .place(
                        Error::new(format!("{cause} in the macro \"{name}\""), cure),
                        tag,
                        &given.name,
                    )
                    .into());
            }
        }
        let (blocks, plain): (Vec<_>, Vec<_>) = called
            .parameters
            .iter()
            .partition(|known| known.name.starts_with('*'));
        for parameter in plain {
            let value = self
                .value_for(parameter, tag, &called, scope)?
                .ok_or_else(|| {
                    let cause = format!(
                        "the call of \"{name}\" lacks the parameter \"{}\"",
                        parameter.name
                    );
                    Error::new(cause, format!("add {}=\"...\"", parameter.name))
                })?;
            self.scopes.set(
                inner,
                Rc::clone(&parameter.name),
                Property::Known(literal(value)),
                &mut self.budget,
            )?;
        }
        let mut expanded = tag.emptied();
        self.content(tag, scope, &mut expanded)?;
        let given: Vec<&Rc<Tag>> = expanded
            .content
            .iter()
            .filter_map(Content::as_tag)
            .collect();
        if given.len() != blocks.len() {
            let cause = format!(
                "the call of \"{name}\" holds {} tags, and the macro takes {} as blocks",
                given.len(),
                blocks.len()
            );
            let names: Vec<&str> = blocks.iter().map(|block| &*block.name).collect();
            let cure = if names.is_empty() {
                "remove them".to_owned()
            } else {
                format!("give one tag for each of: {}", names.join(" "))
            };
            return Err(Error::new(cause, cure));
        }
        for (parameter, tag) in blocks.into_iter().zip(given) {
            let block = Block {
                tag: Rc::clone(tag),
                is_content: parameter.name.starts_with("**"),
            };
            self.scopes[inner]
                .blocks
                .insert(parameter.name.trim_start_matches('*').into(), block);
        }
        Ok((called, inner))
    }

    /// The value that the `call` gives, or else the caller's property, or else the default.
    fn value_for(
        &mut self,
        parameter: &Parameter,
        call: &Tag,
        called: &Macro,
        scope: ScopeId,
    ) -> Result<Option<Value>> {
        let mut value = self.value_of(call, &parameter.name, scope)?;
        if value.is_none() && parameter.inherits {
            value = self.look_up(scope, &parameter.name)?;
        }
        let (None, Some(default)) = (&value, &parameter.default) else {
            return Ok(value);
        };
        self.substituted(default, scope).map(Some).map_err(|error| {
            let definition = Tag {
                caller: Some(Rc::new(self.copy_of(call))),
                ..Tag::clone(&called.definition)
            };
            self.place(error, &definition, "params").into()
        })
    }

    /// The macro, and the scope that its own will see: the caller's, or for `n.name` that of `n`.
    fn find_macro(&mut self, full_name: &str, mut scope: ScopeId) -> Result<(Rc<Macro>, ScopeId)> {
        let mut name = full_name;
        while let Some((first, rest)) = name.split_once('.')
            && let Some(Value::Namespace(inner)) = self.look_up(scope, first)?
        {
            (name, scope) = (rest, inner);
        }
        match self
            .scopes
            .find(scope, &mut self.budget, |own| own.macros.get(name))?
        {
            Some((_, found)) => Ok((found, scope)),
            None => {
                let known = self
                    .scopes
                    .chain(scope)
                    .flat_map(|id| self.scopes[id].macros.keys());
                let UnknownName { cause, cure } =
                    UnknownName::among("xacro macro", full_name, sorted(known));
                Err(Error::new(format!("{cause} so far"), cure))
            }
        }
    }
}

/// Parses `a b:=1 c:=^|2 *d`.
fn parameters(mut text: &str) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    loop {
        text = text.trim_start();
        if text.is_empty() {
            return parameters;
        }
        let first = text.ceil_char_boundary(1);
        let end =
            text[first..].find(|letter: char| letter.is_whitespace() || ":=".contains(letter));
        let (name, rest) = text.split_at(end.map_or(text.len(), |end| first + end));
        let mut parameter = Parameter {
            name: name.into(),
            inherits: false,
            default: None,
        };
        text = rest.trim_start();
        if let Some(value) = text
            .strip_prefix(":=")
            .or(text.strip_prefix('='))
            .map(str::trim_start)
        {
            parameter.inherits = value.starts_with('^');
            let value = value
                .strip_prefix("^|")
                .or(value.strip_prefix('^'))
                .unwrap_or(value);
            let default;
            (default, text) = value.split_at(default_length(value));
            parameter.default = (!default.is_empty()).then(|| default.into());
        }
        parameters.push(parameter);
    }
}

/// A default ends at white space that is not in quotes, `${}` or `$()`.
fn default_length(text: &str) -> usize {
    let (mut closer, mut previous) = (None, ' ');
    for (at, letter) in text.char_indices() {
        closer = match (closer, previous, letter) {
            (Some(closer), ..) => Some(closer).filter(|&closer| closer != letter),
            (None, _, '\'' | '"') => Some(letter),
            (None, '$', '{') => Some('}'),
            (None, '$', '(') => Some(')'),
            _ if letter.is_whitespace() => return at,
            _ => None,
        };
        previous = letter;
    }
    text.len()
}
