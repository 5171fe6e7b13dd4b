//! Names the CSS that does nothing here: all but what is known to be honoured, or to do nothing in a browser either.

use std::collections::HashSet;

use simplecss::{DeclarationTokenizer, Selector};
use usvg::roxmltree::{Document, Node};

use super::style;
use crate::import::Import;

/// The properties that reach the picture. usvg itself reports the values of these that it cannot read.
const HONOURED: &str = "alignment-baseline background-color baseline-shift clip-path clip-rule color color-interpolation \
    color-interpolation-filters display dominant-baseline fill fill-opacity fill-rule filter flood-color flood-opacity \
    font font-family font-size font-style font-weight image-rendering isolation letter-spacing lighting-color marker \
    marker-end marker-mid marker-start mask mask-type mix-blend-mode opacity overflow paint-order shape-rendering \
    stop-color stop-opacity stroke stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit \
    stroke-opacity stroke-width text-anchor text-decoration text-rendering transform transform-origin visibility \
    word-spacing writing-mode";
/// The starts of those that leave a still SVG as it is: they are for pages, pointers, motion or one editor.
const IDLE: &str = "-- -inkscape- inkscape- solid- shape- enable-background block-progression color-rendering \
    color-profile cursor pointer-events user-select touch-action will-change transition animation margin padding \
    position top left right bottom z-index max- min- flex box-sizing vertical-align line-height text-align text-indent \
    text-decoration-color font-smoothing osx-font-smoothing tap-highlight-color";
/// Values that ask for what happens anyway.
const USUAL: &str = "normal none auto 0 0px initial inherit unset ltr mixed solid nowrap view-box";
const GEOMETRY: &str = "x y cx cy r rx ry d width height";
const MOST: usize = 40;

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// Some CSS for a message.
fn quoted(css: &str) -> String {
    let words: String = css.split_whitespace().flat_map(|word| word.chars().chain([' '])).take(60).collect();
    format!("`{}`", words.trim_end())
}

/// The parts of some CSS without its comments, each with the `;`, `{` or `}` that ends it.
fn pieces(css: &str) -> impl Iterator<Item = (String, char)> {
    let mut rest = css.chars().peekable();
    std::iter::from_fn(move || {
        rest.peek()?;
        let (mut piece, mut quote, mut depth) = (String::new(), None, 0_usize);
        while let Some(next) = rest.next() {
            match next {
                '\\' => {
                    piece.extend([next].into_iter().chain(rest.next()));
                    continue;
                }
                _ if quote.is_some() => quote = quote.filter(|quote| *quote != next),
                '/' if depth == 0 && rest.next_if_eq(&'*').is_some() => {
                    while rest.next().is_some_and(|next| next != '*' || rest.next_if_eq(&'/').is_none()) {}
                    continue;
                }
                '"' | '\'' => quote = Some(next),
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                ';' | '{' | '}' if depth == 0 => return Some((piece.trim().into(), next)),
                _ => {}
            }
            piece.push(next);
        }
        Some((piece.trim().into(), ';'))
    })
}

fn is_idle(name: &str) -> bool {
    let name = name.trim_start_matches("-webkit-").trim_start_matches("-moz-").trim_start_matches("-ms-");
    IDLE.split(' ').any(|start| name.starts_with(start))
}

/// What is lost of one property. The size of the `svg` itself is that of the canvas.
fn property(name: &str, value: &str, is_root: bool) -> Option<String> {
    let value = value.split('!').next().unwrap_or_default().trim();
    let turns_off = value == "none" && has("font-kerning font-variant font-variant-ligatures", name);
    Some(match name {
        "font" if value.contains("small-caps") => "the CSS property `font-variant`".into(),
        _ if has(HONOURED, name) || is_idle(name) || is_root && has("width height", name) => return None,
        _ if has(GEOMETRY, name) => "places and sizes that are given in CSS, rather than as attributes".into(),
        _ if has(USUAL, value) && !turns_off => return None,
        "vector-effect" => "`non-scaling-stroke`, so strokes grow with their shapes".into(),
        "transform-box" => "`transform-box`, so transforms turn about the canvas".into(),
        _ => format!("the CSS property {}", quoted(name)),
    })
}

