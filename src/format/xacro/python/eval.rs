//! Evaluates a syntax tree.

use std::rc::Rc;

use super::budget::Budget;
use super::error::{Error, Result};
use super::syntax::{Clause, Collection, Expression, Suffix};
use super::value::{Arguments, Closure, ITEM_BYTES, ScopeId, Value};
use super::{builtins, methods, operators};
use crate::figure::UnknownName;

/// What an expression needs from the document around it.
pub(crate) trait Host {
    fn budget(&mut self) -> &mut Budget;
    /// The property called `name`, if `scope` sees one.
    fn property(&mut self, scope: ScopeId, name: &str) -> Result<Option<Value>>;
    /// The error for a name that is no property.
    fn unknown_property(&self, scope: ScopeId, name: &str) -> Error;
    /// Calls a function of the module `xacro`.
    fn call(&mut self, function: &str, arguments: &Arguments) -> Result<Value>;
}

pub(crate) fn evaluate(
    expression: &Expression,
    scope: ScopeId,
    host: &mut dyn Host,
) -> Result<Value> {
    Interpreter {
        host,
        scope,
        locals: Vec::new(),
    }
    .value(expression)
}

struct Interpreter<'a> {
    host: &'a mut dyn Host,
    scope: ScopeId,
    /// The variables of comprehensions and lambdas, innermost last.
    locals: Vec<(Rc<str>, Value)>,
}

