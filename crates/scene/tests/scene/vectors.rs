//! Modifiers, motion paths, tints and loose letters, judged by the pixels that they cover.

use std::f64::consts::PI;

use document::{Diagnostic, Json, Time, schema};
use fastrand::Rng;
use frame::Picture;
use serde_json::json;

use crate::{attempt, compile, place};

const SIDE: u32 = 200;

fn document(element: Json) -> Json {
    json!({ "width": SIDE, "height": SIDE, "duration": 4, "elements": [element] })
}

fn paint(element: Json, seconds: f64) -> Picture {
    let mut painter = paint::Painter::default();
    painter.paint(&compile(document(element)).frame(Time::from_seconds(seconds), (SIDE, SIDE)), &Default::default());
    painter.into_picture()
}

fn area(picture: &Picture) -> f64 {
    picture.data.as_chunks::<4>().0.iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum()
}

/// The left, top, right and bottom of what is drawn.
fn bounds(picture: &Picture) -> [u32; 4] {
    let inked = (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE)).filter(|(x, y)| picture.pixel(*x, *y)[3] > 127);
    inked.fold([SIDE, SIDE, 0, 0], |[a, b, c, d], (x, y)| [a.min(x), b.min(y), c.max(x + 1), d.max(y + 1)])
}

fn filled(items: &[Json]) -> Picture {
    paint(json!({ "type": "shape", "items": ([&[json!({ "type": "fill" })], items].concat()) }), 0.0)
}

fn square(x: u32, y: u32, side: u32) -> Json {
    json!({ "type": "rect", "center": [x, y], "size": [side, side] })
}

#[track_caller]
fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected}");
}

#[test]
fn merges_cover_what_sets_do() {
    // They share 20 by 20.
    let merged = |merge: Json| area(&filled(&[merge, square(60, 60, 60), square(90, 90, 40)]));
    for (mode, expected) in [("union", 4800.0), ("subtract", 3200.0), ("intersect", 400.0), ("exclude", 4400.0)] {
        assert_near(merged(json!({ "type": "merge", "mode": mode })), expected, 1.0);
    }
    assert_near(merged(json!({ "type": "merge", "mode": "subtract", "reverse": true })), 1200.0, 1.0);
    // A stroke goes round the union alone: its edge is 320 long.
    let items =
        json!([{ "type": "stroke", "stroke_width": 2 }, { "type": "merge" }, square(60, 60, 60), square(90, 90, 40)]);
    assert_near(area(&paint(json!({ "type": "shape", "items": items }), 0.0)), 640.0, 1.0);
}

#[test]
fn a_union_and_an_intersection_add_up_to_their_parts() {
    for seed in 0..20 {
        let mut random = Rng::with_seed(seed);
        let [a, b] = ["star", "ellipse"].map(|kind| {
            let path = match kind {
                "star" => json!({ "type": kind, "center": [0, 0], "radius": random.u32(30..60), "inner_radius": 20, "roundness": random.f64() }),
                _ => json!({ "type": kind, "center": [0, 0], "size": [random.u32(20..120), 60], "reverse": random.bool() }),
            };
            json!({ "type": "group", "translate": [random.u32(70..130), 100], "rotation": random.u32(..360), "items": [path] })
        });
        let merged = |mode: &str| area(&filled(&[json!({ "type": "merge", "mode": mode }), a.clone(), b.clone()]));
        let parts = area(&filled(std::slice::from_ref(&a))) + area(&filled(std::slice::from_ref(&b)));
        assert_near(merged("union") + merged("intersect"), parts, parts * 0.02);
        assert_near(merged("union") - merged("intersect"), merged("exclude"), parts * 0.01);
    }
}

#[test]
fn an_offset_grows_and_shrinks_by_its_amount() {
    for (amount, join, expected) in [
        (10, "miter", 6400.0),
        (10, "bevel", 6200.0),
        (10, "round", 6000.0 + PI * 100.0),
        (-10, "round", 1600.0),
        (-40, "miter", 0.0),
    ] {
        let offset = json!({ "type": "offset", "amount": amount, "linejoin": join });
        assert_near(area(&filled(&[offset, square(100, 100, 60)])), expected, 4.0);
    }
}

#[test]
fn a_repeater_steps_and_fades_its_copies() {
    let repeat = json!({ "type": "repeat", "copies": 3, "translate": [50, 0], "end_opacity": 0 });
    let picture = paint(json!({ "type": "shape", "items": [repeat, { "type": "fill" }, square(20, 20, 20)] }), 0.0);
    assert_eq!([20, 70, 120].map(|x| picture.pixel(x, 20)[3]), [255, 128, 0]);
    // A paint before it covers every copy, and they turn about the element's centre.
    let ring = filled(&[json!({ "type": "repeat", "copies": 4, "rotation": 90 }), square(100, 30, 20)]);
    assert_eq!((bounds(&ring), area(&ring).round()), ([20, 20, 180, 180], 1600.0));

    let repeat = json!({ "type": "repeat", "copies": 1000 });
    let findings = attempt(document(json!({ "type": "shape", "items": [repeat, repeat, repeat, square(0, 0, 9)] }))).1;
    assert_eq!(findings.iter().map(|finding| finding.rule).collect::<Vec<_>>(), ["limit"]);
}

