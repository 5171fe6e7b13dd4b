//! Renders as jobs: their files, their deletion, and the death of their worker.

use std::{process::Stdio, thread::sleep, time::Duration};

use document::Json;
use serde_json::json;

use crate::Desk;

fn small() -> Json {
    json!({ "width": 64, "height": 36, "duration": 0.5, "background": "{{tint}}", "variables": { "tint": "red" } })
}

/// Long enough to be caught in the middle.
fn long(seconds: u32) -> Json {
    json!({ "width": 640, "height": 360, "duration": seconds, "elements": [{ "type": "text", "text": "{{t}}", "font_size": 99 }] })
}

fn asset(desk: &Desk, id: &Json, wait: u32) -> Json {
    desk.call("get_assets", json!({ "ids": [id], "wait_seconds": wait }))["assets"][0].take()
}

fn under_way(desk: &Desk, id: &Json) {
    let is_under_way = |_| {
        sleep(Duration::from_millis(50));
        asset(desk, id, 0)["progress"].as_f64().unwrap() > 0.0
    };
    assert!((0..2000).any(is_under_way));
}

#[test]
fn a_tool_never_overwrites_unasked() {
    let desk = Desk::new();
    desk.write("out.mp4", "precious");
    assert_eq!(
        desk.attempt("render", json!({ "source": small(), "output": "out.mp4" })).unwrap_err()["kind"],
        "exists"
    );
    assert_eq!(std::fs::read_to_string(desk.path("out.mp4")).unwrap(), "precious");
    desk.call("render", json!({ "source": small(), "output": "out.mp4", "overwrite": true }));
    assert_eq!(desk.frames("out.mp4").len(), 15);

    let paths = [(); 2]
        .map(|()| desk.call("render", json!({ "source": small(), "overwrite": true }))["assets"][0]["path"].take());
    assert_eq!(
        paths,
        ["render-64x36.mp4", "render-64x36-2.mp4"].map(|name| json!(desk.path("data/Reelwright").join(name)))
    );
}

#[test]
fn variants_are_rendered_together_or_refused_together() {
    let desk = Desk::new();
    let render = |last: Json| {
        desk.attempt(
            "render",
            json!({ "source": small(), "output": "out.png", "variants": [{ "size": "10x20" }, { "variables": last }] }),
        )
    };
    assert!(render(json!({ "tint": "no" })).unwrap_err()["hint"].as_str().unwrap().starts_with("variants[1]"));
    assert_eq!(desk.call("get_assets", json!({}))["assets"], json!([]));
    render(json!({ "tint": "blue" })).unwrap();
    assert_eq!(
        [desk.frames("out-1.png")[0].count([255, 0, 0]), desk.frames("out-2.png")[0].count([0, 0, 255])],
        [200, 64 * 36]
    );
}

#[test]
fn deleting_stops_a_render_and_spares_a_file_that_is_no_longer_ours() {
    let desk = Desk::new();
    let id = desk.call("render", json!({ "source": long(600), "output": "long.mp4", "wait_seconds": 0 }))["assets"][0]
        ["id"]
        .take();
    under_way(&desk, &id);
    assert_eq!(desk.call("delete_file", json!({ "id": id }))["cancelled"], true);
    // There is one worker, so these are done only once it has let go of the other.
    let ids = ["a.png", "b.png"]
        .map(|name| desk.call("render", json!({ "source": small(), "output": name }))["assets"][0]["id"].take());
    desk.write("b.png", "the user's own");
    ids.iter().for_each(|id| _ = desk.call("delete_file", json!({ "id": id })));
    assert_eq!(["long.mp4", "a.png", "b.png"].map(|name| desk.path(name).exists()), [false, false, true]);
    assert_eq!(asset(&desk, &id, 0)["status"], "deleted");
}

#[test]
fn a_job_whose_worker_is_killed_is_taken_up_again() {
    let desk = Desk::new();
    let mut worker = desk.program(&["worker"]).stderr(Stdio::null()).spawn().unwrap();
    assert!((0..2000).any(|_| desk.path("data/worker.lock").exists() || {
        sleep(Duration::from_millis(10));
        false
    }));
    let id =
        desk.call("render", json!({ "source": long(40), "output": "out.mp4", "wait_seconds": 0 }))["assets"][0]["id"]
            .take();
    under_way(&desk, &id);
    worker.kill().unwrap();
    worker.wait().unwrap();
    assert!(!desk.path("out.mp4").exists());
    assert_eq!(asset(&desk, &id, 300)["status"], "done");
    assert_eq!(desk.probe("out.mp4")["streams"][0]["nb_frames"], "1200");
    assert_eq!(std::fs::read_dir(&desk.0).unwrap().count(), 2, "only the data directory and the video");
}

#[test]
fn a_render_that_fails_says_why() {
    let desk = Desk::new();
    let output = desk
        .program(&["call", "render", &json!({ "source": small() }).to_string(), "--ffmpeg", "./absent"])
        .output()
        .unwrap();
    let result: Json = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &result["assets"][0]["status"]), (Some(1), &json!("failed")));
    assert!(result["assets"][0]["error"]["hint"].as_str().unwrap().contains("install ffmpeg"));
}
