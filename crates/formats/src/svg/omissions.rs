//! What usvg leaves out. Some of it it logs, and the rest it passes over in silence.

use std::cell::RefCell;

use usvg::roxmltree::{Document, Node};

use super::{css, pictures::href};
use crate::{Result, choice, import::Import, refuse};

/// Complaints about what no browser draws either, or what is reported elsewhere.
const HARMLESS: [&str; 7] =
    ["has an invalid '", "less than 2 points", "zero-sized", "Fallback from", "No fonts with", "'none'", "value: ''"];
const MOST: usize = 20;

thread_local! {
    static HEARD: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

struct Listener;

impl log::Log for Listener {
    fn enabled(&self, about: &log::Metadata<'_>) -> bool {
        about.target().starts_with("usvg")
    }

    fn log(&self, record: &log::Record<'_>) {
        HEARD.with_borrow_mut(|heard| {
            let Some(heard) = heard.as_mut().filter(|heard| heard.len() < MOST && self.enabled(record.metadata()))
            else {
                return;
            };
            let message: String = record.args().to_string().chars().take(200).collect();
            if !heard.contains(&message) && !HARMLESS.iter().any(|sign| message.contains(sign)) {
                heard.push(message);
            }
        });
    }

    fn flush(&self) {}
}

/// Does some work, and reports what usvg logs meanwhile.
pub(super) fn overhear<T>(import: &mut Import, work: impl FnOnce() -> T) -> T {
    if log::set_logger(&Listener).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    HEARD.set(Some(Vec::new()));
    let result = work();
    for message in HEARD.take().unwrap_or_default() {
        import.leave_out("", &format!("what could not be read ({})", message.trim_end_matches('.')));
    }
    result
}

pub(super) fn list(xml: &Document<'_>, import: &mut Import) {
    css::list(xml, import);
    for node in xml.descendants() {
        let has_fallback = |node: Node<'_, '_>| {
            node.parent().is_some_and(|parent| parent.has_tag_name("switch")) && node.next_sibling_element().is_some()
        };
        let what = match node.tag_name().name() {
            _ if node.pi().is_some_and(|pi| pi.target == "xml-stylesheet") => "style sheets in other files",
            "animate" | "animateTransform" | "animateMotion" | "animateColor" | "set" => {
                "SMIL animation, so the picture is still"
            }
            "script" => "scripts",
            "tspan" if ["opacity", "filter", "mask", "clip-path"].iter().any(|name| node.has_attribute(*name)) => {
                "opacity, filters, masks and clips on a `tspan`"
            }
            _ if node.attribute("direction") == Some("rtl") => {
                "`direction`, so text is anchored as if it ran from the left"
            }
            // Illustrator keeps its own data in one.
            "foreignObject" if has_fallback(node) && node.has_attribute("requiredExtensions") => continue,
            "foreignObject" => "HTML in `foreignObject`",
            "flowRoot" => "Inkscape's flowed text; convert it to text or to paths there",
            "meshgradient" | "meshGradient" | "hatch" => "mesh gradients and hatches",
            "font" => "SVG fonts",
            "use" if href(node).is_some_and(|href| !href.trim().starts_with('#')) => "`use` of a part of another file",
            _ => continue,
        };
        let place = node.ancestors().take(super::DEEPEST).find_map(|node| node.attribute("id"));
        import.leave_out(&place.map(|id| format!("#{id}")).unwrap_or_default(), what);
    }
}

/// Refuses a sheet of symbols, which draws nothing by itself.
pub(super) fn check_sprites(xml: &Document<'_>) -> Result<()> {
    const DRAWN: [&str; 10] =
        ["path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "text", "image", "use"];
    const STORES: [&str; 6] = ["symbol", "defs", "clipPath", "mask", "pattern", "marker"];
    let is = |names: &[&str], node: Node<'_, '_>| names.contains(&node.tag_name().name());
    let symbols = xml.descendants().filter(|node| node.has_tag_name("symbol"));
    let ids: Vec<_> = symbols.filter_map(|symbol| symbol.attribute("id")).collect();
    let shows =
        |node: Node<'_, '_>| is(&DRAWN, node) && !node.ancestors().take(super::DEEPEST).any(|node| is(&STORES, node));
    match ids.first() {
        Some(first) if !xml.descendants().any(shows) => refuse(
            "bad-value",
            format!(
                "the SVG draws nothing, since it has only symbols ({}); show one by adding <use href=\"#{first}\"/> to it, and take out any `display: none`",
                choice::list(&ids)
            ),
        ),
        _ => Ok(()),
    }
}
