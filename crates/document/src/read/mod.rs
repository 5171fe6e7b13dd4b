//! From a document's JSON to a typed [`Composition`], reporting every fault on the way.

mod conflicts;
mod element;
mod keys;
mod layers;
mod reader;
mod root;
mod variables;

pub(crate) use element::element_fields;
pub(crate) use reader::Reader;
pub use root::read;
pub(crate) use root::root_fields;
pub(crate) use variables::{Declaration, is_declaration};

use crate::{
    Json, Object,
    platform::Platform,
    schema::{Field, Type},
    value::Literal,
};

/// What a caller chooses for one use of a document.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Inputs {
    /// Values for its variables. They are data: nothing in them is evaluated.
    pub values: Object,
    /// A canvas size in place of its own. It is laid out anew, or its `view_box` is fitted.
    pub size: Option<(u32, u32)>,
    /// A platform in place of its own, which brings a size unless `size` is given too.
    pub platform: Option<Platform>,
    /// The saved brand kit that the document names.
    pub brand: Option<Json>,
}

/// A value that can be read from JSON.
pub(crate) trait Read: Sized {
    /// Whether it deals with `{{ }}` itself. For other types the reader fills them in first.
    const READS_TEMPLATES: bool = false;

    /// Reads it. A fault is reported to `reader` and gives nothing.
    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self>;

    /// How the reference describes it.
    fn describe() -> Type;
}

/// Some of an object's keys.
pub(crate) trait Part {
    /// Reads one key, and says whether it is one of these.
    fn set(&mut self, key: &str, json: &Json, reader: &mut Reader<'_>) -> bool;

    /// The keys.
    fn fields(&self) -> Vec<Field>;
}

impl<T: Literal> Read for T {
    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        let filled = reader.filled(json)?;
        reader.check(T::parse(&filled, reader.canvas))
    }

    fn describe() -> Type {
        T::TYPE
    }
}

impl<T: Read> Read for Option<T> {
    const READS_TEMPLATES: bool = T::READS_TEMPLATES;

    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        T::read(json, reader).map(Some)
    }

    fn describe() -> Type {
        T::describe()
    }
}

/// One item may be written without the brackets.
impl<T: Read> Read for Vec<T> {
    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        if json.is_array() {
            reader.list(json, |item, reader| reader.value(item))
        } else {
            reader.value(json).map(|only| vec![only])
        }
    }

    fn describe() -> Type {
        Type::List(Box::new(T::describe()))
    }
}
