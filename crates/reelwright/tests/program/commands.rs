//! The command line, and above all what it does with bad input.

use document::Json;
use serde_json::json;

use crate::{Desk, assert_color, text};

/// The exit code and all that was printed.
fn fail(desk: &Desk, arguments: &str) -> (i32, String) {
    let output = desk.program(&arguments.split(' ').collect::<Vec<_>>()).output().unwrap();
    (output.status.code().unwrap(), text(&output.stdout) + &text(&output.stderr))
}

fn listing(desk: &Desk) -> Vec<String> {
    let mut names: Vec<_> =
        std::fs::read_dir(&desk.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name != "data");
    names.sort();
    names
}

#[test]
fn a_damaged_file_is_named_by_every_command_and_nothing_is_written() {
    let desk = Desk::new();
    let clip = "-f lavfi -i testsrc2=s=160x90:d=3";
    for how in [
        "a.mp4",
        "-movflags +faststart fast.mp4",
        "a.mkv",
        "-frames:v 1 a.jpg",
        "-frames:v 1 a.png",
        "-frames:v 1 a.webp",
    ] {
        desk.ffmpeg(&format!("{clip} {how}"));
    }
    for name in ["a.mp3", "a.flac"] {
        desk.ffmpeg(&format!("-f lavfi -i anoisesrc=d=3 {name}"));
    }
    for name in listing(&desk) {
        let bytes = std::fs::read(desk.path(&name)).unwrap();
        std::fs::write(desk.path(&name), &bytes[..bytes.len() * 2 / 3]).unwrap();
    }
    let cut = listing(&desk).into_iter().map(|name| (name, "cut short"));
    desk.write("empty.mp4", "");
    desk.write(
        "list.mp4",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\na.mp4\n#EXT-X-ENDLIST\n",
    );
    desk.write("out.mp4", "precious");
    let others = [
        ("empty.mp4", "empty"),
        ("list.mp4", "not a picture"),
        ("a.jpeg", "did you mean `a.jpg`"),
        (".", "not a file"),
    ];
    for (name, cause) in cut.chain(others.map(|(name, cause)| (name.into(), cause))) {
        desk.write("doc.json", json!({ "elements": [{ "type": "audio", "id": "it", "src": name }] }));
        let before = listing(&desk);
        for command in ["validate doc.json", "preview doc.json -o out.png", "render doc.json -o out.mp4"] {
            let (code, said) = fail(&desk, command);
            assert!(
                code == 1 && [&name, cause, "elements[0].src"].iter().all(|part| said.contains(part)),
                "{command} with {name}: {said}"
            );
        }
        assert_eq!(
            (listing(&desk), std::fs::read_to_string(desk.path("out.mp4")).unwrap()),
            (before, "precious".into())
        );
    }
}

#[test]
fn validate_prints_findings_as_json_whatever_is_wrong() {
    let desk = Desk::new();
    for (content, rule) in [("{\"elements\": [", "bad-json"), ("{\"element\": []}", "unknown-key")] {
        desk.write("doc.json", content);
        let (code, said) = fail(&desk, "validate doc.json --json");
        assert_eq!((code, &said.parse::<Json>().unwrap()["findings"][0]["rule"]), (1, &json!(rule)));
    }
    desk.write("doc.json", "{}");
    assert_eq!(desk.run("validate doc.json --json").parse::<Json>().unwrap(), json!({ "findings": [] }));
}

#[test]
fn a_wrong_call_exits_with_two() {
    let desk = Desk::new();
    desk.write("doc.json", "{}");
    for command in [
        "render doc.json",
        "render doc.json -o a.xyz",
        "render doc.json -o a.png --time 99",
        "render doc.json -o a.png --width 0",
        "call nothing",
        "call docs {",
    ] {
        assert_eq!(fail(&desk, command).0, 2, "{command}");
    }
    assert_eq!((fail(&desk, "render none.json -o a.png").0, listing(&desk)), (1, vec!["doc.json".into()]));
}

#[test]
fn without_ffmpeg_stills_work_and_video_says_what_to_install() {
    let desk = Desk::new();
    desk.write("doc.json", json!({ "width": 32, "height": 32, "background": "teal" }));
    desk.run("render doc.json -o out.jpg --ffmpeg ./absent");
    assert_color(desk.frames("out.jpg")[0].at(9, 9), [0, 128, 128]);
    for command in ["render doc.json -o out.mp4 --ffmpeg ./absent", "doctor --ffmpeg ./absent"] {
        let (code, said) = fail(&desk, command);
        assert!(code == 1 && said.contains("install ffmpeg"), "{said}");
    }
    assert_eq!(listing(&desk), ["doc.json", "out.jpg"]);
    assert!(desk.run("doctor").contains("6 frames"));
}

#[test]
fn a_png_keeps_transparency_and_takes_values() {
    let desk = Desk::new();
    let source = json!({ "width": 4, "height": 2, "variables": { "tint": "red" }, "elements": [{ "type": "rect", "width": 2, "fill": "{{tint}}", "opacity": 0.5 }] });
    desk.render(&source, "new/out.png --set tint=#00ff00 --width 2");
    assert_eq!(desk.ffmpeg("-i new/out.png -f rawvideo -"), [0, 255, 0, 128, 0, 0, 0, 0]);
}

#[test]
fn an_input_is_never_the_output() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=s=8x8 -frames:v 1 a.png");
    desk.write("doc.json", json!({ "elements": [{ "type": "image", "src": "a.png" }] }));
    for command in ["render doc.json -o ./a.png", "preview doc.json -o a.png", "convert doc.json -o doc.json"] {
        assert_eq!(fail(&desk, command).0, 2, "{command}");
    }
    assert_eq!(desk.frames("a.png")[0].width, 8);
}

#[test]
fn a_converted_document_draws_the_same_from_another_folder() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("media")).unwrap();
    let font = crate::repository().join("crates/scene/fonts/anton/latin.400.normal.woff2");
    for name in ["Regular", "ExtraBold"] {
        std::fs::copy(&font, desk.path(&format!("media/Inter-{name}.otf"))).unwrap();
    }
    std::fs::copy(crate::repository().join("bench/workloads/titles.json"), desk.path("titles.json")).unwrap();
    desk.run("convert titles.json -o other/ours.json");
    desk.run("render titles.json -o a.png --time 2.5");
    desk.run("render other/ours.json -o b.png --time 2.5");
    let [theirs, ours] = ["a.png", "b.png"].map(|name| desk.frames(name).remove(0));
    assert!(theirs.rgb == ours.rgb);
    // The gradient's two ends, and the bar, where the source puts them.
    for ((x, y), color) in
        [((0, 9), [0x1e, 0x1b, 0x4b]), ((1919, 9), [0x7c, 0x3a, 0xed]), ((479, 685), [0xff, 0xd6, 0x0a])]
    {
        assert_color(ours.at(x, y), color);
    }
}
