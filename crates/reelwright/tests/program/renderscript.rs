//! RenderScript, judged by when and where things show.

use document::Json;
use serde_json::json;

use crate::{Desk, assert_color, text};

const BOX: &str = "M 0 0 L 100 0 L 100 100 L 0 100 L 0 0 Z";

fn with(mut json: Json, keys: Json) -> Json {
    json.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    json
}

/// A shape that fills its parent.
fn shape(color: &str, keys: Json) -> Json {
    with(json!({ "type": "shape", "path": BOX, "width": "100%", "height": "100%", "fill_color": color }), keys)
}

fn source(elements: Json) -> Json {
    json!({ "output_format": "mp4", "width": 100, "height": 100, "frame_rate": 2, "elements": elements })
}

/// The colour in the middle of each half second: red, green, blue, or `-` for black and `+` for a mix.
fn colors(desk: &Desk, source: &Json) -> String {
    desk.render(source, "out.mov");
    let letter = |pixel: [u8; 3]| {
        pixel
            .iter()
            .position(|part| *part > 240)
            .map_or(if pixel.iter().all(|part| *part < 9) { '-' } else { '+' }, |at| b"rgb"[at].into())
    };
    desk.frames("out.mov")
        .iter()
        .map(|frame| letter(frame.at(frame.width / 2, frame.rgb.len() / frame.width / 2)))
        .collect()
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=blue:s=64x48:r=4:d=2 blue.mp4");
    desk.ffmpeg("-f lavfi -i sine=d=3 tone.wav");
    desk
}

#[test]
fn tracks_and_durations_work_out_as_documented() {
    let desk = desk();
    let (red, green) = (
        |keys| shape("#f00", with(json!({ "track": 1 }), keys)),
        |keys| shape("#0f0", with(json!({ "track": 1 }), keys)),
    );
    let blue = |keys| with(json!({ "type": "video", "source": "blue.mp4", "track": 1 }), keys);
    let tone = |keys| with(json!({ "type": "audio", "source": "tone.wav" }), keys);
    let holder = |keys, elements: Json| with(json!({ "type": "composition", "track": 1, "elements": elements }), keys);
    let switch = |first: Json, then: Json| json!([{ "time": 0, "value": first }, { "time": "1 s", "value": then }]);
    let fade = json!([{ "type": "fade", "duration": 1, "transition": true }]);
    for (elements, expected) in [
        (json!([red(json!({}))]), "rrrrrrrrrr"),
        (json!([red(json!({ "duration": "1 s" })), blue(json!({})), green(json!({ "duration": "0.5" }))]), "rrbbbbg"),
        (
            json!([blue(json!({ "trim_start": 1, "speed": "50%" })), green(json!({ "duration": 1, "time": 2.5 }))]),
            "bbbb-gg",
        ),
        (json!([blue(json!({})), green(json!({ "time": 1, "duration": 0.5 }))]), "bbg"),
        (json!([red(json!({ "duration": 1.5 })), blue(json!({ "animations": fade }))]), "rr+bb"),
        (
            json!([red(json!({ "time": 0, "duration": 1.5 })), blue(json!({ "time": 0.5, "animations": fade }))]),
            "rr+bb",
        ),
        (
            json!([
                red(json!({ "time": 0, "duration": 1, "z_index": 1 })),
                blue(json!({ "time": 1, "animations": fade }))
            ]),
            "rrr+bb",
        ),
        (json!([red(json!({ "duration": 2, "visible": switch(false.into(), true.into()) }))]), "--rr"),
        (json!([red(json!({ "duration": 2, "color_filter": switch("grayscale".into(), Json::Null) }))]), "++rr"),
        (
            json!([
                red(json!({ "duration": 2 })),
                green(json!({ "track": 2, "mask_mode": switch("alpha-inverted".into(), Json::Null) }))
            ]),
            "--gg",
        ),
        (json!([tone(json!({})), red(json!({ "duration": "1 fr" })), green(json!({ "duration": "2 fr" }))]), "rrgggg"),
        (json!([tone(json!({ "duration": null })), red(json!({ "duration": 1 }))]), "rr"),
        (
            json!([
                tone(json!({})),
                red(json!({})),
                green(json!({ "time": "50%", "duration": 0.5 })),
                blue(json!({ "time": "end", "duration": 0.5 }))
            ]),
            "rrrg-b",
        ),
        (json!([tone(json!({})), blue(json!({ "duration": null }))]), "bbbbbb"),
        (
            json!([
                holder(json!({}), json!([red(json!({})), tone(json!({ "trim_duration": 1 }))])),
                holder(json!({}), json!([blue(json!({}))]))
            ]),
            "rrbbbb",
        ),
        (
            json!([holder(
                json!({ "loop": true, "plays": 2 }),
                json!([red(json!({ "duration": 0.5 })), green(json!({ "duration": 0.5 }))])
            )]),
            "rgrg",
        ),
        (
            json!([
                red(json!({ "track": 2, "duration": 1 })),
                green(json!({ "duration": 2 })),
                blue(json!({ "track": null, "time": 1.5, "duration": 0.5 }))
            ]),
            "rrgb",
        ),
        (json!([red(json!({ "z_index": 1, "duration": 1 })), green(json!({ "track": 2 }))]), "rr"),
        (
            json!([
                red(json!({ "duration": 2 })),
                green(json!({ "track": 2, "time": 0.5, "duration": 1, "mask_mode": "alpha-inverted" }))
            ]),
            "r--r",
        ),
    ] {
        assert_eq!(colors(&desk, &source(elements.clone())), expected, "{elements}");
    }
    // A voice goes on past the end of its composition.
    colors(
        &desk,
        &source(json!([holder(json!({ "duration": 1 }), json!([tone(json!({}))])), red(json!({ "duration": 1 }))])),
    );
    assert!(desk.samples("out.mov")[72_000..73_000].iter().any(|sample| sample[0] > 0.1));
}

