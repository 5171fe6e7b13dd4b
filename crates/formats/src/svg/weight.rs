//! How large a file is once all that it refers to is written out. usvg would write it out first, and count after.

use std::collections::HashMap;

use document::limits;
use usvg::roxmltree::{Document, Node, NodeId};

use super::{DEEPEST, pictures::href, style};
use crate::{Result, refuse};

/// The most elements that a file may come to.
pub(super) const ELEMENTS: usize = 500_000;

pub(super) fn too_heavy<T>() -> Result<T> {
    let message = format!(
        "with each `use`, marker, mask, pattern and filter written out, the SVG is past the limit of {ELEMENTS} of its own elements, {} of ours, or {} MiB; simplify it, or export it as a PNG",
        limits::ELEMENTS,
        limits::BYTES >> 20
    );
    refuse("limit", message)
}

#[derive(Clone, Copy, Default)]
struct Weight {
    elements: usize,
    bytes: usize,
    /// About how many corners its paths have, and how many paths there are. Markers are drawn at each.
    corners: usize,
    paths: usize,
    depth: usize,
}

impl Weight {
    fn add(&mut self, other: Self, times: usize) {
        self.elements = self.elements.saturating_add(other.elements.saturating_mul(times));
        self.bytes = self.bytes.saturating_add(other.bytes.saturating_mul(times));
        self.depth = self.depth.max(other.depth + 1);
    }
}

enum Visit {
    /// With the count of `url()`s that led to it.
    Open(usize),
    Done(Weight),
}

struct Scales<'x> {
    named: HashMap<&'x str, Node<'x, 'x>>,
    /// The rules of its style sheets that name an element.
    rules: Vec<simplecss::Rule<'x>>,
    visits: HashMap<NodeId, Visit>,
}

pub(super) fn check(xml: &Document<'_>) -> Result<()> {
    let sheet = style::sheet(xml);
    let mut rules = simplecss::StyleSheet::parse(&sheet).rules;
    let nodes = xml.descendants().count();
    // Every rule is tried on every element.
    if rules.len().saturating_mul(nodes) > 400_000_000 {
        return refuse("limit", "the SVG has too many rules of CSS for so many elements; export it with inline styles");
    }
    rules.retain(|rule| rule.declarations.iter().any(|declaration| declaration.value.contains("url(")));
    let named = xml.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    Scales { named, rules, visits: HashMap::new() }.weigh(xml.root_element(), 0, 0).map(|_| ())
}

impl<'x> Scales<'x> {
    /// The elements that an element's properties name, each with the property.
    fn links(&self, node: Node<'x, 'x>) -> Vec<(&'x str, Node<'x, 'x>)> {
        let inline = node.attribute("style").into_iter().flat_map(simplecss::DeclarationTokenizer::from);
        let rules = self.rules.iter().filter(|rule| rule.selector.matches(&style::Element(node)));
        let declared = inline.chain(rules.flat_map(|rule| rule.declarations.iter().copied()));
        let properties = (node.attributes().map(|attribute| (attribute.name(), attribute.value())))
            .chain(declared.map(|declaration| (declaration.name, declaration.value)));
        let ids = properties.flat_map(|(name, value)| value.split("url(").skip(1).map(move |rest| (name, rest)));
        let id = |rest: &'x str| rest.split(')').next()?.trim_matches([' ', '"', '\'']).strip_prefix('#');
        ids.filter_map(|(name, rest)| Some((name, *self.named.get(id(rest)?)?))).collect()
    }

    fn weigh(&mut self, node: Node<'x, 'x>, depth: usize, urls: usize) -> Result<Weight> {
        let too_deep = || refuse("limit", format!("the SVG nests more than {DEEPEST} deep; ungroup it"));
        match self.visits.get(&node.id()) {
            Some(Visit::Done(weight)) => return if depth + weight.depth > DEEPEST { too_deep() } else { Ok(*weight) },
            Some(Visit::Open(before)) if *before == urls => {
                let id = node.attribute("id").unwrap_or_default();
                return refuse("cycle", format!("`#{id}` in the SVG uses itself, without end; take out that `use`"));
            }
            // A mask or a pattern that comes round to itself is ignored there.
            Some(Visit::Open(_)) => return Ok(Weight::default()),
            None if depth > DEEPEST => return too_deep(),
            None => _ = self.visits.insert(node.id(), Visit::Open(urls)),
        }
        let outline = node.attribute("d").or(node.attribute("points")).unwrap_or_default();
        let is_path =
            ["path", "line", "polyline", "polygon", "rect", "circle", "ellipse"].contains(&node.tag_name().name());
        // A letter is an outline of some hundred bytes.
        let is_text = ["text", "tspan", "textPath"].contains(&node.tag_name().name());
        let words = node.children().filter(|child| is_text && child.is_text()).filter_map(|child| child.text());
        let mut weight = Weight {
            elements: 1,
            bytes: node.attributes().map(|attribute| attribute.value().len()).sum::<usize>()
                + words.map(|words| words.trim().len() * 200).sum::<usize>(),
            corners: if is_path { 4 + outline.len() / 4 } else { 0 },
            paths: is_path.into(),
            depth: 0,
        };
        let target = href(node).and_then(|href| self.named.get(href.trim().strip_prefix('#')?)).copied();
        let (used, template) = match node.tag_name().name() {
            "use" => (target, None),
            "a" => (None, None),
            _ => (None, target),
        };
        for child in node.children().filter(Node::is_element).chain(used) {
            let inner = self.weigh(child, depth + 1, urls)?;
            weight.add(inner, 1);
            (weight.corners, weight.paths) = (weight.corners + inner.corners, weight.paths + inner.paths);
        }
        for (property, linked) in self.links(node).into_iter().chain(template.map(|template| ("href", template))) {
            let times = match property {
                _ if linked.tag_name().name().ends_with("Gradient") && property != "href" => continue,
                "marker" | "marker-mid" => weight.corners,
                "marker-start" | "marker-end" | "fill" | "stroke" => weight.paths,
                _ => 1,
            };
            weight.add(self.weigh(linked, depth + 1, urls + 1)?, times);
        }
        if weight.elements > ELEMENTS || weight.bytes as u64 > limits::BYTES {
            return too_heavy();
        }
        self.visits.insert(node.id(), Visit::Done(weight));
        Ok(weight)
    }
}
