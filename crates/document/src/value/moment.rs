//! Times that may refer to other things, such as `intro.end + 0.5`.

use expr::{Binding, Expr};

use super::{Clock, Time, expected, percentage};
use crate::{
    Json,
    read::{Read, Reader},
    schema::Type,
};

/// A time as written. The scene works out what its references come to.
#[derive(Debug, Clone)]
pub enum TimeSpec {
    /// A known time.
    At(Time),
    /// One that depends on other times.
    Reference(Box<Reference>),
}

/// An expression over other times.
#[derive(Debug, Clone)]
pub struct Reference {
    /// The expression. Slot `n` is the time of `targets[n]` in seconds.
    pub expr: Expr,
    /// What it refers to.
    pub targets: Vec<Target>,
    /// Where it is written.
    pub path: String,
}

/// Something that has a time.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// An element's start, end or length.
    Element(Who, Edge),
    /// One of the document's markers.
    Marker(String),
}

/// Which element a [`Target`] means.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Who {
    /// No name was given: the parent in `time`, `end` and `duration`, and otherwise the element itself.
    Implied,
    /// The parent.
    Parent,
    /// The sibling before.
    Previous,
    /// The nearest element with this id.
    Id(String),
}

choice! {
    /// Which of an element's times a [`Target`] means.
    pub enum Edge { Start = "start", End = "end", Duration = "duration", }
}

impl Target {
    fn named(path: &[String]) -> Option<Self> {
        let edge = |word: &String| Edge::ALL.iter().copied().find(|edge| edge.word() == word);
        Some(match path {
            [word] => edge(word).map_or_else(|| Self::Marker(word.clone()), |edge| Self::Element(Who::Implied, edge)),
            [who, word] if who == "parent" => Self::Element(Who::Parent, edge(word)?),
            [who, word] if who == "prev" => Self::Element(Who::Previous, edge(word)?),
            [who, word] => Self::Element(Who::Id(who.clone()), edge(word)?),
            _ => return None,
        })
    }
}

impl Read for TimeSpec {
    const READS_TEMPLATES: bool = true;

    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        if let Some(seconds) = Time::seconds_in(json) {
            return reader.check(Time::checked(seconds)).map(Self::At);
        }
        let source = match (percentage(json), json.as_str()) {
            (Some(share), _) => format!("{share} * duration"),
            (_, Some(source)) if !reader.in_data() => source.to_owned(),
            _ => return reader.check(expected("seconds, or a time such as \"intro.end + 0.5\"", json)),
        };
        let mut targets = Vec::new();
        let expr = Expr::parse(&source).and_then(|expr| {
            expr.bind(&mut |path: &[String]| match (reader.constant(&path[0]), Target::named(path)) {
                // `title.end` is an element's end even where `title` is also a variable, unless that has an `end`.
                (Some(value), target)
                    if path.len() == 1 || target.is_none() || matches!(value, expr::Value::Record(_)) =>
                {
                    Some(Binding::Value(value))
                }
                (_, target) => {
                    targets.push(target?);
                    Some(Binding::Slot(targets.len() - 1))
                }
            })
        });
        let expr = reader.evaluated(expr)?;
        if targets.is_empty() {
            // The result is a value, which may have come from a user. It is read as a time, but never as a reference.
            let value = reader.evaluated(expr.eval(&[]))?.to_json();
            return if value.is_null() { None } else { reader.as_data(|reader| Self::read(&value, reader)) };
        }
        Some(Self::Reference(Box::new(Reference { expr, targets, path: reader.path().into() })))
    }

    fn describe() -> Type {
        Type::Named("time")
    }
}

/// A time in an element's own clock, as keyframes and delays have it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// A known time.
    At(Time),
    /// The place of a reference in the element's list of them.
    Listed(usize),
}

impl Default for Moment {
    fn default() -> Self {
        Self::At(Time::ZERO)
    }
}

impl Moment {
    /// The time that it comes to.
    pub fn time(self, clock: &Clock<'_>) -> Time {
        match self {
            Self::At(time) => time,
            Self::Listed(index) => clock.moments.get(index).copied().unwrap_or_default(),
        }
    }
}

impl Read for Moment {
    const READS_TEMPLATES: bool = true;

    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        Some(match TimeSpec::read(json, reader)? {
            TimeSpec::At(time) => Self::At(time),
            TimeSpec::Reference(reference) => {
                reader.moments.references.push(*reference);
                Self::Listed(reader.moments.references.len() - 1)
            }
        })
    }

    fn describe() -> Type {
        TimeSpec::describe()
    }
}
