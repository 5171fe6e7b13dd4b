//! Text in the built-in fonts, judged by where its ink lies.

use document::Json;
use serde_json::json;

use crate::{Desk, Image};

const INK: fn([u8; 3]) -> bool = |pixel| pixel.iter().any(|part| *part > 127);

fn set(desk: &Desk, keys: Json, seconds: f64) -> Image {
    let mut text = json!({ "type": "text", "font_size": 40 });
    text.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    desk.still((480, 200), json!([text]), seconds)
}

fn only(channel: usize) -> impl Fn([u8; 3]) -> bool {
    move |pixel| (0..3).all(|part| if part == channel { pixel[part] > 200 } else { pixel[part] < 50 })
}

/// How many separate stretches of columns have ink.
fn strokes(picture: &Image) -> usize {
    let inked: Vec<_> = (0..picture.width).map(|x| (0..200).any(|y| INK(picture.at(x, y)))).collect();
    inked.chunk_by(|a, b| a == b).filter(|columns| columns[0]).count()
}

#[test]
fn settings_give_what_the_same_text_written_out_does() {
    let desk = Desk::new();
    let mono = |keys: Json| {
        json!({ "font_family": "JetBrains Mono", "width": 250 })
            .as_object()
            .unwrap()
            .clone()
            .into_iter()
            .chain(keys.as_object().unwrap().clone())
            .collect()
    };
    let count = json!({ "preset": "count", "duration": 2, "easing": "linear" });
    // Each letter is 24 px wide, so ten fit on a line.
    for (keys, written) in [
        (
            json!({ "text": "one two three four five six", "max_lines": 2, "text_overflow": "ellipsis" }),
            "one two\nthree fou…",
        ),
        (json!({ "text": "one two three four", "height": 50, "text_overflow": "ellipsis" }), "one two t…"),
        (json!({ "text": "one two three", "text_wrap": "nowrap", "text_overflow": "ellipsis" }), "one two t…"),
        (json!({ "text": "aa bb cc ddd", "text_wrap": "balance" }), "aa bb\ncc ddd"),
        (json!({ "text": "aa bb cc d", "font_size": "fit", "min_font_size": 40, "height": 5 }), "aa bb cc d"),
        (json!({ "text": "é (b) c-d", "text_transform": "capitalize" }), "É (B) C-d"),
        (json!({ "text": "$1,800.50\n0.8 12%", "enter": count }), "$900.25\n0.4 6%"),
        (json!({ "text": "3.000.000", "enter": count }), "1.500.000"),
        (json!({ "text": ["a", { "text": "b c" }, 4], "text_transform": "capitalize" }), "Ab C4"),
        (json!({ "text": "abcdefghij", "enter": { "preset": "type", "duration": 1.9 } }), "abcdef"),
    ] {
        assert!(set(&desk, mono(keys), 1.0).rgb == set(&desk, mono(json!({ "text": written })), 1.0).rgb, "{written}");
    }
}

#[test]
fn runs_have_their_own_size_and_colour_on_one_baseline() {
    let runs = json!([{ "text": "H", "fill": "red" }, { "text": "H", "fill": "#0f0", "font_size": "200%" }, { "text": "H", "fill": "blue", "text_decoration": "underline" }]);
    let picture = set(&Desk::new(), json!({ "text": runs }), 0.0);
    let [small, large, lined] = [0, 1, 2].map(|channel| picture.bounds(only(channel)));
    assert!(
        small[3].abs_diff(large[3]) <= 1 && (large[3] - large[1]).abs_diff(2 * (small[3] - small[1])) <= 3,
        "{small:?} {large:?}"
    );
    assert!(lined[3] > small[3] + 2 && lined[0] > large[2]);
}

#[test]
fn a_variable_font_follows_its_axes_and_a_look_alike_is_reported() {
    let desk = Desk::new();
    let same = |a: Json, b: Json| set(&desk, a, 1.0).rgb == set(&desk, b, 1.0).rgb;
    let axis = json!({ "text": "Ab", "font_variation_settings": { "wght": [{ "time": 0, "value": 400 }, { "time": 2, "value": 900 }] } });
    assert!(
        same(axis.clone(), json!({ "text": "Ab", "font_weight": 650 }))
            && !same(axis, json!({ "text": "Ab", "font_weight": 700 }))
    );
    assert!(same(json!({ "text": "Ab", "font_family": "Arimo" }), json!({ "text": "Ab", "font_family": "Arial" })));
    assert!(desk.run("validate doc.json").contains("Arimo stands in for `Arial`"));
}

