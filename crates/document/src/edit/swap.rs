//! Replacing a colour, a font or a phrase everywhere.

use std::collections::HashSet;

use peniko::Color;
use serde::{Deserialize, Serialize};

use super::pointer;
use crate::{Document, Inputs, Json, read, value::parse_color};

/// What a `replace` looks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Swap {
    /// A colour, however it is written, and whatever its opacity.
    Color,
    /// A font family.
    Font,
    /// Words on the screen.
    Text,
}

/// What a string is, going by the keys above it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Is(Swap),
    /// A variable's value, which is known only by its looks.
    Data,
    Other,
}

impl Role {
    fn under(self, key: &str, holder: &serde_json::Map<String, Json>) -> Self {
        let declared = holder.get("type").and_then(Json::as_str).map(|kind| kind.trim_end_matches("[]"));
        match (self, key) {
            (Self::Data, "default") if declared == Some("color") => Self::Is(Swap::Color),
            (Self::Data, "type" | "column" | "description") if declared.is_some() => Self::Other,
            (Self::Data, _) | (_, "variables" | "for_each") => Self::Data,
            (_, "fill" | "stroke" | "background" | "highlight" | "color" | "stops") => Self::Is(Swap::Color),
            (_, "font_family") => Self::Is(Swap::Font),
            (_, "text") => Self::Is(Swap::Text),
            (_, "value" | "keyframes" | "expr") => self,
            _ => Self::Other,
        }
    }
}

fn visit(json: &mut Json, role: Role, change: &mut dyn FnMut(&mut String, Role)) {
    match json {
        Json::String(text) => change(text, role),
        Json::Array(items) => items.iter_mut().for_each(|item| visit(item, role, change)),
        Json::Object(object) => {
            let roles: Vec<_> =
                object.keys().map(|key| key.split('.').fold(role, |role, key| role.under(key, object))).collect();
            object.values_mut().zip(roles).for_each(|(value, role)| visit(value, role, change));
        }
        _ => {}
    }
}

impl Document {
    pub(super) fn swap(
        &mut self,
        within: &str,
        find: &str,
        with: &str,
        kind: Option<Swap>,
    ) -> Result<Vec<String>, String> {
        // The document is read only if there are variables to tell from the names of files.
        let mut has_data = false;
        visit(pointer::get(&mut self.0, within)?, Role::Other, &mut |_, role| has_data |= role == Role::Data);
        let composition = has_data.then(|| read(self, &Inputs::default()).0);
        let files: HashSet<_> = composition.iter().flat_map(|all| all.sources()).map(|(src, ..)| src).collect();
        let json = pointer::get(&mut self.0, within)?;
        for kind in kind.map_or(vec![Swap::Color, Swap::Font, Swap::Text], |kind| vec![kind]) {
            let mut count = 0;
            visit(json, Role::Other, &mut |text, role| {
                let is_data = role == Role::Data
                    && !files.contains(text.as_str())
                    && !["icon:", "art:"].iter().any(|kind| text.starts_with(kind));
                if role != Role::Is(kind) && !is_data || find.is_empty() {
                    return;
                }
                let changed = match kind {
                    // Among other words, "red" is not a colour.
                    Swap::Color if is_data && parse_color(text).is_none() && !text.contains("-gradient(") => None,
                    Swap::Color => parse_color(find).and_then(|find| recolour(text, find, with)),
                    Swap::Font => refont(text, find, with),
                    Swap::Text => reword(text, find, with, is_data),
                };
                count += usize::from(changed.is_some());
                *text = changed.unwrap_or_else(|| text.clone());
            });
            if count > 0 {
                let (kind, places) = (format!("{kind:?}").to_lowercase(), if count == 1 { "place" } else { "places" });
                return Ok(vec![format!("replaced the {kind} `{find}` in {count} {places}")]);
            }
        }
        Err(format!(
            "no colour, font or phrase `{find}` is written there; to change a default, `set` `fill` or `font_family` on the root"
        ))
    }
}

fn recolour(text: &str, find: Color, with: &str) -> Option<String> {
    let is_word = |c: char| c.is_alphanumeric() || "#_-.".contains(c);
    let (mut result, mut rest, mut changed) = (String::new(), text, false);
    while let Some(start) = rest.find(is_word) {
        result += &rest[..start];
        rest = &rest[start..];
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let call = rest
            .find(')')
            .map(|end| end + 1)
            .filter(|end| rest[word..].starts_with('(') && parse_color(&rest[..*end]).is_some());
        let (token, after) = rest.split_at(call.unwrap_or(word));
        // Inside `{{ }}` a bare word is a variable's name.
        let is_name = result.matches("{{").count() > result.matches("}}").count() && !result.ends_with(['\'', '"']);
        let (wanted, opaque) = (find.to_rgba8(), |color: Color| color.with_alpha(1.0).to_rgba8());
        match parse_color(token)
            .filter(|color| !is_name && opaque(*color) == opaque(find))
            .map(|color| color.to_rgba8())
        {
            Some(color) if color == wanted => (result, changed) = (result + with, true),
            Some(color)
                if wanted.a == 255
                    && token != "transparent"
                    && token != "none"
                    && let Some(new) = parse_color(with) =>
            {
                let alpha = f32::from(color.a) / 255.0;
                (result, changed) = (format!("{result}{:x}", new.multiply_alpha(alpha).to_rgba8()), true);
            }
            _ => result += token,
        }
        rest = after;
    }
    changed.then(|| result + rest)
}

fn refont(text: &str, find: &str, with: &str) -> Option<String> {
    let matches = |family: &str| family.trim().trim_matches(['"', '\'']).eq_ignore_ascii_case(find.trim());
    let families = text.split(',').map(|family| if matches(family) { with } else { family.trim() });
    text.split(',').any(matches).then(|| families.collect::<Vec<_>>().join(", "))
}

/// Replaces whole words outside `{{ }}`, so that "cat" leaves "category" and `{{cat}}` alone.
fn reword(text: &str, find: &str, with: &str, is_data: bool) -> Option<String> {
    // Scripts that have no case are also the ones that may have no spaces between words.
    let joins = |a: Option<char>, b: Option<char>| {
        [a, b].iter().all(|c| c.is_some_and(|c| c.is_lowercase() || c.is_uppercase() || c.is_ascii_digit()))
    };
    let (mut result, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(find) {
        let (before, after) = (&text[..at], &text[at + find.len()..]);
        let in_template = !is_data && before.rfind("{{") > before.rfind("}}");
        if !in_template
            && !joins(before.chars().last(), find.chars().next())
            && !joins(find.chars().last(), after.chars().next())
        {
            result += &text[done..at];
            result += with;
            done = at + find.len();
        }
    }
    (done > 0).then(|| result + &text[done..])
}
