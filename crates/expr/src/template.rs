//! Text with `{{ }}` in it.

use crate::{Expr, Names, Result, Value, eval::bounded_text, parse::Node};

/// Text and expressions, in turn.
#[derive(Debug, Clone, Default)]
pub struct Template(Vec<Expr>);

impl Template {
    /// Whether `text` holds an expression.
    pub fn is_in(text: &str) -> bool {
        text.contains("{{")
    }

    /// Text that is taken as it is, braces included.
    pub fn literal(text: &str) -> Self {
        Self(vec![Expr(Node::Constant(Value::Text(text.into())))])
    }

    /// Parses `source` and binds its names. What the names stand for is never parsed in turn.
    pub fn compile(mut source: &str, names: &mut dyn Names) -> Result<Self> {
        let mut parts = Vec::new();
        while !source.is_empty() {
            let (text, rest) = source.split_at(source.find("{{").unwrap_or(source.len()));
            if !text.is_empty() {
                parts.append(&mut Self::literal(text).0);
            }
            let Some(rest) = rest.strip_prefix("{{") else { break };
            let (expr, rest) = Expr::parse_until(rest, "}}")?;
            parts.push(expr.bind(names)?);
            source = rest;
        }
        Ok(Self(parts))
    }

    /// Whether the result is the same at every time.
    pub fn is_constant(&self) -> bool {
        self.0.iter().all(|part| part.constant().is_some())
    }

    /// The result. A template that is one expression and nothing else keeps that expression's type.
    pub fn eval(&self, slots: &[f64]) -> Result<Value> {
        match self.0.as_slice() {
            [only] => only.eval(slots),
            _ => self.text(slots).and_then(bounded_text),
        }
    }

    /// The result as words to show.
    pub fn text(&self, slots: &[f64]) -> Result<String> {
        let shown = |part: &Expr| match part.eval(slots)? {
            Value::Number(number) if !number.is_finite() => {
                crate::invalid("the result is not a number, as after a division by zero")
            }
            value => Ok(value.to_string()),
        };
        self.0.iter().map(shown).collect()
    }
}

impl From<Expr> for Template {
    fn from(expr: Expr) -> Self {
        Self(vec![expr])
    }
}
