//! The values of expressions, and their text as Python prints it.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;
use std::rc::Rc;

use indexmap::IndexMap;

use super::budget::Budget;
use super::error::{Error, Result};
use super::syntax::{Collection, Lambda};

/// Values are printed, compared and dropped recursively.
const MAX_NESTING: usize = 100;
/// The limit on a value with every shared part counted again, as printing it would.
const MAX_BYTES: usize = 32 << 20;
pub(super) const ITEM_BYTES: usize = size_of::<Value>();

/// Identifies one of the host's scopes of names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ScopeId(pub(crate) usize);

#[derive(Clone)]
pub(crate) enum Value {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    Sequence(Rc<Sequence>),
    Dict(Rc<Dict>),
    /// A built-in function, by its name.
    Function(&'static str),
    /// A value, and the name of one of its methods.
    Method(Rc<(Value, Rc<str>)>),
    Closure(Rc<Closure>),
    /// `math`, `python` or `xacro`.
    Module(&'static str),
    /// The names of a file that was included with `ns`.
    Namespace(ScopeId),
}

/// A list, a tuple or a set. It can lose items but never gain any, so no value contains itself.
pub(crate) struct Sequence {
    pub(super) kind: Collection,
    pub(super) items: RefCell<Vec<Value>>,
    extent: Extent,
}

pub(crate) struct Dict {
    /// Each key with its value, under the [`key`](Value::key) of the key.
    pub(super) entries: IndexMap<String, (Value, Value)>,
    extent: Extent,
}

pub(crate) struct Closure {
    pub(super) lambda: Rc<Lambda>,
    pub(super) scope: ScopeId,
    pub(super) locals: Vec<(Rc<str>, Value)>,
    extent: Extent,
}

/// How large and how deep a value is.
#[derive(Clone, Copy)]
struct Extent {
    bytes: usize,
    nesting: usize,
}

impl Extent {
    /// The extent of a value that holds `items`.
    fn around<'a>(items: impl IntoIterator<Item = &'a Value>) -> Result<Self> {
        let mut whole = Self {
            bytes: ITEM_BYTES,
            nesting: 1,
        };
        for own in items.into_iter().map(Value::extent) {
            whole = Self {
                bytes: whole.bytes.saturating_add(own.bytes),
                nesting: whole.nesting.max(own.nesting + 1),
            };
        }
        if whole.bytes > MAX_BYTES || whole.nesting > MAX_NESTING {
            return Err(Error::new(
                "a value exceeds the limit of 32 MiB, or of 100 levels in depth",
                "make it smaller",
            ));
        }
        Ok(whole)
    }
}

/// The arguments of a call.
pub(crate) struct Arguments {
    pub(crate) positional: Vec<Value>,
    pub(super) keywords: Vec<(Rc<str>, Value)>,
}

impl Arguments {
    pub(super) fn of(positional: Vec<Value>) -> Self {
        Self {
            positional,
            keywords: Vec::new(),
        }
    }

    /// The argument at `index`, which must be there.
    pub(crate) fn at(&self, index: usize) -> Result<&Value> {
        self.positional
            .get(index)
            .ok_or_else(|| Error::invalid("a function is given too few arguments"))
    }

    /// The argument with this `keyword` or at `index`, unless it is missing or `None`.
    pub(crate) fn optional(&self, index: usize, keyword: &str) -> Option<&Value> {
        self.keyword(keyword)
            .or(self.positional.get(index))
            .filter(|value| !matches!(value, Value::None))
    }

    pub(super) fn keyword(&self, keyword: &str) -> Option<&Value> {
        self.keywords
            .iter()
            .find(|(name, _)| &**name == keyword)
            .map(|(_, value)| value)
    }
}

impl Value {
    pub(crate) fn text(text: &str, budget: &mut Budget) -> Result<Self> {
        budget.allocate(text.len())?;
        Ok(Self::Text(text.into()))
    }

    pub(crate) fn list(items: Vec<Self>, budget: &mut Budget) -> Result<Self> {
        Self::collection(Collection::List, items, budget)
    }

