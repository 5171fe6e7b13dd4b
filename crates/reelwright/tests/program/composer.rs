//! Composed designs pass the checker, and the checker finds what is done to them.

use document::Json;
use fastrand::Rng;
use serde_json::json;

use crate::{Desk, repository};

const RECIPES: [&str; 7] =
    ["promo_scenes", "captioned_clip", "slideshow", "quote_card", "thumbnail", "countdown", "data_story"];
const LAYOUTS: [&str; 6] = ["auto", "lower-third", "centered", "split", "full-type", "collage"];
const STYLES: [&str; 7] = ["bold", "editorial", "minimal", "playful", "cinematic", "tech", "sale"];

/// A name, a kicker, a headline, a body and a label.
const COPY: [[&str; 5]; 5] = [
    ["Q", "1", "Go", "Now", "A"],
    ["Northbound", "New season", "Cold brew, *reinvented*", "Steeped for eighteen hours. Never bitter.", "Harbour"],
    [
        "The Independent Booksellers Co",
        "An announcement for all of our members",
        "Everything you always wanted to know about *running a small bookshop* but were much too busy unpacking boxes to ask anyone",
        "We spoke to forty owners across the country about rent, staff, events and the customers who keep coming back, and wrote down what worked.",
        "Customers who keep coming back",
    ],
    [
        "Müller & Söhne",
        "Größte Änderung",
        "Überraschend günstige *Haftpflichtversicherung* für Geschäftsführer",
        "Die Donaudampfschifffahrtsgesellschaft übernimmt sämtliche Bearbeitungsgebühren.",
        "Straßenverkehrsämter",
    ],
    [
        "دار القهوة",
        "موسم جديد",
        "قهوة باردة *بطعم جديد* كل صباح",
        "محضرة ببطء لمدة ثماني عشرة ساعة، ومن دون سكر مضاف.",
        "المدينة القديمة",
    ],
];

fn rounds(usual: u64) -> u64 {
    std::env::var("ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i gradients=s=1280x1280:r=5:d=4:seed=1:c0=white:c1=gray -f lavfi -i sine=d=4 clip.mp4");
    let photos =
        ["peaks", "sunset", "lounge", "stream"].map(|name| repository().join(format!("examples/photos/{name}.jpg")));
    desk.call("import_media", json!({ "paths": photos }));
    desk
}

/// The arguments of one call. Recipes and styles go round, so that few rounds meet them all.
fn request(desk: &Desk, round: u64) -> Json {
    let rng = &mut Rng::with_seed(round);
    let (recipe, style) = (RECIPES[round as usize % 7], STYLES[(round + round / 7) as usize % 7]);
    let [name, kicker, headline, body, label] = pick(rng, &COPY);
    let mut photo = |is_sure: bool| {
        (is_sure || rng.u8(..3) == 0)
            .then(|| format!("media:{}.jpg", pick(rng, &["peaks", "sunset", "lounge", "stream"])))
    };
    let first = json!({ "kicker": kicker, "headline": headline, "body": body, "photo": photo(recipe == "slideshow") });
    let mut brief = match recipe {
        "promo_scenes" => {
            json!({ "scenes": [first, { "headline": headline, "items": [label, kicker, name], "photo": photo(false) },
            { "figure": "$19.99", "was": "$32", "headline": label, "kicker": kicker }, { "headline": headline, "button": label }] })
        }
        "slideshow" => {
            json!({ "scenes": [first, { "photo": photo(true) }, { "headline": label, "photo": photo(true) }] })
        }
        "countdown" => json!({ "scenes": [first], "from": 3 }),
        "captioned_clip" => {
            let word = |(index, word): (usize, &str)| json!({ "text": word, "start": index as f64 * 0.4, "end": index as f64 * 0.4 + 0.4 });
            json!({ "scenes": [{ "headline": label, "kicker": name }], "clip": desk.path("clip.mp4"), "words": body.split(' ').take(8).enumerate().map(word).collect::<Json>() })
        }
        "data_story" => {
            let chart = |_| {
                let scale = pick(rng, &[0.1, 1.0, 4000.0]);
                let data: Json = (0..rng.usize(2..=6))
                    .map(|_| json!({ "label": label, "value": (f64::from(rng.u8(..)) * scale * 10.0).round() / 10.0 }))
                    .collect();
                json!({ "headline": headline, "chart": pick(rng, &["bar", "line", "ring", "rank"]), "data": data, "unit": pick(rng, &["", "%", " km"]) })
            };
            json!({ "scenes": (0..2).map(chart).chain([json!({ "figure": "4.2M", "headline": headline })]).collect::<Json>() })
        }
        _ => json!({ "scenes": [first] }),
    };
    brief["name"] = name.into();
    let size = pick(rng, &["9:16", "1:1", "4:5", "16:9"]);
    json!({ "recipe": recipe, "style": style, "layout": pick(rng, &LAYOUTS), "size": size, "variation": rng.u32(..), "brief": brief })
}

