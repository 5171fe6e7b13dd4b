//! Telling RenderScript, and finding it in the body of a request.

use document::{Json, Object};
use serde_json::json;

use super::descendants;
use crate::{import::Import, refuse};

/// Keys and types that only RenderScript has, and some that only our own format does.
const THEIRS: &str = "composition track source fill_color x_alignment y_alignment x_anchor y_anchor x_scale y_scale z_rotation \
    animations stroke_color background_color shadow_color font_size_maximum transcript_source path frame_rate";
const OURS: &str = "group stack sequence rect ellipse captions use src fill anchor inset enter exit during fps platform \
    variables background items d when for_each";

pub(crate) fn is_one(json: &Json) -> bool {
    let votes = |words: &str| {
        let words: Vec<_> = words.split_whitespace().collect();
        let said = descendants(json).into_iter().chain([json]).filter_map(Json::as_object).flatten();
        said.filter(|(key, value)| {
            words.contains(&if *key == "type" { value.as_str().unwrap_or_default() } else { key })
        })
        .count()
    };
    let is_request = ["output_format", "template_id", "modifications", "tags"].iter().any(|key| !json[key].is_null());
    is_request
        || json["source"].is_object()
        || json["source"].is_string()
        || json[0]["type"].is_string()
        || votes(THEIRS) > votes(OURS)
}

/// The RenderScript with the request's own options in it, its path, and the modifications.
pub(super) fn unwrap(json: &Json, import: &mut Import) -> crate::Result<(Json, String, Object)> {
    let mut outer = match json {
        Json::Array(_) => Object::from_iter([("elements".into(), json.clone())]),
        _ => json.as_object().cloned().unwrap_or_default(),
    };
    // Automation tools often send an object as text.
    let mut take = |key: &str| match outer.shift_remove(key).unwrap_or_default() {
        Json::String(text) => serde_json::from_str(&text).unwrap_or(text.into()),
        other => other,
    };
    let [source, changes, template, tags] = ["source", "modifications", "template_id", "tags"].map(&mut take);
    let changes = match changes {
        Json::Object(changes) => changes,
        Json::Null => Object::new(),
        _ => return refuse("bad-value", "`modifications` must be an object, such as {\"Title.text\": \"Hello\"}"),
    };
    let (mut root, path) = match source {
        Json::Object(source) => (source, "source"),
        Json::Array(elements) => (Object::from_iter([("elements".into(), elements.into())]), "source"),
        Json::Null if outer.contains_key("elements") || template.is_null() && tags.is_null() && changes.is_empty() => {
            (Object::new(), "")
        }
        Json::Null => {
            let named = match (&template, &tags) {
                (Json::Null, Json::Null) => "has modifications, and no template".into(),
                (Json::Null, _) => format!("only names the templates tagged {tags}, which Creatomate hosts"),
                _ => format!("only names the template {template}, which Creatomate hosts"),
            };
            let advice = "copy the template's JSON from its source editor, and put it here under `source`";
            return refuse("hosted-template", format!("this RenderScript request {named}; {advice}"));
        }
        _ => return refuse("bad-value", "`source` must be a RenderScript object, with `elements`"),
    };
    if !template.is_null() {
        import.leave_out("template_id", "`template_id`; the elements that are given here are used");
    }
    root.extend(outer.into_iter().filter(|(_, value)| !value.is_null()));
    Ok((json!(root), path.into(), changes))
}
