//! Filters, projections and presets, against arithmetic.

use document::Json;
use serde_json::json;

use crate::{Desk, assert_color};

const WHITE: fn([u8; 3]) -> bool = |[r, ..]| r > 127;

fn square(keys: Json) -> Json {
    let mut square = json!({ "type": "rect", "width": 100, "height": 100, "anchor": "center", "fill": "white" });
    square.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    json!([square])
}

#[track_caller]
fn assert_near(found: [usize; 4], expected: [usize; 4]) {
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{found:?} is not {expected:?}");
}

#[test]
fn filters_follow_the_matrices_of_css() {
    let desk = Desk::new();
    for (keys, expected) in [
        (json!({ "filter": "grayscale(100%)" }), [118; 3]),
        (json!({ "filter": "sepia(1)" }), [165, 147, 114]),
        (json!({ "filter": "hue-rotate(180deg)" }), [35, 135, 185]),
        (json!({ "filter": "saturate(2)" }), [255, 82, 0]),
        (json!({ "filter": "invert(1) brightness(0.5)" }), [28, 78, 103]),
        (json!({ "filter": { "brightness": 0.5, "invert": 1 } }), [155, 205, 230]),
        (json!({ "filter": { "contrast": [{ "time": 0, "value": 1 }, { "time": 2, "value": 2 }] } }), [236, 86, 11]),
        (json!({ "overlay": "#0000ff80" }), [100, 50, 153]),
        (json!({ "overlay": "linear-gradient(#0000ff80, #0000ff80)" }), [100, 50, 153]),
    ] {
        let mut elements = square(keys);
        (elements[0]["fill"], elements[0]["border_radius"]) = ("rgb(200, 100, 50)".into(), "50%".into());
        let picture = desk.still((100, 100), elements, 1.0);
        assert_color(picture.at(50, 50), expected);
        assert_color(picture.at(3, 3), [0; 3]);
    }
}

#[test]
fn a_turned_square_is_seen_in_perspective() {
    let desk = Desk::new();
    // Its sides are 43.3 px nearer and further than the 200 px that it is seen from, so 1.276 and 0.822 times as large.
    let picture = desk.still((200, 200), square(json!({ "rotation_y": 60 })), 0.0);
    assert_near(picture.bounds(WHITE), [68, 36, 121, 164]);
    assert!(WHITE(picture.at(119, 61)) && !WHITE(picture.at(119, 56)));
    assert_near(desk.still((200, 200), square(json!({ "rotation_x": 60 })), 0.0).bounds(WHITE), [36, 79, 164, 132]);
    assert_eq!(
        desk.still((200, 200), square(json!({ "rotation_y": 120, "backface_visibility": "hidden" })), 0.0)
            .count([0; 3]),
        40_000
    );
}

#[test]
fn warps_move_their_points_and_tiles_repeat() {
    let desk = Desk::new();
    let marked = |warp: Json| {
        let dot = json!({ "type": "ellipse", "width": 8, "anchor": "center", "fill": "red" });
        let picture = desk.still((200, 200), json!([{ "type": "group", "width": 100, "height": 100, "background": "blue", "warp": warp, "elements": [dot] }]), 0.0);
        let [left, top, right, bottom] = picture.bounds(WHITE);
        (picture.bounds(|[.., b]| b > 127), [left + right, top + bottom].map(|sum| sum / 2))
    };
    // In perspective the middle goes to where the diagonals cross: a third of the way down this trapezium.
    let (bounds, [x, y]) = marked(json!([[[60, 20], [140, 20]], [[20, 170], [180, 170]]]));
    assert_near(bounds, [20, 20, 180, 170]);
    assert!(x == 100 && y.abs_diff(70) <= 1, "{x} {y}");
    let (bounds, [x, y]) =
        marked(json!([[[0, 0], [50, 0], [100, 0]], [[0, 50], [65, 40], [100, 50]], [[0, 100], [50, 130], [100, 100]]]));
    assert_near(bounds, [0, 0, 100, 130]);
    assert!(x.abs_diff(65) <= 1 && y.abs_diff(40) <= 1, "{x} {y}");

    let tile = json!({ "type": "group", "x": 45, "y": 45, "width": 20, "height": 10, "tile": true, "elements": [{ "type": "rect", "width": 5, "height": 5 }] });
    let picture =
        desk.still((200, 200), json!([{ "type": "group", "width": 100, "height": 100, "elements": [tile] }]), 0.0);
    assert_eq!((picture.count([255; 3]), picture.bounds(WHITE)), (5 * 10 * 25, [5, 5, 90, 100]));
}

