//! The format described from its own types, for the reference and for suggestions.

use std::fmt;

use crate::{
    model::{ElementType, Item, ItemType},
    read::{self, Part},
};

/// One key of an object.
#[derive(Debug, Clone)]
pub struct Field {
    /// The key.
    pub name: &'static str,
    /// What it means.
    pub about: &'static str,
    /// What it takes.
    pub kind: Type,
}

/// What a key takes.
#[derive(Debug, Clone)]
pub enum Type {
    /// A plain value, such as a number or a colour.
    Named(&'static str),
    /// One of some words.
    Choice(&'static [&'static str]),
    /// A list.
    List(Box<Type>),
    /// A constant, keyframes or an expression.
    Animated(Box<Type>),
    /// An object with a name and keys of its own.
    Object(&'static str, fn() -> Vec<Field>),
}

impl Type {
    pub(crate) fn object<T: Part + Default>(name: &'static str) -> Self {
        Self::Object(name, || T::default().fields())
    }

    /// The object that this type is, or is made of.
    pub fn inner_object(&self) -> Option<(&'static str, Vec<Field>)> {
        match self {
            Self::Object(name, fields) => Some((name, fields())),
            Self::List(inner) | Self::Animated(inner) => inner.inner_object(),
            Self::Named(_) | Self::Choice(_) => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) | Self::Object(name, _) => f.write_str(name),
            Self::Choice(words) => write!(f, "`{}`", words.join("`, `")),
            Self::List(inner) => write!(f, "list of {inner}"),
            Self::Animated(inner) => write!(f, "{inner}*"),
        }
    }
}

/// The keys of the document itself.
pub fn root() -> Vec<Field> {
    read::root_fields()
}

/// Each type of element, with all its keys.
pub fn elements() -> Vec<(&'static str, Vec<Field>)> {
    ElementType::ALL.iter().map(|kind| (kind.word(), read::element_fields(*kind))).collect()
}

/// Each type of item in a `shape`, with its keys.
pub fn items() -> Vec<(&'static str, Vec<Field>)> {
    ItemType::ALL.iter().map(|kind| (kind.word(), Item::fields(*kind))).collect()
}

/// The keys of a keyframe.
pub fn keyframe() -> Vec<Field> {
    crate::value::Step::default().fields()
}

/// The keys of a variable's declaration.
pub fn variable() -> Vec<Field> {
    read::Declaration::default().fields()
}

/// The keys of some types, gathered by which of the types have them.
pub fn grouped(kinds: &[(&'static str, Vec<Field>)]) -> Vec<(Vec<&'static str>, Vec<Field>)> {
    let mut groups = Vec::<(Vec<&str>, Vec<Field>)>::new();
    for field in kinds.iter().flat_map(|(_, fields)| fields) {
        let same = |other: &Field| (other.name, other.about) == (field.name, field.about);
        let owners: Vec<_> =
            kinds.iter().filter(|(_, fields)| fields.iter().any(same)).map(|(kind, _)| *kind).collect();
        match groups.iter_mut().find(|(known, _)| *known == owners) {
            Some((_, fields)) if fields.iter().any(same) => {}
            Some((_, fields)) => fields.push(field.clone()),
            None => groups.push((owners, vec![field.clone()])),
        }
    }
    groups
}
