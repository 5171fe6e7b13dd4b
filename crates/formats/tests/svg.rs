//! What SVG files become, and which are refused. Their pictures are judged in `tests/svg.test.js`.

use std::{cell::RefCell, io::Write};

use document::{Diagnostic, Inputs, Json, Probe, Visual};
use fastrand::Rng;
use flate2::{Compression, write::GzEncoder};
use reelwright_formats::{Choice, Prober, from_bytes, svg::size};
use serde_json::json;

const SQUARE: &str = r#"<rect id="r" x="10" y="20" width="30" height="40" fill="red"/>"#;

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>"#)
}

fn open_with(bytes: &[u8], probe: Prober<'_>) -> Result<(Json, String), Box<Diagnostic>> {
    let opened = from_bytes(bytes, &Choice::default(), probe)?;
    assert_eq!(document::read(&opened.document, &Inputs::default()).1, []);
    Ok((opened.document.json().clone(), opened.warnings.iter().map(|warning| format!("{warning}\n")).collect()))
}

fn open(bytes: impl AsRef<[u8]>) -> Result<(Json, String), Box<Diagnostic>> {
    open_with(bytes.as_ref(), &|sources| vec![None; sources.len()])
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn shapes_keep_their_ids_and_get_boxes_of_their_own() {
    let body = format!(
        r#"<g id="both">{SQUARE}<path id="a line" d="M0 0H20" stroke="blue" stroke-width="2" fill="none" transform="translate(50 50) rotate(90)"/></g>"#
    );
    let (document, warnings) = open(svg(&body)).unwrap();
    let (group, square, line) =
        (&document["elements"][0], &document["elements"][0]["elements"][0], &document["elements"][0]["elements"][1]);
    assert_eq!((&group["id"], warnings.as_str()), (&json!("both"), ""));
    let d = "M10 20L40 20L40 60L10 60Z";
    assert_eq!(
        *square,
        json!({ "type": "path", "id": "r", "x": 10, "y": 20, "width": 30, "height": 40, "view_box": [10, 20, 30, 40], "fill": "#ff0000", "d": d })
    );
    // With its stroke it is 22 by 2, about a middle that the transform takes to (50, 60).
    assert_eq!(json!(["id", "x", "y", "width", "rotation"].map(|key| &line[key])), json!(["a_line", 39, 59, 22, 90]));
}

#[test]
fn the_canvas_is_whole_pixels_of_the_same_shape() {
    for (attributes, expected) in [
        (r#"viewBox="5 5 24 12""#, (24, 12)),
        (r#"width="2in" height="72pt""#, (192, 96)),
        (r#"width="100%" height="100%" viewBox="0 0 1.5 1""#, (3, 2)),
        (r#"width="1em" viewBox="0 0 10 20""#, (16, 32)),
        (r#"viewBox="0 0 40000 10000""#, (8192, 2048)),
    ] {
        assert_eq!(size(format!("<svg {attributes}/>").as_bytes()).unwrap(), expected, "{attributes}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let plain = svg(&format!(r##"<title>Café</title>{SQUARE}<use xlink:href="#r" x="5"/>"##));
    let declared =
        |encoding: &str| format!("<?xml version=\"1.0\" encoding=\"{encoding}\"?>\r\n<!-- <b> -->\r\n{plain}");
    let expected = open(plain.replace("xlink:", "")).unwrap();
    assert_eq!((&expected.0["name"], expected.0["elements"].as_array().unwrap().len()), (&json!("Café"), 2));
    let entities = format!(r#"<!DOCTYPE svg [<!ENTITY paint "red">]>{}"#, plain.replace("\"red\"", "\"&paint;\""));
    for bytes in [
        format!("\u{feff}\n  {}\n", declared("UTF-8")).into_bytes(),
        declared("UTF-16").into_bytes(),
        declared("ISO-8859-1").chars().map(|c| c as u8).collect(),
        format!("\u{feff}{}", declared("UTF-16")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        plain.replace(r#" xmlns="http://www.w3.org/2000/svg""#, "").into_bytes(),
        entities.into_bytes(),
        gzip(plain.as_bytes()),
    ] {
        assert_eq!(open(&bytes).unwrap(), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn text_stays_text_in_a_font_that_can_be_had() {
    let text = |family: &str| {
        svg(&format!(r#"<text x="50" y="30" text-anchor="middle" font-size="9" font-family="{family}">Hi</text>"#))
    };
    let (document, warnings) = open(text("Montserrat-SemiBold")).unwrap();
    let expected = json!({ "type": "text", "x": 50, "y": 30, "anchor": "top", "vertical_align": "baseline", "text_wrap": "nowrap",
        "font_family": "Montserrat", "font_size": 9, "font_weight": 600, "fill": "#000000", "text": "Hi" });
    assert_eq!((&document["elements"][0], warnings.as_str()), (&expected, ""));
    let (offline, warnings) = open(text("Roboto, serif")).unwrap();
    assert_eq!(offline["elements"][0]["font_family"], "Tinos");
    assert!(warnings.contains("Tinos stands in for `Roboto`"), "{warnings}");
    let fetches =
        |sources: &[&str]| sources.iter().map(|src| (*src == "font:Roboto:400").then_some(Probe::Font)).collect();
    let (online, warnings) = open_with(text("Roboto, serif").as_bytes(), &fetches).unwrap();
    assert_eq!((&online["elements"][0]["font_family"], warnings.as_str()), (&json!("Roboto"), ""));
}

#[test]
fn pictures_are_asked_for_and_never_opened() {
    let asked = RefCell::new(Vec::new());
    let probe = |sources: &[&str]| {
        asked.borrow_mut().extend(sources.iter().map(ToString::to_string));
        let photo = || Probe::Image(Visual { width: 40, height: 20, ..Visual::default() });
        sources.iter().map(|src| (*src == "my photo.png").then(photo)).collect()
    };
    let body = r#"<image href="my%20photo.png" width="100" height="100"/><image href="../../docs/reel.jpg"/>"#;
    let (document, warnings) = open_with(svg(body).as_bytes(), &probe).unwrap();
    assert_eq!(asked.into_inner(), ["my photo.png", "../../docs/reel.jpg"]);
    let image = json!({ "type": "image", "x": 30, "y": 40, "width": 40, "height": 20, "scale": 2.5, "fit": "fill", "src": "my photo.png" });
    assert_eq!(document["elements"], json!([image]));
    assert!(warnings.contains("left out: the picture `../../docs/reel.jpg`"), "{warnings}");
}

#[test]
fn what_is_left_out_is_named() {
    let filtered =
        |step: &str| format!(r#"<filter id="f">{step}</filter><rect width="9" height="9" filter="url(#f)"/>"#);
    for (body, said) in [
        (r#"<rect width="9" height="9"><animate attributeName="x" to="9" dur="1s"/></rect>"#.into(), "SMIL animation"),
        ("<style>@keyframes spin { to { opacity: 0 } }</style>".into(), "CSS animation"),
        ("<style>@import url(a.css);</style>".into(), "style sheets in other files"),
        ("<style>circle { r: 4px }</style>".into(), "given in CSS"),
        ("<script>a()</script>".into(), "scripts"),
        ("<foreignObject><p>a</p></foreignObject>".into(), "foreignObject"),
        (r#"<use href="sprites.svg#a"/>"#.into(), "another file"),
        (r#"<path d="M0 0H9" stroke="red" vector-effect="non-scaling-stroke"/>"#.into(), "non-scaling-stroke"),
        (r#"<rect width="9" height="9" fill="gleen"/>"#.into(), "gleen"),
        (r#"<text rotate="5" y="20">漢</text>"#.into(), "letters such as 漢"),
        (filtered("<feTurbulence/>"), "a filter with `feTurbulence`"),
        (filtered(r#"<feMorphology radius="1"/>"#), "feMorphology"),
    ] {
        let (document, warnings) = open(svg(&format!("{SQUARE}{body}"))).unwrap();
        assert!(warnings.contains(said) && warnings.lines().count() == 1, "{body}: {warnings}");
        assert_eq!(document["elements"][0]["id"], "r");
    }
}

#[test]
fn crowded_and_deep_files_fit_in_a_document() {
    let crowd = open(svg(&r#"<path d="M0 0H9V9z" fill="red"/>"#.repeat(5500))).unwrap().0;
    let counts: Vec<_> =
        crowd["elements"].as_array().unwrap().iter().map(|shape| shape["items"].as_array().unwrap().len()).collect();
    assert_eq!(counts, [1000, 1000, 1000, 1000, 1000, 500]);
    let deep = format!(r#"<g id="g" transform="translate(1)">{SQUARE}"#).repeat(190) + &"</g>".repeat(190);
    assert_eq!(open(svg(&deep)).unwrap().0["elements"].to_string().matches("view_box").count(), 190);
}

#[test]
fn bombs_cycles_and_cut_files_are_refused() {
    let levels = |level: &dyn Fn(usize) -> String| (1..30).map(level).collect::<String>();
    let laughs = levels(&|at| format!(r#"<!ENTITY a{at} "{}">"#, format!("&a{};", at - 1).repeat(10)));
    let with_entities =
        |entities: &str, uses: &str| format!("<!DOCTYPE svg [{entities}]>{}", svg(&format!("<text>{uses}</text>")));
    let uses =
        levels(&|at| format!(r##"<g id="a{at}">{}</g>"##, format!(r##"<use href="#a{}"/>"##, at - 1).repeat(10)));
    let markers = levels(&|at| {
        format!(
            r#"<style>.m{at} {{ marker: url(#m{}) }}</style><marker id="m{at}"><path class="m{at}" d="M0 0H1V1H0V2"/></marker>"#,
            at - 1
        )
    });
    let masks = levels(&|at| {
        format!(
            r#"<mask id="m{at}">{}</mask>"#,
            format!(r#"<rect width="9" height="9" mask="url(#m{})"/>"#, at - 1).repeat(4)
        )
    });
    let long = format!(r##"<path id="p" d="M0 0{}"/>{}"##, "L1 1".repeat(50_000), r##"<use href="#p"/>"##.repeat(2000));
    let doubling =
        format!(r#"<filter id="f">{}</filter><rect width="9" height="9" filter="url(#f)"/>"#, "<feBlend/>".repeat(40));
    let whole = svg(SQUARE);
    for (bytes, rule, said) in [
        (with_entities(&format!(r#"<!ENTITY a0 "ha">{laughs}"#), "&a29;").into_bytes(), "limit", "entities"),
        (
            with_entities(&format!(r#"<!ENTITY a "{}">"#, "a".repeat(50_000)), &"&a;".repeat(50_000)).into(),
            "limit",
            "entities",
        ),
        (with_entities(r#"<!ENTITY a "&b;"><!ENTITY b "&a;">"#, "&a;").into(), "limit", "entities"),
        (with_entities(r#"<!ENTITY a SYSTEM "Cargo.toml">"#, "&a;").into(), "unreadable", "unknown entity"),
        (svg(&uses).into(), "limit", "written out"),
        (svg(&markers).into(), "limit", "written out"),
        (svg(&masks).into(), "limit", "written out"),
        (svg(&long).into(), "limit", "written out"),
        (svg(&doubling).into(), "limit", "written out"),
        (svg(r##"<g id="a"><use href="#b"/></g><g id="b"><use href="#a"/></g>"##).into(), "cycle", "`#a`"),
        (svg(&("<g>".repeat(20_000) + &"</g>".repeat(20_000))).into(), "limit", "deep"),
        (gzip(svg(&" ".repeat(65 << 20)).as_bytes()), "limit", "64 MiB"),
        (whole[..whole.len() - 20].into(), "unreadable", "cut short"),
        (gzip(whole.as_bytes())[..100].into(), "unreadable", "cut short"),
        (svg("<g></a>").into(), "unreadable", "at 1:"),
        (br#"<svg width="0" height="5"/>"#.into(), "bad-value", "no size"),
    ] {
        let fault = open(&bytes).unwrap_err();
        assert!(fault.rule == rule && fault.message.contains(said), "{rule}, {said}: {fault}");
    }
}

#[test]
fn any_numbers_give_a_document_that_holds_or_an_error() {
    let template = svg(
        r##"<linearGradient id="l" x1="@" x2="@" spreadMethod="reflect" gradientTransform="matrix(@ @ @ @ @ @)"><stop offset="@"/><stop offset="@" stop-color="red"/></linearGradient>
        <radialGradient id="g" r="@" fx="@" fr="@" spreadMethod="repeat" gradientTransform="scale(@ @)" href="#l"/>
        <pattern id="p" width="@" height="@" patternTransform="skewX(@)"><circle r="@"/></pattern>
        <filter id="f" x="@" width="@"><feGaussianBlur stdDeviation="@ @"/><feOffset dx="@"/><feDropShadow dy="@" stdDeviation="@"/></filter>
        <clipPath id="c" transform="scale(@)"><circle r="@"/></clipPath>
        <g transform="matrix(@ @ @ @ @ @)" opacity="@" clip-path="url(#c)"><path d="M@ @C@ @ @ @ @ @z" fill="url(#l)" stroke="url(#g)" stroke-width="@" stroke-dasharray="@ @"/>
        <rect width="@" height="@" fill="url(#p)" filter="url(#f)"/><text x="@" font-size="@" letter-spacing="@">a</text></g>"##,
    );
    let mut rng = Rng::with_seed(7);
    let mut opened = 0;
    for _ in 0..std::env::var("ROUNDS").map_or(200, |rounds| rounds.parse().unwrap()) {
        let mut number = || {
            if rng.u8(..8) > 0 {
                format!("{}", rng.f32() * 3.0)
            } else {
                ["0", "-1", "1e-9", "1e9", "3e38", "90"][rng.usize(..6)].into()
            }
        };
        let text: String = template.split_inclusive('@').map(|part| part.replace('@', &number())).collect();
        opened += usize::from(open(&text).is_ok());
    }
    assert!(opened > 150, "{opened}");
}

#[test]
fn css_that_is_not_honoured_is_named() {
    let warnings = |css: &str| open(svg(&format!("<style>{css}</style>{SQUARE}"))).unwrap().1;
    for (css, said) in [
        ("rect:nth-child(2n + 1) { fill: red }", "`rect:nth-child(2n + 1)`"),
        ("g, rect:last-child { fill: red }", ":last-child`"),
        ("rect:not(.a) { fill: red }", ":not(.a)`"),
        (":is(.a, .b) { fill: red }", "`:is(.a, .b)`"),
        ("g ~ rect { fill: red }", "`g ~ rect`"),
        ("@layer base { rect { rotate: 9deg } }", "`@layer base`"),
        ("@supports (fill: red) { rect { fill: red } }", "`@supports (fill: red)`"),
        ("@media (min-width: 1px) { rect { fill: red } }", "`@media"),
        ("g { &amp; rect { fill: red } }", "nested CSS rule `& rect`"),
        ("rect { /* a; } */ translate: 5px 0 }", "`translate`"),
        ("text { text-transform: uppercase }", "`text-transform`"),
        ("text { text-shadow: 1px 1px red }", "`text-shadow`"),
        ("text { font: small-caps 9px serif }", "`font-variant`"),
        ("rect { not-invented-yet: 1 }", "`not-invented-yet`"),
        ("text { font: 9px/2 serif; fill: red }", "what follows it"),
    ] {
        let found = warnings(css);
        assert!(found.contains(said) && found.lines().count() == 1, "{css}: {found}");
    }
    for keys in [r#"style="scale: 2""#, r#"font-variant="small-caps""#] {
        assert!(open(svg(&format!("<g {keys}>{SQUARE}</g>"))).unwrap().1.contains("the CSS property"), "{keys}");
    }
    let harmless = ":root { --a: red } svg { width: 100% } g > rect:first-child, [id=r] { fill: var(--a) !important } \
        rect:hover { fill: blue; cursor: pointer } text { font-variant: normal; line-height: 125%; font-family: 'a;}' }";
    assert_eq!(warnings(harmless), "");
}

#[test]
fn a_sheet_of_symbols_says_why_it_draws_nothing() {
    let symbol = format!(r#"<defs><symbol id="star">{SQUARE}</symbol></defs>"#);
    assert!(open(svg(&symbol)).unwrap_err().message.contains("only symbols (`star`)"));
    assert!(open(svg(&format!(r##"{symbol}<use href="#star"/>"##))).unwrap().0.to_string().contains("#ff0000"));
}
