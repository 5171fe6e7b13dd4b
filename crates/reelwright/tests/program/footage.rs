//! Users' clips, as they really come.

use document::Json;
use serde_json::json;

use crate::{Desk, assert_color};

/// Each frame's brightness is its number, so that any frame can be told from the others.
const COUNTER: &str = "-f lavfi -i color=s=64x64:r=25:d=2,geq=lum=16+N*4:cb=128:cr=128";

fn numbers(desk: &Desk, element: Json, fps: u32) -> Vec<u32> {
    desk.render(&json!({ "width": 64, "height": 64, "fps": fps, "elements": [element] }), "out.mp4 --crf 1");
    desk.frames("out.mp4")
        .iter()
        .map(|frame| (f64::from(frame.at(32, 32)[1]) * 219.0 / 255.0 / 4.0).round() as u32)
        .collect()
}

pub(crate) fn still(desk: &Desk, src: &str) -> crate::Image {
    let element = json!({ "type": "image", "src": src, "fit": "contain" });
    desk.render(&json!({ "width": 64, "height": 64, "background": "#0000ff", "elements": [element] }), "out.png");
    desk.frames("out.png").remove(0)
}

#[test]
fn the_right_frame_shows_in_every_container() {
    let desk = Desk::new();
    for (name, codec) in [
        ("a.mp4", "-c:v libx264 -crf 1 -g 10 -bf 3"),
        ("open.mp4", "-c:v libx264 -crf 1 -x264-params keyint=10:open-gop=1:b-adapt=0"),
        ("a.mkv", "-c:v libx264 -crf 1 -g 10"),
        ("a.ts", "-c:v libx264 -crf 1 -g 10"),
        ("a.avi", "-c:v mpeg4 -q:v 1 -bf 2 -g 10"),
        ("a.webm", "-c:v libvpx-vp9 -lossless 1 -g 10"),
        ("a.mov", "-c:v prores_ks"),
    ] {
        desk.ffmpeg(&format!("{COUNTER} {codec} {name}"));
        let shown = numbers(
            &desk,
            json!({ "type": "video", "src": name, "keep": [[1.16, 1.4], [0.36, 0.48], [0, 0.08], [1.92, 2]] }),
            25,
        );
        assert_eq!(shown, [29, 30, 31, 32, 33, 34, 9, 10, 11, 0, 1, 48, 49], "{name}");
    }
    // A cut made without encoding keeps earlier frames, which its edit list hides.
    desk.ffmpeg("-ss 0.6 -i a.mp4 -c copy cut.mp4");
    assert_eq!(numbers(&desk, json!({ "type": "video", "src": "cut.mp4" }), 25), (15..50).collect::<Vec<_>>());
}

#[test]
fn no_frame_is_lost_or_doubled_at_any_rate() {
    let desk = Desk::new();
    for (rate, how) in [5, 60]
        .into_iter()
        .flat_map(|rate| ["-crf 1 a.mp4", "-crf 1 a.mkv", "-q:v 1 a.avi", "-f apng a.png"].map(|how| (rate, how)))
    {
        desk.ffmpeg(&format!("-f lavfi -i color=s=64x64:r={rate},geq=lum=16+N*4:cb=128:cr=128 -frames:v 6 {how}"));
        assert_eq!(
            numbers(&desk, json!({ "type": "video", "src": how.rsplit(' ').next() }), rate),
            [0, 1, 2, 3, 4, 5],
            "{rate} {how}"
        );
    }
}

#[test]
fn uneven_frames_show_for_as_long_as_they_last() {
    let desk = Desk::new();
    desk.ffmpeg(&format!("{COUNTER},select=lt(n\\,5)+gt(n\\,20) -vsync vfr -crf 1 vfr.mp4"));
    let shown = numbers(&desk, json!({ "type": "video", "src": "vfr.mp4", "trim_start": 0.6, "duration": 0.5 }), 10);
    assert_eq!(shown, [4, 4, 4, 22, 25]);
}