#[test]
fn ridges_and_puckers_move_vertices_by_their_amounts() {
    let line = json!({ "type": "path", "d": "M20 100L180 100" });
    assert_eq!(bounds(&filled(&[json!({ "type": "zigzag", "amount": 30, "ridges": 1 }), line]))[3], 130);
    // The corners go halfway out again.
    let spikes = filled(&[json!({ "type": "pucker", "amount": -0.5 }), square(100, 100, 80)]);
    assert!(spikes.pixel(55, 55)[3] > 127 && spikes.pixel(100, 62)[3] == 0 && spikes.pixel(38, 38)[3] == 0);
}

#[test]
fn a_stroke_outlasts_a_curve_that_is_a_speck() {
    let d = "M99.515 158.357L109.876 157.097C109.873 157.097 109.873 157.097 109.873 157.097M0 50L200 50";
    assert_eq!(paint(json!({ "type": "path", "d": d, "stroke": "red" }), 0.0).pixel(100, 50), [255, 0, 0, 255]);
}

#[test]
fn a_clear_stop_keeps_its_colour_as_it_moves() {
    let stops = json!([{ "time": 0, "value": ["#f00", "#f000"] }, { "time": 2, "value": ["#f00", "#f000"] }]);
    let [red, .., alpha] =
        paint(json!({ "type": "rect", "fill": { "stops": stops, "separate_alpha": true } }), 1.0).pixel(9, 100);
    assert!(red.abs_diff(alpha) <= 1 && alpha.abs_diff(127) <= 2, "{red} of {alpha}");
}

#[test]
fn a_motion_path_carries_the_pivot_and_can_turn_it() {
    let dart = |keys: Json| {
        let mut dart = json!({ "type": "rect", "id": "dart", "width": 40, "height": 10, "auto_orient": true });
        dart.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        compile(document(dart))
    };
    let scene = dart(json!({ "x": 77, "offset_path": "M50 50H150V150" }));
    assert_eq!(
        [1.0, 3.0].map(|time| place(&scene, "dart", time)),
        [[80.0, 45.0, 40.0, 10.0], [145.0, 80.0, 10.0, 40.0]]
    );
    // Before it sets off and after it has stopped, it faces the way that it goes.
    let scene = dart(json!({ "y": [{ "time": 1, "value": 0 }, { "time": 2, "value": 100 }] }));
    assert_eq!([0.0, 1.5, 3.5].map(|time| place(&scene, "dart", time)[2]), [10.0; 3]);
}

#[test]
fn tints_map_brightness_to_colours() {
    let tinted = |fill: &str, tint: Json| paint(json!({ "type": "rect", "fill": fill, "tint": tint }), 0.0).pixel(9, 9);
    let tritone = |amount| json!({ "colors": ["#f00", "#0f0", "#00f"], "amount": amount });
    for (found, expected) in [
        (tinted("#123", json!({ "colors": "#f80" })), [255, 136, 0, 255]),
        (tinted("#333", json!({ "colors": ["#00f", "#f00"] })), [51, 0, 204, 255]),
        (tinted("#333", tritone(1.0)), [153, 102, 0, 255]),
        (tinted("#ccc", tritone(1.0)), [0, 102, 153, 255]),
        (tinted("#ffffff80", tritone(0.5)), [64, 64, 128, 128]),
    ] {
        assert!(
            found.iter().zip(expected).all(|(a, b): (&u8, u8)| a.abs_diff(b) <= 1),
            "{found:?} is not {expected:?}"
        );
    }
}

fn text(words: &str, key: &str, value: Json) -> Picture {
    let mut text =
        json!({ "type": "text", "text": words, "font_family": "JetBrains Mono", "font_size": 40, "x": 0, "y": 0 });
    text[key] = value;
    paint(text, 0.0)
}

