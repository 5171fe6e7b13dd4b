use document::Time;
use serde_json::json;

use crate::{attempt, compile, place, times};

#[test]
fn a_sequence_overlaps_its_children_and_music_does_not_lengthen_it() {
    let scene = compile(json!({ "elements": [
        { "type": "sequence", "transition": { "preset": "fade", "duration": 0.5 }, "elements": [
            { "type": "image", "id": "a", "src": "photo", "duration": 3 },
            { "type": "video", "id": "b", "src": "clip", "trim_start": 1, "duration": 4 } ] },
        { "type": "audio", "id": "m", "src": "music" } ] }));
    assert_eq!(
        [times(&scene, "a"), times(&scene, "b"), times(&scene, "m")].concat(),
        [[0.0, 3.0], [2.5, 6.5], [0.0, 6.5]]
    );
    assert_eq!(scene.frame_count(), 195);
    assert_eq!(
        compile(json!({ "elements": [{ "type": "image", "src": "photo" }, { "type": "audio", "src": "music" }] }))
            .frame_count(),
        1800
    );
}

#[test]
fn children_share_what_is_left_by_grow() {
    // 15 s, plus two overlaps of 1, less 2, is 15 to share in three parts.
    let scene = compile(
        json!({ "elements": [{ "type": "sequence", "duration": 15, "transition": { "duration": 1 }, "elements": [
        { "type": "rect", "id": "a", "duration": 2 }, { "type": "rect", "if": "false" },
        { "type": "rect", "id": "b", "grow": 2 }, { "type": "rect", "id": "c" } ] }] }),
    );
    assert_eq!(
        [times(&scene, "a"), times(&scene, "b"), times(&scene, "c")].concat(),
        [[0.0, 2.0], [1.0, 11.0], [10.0, 15.0]]
    );
}

#[test]
fn a_sequence_fills_its_length_from_within_containers() {
    let slides = json!({ "type": "group", "elements": [{ "type": "stack", "elements": [{ "type": "sequence", "elements": [{ "type": "rect", "id": "s", "for_each": 2 }] }] }] });
    assert_eq!(times(&compile(json!({ "duration": 2, "elements": [slides] })), "s"), [[0.0, 1.0], [1.0, 2.0]]);
    let outer = json!({ "type": "sequence", "elements": [{ "type": "rect", "duration": 2 }, slides] });
    assert_eq!(times(&compile(json!({ "duration": 20, "elements": [outer] })), "s"), [[2.0, 11.0], [11.0, 20.0]]);
    assert_eq!(times(&compile(json!({ "elements": [outer] })), "s"), [[2.0, 5.0], [5.0, 8.0]]);
}

#[test]
fn any_sequence_fills_its_length_exactly() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let (length, count) = (random.u32(2000..6000), random.usize(1..9));
        let children: Vec<_> = (0..count)
            .map(|index| json!({ "type": "rect", "id": format!("c{index}"), "grow": 1.0 + random.f64() }))
            .collect();
        let scene = compile(
            json!({ "duration": f64::from(length) / 100.0, "elements": [{ "type": "sequence", "transition": "fade", "elements": children }] }),
        );
        let last = scene.spans().last().unwrap();
        assert_eq!(last.start + last.length, Time::from_ratio(length.into(), 100));
    }
}

#[test]
fn times_refer_across_the_tree() {
    let scene = compile(json!({ "duration": 12, "markers": { "drop": "s2.start + 1" }, "elements": [
        { "type": "rect", "id": "early", "time": "s3.start+0.5", "end": "parent.end-1" },
        { "type": "sequence", "time": 3, "elements": [
            { "type": "rect", "id": "s1" },
            { "type": "group", "id": "s2", "elements": [{ "type": "rect", "id": "inner", "time": "drop", "end": "end" }], "grow": 1 },
            { "type": "rect", "id": "s3" } ] },
        { "type": "rect", "id": "mover", "time": 1, "width": 1, "height": 1,
          "x": [{ "time": "s1.start", "value": 0 }, { "time": "s1.end", "value": 300 }] } ] }));
    assert_eq!([times(&scene, "early"), times(&scene, "inner")].concat(), [[9.5, 11.0], [7.0, 9.0]]);
    assert_eq!(place(&scene, "mover", 4.0)[0], 100.0);
}

