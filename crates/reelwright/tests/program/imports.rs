//! Files of other formats, added into a document.

use document::Json;
use serde_json::json;

use crate::{Desk, assert_color};

/// 20 by 10, with its left half in a colour that is a slot, drawn through a composition.
fn lottie(color: [u8; 3]) -> Json {
    let shapes = json!([{ "ty": "rc", "p": { "k": [5, 5] }, "s": { "k": [10, 10] } }, { "ty": "fl", "c": { "k": color, "sid": "accent" } }]);
    let layers = json!([{ "ty": 3, "nm": "title", "ind": 1, "ip": 0, "op": 10 }, { "ty": 4, "nm": "half", "parent": 1, "ip": 0, "op": 10, "shapes": shapes }]);
    json!({ "fr": 10, "ip": 0, "op": 10, "w": 20, "h": 10, "assets": [{ "id": "a", "layers": layers }],
        "layers": [{ "ty": 0, "refId": "a", "ip": 0, "op": 10 }, { "ty": 13, "ip": 0, "op": 10 }] })
}

fn edit(desk: &Desk, operations: Json) -> Json {
    desk.call("edit_document", json!({ "document_id": "d", "operations": operations }))
}

fn still(desk: &Desk, seconds: f64) -> crate::Image {
    let source = desk.call("get_document", json!({ "document_id": "d", "view": "source" }))["source"].take();
    desk.render(&source, &format!("out.png --time {seconds}"));
    desk.frames("out.png").remove(0)
}

#[test]
fn imports_are_fitted_and_their_names_do_not_clash() {
    let desk = Desk::new();
    desk.write("my logo.json", lottie([1, 0, 0]));
    desk.write("other.json", lottie([0, 1, 0]));
    let own = json!({ "type": "rect", "id": "title", "y": 150, "fill": "{{accent}}" });
    let source =
        json!({ "width": 200, "height": 200, "duration": 3, "variables": { "accent": "white" }, "elements": [own] });
    desk.call("create_document", json!({ "name": "d", "source": source }));
    let import = |file: &str, y: u32| json!({ "type": "import", "file": file, "x": 0, "y": y, "width": 100 });
    let mut looping = import("my logo.json", 100);
    (looping["loop"], looping["variables"]) = (true.into(), json!({ "accent": "blue" }));
    let elements = [import("my logo.json", 0), import("other.json", 50), looping];
    let result = edit(&desk, elements.iter().map(|element| json!({ "op": "add", "element": element })).collect());
    assert!(result["new_findings"].to_string().contains("left out: cameras"), "{result}");

    let (early, late) = (still(&desk, 0.5), still(&desk, 2.5));
    for (y, color) in [(25, [255, 0, 0]), (75, [0, 255, 0]), (125, [0, 0, 255]), (175, [255; 3])] {
        assert_color(early.at(45, y), color);
    }
    assert_eq!(early.bounds(|[red, green, _]| red > 200 && green < 50)[2..], [50, 50]);
    assert_eq!([late.at(45, 25), late.at(45, 125)], [[0; 3], [0, 0, 255]]);
    edit(
        &desk,
        json!([{ "op": "update", "id": "my_logo", "set": { "width": 200 } }, { "op": "delete", "id": "other" }]),
    );
    assert_color(still(&desk, 0.5).at(95, 95), [255, 0, 0]);
}

#[test]
fn an_imported_document_keeps_its_own_units_times_and_files() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("parts")).unwrap();
    desk.ffmpeg("-f lavfi -i color=lime:s=8x8 -frames:v 1 parts/green.png");
    let first = json!({ "type": "rect", "id": "a", "end": "cut", "width": "50vw", "fill": "red" });
    let second = json!({ "type": "image", "id": "b", "time": "a.end+0.5", "src": "green.png" });
    desk.write(
        "parts/card.json",
        json!({ "width": 40, "height": 40, "duration": 3, "markers": { "cut": 1 }, "elements": [first, second] }),
    );
    let own = json!({ "type": "group", "id": "a", "end": "cut" });
    let source = json!({ "width": 100, "height": 100, "markers": { "cut": 9 }, "elements": [own] });
    desk.call("create_document", json!({ "name": "d", "source": source }));
    edit(&desk, json!([{ "op": "add", "element": { "type": "import", "file": "parts/card.json", "time": 2 } }]));
    let seen = [2.9, 3.2, 3.6].map(|seconds| still(&desk, seconds)).map(|image| [image.at(45, 50), image.at(55, 50)]);
    for (found, expected) in
        seen.concat().into_iter().zip([[255, 0, 0], [0; 3], [0; 3], [0; 3], [0, 255, 0], [0, 255, 0]])
    {
        assert_color(found, expected);
    }
}

#[test]
fn a_drawing_is_fitted_to_another_size() {
    let desk = Desk::new();
    desk.write("a.json", lottie([1, 0, 0]));
    // What lies outside the drawing stays unseen.
    desk.write("a.svg", r#"<svg viewBox="0 0 20 10"><rect y="-9" width="10" height="30" fill="red"/></svg>"#);
    let red = |[red, ..]: [u8; 3]| red > 127;
    for (shape, expected) in [("--size 100x100", [0, 25, 50, 75]), ("--platform reels", [0, 690, 540, 1230])] {
        for file in ["a.json", "a.svg"] {
            desk.run(&format!("render {file} -o out.png --time 0 {shape}"));
            assert_eq!(desk.frames("out.png")[0].bounds(red), expected, "{file} {shape}");
        }
    }
    // A document that has been given another size is added as it looks.
    let half = json!({ "type": "rect", "width": "50vw", "fill": "red" });
    desk.write("b.json", json!({ "width": 50, "height": 50, "view_box": [0, 0, 20, 10], "elements": [half] }));
    desk.call("create_document", json!({ "name": "d", "source": { "width": 100, "height": 100, "elements": [] } }));
    edit(&desk, json!([{ "op": "add", "element": { "type": "import", "file": "b.json", "width": 100 } }]));
    assert_eq!(still(&desk, 0.0).bounds(red), [0, 25, 50, 75]);
}

#[test]
fn a_3d_layer_turns_about_z_before_x() {
    let desk = Desk::new();
    let shapes =
        json!([{ "ty": "rc", "p": { "k": [20, 0] }, "s": { "k": [40, 20] } }, { "ty": "fl", "c": { "k": [1, 0, 0] } }]);
    let turns = json!({ "p": { "k": [50, 50] }, "r": { "k": 0 }, "rx": { "k": 60 }, "rz": { "k": 90 } });
    let layers = json!([{ "ty": 4, "ddd": 1, "ip": 0, "op": 10, "ks": turns, "shapes": shapes }]);
    desk.write("a.json", json!({ "fr": 10, "ip": 0, "op": 10, "w": 100, "h": 100, "layers": layers }));
    desk.run("render a.json -o out.png --time 0");
    // The bar points down, and is then half as long.
    assert_eq!(desk.frames("out.png")[0].bounds(|[red, ..]| red > 127), [40, 50, 60, 70]);
}
