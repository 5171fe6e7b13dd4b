//! From a file's bytes to its XML.

use document::limits;
use encoding_rs::{Encoding, UTF_8};
use usvg::roxmltree::{Document, Error, ParsingOptions};

use super::weight;
use crate::{Result, gzip, refuse};

/// The first element must start within so many bytes. Before it come comments and entities.
const HEAD: usize = 1 << 16;
/// The most entities that one entity can name, in all, before the parser stops it.
const NESTED: usize = 255;

/// Whether a file that starts so is an SVG, plain or gzipped.
pub fn is_one(bytes: &[u8]) -> bool {
    let head = gzip::head(bytes, HEAD);
    let head = UTF_8.decode(&head).0;
    let root = ["<svg", ":svg ", "DOCTYPE svg"].iter().find_map(|sign| head.find(sign));
    let is_page = |before: &str| ["<html", "<!doctype html"].iter().any(|sign| before.to_lowercase().contains(sign));
    head.trim_start().starts_with('<') && root.is_some_and(|root| !is_page(&head[..root]))
}

pub(super) fn text(bytes: &[u8]) -> Result<String> {
    let bytes = gzip::unpack(bytes)?;
    if bytes.len() as u64 > limits::BYTES {
        return refuse("limit", format!("the SVG is larger than the limit of {} MiB", limits::BYTES >> 20));
    }
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let label = head.split("?>").next().and_then(|head| head.split_once("encoding")?.1.split(['"', '\'']).nth(1));
    // A label that can be read like this is not in UTF-16, whatever it says.
    let encoding =
        label.and_then(|label| Encoding::for_label(label.as_bytes())).map_or(UTF_8, Encoding::output_encoding);
    let (text, encoding, malformed) = encoding.decode(&bytes);
    if malformed {
        let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
        return refuse("unreadable", format!("line {line} of the SVG is not {}; save it as UTF-8", encoding.name()));
    }
    let text = text.trim_start().trim_end_matches(['\0', '\u{1a}']);
    // What is copied out of a web page lacks what HTML takes for granted.
    let lacks_prefix = text.contains("xlink:href") && !text.contains("xmlns:xlink");
    let prefixed = if lacks_prefix { "<svg xmlns:xlink=\"http://www.w3.org/1999/xlink\"" } else { "<svg" };
    Ok(text.replacen("<svg", prefixed, 1).replace("&nbsp;", "&#160;"))
}

/// The most that a text's entities can add to it.
fn expansion(text: &str) -> usize {
    let declarations = text.split("<!ENTITY").skip(1);
    let values = declarations.filter_map(|rest| {
        let (_, value) = rest.split_at(rest.find(['"', '\''])?);
        // One that does not close before the next declaration may hold it, and any amount more.
        Some(value[1..].split_once(&value[..1]).map_or(text, |(value, _)| value))
    });
    let (longest, nests) =
        values.fold((0, false), |(longest, nests), value| (value.len().max(longest), nests || value.contains('&')));
    let is_standard =
        |rest: &&str| ["#", "amp;", "lt;", "gt;", "quot;", "apos;"].iter().any(|name| rest.starts_with(name));
    let uses = text.split('&').skip(1).filter(|rest| !is_standard(rest)).count();
    uses.saturating_mul(longest).saturating_mul(if nests { NESTED } else { 1 })
}

pub(super) fn xml(text: &str) -> Result<Document<'_>> {
    let endless =
        || refuse("limit", "the SVG's entities expand past the limit, or without end; export it again without them");
    if expansion(text) as u64 > limits::BYTES {
        return endless();
    }
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: weight::ELEMENTS as u32 * 3, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).or_else(|error| match error {
        Error::EntityReferenceLoop(_) => endless(),
        Error::NodesLimitReached => weight::too_heavy(),
        _ if !text.trim_end().ends_with("svg>") && !matches!(error, Error::UnknownToken(_)) => {
            refuse("unreadable", "the SVG stops before its `</svg>`, so it may be cut short; export or copy it again")
        }
        _ => refuse("unreadable", format!("the SVG is not well-formed XML: {error}")),
    })
}