#[test]
fn a_clip_holds_loops_and_plays_backwards() {
    let desk = Desk::new();
    desk.ffmpeg(&format!("{COUNTER} -crf 1 -g 10 a.mp4"));
    let clip = |key: &str, value: Json| {
        numbers(&desk, json!({ "type": "video", "src": "a.mp4", "trim_start": 1.88, "duration": 0.24, key: value }), 25)
    };
    assert_eq!(clip("loop", false.into()), [47, 48, 49, 49, 49, 49]);
    assert_eq!(clip("loop", true.into()), [47, 48, 49, 47, 48, 49]);
    assert_eq!(clip("remap", json!({ "expr": "0.88 - t" })), [22, 21, 20, 19, 18, 17]);
}

#[test]
fn a_clip_is_decoded_by_what_it_says_of_itself() {
    let desk = Desk::new();
    let brand = "-f lavfi -i color=0xe1306c:s=64x64:d=0.2,format=rgb24";
    for (name, how) in [
        ("sd.mp4", "-vf scale=out_color_matrix=bt601,format=yuv420p -colorspace smpte170m"),
        ("hd.mp4", "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709"),
        ("full.mp4", "-vf scale=out_color_matrix=bt709:out_range=pc,format=yuvj420p -colorspace bt709 -color_range pc"),
        ("odd.mp4", "-vf scale=63:63:out_color_matrix=bt709,format=yuv444p -colorspace bt709"),
        ("deep.mp4", "-vf scale=out_color_matrix=bt709,format=yuv420p10le -colorspace bt709"),
    ] {
        desk.ffmpeg(&format!("{brand} {how} {name}"));
        assert_color(still(&desk, name).at(32, 32), [0xe1, 0x30, 0x6c]);
    }
    desk.ffmpeg("-f lavfi -i color=red@0.5:s=64x64:d=0.2,format=yuva420p -c:v libvpx-vp9 alpha.webm");
    assert_color(still(&desk, "alpha.webm").at(32, 32), [127, 0, 128]);
}

#[test]
fn turned_pictures_and_clips_are_upright() {
    let desk = Desk::new();
    // Twice as wide as tall: white on the left, black on the right.
    let wide = "-f lavfi -i color=white:s=32x32:d=0.2,pad=64:32";
    desk.ffmpeg(&format!("{wide} -frames:v 1 wide.jpg"));
    desk.ffmpeg(&format!("{wide} -pix_fmt yuv420p wide.mp4"));

    let mut photo = std::fs::read(desk.path("wide.jpg")).unwrap();
    photo.splice(2..2, *b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0");
    std::fs::write(desk.path("it's 50%: été.png"), photo).unwrap();
    // The track header's matrix, as a phone writes it for a quarter turn clockwise.
    let mut clip = std::fs::read(desk.path("wide.mp4")).unwrap();
    let matrix = clip.windows(4).rposition(|window| window == b"tkhd").unwrap() + 44;
    clip.splice(matrix..matrix + 20, [0, 1 << 16, 0, -1 << 16, 0].into_iter().flat_map(i32::to_be_bytes));
    std::fs::write(desk.path("-it's 50%: été"), clip).unwrap();

    for name in ["it's 50%: été.png", "-it's 50%: été"] {
        let picture = still(&desk, name);
        for ((x, y), color) in [((32, 8), [255; 3]), ((32, 56), [0; 3]), ((8, 32), [0, 0, 255])] {
            assert_color(picture.at(x, y), color);
        }
    }
}

#[test]
fn a_cropped_clip_shows_what_a_cropped_picture_does() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i testsrc2=s=320x64:d=0.2,format=rgb24 -c:v png a.mov");
    desk.ffmpeg("-i a.mov -frames:v 1 a.png");
    let [clip, picture] = ["a.mov", "a.png"].map(|src| {
        desk.render(
            &json!({ "width": 90, "height": 100, "elements": [{ "type": "image", "src": src, "focus": "61% 0" }] }),
            "out.png",
        );
        desk.frames("out.png").remove(0).rgb
    });
    assert!(clip == picture);
}

