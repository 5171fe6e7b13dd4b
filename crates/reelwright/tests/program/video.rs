//! The MP4 itself: its frames, its colours, its clock, and the reuse of its segments.

use document::Json;
use serde_json::json;

use crate::{Desk, assert_color};

fn scenes(colors: &[&str]) -> Json {
    let scene = |color| json!({ "type": "group", "duration": 2.2, "background": color, "elements": [{ "type": "text", "text": "Hello", "enter": "rise", "anchor": "center" }] });
    json!({ "width": 320, "height": 180, "elements": [{ "type": "sequence", "elements": colors.iter().map(scene).collect::<Vec<_>>() }] })
}

#[test]
fn colours_are_bt709_and_tagged_so() {
    let desk = Desk::new();
    desk.render(&scenes(&["#e1306c", "#00ff00", "#1030ff"]), "out.mp4");
    let stream = &desk.probe("out.mp4")["streams"][0];
    let tags = ["codec_name", "pix_fmt", "color_space", "color_primaries", "color_transfer", "color_range"]
        .map(|key| stream[key].as_str().unwrap());
    assert_eq!(tags, ["h264", "yuv420p", "bt709", "bt709", "bt709", "tv"]);
    let frames = desk.frames("out.mp4");
    assert_eq!(frames.len(), 198);
    for (frame, color) in
        [(0, [0xe1, 0x30, 0x6c]), (65, [0xe1, 0x30, 0x6c]), (66, [0, 255, 0]), (197, [0x10, 0x30, 0xff])]
    {
        assert_color(frames[frame].at(8, 8), color);
    }
    let bytes = std::fs::read(desk.path("out.mp4")).unwrap();
    let place = |name: &[u8]| bytes.windows(4).position(|window| window == name);
    assert!(place(b"moov") < place(b"mdat"), "the index should come first");
}

#[test]
fn frames_are_evenly_spaced_across_segments() {
    let desk = Desk::new();
    // The last segment of the first is a single frame, which has no frames to reorder.
    for (fps, duration, rate, count) in
        [(json!(30), 10.03, "30/1", 301), (json!(29.97), 25.0, "30000/1001", 750), (json!(12.5), 11.0, "25/2", 138)]
    {
        let source = json!({ "width": 64, "height": 64, "fps": fps, "duration": duration, "elements": [{ "type": "rect", "width": 9, "height": 9, "during": "spin" }] });
        desk.render(&source, "out.mp4");
        let probe = desk.probe("out.mp4");
        let mut times: Vec<_> =
            probe["packets"].as_array().unwrap().iter().map(|packet| packet["pts"].as_i64().unwrap()).collect();
        times.sort_unstable();
        assert_eq!(times, (0..count).map(|frame| frame * times[1]).collect::<Vec<_>>());
        assert_eq!([&probe["streams"][0]["r_frame_rate"], &probe["streams"][0]["avg_frame_rate"]], [rate, rate]);
        assert_eq!(desk.frames("out.mp4").len() as i64, count);
    }
}

#[test]
fn only_the_scene_that_changed_is_encoded_again() {
    let desk = Desk::new();
    assert!(!desk.render(&scenes(&["red", "green", "blue"]), "first.mp4").contains("reused"));
    let changed = scenes(&["red", "teal", "blue"]);
    assert!(desk.render(&changed, "again.mp4").contains("132 of 198 frames reused"));
    assert!(!desk.render(&changed, "fresh.mp4 --no-cache").contains("reused"));
    assert!(std::fs::read(desk.path("again.mp4")).unwrap() == std::fs::read(desk.path("fresh.mp4")).unwrap());
    assert!(!desk.render(&changed, "finer.mp4 --crf 18").contains("reused"));

    for entry in std::fs::read_dir(desk.path("data/cache")).unwrap().flatten() {
        let mut bytes = std::fs::read(entry.path()).unwrap();
        bytes[100] ^= 1;
        std::fs::write(entry.path(), bytes).unwrap();
    }
    assert!(!desk.render(&changed, "mended.mp4").contains("reused"), "a damaged segment must not be used");
}

