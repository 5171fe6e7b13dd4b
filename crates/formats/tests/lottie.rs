//! What Lottie files and dotLottie archives become, and which are refused. Their pictures are judged in `tests/lottie.test.js`.

use std::io::{Cursor, Write};

use document::{Diagnostic, Inputs, Json};
use fastrand::Rng;
use reelwright_formats::{Choice, from_bytes};
use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

fn with(mut json: Json, keys: Json) -> Json {
    json.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    json
}

/// Two seconds at 10 frames a second.
fn animation(layers: Json, more: Json) -> Json {
    with(json!({ "v": "5.7.0", "fr": 10, "ip": 0, "op": 20, "w": 100, "h": 100, "layers": layers }), more)
}

fn layer(kind: u32, keys: Json) -> Json {
    with(json!({ "ty": kind, "ip": 0, "op": 20, "ks": {} }), keys)
}

fn open(bytes: &[u8], choice: &Choice) -> Result<(Json, String), Box<Diagnostic>> {
    let opened = from_bytes(bytes, choice, &|_| Vec::new())?;
    assert_eq!(document::read(&opened.document, &Inputs::default()).1, []);
    Ok((opened.document.json().clone(), opened.warnings.iter().map(|warning| format!("{warning}\n")).collect()))
}

fn import(animation: &Json) -> (Json, String) {
    open(animation.to_string().as_bytes(), &Choice::default()).unwrap()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn slotted() -> Json {
    let shapes = json!([{ "ty": "el", "s": { "k": [9, 9] } }, { "ty": "fl", "c": { "sid": "main-colour" }, "o": { "k": 10, "sid": "width" } }]);
    let slots = json!({ "main-colour": { "p": { "k": [1, 0, 0] } }, "width": { "p": { "k": 50 } } });
    let layers = json!([
        layer(4, json!({ "shapes": shapes })),
        layer(2, json!({ "refId": "dot" })),
        layer(6, json!({ "refId": "beep", "ip": 5, "st": 2, "au": { "lv": { "k": [50, 50] } } }))
    ]);
    let assets = json!([{ "id": "dot", "u": "/i/", "p": "dot.png", "w": 4, "h": 4 }, { "id": "beep", "u": "/u/", "p": "beep.mp3" }]);
    let markers = json!([{ "cm": "1st part", "tm": 5, "dr": 10 }, { "cm": "end", "tm": 18 }]);
    animation(layers, json!({ "slots": slots, "assets": assets, "markers": markers }))
}

#[test]
fn slots_become_variables_and_markers_times() {
    let (document, warnings) = import(&slotted());
    assert_eq!(
        document["variables"],
        json!({ "slot_width": 0.5, "main_colour": { "type": "color", "default": "#ff0000" } })
    );
    assert_eq!(
        document["elements"][2]["items"][0],
        json!({ "type": "fill", "fill": "{{main_colour}}", "opacity": "{{slot_width}}" })
    );
    assert_eq!(document["markers"], json!({ "marker_1st_part": 0.5, "marker_1st_part_end": 1.5, "marker_end": 1.8 }));
    assert_eq!(
        document["elements"][0]["elements"][0],
        json!({ "type": "audio", "src": "u/beep.mp3", "trim_start": 0.3, "volume": 0.5 })
    );
    assert_eq!(warnings, "");
}

#[test]
fn an_archive_gives_the_chosen_animation_in_the_chosen_theme() {
    let (first, second) = (animation(json!([]), json!({ "nm": "first" })).to_string(), slotted().to_string());
    let theme = br#"{"rules": [{"id": "main-colour", "type": "Color", "value": [0, 0, 1]}, {"id": "width", "type": "Scalar", "value": 0, "animations": ["one"]}]}"#;
    let old_theme = br#"{"main-colour": {"p": {"k": [0, 0, 1]}}}"#;
    for (top, [animations, themes, images], theme) in
        [("", ["a", "t", "i"], &theme[..]), ("repacked/", ["animations", "themes", "images"], &old_theme[..])]
    {
        let names = [
            "manifest.json".into(),
            format!("{animations}/two b.json"),
            format!("{animations}/one.json"),
            format!("{themes}/night.json"),
            format!("{images}/dot.png"),
        ];
        let names = names.map(|name| format!("{top}{name}"));
        let contents = [
            br#"{"animations": [{"id": "one"}, {"id": "two b"}]}"#,
            second.as_bytes(),
            first.as_bytes(),
            theme,
            b"dot",
        ];
        let bytes = zip(&names.iter().map(String::as_str).zip(contents).collect::<Vec<_>>());

        let (document, notes) = open(&bytes, &Choice::default()).unwrap();
        assert!(
            document["name"] == "first" && notes.contains("`one`, `two b`") && notes.contains("`night`"),
            "{notes}"
        );
        let choice = Choice { animation: Some("two b".into()), theme: Some("night".into()), artboard: None };
        let (document, warnings) = open(&bytes, &choice).unwrap();
        assert_eq!(
            [&document["variables"]["main_colour"]["default"], &document["variables"]["slot_width"]],
            [&json!("#0000ff"), &json!(0.5)]
        );
        assert_eq!(document["elements"][1]["src"], "data:image/png;base64,ZG90");
        // What the archive lacks is not sought on the disk.
        assert!(warnings.contains("`beep.mp3`, which is not in the archive") && !document.to_string().contains("beep"));
        let fault = open(&bytes, &Choice { theme: Some("day".into()), ..Choice::default() }).unwrap_err();
        assert_eq!(fault.message, "no theme is called `day`; the file has `night`");
    }
}

#[test]
fn files_that_are_cut_short_or_would_never_end_are_refused() {
    let refusal = |bytes: &[u8]| open(bytes, &Choice::default()).unwrap_err().rule;
    let text = slotted().to_string();
    let archive = zip(&[("manifest.json", b"{}"), ("a/x.json", text.as_bytes())]);
    for cut in (4..archive.len()).step_by(7) {
        assert_eq!(
            (refusal(&archive[..cut]), refusal(&text.as_bytes()[..cut.min(text.len() - 1)])),
            ("bad-archive", "bad-json")
        );
    }

    let mut bomb = zip(&[("manifest.json", b"{}"), ("a/x.json", &vec![b' '; 50 << 20])]);
    assert_eq!(refusal(&bomb), "limit");
    // The same, where it says that it is small.
    for at in 0..bomb.len() - 4 {
        if bomb[at..at + 4] == (50u32 << 20).to_le_bytes() {
            bomb[at..at + 4].copy_from_slice(&9u32.to_le_bytes());
        }
    }
    assert!(["limit", "bad-archive"].contains(&refusal(&bomb)));

    let uses = |id: usize, count| Json::from(vec![layer(0, json!({ "refId": id })); count]);
    let nested = |assets: Vec<Json>| animation(uses(0, 1), json!({ "assets": assets }));
    for (file, rule) in [
        (nested((0..3).map(|id| json!({ "id": id, "layers": uses((id + 1) % 3, 1) })).collect()), "cycle"),
        (nested(vec![json!({ "id": 0, "layers": [{ "refId": 0 }] })]), "cycle"),
        (nested((0..30).map(|id| json!({ "id": id, "layers": uses(id + 1, 10) })).collect()), "limit"),
        (nested((0..5000).map(|id| json!({ "id": id, "layers": uses(id + 1, 1) })).collect()), "limit"),
        (
            animation(
                json!([layer(3, json!({ "ind": 1, "parent": 2 })), layer(3, json!({ "ind": 2, "parent": 1 }))]),
                json!({}),
            ),
            "cycle",
        ),
        (animation(json!([layer(3, json!({ "ind": 1, "tt": 1, "tp": 1 }))]), json!({})), "cycle"),
    ] {
        assert_eq!(refusal(file.to_string().as_bytes()), rule);
    }
}

/// The rotation of a layer that turns from 0 to 90 in its first second, under an expression.
fn rotation(code: &str) -> (Json, String) {
    let keys = json!({ "k": [{ "t": 0, "s": [0] }, { "t": 10, "s": [90] }], "x": format!("var $bm_rt;\n{code}") });
    let slider = json!({ "ty": 5, "nm": "Speed", "ef": [{ "ty": 0, "nm": "Slider", "v": { "k": 30 } }] });
    let control =
        json!({ "nm": "Control", "ind": 2, "ef": [slider], "ks": { "p": { "k": [10, 20] }, "r": { "k": 90 } } });
    let (document, warnings) =
        import(&animation(json!([layer(3, json!({ "ks": { "r": keys } })), layer(3, control)]), json!({})));
    (document["elements"][1]["rotation"].clone(), warnings)
}

#[test]
fn expressions_become_keyframes() {
    let keys = |pairs: &[(f64, i32)]| -> Json {
        pairs
            .iter()
            .map(|(time, value)| json!({ "time": expr::Value::Number(*time).to_json(), "value": value }))
            .collect()
    };
    let written = keys(&[(0.0, 0), (1.0, 90)]);
    for (code, expected) in [
        ("$bm_rt = loopOut('pingpong');", json!({ "keyframes": written, "loop": "alternate" })),
        ("$bm_rt = loopOut('offset');", keys(&[(0.0, 0), (2.0, 180)])),
        ("$bm_rt = clamp(value, 0, 100);", written.clone()),
        ("$bm_rt = $bm_mul(time, thisComp.layer('Control').effect('Speed')('Slider'));", keys(&[(0.0, 0), (2.0, 60)])),
        ("$bm_rt = valueAtTime(time - 0.5) + numKeys;", keys(&[(0.0, 2), (0.5, 2), (1.5, 92), (2.0, 92)])),
        ("$bm_rt = thisComp.layer(2).toComp([0, 3])[0];", json!(7)),
    ] {
        assert_eq!(rotation(code), (expected, String::new()), "{code}");
    }
    for (code, cause) in [
        ("while (true) {}", "too long"),
        ("try { $bm_rt = sourceRectAtTime().width } catch (e) { $bm_rt = 1 }", "sourceRectAtTime"),
        ("$bm_rt = require('fs');", "require"),
        ("$bm_rt = Date.now();", "Date"),
        ("$bm_rt = 0 / 0;", "not a number"),
    ] {
        let (found, warnings) = rotation(code);
        assert!(found == written && warnings.contains(cause), "{code}: {warnings}");
    }
    let wiggled = rotation("$bm_rt = wiggle(3, 10);");
    assert!(wiggled.0 != written && wiggled.1.contains("`wiggle`") && wiggled == rotation("$bm_rt = wiggle(3, 10);"));
}

fn lettered() -> Json {
    let style = |words| json!({ "t": words, "f": "Mine-Bold", "s": 20, "fc": [0, 0, 1], "j": 2 });
    let animator = json!({ "s": { "s": { "k": 25 }, "sh": 2 }, "a": { "o": { "k": 0 }, "fh": { "k": 30 } } });
    let text =
        json!({ "d": { "k": [{ "t": 0, "s": style("a\rb") }, { "t": 5, "s": style("{{c}}") }] }, "a": [animator] });
    let effects = json!([{ "ty": 5, "mn": "ADBE Bulge" }, { "ty": 5, "mn": "ADBE Slider Control" }, { "ty": 29, "ef": [{ "v": { "k": 10 } }] }]);
    let layers = json!([
        layer(5, json!({ "t": text, "ef": effects })),
        layer(4, json!({ "shapes": [{ "ty": "tw" }] })),
        layer(13, json!({}))
    ]);
    animation(
        layers,
        json!({ "fonts": { "list": [{ "fName": "Mine-Bold", "fFamily": "Mine", "fStyle": "Semi Bold Italic" }] } }),
    )
}

#[test]
fn text_stays_text_and_all_that_is_left_out_is_named() {
    let (document, warnings) = import(&lettered());
    let [first, second] = [0, 1].map(|at| &document["elements"][2]["elements"][at]);
    let found = ["text", "end", "font_family", "font_weight", "font_style", "text_align"].map(|key| &first[key]);
    assert_eq!(json!(found), json!(["a\nb", 0.5, "Mine, sans-serif", 600, "italic", "center"]));
    assert_eq!(json!([second["time"], second["text"]]), json!([0.5, "{{'{{'}}c}}"]));
    assert_eq!(first["animators"], json!([{ "by": "character", "start": 0.25, "shape": "ramp-up", "opacity": 0 }]));
    let named = ["cameras", "twist", "`fh`", "`Bulge`"];
    assert!(warnings.lines().count() == 4 && named.iter().all(|what| warnings.contains(what)), "{warnings}");
}

#[test]
fn no_damage_to_a_file_makes_it_panic() {
    fn pointers(json: &Json, at: String, found: &mut Vec<String>) {
        json.as_object().into_iter().flatten().for_each(|(key, inner)| pointers(inner, format!("{at}/{key}"), found));
        json.as_array()
            .into_iter()
            .flatten()
            .zip(0..)
            .for_each(|(inner, key)| pointers(inner, format!("{at}/{key}"), found));
        found.push(at);
    }
    let values = json!([null, 0, -1, 1e300, "", "{{", true, [], {}, [[]], [{ "t": 9 }, { "t": 1 }], { "k": [{ "t": 0 }], "sid": "width" }]);
    let glyph = json!({ "ch": "a", "fFamily": "Mine", "style": "Semi Bold Italic", "w": 50, "data": { "shapes": [{ "ks": { "k": { "v": [[0, 0], [9, 0], [9, 9]] } } }] } });
    let files = [slotted(), with(lettered(), json!({ "chars": [glyph] }))];
    let opened = (0..600).filter(|seed| {
        let (mut random, mut file) = (Rng::with_seed(*seed), files[*seed as usize % 2].clone());
        for _ in 0..3 {
            let mut found = Vec::new();
            pointers(&file, String::new(), &mut found);
            *file.pointer_mut(&found[random.usize(..found.len())]).unwrap() = values[random.usize(..12)].clone();
        }
        let archive = zip(&[("manifest.json", b"{}"), ("a/x.json", file.to_string().as_bytes())]);
        from_bytes(&archive, &Choice::default(), &|_| Vec::new()).is_ok()
    });
    assert!(opened.count() > 300);
}

/// The element of a file's first layer, or of its first composition's, and the warnings.
fn first_layer(file: &Json) -> (Json, String) {
    let (document, warnings) = import(file);
    let holder = document["components"].get("composition1").unwrap_or(&document);
    (holder["elements"].as_array().unwrap().last().unwrap().clone(), warnings)
}

#[test]
fn expressions_read_what_exporters_leave_out_or_write_loosely() {
    let driven = |value: Json, code: &str| json!({ "k": value, "x": format!("var $bm_rt; $bm_rt = {code};") });
    let turned = |code: &str| layer(3, json!({ "ks": { "r": driven(json!(0), code) } }));
    let without = |mut json: Json, key: &str| {
        json.as_object_mut().unwrap().shift_remove(key).unwrap();
        json
    };
    let file = |layers: Json| animation(layers, json!({}));
    let nested = |id: Json, user: Json| {
        animation(json!([user]), json!({ "assets": [{ "id": id, "layers": [turned("time * 10")] }] }))
    };
    let user = |id: Json| layer(0, json!({ "refId": id }));
    let control = layer(
        3,
        json!({ "nm": "C", "ind": 2, "ef": [{ "ty": 5, "nm": "E", "ef": [{ "ty": 10, "nm": "L", "v": 3 }] }] }),
    );
    let third = |id: Json| layer(3, json!({ "ind": id, "ks": { "p": { "k": [7, 0] } } }));
    let child = |code: &str, id: Json| with(turned(code), json!({ "parent": id }));
    let ramp = json!([{ "time": 0, "value": 0 }, { "time": 2, "value": 20 }]);
    for (file, expected) in [
        (without(file(json!([turned("time * 10")])), "ip"), ramp.clone()),
        (nested(json!("a"), without(user(json!("a")), "ip")), ramp.clone()),
        (nested(json!("a"), without(user(json!("a")), "op")), ramp.clone()),
        (file(json!([without(turned("outPoint - inPoint"), "ip")])), json!(2)),
        (file(json!([without(turned("outPoint - inPoint"), "op")])), json!(2)),
        (file(json!([turned("thisComp.layer('C').effect('E')('L').index"), control, third(json!(3))])), json!(3)),
        (nested(json!(1), user(json!("1"))), ramp.clone()),
        (nested(json!("1"), user(json!(1))), ramp),
        (file(json!([child("parent.index + 1", json!(3)), third(json!("3"))])), json!(4)),
        (file(json!([child("parent.position[0]", json!("3")), third(json!(3))])), json!(7)),
        (file(json!([child("toComp([0, 0])[0]", json!("3")), third(json!(3))])), json!(7)),
        (file(json!([turned("thisComp.layer(3).position[0]"), third(json!("3"))])), json!(7)),
    ] {
        let (element, warnings) = first_layer(&file);
        assert_eq!((&element["rotation"], warnings.as_str()), (&expected, ""), "{file}");
    }

    let (orphan, warnings) = first_layer(&file(json!([turned("parent.index"), third(json!(3))])));
    assert!(orphan["rotation"].is_null() && warnings.contains("has no parent"), "{warnings}");
    for index in [0, 3] {
        let said = rotation(&format!("$bm_rt = key({index}).value;")).1;
        assert!(said.contains(&format!("there is no keyframe {index}: the property has 2")), "{said}");
    }

    let half = layer(3, json!({ "nm": "C", "ks": { "p": { "s": true, "x": { "k": 9 } } } }));
    let placed = layer(3, json!({ "ks": { "p": driven(json!([1, 1]), "thisComp.layer('C').position") } }));
    assert_eq!(first_layer(&file(json!([placed, half]))).0["translate"], json!([9, 0]));
    let words = driven(json!([{ "t": 0, "s": { "t": "a", "s": 20, "fc": [0, 0, 0] } }]), "sum('Pos: ', [1, 2])");
    let text = first_layer(&file(json!([layer(5, json!({ "t": { "d": words } }))]))).0;
    assert_eq!(text["elements"][0]["text"], "Pos: 1,2");
}

#[test]
fn a_turn_in_space_is_a_scale_and_a_skew_that_the_layer_follows() {
    let tilt = |turns: Json| {
        let layers = json!([layer(3, json!({ "nm": "card", "ddd": 1, "ks": turns }))]);
        let (document, warnings) = import(&animation(layers, json!({})));
        assert_eq!((&document["elements"][1]["follow"], warnings.as_str()), (&json!("card_tilt"), ""));
        document["elements"][0].clone()
    };
    // The x axis goes to (cos 45, sin 30 sin 45), whose slope is a half.
    let both = tilt(json!({ "rx": { "k": 30 }, "ry": { "k": 45 } }));
    assert_eq!(json!([both["scale"][1], both["skew"], both["skew_axis"]]), json!([0.866025, -26.565051, 90]));
    let keys = json!([{ "t": 0, "s": [0] }, { "t": 3, "s": [180] }]);
    let flip = tilt(json!({ "rx": { "k": keys, "x": "loopOut('pingpong')" } }));
    let heights: Vec<_> = (0..8).map(|frame| &flip["scale"][frame]["value"][1]).collect();
    assert_eq!(json!(heights), json!([1, 0.5, -0.5, -1, -0.5, 0.5, 1, 0.5]));
}

#[test]
fn gzip_is_unpacked_and_a_plain_zip_is_explained() {
    let gzip = |bytes: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let (text, read) = (slotted().to_string(), |bytes: &[u8]| open(bytes, &Choice::default()));
    let packed = gzip(text.as_bytes());
    assert_eq!(read(&packed).unwrap(), import(&slotted()));
    assert!(read(&packed[..packed.len() / 2]).unwrap_err().message.contains("cut short"));
    assert_eq!(read(&gzip(&vec![b' '; 65 << 20])).unwrap_err().rule, "limit");
    assert!(read(&zip(&[("x/data.json", text.as_bytes())])).unwrap_err().message.contains("unzip it"));
}
