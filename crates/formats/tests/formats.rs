//! Telling formats apart, and what each becomes.

use document::{Inputs, Json};
use reelwright_formats::{Choice, Format, from_bytes, from_json};
use serde_json::json;

fn imported(source: Json) -> (Json, Vec<String>) {
    let opened = from_json(source, &|_| Vec::new()).unwrap();
    assert_eq!(document::read(&opened.document, &Inputs::default()).1, []);
    (opened.document.json().clone(), opened.warnings.into_iter().map(|warning| warning.message).collect())
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "{\n \"name\": \"café\", \"elements\": []\n}";
    let wide = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [
        format!("\u{feff}{text}\n\n").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
    ] {
        let opened = from_bytes(&bytes, &Choice::default(), &|_| Vec::new()).unwrap();
        assert_eq!((opened.format, &opened.document.json()["name"]), (Format::Reelwright, &json!("café")));
    }
}

#[test]
fn what_cannot_be_read_says_why() {
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"{\n\"name\": \"caf\xe9\"}", "line 2 is not UTF-8"),
        (b"{\"a\": 1,\n}", "line 2"),
        (b"{\"elements\": [", "cut short"),
        (b"{ // size\n}", "no comments"),
        ("{“width”: 1}".as_bytes(), "straight double quotes"),
        (b"[]", "an object"),
        (b"{\"elements\": [{\"x\": 1, \"y\": [2.5, null],\n\"x\": 2}]}", "`x` is given twice at line 2"),
        (b"<html/>", "HTML"),
        (b"PK\x03\x04", "archive"),
        (b"{\"fr\": 0, \"layers\": []}", "Lottie"),
    ] {
        let message = from_bytes(bytes, &Choice::default(), &|_| Vec::new()).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn ckp_keeps_its_meanings() {
    let (document, warnings) = imported(json!({ "clipkit_version": "1.0", "elements": [
        { "type": "text", "layer": 2, "text": "{{x}} {i1}", "repeat": 2, "repeat_stagger": 0.5, "z": 4 },
        { "type": "shape", "layer": 1, "width": "50%", "shadow": { "color": "#000", "blur": 5 }, "keyframe_animations": [
            { "property": "x", "keyframes": [{ "time": 0, "value": 0 }, { "time": 1, "value": 9, "easing": "bounce-out" }] }] },
        { "type": "audio", "layer": 3, "source": "a.mp3", "volume": 60, "trim_start": 1, "trim_duration": 2 },
        { "type": "particles", "layer": 4 },
        { "type": "shape", "layer": 5, "fill_color": "no such colour" },
    ]}));
    let [shape, text, audio, _] = document["elements"].as_array().unwrap().as_slice() else { panic!("{document}") };
    assert_eq!(shape["x"], json!([{ "time": 0, "value": 0, "easing": "ease-out-bounce" }, { "time": 1, "value": 9 }]));
    assert_eq!(
        [&shape["width"], &shape["shadow"][0]["blur"], &audio["volume"], &audio["trim_end"]],
        [&json!("50vw"), &json!(10), &json!(0.6), &json!(3.0)]
    );
    assert_eq!([&text["text"], &text["time"]], ["{{'{{'}}x}} {{i + 1}}", "0 + i * 0.5"]);
    assert!(
        warnings.len() == 3
            && ["`z`", "particles", "no such colour"]
                .iter()
                .zip(&warnings)
                .all(|(what, warning)| warning.contains(what)),
        "{warnings:?}"
    );
}

#[test]
fn an_old_lottie_keeps_its_end_values_and_colours() {
    let fill = json!({ "ty": "fl", "c": { "k": [255, 128, 0, 255] }, "o": { "k": [{ "t": 10, "s": [0], "e": [100] }, { "t": 20 }] } });
    let layer = json!({ "ty": 4, "nm": "a.b", "ip": 10, "op": 30, "ks": {}, "shapes": [{ "ty": "el", "p": { "k": [0, 0] }, "s": { "k": [9, 9] } }, fill, { "ty": "tw" }] });
    let (document, warnings) =
        imported(json!({ "v": "4.0.0", "fr": 10, "ip": 5, "op": 30, "w": 50, "h": 50, "layers": [layer] }));
    let element = &document["elements"][0];
    assert_eq!([&element["id"], &element["time"], &element["end"]], [&json!("a_b"), &json!(0.5), &json!(2.5)]);
    assert_eq!(
        element["items"][0],
        json!({ "type": "fill", "fill": "#ff8000", "opacity": [{ "time": 0, "value": 0 }, { "time": 1, "value": 1 }] })
    );
    assert_eq!(warnings, ["left out: twist"]);
}