#[test]
fn emoji_are_in_colour_whole_and_fade() {
    let desk = Desk::new();
    for emoji in ["🐳", "❤️", "🇩🇪", "1️⃣", "👍🏽", "🧑‍🚀"] {
        let [full, faint] = [1.0, 0.5].map(|opacity| set(&desk, json!({ "text": emoji, "opacity": opacity }), 0.0));
        assert!(
            full.rgb.iter().filter(|[r, _, b]| r.abs_diff(*b) > 40).count() > 200 && full.bounds(INK)[2] <= 52,
            "{emoji}"
        );
        assert!(
            full.rgb.as_flattened().iter().zip(faint.rgb.as_flattened()).all(|(a, b)| (a / 2).abs_diff(*b) <= 2),
            "{emoji}"
        );
    }
}

#[test]
fn arabic_joins_and_runs_from_the_right_word_by_word() {
    let desk = Desk::new();
    // These letters all join, and with a non-joiner between them they do not.
    assert_eq!(
        [
            strokes(&set(&desk, json!({ "text": "محمد" }), 0.0)),
            strokes(&set(&desk, json!({ "text": "م\u{200c}ح\u{200c}م\u{200c}د" }), 0.0))
        ],
        [1, 4]
    );
    // Lam and alef are one glyph, which must lie beside the letters around it and not over them.
    let width = |text: &str| {
        let [left, _, right, _] = set(&desk, json!({ "text": text }), 0.0).bounds(INK);
        right - left
    };
    assert!(width("دلا") >= width("د") + width("لا"));
    for said in [["خصم", "50%", "على", "iPhone"], ["iPhone", "חדש", "25", "שקל"]] {
        let words: Vec<_> = said
            .iter()
            .zip(0..)
            .map(|(word, start)| json!({ "text": word, "start": start, "end": start + 1 }))
            .collect();
        let captions =
            json!([{ "type": "captions", "words": words, "highlight": "red", "font_size": 30, "duration": 4 }]);
        let places =
            [0.5, 1.5, 2.5, 3.5].map(|seconds| desk.still((480, 200), captions.clone(), seconds).bounds(only(0)));
        assert!(
            places.windows(2).all(|pair| pair[1][2] < pair[0][0] && pair[1][0] < pair[1][2]),
            "{said:?}: {places:?}"
        );
    }
}

#[test]
fn each_line_has_a_plate_of_its_own_width() {
    let plates = json!({ "fill": "#ff000080", "padding": [5, 10], "border_radius": 0 });
    let picture = set(
        &Desk::new(),
        json!({ "text": "aaaa\nbb", "font_family": "JetBrains Mono", "fill": "#0000", "line_height": 1, "line_background": plates }),
        0.0,
    );
    // The font's letters are 0.6 em wide, and it reaches 1.32 em from top to bottom. Where plates overlap, they are no darker.
    let red = |[r, ..]: [u8; 3]| r > 64;
    assert_eq!((picture.bounds(red), picture.bounds(|[r, ..]| r > 130)[2]), ([0, 0, 116, 103], 0));
    assert!(red(picture.at(66, 90)) && !red(picture.at(70, 90)) && red(picture.at(110, 60)));
}

#[test]
fn caption_styles_mark_what_has_been_said() {
    let desk = Desk::new();
    let words: Vec<_> = (0..3).map(|start| json!({ "text": "HHHH", "start": start, "end": start + 1 })).collect();
    let show = |style: &str, seconds| {
        let captions = json!({ "type": "captions", "words": words, "style": style, "highlight": "red", "font_family": "JetBrains Mono", "font_size": 40, "text_align": "left", "x": 0, "y": 50, "duration": 3 });
        desk.still((480, 200), json!([captions]), seconds)
    };
    // Letters are 24 px wide: the second word lies from 120 to 216, and the third ends at 336.
    for (style, red, end) in [
        ("color", [120, 216], 336),
        ("karaoke", [0, 168], 336),
        ("highlight", [114, 222], 336),
        ("enlarge", [117, 219], 336),
        ("reveal", [120, 216], 216),
        ("fade", [120, 216], 216),
        ("bounce", [120, 216], 216),
        ("slide", [120, 216], 216),
    ] {
        let picture = show(style, 1.5);
        let ([left, _, right, _], last) = (picture.bounds(only(0)), picture.bounds(INK)[2]);
        assert!(
            left.abs_diff(red[0]) <= 4 && right.abs_diff(red[1]) <= 4 && last.abs_diff(end) <= 4,
            "{style}: {left} {right} {last}"
        );
    }
    assert_eq!(strokes(&show("typewriter", 1.3)), 6);
    for style in ["fade", "bounce", "slide", "enlarge"] {
        assert!(show(style, 1.05).rgb != show(style, 1.5).rgb, "{style}");
    }
}

#[test]
fn each_paragraph_runs_its_own_way() {
    let desk = Desk::new();
    for (first, second, is_rtl) in [("שלום", "Hello", false), ("Hello", "שלום", true)] {
        let picture = set(
            &desk,
            json!({ "text": [first, "\n", { "text": second, "fill": "blue" }, { "text": "!", "fill": "red" }] }),
            0.0,
        );
        assert_eq!(picture.bounds(only(0))[0] < picture.bounds(only(2))[0], is_rtl);
    }
}
