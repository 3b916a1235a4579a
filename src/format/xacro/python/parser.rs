//! A recursive descent parser, with one function for each rule of Python's grammar.

use std::rc::Rc;

use super::error::{Error, Result};
use super::lexer::{Token, tokens};
use super::syntax::{Clause, Collection, Expression, Lambda, Suffix};

const MAX_NESTING: usize = 50;

/// The binary operators, from the loosest binding to the tightest. `**` binds tighter than a sign.
const PRECEDENCE: [&[&str]; 6] = [
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "//", "%"],
];

pub(crate) fn parse(text: &str) -> Result<Expression> {
    let mut parser = Parser {
        tokens: tokens(text)?,
        next: 0,
        nesting: 0,
    };
    let expression = parser.bare_tuple(Parser::expression)?;
    if parser.peek().is_some() {
        Err(parser.unexpected("an operator"))
    } else {
        Ok(expression)
    }
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, &'a str)>,
    next: usize,
    nesting: usize,
}

type Rule<'a> = fn(&mut Parser<'a>) -> Result<Expression>;

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.next).map(|(token, _)| token)
    }

    fn is_at(&self, symbols: &[&str]) -> bool {
        matches!(self.peek(), Some(Token::Symbol(symbol)) if symbols.contains(symbol))
    }

    /// Takes the next token if it is one of `symbols`.
    fn take(&mut self, symbols: &[&'static str]) -> Option<&'static str> {
        let symbol = symbols.iter().find(|&&symbol| self.is_at(&[symbol]))?;
        self.next += 1;
        Some(symbol)
    }

    fn accept(&mut self, symbol: &'static str) -> bool {
        self.take(&[symbol]).is_some()
    }

    fn expect(&mut self, symbol: &'static str) -> Result<()> {
        if self.accept(symbol) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("\"{symbol}\"")))
        }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        Error::invalid(match self.tokens.get(self.next) {
            Some((_, text)) => format!("the expression has \"{text}\" where it needs {wanted}"),
            None => format!("the expression ends where it needs {wanted}"),
        })
    }

    fn name(&mut self) -> Result<Rc<str>> {
        let Some(&Token::Name(name)) = self.peek() else {
            return Err(self.unexpected("a name"));
        };
        self.next += 1;
        Ok(name.into())
    }

    /// Applies `rule` one level deeper.
    fn nested(&mut self, rule: Rule<'a>) -> Result<Expression> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(Error::new(
                "the expression exceeds the limit of 50 levels in depth",
                "split it into properties",
            ));
        }
        let expression = rule(self);
        self.nesting -= 1;
        expression
    }

    /// One `item`, or a tuple of several without parentheses.
    fn bare_tuple(&mut self, item: Rule<'a>) -> Result<Expression> {
        let first = item(self)?;
        if !self.is_at(&[","]) {
            return Ok(first);
        }
        let mut items = vec![first];
        while self.accept(",") && self.peek().is_some() && !self.is_at(&["in", "]"]) {
            items.push(item(self)?);
        }
        Ok(Expression::Collection(Collection::Tuple, items))
    }

    fn expression(&mut self) -> Result<Expression> {
        self.nested(if self.is_at(&["lambda"]) {
            Self::lambda
        } else {
            Self::conditional
        })
    }

    fn lambda(&mut self) -> Result<Expression> {
        self.expect("lambda")?;
        let mut parameters = Vec::new();
        while !self.accept(":") {
            parameters.push(self.name()?);
            self.accept(",");
        }
        Ok(Expression::Lambda(Rc::new(Lambda {
            parameters,
            body: self.expression()?,
        })))
    }

    fn conditional(&mut self) -> Result<Expression> {
        let first = self.disjunction()?;
        if !self.accept("if") {
            return Ok(first);
        }
        let condition = self.disjunction()?;
        self.expect("else")?;
        Ok(Expression::Conditional(Box::new([
            first,
            condition,
            self.expression()?,
        ])))
    }

    fn disjunction(&mut self) -> Result<Expression> {
        self.joined("or", Self::conjunction, Expression::Or)
    }

    fn conjunction(&mut self) -> Result<Expression> {
        self.joined("and", Self::negation, Expression::And)
    }

    fn joined(
        &mut self,
        word: &'static str,
        operand: Rule<'a>,
        join: fn(Vec<Expression>) -> Expression,
    ) -> Result<Expression> {
        let mut operands = vec![operand(self)?];
        while self.accept(word) {
            operands.push(operand(self)?);
        }
        Ok(if operands.len() == 1 {
            operands.remove(0)
        } else {
            join(operands)
        })
    }

    fn negation(&mut self) -> Result<Expression> {
        if self.accept("not") {
            return Ok(Expression::Unary(
                "not",
                Box::new(self.nested(Self::negation)?),
            ));
        }
        let (first, mut rest) = (self.arithmetic(0)?, Vec::new());
        while let Some(symbol) = self.take(&["==", "!=", "<", "<=", ">", ">=", "in", "is", "not"]) {
            let operator = match symbol {
                "is" if self.accept("not") => "is not",
                "not" => self.expect("in").map(|()| "not in")?,
                _ => symbol,
            };
            rest.push((operator, self.arithmetic(0)?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            Expression::Comparison(Box::new(first), rest)
        })
    }

    fn arithmetic(&mut self, level: usize) -> Result<Expression> {
        let Some(operators) = PRECEDENCE.get(level) else {
            return self.signed();
        };
        let (first, mut rest) = (self.arithmetic(level + 1)?, Vec::new());
        while let Some(operator) = self.take(operators) {
            rest.push((operator, self.arithmetic(level + 1)?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            Expression::Arithmetic(Box::new(first), rest)
        })
    }

    fn signed(&mut self) -> Result<Expression> {
        if let Some(sign) = self.take(&["-", "+", "~"]) {
            return Ok(Expression::Unary(
                sign,
                Box::new(self.nested(Self::signed)?),
            ));
        }
        let base = self.access()?;
        if !self.accept("**") {
            return Ok(base);
        }
        Ok(Expression::Arithmetic(
            Box::new(base),
            vec![("**", self.nested(Self::signed)?)],
        ))
    }

    fn access(&mut self) -> Result<Expression> {
        let (value, mut suffixes) = (self.atom()?, Vec::new());
        while let Some(symbol) = self.take(&[".", "[", "("]) {
            suffixes.push(match symbol {
                "." => Suffix::Attribute(self.name()?),
                "[" => self.subscript()?,
                _ => self.call()?,
            });
        }
        Ok(if suffixes.is_empty() {
            value
        } else {
            Expression::Access(Box::new(value), suffixes)
        })
    }

    fn subscript(&mut self) -> Result<Suffix> {
        let bound = |parser: &mut Self| {
            if parser.is_at(&[":", "]"]) {
                Ok(Expression::None)
            } else {
                parser.bare_tuple(Self::expression)
            }
        };
        let start = bound(self)?;
        let suffix = if self.accept(":") {
            let stop = bound(self)?;
            self.accept(":");
            Suffix::Slice(Box::new([start, stop, bound(self)?]))
        } else {
            Suffix::Index(start)
        };
        self.expect("]").map(|()| suffix)
    }

    fn call(&mut self) -> Result<Suffix> {
        let (mut positional, mut keywords) = (Vec::new(), Vec::new());
        while !self.is_at(&[")"]) {
            if let Some((Token::Symbol("="), _)) = self.tokens.get(self.next + 1) {
                let name = self.name()?;
                self.expect("=")?;
                keywords.push((name, self.expression()?));
            } else {
                let item = self.item()?;
                positional.push(if self.is_at(&["for"]) {
                    self.comprehension(Collection::List, item)?
                } else {
                    item
                });
            }
            if !self.accept(",") {
                break;
            }
        }
        self.expect(")")
            .map(|()| Suffix::Call(positional, keywords))
    }

    fn item(&mut self) -> Result<Expression> {
        if self.accept("*") {
            Ok(Expression::Spread(Box::new(self.expression()?)))
        } else {
            self.expression()
        }
    }

    fn atom(&mut self) -> Result<Expression> {
        let atom = match self.peek() {
            Some(&Token::Int(number)) => Expression::Int(number),
            Some(&Token::Float(number)) => Expression::Float(number),
            Some(&Token::Name(name)) => Expression::Name(name.into()),
            Some(Token::Symbol("None")) => Expression::None,
            Some(Token::Symbol(word @ ("True" | "False"))) => Expression::Bool(*word == "True"),
            Some(Token::Symbol("(")) => return self.bracketed(Collection::Tuple, ")"),
            Some(Token::Symbol("[")) => return self.bracketed(Collection::List, "]"),
            Some(Token::Symbol("{")) => return self.bracketed(Collection::Dict, "}"),
            Some(Token::Text(_)) => return Ok(self.text()),
            _ => return Err(self.unexpected("a value")),
        };
        self.next += 1;
        Ok(atom)
    }

    /// Strings that stand side by side are one.
    fn text(&mut self) -> Expression {
        let mut text = String::new();
        while let Some(Token::Text(piece)) = self.peek() {
            text += piece;
            self.next += 1;
        }
        Expression::Text(text.into())
    }

    fn bracketed(&mut self, mut kind: Collection, close: &'static str) -> Result<Expression> {
        self.next += 1;
        let mut items = Vec::new();
        while !self.is_at(&[close]) {
            let mut item = self.item()?;
            if kind == Collection::Dict && self.accept(":") {
                item = Expression::Collection(Collection::Tuple, vec![item, self.expression()?]);
            } else if kind == Collection::Dict {
                kind = Collection::Set;
            }
            if items.is_empty() && self.is_at(&["for"]) {
                let comprehension = self.comprehension(kind, item)?;
                return self.expect(close).map(|()| comprehension);
            }
            if items.is_empty() && kind == Collection::Tuple && self.accept(close) {
                return Ok(item);
            }
            items.push(item);
            if !self.accept(",") {
                break;
            }
        }
        self.expect(close)
            .map(|()| Expression::Collection(kind, items))
    }

    fn comprehension(&mut self, kind: Collection, item: Expression) -> Result<Expression> {
        let mut clauses = Vec::new();
        while let Some(word) = self.take(&["for", "if"]) {
            clauses.push(if word == "for" {
                let target = self.bare_tuple(Self::atom)?;
                self.expect("in")?;
                Clause::For(target, self.nested(Self::disjunction)?)
            } else {
                Clause::If(self.nested(Self::disjunction)?)
            });
        }
        Ok(Expression::Comprehension(kind, Box::new(item), clauses))
    }
}
