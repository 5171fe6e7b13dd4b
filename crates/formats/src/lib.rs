//! Documents in any format that we read, told apart by their content.
//!
//! Each foreign format has one module, which turns it into an ordinary [`Document`]. Importers are lenient:
//! what they cannot bring over they leave out, and name in a warning.

mod choice;
mod ckp;
pub mod export;
mod gzip;
mod import;
mod lottie;
mod renderscript;
mod repeats;
mod rive;
pub mod svg;
mod vector;

pub use choice::Choice;
use document::{Diagnostic, Document, Json, Probe, limits};

/// A format that documents come in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Our own.
    Reelwright,
    /// The Clipkit Protocol, 1.0.
    Ckp,
    /// Lottie JSON.
    Lottie,
    /// An archive of Lottie animations.
    DotLottie,
    /// Creatomate's RenderScript.
    RenderScript,
    /// SVG, plain or gzipped.
    Svg,
    /// Rive's `.riv`.
    Rive,
}

/// A document, and what reading it found.
#[derive(Debug)]
pub struct Opened {
    /// The document, in our format.
    pub document: Document,
    /// The format that it came in.
    pub format: Format,
    /// What was left out, and what could not be read.
    pub warnings: Vec<Diagnostic>,
}

/// Says what each of some `src`s holds, where it can be had. RenderScript takes sizes and lengths from its files.
pub type Prober<'a> = &'a dyn Fn(&[&str]) -> Vec<Option<Probe>>;

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

fn refuse<T>(rule: &'static str, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(rule, "", message).into())
}

fn unsupported<T>(what: &str) -> Result<T> {
    refuse(
        "unknown-format",
        format!(
            "this is {what}; the formats that can be read are Reelwright's JSON, RenderScript, CKP, Lottie JSON, dotLottie, SVG and Rive"
        ),
    )
}

/// Reads a file's bytes, which may be gzipped.
pub fn from_bytes(bytes: &[u8], choice: &Choice, probe: Prober<'_>) -> Result<Opened> {
    let bytes = &*gzip::unpack(bytes)?;
    if lottie::archive::is_one(bytes) {
        let (document, warnings) = lottie::archive::read(bytes, choice, probe)?;
        return Ok(Opened { document, format: Format::DotLottie, warnings });
    }
    if rive::is_one(bytes) {
        let (document, warnings) = rive::read(bytes, choice, probe)?;
        return Ok(Opened { document, format: Format::Rive, warnings });
    }
    choice.only(&[])?;
    if svg::is_one(bytes) {
        return svg::read(bytes, probe).map(|(document, warnings)| Opened { document, format: Format::Svg, warnings });
    }
    let opened = from_json(parse(bytes)?, probe)?;
    // Other formats are taken as their own players take them.
    if opened.format == Format::Reelwright
        && let Err(error) = repeats::check(&encoding_rs::UTF_8.decode(bytes).0)
    {
        return refuse("bad-json", format!("{error}; keep one of them"));
    }
    Ok(opened)
}

/// The JSON in some bytes.
pub fn parse(bytes: &[u8]) -> Result<Json> {
    if bytes.len() as u64 > limits::BYTES {
        return refuse("limit", format!("the document is larger than the limit of {} MiB", limits::BYTES >> 20));
    }
    // A byte order mark is honoured, so UTF-16 from Windows reads too.
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    match text.trim_start().chars().next() {
        None => refuse("bad-json", "the document is empty; the least is {\"elements\": []}"),
        Some('<') => unsupported("XML or HTML"),
        Some(first) if text.contains('\0') && first != '{' => unsupported("not text"),
        _ if malformed || text.contains('\0') => {
            let line = text.split(['\u{fffd}', '\0']).next().unwrap_or_default().matches('\n').count() + 1;
            refuse("bad-json", format!("line {line} is not UTF-8; save the file as UTF-8"))
        }
        _ => serde_json::from_str(&text).or_else(|error| refuse("bad-json", explain(&error, &text))),
    }
}

/// A syntax error with the text around it, and its likeliest cause.
fn explain(error: &serde_json::Error, text: &str) -> String {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let (before, after) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    let advice = match after.chars().next() {
        _ if error.is_eof() => "it stops before its last bracket or quote, so it may be cut short",
        Some('/' | '#') => "JSON has no comments",
        Some('\'' | '“' | '”' | '‘' | '’') => "JSON takes only straight double quotes",
        Some('`') => "leave out the Markdown fence",
        Some('\u{a0}') => "this is a no-break space, as word processors put in; use a plain one",
        _ => "mend the JSON there",
    };
    let near = [
        &before[before.floor_char_boundary(before.len().saturating_sub(30))..],
        &after[..after.floor_char_boundary(20)],
    ]
    .concat();
    format!("{error}, near `{}`; {advice}", near.trim())
}

/// Reads JSON.
pub fn from_json(json: Json, probe: Prober<'_>) -> Result<Opened> {
    let any_element = |key| json["elements"].as_array().into_iter().flatten().any(|element| element.get(key).is_some());
    let (format, imported) = match &json {
        _ if !json["reelwright"].is_null() => (Format::Reelwright, None),
        _ if lottie::is_one(&json) => {
            let (document, warnings) = lottie::read(json, import::Import::default(), probe)?;
            return Ok(Opened { document, format: Format::Lottie, warnings });
        }
        _ if !json["clipkit_version"].is_null() || any_element("layer") => (Format::Ckp, Some(ckp::read(&json))),
        _ if renderscript::is_one(&json) => (Format::RenderScript, Some(renderscript::read(&json, probe)?)),
        _ => (Format::Reelwright, None),
    };
    let (document, warnings) =
        imported.map_or_else(|| Document::new(json).map(|document| (document, Vec::new())), Ok)?;
    Ok(Opened { document, format, warnings })
}