#[test]
fn an_animator_takes_the_letters_in_its_range() {
    let shown = |words, mut range: Json| {
        range["opacity"] = 0.into();
        area(&text(words, "animators", range)) / area(&text("H", "name", "plain".into()))
    };
    assert_near(shown("HHHH", json!({ "start": 0.25 })), 1.0, 0.02);
    assert_near(shown("HHHH", json!({ "start": 0.375 })), 1.5, 0.02);
    assert_near(shown("HHHH", json!({ "start": 0.4, "smoothness": 0 })), 2.0, 0.02);
    assert_near(shown("HHHH", json!({ "shape": "ramp-up", "end": 0.5 })), 0.75 + 0.25, 0.02);
    assert_near(shown("H HHH", json!({ "by": "word", "end": 0.5 })), 3.0, 0.05);
    assert_near(shown("H HHH", json!({ "by": "character", "indexed": true, "end": 3 })), 2.0, 0.05);

    let [left, top, right, bottom] = bounds(&text("HHH", "name", "plain".into()));
    let moved = text("HHH", "animators", json!([{ "translate": [0, "50%"] }, { "letter_spacing": 10, "fill": "red" }]));
    assert_eq!(bounds(&moved), [left, top + 20, right + 20, bottom + 20]);
    assert_eq!(moved.pixel(left + 1, top + 25), [255, 0, 0, 255]);
}

#[test]
fn text_stands_on_its_path() {
    let [left, top, right, bottom] = bounds(&text("HHH", "name", "plain".into()));
    let on = |path: Json| bounds(&text("HHH", "text_path", path));
    assert_eq!(on(json!({ "d": "M0 150H200", "offset": "25%" })), [left + 50, 150 - (bottom - top), right + 50, 150]);
    // Going down, its letters' tops are to the right.
    assert_eq!(on(json!({ "d": "M100 0V200" })), [100, left, 100 + bottom - top, right]);
    assert_eq!(on(json!({ "d": "M100 200V0", "reverse": true })), on(json!({ "d": "M100 0V200" })));
}

#[test]
fn a_view_box_is_the_canvas_of_a_groups_children() {
    let inner =
        json!({ "type": "rect", "id": "inner", "x": 5, "y": "{{height / 2}}", "width": "50vw", "height": "20%" });
    let scene = compile(document(
        json!({ "type": "group", "view_box": [0, 0, 20, 10], "x": 0, "y": 40, "width": 100, "elements": [inner] }),
    ));
    assert_eq!(place(&scene, "inner", 0.0), [25.0, 65.0, 50.0, 10.0]);
}

#[test]
fn no_items_or_animators_make_it_panic() {
    let values = json!([0, 1, -1, 0.5, 3, 40, 1e-9, 5e4, 1e30, -1e30, true, "50%", "round", "subtract", "exclude", "multiply", "red", "word",
        "character", "triangle", "whole", [0, 0], [-2, 1e9], [9, 40], "M0 0", "M5 5L5 5Z", "M0 0C90 0 0 90 1e9 4ZM9 9H80", { "expr": "1 / t" }]);
    let (values, kinds) = (values.as_array().unwrap(), schema::items());
    let text = schema::elements().into_iter().find(|(kind, _)| *kind == "text").unwrap().1;
    let keys_of = |key| text.iter().find(|field| field.name == key).unwrap().kind.inner_object().unwrap().1;
    let (rounds, mut painted) = (std::env::var("ROUNDS").map_or(100, |rounds| rounds.parse().unwrap()), 0);
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let shape = json!({ "type": "shape", "items": [{ "type": "fill" }, { "type": "stroke" }, {}, {}, {}, { "type": "star" }, square(90, 90, 50)] });
        let words = json!({ "type": "text", "text": " a لا\n\nffi 🐳 ", "stroke": "red", "animators": {}, "text_path": { "d": "M0 90Q90 0 190 90" } });
        let mut source = document(json!({ "type": "group", "elements": [shape, words] }));
        let mut places =
            vec![("1/animators".into(), keys_of("animators")), ("1/text_path".into(), keys_of("text_path"))];
        for item in 2..5 {
            let (kind, fields) = &kinds[random.usize(..kinds.len())];
            source["elements"][0]["elements"][0]["items"][item]["type"] = (*kind).into();
            places.push((format!("0/items/{item}"), fields.clone()));
        }
        for (place, fields) in places.iter().cycle().take(40) {
            let mut tried = source.clone();
            let holder = tried.pointer_mut(&format!("/elements/0/elements/{place}")).unwrap();
            holder[fields[random.usize(..fields.len())].name] = values[random.usize(..values.len())].clone();
            let findings = document::read(&document::Document::new(tried.clone()).unwrap(), &Default::default()).1;
            if !findings.iter().any(Diagnostic::is_error) {
                source = tried;
            }
        }
        println!("{seed}: {source}");
        let frame = attempt(source).0.frame(Time::from_seconds(0.5), (SIDE, SIDE));
        paint::Painter::default().paint(&frame, &Default::default());
        painted += u64::from(!frame.ops().is_empty());
    }
    assert!(painted > rounds / 2, "most of them should show something");
}
