//! The manual is true, and can be searched.

use document::{Diagnostic, Document, Inputs, Json};
use serde_json::json;

use crate::{Desk, repository};

#[test]
fn the_reference_is_up_to_date() {
    let (path, reference) = (repository().join("docs/reference.md"), studio::manual::reference());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &reference).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).is_ok_and(|written| written == reference),
        "run UPDATE_DOCS=1 cargo test manual"
    );
}

#[test]
fn the_json_in_the_manual_is_valid() {
    let pages: Vec<_> = studio::manual::topics().into_iter().filter_map(studio::manual::page).collect();
    let blocks: Vec<Json> = pages
        .iter()
        .flat_map(|page| page.split("```json").skip(1))
        .map(|block| block.split("```").next().unwrap().parse().unwrap())
        .collect();
    assert!(blocks.len() > 8);
    for request in blocks.iter().filter(|block| !block["recipe"].is_null()) {
        assert_eq!(Desk::new().call("compose", request.clone())["findings"], json!([]));
    }
    for block in blocks.into_iter().filter(|block| block["operations"].is_null() && block["recipe"].is_null()) {
        let source = if block["type"].is_null() {
            block
        } else {
            json!({ "variables": { "rows": [{ "name": "a", "stock": 1 }] }, "elements": [block] })
        };
        let findings = document::read(&Document::new(source).unwrap(), &Inputs::default()).1;
        assert!(!findings.iter().any(Diagnostic::is_structural), "{findings:?}");
    }
}

#[test]
fn the_guide_names_every_preset_and_font() {
    let (guide, presets) = (studio::manual::page("guide").unwrap().replace("\n ", ""), document::presets::catalogue());
    for presets in [&presets.enter, &presets.during, &presets.transition] {
        let names = presets.iter().map(|preset| preset.name.as_str()).collect::<Vec<_>>().join(", ");
        assert!(guide.contains(&names), "{names}");
    }
    assert!(studio::manual::page("fonts").unwrap().split('`').skip(1).step_by(2).all(|family| guide.contains(family)));
}

#[test]
fn keys_presets_and_icons_can_be_found() {
    let desk = Desk::new();
    for (arguments, expected) in [
        (json!({}), "# Guide"),
        (json!({ "lookup": "captions" }), "`max_words`"),
        (json!({ "lookup": "whip" }), "motion blur"),
        (json!({ "query": "lightning icon" }), "zap"),
        (json!({ "query": "seamless loop" }), "Seamless loops"),
    ] {
        let text = desk.call("docs", arguments)["text"].to_string();
        assert!(text.contains(expected), "{text}");
    }
}
