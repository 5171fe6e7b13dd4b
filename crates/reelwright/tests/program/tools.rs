//! The tools, through `call`. Each call is a new process, so all that holds here also holds across restarts.

use document::Json;
use serde_json::json;

use crate::{Desk, assert_color, repository};

fn paint(color: &str) -> Json {
    json!({ "document_id": "d", "operations": [{ "op": "update", "id": "root", "set": { "background": color } }] })
}

fn background(desk: &Desk) -> Json {
    desk.call("get_document", json!({ "document_id": "d" }))["source"]["background"].take()
}

#[test]
fn a_longer_scene_and_a_new_accent_are_one_call() {
    let desk = Desk::new();
    desk.call("create_document", json!({ "name": "d", "file": repository().join("examples/launch.json") }));
    let result = desk.call(
        "edit_document",
        json!({ "document_id": "d", "operations": [
            { "op": "update", "id": "scene:2", "adjust": { "duration": 2 } },
            { "op": "replace", "find": "#ff5c28", "with": "#00b894" },
        ]}),
    );
    // 3.2, 4 and 3 s, less overlaps of 0.6 and 0.7.
    assert_eq!([&result["previous_duration"], &result["duration"]], [8.9, 10.9]);
    let moved = |id: &str| {
        result["moved"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["id"] == id)
            .map(|entry| json!([entry["was"], entry["now"]]))
    };
    assert_eq!(
        [moved("hook"), moved("steps"), moved("name")],
        [None, Some(json!([[2.6, 6.6], [2.6, 8.6]])), Some(json!([[5.9, 8.9], [7.9, 10.9]]))]
    );
    desk.call("render", json!({ "document_id": "d", "time": 10.5, "width": 160, "output": desk.path("out.png") }));
    assert_color(desk.frames("out.png")[0].at(2, 2), [0, 0xb8, 0x94]);
}

#[test]
fn one_scene_of_a_list_can_be_made_longer() {
    let desk = Desk::new();
    desk.call("create_document", json!({ "name": "d", "file": repository().join("examples/reel.json") }));
    let result = desk.call(
        "edit_document",
        json!({ "document_id": "d", "operations": [{ "op": "update", "id": "scene:2", "adjust": { "duration": 2 } }] }),
    );
    // Each had (15 + 2 * 0.6) / 3 = 5.4 s. The whole stays at 15, so the other two give up a second each.
    let now: Vec<_> =
        result["moved"].as_array().unwrap().iter().map(|entry| json!([entry["id"], entry["now"]])).collect();
    assert_eq!(json!(now), json!([["shot:1", [0.0, 4.4]], ["shot:2", [3.8, 11.2]], ["shot:3", [10.6, 15.0]]]));
}

#[test]
fn an_edit_tells_what_it_pushed_and_what_is_newly_wrong() {
    let desk = Desk::new();
    let stack = json!({ "type": "stack", "font_size": 100, "line_height": 1, "elements": [{ "type": "text", "text": "a" }, { "type": "rect", "height": 5 }] });
    desk.call("create_document", json!({ "name": "d", "source": { "elements": [stack] } }));
    let result = desk.call(
        "edit_document",
        json!({ "document_id": "d", "operations": [
            { "op": "update", "id": "text1", "set": { "text": "a\nb" } },
            { "op": "add", "element": { "type": "image", "src": "gone.png" } },
        ]}),
    );
    assert_eq!(
        result["moved"][1],
        json!({ "id": "rect1", "box_was": [0, 100, 1920, 5], "box_now": [0, 200, 1920, 5] })
    );
    assert_eq!([&result["added"], &result["new_findings"][0]["rule"]], [&json!(["image1"]), &json!("missing-media")]);
    let again = desk.call("edit_document", paint("red"));
    assert_eq!([&again["new_findings"], &again["remaining_findings"]], [&json!([]), &json!(1)]);
    for tool in ["preview", "render"] {
        assert_eq!(desk.attempt(tool, json!({ "document_id": "d" })).unwrap_err()["kind"], "invalid_document");
    }
}

#[test]
fn an_inherited_size_is_adjusted_in_the_unit_given() {
    let desk = Desk::new();
    desk.call(
        "create_document",
        json!({ "name": "d", "source": { "font_size": "10vmin", "elements": [{ "type": "text", "text": "a" }] } }),
    );
    desk.call("edit_document", json!({ "document_id": "d", "operations": [{ "op": "update", "id": "text1", "adjust": { "font_size": "1vmin" } }] }));
    assert_eq!(
        desk.call("get_document", json!({ "document_id": "d", "id": "text1" }))["source"]["font_size"],
        "11vmin"
    );
}

#[test]
fn revisions_only_grow() {
    let desk = Desk::new();
    desk.call("create_document", json!({ "name": "d", "source": { "background": "red" } }));
    assert_eq!(desk.attempt("create_document", json!({ "name": "d" })).unwrap_err()["kind"], "exists");
    assert_eq!(desk.call("edit_document", paint("blue"))["revision"], 2);

    let mut half_bad = paint("green");
    half_bad["operations"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "op": "add", "element": { "type": "rect", "colour": "red" } }));
    assert_eq!(desk.attempt("edit_document", half_bad).unwrap_err()["kind"], "invalid_document");
    let mut stale = paint("green");
    stale["expected_revision"] = 1.into();
    assert_eq!(
        (&desk.attempt("edit_document", stale).unwrap_err()["kind"], background(&desk)),
        (&json!("conflict"), json!("blue"))
    );

    let restore = |note| desk.call("restore_document", json!({ "document_id": "d", "revision": 1, "note": note }));
    assert_eq!([&restore("back")["revision"], &restore("again")["revision"]], [3, 3]);
    let history = desk.call("list_documents", json!({ "document_id": "d" }))["revisions"].take();
    assert_eq!(
        (history.as_array().unwrap().len(), &history[0]["note"], background(&desk)),
        (3, &json!("back"), json!("red"))
    );
    assert_eq!(
        desk.call("get_document", json!({ "document_id": "d", "revision": "2" }))["source"]["background"],
        "blue"
    );
}