fn source(desk: &Desk, request: Json) -> Json {
    let id = desk.call("compose", request)["document_id"].take();
    desk.call("get_document", json!({ "document_id": id, "view": "source" }))["source"].take()
}

fn findings(desk: &Desk, source: &Json, severities: &[&str]) -> Vec<Json> {
    let result = desk.call("validate", json!({ "source": source }));
    let all = result["findings"].as_array().unwrap().iter();
    all.filter(|finding| severities.iter().any(|severity| finding["severity"] == *severity)).cloned().collect()
}

#[test]
fn no_design_has_an_error() {
    let desk = desk();
    let faults = |round: u64| {
        let request = request(&desk, round);
        let about =
            format!("{round} {} {} {} {}", request["recipe"], request["style"], request["layout"], request["size"]);
        let errors = findings(&desk, &source(&desk, request), &["error"]);
        errors.into_iter().map(move |error| format!("{about}: {} {}\n", error["rule"], error["message"]))
    };
    let faults: String = (0..rounds(49)).flat_map(faults).collect();
    assert!(faults.is_empty(), "{faults}");
}

fn headline(scene: &mut Json) -> Option<&mut Json> {
    if scene["id"].as_str().is_some_and(|id| id.starts_with("headline")) {
        return Some(scene);
    }
    scene.get_mut("elements")?.as_array_mut()?.iter_mut().find_map(headline)
}

