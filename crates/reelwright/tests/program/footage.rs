//! Users' pictures and clips, as they really come.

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

fn still(desk: &Desk, src: &str) -> crate::Image {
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
fn a_photo_is_shown_by_its_colour_profile() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=0xea3323:s=32x32,format=rgb24 -frames:v 1 -q:v 1 -pix_fmt yuvj444p a.jpg");
    let (mut photo, profile) =
        (std::fs::read(desk.path("a.jpg")).unwrap(), moxcms::ColorProfile::new_display_p3().encode().unwrap());
    photo.splice(
        2..2,
        [b"\xff\xe2", &(profile.len() as u16 + 16).to_be_bytes()[..], b"ICC_PROFILE\0\x01\x01", &profile].concat(),
    );
    std::fs::write(desk.path("a.jpg"), photo).unwrap();
    // By CSS Color 4, sRGB's red is (0.9175, 0.2003, 0.1386) in Display P3. Near zero, a level's rounding counts for several.
    let [r, g, b] = still(&desk, "a.jpg").at(32, 32);
    assert!(r > 251 && g < 10 && b < 10, "{r} {g} {b}");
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
fn stills_of_every_kind_draw_alike() {
    let desk = Desk::new();
    for (name, how) in [
        ("a.png", ""),
        ("deep.png", "-pix_fmt rgb48be"),
        ("a.webp", "-lossless 1"),
        ("a.jpg", "-q:v 1"),
        ("a.gif", ""),
        ("a.tiff", ""),
        ("a.bmp", ""),
    ] {
        desk.ffmpeg(&format!("-f lavfi -i color=0xff0000:s=32x32,format=rgb24 -frames:v 1 {how} {name}"));
        assert_color(still(&desk, name).at(32, 32), [255, 0, 0]);
    }
    let encoded = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, std::fs::read(desk.path("a.png")).unwrap());
    assert_color(still(&desk, &format!("data:image/png;base64,{encoded}")).at(32, 32), [255, 0, 0]);
}
