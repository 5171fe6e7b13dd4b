//! What Rive files become, and which are refused. Their pictures are judged in `tests/rive.test.js`.

use std::{f32::consts::FRAC_PI_2, path::Path};

use Value::{Float, Text, Whole};
use document::{Diagnostic, Inputs, Json};
use fastrand::Rng;
use reelwright_formats::{Choice, from_bytes};
use serde_json::json;

#[derive(Clone, Copy)]
enum Value {
    Whole(u32),
    Float(f32),
    Text(&'static str),
}

fn whole(value: u32) -> Vec<u8> {
    if value < 128 { vec![value as u8] } else { [vec![value as u8 | 128], whole(value >> 7)].concat() }
}

fn object(kind: u32, properties: &[(u32, Value)]) -> Vec<u8> {
    let property = |(key, value): &(u32, Value)| match *value {
        Whole(value) => [whole(*key), whole(value)].concat(),
        Float(value) => [whole(*key), value.to_le_bytes().into()].concat(),
        Text(text) => [whole(*key), whole(text.len() as u32), text.into()].concat(),
    };
    [whole(kind), properties.iter().flat_map(property).collect(), vec![0]].concat()
}

/// Its table of contents says that 5000 is a text and 5001 a float.
fn file(objects: &[Vec<u8>]) -> Vec<u8> {
    [b"RIVE\x07\0\0".into(), whole(5000), whole(5001), vec![0, 0b1001, 0, 0, 0], object(23, &[]), objects.concat()]
        .concat()
}

fn board(name: &'static str) -> Vec<u8> {
    object(1, &[(4, Text(name)), (7, Float(200.0)), (8, Float(100.0))])
}

/// A filled square, which is four objects from `index`.
fn square(index: u32, parent: u32) -> Vec<u8> {
    let within = |kind, parent| object(kind, &[(5, Whole(parent)), (20, Float(10.0)), (21, Float(10.0))]);
    [object(3, &[(4, Text("box")), (5, Whole(parent))]), within(7, index), within(20, index), within(18, index + 2)]
        .concat()
}

fn timeline(name: &'static str, more: &[(u32, Value)]) -> Vec<u8> {
    object(31, &[&[(55, Text(name))], more].concat())
}

/// Keyframes of a frame, a value, and how it goes on: 0 holds, 1 is even, and any other is the id of an easing.
fn track(target: u32, key: u32, keyframes: &[(u32, f32, u32)]) -> Vec<u8> {
    let keyframe = |&(frame, value, way): &(u32, f32, u32)| {
        object(
            30,
            &[
                (67, Whole(frame)),
                (70, Float(value)),
                (68, Whole(way)),
                (69, Whole(if way > 1 { way } else { u32::MAX })),
            ],
        )
    };
    [object(25, &[(51, Whole(target))]), object(26, &[(53, Whole(key))]), keyframes.iter().flat_map(keyframe).collect()]
        .concat()
}

fn open(bytes: &[u8], choice: &Choice) -> Result<(Json, String), Box<Diagnostic>> {
    let opened = from_bytes(bytes, choice, &|sources| vec![None; sources.len()])?;
    assert_eq!(document::read(&opened.document, &Inputs::default()).1, []);
    Ok((opened.document.json().clone(), opened.warnings.iter().map(|warning| format!("{warning}\n")).collect()))
}

fn read(objects: &[Vec<u8>]) -> (Json, String) {
    open(&file(objects), &Choice::default()).unwrap()
}

#[test]
fn keyframes_and_their_easings_are_the_files_own() {
    let easing = object(28, &[(63, Float(0.25)), (64, Float(-0.5)), (65, Float(0.75)), (66, Float(1.5))]);
    let moves = [
        track(1, 13, &[(6, 0.0, 5), (30, 80.0, 0), (45, 20.0, 1), (60, 50.0, 1)]),
        track(1, 15, &[(0, 0.0, 1), (15, FRAC_PI_2 * 8.0, 1)]),
    ];
    let (document, warnings) = read(&[board("A"), square(1, 0), easing, timeline("go", &[]), moves.concat()]);
    assert_eq!(json!(["width", "height", "fps", "duration"].map(|key| &document[key])), json!([200, 100, 60, 1]));
    let shape = &document["elements"][0];
    let x = json!([{ "time": 0.1, "value": 0, "easing": [0.25, -0.5, 0.75, 1.5] }, { "time": 0.5, "value": 80, "easing": "hold" },
        { "time": 0.75, "value": 20 }, { "time": 1, "value": 50 }]);
    assert_eq!((&shape["id"], &shape["x"], warnings.as_str()), (&json!("box"), &x, ""));
    assert_eq!(shape["rotation"], json!([{ "time": 0, "value": 0 }, { "time": 0.25, "value": 720 }]));
    assert_eq!(shape["items"][1], json!({ "type": "rect", "center": [0, 0], "size": [10, 10] }));
}

#[test]
fn a_constraint_is_baked_into_few_keyframes_that_follow_it() {
    // The square copies the place of a node that goes a quarter of the way round a circle of 80.
    let rig =
        [object(2, &[]), object(2, &[(5, Whole(5)), (13, Float(80.0))]), object(87, &[(5, Whole(1)), (173, Whole(6))])];
    let (document, _) = read(&[
        board("A"),
        square(1, 0),
        rig.concat(),
        timeline("go", &[]),
        track(5, 15, &[(0, 0.0, 1), (60, FRAC_PI_2, 1)]),
    ]);
    let keys = document["elements"][0]["x"].as_array().unwrap();
    assert!((2..=4).contains(&keys.len()), "{keys:?}");
    let composition = document::read(&document::Document::new(document).unwrap(), &Inputs::default()).0;
    let x = composition.nodes[1].placement.x.as_ref().unwrap();
    for seconds in (0..=120).map(|step| f64::from(step) / 120.0) {
        let clock = document::value::Clock { now: document::Time::from_seconds(seconds), ..Default::default() };
        assert!(
            (x.at(&clock, |length| length.px) - 80.0 * (seconds * 90.0).to_radians().cos()).abs() < 0.03,
            "{seconds}"
        );
    }
}

#[test]
fn a_timeline_lasts_as_a_player_shows_it() {
    let area = [(60, Whole(30)), (61, Whole(45)), (62, Whole(1))];
    for (more, duration, x) in [
        (&area[..], 0.25, json!([30, 45])),
        (&[(58, Float(2.0))], 0.5, json!([0, 60])),
        (&[(58, Float(-1.0))], 1.0, json!([60, 0])),
        (&[(59, Whole(2))], 2.0, json!([0, 60, 0])),
        (&[(56, Whole(12))], 5.0, json!([0, 60])),
    ] {
        let (document, _) =
            read(&[board("A"), square(1, 0), timeline("go", more), track(1, 13, &[(0, 0.0, 1), (60, 60.0, 1)])]);
        let values: Json =
            document["elements"][0]["x"].as_array().unwrap().iter().map(|key| key["value"].clone()).collect();
        assert_eq!((document["duration"].as_f64(), values), (Some(duration), x));
    }
}

#[test]
fn artboards_and_timelines_are_chosen_by_name_and_machines_are_reported() {
    let machine = object(53, &[(55, Text("Hover"))]);
    let bytes = file(&[board("A"), machine, board("B"), timeline("one", &[]), timeline("two", &[(57, Whole(120))])]);
    let choose = |artboard: &str, animation: &str| {
        open(&bytes, &Choice { artboard: Some(artboard.into()), animation: Some(animation.into()), theme: None })
    };
    let (first, warnings) = open(&bytes, &Choice::default()).unwrap();
    assert!(
        first["name"] == "A" && warnings.contains("others: `B`") && warnings.contains("not run (`Hover`)"),
        "{warnings}"
    );
    assert_eq!(
        choose("B", "two").unwrap(),
        (
            json!({ "reelwright": 1, "name": "B", "width": 200, "height": 100, "view_box": [0, 0, 200, 100], "fps": 60, "duration": 2, "elements": [] }),
            String::new()
        )
    );
    assert!(choose("B", "three").unwrap_err().message.contains("`one`, `two`"));
    assert!(choose("C", "one").unwrap_err().message.contains("`A`, `B`"));
}

#[test]
fn what_is_unknown_is_skipped_and_keeps_its_place() {
    let (document, warnings) =
        read(&[board("A"), object(6000, &[(5000, Text("new")), (5001, Float(1.0))]), square(2, 0)]);
    assert_eq!(document, read(&[board("A"), square(1, 0)]).0);
    assert!(warnings.contains("type 6000"), "{warnings}");
}

#[test]
fn bombs_cycles_and_cut_files_are_refused() {
    let nested = |inner: u32, times: usize| object(92, &[(197, Whole(inner))]).repeat(times);
    let fan: Vec<_> =
        (1..8).flat_map(|inner| [board("A"), nested(inner, 30)]).chain([board("B"), square(1, 0)]).collect();
    let tracks = track(1, 13, &[(0, 0.0, 1), (90_000, 1.0, 1)]).repeat(400);
    let whole = file(&[board("A"), square(1, 0)]);
    for (bytes, rule) in [
        (file(&[board("A"), object(2, &[(5, Whole(2))]), object(2, &[(5, Whole(1))])]), "cycle"),
        (file(&[board("A"), nested(1, 1), board("B"), nested(0, 1)]), "cycle"),
        (file(&fan), "limit"),
        (file(&[board("A"), timeline("go", &[(57, Whole(u32::MAX))])]), "limit"),
        (file(&[board("A"), square(1, 0), timeline("go", &[(57, Whole(90_000))]), tracks]), "limit"),
        (file(&[board("A"), object(2, &[(6000, Whole(1))])]), "unreadable"),
        (file(&[board("A"), object(2, &[(4, Whole(u32::MAX))])]), "unreadable"),
        (file(&[]), "unreadable"),
        (whole[..whole.len() - 1].into(), "unreadable"),
        (b"RIVE\x06\0\0\0".into(), "unknown-format"),
    ] {
        assert_eq!(open(&bytes, &Choice::default()).map(|_| ()).unwrap_err().rule, rule);
    }
}

#[test]
fn any_objects_give_a_document_that_holds_or_an_error() {
    let kinds = [
        2, 3, 3, 4, 5, 5, 6, 7, 16, 17, 18, 18, 19, 20, 20, 24, 28, 40, 41, 42, 43, 44, 45, 47, 48, 49, 52, 81, 82, 83,
        87, 88, 89, 92, 96, 98, 134, 135, 137, 147, 148, 165, 174, 506, 507,
    ];
    let wholes =
        [23, 32, 40, 50, 92, 93, 95, 103, 117, 119, 121, 125, 173, 175, 180, 197, 198, 272, 296, 301, 313, 693];
    let floats = [
        13, 14, 15, 16, 17, 18, 20, 21, 24, 25, 26, 31, 39, 47, 85, 89, 96, 114, 115, 116, 172, 202, 299, 363, 406,
        407, 692,
    ];
    let (mut rng, mut drawn) = (Rng::with_seed(3), 0);
    for _ in 0..std::env::var("ROUNDS").map_or(500, |rounds| rounds.parse().unwrap()) {
        let float = |rng: &mut Rng| {
            if rng.u8(..8) > 0 { rng.f32() * 4.0 - 1.0 } else { [0.0, 1e-20, 3e38, -1e7, f32::NAN][rng.usize(..5)] }
        };
        let mut objects = vec![board("A"), square(1, 0)];
        for index in 5..30 {
            let mut properties = vec![(5, Whole(rng.u32(..index)))];
            for _ in 0..8 {
                properties.extend([
                    (wholes[rng.usize(..wholes.len())], Whole(rng.u32(..30))),
                    (floats[rng.usize(..floats.len())], Float(float(&mut rng))),
                ]);
            }
            objects.push(object(kinds[rng.usize(..kinds.len())], &properties));
        }
        objects.push(timeline("go", &[(57, Whole(12))]));
        for _ in 0..20 {
            let keyframes = [0, 1, 2].map(|_| (rng.u32(..14), float(&mut rng), rng.u32(..30)));
            objects.push(track(
                rng.u32(..32),
                [floats[rng.usize(..floats.len())], wholes[rng.usize(..wholes.len())]][rng.usize(..2)],
                &keyframes,
            ));
        }
        drawn += usize::from(
            open(&file(&objects), &Choice::default()).is_ok_and(|(document, _)| document["elements"] != json!([])),
        );
    }
    assert!(drawn > 250, "{drawn}");
}

#[test]
fn published_files_that_are_damaged_never_panic() {
    let Some(corpus) = std::env::var_os("REELWRIGHT_CORPUS") else {
        return eprintln!("skipped: REELWRIGHT_CORPUS is not set");
    };
    let mut rng = Rng::with_seed(5);
    for name in ["Coffee_Cup.riv", "juice.riv", "rocket.riv", "hello_world.riv"] {
        let whole = std::fs::read(Path::new(&corpus).join("rive").join(name)).unwrap();
        let mut refused = 0;
        for _ in 0..20 {
            let mut bytes = whole.clone();
            bytes[rng.usize(..whole.len())] = rng.u8(..);
            _ = open(&bytes, &Choice::default());
            refused += usize::from(open(&whole[..rng.usize(4..whole.len())], &Choice::default()).is_err());
        }
        // Nothing marks the end of a file, so one that is cut between two objects is taken for whole.
        assert!(refused >= 14, "{name}: {refused}");
    }
}