#[test]
fn paths_of_different_commands_morph_and_round() {
    let desk = Desk::new();
    let d = json!([{ "time": 0, "value": "M0 0H40V40H0Z" }, { "time": 2, "value": "M0 0C20 0 60 0 80 0L80 80Q40 80 0 80Z" }]);
    assert_eq!(desk.still((100, 100), json!([{ "type": "path", "d": d }]), 1.0).count([255; 3]), 60 * 60);
    let disc = desk.still(
        (100, 50),
        json!([{ "type": "path", "d": "M0 0H100V100H0Z", "stretch": true, "border_radius": 25 }]),
        0.0,
    );
    let area = disc.rgb.iter().map(|pixel| f64::from(pixel[0]) / 255.0).sum::<f64>();
    assert!((area - 2500.0 - 625.0 * std::f64::consts::PI).abs() < 30.0, "{area}");
}

#[test]
fn every_preset_runs_from_nothing_to_rest() {
    let (desk, catalogue) = (Desk::new(), document::presets::catalogue());
    let frames = |element: Json| {
        desk.render(
            &json!({ "width": 96, "height": 64, "fps": 10, "background": "black", "elements": [element] }),
            "%d.png",
        );
        desk.frames("%d.png").into_iter().map(|frame| frame.rgb).collect::<Vec<_>>()
    };
    let scene =
        |fill: &str| json!({ "type": "rect", "fill": format!("linear-gradient(45deg, {fill}, white)"), "duration": 2 });
    let [before, after] = ["red", "blue"].map(|fill| frames(scene(fill)).remove(0));
    for preset in catalogue.transition.iter().filter(|preset| preset.name != "cut") {
        let shown = frames(
            json!({ "type": "sequence", "transition": { "preset": preset.name, "duration": 1 }, "elements": [scene("red"), scene("blue")] }),
        );
        let differs = |frame: usize, other: &[[u8; 3]]| {
            shown[frame].as_flattened().iter().zip(other.as_flattened()).any(|(a, b)| a.abs_diff(*b) > 8)
        };
        assert_eq!(
            [differs(10, &before), differs(16, &before), differs(14, &after), differs(20, &after)],
            [false, true, true, false],
            "{}",
            preset.name
        );
    }
    for preset in catalogue.enter.iter().filter(|preset| preset.name != "count") {
        let enter = json!({ "preset": preset.name, "duration": 1, "overlap": 0.5 });
        let shown = frames(
            json!({ "type": "text", "text": "Hello", "font_size": 30, "anchor": "center", "duration": 4, "enter": enter }),
        );
        assert!(
            shown[0].iter().all(|pixel| *pixel == [0; 3]) && shown[3] != shown[39] && shown[31] == shown[39],
            "{}",
            preset.name
        );
    }
}

#[test]
fn a_blend_goes_on_through_a_transition_and_an_entrance() {
    let desk = Desk::new();
    let tint = |fill: &str| json!({ "type": "rect", "fill": fill, "blend_mode": "multiply", "duration": 2 });
    let crossing = json!({ "type": "sequence", "transition": { "preset": "wipe", "duration": 1 }, "elements": [tint("red"), tint("blue")] });
    let picture = desk.still((40, 8), json!([{ "type": "rect", "fill": "#808080" }, crossing]), 1.5);
    assert_eq!([picture.at(5, 4), picture.at(35, 4)], [[0, 0, 128], [128, 0, 0]]);
    let arriving = json!({ "type": "group", "enter": { "preset": "fade", "duration": 1, "easing": "linear" }, "elements": [tint("red")] });
    assert_color(
        desk.still((8, 8), json!([{ "type": "rect", "fill": "#808080" }, arriving]), 0.5).at(4, 4),
        [128, 64, 64],
    );
}
