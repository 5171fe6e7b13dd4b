//! What usvg leaves out. Some of it it logs, and the rest it passes over in silence.

use std::cell::RefCell;

use usvg::roxmltree::{Document, Node};

use super::{pictures::href, style};
use crate::import::Import;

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
    let mut in_css = |css: &str| {
        let names = css.split([';', '{']).filter_map(|declaration| Some(declaration.split_once(':')?.0.trim()));
        if { names }.any(|name| ["x", "y", "cx", "cy", "r", "rx", "ry", "d"].contains(&name)) {
            import.leave_out("", "places and sizes that are given in CSS, rather than as attributes");
        }
        let signs = [
            ("@keyframes", "CSS animation, so the picture is still"),
            ("@import", "style sheets in other files"),
            ("non-scaling-stroke", "`non-scaling-stroke`, so strokes grow with their shapes"),
            ("fill-box", "`transform-box`, so transforms turn about the canvas"),
            ("backdrop-filter", "`backdrop-filter`"),
        ];
        signs.iter().filter(|(sign, _)| css.contains(sign)).for_each(|(_, what)| import.leave_out("", what));
    };
    in_css(&style::sheet(xml));
    let properties = ["style", "vector-effect", "transform-box"];
    xml.descendants().flat_map(|node| properties.map(|name| node.attribute(name))).flatten().for_each(in_css);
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