    /// A list of `pieces` of text.
    pub(crate) fn texts<'a>(
        pieces: impl Iterator<Item = &'a str>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let item = |piece| {
            budget
                .allocate(ITEM_BYTES)
                .and_then(|()| Self::text(piece, budget))
        };
        Self::list(pieces.map(item).collect::<Result<_>>()?, budget)
    }

    pub(super) fn tuple(items: Vec<Self>, budget: &mut Budget) -> Result<Self> {
        Self::collection(Collection::Tuple, items, budget)
    }

    pub(super) fn collection(
        kind: Collection,
        mut items: Vec<Self>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let extent = Extent::around(&items)?;
        budget.allocate(ITEM_BYTES * (items.len() + 3))?;
        match kind {
            Collection::Dict => {
                let pairs = items.iter().map(|pair| {
                    pair.unpacked(2, budget)
                        .map(|pair| (pair[0].clone(), pair[1].clone()))
                });
                return Self::dict(pairs.collect::<Result<_>>()?, budget);
            }
            Collection::Set => {
                budget.read(extent.bytes)?;
                let mut seen = HashSet::new();
                items.retain(|item| seen.insert(item.key()));
                // Python happens to keep small whole numbers in order, and files rely on it.
                if items.iter().all(|item| item.as_int().is_some()) {
                    items.sort_by_key(Self::as_int);
                }
            }
            Collection::List | Collection::Tuple => {}
        }
        Ok(Self::Sequence(Rc::new(Sequence {
            kind,
            items: RefCell::new(items),
            extent,
        })))
    }

    /// Of two pairs with one key, the later wins.
    pub(crate) fn dict(pairs: Vec<(Self, Self)>, budget: &mut Budget) -> Result<Self> {
        let extent = Extent::around(pairs.iter().flat_map(|(key, value)| [key, value]))?;
        budget.allocate(
            pairs
                .iter()
                .map(|(key, _)| key.bytes() + 4 * ITEM_BYTES)
                .sum(),
        )?;
        let entries = pairs.into_iter().map(|pair| (pair.0.key(), pair)).collect();
        Ok(Self::Dict(Rc::new(Dict { entries, extent })))
    }

    pub(super) fn closure(
        lambda: Rc<Lambda>,
        scope: ScopeId,
        locals: &[(Rc<str>, Self)],
        budget: &mut Budget,
    ) -> Result<Self> {
        budget.allocate(size_of::<Closure>() + size_of_val(locals))?;
        let extent = Extent::around(locals.iter().map(|(_, value)| value))?;
        Ok(Self::Closure(Rc::new(Closure {
            lambda,
            scope,
            locals: locals.to_vec(),
            extent,
        })))
    }

    fn extent(&self) -> Extent {
        match self {
            Self::Sequence(sequence) => sequence.extent,
            Self::Dict(dict) => dict.extent,
            Self::Closure(closure) => closure.extent,
            Self::Method(method) => method.0.extent(),
            Self::Text(text) => Extent {
                bytes: ITEM_BYTES + text.len(),
                nesting: 0,
            },
            _ => Extent {
                bytes: ITEM_BYTES,
                nesting: 0,
            },
        }
    }

    /// About how many bytes it takes to print or compare the value.
    pub(crate) fn bytes(&self) -> usize {
        self.extent().bytes
    }

    /// Text that is the same for values that are equal, as 1, 1.0 and True are.
    pub(super) fn key(&self) -> String {
        self.as_float()
            .map_or_else(|| self.repr(), |number| (number + 0.0).to_string())
    }

    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Text(_) => "str",
            Self::Sequence(sequence) if sequence.kind == Collection::List => "list",
            Self::Sequence(sequence) if sequence.kind == Collection::Set => "set",
            Self::Sequence(_) => "tuple",
            Self::Dict(_) => "dict",
            Self::Function(_) | Self::Method(_) | Self::Closure(_) => "function",
            Self::Module(_) | Self::Namespace(_) => "namespace",
        }
    }

    /// The type and the start of the value, for a message.
    pub(super) fn described(&self) -> String {
        let repr = self.repr();
        format!(
            "the {} {}",
            self.type_name(),
            &repr[..repr.floor_char_boundary(60)]
        )
    }

    pub(super) fn is_not(&self, wanted: &str) -> Error {
        Error::invalid(format!("{} is not {wanted}", self.described()))
    }

    pub(crate) fn is_true(&self) -> bool {
        match self {
            Self::None => false,
            Self::Text(text) => !text.is_empty(),
            Self::Sequence(sequence) => !sequence.items.borrow().is_empty(),
            Self::Dict(dict) => !dict.entries.is_empty(),
            _ => self.as_float() != Some(0.0),
        }
    }

    pub(super) fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Bool(flag) => Some(flag.into()),
            Self::Int(number) => Some(number),
            _ => None,
        }
    }

    pub(super) fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Float(number) => Some(number),
            _ => self.as_int().map(|number| number as f64),
        }
    }

    pub(super) fn int(&self) -> Result<i64> {
        self.as_int().ok_or_else(|| self.is_not("a whole number"))
    }

    pub(crate) fn float(&self) -> Result<f64> {
        self.as_float().ok_or_else(|| self.is_not("a number"))
    }

    pub(crate) fn str(&self) -> Result<&str> {
        if let Self::Text(text) = self {
            Ok(text)
        } else {
            Err(self.is_not("text"))
        }
    }

    /// The whole number `number`, which stays a float if it is too large for an `i64`.
    pub(super) fn whole(number: f64) -> Result<Self> {
        match number.abs() {
            ..9e18 => Ok(Self::Int(number as i64)),
            ..f64::INFINITY => Ok(Self::Float(number)),
            _ => Err(Error::invalid("a number is too large")),
        }
    }

    /// What a `for` visits: the items of a sequence, the keys of a dictionary, or letters.
    pub(crate) fn items(&self, budget: &mut Budget) -> Result<Vec<Self>> {
        let items = match self {
            Self::Sequence(sequence) => sequence.items.borrow().clone(),
            Self::Dict(dict) => dict.entries.values().map(|(key, _)| key.clone()).collect(),
            Self::Text(text) => {
                budget.allocate(2 * ITEM_BYTES * text.len())?;
                text.chars()
                    .map(|letter| Self::Text(letter.to_string().into()))
                    .collect()
            }
            _ => return Err(self.is_not("a list")),
        };
        budget.step(items.len())?;
        Ok(items)
    }

    pub(super) fn unpacked(&self, count: usize, budget: &mut Budget) -> Result<Vec<Self>> {
        Some(self.items(budget)?)
            .filter(|items| items.len() == count)
            .ok_or_else(|| self.is_not(&format!("{count} values")))
    }

    /// The keys and values of a dictionary.
    pub(crate) fn pairs(&self) -> Result<impl Iterator<Item = &(Self, Self)>> {
        if let Self::Dict(dict) = self {
            Ok(dict.entries.values())
        } else {
            Err(self.is_not("a dictionary"))
        }
    }

    /// As Python's `repr`, which puts text in quotes.
    pub(super) fn repr(&self) -> String {
        match self {
            Self::Text(text) if text.contains('\'') && !text.contains('"') => format!("\"{text}\""),
            Self::Text(text) => format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'")),
            _ => self.to_string(),
        }
    }
}