#[test]
fn clips_and_groups_ramp_freeze_reverse_and_loop() {
    let desk = Desk::new();
    desk.ffmpeg(&format!("{COUNTER} -crf 1 -g 10 a.mp4"));
    let ramp = json!([{ "time": 0, "value": 0 }, { "time": 1, "value": 2 }]);
    let freeze = json!([{ "time": 0, "value": 1, "easing": "hold" }, { "time": 0.4, "value": 0 }]);
    for (key, value, expected) in [
        // At a speed of 2t, the time in the clip is t squared.
        ("speed", ramp, [0, 1, 4, 9, 16]),
        ("speed", freeze, [0, 5, 10, 10, 10]),
        ("speed", json!(0), [0; 5]),
        ("reverse", json!(true), [24, 19, 14, 9, 4]),
    ] {
        let clip = json!({ "type": "video", "src": "a.mp4", "duration": 1, key: value });
        assert_eq!(numbers(&desk, clip, 5), expected, "a clip's {key}");
        let group =
            json!({ "type": "group", "duration": 1, key: value, "elements": [{ "type": "video", "src": "a.mp4" }] });
        assert_eq!(numbers(&desk, group, 5), expected, "a group's {key}");
    }
    let round = json!([{ "type": "video", "src": "a.mp4", "duration": 0.4 }]);
    assert_eq!(
        numbers(&desk, json!({ "type": "group", "duration": 1, "loop": true, "elements": round }), 5),
        [0, 5, 0, 5, 0]
    );
    // Half a second at speed 1, and the other 1.5 s of the clip at speed 3.
    let steps = json!([{ "time": 0, "value": 1, "easing": "hold" }, { "time": 0.5, "value": 3 }]);
    assert_eq!(numbers(&desk, json!({ "type": "video", "src": "a.mp4", "speed": steps }), 5), [0, 5, 10, 20, 35]);
}

#[test]
fn wide_colour_and_hdr_come_out_as_they_went_in() {
    let desk = Desk::new();
    let bars = "-f lavfi -i color=0xc04060:s=32x64:d=0.2,format=rgb24,pad=64:64:color=0x909090";
    for (name, primaries, transfer) in [
        ("hlg.mov", "bt2020", "arib-std-b67"),
        ("pq.mov", "bt2020", "smpte2084"),
        ("p3.mov", "smpte432", "bt709"),
        ("uhd.mov", "bt2020", "bt709"),
    ] {
        let from = if transfer == "bt709" { "bt709" } else { "iec61966-2-1" };
        let convert =
            format!("zscale=tin={from}:pin=709:npl=203:t={transfer}:p={primaries}:m=2020_ncl:r=tv,format=yuv420p10le");
        desk.ffmpeg(&format!(
            "{bars} -vf {convert} -crf 1 -color_primaries {primaries} -color_trc {transfer} -colorspace bt2020nc {name}"
        ));
        desk.render(
            &json!({ "width": 64, "height": 64, "elements": [{ "type": "video", "src": name }] }),
            "out.mp4 --crf 1",
        );
        let (frame, stream) = (desk.frames("out.mp4").remove(0), &desk.probe("out.mp4")["streams"][0]);
        assert_color(frame.at(12, 32), [0xc0, 0x40, 0x60]);
        assert_color(frame.at(52, 32), [0x90; 3]);
        assert_eq!([&stream["color_transfer"], &stream["color_primaries"]], ["bt709"; 2]);
    }
}

