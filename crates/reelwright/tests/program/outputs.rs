//! The formats other than MP4, and scaling.

use document::Json;
use serde_json::json;

use crate::{Desk, assert_color};

/// The left third is a brand colour, the middle one is half transparent green, and the right one is empty at first.
fn overlay() -> Json {
    json!({ "width": 96, "height": 32, "fps": 10, "duration": 1, "elements": [
        { "type": "rect", "width": 32, "fill": "#e1306c" },
        { "type": "rect", "x": 32, "width": 32, "fill": "lime", "opacity": 0.6 },
        { "type": "rect", "x": 64, "width": 32, "fill": "blue", "time": 0.5 },
        { "type": "audio", "src": "tone.wav", "volume": "-6dB" },
    ]})
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i aevalsrc=0.8*sin(2*PI*440*t):d=2 tone.wav");
    desk
}

#[track_caller]
fn assert_tone(desk: &Desk, name: &str) {
    let samples = desk.samples(name);
    let amplitude = (samples[12_000..36_000].iter().map(|sample| sample[0] * sample[0]).sum::<f32>() / 12_000.0).sqrt();
    assert!(
        (amplitude - 0.4).abs() < 0.02 && samples.len().abs_diff(48_000) <= 1152,
        "{name}: {amplitude} for {}",
        samples.len()
    );
}

#[test]
fn overlays_keep_their_transparency_colours_and_sound() {
    let desk = desk();
    for (name, decoder, half) in [("out.webm", "-c:v libvpx-vp9", 153), ("out.mov", "", 153), ("out.gif", "", 255)] {
        desk.render(&overlay(), name);
        let bytes = desk.ffmpeg(&format!(
            "{decoder} -i {name} -vf scale=flags=accurate_rnd+full_chroma_int,format=rgba -f rawvideo -"
        ));
        let frames: Vec<_> =
            bytes.as_chunks::<4>().0.chunks(96 * 32).map(|frame| [16, 48, 80].map(|x| frame[16 * 96 + x])).collect();
        assert_eq!(frames.len(), 10, "{name}");
        let [[r, g, b, solid], [r2, g2, b2, middle], [.., empty]] = frames[4];
        assert_color([r, g, b], [0xe1, 0x30, 0x6c]);
        // Not darkened by its own transparency.
        assert_color([r2, g2, b2], [0, 255, 0]);
        assert_color([solid, middle, empty], [255, half, 0]);
        assert!(frames[5][2][3] > 250, "{name}");
    }
    for name in ["out.webm", "out.mov"] {
        assert_tone(&desk, name);
    }
}

#[test]
fn an_opaque_webm_has_no_alpha_to_decode() {
    let (desk, mut source) = (desk(), overlay());
    source["background"] = "white".into();
    desk.render(&source, "out.webm");
    let stream = &desk.probe("out.webm")["streams"][0];
    assert!(stream["color_space"] == "bt709" && !stream.to_string().to_lowercase().contains("alpha_mode"), "{stream}");
    assert_color(desk.frames("out.webm")[0].at(16, 16), [0xe1, 0x30, 0x6c]);
}

#[test]
fn a_webp_moves_unless_it_is_given_a_time() {
    let desk = desk();
    desk.render(&overlay(), "out.webp");
    let bytes = std::fs::read(desk.path("out.webp")).unwrap();
    // Each frame's chunk has its length in milliseconds, twenty bytes in. Frames that repeat are one.
    let chunks = (0..bytes.len() - 24).filter(|at| bytes[*at..].starts_with(b"ANMF"));
    assert_eq!(chunks.map(|at| u16::from_le_bytes([bytes[at + 20], bytes[at + 21]])).collect::<Vec<_>>(), [500, 500]);
    desk.render(&overlay(), "still.webp --time 0.7");
    assert_eq!(desk.frames("still.webp")[0].at(80, 16), [0, 0, 255]);
}

#[test]
fn sound_can_be_written_alone() {
    let desk = desk();
    for name in ["out.mp3", "out.m4a", "out.ogg", "out.wav", "out.flac"] {
        desk.render(&overlay(), name);
        assert_tone(&desk, name);
    }
    assert!(
        desk.attempt("render", json!({ "source": {}, "format": "mp3" })).unwrap_err()["hint"]
            .to_string()
            .contains("no sound")
    );
}

