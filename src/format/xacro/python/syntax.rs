//! The syntax tree of an expression.

use std::rc::Rc;

pub(crate) enum Expression {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    Name(Rc<str>),
    Unary(&'static str, Box<Self>),
    /// Operators of one precedence, applied from left to right.
    Arithmetic(Box<Self>, Vec<(&'static str, Self)>),
    /// A chain such as `a < b <= c`.
    Comparison(Box<Self>, Vec<(&'static str, Self)>),
    And(Vec<Self>),
    Or(Vec<Self>),
    /// `a if condition else b`, in that order.
    Conditional(Box<[Self; 3]>),
    /// A value, followed by attributes, indexes and calls.
    Access(Box<Self>, Vec<Suffix>),
    Collection(Collection, Vec<Self>),
    Comprehension(Collection, Box<Self>, Vec<Clause>),
    /// `*items` in a call or a list.
    Spread(Box<Self>),
    Lambda(Rc<Lambda>),
}

/// The items of a dictionary are tuples of a key and a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Collection {
    List,
    Tuple,
    Set,
    Dict,
}

pub(crate) enum Suffix {
    Attribute(Rc<str>),
    Index(Expression),
    /// Start, stop and step.
    Slice(Box<[Expression; 3]>),
    Call(Vec<Expression>, Vec<(Rc<str>, Expression)>),
}

pub(crate) enum Clause {
    /// The target is a name, or a tuple of targets.
    For(Expression, Expression),
    If(Expression),
}

pub(crate) struct Lambda {
    pub(super) parameters: Vec<Rc<str>>,
    pub(super) body: Expression,
}