fn declaration(css: &str, is_root: bool) -> Option<String> {
    let (name, value) = css.split_once(':').map(|(name, value)| (name.trim(), value.trim()))?;
    let whole = value.trim_end_matches("important").trim_end().trim_end_matches('!').trim_end();
    if DeclarationTokenizer::from(css).next().is_none_or(|read| read.value != whole) {
        return Some(format!("the CSS {}, and what follows it in its rule", quoted(css)));
    }
    property(name, value, is_root)
}

fn at_rule(css: &str) -> Option<String> {
    let name = css.split(|c: char| !c.is_ascii_alphabetic() && c != '-' && c != '@').next().unwrap_or_default();
    Some(match name {
        "@font-face" | "@charset" | "@namespace" => return None,
        "@import" => "style sheets in other files".into(),
        _ if name.ends_with("keyframes") => "CSS animation, so the picture is still".into(),
        _ => format!("the CSS under {}", quoted(css)),
    })
}

/// Whether a list of selectors finds what it would in a browser. Nothing in a picture is hovered over or focused.
fn is_matched(selectors: &str) -> bool {
    selectors
        .split(',')
        .all(|one| Selector::parse(one.trim()).is_some() && !one.contains(":lang(") && !one.contains(":link"))
}

/// What is lost of a style sheet, or of the `style` of an element.
fn lost(css: &str, owner: Option<Node<'_, '_>>) -> impl Iterator<Item = String> {
    // The selectors of the open rule, and how many blocks are open that are passed over whole.
    let (mut rule, mut skipped) = (None::<(String, bool)>, 0_usize);
    pieces(css).filter_map(move |(piece, end)| {
        if skipped > 0 {
            skipped = skipped + usize::from(end == '{') - usize::from(end == '}');
            return None;
        }
        let is_within = rule.is_some() || owner.is_some();
        if piece.starts_with('@') || end == '{' && is_within {
            skipped = usize::from(end == '{');
            let nested = || Some(format!("the nested CSS rule {}, and what follows it in its rule", quoted(&piece)));
            return if is_within { nested() } else { at_rule(&piece) };
        }
        if end == '{' {
            let is_matched = is_matched(&piece);
            rule = Some((piece, is_matched));
            return None;
        }
        let found = match &rule {
            // A rule that only sets variables is settled elsewhere, whatever its selector.
            Some((selectors, false)) => {
                (piece.contains(':') && !is_idle(&piece)).then(|| format!("the CSS rule for {}", quoted(selectors)))
            }
            Some((selectors, true)) => declaration(&piece, selectors == "svg"),
            None => declaration(&piece, owner.is_some_and(|node| node.parent_element().is_none())),
        };
        rule.take_if(|_| end == '}');
        found
    })
}

pub(super) fn list(xml: &Document<'_>, import: &mut Import) {
    let sheet = style::sheet(xml);
    // HTML and SVG fonts are reported whole.
    let is_drawn = |node: &Node<'_, '_>| {
        !node.has_tag_name("font-face") && node.tag_name().namespace().is_none_or(|space| space.ends_with("/svg"))
    };
    let attributes = xml.descendants().filter(is_drawn).flat_map(|node| node.attributes().map(move |own| (node, own)));
    let inline = attributes.filter(|(_, own)| own.namespace().is_none()).flat_map(|(node, own)| match own.name() {
        "style" => lost(own.value(), Some(node)).take(MOST).collect(),
        name if ["font-", "text-", "glyph-", "unicode-bidi", "vector-", "transform-"]
            .iter()
            .any(|start| name.starts_with(start)) =>
        {
            Vec::from_iter(property(name, own.value(), false))
        }
        _ => Vec::new(),
    });
    let mut seen = HashSet::new();
    let mut all = lost(&sheet, None).chain(inline).filter(|what| seen.insert(what.clone()));
    all.by_ref().take(MOST).for_each(|what| import.leave_out("", &what));
    if all.next().is_some() {
        import.leave_out("", "more CSS than is named here");
    }
}
