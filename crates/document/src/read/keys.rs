//! What to say about a key that is not known.

use super::{Reader, element_fields};
use crate::{Diagnostic, Json, edit::Operation, model::ElementType};

/// Words that other formats use, and ours for the same thing.
const SYNONYMS: &[(&str, &str)] = &[
    ("align", "text_align"),
    ("align_items", "align"),
    ("animation", "enter"),
    ("animations", "enter"),
    ("background_color", "background"),
    ("border_color", "stroke"),
    ("border_width", "stroke_width"),
    ("children", "elements"),
    ("color", "fill"),
    ("color_overlay", "overlay"),
    ("colors", "stops"),
    ("content", "text"),
    ("corner_radius", "border_radius"),
    ("ease", "easing"),
    ("fill_color", "fill"),
    ("flex_direction", "direction"),
    ("font", "font_family"),
    ("frame_rate", "fps"),
    ("justify_content", "justify"),
    ("layers", "elements"),
    ("name", "preset"),
    ("object_fit", "fit"),
    ("path", "d"),
    ("path", "src"),
    ("radius", "border_radius"),
    ("rotate", "rotation"),
    ("rotate_x", "rotation_x"),
    ("rotate_y", "rotation_y"),
    ("size", "font_size"),
    ("source", "src"),
    ("start", "time"),
    ("stroke_color", "stroke"),
    ("type", "preset"),
    ("url", "src"),
    ("version", "reelwright"),
    ("weight", "font_weight"),
];

impl Reader<'_> {
    /// Reports the key that the path ends in.
    pub(super) fn unknown_key(&mut self, key: &str, json: &Json, known: &[&str]) {
        let fold = |word: &str| word.to_lowercase().replace(['_', '-'], "");
        let synonym = SYNONYMS.iter().find(|(theirs, ours)| fold(theirs) == fold(key) && known.contains(ours));
        let has_it = |kind: &&ElementType| element_fields(**kind).iter().any(|field| field.name == key);
        let owners: Vec<_> = ElementType::ALL.iter().filter(has_it).map(|kind| kind.word()).collect();
        let within = self.path[..self.path.len() - key.len()].get(self.element_at..).unwrap_or_default();
        let within = within.trim_start_matches('.');
        let misplaced = within.is_empty() && !owners.is_empty();
        let near =
            synonym.map(|pair| pair.1).or_else(|| expr::nearest(key, known.iter().copied()).filter(|_| !misplaced));

        let advice = match near {
            Some(near) => format!("did you mean `{near}`?"),
            None if misplaced => format!("it belongs on an element of type {}", owners.join(", ")),
            None if known.len() <= 16 => format!("the keys here are {}", known.join(", ")),
            None => "`docs` lists the keys of each type".into(),
        };
        let mut finding = Diagnostic::error("unknown-key", self.path.clone(), format!("unknown key `{key}`; {advice}"));
        if let Some(near) = near.filter(|_| !key.contains(['.', '['])) {
            let set = [(format!("{within}{key}"), Json::Null), (format!("{within}{near}"), json.clone())];
            let holder = Some(&self.path[..self.element_at]).filter(|path| !path.is_empty());
            finding.fix.push(Operation::update(holder.unwrap_or("root"), set));
        }
        self.report(finding);
    }
}
