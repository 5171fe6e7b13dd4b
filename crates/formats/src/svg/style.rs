//! The CSS that usvg does not read as browsers do: variables, newer colours, missing filters and `@font-face`.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use document::{Json, limits, value::parse_color};
use simplecss::DeclarationTokenizer;
use usvg::roxmltree::{Document, Node};

use crate::vector::color;

/// Figma writes `color()` after each plain colour, and the last one counts.
const FUNCTIONS: [&str; 11] =
    ["url", "var", "color", "oklch", "oklab", "lch", "lab", "hwb", "hsl", "hsla", "light-dark"];
/// The longest call that is worked out, and the longest value of a variable.
const LONGEST: usize = 400;

/// An element, as selectors see it.
#[derive(Clone, Copy)]
pub(super) struct Element<'x>(pub(super) Node<'x, 'x>);

impl simplecss::Element for Element<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: simplecss::AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: simplecss::PseudoClass<'_>) -> bool {
        class == simplecss::PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}

/// All of a file's style sheets.
pub(super) fn sheet(xml: &Document<'_>) -> String {
    let sheets = xml.descendants().filter(|node| node.has_tag_name("style"));
    sheets.flat_map(|node| node.children()).filter(Node::is_text).filter_map(|node| node.text()).collect()
}

/// The variables that some CSS sets, last first.
fn variables(css: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = css.rsplit([';', '{', '}']).filter_map(|declaration| declaration.rsplit("*/").next()?.split_once(':'));
    pairs.map(|(name, value)| (name.trim(), value.trim())).filter(|(name, _)| name.starts_with("--"))
}

/// The file with its variables and newer colours written out, if it has any.
pub(super) fn plain(xml: &Document<'_>) -> Option<String> {
    let (text, sheet) = (xml.input_text(), sheet(xml));
    // Of two values the first counts, since the second is most often for a dark theme.
    let shared: HashMap<_, _> = variables(&sheet).collect();
    let filters = xml.descendants().filter(|node| node.has_tag_name("filter"));
    let filters: HashSet<_> = filters.filter_map(|node| node.attribute("id")).collect();
    let (mut result, mut done) = (String::new(), 0);
    for node in xml.descendants().filter(Node::is_element) {
        let variable = |wanted: &str| {
            let inline = node.ancestors().take(super::DEEPEST).filter_map(|node| node.attribute("style"));
            let own =
                inline.filter(|css| css.len() < LONGEST * 10).flat_map(variables).find(|(name, _)| *name == wanted);
            own.map(|(_, value)| value).or(shared.get(wanted).copied()).filter(|value| value.len() <= LONGEST)
        };
        let values =
            node.attributes().filter(|attribute| attribute.name() != "href").map(|attribute| attribute.range_value());
        for range in values.chain(node.has_tag_name("style").then(|| node.range())) {
            let mut parts: Vec<_> = calls(&text[range.clone()]).chain(settings(&text[range.clone()])).collect();
            parts.sort_by_key(|part| part.start);
            for call in parts.into_iter().map(|call| range.start + call.start..range.start + call.end) {
                let is_new = call.start >= done && result.len() as u64 <= limits::BYTES;
                let is_filter = || text[..call.start].trim_end_matches([' ', ':', '=', '"', '\'']).ends_with("filter");
                let value = match text[call.clone()].trim_end_matches(')').strip_prefix("url(") {
                    _ if !is_new => None,
                    // usvg would read no further than one of these.
                    _ if text[call.clone()].starts_with("--") => Some(String::new()),
                    // usvg would hide what asks for a filter that is not there.
                    Some(link) => {
                        link.strip_prefix('#').filter(|id| is_filter() && !filters.contains(id)).map(|_| "none".into())
                    }
                    None => value_of(&text[call.clone()], &variable, 0),
                };
                if let Some(value) = value {
                    result.extend([&text[done..call.start], &value.replace(['<', '&', '"', '\''], "")]);
                    done = call.end;
                }
            }
        }
    }
    (done > 0).then(|| result + &text[done..])
}

/// Where some CSS calls the functions that are worked out here.
fn calls(css: &str) -> impl Iterator<Item = Range<usize>> {
    css.match_indices('(').filter_map(|(open, _)| {
        let start = css[..open].trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '-').len();
        FUNCTIONS.contains(&&css[start..open]).then_some(())?;
        let mut depth = 0;
        let close = css[open..].bytes().take(LONGEST).position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        });
        Some(start..open + close? + 1)
    })
}

/// Where some CSS sets variables.
fn settings(css: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    css.split_inclusive([';', '{', '}', '<', ']']).filter_map(move |part| {
        end += part.len();
        let own = part.rsplit("*/").next()?.trim_start();
        (own.starts_with("--") && own.contains(':'))
            .then(|| end - own.len()..end - usize::from(own.ends_with(['{', '}', '<', ']'])))
    })
}

/// What a call comes to. Anything else is itself.
fn value_of<'v>(css: &str, variable: &dyn Fn(&str) -> Option<&'v str>, depth: usize) -> Option<String> {
    let Some((function, arguments)) = css.trim().strip_suffix(')').and_then(|call| call.split_once('(')) else {
        return Some(css.trim().into());
    };
    let mut open = 0;
    let at_comma = |c| {
        open += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && open == 0
    };
    let (first, second) = arguments.split_once(at_comma).map_or((arguments, None), |(first, rest)| (first, Some(rest)));
    match function {
        _ if depth > 16 => None,
        // Without a value, a property is as if it had not been given.
        "var" => value_of(variable(first.trim()).or(second).unwrap_or("inherit"), variable, depth + 1),
        "light-dark" => value_of(first, variable, depth + 1),
        _ => parse_color(css.trim())
            .and_then(|parsed| color(parsed.components.map(f64::from)).as_str().map(String::from))
            .or((depth > 0).then(|| css.trim().into())),
    }
}

/// A font that a file has in it.
pub(super) struct Face {
    pub(super) family: String,
    pub(super) src: String,
    pub(super) weight: Json,
    pub(super) is_italic: bool,
    pub(super) is_used: bool,
}

pub(super) fn faces(xml: &Document<'_>) -> Vec<Face> {
    let face = |rest: &str| {
        let body = rest.split_once('{')?.1.split('}').next()?;
        let (before, after) = body.split_once("data:")?;
        let (src, after) = after.split_at(after.find([')', '"', '\''])?);
        let others = [before.rsplit_once(';').unwrap_or_default().0, after.split_once(';').unwrap_or_default().1];
        let property = |name| others.into_iter().flat_map(DeclarationTokenizer::from).find(|found| found.name == name);
        let property = |name| property(name).map(|found| found.value.trim_matches(['"', '\'', ' ']));
        let weight =
            property("font-weight").and_then(|weight| if weight == "bold" { Some(700) } else { weight.parse().ok() });
        Some(Face {
            family: property("font-family")?.into(),
            src: format!("data:{src}"),
            weight: weight.into(),
            is_italic: property("font-style") == Some("italic"),
            is_used: false,
        })
    };
    sheet(xml).split("@font-face").skip(1).filter_map(face).collect()
}