#[test]
fn an_odd_size_is_made_even_and_reported() {
    let desk = Desk::new();
    desk.write("doc.json", json!({ "width": 161, "height": 91, "duration": 0.1, "background": "white" }));
    let output = crate::succeed(&mut desk.program(&["render", "doc.json", "-o", "out.mp4"]));
    assert!(crate::text(&output.stderr).contains("160x90 and not 161x91"));
    assert_eq!(desk.frames("out.mp4")[0].count([255; 3]), 160 * 90);
}

#[test]
fn a_dissolve_keeps_its_brightness() {
    let desk = Desk::new();
    let half = |color| json!({ "type": "rect", "width": 32, "fill": color, "duration": 2 });
    let sequence = json!({ "type": "sequence", "transition": { "preset": "fade", "duration": 1 }, "elements": [half("#ff0080"), half("#00ff80")] });
    desk.render(
        &json!({ "width": 64, "height": 64, "background": "white", "elements": [sequence] }),
        "out.png --time 1.5",
    );
    assert_color(desk.frames("out.png")[0].at(9, 9), [128; 3]);
}

#[test]
fn an_outline_stays_outside_hollow_letters() {
    let desk = Desk::new();
    let letters = |fill: &str, stroke: &str| {
        let text = json!({ "type": "text", "text": "A&B", "font_size": 120, "font_weight": 800, "fill": fill, "stroke": stroke });
        desk.render(&json!({ "width": 320, "height": 150, "background": "black", "elements": [text] }), "out.png");
        desk.frames("out.png").remove(0)
    };
    let (solid, hollow) = (letters("white", "none"), letters("none", "red"));
    assert!(hollow.count([255, 0, 0]) > 3000);
    assert!(solid.rgb.iter().zip(&hollow.rgb).all(|(solid, hollow)| *solid != [255; 3] || *hollow == [0; 3]));
}

#[test]
fn css_gradients_take_angles_and_double_places() {
    let desk = Desk::new();
    desk.render(&json!({ "width": 40, "height": 40, "background": "conic-gradient(from 0.25turn, red 0 90deg, blue 25% 50%, lime 0)" }), "out.png");
    let picture = &desk.frames("out.png")[0];
    assert_eq!(
        [(30, 30), (10, 30), (10, 10), (30, 10)].map(|(x, y)| picture.at(x, y)),
        [[255, 0, 0], [0, 0, 255], [0, 255, 0], [0, 255, 0]]
    );
}

#[test]
fn subtitles_show_for_their_cues() {
    let desk = Desk::new();
    desk.write("a.srt", "1\n00:00:00,200 --> 00:00:00,400\nMM MM\n\n2\n00:00:00,600 --> 00:00:01,000\n{{M}}\n");
    let shown = |more: Json| {
        let mut captions = json!({ "type": "captions", "src": "a.srt", "font_size": 60, "highlight": "red" });
        captions["style"] = more;
        desk.render(&json!({ "width": 400, "height": 200, "fps": 10, "elements": [captions] }), "out.mp4");
        let letter = |frame: &crate::Image| match [[255, 0, 0], [255; 3]].map(|color| frame.count(color) > 200) {
            [true, _] => 'r',
            [_, true] => 'w',
            _ => '.',
        };
        desk.frames("out.mp4").iter().map(letter).collect::<String>()
    };
    assert_eq!([shown(Json::Null), shown("highlight".into())], ["..ww..wwww", "..rrrrrrrr"]);
}

#[test]
fn captions_mark_the_spoken_word() {
    let desk = Desk::new();
    let words = json!([{ "text": "MM", "start": 0.5, "end": 1 }, { "text": "MM.", "start": 1, "end": 1.5 }]);
    let source = json!({ "width": 400, "height": 200, "duration": 3, "background": "blue", "elements": [{ "type": "captions", "words": words, "font_size": 60, "highlight": "red" }] });
    let marked = |time: f64| {
        desk.render(&source, &format!("out.png --time {time}"));
        let picture = &desk.frames("out.png")[0];
        [0..190, 210..400].map(|columns| {
            columns.flat_map(|x| (0..200).map(move |y| (x, y))).any(|(x, y)| picture.at(x, y) == [255, 0, 0])
        })
    };
    assert_eq!([0.2, 0.7, 1.2, 2.5].map(marked), [[false, false], [true, false], [false, true], [false, false]]);
}