#[test]
fn a_result_is_scaled_by_a_factor_or_to_a_limit() {
    let desk = Desk::new();
    for (how, size) in [
        ("--scale 0.5", "50x100"),
        ("--max-size 50", "25x50"),
        ("--max-size 900", "100x200"),
        ("--scale 3 --max-size 400", "200x400"),
    ] {
        assert!(
            desk.render(&json!({ "width": 100, "height": 200 }), &format!("out.png {how}")).contains(size),
            "{how}"
        );
    }
}

#[test]
fn a_png_sequence_has_every_frame_with_its_transparency() {
    let desk = desk();
    desk.render(&overlay(), "cli/%03d.png");
    let render = json!({ "source": overlay(), "output": "tool/%03d.png" });
    let asset = desk.call("render", render.clone())["assets"][0].clone();
    for folder in ["cli", "tool"] {
        assert_eq!(std::fs::read_dir(desk.path(folder)).unwrap().count(), 10);
        let bytes = desk.ffmpeg(&format!("-start_number 1 -i {folder}/%03d.png -pix_fmt rgba -f rawvideo -"));
        let pixel = |frame: usize, x: usize| bytes.as_chunks::<4>().0[frame * 96 * 32 + x];
        assert_eq!(
            [pixel(0, 48), pixel(4, 80), pixel(5, 80), pixel(9, 9)],
            [[0, 255, 0, 153], [0; 4], [0, 0, 255, 255], [0xe1, 0x30, 0x6c, 255]]
        );
    }
    assert_eq!(desk.attempt("render", render).unwrap_err()["kind"], "exists");
    desk.call("delete_file", json!({ "id": asset["id"] }));
    assert_eq!(std::fs::read_dir(desk.path("tool")).unwrap().count(), 0);
}

#[test]
fn a_poster_goes_beside_a_video() {
    let (desk, mut source) = (desk(), overlay());
    desk.render(&source, "a.mp4 --poster 0.2");
    source["output"] = json!({ "format": "gif", "poster": 0.7, "scale": 0.5 });
    let assets = desk.call("render", json!({ "source": source, "output": "./" }))["assets"].clone();
    assert_eq!([&assets[0]["format"], &assets[1]["format"]], ["gif", "jpeg"]);
    assert_color(desk.frames("a.poster.jpg")[0].at(80, 16), [0; 3]);
    assert_color(desk.frames("render-48x16.poster.jpg")[0].at(40, 8), [0, 0, 255]);
}

#[test]
fn transparency_that_a_format_lacks_is_refused() {
    let source = json!({ "width": 32, "height": 32, "background": "transparent", "elements": [] });
    let refusal = Desk::new().attempt("render", json!({ "source": source, "format": "mp4" })).unwrap_err();
    assert!(refusal["hint"].as_str().unwrap().contains("webm"), "{refusal}");
}

#[test]
fn a_soft_gradient_has_no_bands() {
    let desk = Desk::new();
    let source = json!({ "width": 1280, "height": 720, "duration": 0.5, "background": "linear-gradient(to right, #101010, #1a1a1a)", "elements": [] });
    for name in ["out.png", "out.mp4"] {
        desk.render(&source, name);
        let frame = desk.frames(name).pop().unwrap();
        let strip = |left: usize| {
            (0..720 * 16).map(|at| f64::from(frame.at(left + at % 16, at / 16)[1])).sum::<f64>() / (720.0 * 16.0)
        };
        // A band's edge is a jump of a whole level between strips, where the gradient itself rises by an eighth.
        let strips: Vec<_> = (0..1280).step_by(16).map(strip).collect();
        let steepest = strips.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max);
        assert!(steepest < 0.45 && (strips[79] - strips[0] - 10.0).abs() < 1.0, "{name}: {strips:?}");
    }
}

#[test]
fn an_opaque_frame_of_a_gif_does_not_stay_behind_a_clear_one() {
    let desk = Desk::new();
    let elements = json!([{ "type": "rect", "fill": "red", "duration": 0.2 }, { "type": "rect", "fill": "blue", "width": 8, "time": 0.2, "duration": 0.1 }]);
    desk.render(&json!({ "width": 32, "height": 8, "fps": 10, "elements": elements }), "50%done.gif");
    let bytes = desk.ffmpeg("-i 50%done.gif -pix_fmt rgba -f rawvideo -");
    let pixel = |frame: usize, x: usize| bytes.as_chunks::<4>().0[frame * 32 * 8 + x];
    assert_eq!((pixel(1, 20), pixel(2, 4), pixel(2, 20)[3]), ([255, 0, 0, 255], [0, 0, 255, 255], 0));
}
