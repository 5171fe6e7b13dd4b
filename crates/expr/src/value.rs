//! What expressions compute with.

use std::{fmt, sync::Arc};

use serde_json::Value as Json;

use crate::{Result, invalid};

/// A value. Cloning is cheap.
#[derive(Debug, Clone, PartialEq, Default)]
pub enum Value {
    /// The absence of a value, such as an optional variable that was not given.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A number.
    Number(f64),
    /// Text, which also holds colours, dates and media paths.
    Text(Arc<str>),
    /// A list.
    List(Arc<[Value]>),
    /// Named fields, as in a row of data.
    Record(Arc<[(String, Value)]>),
}

impl Value {
    /// Whether a condition holds: everything does but null, false, 0, and empty text or lists.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(value) => *value,
            Self::Number(value) => *value != 0.0 && !value.is_nan(),
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
            Self::Record(_) => true,
        }
    }

    /// The value as a number; true and false count as 1 and 0.
    pub fn number(&self) -> Result<f64> {
        match self {
            Self::Number(value) => Ok(*value),
            Self::Bool(value) => Ok(f64::from(*value)),
            Self::Null => invalid("expected a number, found no value"),
            Self::Text(text) => invalid(format!("expected a number, found the text {text:?}")),
            Self::List(_) => invalid("expected a number, found a list"),
            Self::Record(_) => invalid("expected a number, found a record"),
        }
    }

    pub(crate) fn list(&self) -> Result<&[Value]> {
        match self {
            Self::List(items) => Ok(items),
            Self::Null => Ok(&[]),
            other => invalid(format!("expected a list, found `{other}`")),
        }
    }

    /// A field of a record or an item of a list. What is not there is null, so that `if` can test for it.
    pub(crate) fn get(&self, key: &Value) -> Result<Value> {
        Ok(match (self, key) {
            (Self::Null, _) => Self::Null,
            (Self::Record(fields), Self::Text(key)) => {
                fields.iter().find(|(name, _)| **name == **key).map(|(_, value)| value.clone()).unwrap_or_default()
            }
            (Self::List(items), Self::Text(key)) if &**key == "length" => Self::Number(items.len() as f64),
            (Self::List(items), Self::Number(index)) => {
                let index = if *index < 0.0 { items.len() as f64 + index } else { *index };
                items.get(index as usize).filter(|_| index >= 0.0).cloned().unwrap_or_default()
            }
            _ => return invalid(format!("`{self}` has no part `{key}`")),
        })
    }

    /// The value as JSON. Whole numbers become integers, and numbers that are not finite become null.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Bool(value) => Json::Bool(*value),
            Self::Number(value) if value.fract() == 0.0 && value.abs() < 1e15 => Json::from(*value as i64),
            Self::Number(value) => Json::from(*value),
            Self::Text(text) => Json::from(&**text),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Record(fields) => fields.iter().map(|(name, value)| (name.clone(), value.to_json())).collect(),
        }
    }
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(value) => Self::Bool(*value),
            Json::Number(value) => Self::Number(value.as_f64().unwrap_or_default()),
            Json::String(text) => Self::Text(text.as_str().into()),
            Json::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Json::Object(fields) => Self::Record(fields.iter().map(|(k, v)| (k.clone(), v.into())).collect()),
        }
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Bool(value) => value.fmt(f),
            // Ten places hide binary noise such as 0.1 + 0.2, and adding zero turns -0 into 0.
            Self::Number(value) if value.abs() < 1e6 => ((value * 1e10).round() / 1e10 + 0.0).fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => f.write_str(&items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Record(_) => self.to_json().fmt(f),
        }
    }
}