impl Interpreter<'_> {
    fn value(&mut self, expression: &Expression) -> Result<Value> {
        self.host.budget().enter()?;
        let value = match expression {
            Expression::None => Ok(Value::None),
            Expression::Bool(flag) => Ok(Value::Bool(*flag)),
            Expression::Int(number) => Ok(Value::Int(*number)),
            Expression::Float(number) => Ok(Value::Float(*number)),
            Expression::Text(text) => Ok(Value::Text(Rc::clone(text))),
            Expression::Name(name) => self.name(name),
            Expression::Unary(operator, operand) => self
                .value(operand)
                .and_then(|value| operators::unary(operator, &value)),
            Expression::Arithmetic(first, rest) => self.arithmetic(first, rest),
            Expression::Comparison(first, rest) => self.comparison(first, rest),
            Expression::And(operands) => self.first_that_is(false, operands),
            Expression::Or(operands) => self.first_that_is(true, operands),
            Expression::Conditional(parts) => self.conditional(parts),
            Expression::Access(value, suffixes) => self.access(value, suffixes),
            Expression::Collection(kind, items) => self.collection(*kind, items),
            Expression::Comprehension(kind, item, clauses) => {
                self.comprehension(*kind, item, clauses)
            }
            Expression::Lambda(lambda) => Value::closure(
                Rc::clone(lambda),
                self.scope,
                &self.locals,
                self.host.budget(),
            ),
            Expression::Spread(_) => Err(Error::invalid(
                "a * can spread values only into a list or a call",
            )),
        };
        self.host.budget().leave();
        value
    }

    fn name(&mut self, name: &str) -> Result<Value> {
        self.host.budget().step(self.locals.len() / 8)?;
        if let Some((_, value)) = self.locals.iter().rfind(|(own, _)| &**own == name) {
            return Ok(value.clone());
        }
        // Files for ROS 1 leave out the prefix of `python.abs` and the like.
        let built_in = || builtins::global(name).or_else(|| builtins::member("python", name));
        let found = self.host.property(self.scope, name)?.or_else(built_in);
        found.ok_or_else(|| self.host.unknown_property(self.scope, name))
    }

    fn arithmetic(&mut self, first: &Expression, rest: &[(&str, Expression)]) -> Result<Value> {
        let mut result = self.value(first)?;
        for (operator, operand) in rest {
            result = operators::arithmetic(
                &result,
                operator,
                &self.value(operand)?,
                self.host.budget(),
            )?;
        }
        Ok(result)
    }

    fn comparison(&mut self, first: &Expression, rest: &[(&str, Expression)]) -> Result<Value> {
        let mut left = self.value(first)?;
        for (operator, operand) in rest {
            let right = self.value(operand)?;
            if !operators::compare(&left, operator, &right, self.host.budget())? {
                return Ok(Value::Bool(false));
            }
            left = right;
        }
        Ok(Value::Bool(true))
    }

    /// The first operand with this `truth`, or else the last. Later ones are not evaluated.
    fn first_that_is(&mut self, truth: bool, operands: &[Expression]) -> Result<Value> {
        let mut value = Value::None;
        for operand in operands {
            value = self.value(operand)?;
            if value.is_true() == truth {
                break;
            }
        }
        Ok(value)
    }

    fn conditional(&mut self, [if_true, condition, if_false]: &[Expression; 3]) -> Result<Value> {
        let chosen = if self.value(condition)?.is_true() {
            if_true
        } else {
            if_false
        };
        self.value(chosen)
    }

    fn values(&mut self, items: &[Expression]) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for item in items {
            match item {
                Expression::Spread(list) => {
                    values.extend(self.value(list)?.items(self.host.budget())?)
                }
                _ => values.push(self.value(item)?),
            }
        }
        Ok(values)
    }

    fn collection(&mut self, kind: Collection, items: &[Expression]) -> Result<Value> {
        Value::collection(kind, self.values(items)?, self.host.budget())
    }

    fn comprehension(
        &mut self,
        kind: Collection,
        item: &Expression,
        clauses: &[Clause],
    ) -> Result<Value> {
        let mut items = Vec::new();
        self.generate(item, clauses, &mut items)?;
        Value::collection(kind, items, self.host.budget())
    }

    fn generate(
        &mut self,
        item: &Expression,
        clauses: &[Clause],
        items: &mut Vec<Value>,
    ) -> Result<()> {
        self.host.budget().enter()?;
        match clauses {
            [] => items.push(
                self.host
                    .budget()
                    .allocate(ITEM_BYTES)
                    .and_then(|()| self.value(item))?,
            ),
            [Clause::If(condition), rest @ ..] => {
                if self.value(condition)?.is_true() {
                    self.generate(item, rest, items)?;
                }
            }
            [Clause::For(target, list), rest @ ..] => {
                let outer = self.locals.len();
                for value in self.value(list)?.items(self.host.budget())? {
                    self.bind(target, value)?;
                    self.generate(item, rest, items)?;
                    self.locals.truncate(outer);
                }
            }
        }
        self.host.budget().leave();
        Ok(())
    }

    fn bind(&mut self, target: &Expression, value: Value) -> Result<()> {
        match target {
            Expression::Name(name) => self.locals.push((Rc::clone(name), value)),
            Expression::Collection(_, targets) => {
                for (target, value) in targets
                    .iter()
                    .zip(value.unpacked(targets.len(), self.host.budget())?)
                {
                    self.bind(target, value)?;
                }
            }
            _ => return Err(Error::invalid("\"for\" needs a name after it")),
        }
        Ok(())
    }

    fn access(&mut self, value: &Expression, suffixes: &[Suffix]) -> Result<Value> {
        let mut value = self.value(value)?;
        for suffix in suffixes {
            self.host.budget().enter()?;
            value = match suffix {
                Suffix::Attribute(name) => self.attribute(&value, name),
                Suffix::Index(index) => self
                    .value(index)
                    .and_then(|index| operators::index(&value, &index, self.host.budget())),
                Suffix::Slice(bounds) => self.slice(&value, bounds),
                Suffix::Call(positional, keywords) => self
                    .arguments(positional, keywords)
                    .and_then(|arguments| self.call(&value, arguments)),
            }?;
            self.host.budget().leave();
        }
        Ok(value)
    }

    fn slice(&mut self, value: &Value, [start, stop, step]: &[Expression; 3]) -> Result<Value> {
        operators::slice(
            value,
            &[self.value(start)?, self.value(stop)?, self.value(step)?],
            self.host.budget(),
        )
    }

    fn attribute(&mut self, value: &Value, name: &Rc<str>) -> Result<Value> {
        // In `str.strip`, the type stands for the value.
        let methods = methods::of(if let Value::Function(type_name) = value {
            type_name
        } else {
            value.type_name()
        });
        match value {
            _ if methods.contains(&&**name) => {
                Ok(Value::Method(Rc::new((value.clone(), Rc::clone(name)))))
            }
            Value::Dict(_) => {
                operators::index(value, &Value::Text(Rc::clone(name)), self.host.budget())
            }
            Value::Namespace(scope) => self
                .host
                .property(*scope, name)?
                .ok_or_else(|| self.host.unknown_property(*scope, name)),
            Value::Module(module) => builtins::member(module, name)
                .ok_or_else(|| Error::invalid(format!("there is no function {module}.{name}"))),
            _ => {
                let UnknownName { cause, cure } = UnknownName::among("method", name, methods);
                Err(Error::new(
                    format!("{cause} for {}", value.described()),
                    cure,
                ))
            }
        }
    }

    fn arguments(
        &mut self,
        positional: &[Expression],
        keywords: &[(Rc<str>, Expression)],
    ) -> Result<Arguments> {
        let mut arguments = Arguments::of(self.values(positional)?);
        for (name, value) in keywords {
            arguments
                .keywords
                .push((Rc::clone(name), self.value(value)?));
        }
        Ok(arguments)
    }

    fn call(&mut self, function: &Value, arguments: Arguments) -> Result<Value> {
        self.host.budget().enter()?;
        if !matches!(function, Value::Function("len")) {
            self.host
                .budget()
                .read(arguments.positional.iter().map(Value::bytes).sum())?;
        }
        let result = match *function {
            Value::Function("map") => self.map(&arguments),
            Value::Function("filter") => self.filter(&arguments),
            Value::Function("sorted") => self.sorted(&arguments),
            Value::Function("min") => self.extreme("<", &arguments),
            Value::Function("max") => self.extreme(">", &arguments),
            Value::Function(name) if builtins::UNDER_XACRO.contains(&name) => {
                self.host.call(name, &arguments)
            }
            Value::Function(name) => builtins::call(name, &arguments, self.host.budget()),
            Value::Method(ref method) => self.call_method(&method.0, &method.1, arguments),
            Value::Closure(ref closure) => self.call_closure(closure, arguments),
            _ => Err(function.is_not("a function")),
        };
        self.host.budget().leave();
        result
    }

    fn call_method(
        &mut self,
        value: &Value,
        name: &str,
        mut arguments: Arguments,
    ) -> Result<Value> {
        let Value::Function(type_name) = value else {
            return methods::call(value, name, &arguments, self.host.budget());
        };
        if arguments.at(0)?.type_name() != *type_name {
            return Err(arguments.at(0)?.is_not(&format!("a {type_name}")));
        }
        methods::call(
            &arguments.positional.remove(0),
            name,
            &arguments,
            self.host.budget(),
        )
    }

    fn call_closure(&mut self, closure: &Closure, arguments: Arguments) -> Result<Value> {
        let mut locals = closure.locals.clone();
        self.host
            .budget()
            .step(locals.len() + closure.lambda.parameters.len())?;
        for (index, name) in closure.lambda.parameters.iter().enumerate() {
            locals.push((
                Rc::clone(name),
                arguments
                    .keyword(name)
                    .map_or_else(|| arguments.at(index), Ok)?
                    .clone(),
            ));
        }
        Interpreter {
            host: self.host,
            scope: closure.scope,
            locals,
        }
        .value(&closure.lambda.body)
    }

    fn map(&mut self, arguments: &Arguments) -> Result<Value> {
        let function = arguments.at(0)?;
        let columns = builtins::columns(&arguments.positional[1..], self.host.budget())?;
        let results = builtins::rows(&columns).map(|row| self.call(function, Arguments::of(row)));
        Value::list(results.collect::<Result<_>>()?, self.host.budget())
    }

    /// Each of `items` after the result of `function` for it, or after itself if there is none.
    fn keyed(
        &mut self,
        items: Vec<Value>,
        function: Option<&Value>,
    ) -> Result<Vec<(Value, Value)>> {
        let with_key = |item: Value| match function {
            None | Some(Value::None) => Ok((item.clone(), item)),
            Some(function) => Ok((
                self.call(function, Arguments::of(vec![item.clone()]))?,
                item,
            )),
        };
        items.into_iter().map(with_key).collect()
    }

    fn filter(&mut self, arguments: &Arguments) -> Result<Value> {
        let items = arguments.at(1)?.items(self.host.budget())?;
        let kept = self
            .keyed(items, arguments.positional.first())?
            .into_iter()
            .filter(|(key, _)| key.is_true());
        Value::list(kept.map(|(_, item)| item).collect(), self.host.budget())
    }

    fn sorted(&mut self, arguments: &Arguments) -> Result<Value> {
        let items = arguments.at(0)?.items(self.host.budget())?;
        let keyed = self.keyed(items, arguments.keyword("key"))?;
        let is_reversed = arguments.keyword("reverse").is_some_and(Value::is_true);
        let sorted = merge_sort(
            keyed,
            if is_reversed { ">" } else { "<" },
            self.host.budget(),
        )?;
        Value::list(
            sorted.into_iter().map(|(_, item)| item).collect(),
            self.host.budget(),
        )
    }

    /// The least item for the `operator` `<`, and the greatest for `>`.
    fn extreme(&mut self, operator: &str, arguments: &Arguments) -> Result<Value> {
        let items = match &arguments.positional[..] {
            [list] => list.items(self.host.budget())?,
            several => several.to_vec(),
        };
        let mut best = None::<(Value, Value)>;
        for next in self.keyed(items, arguments.keyword("key"))? {
            if best.as_ref().map_or(Ok(true), |best| {
                operators::compare(&next.0, operator, &best.0, self.host.budget())
            })? {
                best = Some(next);
            }
        }
        let best = best
            .map(|(_, item)| item)
            .or(arguments.keyword("default").cloned());
        best.ok_or_else(|| Error::invalid("an empty list has no least or greatest item"))
    }
}

/// Sorts pairs stably by their first values, so that each is `operator` the next. Two values may
/// have no order, which the standard sort does not allow for.
fn merge_sort(
    mut pairs: Vec<(Value, Value)>,
    operator: &str,
    budget: &mut Budget,
) -> Result<Vec<(Value, Value)>> {
    if pairs.len() < 2 {
        return Ok(pairs);
    }
    budget.step(pairs.len())?;
    let mut later = merge_sort(pairs.split_off(pairs.len() / 2), operator, budget)?
        .into_iter()
        .peekable();
    let mut merged = Vec::new();
    for earlier in merge_sort(pairs, operator, budget)? {
        while let Some(next) = later.peek()
            && operators::compare(&next.0, operator, &earlier.0, budget)?
        {
            merged.extend(later.next());
        }
        merged.push(earlier);
    }
    merged.extend(later);
    Ok(merged)
}