#[test]
fn processes_that_share_a_data_directory_lose_no_edit() {
    let desk = Desk::new();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let desk = &desk;
            scope.spawn(move || {
                _ = desk.attempt("create_document", json!({ "name": "d" })).map_err(|error| assert_eq!(error["kind"], "exists"));
                for edit in 0..5 {
                    desk.call("edit_document", json!({ "document_id": "d", "operations": [{ "op": "add", "element": { "type": "rect", "id": format!("r{writer}-{edit}") } }] }));
                }
            });
        }
    });
    let result = desk.call("get_document", json!({ "document_id": "d" }));
    assert_eq!((&result["revision"], result["source"]["elements"].as_array().unwrap().len()), (&json!(21), 20));
}

#[test]
fn a_write_that_cannot_be_kept_fails() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=s=8x8 -frames:v 1 a.png");
    desk.call("create_document", json!({ "name": "d" }));
    desk.write("data/blobs", "a file where the folder should be");
    let add =
        json!({ "document_id": "d", "operations": [{ "op": "add", "element": { "type": "image", "src": "a.png" } }] });
    assert_eq!(desk.attempt("edit_document", add).unwrap_err()["kind"], "storage");
    assert_eq!(desk.call("get_document", json!({ "document_id": "d" }))["revision"], 1);
}

#[test]
fn a_document_outlives_its_files() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=0x00ff00:s=8x8,format=rgb24 -frames:v 1 a.png");
    desk.call("create_document", json!({ "name": "d", "source": { "width": 8, "height": 8, "elements": [{ "type": "image", "src": "a.png" }] } }));
    std::fs::remove_file(desk.path("a.png")).unwrap();
    assert_eq!(
        desk.call("render", json!({ "document_id": "d", "output": "out.png" }))["findings"][0]["rule"],
        "kept-copy"
    );
    assert_color(desk.frames("out.png")[0].at(4, 4), [0, 255, 0]);
}

#[test]
fn import_media_describes_many_files_on_one_sheet() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("in/other")).unwrap();
    desk.ffmpeg("-f lavfi -i color=0x507050:s=400x300,drawbox=280:60:40:60:red:fill -frames:v 1 in/photo.png");
    desk.ffmpeg("-f lavfi -i color=s=8x8 -frames:v 1 in/other/photo.png");
    desk.ffmpeg("-f lavfi -i testsrc2=s=160x90:d=2 -f lavfi -i sine=d=2 in/clip.mp4");
    desk.ffmpeg("-f lavfi -i sine=d=3 in/music.wav");
    desk.write("in/notes.txt", "not media");
    let result = desk.call("import_media", json!({ "paths": ["in", "in/other/photo.png", "in/photo.png"] }));
    let column = |key: &str| result["files"].as_array().unwrap().iter().map(|file| file[key].clone()).collect::<Json>();
    assert_eq!(
        column("src"),
        json!(["media:clip.mp4", "media:music.wav", "media:photo.png", "media:photo-2.png", "media:photo.png"])
    );
    assert_eq!(
        [column("width"), column("duration"), column("sound")],
        [json!([160, null, 400, 8, 400]), json!([2.0, 3.0, null, null, null]), json!([true, true, null, null, null])]
    );
    let focus =
        [0, 1].map(|axis| column("focus")[2][axis].as_str().unwrap().trim_end_matches('%').parse::<i32>().unwrap());
    assert!(focus[0].abs_diff(75) <= 4 && focus[1].abs_diff(30) <= 6, "{focus:?}");
    assert_eq!([result["images"].as_array().unwrap().len(), result["failed"].as_array().unwrap().len()], [1, 1]);

    let source = json!({ "elements": [{ "type": "image", "src": "media:photo.png" }] });
    desk.call("create_document", json!({ "name": "d", "source": source }));
    desk.call("delete_file", json!({ "id": "media:photo.png" }));
    assert_eq!(
        [
            &desk.call("validate", json!({ "source": source }))["valid"],
            &desk.call("validate", json!({ "document_id": "d" }))["valid"]
        ],
        [false, true]
    );
}

#[test]
fn boxes_are_found_by_time_and_region() {
    let desk = Desk::new();
    let square = |id, x, time| json!({ "type": "rect", "id": id, "x": x, "width": 10, "height": 10, "time": time });
    let source = json!({ "elements": [square("a", 0, 0), square("b", 50, 0), square("c", 50, 2)] });
    let result =
        desk.call("get_document", json!({ "source": source.to_string(), "time": "1", "region": "[45, 0, 10, 10]" }));
    assert_eq!(result["boxes"], json!([{ "id": "b", "type": "rect", "box": [50, 0, 10, 10] }]));
    let hint = desk.attempt("get_document", json!({ "documentId": "d" })).unwrap_err()["hint"].to_string();
    assert!(hint.contains("did you mean `document_id`"), "{hint}");
}
