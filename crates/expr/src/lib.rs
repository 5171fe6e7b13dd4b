//! The expression language of properties, `{{ }}` templates, conditions and times.
//!
//! An [`Expr`] is parsed once and then [bound](Expr::bind): each name becomes a constant or a numbered
//! slot, and whatever is constant is worked out on the spot. Only the rest is evaluated for each frame.
//! There are no loops, assignments or I/O, and no way to evaluate a value as code.

mod eval;
mod functions;
mod locale;
mod noise;
mod parse;
mod template;
mod value;

pub use eval::{Binding, Names};
pub use functions::{FUNCTIONS, Function};
pub use locale::Locale;
pub use parse::Expr;
pub use template::Template;
pub use value::Value;

/// The slot that holds the time in seconds, which `wiggle` reads.
pub const TIME_SLOT: usize = 0;

/// Why an expression cannot be parsed or evaluated.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// A name that means nothing here.
    Unknown(String),
    /// Any other fault, as a sentence.
    Invalid(String),
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unknown(name) => write!(f, "unknown name `{name}`"),
            Self::Invalid(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

type Result<T> = std::result::Result<T, Error>;

fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(message.into()))
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    let name = fold(name);
    candidates
        .into_iter()
        .map(|candidate| (strsim::normalized_damerau_levenshtein(&name, &fold(candidate)), candidate))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// The ending of a message that offers the [`nearest`] candidate, or nothing if none is near.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, candidates).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}
