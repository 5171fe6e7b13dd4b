//! The document format.
//!
//! A [`Document`] is the JSON that people and agents write, and what is stored and [edited](edit).
//! [`read`] turns it into a typed [`Composition`], in which variables, lists, conditions and components are
//! settled, and reports every fault at once as a [`Diagnostic`]. The types in [`model`] are the one source
//! of the format: their fields are its keys, and their comments are its [reference](schema).

#[macro_use]
mod fields;

pub mod art;
mod diagnostic;
pub mod edit;
pub mod icons;
pub mod limits;
pub mod model;
pub mod phrase;
pub mod platform;
pub mod presets;
mod probe;
mod read;
pub mod schema;
mod source;
pub mod value;

pub use diagnostic::{Diagnostic, Severity};
pub use model::Composition;
pub use probe::{Cue, Gamut, Matrix, Probe, Sound, Visual};
pub use read::{Inputs, read};
pub use source::{Document, VERSION};
pub use value::{FrameRate, Time};

/// JSON as it is held in memory, with the order of keys kept.
pub type Json = serde_json::Value;

/// A JSON object.
pub type Object = serde_json::Map<String, Json>;
