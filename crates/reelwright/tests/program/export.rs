//! What goes into a Lottie and what is refused. `tests/export.test.js` has other players draw them.

use std::{fs, io::Read};

use base64::{Engine, prelude::BASE64_STANDARD};
use document::Json;
use serde_json::json;

use crate::{Desk, text};

fn export(desk: &Desk, elements: Json) -> Json {
    desk.render(&json!({ "width": 400, "height": 300, "fps": 30, "duration": 2, "elements": elements }), "out.json");
    serde_json::from_slice(&fs::read(desk.path("out.json")).unwrap()).unwrap()
}

/// Every value in some JSON, at any depth.
fn within(json: &Json) -> Vec<&Json> {
    let members =
        json.as_array().into_iter().flatten().chain(json.as_object().into_iter().flat_map(|own| own.values()));
    [json].into_iter().chain(members.flat_map(within)).collect()
}

fn keyframes(json: &Json) -> usize {
    within(json).iter().filter(|key| key["t"].is_number() && key["s"].is_array()).count()
}

fn embedded(asset: &Json) -> Vec<u8> {
    BASE64_STANDARD.decode(asset["p"].as_str().unwrap().split_once(',').unwrap().1).unwrap()
}

#[test]
fn keyframes_easings_shapes_and_markers_are_kept() {
    let desk = Desk::new();
    let turn = json!([{ "time": 0.5, "value": 0, "easing": [0.2, 0, 0.1, 1.3] }, { "time": 1.25, "value": 720 }]);
    let source = json!({ "width": 400, "height": 300, "fps": 30, "duration": 2, "markers": { "done": "dial.start+1.5" },
        "elements": [{ "type": "ellipse", "id": "dial", "time": 0.1, "width": 80, "height": 40, "rotation": turn }] });
    desk.render(&source, "out.json --width 200");
    let lottie: Json = serde_json::from_slice(&fs::read(desk.path("out.json")).unwrap()).unwrap();
    let dial = within(&lottie).into_iter().find(|layer| layer["nm"] == "dial").unwrap();
    let keys = json!([{ "t": 18, "s": [0], "o": { "x": 0.2, "y": 0 }, "i": { "x": 0.1, "y": 1.3 } }, { "t": 40.5, "s": [720] }]);
    assert_eq!((&dial["ks"]["r"]["k"], &dial["ip"]), (&keys, &json!(3)));
    assert_eq!((&dial["shapes"][0]["ty"], &dial["shapes"][0]["s"]["k"]), (&json!("el"), &json!([80, 40])));
    assert_eq!(lottie["markers"], json!([{ "cm": "done", "tm": 48, "dr": 0 }]));
    assert_eq!(json!([lottie["w"], lottie["h"], lottie["op"]]), json!([200, 150, 60]));
}

#[test]
fn presets_and_expressions_become_few_keyframes() {
    let desk = Desk::new();
    for (keys, most) in [
        (json!({ "enter": "rise" }), 6),
        (json!({ "enter": "pop", "exit": "fade" }), 12),
        (json!({ "rotation": { "expr": "t * 400" } }), 2),
        (json!({ "translate": { "expr": "[0, sin(t * 3) * 80]" } }), 5),
    ] {
        let mut element = json!({ "type": "text", "text": "Few keys" });
        element.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        let count = keyframes(&export(&desk, json!([element])));
        assert!((2..=most).contains(&count), "{keys} has {count}");
    }
}

#[test]
fn a_component_and_a_loop_are_written_once() {
    let desk = Desk::new();
    let spin = json!([{ "time": 0, "value": 0 }, { "time": 0.5, "value": 90 }]);
    let dot = json!({ "type": "group", "loop": true, "elements": [
        { "type": "rect", "width": 20, "height": 20, "duration": 0.5, "rotation": spin }] });
    let uses = json!([{ "type": "use", "ref": "dot", "for_each": 5, "x": "{{i * 40}}", "time": "{{i * 0.1}}" }]);
    desk.render(&json!({ "duration": 6, "components": { "dot": dot }, "elements": uses }), "out.json");
    let lottie: Json = serde_json::from_slice(&fs::read(desk.path("out.json")).unwrap()).unwrap();
    assert_eq!(within(&lottie).iter().filter(|item| item["ty"] == "rc").count(), 1);
    assert_eq!(within(&lottie).iter().filter(|layer| layer["tm"].is_object()).count(), 5);
}