#[test]
fn a_cycle_and_an_unknown_name_are_explained() {
    let findings = attempt(json!({ "duration": 5, "elements": [
        { "type": "rect", "id": "a", "time": "b.start" }, { "type": "rect", "id": "b", "time": "a.start + 1" },
        { "type": "rect", "id": "title" }, { "type": "rect", "time": "titel.end" } ] }))
    .1;
    assert_eq!(findings.iter().map(|finding| finding.rule).collect::<Vec<_>>(), ["cycle", "unknown-name"]);
    assert!(findings[0].message.contains("a.start → b.start → a.start"), "{}", findings[0]);
    assert!(findings[1].message.contains("did you mean `title`"), "{}", findings[1]);
}

#[test]
fn keep_plays_its_ranges_in_picture_and_sound() {
    let scene =
        compile(json!({ "elements": [{ "type": "video", "src": "clip", "keep": [[1, 2], [5, 8]], "speed": 2 }] }));
    assert_eq!(scene.duration(), Time::from_seconds(2.0));
    let shown = [0.0, 0.49, 0.5, 1.99]
        .map(|seconds| scene.frame(Time::from_seconds(seconds), (64, 36)).sources()[0].frame.unwrap());
    assert_eq!(shown, [10, 19, 50, 79]);
    let tracks: Vec<_> = scene
        .tracks()
        .iter()
        .map(|track| (track.from.rounded(), track.during.map(Time::rounded), track.speed))
        .collect();
    assert_eq!(tracks, [(1.0, [0.0, 0.5], 2.0), (5.0, [0.5, 2.0], 2.0)]);
}

#[test]
fn by_child_staggers_a_containers_children() {
    let scene = compile(json!({ "elements": [{ "type": "group",
        "enter": { "from": { "x": 100 }, "by": "child", "stagger": 0.5, "duration": 1, "easing": "linear" },
        "elements": [{ "type": "rect", "id": "a" }, { "type": "rect", "id": "b" }, { "type": "rect", "id": "c" }] }] }));
    assert_eq!(["a", "b", "c"].map(|id| place(&scene, id, 0.75)[0]), [25.0, 75.0, 100.0]);
}

#[test]
fn a_loop_ends_where_it_starts() {
    let scene = compile(json!({ "loop": true, "duration": 4.3, "elements": [
        { "type": "sequence", "loop": true, "transition": "push", "elements": [{ "type": "rect", "id": "a" }, { "type": "rect" }] },
        { "type": "rect", "id": "bob", "width": 10, "height": 10, "during": ["float", "spin"] } ] }));
    for id in ["a", "bob"] {
        assert_eq!(
            place(&scene, id, 4.299_999).map(|side| side + 0.0),
            place(&scene, id, 0.0).map(|side| side + 0.0),
            "{id}"
        );
    }
}

#[test]
fn too_many_sounds_at_once_are_refused() {
    let rules = |holder: &str| {
        attempt(json!({ "elements": [{ "type": holder, "elements": [{ "type": "video", "src": "clip", "for_each": 65 }] }] })).1.len()
    };
    assert_eq!([rules("sequence"), rules("group")], [0, 1]);
}

#[test]
fn a_short_clip_is_a_warning_and_a_hair_short_is_not() {
    let rules = |duration: f64| {
        attempt(json!({ "elements": [{ "type": "video", "src": "clip", "duration": duration }] })).1.len()
    };
    assert_eq!([rules(10.05), rules(12.0)], [0, 1]);
}