/// Spoils a scene, and returns the rules that may say so.
fn spoil(scene: &mut Json, rng: &mut Rng) -> &'static [&'static str] {
    let (ground, mut twin) = (scene["background"].clone(), scene.clone());
    let (keys, extra, rules): (Json, Json, &[&str]) = match rng.u8(..13) {
        0 => (
            json!({ "translate": [format!("{}vw", pick(rng, &[-1, 1]) * rng.i32(95..120)), 0] }),
            Json::Null,
            &["off-canvas", "cut-off", "never-seen"],
        ),
        1 => (json!({ "font_size": rng.u32(8..18) }), Json::Null, &["too-small"]),
        2 => (json!({ "fill": ground, "stroke_width": 0, "shadow": [] }), Json::Null, &["low-contrast"]),
        3 => (json!({ "opacity": rng.f64() * 0.15 }), Json::Null, &["low-contrast", "never-seen"]),
        4 => (json!({ "text": "Lorem ipsum dolor" }), Json::Null, &["placeholder"]),
        5 => (json!({ "time": 60 + rng.u32(..60) }), Json::Null, &["after-end"]),
        6 => (json!({ "font_family": "Nowhere Grotesk" }), Json::Null, &["missing-font"]),
        7 => (
            json!({ "text": "Far too many words for so short a time", "time": 1, "duration": 0.5 + rng.f64() * 0.8 }),
            Json::Null,
            &["too-fast"],
        ),
        8 => (
            json!({ "text": "Unbreakablewordthatrunsonandon", "font_size": "30vmin", "max_lines": null, "max_font_size": null }),
            Json::Null,
            &["broken-word", "off-canvas", "cut-off", "overflow", "unsafe-area"],
        ),
        9 => (json!({}), json!({ "type": "rect", "fill": "teal", "time": rng.f64() }), &["covered", "never-seen"]),
        10 => {
            let blink = json!({ "expr": format!("fract(t * {}) < 0.5 ? 0 : 1", rng.u32(5..12)) });
            let flash = json!({ "type": "group", "background": "black", "width": "50%", "elements": [{ "type": "rect", "fill": "white", "opacity": blink }] });
            (json!({}), flash, &["flashing"])
        }
        11 => (json!({}), json!({ "type": "image", "src": "nowhere.png" }), &["missing-media"]),
        _ => {
            let mut words = twin["elements"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .find_map(|part| headline(part).is_some().then(|| part.clone()))
                .unwrap();
            let copy = headline(&mut words).unwrap();
            copy["text"] = copy["text"]
                .to_string()
                .replace(char::is_alphabetic, "n")
                .replace(['"', '[', ']', '{', '}'], "")
                .into();
            (json!({}), words.to_string().replace("\"id\":", "\"name\":").parse().unwrap(), &["overlap"])
        }
    };
    headline(scene).unwrap().as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    scene["elements"].as_array_mut().unwrap().extend(Some(extra).filter(|extra| !extra.is_null()));
    rules
}

#[test]
fn the_checker_catches_what_is_done_to_a_design() {
    let (desk, rounds) = (desk(), rounds(42));
    let missed = |round: &u64| {
        let (mut source, rng) = (source(&desk, request(&desk, *round)), &mut Rng::with_seed(!*round));
        let scenes = source["elements"][0]["elements"].as_array_mut().unwrap().iter_mut();
        let mut scenes: Vec<_> = scenes.filter_map(|scene| headline(scene).is_some().then_some(scene)).collect();
        let place = rng.usize(..scenes.len());
        let rules = spoil(scenes[place], rng);
        let is_caught = findings(&desk, &source, &["error", "warning"])
            .iter()
            .any(|finding| rules.iter().any(|rule| finding["rule"] == *rule));
        if !is_caught {
            println!("{round} missed {rules:?}");
        }
        !is_caught
    };
    let missed = (0..rounds).filter(missed).count() as u64;
    println!("{missed} of {rounds} missed");
    assert!(missed * 20 <= rounds);
}

#[test]
fn a_seed_gives_one_design_and_others_differ_in_more_than_colour() {
    let desk = Desk::new();
    let scenes = json!([{ "headline": "One" }, { "headline": "Two" }, { "headline": "Three" }]);
    let request = |seed: Json| json!({ "recipe": "promo_scenes", "style": "bold", "size": "16:9", "variation": seed, "brief": { "scenes": scenes } });
    let made = desk.call("compose", request(Json::Null));
    let first = desk.call("get_document", json!({ "document_id": made["document_id"], "view": "source" }));
    assert_eq!(first["source"], source(&desk, request(made["variation"].clone())));
    // Colours and fonts are in the variables, so the elements hold the composition alone.
    let designs: std::collections::HashSet<_> =
        (0..8).map(|seed| source(&desk, request(seed.into()))["elements"].to_string()).collect();
    assert_eq!(designs.len(), 8);
}

#[test]
fn a_brand_kit_wins_over_every_style() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=black@0.9:s=400x100,format=rgba -frames:v 1 logo.png");
    let kit = json!({ "name": "Acme", "background": "#fdfbf7", "text": "#102a43", "accent": "#0b7285", "heading_font": "Arimo", "logo": desk.path("logo.png") });
    desk.call("save_brand_kit", kit);
    for style in STYLES {
        let brief = json!({ "scenes": [{ "kicker": "New", "headline": "Hello *there*" }, { "headline": "Come in", "button": "Now" }] });
        let source = source(
            &desk,
            json!({ "recipe": "promo_scenes", "style": style, "brand": "Acme", "variation": 1, "brief": brief }),
        );
        assert_eq!(
            json!([source["variables"]["accent"], source["variables"]["heading_font"]]),
            json!(["#0b7285", "Arimo"])
        );
        assert!(source.to_string().contains("media:logo.png"));
        assert_eq!(findings(&desk, &source, &["error", "warning"]), [] as [Json; 0], "{style}");
    }
}

#[test]
fn words_stay_words() {
    let desk = Desk::new();
    let headline = "{{1+1}} $pop 5* a*b";
    let brief =
        json!({ "name": "{{x}} $w", "scenes": [{ "headline": headline, "kicker": "{{ink}}", "items": ["{{"] }] });
    let made = desk.call(
        "compose",
        json!({ "recipe": "promo_scenes", "style": "sale", "layout": "full-type", "size": "16:9", "brief": brief }),
    );
    assert!(headline.split(' ').all(|word| made["outline"].to_string().contains(word)), "{made}");
}

