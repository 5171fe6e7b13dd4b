//! JavaScript over a document.
//!
//! What a script can call is declared in `js/api.d.ts`, which is also its [reference], and written in the modules beside
//! that. They reach the document only through requests, and change it only by the operations of [`document::edit`].
//! All that needs a scene, a file or a picture is asked of a [`Host`].

mod blame;
mod engine;
mod excerpt;
mod lines;
mod measure;
mod query;
pub mod reference;
mod sample;
mod session;
mod trace;
mod tree;
mod types;

use std::time::Duration;

use document::{
    Composition, Diagnostic, Document, Json, Object, Time,
    edit::{Operation, Selection},
    value::Clock,
};
use kurbo::{Affine, Rect};
pub use session::run;

/// A script to run.
#[derive(Debug, Clone)]
pub struct Script {
    /// The body of a function.
    pub code: String,
    /// What it sees as `input`.
    pub input: Object,
    /// Where its random numbers start.
    pub seed: u32,
    /// How long it may take, with all that it asks of its host.
    pub time_limit: Duration,
}

/// What a script that ran to its end has made.
#[derive(Debug)]
pub struct Outcome {
    /// The document, which has no structural fault.
    pub document: Document,
    /// What it returned.
    pub result: Json,
    /// What it logged.
    pub logs: Vec<String>,
    /// What it should be told, each with its line.
    pub warnings: Vec<String>,
}

/// Why a script, or something that it asked for, failed.
#[derive(Debug, Clone, Default)]
pub struct Fault {
    /// What is wrong.
    pub message: String,
    /// The line of the script that caused it, from 1.
    pub line: Option<u32>,
    /// The faults in the document.
    pub findings: Vec<Diagnostic>,
    /// What the script had logged by then.
    pub logs: Vec<String>,
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

/// A result with a [`Fault`].
pub type Result<T> = std::result::Result<T, Fault>;

/// What a script can ask for beyond its document.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Service {
    /// An outline.
    Describe,
    /// Findings.
    Validate,
    /// Pictures.
    Preview,
    /// A file, once the script has succeeded.
    Render,
}

/// The world around a script.
pub trait Host {
    /// Settles a document's times and layout, or refuses it for its structural faults.
    fn stage(&mut self, document: &Document) -> Result<Box<dyn Stage>>;

    /// What a key of an element comes to, as [`document::edit::Measure`] has it, unless the document is refused.
    fn measure(&self, document: &Document, target: &Selection, key: &str) -> Result<Option<f64>>;

    /// Does something with the document as it is now.
    fn serve(&mut self, service: Service, document: &Document, arguments: Object, line: Option<u32>) -> Result<Json>;

    /// Takes in the file or the source of an operation whose element is an `import`.
    fn import(&mut self, document: &Document, operation: &Operation) -> Result<Imported>;

    /// What the manual has under a name.
    fn lookup(&self, name: &str) -> String;

    /// Whether nobody waits for the script any more.
    fn is_gone(&self) -> bool;
}

/// A document that has another one among its components.
#[derive(Debug)]
pub struct Imported {
    /// The two together.
    pub document: Document,
    /// What is left to do: the operation, with an element that uses that component.
    pub operation: Operation,
    /// What had to change for it to fit in, such as ids.
    pub notes: Vec<String>,
    /// What was left out of it.
    pub warnings: Vec<Diagnostic>,
}

/// A document whose times and layout are settled.
pub trait Stage {
    /// Its nodes.
    fn composition(&self) -> &Composition;

    /// When a node shows.
    fn timing(&self, node: usize) -> Timing<'_>;

    /// Where each node lies that shows at a time.
    fn places(&self, time: Time) -> Vec<Place>;
}

/// When a node shows.
#[derive(Debug, Clone, Copy)]
pub struct Timing<'a> {
    /// Its start, in its container's clock.
    pub start: Time,
    /// Its own clock, as it starts.
    pub clock: Clock<'a>,
    /// From when to when it shows in the whole video, if it ever does.
    pub showing: Option<[Time; 2]>,
}

/// Where a node lies.
pub struct Place {
    /// Its place among the composition's nodes.
    pub node: usize,
    /// Its box in its parent's, before any transform.
    pub layout: Rect,
    /// The upright box around it on the canvas.
    pub bounds: Rect,
    /// What that is around, in its own box.
    pub body: Rect,
    /// Whether its box is only what its content is placed in, and says nothing of where that is.
    pub is_frame: bool,
    /// The smallest box around what it paints, as a matrix carries that from the canvas, with or without shadows and blur.
    pub ink: Box<dyn Fn(Affine, bool) -> Option<Rect>>,
    /// The upright box around each line of its text.
    pub lines: Vec<Rect>,
    /// From its parent's box to the canvas.
    pub outer: Affine,
    /// From its own box to the canvas.
    pub matrix: Affine,
    /// The size of its text.
    pub font_size: f64,
    /// Its opacity, with that of all around it.
    pub opacity: f64,
}
