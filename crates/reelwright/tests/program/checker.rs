//! Each rule of the checker, with a case that trips it and a near miss that does not.

use document::{Json, model::Rule};
use serde_json::json;

use crate::{Desk, repository};

fn with(mut json: Json, keys: Json) -> Json {
    json.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    json
}

/// Ten letters of 60 px each, in the middle.
fn text(keys: Json) -> Json {
    with(
        json!({ "type": "text", "text": "Hello moon", "font_family": "JetBrains Mono", "font_size": 100, "x": 660, "y": 480 }),
        keys,
    )
}

fn rect(keys: Json) -> Json {
    with(json!({ "type": "rect", "fill": "#246" }), keys)
}

fn source(root: Json, elements: Json) -> Json {
    with(json!({ "background": "#111", "duration": 3, "elements": elements }), root)
}

/// A rule, whether it comes with a fix, and a document for each of two values: one that trips it, and one that nearly does.
type Case = (&'static str, bool, [Json; 2]);

fn case(rule: &'static str, is_fixed: bool, values: Json, make: impl Fn(&Json) -> Json) -> Case {
    (rule, is_fixed, [make(&values[0]), make(&values[1])])
}

fn text_cases() -> Vec<Case> {
    let plain = |elements| source(json!({}), elements);
    let one = |key: &'static str| move |value: &Json| plain(json!([text(json!({ key: value }))]));
    let slides = |duration: &Json| json!([{ "type": "sequence", "elements": [text(json!({ "text": "Forty letters take two seconds to take in", "font_size": 44, "duration": duration })), text(json!({ "duration": 2 }))] }]);
    vec![
        case("off-canvas", true, json!([1400, 1280]), |x| plain(json!([text(json!({ "x": x, "width": 700 }))]))),
        case("off-canvas", true, json!([400, 250]), |size| {
            plain(json!([text(json!({ "font_size": size, "x": 200, "text_wrap": "nowrap" }))]))
        }),
        case(
            "off-canvas",
            false,
            json!([[{ "time": 0, "value": 660 }, { "time": 1, "value": -300 }], [{ "time": 0, "value": 1900 }, { "time": 3, "value": -600 }]]),
            one("x"),
        ),
        case("cut-off", true, json!([1100, 1280]), |width| {
            plain(
                json!([{ "type": "group", "width": width, "clip": true, "elements": [text(json!({ "width": 700 }))] }]),
            )
        }),
        case("overflow", true, json!([120, 230]), |height| {
            plain(json!([text(json!({ "width": 400, "height": height }))]))
        }),
        case("broken-word", true, json!([250, 310]), one("width")),
        case("overlap", true, json!([520, 570]), |y| {
            plain(json!([text(json!({})), text(json!({ "text": "Other", "y": y }))]))
        }),
        case("overlap", true, json!([[], ["overlap"]]), |allow| {
            plain(json!([text(json!({ "allow": allow })), text(json!({ "text": "Other" }))]))
        }),
        case("covered", true, json!([1000, 700]), |width| {
            plain(json!([text(json!({})), rect(json!({ "width": width }))]))
        }),
        case("too-small", true, json!([0.18, 0.21]), one("scale")),
        case("unsafe-area", true, json!([1500, 1130]), |y| {
            source(json!({ "platform": "reels" }), json!([text(json!({ "x": 200, "y": y }))]))
        }),
        // On #111, the first has a contrast of 2.5 and the second 3.3.
        case("low-contrast", true, json!(["#555", "#666"]), one("fill")),
        case("low-contrast", true, json!([40, 48]), |size| {
            plain(json!([text(json!({ "fill": "#666", "font_size": size, "font_weight": 700 }))]))
        }),
        case("low-contrast", true, json!([0.2, 0.5]), one("opacity")),
        case("low-contrast", true, json!([0, 8]), |width| {
            plain(json!([{ "type": "image", "src": "stripes.png" }, text(json!({ "stroke_width": width }))]))
        }),
        case("too-fast", true, json!([1.8, 2.1]), |duration| source(json!({ "duration": null }), slides(duration))),
        case("placeholder", false, json!(["Lorem ipsum", "Lore of Ipswich"]), one("text")),
        case("off-brand", true, json!(["#2ecc71", "#f88"]), |fill| {
            source(json!({ "brand": { "accent": "#f33" } }), json!([text(json!({ "fill": fill }))]))
        }),
        case("off-brand", true, json!(["Anton", "JetBrains Mono"]), |font| {
            source(json!({ "brand": { "body_font": font } }), json!([text(json!({}))]))
        }),
    ]
}

fn picture_cases() -> Vec<Case> {
    let plain = |elements| source(json!({}), elements);
    let photo = |keys| with(json!({ "type": "image", "src": "stripes.png" }), keys);
    let blinking = |hertz: &Json, keys| {
        plain(json!([rect(with(
            json!({ "fill": "white", "opacity": { "expr": format!("fract(t * {hertz}) < 0.5") } }),
            keys
        ))]))
    };
    let moving = |keys| text(with(json!({ "during": "float" }), keys));
    vec![
        case("upscaled", false, json!([2400, 1900]), |width| plain(json!([photo(json!({ "width": width }))]))),
        case("stretched", true, json!([620, 550]), |height| {
            plain(json!([photo(json!({ "width": 960, "height": height, "fit": "fill" }))]))
        }),
        case("never-seen", true, json!([0, 0.1]), |opacity| {
            plain(json!([text(json!({})), photo(json!({ "width": 99, "opacity": opacity }))]))
        }),
        case("never-seen", false, json!([1920, 1900]), |x| {
            plain(json!([text(json!({})), rect(json!({ "x": x, "width": 99 }))]))
        }),
        case("never-seen", true, json!([null, 2]), |duration| {
            plain(json!([text(json!({})), photo(json!({ "duration": duration }))]))
        }),
        case("after-end", true, json!([3, 2]), |time| {
            plain(json!([text(json!({})), photo(json!({ "width": 99, "time": time }))]))
        }),
        case("unfinished", false, json!([4, 2]), |seconds| {
            plain(json!([photo(json!({ "enter": { "preset": "fade", "duration": seconds } }))]))
        }),
        case("blank", false, json!([1.54, 1.5]), |time| {
            plain(json!([photo(json!({ "duration": 1.5 })), photo(json!({ "time": time }))]))
        }),
        case("blank", true, json!([2, 2.8]), |duration| {
            plain(json!([rect(json!({})), text(json!({ "duration": duration }))]))
        }),
        case("blank", false, json!([1, 0.3]), |time| plain(json!([text(json!({ "time": time }))]))),
        case("dead-time", false, json!([10, 8]), |duration| {
            source(json!({ "duration": duration }), json!([text(json!({ "enter": "fade" }))]))
        }),
        case(
            "loop-seam",
            false,
            json!([[{ "time": 0, "value": 0 }, { "time": 3, "value": 45 }], [{ "time": 0, "value": 0 }, { "time": 3, "value": 90 }]]),
            |turn| {
                source(
                    json!({ "loop": true }),
                    json!([rect(json!({ "width": 600, "height": 600, "anchor": "center", "rotation": turn }))]),
                )
            },
        ),
        case("flashing", false, json!([4, 3]), |hertz| blinking(hertz, json!({ "width": 900 }))),
        case("flashing", false, json!([400, 240]), |side| blinking(&6.into(), json!({ "width": side, "height": 180 }))),
        case("flashing", false, json!(["#a00", "#444"]), |fill| {
            blinking(&6.into(), json!({ "fill": fill, "width": 900 }))
        }),
        case("platform-limit", false, json!([2, 3]), |duration| {
            source(json!({ "platform": "reels", "duration": duration }), json!([moving(json!({ "x": 200 }))]))
        }),
        case("platform-limit", true, json!([15, 24]), |fps| {
            source(json!({ "platform": "youtube", "fps": fps }), json!([moving(json!({}))]))
        }),
    ]
}

fn sound_cases() -> Vec<Case> {
    let heard =
        |root, keys| source(root, json!([text(json!({})), with(json!({ "type": "audio", "src": "tone.wav" }), keys)]));
    let captions = |end: &Json| json!([{ "type": "captions", "words": [{ "text": "Hello", "start": 0, "end": 2.5 }, { "text": "moon", "start": 2.5, "end": end }] }]);
    vec![
        case("clipping", true, json!([3, 2]), |volume| heard(json!({ "duration": 6 }), json!({ "volume": volume }))),
        case("quiet", false, json!([0.03, 0.1]), |volume| heard(json!({ "duration": 6 }), json!({ "volume": volume }))),
        case("sound-cut-off", true, json!([5, 5.9]), |duration| heard(json!({ "duration": duration }), json!({}))),
        case("sound-cut-off", true, json!([0, 0.5]), |fade| {
            heard(json!({ "duration": 2 }), json!({ "fade_out": fade }))
        }),
        case("sound-cut-off", true, json!([3.4, 3]), |end| source(json!({}), captions(end))),
    ]
}

fn run(cases: Vec<Case>) {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=s=960x540,format=gray,geq=lum=255*lt(mod(X\\,80)\\,40) -frames:v 1 stripes.png");
    desk.ffmpeg("-f lavfi -i aevalsrc=0.5*sin(2*PI*440*t):d=6 tone.wav");
    let found = |subject: Json, rule: &str| {
        let findings = desk.call("validate", subject)["findings"].as_array().unwrap().clone();
        assert!(findings.iter().all(|finding| Rule::WORDS.iter().any(|word| finding["rule"] == *word)), "{findings:?}");
        findings.into_iter().find(|finding| finding["rule"] == rule && finding["severity"] != "note")
    };
    let mut faults = Vec::new();
    for (rule, is_fixed, [bad, good]) in cases {
        faults.extend(found(json!({ "source": good }), rule).map(|finding| format!("the near miss trips: {finding}")));
        if found(json!({ "source": bad }), rule).is_none() {
            faults.push(format!("{rule} is not found in {bad}"));
        } else if is_fixed {
            desk.call("create_document", json!({ "name": "a", "source": bad, "replace": true }));
            desk.call("edit_document", json!({ "document_id": "a", "apply_fixes": true }));
            faults.extend(
                found(json!({ "document_id": "a" }), rule).map(|finding| format!("it is not mended: {finding}")),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn faults_of_text() {
    run(text_cases());
}

#[test]
fn faults_of_picture_and_time() {
    run(picture_cases());
}

#[test]
fn faults_of_sound() {
    run(sound_cases());
}

#[test]
fn every_rule_has_a_case_and_is_in_the_manual() {
    let (cases, page) =
        ([text_cases(), picture_cases(), sound_cases()].concat(), studio::manual::page("checker").unwrap());
    for rule in Rule::WORDS {
        assert!(cases.iter().any(|case| case.0 == *rule) && page.contains(&format!("`{rule}`")), "{rule}");
    }
}

#[test]
fn a_brief_fault_is_a_note_repeats_collapse_and_nothing_is_blocked() {
    let desk = Desk::new();
    let findings =
        |elements: Json| desk.call("validate", json!({ "source": source(json!({}), elements) }))["findings"].clone();
    let passing = findings(json!([text(json!({ "duration": 1.7 })), text(json!({ "text": "Other", "time": 1.5 }))]));
    assert_eq!(json!([passing[0]["severity"], passing[0]["time"]]), json!(["note", [1.5, 1.7]]));
    let copies = json!([text(json!({ "for_each": 9, "y": "{{100 + i * 40}}", "font_size": 9 }))]);
    assert_eq!(findings(copies.clone()).as_array().unwrap().len(), 1);

    desk.render(&source(json!({}), copies), "out.png");
    assert_eq!(desk.program(&["validate", "doc.json"]).output().unwrap().status.code(), Some(1));
}

#[test]
fn good_designs_get_no_errors_or_warnings() {
    let desk = Desk::new();
    for (example, size) in ["launch", "reel", "listing"]
        .into_iter()
        .flat_map(|example| ["4:5", "1:1", "16:9"].map(|size| (example, size)))
        .chain([
            ("reel", "9:16"),
            ("app", "16:9"),
            ("kinetic", "1:1"),
            ("loader", "1:1"),
            ("lower-third", "16:9"),
            ("postcard", "4:5"),
        ])
    {
        let said = desk.run(&format!("validate {}/examples/{example}.json --size {size}", repository().display()));
        assert!(!said.contains("warning"), "{example} at {size}: {said}");
    }
    std::fs::create_dir(desk.path("media")).unwrap();
    for name in ["Regular", "ExtraBold"] {
        std::fs::copy(
            repository().join("crates/scene/fonts/inter/latin.wght.normal.woff2"),
            desk.path(&format!("media/Inter-{name}.otf")),
        )
        .unwrap();
    }
    std::fs::copy(repository().join("bench/workloads/titles.json"), desk.path("titles.json")).unwrap();
    assert!(desk.run("validate titles.json").contains("no errors"));
}

#[test]
fn a_saved_kit_gives_its_values_to_any_document() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=0x00ff00:s=8x8,format=rgb24 -frames:v 1 logo.png");
    let elements = json!([{ "type": "rect", "fill": "{{brand.accent}}" }, { "type": "image", "src": "{{brand.logo}}", "width": 8 }]);
    let source = json!({ "brand": "Acme", "width": 16, "height": 8, "elements": elements });
    assert_eq!(desk.call("validate", json!({ "source": source }))["findings"][0]["rule"], "missing-brand");
    for wrong in [
        json!({ "name": "Acme", "accent": "reddish" }),
        json!({ "name": "Acme", "body_font": "No Such" }),
        json!({ "name": "Acme", "logo": "gone.png" }),
    ] {
        desk.attempt("save_brand_kit", wrong).unwrap_err();
    }
    desk.call("save_brand_kit", json!({ "name": "Acme", "accent": "blue", "logo": "logo.png" }));
    desk.call("save_brand_kit", json!({ "name": "Acme", "accent": "red" }));
    std::fs::remove_file(desk.path("logo.png")).unwrap();
    desk.call("render", json!({ "source": source, "output": "out.png" }));
    let picture = desk.frames("out.png").remove(0);
    assert_eq!([picture.at(4, 4), picture.at(12, 4)], [[0, 255, 0], [255, 0, 0]]);
    assert_eq!(desk.call("list_documents", json!({}))["brand_kits"], json!(["Acme"]));
}
