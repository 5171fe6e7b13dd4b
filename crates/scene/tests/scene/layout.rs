use document::{Json, Time};
use frame::Kind;
use serde_json::json;

use crate::{attempt, compile, place};

fn alone(mut element: Json) -> [f64; 4] {
    element["id"] = "it".into();
    place(&compile(json!({ "width": 1000, "height": 500, "elements": [element] })), "it", 0.0)
}

#[test]
fn elements_are_placed_as_the_manual_says() {
    for (element, expected) in [
        (json!({ "type": "path", "d": "M0 0L1 1", "view_box": [0, 0, 1, 1], "inset": 30 }), [30.0, 30.0, 940.0, 440.0]),
        (
            json!({ "type": "rect", "height": 90, "aspect_ratio": "16/9", "rotation": "180deg", "x": 1, "y": 1 }),
            [1.0, 1.0, 160.0, 90.0],
        ),
        (json!({ "type": "rect" }), [0.0, 0.0, 1000.0, 500.0]),
        (
            json!({ "type": "rect", "x": "10%", "y": "10vw", "width": "100% - 20vmin", "height": "2em" }),
            [100.0, 100.0, 900.0, 60.0],
        ),
        (json!({ "type": "ellipse", "width": 100, "anchor": "center" }), [450.0, 200.0, 100.0, 100.0]),
        (
            json!({ "type": "image", "src": "photo", "height": 50, "right": 10, "bottom": 20 }),
            [890.0, 430.0, 100.0, 50.0],
        ),
        (json!({ "type": "rect", "left": 10, "right": 30, "bottom": 0, "height": 5 }), [10.0, 495.0, 960.0, 5.0]),
        (
            json!({ "type": "rect", "inset": [10, 20], "anchor": "top-right", "width": 50, "height": 50 }),
            [930.0, 10.0, 50.0, 50.0],
        ),
        (json!({ "type": "rect", "width": 200, "height": 100, "rotation": 90 }), [50.0, -50.0, 100.0, 200.0]),
        (
            json!({ "type": "rect", "width": 200, "height": 100, "scale": 2, "pivot": "top-left", "translate": ["50%", 0] }),
            [100.0, 0.0, 400.0, 200.0],
        ),
    ] {
        assert_eq!(alone(element.clone()), expected, "{element}");
    }
}

#[test]
fn the_safe_area_follows_the_platform() {
    let safe = |mut root: Json| {
        root["elements"] = json!([{ "type": "group", "elements": [{ "type": "rect", "id": "it", "inset": "safe" }] }]);
        place(&compile(root), "it", 0.0)
    };
    assert_eq!(safe(json!({ "width": 1080, "height": 1920 })), [120.0, 288.0, 768.0, 960.0]);
    assert_eq!(safe(json!({ "platform": "youtube" })), [96.0, 54.0, 1728.0, 972.0]);
}

#[test]
fn a_stack_is_flexbox_and_turns_with_the_canvas() {
    let boxes = |width: u32, height: u32| {
        let scene = compile(json!({ "width": width, "height": height, "elements": [
            { "type": "stack", "padding": 10, "gap": 20, "when": [{ "if": "aspect > 1", "set": { "direction": "row" } }], "elements": [
                { "type": "rect", "id": "a", "grow": 2 }, { "type": "rect", "if": "false" }, { "type": "image", "id": "b", "src": "photo" } ] } ] }));
        [place(&scene, "a", 0.0), place(&scene, "b", 0.0)]
    };
    assert_eq!(boxes(340, 120), [[10.0, 10.0, 200.0, 100.0], [230.0, 10.0, 100.0, 100.0]]);
    assert_eq!(boxes(120, 340), [[10.0, 10.0, 100.0, 200.0], [10.0, 230.0, 100.0, 100.0]]);
}

#[test]
fn a_child_takes_its_share_of_a_stack_that_hugs() {
    let share = |direction: &str, bar: Json| {
        let stack = json!({ "type": "stack", "x": 0, "y": 0, "direction": direction, "elements": [{ "type": "rect", "width": 80, "height": 40 }, bar] });
        place(&compile(json!({ "elements": [stack] })), "it", 0.0)
    };
    assert_eq!(
        share("column", json!({ "type": "rect", "id": "it", "width": "50%", "height": 6 })),
        [0.0, 40.0, 40.0, 6.0]
    );
    assert_eq!(
        share("row", json!({ "type": "rect", "id": "it", "width": 6, "height": "100%" })),
        [80.0, 0.0, 6.0, 40.0]
    );
}