#[test]
fn size_and_rate_come_from_the_first_file() {
    let desk = desk();
    desk.render(
        &json!({ "source": { "elements": [{ "type": "video", "source": "blue.mp4" }] }, "max_width": 32 }),
        "out.mp4",
    );
    let stream = &desk.probe("out.mp4")["streams"][0];
    assert_eq!(json!([stream["width"], stream["height"], stream["r_frame_rate"]]), json!([32, 24, "4/1"]));
}

#[test]
fn boxes_keyframes_and_animations_are_placed_as_documented() {
    let desk = Desk::new();
    let keys = |from: &str, to: &str, easing: &str| json!([{ "time": 0, "value": from }, { "time": "end", "value": to, "easing": easing }]);
    let moving =
        |keys| json!({ "animations": [with(json!({ "duration": 2, "easing": "linear", "fade": false }), keys)] });
    for (keys, expected) in [
        (json!({}), [30, 40, 70, 60]),
        (
            json!({ "x": "10 vmin", "y": "100%", "x_anchor": "0%", "y_anchor": 100, "x_scale": "50%" }),
            [10, 80, 30, 100],
        ),
        (json!({ "z_rotation": "90°" }), [40, 30, 60, 70]),
        (json!({ "aspect_ratio": 1, "x_alignment": "100%" }), [50, 40, 70, 60]),
        (
            json!({ "width": null, "height": null, "x": 10, "y": 20, "path": "M 5 -5 L 25 -5 L 25 5 L 5 5 Z" }),
            [15, 15, 35, 25],
        ),
        (json!({ "x": keys("20", "60 px", "quadratic-in") }), [10, 40, 50, 60]),
        (
            json!({ "x_scale": keys("0%", "100%", "linear"), "y_scale": [{ "time": 0, "value": 300 }, { "time": 0.5, "value": 200 }] }),
            [40, 30, 60, 70],
        ),
        (moving(json!({ "type": "slide", "direction": "90°", "distance": "40%" })), [30, 60, 70, 80]),
        (
            moving(
                json!({ "type": "slide", "direction": "0°", "scope": "element", "time": "end", "reversed": true, "easing": "quadratic-in" }),
            ),
            [0, 40, 40, 60],
        ),
        (
            moving(json!({ "type": "scale", "start_scale": "100%", "end_scale": "200%", "x_anchor": "0%" })),
            [30, 35, 90, 65],
        ),
        (moving(json!({ "type": "wipe", "x_anchor": "100%" })), [50, 40, 70, 60]),
        (moving(json!({ "type": "wipe", "x_anchor": "0%", "time": "end", "reversed": true })), [30, 40, 50, 60]),
        (moving(json!({ "type": "wipe", "x_anchor": "50%", "start_angle": "90°", "end_angle": 90 })), [30, 45, 70, 55]),
        (
            moving(
                json!({ "type": "shake", "direction": "0°", "distance": 10, "frequency": "0.25 Hz", "ramp_duration": 0 }),
            ),
            [40, 40, 80, 60],
        ),
    ] {
        let element = shape("#fff", with(json!({ "width": "40%", "height": 20, "duration": 2 }), keys.clone()));
        desk.render(&source(json!([element])), "out.png --time 1");
        assert_eq!(desk.frames("out.png")[0].bounds(|[r, ..]| r > 127), expected, "{keys}");
    }
}

