//! What expressions see of the document: its properties, and the functions under `xacro.`.

use super::expander::Expander;
use super::python::{Arguments, Budget, Error, Host, Result, ScopeId, Value};
use super::scope::sorted;
use crate::figure::UnknownName;

impl Host for Expander<'_> {
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn property(&mut self, scope: ScopeId, name: &str) -> Result<Option<Value>> {
        self.look_up(scope, name)
    }

    fn unknown_property(&self, scope: ScopeId, name: &str) -> Error {
        let known = self
            .scopes
            .chain(scope)
            .flat_map(|id| self.scopes[id].properties.keys());
        let unknown = UnknownName::among("property", name, sorted(known));
        if self.arguments.contains_key(name) {
            return Error::new(
                unknown.cause,
                format!("it is an argument, so write $(arg {name})"),
            );
        }
        unknown.into()
    }

    fn call(&mut self, function: &str, arguments: &Arguments) -> Result<Value> {
        let text = || arguments.at(0)?.str();
        let message = || {
            arguments
                .positional
                .iter()
                .map(Value::to_string)
                .collect::<Vec<_>>()
                .join(" ")
        };
        match function {
            "load_yaml" => return self.load_yaml(text()?),
            // Every dictionary answers to `.key` already.
            "dotify" => return arguments.at(0).cloned(),
            "abs_filename" => {
                self.budget.touch_disk()?;
                return Value::text(&self.absolute(text()?), &mut self.budget);
            }
            "arg" => return self.argument(text()?).map(Value::Text),
            "tokenize" => {
                let separators = arguments.optional(1, "sep").map_or(Ok(",; "), Value::str)?;
                let skips_empty = arguments
                    .optional(2, "skip_empty")
                    .is_none_or(Value::is_true);
                self.budget
                    .read(text()?.len().saturating_mul(separators.len()))?;
                let tokens = text()?.split(|letter| separators.contains(letter));
                return Value::texts(
                    tokens.filter(|token| !(skips_empty && token.is_empty())),
                    &mut self.budget,
                );
            }
            "fatal" => {
                return Err(Error::new(
                    format!("the file stops with: {}", message()),
                    "check its arguments",
                ));
            }
            "print_location" => {}
            // A mere message is no fault, so it must not fail a check.
            "message" if self.loader.options.find_defects => {}
            _ => self.warn(
                format!("the file says: {}", message()),
                "the expansion goes on",
            )?,
        }
        Value::text("", &mut self.budget)
    }
}
