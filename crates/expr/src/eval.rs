//! Binding names, and working out values.

use std::cmp::Ordering;

use crate::{
    Error, Expr, Locale, Result, Value, invalid,
    parse::{Node, Operator},
};

/// Joining text over and over could otherwise fill the memory.
const MAX_TEXT: usize = 1 << 20;

/// What a name stands for.
#[derive(Debug, Clone)]
pub enum Binding {
    /// A value known now. Members after the name are looked up in it.
    Value(Value),
    /// A number given to [`Expr::eval`] later. It stands for the name with all its members.
    Slot(usize),
}

/// The names that an expression may use.
pub trait Names {
    /// Looks up a name with the members that follow it, such as `["intro", "end"]`.
    fn get(&mut self, path: &[String]) -> Option<Binding>;

    /// The locale that formatting functions follow.
    fn locale(&self) -> Locale {
        Locale::default()
    }
}

impl<F: FnMut(&[String]) -> Option<Binding>> Names for F {
    fn get(&mut self, path: &[String]) -> Option<Binding> {
        self(path)
    }
}

impl Expr {
    /// Replaces each name by what it stands for, and works out every part that is then constant.
    pub fn bind(&self, names: &mut dyn Names) -> Result<Self> {
        self.0.bind(names).map(Self)
    }

    /// The value of a bound expression that reads no slot.
    pub fn constant(&self) -> Option<&Value> {
        match &self.0 {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Evaluates a bound expression.
    pub fn eval(&self, slots: &[f64]) -> Result<Value> {
        self.0.eval(slots)
    }
}

impl Node {
    fn bind(&self, names: &mut dyn Names) -> Result<Self> {
        let mut all = |nodes: &[Node]| nodes.iter().map(|node| node.bind(names)).collect::<Result<Vec<_>>>();
        let bound = match self {
            Self::Constant(_) | Self::Slot(_) => return Ok(self.clone()),
            Self::Name(path) => {
                return match names.get(path).ok_or_else(|| Error::Unknown(path.join(".")))? {
                    Binding::Slot(slot) => Ok(Self::Slot(slot)),
                    Binding::Value(value) => path[1..]
                        .iter()
                        .try_fold(value, |value, key| value.get(&key.clone().into()))
                        .map(Self::Constant),
                };
            }
            Self::List(items) => Self::List(all(items)?),
            Self::Call(function, arguments, _) => Self::Call(function, all(arguments)?, names.locale()),
            Self::Not(inner) => Self::Not(Box::new(inner.bind(names)?)),
            Self::Get(pair) => Self::Get(Box::new([pair[0].bind(names)?, pair[1].bind(names)?])),
            Self::Binary(operator, pair) => {
                Self::Binary(*operator, Box::new([pair[0].bind(names)?, pair[1].bind(names)?]))
            }
            Self::Choice(parts) => {
                Self::Choice(Box::new([parts[0].bind(names)?, parts[1].bind(names)?, parts[2].bind(names)?]))
            }
        };
        // A part that fails stays as it is: it may lie in a branch that is never taken.
        Ok(bound.eval(&[]).map_or(bound, Self::Constant))
    }

    fn eval(&self, slots: &[f64]) -> Result<Value> {
        match self {
            Self::Constant(value) => Ok(value.clone()),
            Self::Name(path) => Err(Error::Unknown(path.join("."))),
            Self::Slot(slot) => slot_value(slots, *slot).map(Value::Number),
            Self::List(items) => items.iter().map(|item| item.eval(slots)).collect::<Result<_>>().map(Value::List),
            Self::Get(pair) => pair[0].eval(slots)?.get(&pair[1].eval(slots)?),
            Self::Not(inner) => Ok(Value::Bool(!inner.eval(slots)?.is_true())),
            Self::Choice(parts) => parts[if parts[0].eval(slots)?.is_true() { 1 } else { 2 }].eval(slots),
            Self::Binary(operator @ (Operator::And | Operator::Or), pair) => {
                let left = pair[0].eval(slots)?;
                if left.is_true() == (*operator == Operator::Or) { Ok(left) } else { pair[1].eval(slots) }
            }
            Self::Binary(operator, pair) => operator.apply(&pair[0].eval(slots)?, &pair[1].eval(slots)?),
            Self::Call(function, arguments, locale) => {
                let arguments = arguments.iter().map(|argument| argument.eval(slots)).collect::<Result<Vec<_>>>()?;
                function.call(&arguments, slots, locale)
            }
        }
    }
}

pub(crate) fn slot_value(slots: &[f64], slot: usize) -> Result<f64> {
    slots.get(slot).copied().ok_or_else(|| Error::Invalid("this value cannot change with time".into()))
}

pub(crate) fn bounded_text(text: String) -> Result<Value> {
    if text.len() > MAX_TEXT { invalid("the text is longer than 1 MiB") } else { Ok(text.into()) }
}

impl Operator {
    fn apply(self, left: &Value, right: &Value) -> Result<Value> {
        let compare = |holds: fn(Ordering) -> bool| Ok(Value::Bool(order(left, right)?.is_some_and(holds)));
        let number = |apply: fn(f64, f64) -> f64| Ok(Value::Number(apply(left.number()?, right.number()?)));
        match self {
            Self::Equal | Self::Unequal => {
                let equal = left == right || matches!(order(left, right), Ok(Some(Ordering::Equal)));
                Ok(Value::Bool(equal == (self == Self::Equal)))
            }
            Self::Less => compare(Ordering::is_lt),
            Self::AtMost => compare(Ordering::is_le),
            Self::Greater => compare(Ordering::is_gt),
            Self::AtLeast => compare(Ordering::is_ge),
            Self::Add if matches!(left, Value::Text(_)) || matches!(right, Value::Text(_)) => {
                bounded_text(format!("{left}{right}"))
            }
            Self::Add => number(|a, b| a + b),
            Self::Subtract => number(|a, b| a - b),
            Self::Multiply => number(|a, b| a * b),
            Self::Divide => number(|a, b| a / b),
            Self::Remainder => number(|a, b| a % b),
            Self::Power => number(f64::powf),
            Self::And | Self::Or => unreachable!("these two decide whether to evaluate their right side"),
        }
    }
}

/// A missing value is neither more nor less than anything, so `old_price > price` is false without an old price.
fn order(left: &Value, right: &Value) -> Result<Option<Ordering>> {
    Ok(match (left, right) {
        (Value::Null, _) | (_, Value::Null) => None,
        (Value::Text(left), Value::Text(right)) => Some(left.cmp(right)),
        _ => left.number()?.partial_cmp(&right.number()?),
    })
}