#[test]
fn a_transition_between_small_elements_keeps_to_their_box() {
    let desk = Desk::new();
    let small = |color, keys| {
        shape(
            color,
            with(json!({ "track": 1, "duration": 2, "x": 10, "x_anchor": "0%", "width": 40, "height": 20 }), keys),
        )
    };
    let wipe = json!({ "animations": [{ "type": "wipe", "transition": true, "duration": 1 }] });
    desk.render(&source(json!([small("#f00", json!({})), small("#00f", wipe)])), "out.png --time 1.5");
    let picture = desk.frames("out.png").remove(0);
    assert_eq!(
        [picture.bounds(|[r, ..]| r > 127), picture.bounds(|[.., b]| b > 127)],
        [[10, 40, 50, 60], [20, 40, 40, 60]]
    );
}

#[test]
fn every_animation_type_moves_as_an_entrance_an_exit_and_a_transition() {
    let desk = Desk::new();
    let types = "fade slide scale pan spin flip wipe circular-wipe color-wipe squash film-roll shift rotate-slide bounce shake wiggle \
        text-slide text-appear text-fly text-scale text-reveal text-spin text-wave text-typewriter text-counter";
    for kind in types.split_whitespace() {
        let text = |color: &str, keys: Json| {
            let animation =
                with(json!({ "type": kind, "duration": 1, "end_x": (kind == "pan").then_some("0%") }), keys);
            json!({ "type": "text", "text": "Up 100", "track": 1, "duration": 2, "width": "80%", "fill_color": color, "animations": [animation] })
        };
        let elements = json!([
            text("red", json!({ "time": 0 })),
            text("lime", json!({ "transition": true })),
            text("blue", json!({ "time": "end", "reversed": true }))
        ]);
        desk.write("doc.json", with(source(elements), json!({ "frame_rate": 7 })));
        let output = desk.program(&["render", "doc.json", "-o", "out.mov"]).output().unwrap();
        assert_eq!(crate::text(&output.stderr), "", "{kind}");
        let frames = desk.frames("out.mov");
        assert!([3, 10, 30].iter().all(|frame| frames[*frame].rgb != frames[frame + 2].rgb), "{kind}");
    }
}

#[test]
fn modifications_name_the_original_fields() {
    let desk = desk();
    let scene = json!({ "type": "composition", "name": "Scene", "track": 1, "duration": 0.5, "elements": [shape("{{Tint|#f00}}", json!({ "name": "Back v1.0" }))] });
    let keyframed = shape(
        "#f00",
        json!({ "id": "over", "duration": 0.5, "opacity": [{ "time": 0, "value": "0%" }, { "time": 1, "value": "0%" }] }),
    );
    let template = source(json!([{ "type": "composition", "name": "Scenes", "elements": [scene] }, keyframed]));
    for (modifications, expected) in [
        (json!({}), "r"),
        (json!({ "Back v1.0.fill_color": "#0f0", "Scene.duration": "1 s" }), "gg"),
        (json!({ "Tint": "#00f", "duration": 1 }), "b-"),
        (json!({ "Tint": "#00f", "over.opacity.0.value": "100%" }), "r"),
        (json!({ "Scene": {} }), "-"),
        (
            json!({ "Scenes.elements.add": { "type": "video", "name": "Clip", "track": 1 }, "Clip": "blue.mp4" }),
            "rbbbb",
        ),
        (
            json!({ "Scenes": [{ "copy": "Scene", "Back v1.0.fill_color": "#0f0" }, { "copy": "Scene" }, { "copy": "Scene", "Tint": "#00f", "duration": 1 }] }),
            "grbb",
        ),
    ] {
        assert_eq!(
            colors(&desk, &json!({ "source": template, "modifications": modifications })),
            expected,
            "{modifications}"
        );
        assert_eq!(
            colors(&desk, &with(template.clone(), json!({ "modifications": modifications.to_string() }))),
            expected
        );
    }
}

