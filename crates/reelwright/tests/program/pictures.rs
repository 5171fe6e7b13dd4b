//! Users' still and animated pictures, as they really come.

use serde_json::json;

use crate::{Desk, assert_color, footage::still};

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

/// A JPEG of one CMYK colour, as Adobe's programs write it, with a profile if one is given.
fn cmyk(inks: [u8; 4], kind: jpeg_encoder::ColorType, profile: Option<&[u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, 100);
    encoder.set_progressive(true);
    profile.into_iter().for_each(|profile| encoder.add_icc_profile(profile).unwrap());
    encoder.encode(&inks.repeat(32 * 32), 32, 32, kind).unwrap();
    bytes
}

/// A press on which cyan alone is sRGB's (0, 174, 239), bare paper is white, and any other ink is black.
fn press() -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
    let (straight, one): (Vec<u8>, u32) = ((0..=255).collect(), 1 << 16);
    // L* is 66.2, a* is -21.6 and b* is -41.7 under D50.
    let corners = (0..16).flat_map(|inks| match inks {
        0 => [255, 128, 128],
        8 => [169, 106, 86],
        _ => [0, 128, 128],
    });
    let table = [
        b"mft1\0\0\0\0\x04\x03\x02\0".to_vec(),
        words(&[one, 0, 0, 0, one, 0, 0, 0, one]),
        straight.repeat(4),
        corners.collect(),
        straight.repeat(3),
    ]
    .concat();
    let mut header =
        [&words(&[144 + table.len() as u32, 0, 0x0210_0000])[..], b"prtrCMYKLab \x07\xd0\0\x01\0\x01\0\0\0\0\0\0acsp"]
            .concat();
    header.resize(68, 0);
    header.extend(words(&[0xf6d6, one, 0xd32d]));
    header.resize(128, 0);
    [header, words(&[1, u32::from_be_bytes(*b"A2B0"), 144, table.len() as u32]), table].concat()
}

#[test]
fn a_print_shops_logo_has_its_colours() {
    let desk = Desk::new();
    for kind in [jpeg_encoder::ColorType::Cmyk, jpeg_encoder::ColorType::CmykAsYcck] {
        std::fs::write(desk.path("a.jpg"), cmyk([0, 255, 255, 51], kind, None)).unwrap();
        assert_color(still(&desk, "a.jpg").at(32, 32), [204, 0, 0]);
        std::fs::write(desk.path("b.jpg"), cmyk([255, 0, 0, 0], kind, Some(&press()))).unwrap();
        let [r, g, b] = still(&desk, "b.jpg").at(32, 32);
        assert!(r < 30 && g.abs_diff(174) < 5 && b.abs_diff(239) < 5, "{r} {g} {b}");
    }
}

#[test]
fn all_eight_orientations_are_shown_as_exif_defines_them() {
    let desk = Desk::new();
    // Twice as wide as tall, and white in its first corner only.
    desk.ffmpeg("-f lavfi -i color=white:s=32x16,pad=64:32 -frames:v 1 -q:v 1 a.jpg");
    for (orientation, corner) in (1..).zip([[0, 16], [32, 16], [32, 32], [0, 32], [16, 0], [32, 0], [32, 32], [16, 32]])
    {
        let mut photo = std::fs::read(desk.path("a.jpg")).unwrap();
        photo.splice(
            2..2,
            [&b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[orientation], &[0; 6]]
                .concat(),
        );
        std::fs::write(desk.path("b.jpg"), photo).unwrap();
        let [wide, tall] = if orientation > 4 { [16, 32] } else { [32, 16] };
        assert_eq!(
            still(&desk, "b.jpg").bounds(|[r, ..]| r > 128),
            [corner[0], corner[1], corner[0] + wide, corner[1] + tall],
            "{orientation}"
        );
    }
}

