//! What the strict reader accepts, and what it says of the rest.

use reelwright_document::{
    Diagnostic, Document, Inputs, Json, Time, edit, icons,
    model::Content,
    read,
    value::{Easing, Literal},
};
use serde_json::json;

fn findings(source: Json, values: Json) -> Vec<Diagnostic> {
    read(
        &Document::new(source).unwrap(),
        &Inputs { values: values.as_object().cloned().unwrap_or_default(), ..Inputs::default() },
    )
    .1
}

fn places(findings: &[Diagnostic]) -> Vec<(&str, &str)> {
    findings.iter().map(|finding| (finding.rule, finding.path.as_str())).collect()
}

#[test]
fn all_faults_come_at_once_with_their_places() {
    let found = findings(
        json!({ "widht": 100, "elements": [
            { "type": "text", "id": "a", "text": "{{nme}}", "fontSize": 20, "opacity": 50 },
            { "type": "rect", "id": "a", "enter": "rize", "x": [{ "time": 0, "value": "wide" }] },
            { "type": "image" },
        ]}),
        Json::Null,
    );
    assert_eq!(
        places(&found),
        [
            ("unknown-key", "widht"),
            ("unknown-name", "elements[0].text"),
            ("unknown-key", "elements[0].fontSize"),
            ("bad-value", "elements[0].opacity"),
            ("bad-value", "elements[1].x[0].value"),
            ("bad-value", "elements[1].enter"),
            ("missing-key", "elements[2]"),
            ("duplicate-id", "elements[1].id"),
        ]
    );
    assert!(
        found[0].message.contains("`width`")
            && found[2].message.contains("`font_size`")
            && found[5].message.contains("`rise`")
    );
}

#[test]
fn the_fixes_of_unknown_keys_mend_the_document() {
    let source = json!({ "frame_rate": 24, "elements": [{ "type": "text", "text": "a", "color": "red", "enter": { "type": "rise" } }] });
    let fixes: Vec<_> = findings(source.clone(), Json::Null).into_iter().flat_map(|finding| finding.fix).collect();
    let mended = edit::apply(&Document::new(source).unwrap(), &fixes, &|_, _, _| None).unwrap().0;
    assert_eq!(findings(mended.json().clone(), Json::Null), []);
    assert_eq!((&mended.json()["fps"], &mended.json()["elements"][0]["fill"]), (&json!(24), &json!("red")));
}

#[test]
fn what_a_condition_leaves_out_is_checked_too() {
    let source = json!({ "components": { "spare": { "type": "rect", "wdth": 1 } }, "elements": [
        { "type": "rect", "if": "false", "hieght": 1 },
        { "type": "rect", "when": [{ "if": "aspect > 9", "set": { "opacity": "loud" } }] },
    ]});
    let paths: Vec<_> = findings(source, Json::Null).into_iter().map(|finding| finding.path).collect();
    assert_eq!(paths, ["elements[0].hieght", "elements[1].when[0].set.opacity", "components.spare.wdth"]);
}

#[test]
fn variables_hold_to_their_types_and_limits() {
    let source = json!({ "variables": {
        "photos": { "type": "image[]", "min": 2, "max": 3, "column": "photo_*" },
        "price": { "type": "number", "min": 1, "default": 5 },
        "tint": { "type": "color", "default": "red" },
    }, "elements": [{ "type": "image", "for_each": "photos", "src": "{{item}}" }] });
    let rules = |values| findings(source.clone(), values).iter().map(|finding| finding.rule).collect::<Vec<_>>();
    assert_eq!(rules(json!({})), ["unfilled-variable"]);
    assert_eq!(rules(json!({ "photos": ["a"], "price": "0", "tint": "reddish" })), ["bad-variable"; 3]);
    assert_eq!(rules(json!({ "photos": "[\"a\", \"b\"]", "prize": 2 })), ["unknown-variable"]);

    let values =
        json!({ "photo_10": "c", "photo_2": "b", "photo_1": "a", "photo_3": "" }).as_object().cloned().unwrap();
    let (composition, found) = read(&Document::new(source).unwrap(), &Inputs { values, ..Inputs::default() });
    assert_eq!((composition.sources().map(|(src, ..)| src).collect::<Vec<_>>(), found), (vec!["a", "b", "c"], vec![]));
}