#[test]
fn files_go_in_as_they_are_where_any_player_reads_them() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i testsrc=s=200x100 -frames:v 1 a.jpg -frames:v 1 b.bmp");
    desk.ffmpeg("-f lavfi -i sine=440:d=0.5 beep.mp3");
    let lottie = export(
        &desk,
        json!([{ "type": "image", "src": "a.jpg", "height": 100 }, { "type": "image", "src": "b.bmp", "y": 100, "height": 100 },
            { "type": "audio", "src": "beep.mp3", "for_each": 2, "time": "{{0.2 + i}}" }]),
    );
    let files: Vec<_> =
        lottie["assets"].as_array().unwrap().iter().filter(|asset| asset["p"].is_string()).map(embedded).collect();
    assert_eq!(
        [&files[0], &files[2]],
        [&fs::read(desk.path("a.jpg")).unwrap(), &fs::read(desk.path("beep.mp3")).unwrap()]
    );
    assert!(files.len() == 3 && files[1].starts_with(b"\x89PNG"));
    let starts: Vec<_> =
        within(&lottie).into_iter().filter(|layer| layer["ty"] == 6).map(|layer| &layer["st"]).collect();
    assert_eq!(json!(starts), json!([6, 36]));

    desk.run("convert doc.json -o out.lottie");
    let mut archive = zip::ZipArchive::new(fs::File::open(desk.path("out.lottie")).unwrap()).unwrap();
    let mut read = |name: &str| {
        let mut bytes = Vec::new();
        archive.by_name(name).unwrap().read_to_end(&mut bytes).map(|_| bytes).unwrap()
    };
    let manifest: Json = serde_json::from_slice(&read("manifest.json")).unwrap();
    let inner: Json =
        serde_json::from_slice(&read(&format!("a/{}.json", manifest["animations"][0]["id"].as_str().unwrap())))
            .unwrap();
    for (asset, file) in inner["assets"].as_array().unwrap().iter().zip(&files) {
        assert_eq!(&read(&format!("{}{}", &asset["u"].as_str().unwrap()[1..], asset["p"].as_str().unwrap())), file);
    }
}

#[test]
fn sound_that_is_changed_goes_in_as_the_mix() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i aevalsrc=0.8*sin(2*PI*440*t)|0.8*sin(2*PI*440*t):d=3 tone.wav");
    let lottie = export(&desk, json!([{ "type": "audio", "src": "tone.wav", "time": 1, "volume": 0.25 }]));
    fs::write(desk.path("mix.mp3"), embedded(&lottie["assets"][0])).unwrap();
    let samples = desk.samples("mix.mp3");
    let peak = |from: usize| samples[from..from + 24_000].iter().fold(0.0, |peak, [left, _]| left.abs().max(peak));
    assert!(peak(12_000) < 0.001 && (peak(60_000) - 0.2).abs() < 0.01, "{} {}", peak(12_000), peak(60_000));
}

#[test]
fn what_a_lottie_cannot_hold_is_named_beforehand() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i testsrc=s=64x64:d=2 -pix_fmt yuv420p clip.mp4 -frames:v 1 a.png");
    let source = json!({ "width": 200, "height": 200, "duration": 2, "elements": [
        { "type": "video", "id": "clip", "src": "clip.mp4" },
        { "type": "video", "src": "clip.mp4", "hidden": true },
        { "type": "group", "enter": "flip", "elements": [{ "type": "image", "id": "card", "src": "a.png" }] }] });
    desk.write("doc.json", &source);
    desk.run("validate doc.json");
    let output = desk.program(&["validate", "doc.json", "--json", "--target", "lottie"]).output().unwrap();
    let by_tool = desk.call("validate", json!({ "source": source, "target": "dotlottie" }));
    assert_eq!((output.status.code(), &by_tool["valid"]), (Some(1), &json!(false)));
    let refusal = desk.attempt("render", json!({ "source": source, "format": "lottie" })).unwrap_err();
    for result in [serde_json::from_slice(&output.stdout).unwrap(), by_tool, refusal] {
        let errors: Vec<_> =
            result["findings"].as_array().unwrap().iter().filter(|own| own["severity"] == "error").collect();
        let named: Vec<_> = errors.iter().map(|error| [&error["rule"], &error["id"]]).collect();
        assert_eq!(json!(named), json!([["not-in-lottie", "clip"], ["not-in-lottie", "card"]]));
        assert!(errors.iter().all(|error| error["message"].as_str().unwrap().contains("render to mp4")));
    }
    let output = desk.program(&["render", "doc.json", "-o", "out.lottie"]).output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && text(&output.stderr).contains("(id clip)")
            && !desk.path("out.lottie").exists()
    );
}

#[test]
fn the_tool_writes_both_kinds_and_no_command_replaces_its_input() {
    let desk = Desk::new();
    let source = json!({ "duration": 1, "elements": [{ "type": "text", "text": "Hi", "enter": "rise" }] });
    for (format, extension, start) in [("lottie", ".json", "{\"v\""), ("dotlottie", ".lottie", "PK")] {
        let result = desk.call("render", json!({ "source": source, "format": format }));
        let path = result["assets"][0]["path"].as_str().unwrap();
        assert!(path.ends_with(extension) && fs::read(path).unwrap().starts_with(start.as_bytes()), "{result}");
    }
    desk.write("doc.json", &source);
    for command in [
        "render doc.json -o doc.json",
        "convert doc.json --to lottie -o ./doc.json",
        "convert doc.json --to dotlottie -o a.json",
    ] {
        assert_eq!(desk.program(&command.split(' ').collect::<Vec<_>>()).output().unwrap().status.code(), Some(2));
    }
    assert_eq!(fs::read_to_string(desk.path("doc.json")).unwrap(), source.to_string());
}

#[test]
fn a_document_that_is_too_long_is_refused() {
    let source = json!({ "duration": 7200, "elements": [{ "type": "rect" }] });
    let refusal = Desk::new().attempt("render", json!({ "source": source, "format": "lottie" })).unwrap_err();
    assert_eq!(
        json!([refusal["findings"][0]["rule"], refusal["findings"][0]["path"]]),
        json!(["not-in-lottie", "duration"])
    );
}