#[test]
fn each_frame_of_an_animated_picture_lasts_its_own_delay() {
    let desk = Desk::new();
    // Red for 0.1 s, green for 0.4 s, and blue for 0.1 s.
    let frames = "-f lavfi -i color=s=32x32:r=10:d=0.6,format=rgb24,geq=r=255*eq(N\\,0):g=255*between(N\\,1\\,4):b=255*eq(N\\,5)";
    let uneven = "-vf select=lt(n\\,2)+eq(n\\,5) -vsync vfr";
    for how in [
        &format!("{uneven} -final_delay 10 a.gif"),
        &format!("{uneven} -final_delay 0.1 -f apng a.png"),
        "-c:v libwebp_anim -lossless 1 -pix_fmt bgra a.webp",
    ] {
        desk.ffmpeg(&format!("{frames} {how}"));
        let element = json!({ "type": "image", "src": how.rsplit(' ').next() });
        desk.render(
            &json!({ "width": 16, "height": 32, "fps": 10, "duration": 0.8, "elements": [element] }),
            "out.mov",
        );
        let shown: Vec<_> = desk
            .frames("out.mov")
            .iter()
            .map(|frame| frame.at(8, 8).iter().position(|part| *part > 200).unwrap())
            .collect();
        assert_eq!(shown, [0, 1, 1, 1, 1, 2, 0, 1], "{how}");
    }
}

#[test]
fn a_slow_zoom_glides() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=s=160x90,format=gray,geq=lum=255*lt(hypot(X-120\\,Y-45)\\,4) -frames:v 1 dot.png");
    let zoom = json!({ "type": "image", "src": "dot.png", "scale": [{ "time": 0, "value": 1 }, { "time": 10, "value": 1.04 }] });
    desk.render(&json!({ "width": 160, "height": 90, "fps": 4, "duration": 10, "elements": [zoom] }), "out.mov");
    let mut before = 0.0;
    for (frame, number) in desk.frames("out.mov").iter().zip(0..) {
        let sum = |weight: fn(usize) -> f64| {
            frame.rgb.iter().enumerate().map(|(at, pixel)| f64::from(pixel[1]) * weight(at)).sum::<f64>()
        };
        // Each frame moves it by 0.04 px.
        let (found, expected) =
            (sum(|at| (at % 160) as f64 + 0.5) / sum(|_| 1.0), 80.0 + 40.5 * (1.0 + 0.001 * f64::from(number)));
        assert!((found - expected).abs() < 0.1 && found > before, "frame {number}: {found} is not {expected}");
        before = found;
    }
}

#[test]
fn a_tiff_is_shown_by_its_profile_and_its_kind_of_alpha() {
    use tiff::{
        encoder::{TiffEncoder, colortype},
        tags::Tag,
    };
    let desk = Desk::new();
    let create = |name: &str| TiffEncoder::new(std::fs::File::create(desk.path(name)).unwrap()).unwrap();
    let (mut inks, mut clear) = (create("inks.tif"), create("clear.tif"));
    let mut picture = inks.new_image::<colortype::CMYK8>(1, 1).unwrap();
    picture.encoder().write_tag(Tag::IccProfile, &press()[..]).unwrap();
    picture.write_data(&[255, 0, 0, 0]).unwrap();
    let mut picture = clear.new_image::<colortype::RGBA8>(1, 1).unwrap();
    picture.encoder().write_tag(Tag::ExtraSamples, 1u16).unwrap();
    picture.write_data(&[128, 0, 0, 128]).unwrap();
    assert!(still(&desk, "inks.tif").at(32, 32)[1].abs_diff(174) < 5);
    assert_color(still(&desk, "clear.tif").at(32, 32), [128, 0, 127]);
}

#[test]
fn the_edge_of_a_picture_that_zooms_in_a_clip_stays_the_same() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=white:s=300x200 -frames:v 1 white.png");
    let picture = json!({ "type": "image", "src": "white.png", "during": "zoom-in" });
    let frame = json!({ "type": "group", "clip": true, "inset": [3.3, 10.5, 3.3, 7.1], "elements": [picture] });
    desk.render(
        &json!({ "width": 64, "height": 32, "duration": 1, "background": "black", "elements": [frame] }),
        "out.mov",
    );
    // It covers half of this pixel.
    desk.frames("out.mov").iter().for_each(|frame| assert_color(frame.at(53, 16), [128; 3]));
}