/// As Python's `str`. Names of links are often made from numbers, so every digit must agree.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => out.write_str("None"),
            Self::Bool(flag) => out.write_str(if *flag { "True" } else { "False" }),
            Self::Int(number) => write!(out, "{number}"),
            Self::Float(number) if number.is_nan() => out.write_str("nan"),
            // Rust turns to an exponent at the same sizes as Python.
            Self::Float(number) => out.write_str(&with_python_exponent(format!("{number:?}"))),
            Self::Text(text) => out.write_str(text),
            Self::Sequence(sequence) => {
                let items: Vec<String> = sequence.items.borrow().iter().map(Self::repr).collect();
                match (sequence.kind, items.len(), items.join(", ")) {
                    (Collection::List, _, items) => write!(out, "[{items}]"),
                    (Collection::Set, 0, _) => out.write_str("set()"),
                    (Collection::Set, _, items) => write!(out, "{{{items}}}"),
                    (_, 1, item) => write!(out, "({item},)"),
                    (_, _, items) => write!(out, "({items})"),
                }
            }
            Self::Dict(dict) => {
                let entry =
                    |(key, value): &(Self, Self)| format!("{}: {}", key.repr(), value.repr());
                write!(
                    out,
                    "{{{}}}",
                    dict.entries
                        .values()
                        .map(entry)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Self::Function(name) | Self::Module(name) => write!(out, "<{name}>"),
            Self::Method(_) | Self::Closure(_) | Self::Namespace(_) => {
                write!(out, "<{}>", self.type_name())
            }
        }
    }
}

/// Gives the exponent of a printed number a sign and at least two digits: `1e-5` becomes `1e-05`.
pub(super) fn with_python_exponent(number: String) -> String {
    match number
        .split_once('e')
        .map(|(digits, exponent)| (digits, exponent.parse::<i32>()))
    {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => number,
    }
}
