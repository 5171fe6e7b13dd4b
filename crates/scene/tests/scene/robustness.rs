use document::{Diagnostic, Json, Time, schema};
use fastrand::Rng;
use serde_json::json;

use crate::attempt;

fn element(random: &mut Rng, depth: u32, kinds: &[(&str, Vec<schema::Field>)], values: &[Json]) -> Json {
    let (kind, fields) = &kinds[random.usize(..kinds.len())];
    let mut json = match *kind {
        "text" => json!({ "text": ["Wide ffi 1,5 ", { "text": "لا 🐳\nand more", "font_size": "50%" }, ""] }),
        "captions" => {
            json!({ "words": [{ "text": "a", "start": 0, "end": 1 }, { "text": " ", "start": 1, "end": 1 }] })
        }
        "image" => json!({ "src": if random.bool() { "photo" } else { "icon:zap" } }),
        "video" | "audio" => json!({ "src": "clip" }),
        "path" => json!({ "d": "M0 0L50 9C1 1 80 80 9 50Z" }),
        "shape" => json!({ "items": [{ "type": "trim", "end": 0.5 }, { "type": "stroke" }, { "type": "star" }] }),
        "rect" | "ellipse" => json!({}),
        _ => {
            json!({ "elements": (0..random.u32(..4) * u32::from(depth < 3)).map(|_| element(random, depth + 1, kinds, values)).collect::<Vec<_>>() })
        }
    };
    json["type"] = (*kind).into();
    // A key is kept only if the reader takes it, so that most documents get as far as the painter.
    for _ in 0..12 {
        let (mut tried, key) = (json.clone(), fields[random.usize(..fields.len())].name);
        tried[key] = values[random.usize(..values.len())].clone();
        if !["for_each", "text", "src", "id"].contains(&key)
            && !attempt(json!({ "elements": [tried] })).1.iter().any(Diagnostic::is_error)
        {
            json = tried;
        }
    }
    json
}

#[test]
fn no_values_make_it_panic() {
    let values = json!([0, 1, -1, 0.5, 3, 40, 1e-9, 5e4, 1e30, -1e30, true, "50%", "-300%", "2em", "fit", "safe", "center", "end", "row", "red", "multiply",
        "radial-gradient(red, blue)", "conic-gradient(red)", "blur", "reveal", "iris", "draw", "pan", "whip", [0, 0], [2, 2], [[1, 2]],
        "flip", "shift", "typewriter", "count", "color-wipe", "karaoke", "highlight", "ellipsis", "balance", "nowrap", "underline", "rtl", 90,
        "invert(1) contrast(1e9)", [[[0, 0], [0, 0]], [[0, 0], [1e9, 5]]], [[[0, 0], [90, 9], [0, 9]], [[5, 50], [-40, 80], [9, 0]]], { "wght": 1e9 },
        { "preset": "wipe", "direction": 33, "origin": "center", "amount": 1e9, "overlap": 1 }, { "to": { "rotation_x": 90 }, "duration": 1e-9, "ramp": 1 },
        [{ "time": 0, "value": 0 }, { "time": 1, "value": 3 }], { "expr": "1 / (t - 1)" }, { "expr": "sqrt(-t)" }, { "preset": "rise", "by": "letter" }, { "preset": "pop", "by": "child" }, { "blur": 1e9 }, { "end": 0.5 },
        [{ "time": 0, "value": 0, "easing": "ease-in-back" }, { "time": 2, "value": 1e5 }], { "keyframes": [{ "time": 0, "value": 1 }], "loop": "alternate" }]);
    let rounds = std::env::var("ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let (kinds, mut painted) = (schema::elements(), 0);
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let elements: Vec<_> = (0..3).map(|_| element(&mut random, 0, &kinds, values.as_array().unwrap())).collect();
        let source = json!({ "width": 160, "height": 90, "elements": elements });
        println!("{seed}: {source}");
        let (scene, mut painter) = (attempt(source).0, paint::Painter::default());
        scene.tracks();
        // It is baked too, unless that would take long. A number that is none would be written as `null`.
        let lottie = (scene.frame_count() <= 300).then(|| formats::export::Animation::new(&scene, (160, 90)));
        if let Some(Ok(animation)) = lottie {
            assert!(!String::from_utf8(animation.into_json(&[], &[])).unwrap().contains("null"));
        }
        for seconds in [0.0, 0.2, 1.0, 2.7] {
            let frame = scene.frame(Time::from_seconds(seconds), (160, 90));
            let texture = |source| (source, paint::Texture::new(frame::Picture::new(400, 200), false).into());
            painter.paint(&frame, &frame.sources().into_iter().map(texture).collect());
            painted += u64::from(!frame.ops().is_empty());
        }
    }
    assert!(painted > rounds, "most of them should show something");
}