#[test]
fn a_brief_that_cannot_be_shown_whole_is_refused() {
    let desk = Desk::new();
    let bar = json!({ "headline": "a", "data": [{ "label": "a", "value": -1 }] });
    for (recipe, brief, expected) in [
        ("promo_scenes", json!({}), "`brief.scenes` is missing"),
        ("promo_scenes", json!({ "scenes": [{ "title": "a" }] }), "`brief.scenes[0].title` is not an argument"),
        ("promo_scenes", json!({ "scenes": [{ "headline": "a".repeat(201) }] }), "has 201 characters"),
        ("promo_scenes", json!({ "scenes": [{ "headline": "a", "photo": "none.jpg" }] }), "none.jpg"),
        ("thumbnail", json!({ "scenes": [{ "headline": "a" }, { "headline": "b" }] }), "room for 1"),
        ("data_story", json!({ "scenes": [bar] }), "negative"),
        ("captioned_clip", json!({}), "`brief.clip` is missing"),
    ] {
        let error = desk.attempt("compose", json!({ "recipe": recipe, "brief": brief })).unwrap_err();
        assert!(error["hint"].as_str().unwrap().contains(expected), "{error}");
    }
}

#[test]
fn a_design_for_lottie_has_no_blur_or_shadow() {
    let desk = Desk::new();
    for style in ["cinematic", "playful", "sale"] {
        let brief = json!({ "scenes": [{ "headline": "a" }, { "headline": "b" }, { "headline": "c", "button": "d" }] });
        let source =
            source(&desk, json!({ "recipe": "promo_scenes", "style": style, "target": "lottie", "brief": brief }))
                .to_string();
        assert!(["blur", "shadow"].iter().all(|word| !source.contains(word)), "{style}");
    }
}

#[test]
fn an_illustration_takes_a_palette_and_an_outline() {
    let desk = Desk::new();
    let sun = |keys: Json| {
        let mut sun = json!({ "type": "image", "src": "art:sun", "height": 320 });
        sun.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        desk.still((320, 320), json!([sun]), 0.0)
    };
    // On the grid of 32, its disc has a radius of 9, and the ray at the top runs from 10.4 to 15.2.
    let parts = |image: crate::Image| [image.at(160, 160), image.at(160, 70), image.at(160, 45)];
    let (red, green, blue) = ([255, 0, 0], [0, 255, 0], [0, 0, 255]);
    assert_eq!(sun(json!({})).at(160, 160), [0xfc, 0xd5, 0x3f]);
    assert_eq!(parts(sun(json!({ "palette": ["#f00"], "stroke": "#00f" }))), [red, blue, red]);
    assert_eq!(
        parts(sun(json!({ "palette": ["#111", "#f00", "#0f0", "#fff"], "stroke": "#00f" }))),
        [green, blue, red]
    );
    let wrong =
        desk.call("validate", json!({ "source": { "elements": [{ "type": "image", "src": "art:coffee cup" }] } }));
    assert!(wrong.to_string().contains("there is no illustration called"), "{wrong}");
}

#[test]
fn words_go_to_the_quiet_half_of_a_photo() {
    let desk = Desk::new();
    for (busy, is_above) in [(0, false), (640, true)] {
        desk.ffmpeg(&format!(
            "-f lavfi -i color=0x203040:s=1280x1280 -f lavfi -i cellauto=s=80x40:random_fill_ratio=0.5:seed=1 \
             -filter_complex [1]scale=1280:640:flags=neighbor[b];[0][b]overlay=0:{busy} -frames:v 1 photo{busy}.png"
        ));
        let brief = json!({ "scenes": [{ "headline": "Quiet", "photo": desk.path(&format!("photo{busy}.png")) }] });
        let request = json!({ "recipe": "slideshow", "style": "cinematic", "size": "1:1", "layout": "lower-third", "brief": brief });
        let mut source = source(&desk, request);
        headline(&mut source).unwrap()["fill"] = "#f00".into();
        desk.render(&source, "out.png --time 3");
        let [_, top, _, bottom] = desk.frames("out.png")[0].bounds(|[red, green, _]| red > 200 && green < 50);
        assert!(top < bottom && if is_above { bottom < 540 } else { top > 540 }, "{top} {bottom}");
    }
}