#[test]
fn text_keeps_its_tags_placeholders_and_names_when_it_is_stored() {
    let desk = Desk::new();
    let title = json!({ "type": "text", "name": "Text 1", "text": "[x] [color #f00]{{First name|you}}[/color] {{1 + 1}}", "font_size": "20 vmin", "fill_color": "#fff", "duration": 1 });
    let request =
        json!({ "source": source(json!([title])), "modifications": { "First name": "{{width}}", "Txt 1": "a" } });
    let created = desk.call("create_document", json!({ "name": "a", "source": request })).to_string();
    assert!(created.contains("did you mean `Text 1`") && created.contains("`1 + 1` has no value"), "{created}");
    let edited = desk.call(
        "edit_document",
        json!({ "document_id": "a", "operations": [{ "op": "update", "id": "Text 1", "set": { "duration": 3 } }] }),
    );
    assert_eq!(edited["duration"], 3.0);
    let outline = desk.call("get_document", json!({ "document_id": "a", "view": "outline" })).to_string();
    assert!(outline.contains("[x] {{width}} {{1 + 1}}"), "{outline}");

    let steps = json!([{ "time": 0, "value": "" }, { "time": 0.5, "value": "[color #f00]I[/color]" }, { "time": 1, "value": null }]);
    let counter = json!({ "type": "text", "text": steps, "duration": 1.5, "font_size": 200, "font_weight": "800", "fill_color": "#0f0" });
    assert_eq!(colors(&desk, &source(json!([counter]))), "-r-");
    desk.render(
        &with(
            source(json!([{ "type": "text", "text": "[color #f00]I", "font_size": 200, "font_weight": 800 }])),
            json!({ "output_format": "png" }),
        ),
        "out.png",
    );
    assert_color(desk.frames("out.png")[0].at(50, 50), [255, 0, 0]);
}

#[test]
fn what_does_nothing_or_cannot_be_done_is_said() {
    let desk = desk();
    for (element, severity, expected) in [
        (shape("#fff", json!({ "fillColor": "red" })), "warning", "did you mean `fill_color`"),
        (shape("#fff", json!({ "opacity": 0.5 })), "warning", "0.5%"),
        (json!({ "type": "shape", "fill_color": "#fff" }), "warning", "shows nothing"),
        (
            json!({ "type": "text", "text": "a", "fill_color": "#fff", "font_family": "No Such Font" }),
            "warning",
            "so Aileron is used",
        ),
        (shape("#ggg", json!({})), "error", "elements[0].fill_color"),
        (shape("#fff", json!({ "time": "1,5" })), "error", "elements[0].time"),
        (shape("#fff", json!({ "animations": [{ "type": "zoom" }] })), "error", "one of fade, slide"),
        (
            json!({ "type": "audio", "source": "354b0f97-79b5-4440-8d53-8753af7ded0f" }),
            "error",
            "an asset that Creatomate hosts",
        ),
        (json!({ "type": "audio", "source": "Hello", "provider": "openai model=tts-1" }), "error", "needs-speech"),
        (json!({ "type": "text", "transcript_source": "Voice" }), "error", "needs-speech"),
    ] {
        desk.write("doc.json", source(json!([element])));
        let said = text(&desk.program(&["validate", "doc.json"]).output().unwrap().stdout);
        assert!(said.starts_with(severity) && said.lines().next().unwrap().contains(expected), "{said}");
    }
}
