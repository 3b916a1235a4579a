//! The subset of Python in which xacro's expressions are written.
//!
//! Expressions are parsed and interpreted here. They can reach only the functions of this module
//! and of the [`Host`], and a [`Budget`] bounds their time and memory.

mod budget;
mod builtins;
mod error;
mod eval;
mod formatting;
mod lexer;
mod math;
mod methods;
mod operators;
mod parser;
mod syntax;
mod value;

pub(super) use budget::Budget;
pub(super) use builtins::global;
pub(super) use error::{Error, Result};
pub(super) use eval::{Host, evaluate};
pub(super) use lexer::is_identifier;
pub(super) use parser::parse;
pub(super) use syntax::Expression;
pub(super) use value::{Arguments, ScopeId, Value};