#[test]
fn a_given_value_is_never_evaluated() {
    let source = json!({ "variables": { "secret": "hidden", "line": "", "any": null },
        "components": { "c": { "type": "text", "text": "<{{inner}}>" } },
        "elements": [{ "type": "text", "text": "{{line}}" }, { "type": "use", "ref": "c", "for_each": ["{{line}}"], "variables": { "inner": "{{item}}" } }] });
    let values = json!({ "line": "{{secret}}" }).as_object().cloned().unwrap();
    let (composition, found) = read(&Document::new(source).unwrap(), &Inputs { values, ..Inputs::default() });
    let words = composition.nodes.iter().filter_map(|node| {
        if let Content::Text(words, _) = &node.content { words.text.0[0].words.text.0.eval(&[]).ok() } else { None }
    });
    assert_eq!(
        (words.map(|words| words.to_string()).collect::<Vec<_>>(), found),
        (vec!["{{secret}}".into(), "<{{secret}}>".into()], vec![])
    );

    for (key, value) in [("x", json!({ "expr": "t" })), ("time", json!("root.end")), ("fill", json!("{{secret}}"))] {
        let source =
            json!({ "variables": { "secret": "red", "any": null }, "elements": [{ "type": "rect", key: "{{any}}" }] });
        assert_eq!(places(&findings(source, json!({ "any": value }))), [("bad-value", &*format!("elements[0].{key}"))]);
    }
}

#[test]
fn limits_are_refused() {
    let nested = (0..4)
        .fold(json!({ "type": "rect" }), |inner, _| json!({ "type": "group", "for_each": 1000, "elements": [inner] }));
    let endless =
        json!({ "a": { "type": "group", "elements": [{ "type": "use", "ref": "a" }, { "type": "use", "ref": "a" }] } });
    for (source, rule) in [
        (json!({ "width": 100_000 }), "limit"),
        (json!({ "reelwright": 2 }), "version"),
        (json!({ "duration": 1e9 }), "bad-value"),
        (json!({ "elements": [nested] }), "limit"),
        (json!({ "components": endless, "elements": [{ "type": "use", "ref": "a" }] }), "cycle"),
    ] {
        assert_eq!(findings(source, Json::Null)[0].rule, rule);
    }
}

#[test]
fn easings_match_their_definitions() {
    // From the CSS specification's curves, and from Penner's equations.
    for (name, u, expected) in [
        ("ease", 0.5, 0.802_403),
        ("ease-in-out", 0.25, 0.129_162),
        ("ease-out-cubic", 0.5, 0.875),
        ("ease-out-bounce", 0.5, 0.765_625),
        ("ease-out-back", 0.5, 1.087_697),
        ("steps(4)", 0.6, 0.5),
    ] {
        let found = Easing::parse(&name.into(), kurbo::Size::ZERO).unwrap().at(u);
        assert!((found - expected).abs() < 1e-5, "{name}: {found}");
    }
}

#[test]
fn television_rates_do_not_drift() {
    let fps = read(&Document::new(json!({ "fps": 29.97 })).unwrap(), &Inputs::default()).0.fps;
    assert_eq!(
        (fps.time_of(30_000 * 36), fps.frames_in(Time::from_seconds(36_036.0))),
        (Time::from_seconds(36_036.0), 30_000 * 36)
    );
}

#[test]
fn every_icon_draws_within_its_grid() {
    for name in icons::names() {
        let bounds = kurbo::Shape::bounding_box(&icons::path(name).unwrap());
        assert!(
            kurbo::Rect::new(-1.0, -1.0, 25.0, 25.0).contains_rect(bounds) && bounds.size().max_side() > 0.0,
            "{name}: {bounds:?}"
        );
    }
    assert!(icons::search("lightning").contains(&"zap"));
}
