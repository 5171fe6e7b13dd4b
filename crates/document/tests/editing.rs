//! What operations do to a document's JSON.

use reelwright_document::{Document, Json, edit};
use serde_json::json;

fn edited(source: Json, operations: Json) -> Result<Json, String> {
    let operations: Vec<edit::Operation> = serde_json::from_value(operations).unwrap();
    let result =
        edit::apply(&Document::new(source).unwrap(), &operations, &|_, _, key| (key == "duration").then_some(3.0));
    result.map(|(document, _)| document.json().clone()).map_err(|fault| fault.to_string())
}

fn one(element: Json, operation: Json) -> Json {
    let mut result = edited(json!({ "elements": [element] }), json!([operation])).unwrap()["elements"][0].take();
    result.as_object_mut().unwrap().retain(|key, _| key != "id" && key != "type");
    result
}

fn ids(json: &Json) -> String {
    let each = json["elements"].as_array().into_iter().flatten().map(|child| match ids(child) {
        inner if inner.is_empty() => child["id"].as_str().unwrap().to_owned(),
        inner => format!("{}({inner})", child["id"].as_str().unwrap()),
    });
    each.collect::<Vec<_>>().join(" ")
}

#[test]
fn set_merges_takes_dot_paths_and_unsets() {
    let element = json!({ "type": "rect", "id": "a", "x": 1, "enter": "rise", "shadow": { "x": 1, "y": 2 }, "scale": [{ "time": 0, "value": 1 }], "end": 2 });
    let set =
        json!({ "x": null, "enter.delay": 1, "shadow": { "y": null, "blur": 3 }, "scale.0.value": 2, "duration": 4 });
    assert_eq!(
        one(element, json!({ "op": "update", "id": "a", "set": set })),
        json!({ "enter": { "preset": "rise", "delay": 1 }, "shadow": { "x": 1, "blur": 3 }, "scale": [{ "time": 0, "value": 2 }], "duration": 4 })
    );
}

#[test]
fn adjust_adds_to_whatever_is_written() {
    let element = json!({ "type": "rect", "id": "a", "x": "10%", "y": 5, "time": "b.end", "width": "{{w}}", "rotation": [{ "time": 0, "value": 1 }] });
    let adjust =
        json!({ "x": "5%", "y": "2vmin", "time": -0.5, "width": 10, "rotation": 9, "duration": 2, "opacity": -0.25 });
    assert_eq!(
        one(element, json!({ "op": "update", "id": "a", "adjust": adjust })),
        json!({ "x": "15%", "y": "5 + 2vmin", "time": "b.end - 0.5", "width": "{{(w) + 10}}", "rotation": [{ "time": 0, "value": 10 }], "duration": 5, "opacity": 0.75 })
    );
}

#[test]
fn adjust_moves_what_is_anchored_and_lengthens_a_preset() {
    let element = json!({ "type": "rect", "id": "a", "anchor": "center", "enter": "rise" });
    let result =
        one(element, json!({ "op": "update", "id": "a", "adjust": { "y": -20, "x": "2vmin", "enter.duration": 0.5 } }));
    assert_eq!(
        [&result["translate"], &result["enter"]],
        [&json!(["2vmin", -20]), &json!({ "preset": "rise", "duration": 1.2 })]
    );
}

#[test]
fn elements_are_added_moved_and_deleted() {
    let source = json!({ "elements": [{ "type": "rect", "id": "a" }, { "type": "group", "id": "g", "elements": [{ "type": "rect", "id": "b" }] }, { "type": "rect", "id": "c" }] });
    for (operation, expected) in [
        (json!({ "op": "add", "element": { "type": "text" } }), "a g(b) c text1"),
        (json!({ "op": "add", "before": "b", "element": { "type": "rect" } }), "a g(rect1 b) c"),
        (json!({ "op": "move", "id": "a", "parent": "g" }), "g(b a) c"),
        (json!({ "op": "move", "id": "a", "index": 1 }), "g(b) a c"),
        (json!({ "op": "move", "id": "b", "after": "c" }), "a g c b"),
        (json!({ "op": "delete", "id": "g" }), "a c"),
        (json!({ "op": "replace", "id": "g", "element": { "type": "ellipse" } }), "a g c"),
    ] {
        assert_eq!(ids(&edited(source.clone(), json!([operation])).unwrap()), expected, "{operation}");
    }
    for (operation, cause) in [
        (json!({ "op": "move", "id": "g", "parent": "g" }), "into itself"),
        (json!({ "op": "add", "parent": "a", "element": {} }), "has children"),
        (json!({ "op": "delete", "id": "root" }), "cannot be deleted"),
        (json!({ "op": "delete", "id": "a", "set": {} }), "not `set`"),
        (json!({ "op": "update", "id": "zz", "set": {} }), "no element has the id"),
    ] {
        let fault = edited(source.clone(), json!([operation])).unwrap_err();
        assert!(fault.contains(cause) && fault.contains("operations[0]"), "{fault}");
    }
}

#[test]
fn replace_finds_a_colour_however_it_is_written() {
    let source = json!({ "variables": { "accent": "#F00", "line": "red wine" }, "background": "linear-gradient(rgb(255, 0, 0), #ff000080 50%, blue)",
        "elements": [{ "type": "text", "text": "red", "fill": [{ "time": 0, "value": "red" }], "stroke": "{{red}}" }] });
    let result = edited(source, json!([{ "op": "replace", "find": "#ff0000", "with": "#008080" }])).unwrap();
    assert_eq!(result["variables"], json!({ "accent": "#008080", "line": "red wine" }));
    assert_eq!(result["background"], "linear-gradient(#008080, #00808080 50%, blue)");
    let text = &result["elements"][0];
    assert_eq!([&text["text"], &text["fill"][0]["value"], &text["stroke"]], ["red", "#008080", "{{red}}"]);
}

#[test]
fn replace_finds_fonts_and_whole_words() {
    let element = json!({ "type": "text", "text": "cat category {{cat}} cat.", "font_family": "'anton', serif" });
    assert_eq!(
        one(element.clone(), json!({ "op": "replace", "find": "cat", "with": "dog" }))["text"],
        "dog category {{cat}} dog."
    );
    assert_eq!(
        one(element, json!({ "op": "replace", "find": "Anton", "with": "Caveat" }))["font_family"],
        "Caveat, serif"
    );
}

#[test]
fn a_new_value_keeps_a_variables_declaration() {
    let source = json!({ "variables": { "price": { "type": "number", "min": 1, "default": 5 } } });
    let result =
        edited(source, json!([{ "op": "update", "id": "root", "set": { "variables": { "price": 9 } } }])).unwrap();
    assert_eq!(result["variables"]["price"], json!({ "type": "number", "min": 1, "default": 9 }));
}

#[test]
fn moves_lose_nothing() {
    let mut random = fastrand::Rng::with_seed(2);
    let groups: Vec<_> = (0..8).map(|index| json!({ "type": "group", "id": format!("g{index}") })).collect();
    let mut source = json!({ "elements": groups });
    for _ in 0..400 {
        let (key, [id, other]) =
            (["parent", "before", "after"][random.usize(..3)], [(); 2].map(|()| format!("g{}", random.usize(..8))));
        source = edited(source.clone(), json!([{ "op": "move", "id": id, key: other }])).unwrap_or(source);
        assert!((0..8).all(|index| ids(&source).matches(&format!("g{index}")).count() == 1), "{}", ids(&source));
    }
}