#[test]
fn columns_make_a_grid_of_equal_cells() {
    let photos = json!({ "type": "image", "src": "photo", "for_each": 4 });
    let grid =
        json!({ "type": "stack", "columns": 3, "gap": 10, "elements": [photos, { "type": "rect", "id": "it" }] });
    assert_eq!(
        place(&compile(json!({ "width": 320, "height": 410, "elements": [grid] })), "it", 0.0),
        [110.0, 210.0, 100.0, 200.0]
    );
}

#[test]
fn text_wraps_and_pushes_its_neighbours() {
    // Each letter of this font is 0.6 em wide, so ten fit on a line.
    let below = |text: &str| {
        let scene = compile(
            json!({ "width": 620, "height": 900, "font_family": "JetBrains Mono", "font_size": 100, "line_height": 1.2,
            "elements": [{ "type": "stack", "elements": [{ "type": "text", "text": text }, { "type": "rect", "id": "it", "height": 1 }] }] }),
        );
        place(&scene, "it", 0.0)[1]
    };
    assert_eq!(
        ["aaaa bbbbb", "aaaaa bbbbb", "a\nb\nc", "aaaaaaaaaaaaaaaaaaaaaaaa"].map(below),
        [120.0, 240.0, 360.0, 360.0]
    );
}

#[test]
fn fit_is_the_largest_size_that_breaks_no_word() {
    let size = |lines: u32| {
        let scene = compile(json!({ "width": 600, "height": 2000, "elements": [
            { "type": "text", "text": "aaaaaaaaa bbbbbbbbbb", "font_family": "JetBrains Mono", "font_size": "fit", "max_lines": lines }] }));
        scene.boxes(Time::ZERO)[1].font_size
    };
    assert_eq!([size(1), size(2), size(3)], [50.0, 100.0, 100.0]);
}

#[test]
fn a_placed_label_hugs_its_words() {
    let label = json!({ "type": "text", "text": "abcde", "font_family": "monospace", "font_size": 50, "line_height": 1, "background": "red", "padding": [5, 10], "anchor": "bottom-right" });
    assert_eq!(alone(label), [830.0, 440.0, 170.0, 60.0]);
}

#[test]
fn focus_keeps_the_subject_in_the_crop() {
    let crop = |focus: Json| {
        let scene = compile(
            json!({ "width": 100, "height": 200, "elements": [{ "type": "image", "src": "photo", "focus": focus }] }),
        );
        let frame = scene.frame(Time::ZERO, (100, 200));
        let Kind::Image { crop, .. } = frame.ops()[0].kind() else { panic!("{frame:?}") };
        [crop.x0, crop.x1]
    };
    assert_eq!(
        [Json::Null, json!(["70%", "30%"]), json!("right")].map(crop),
        [[150.0, 250.0], [230.0, 330.0], [300.0, 400.0]]
    );
}

#[test]
fn a_missing_font_or_glyph_is_named() {
    let findings = attempt(json!({ "elements": [{ "type": "text", "text": "Sale 🐳 東" }, { "type": "text", "text": "Żółć Привет →", "font_family": "Antonn" }] })).1;
    assert_eq!(findings.iter().map(|finding| finding.rule).collect::<Vec<_>>(), ["missing-glyph", "missing-font"]);
    assert!(findings[0].message.contains("U+6771"));
}

#[test]
fn a_frame_that_is_the_same_has_the_same_hash() {
    let scene = compile(
        json!({ "elements": [{ "type": "text", "text": "Hello there", "enter": { "preset": "rise", "by": "word" } }] }),
    );
    let hashes = [0.2, 0.3, 2.0, 3.0].map(|seconds| scene.frame(Time::from_seconds(seconds), (640, 360)).hash());
    assert!(hashes[0] != hashes[1] && hashes[1] != hashes[2] && hashes[2] == hashes[3]);
}