#[test]
fn interlaced_footage_shows_no_combs() {
    let desk = Desk::new();
    let moving = "-f lavfi -i color=s=64x64:r=50:d=0.4,geq=lum=16+219*lt(X\\,N*4):cb=128:cr=128";
    desk.ffmpeg(&format!("{moving} -vf interlace=lowpass=0 -flags +ilme+ildct -c:v mpeg2video -q:v 1 a.ts"));
    let picture = desk.still((64, 64), json!([{ "type": "video", "src": "a.ts" }]), 0.16);
    // The edge is at 32 in one field, and at 36 in the other.
    assert!((20..40).all(|y| picture.at(34, y)[1] < 40 && picture.at(30, y)[1] > 215));
}

#[test]
fn television_rates_do_not_drift() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=s=16x16:r=30000/1001:d=601,geq=lum=16+mod(N\\,50)*4:cb=128:cr=128 -preset ultrafast -crf 1 a.mp4");
    // 600 s is frame 17,982.02.
    assert_eq!(
        numbers(&desk, json!({ "type": "video", "src": "a.mp4", "trim_start": 600, "duration": 0.06 }), 30),
        [32, 33]
    );
}

#[test]
fn every_command_agrees_about_a_damaged_file() {
    let desk = Desk::new();
    let inputs = "-f lavfi -i testsrc2=s=160x90:d=2 -f lavfi -i sine=d=2";
    for how in [
        "a.mp4",
        "-movflags +faststart b.mp4",
        "a.mkv",
        "-frames:v 1 a.png",
        "-frames:v 1 a.jpg",
        "a.webp",
        "-vn a.flac",
        "-vn a.wav",
    ] {
        desk.ffmpeg(&format!("{inputs} {how}"));
        let name = how.rsplit(' ').next().unwrap();
        let bytes = std::fs::read(desk.path(name)).unwrap();
        for length in [0, bytes.len() / 2] {
            std::fs::write(desk.path(name), &bytes[..length]).unwrap();
            let kind = if how.starts_with("-vn") { "audio" } else { "video" };
            desk.write("doc.json", json!({ "elements": [{ "type": kind, "src": name }] }));
            for command in [
                &["validate", "doc.json"][..],
                &["preview", "doc.json", "-o", "x.png"],
                &["render", "doc.json", "-o", "x.mp4"],
            ] {
                let output = desk.program(command).output().unwrap();
                let said = crate::text(&[output.stdout, output.stderr].concat());
                assert!(
                    output.status.code() == Some(1) && said.contains("bad-media") && said.contains(name),
                    "{name} {command:?}: {said}"
                );
            }
        }
    }
}

#[test]
fn seeking_is_exact_in_streams_that_are_hard_to_seek() {
    let desk = Desk::new();
    let noisy = "-f lavfi -i color=s=64x64:r=25:d=2,geq=lum=if(lt(Y\\,16)\\,mod(X*X*Y\\,200)\\,16+N*4):cb=128:cr=128";
    for how in ["-crf 1 -x264-params intra-refresh=1:keyint=10 a.mp4", "-c:v mpeg2video -q:v 1 a.mxf"] {
        desk.ffmpeg(&format!("{noisy} {how}"));
        let clip = json!({ "type": "video", "src": how.rsplit(' ').next(), "keep": [[1.64, 1.72], [0.96, 1.04], [0.52, 0.6]] });
        assert_eq!(numbers(&desk, clip, 25), [41, 42, 24, 25, 13, 14], "{how}");
    }
}

#[test]
fn a_stream_that_changes_shape_keeps_each() {
    let desk = Desk::new();
    let parts = [("64x32", 0.0), ("16x32", 0.5)].map(|(size, start)| {
        desk.ffmpeg(&format!(
            "-f lavfi -i color=white:s={size}:d=0.4 -c:v libx264 -bf 0 -output_ts_offset {start} -f mpegts -"
        ))
    });
    std::fs::write(desk.path("a.ts"), parts.concat()).unwrap();
    let shown =
        |seconds| desk.still((64, 32), json!([{ "type": "video", "src": "a.ts" }]), seconds).bounds(|[r, ..]| r > 128);
    assert_eq!([shown(0.1), shown(0.7)], [[0, 0, 64, 32], [24, 0, 40, 32]]);
}
