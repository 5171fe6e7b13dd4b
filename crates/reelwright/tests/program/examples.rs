//! The examples do what they are there to show.

use document::Json;
use serde_json::json;

use crate::{Desk, repository};

fn stored(name: &str) -> Desk {
    let desk = Desk::new();
    let file = repository().join(format!("examples/{name}.json"));
    let made = desk.call("create_document", json!({ "name": "d", "file": file }));
    assert!(made["findings"].as_array().unwrap().iter().all(|finding| finding["severity"] == "note"), "{made}");
    desk
}

fn corners(boxes: &Json, id: &str) -> Option<[i64; 4]> {
    let entry = boxes["boxes"].as_array()?.iter().find(|entry| entry["id"] == id)?;
    let [x, y, width, height] = [0, 1, 2, 3].map(|side| entry["box"][side].as_i64().unwrap());
    Some([x, y, x + width, y + height])
}

#[test]
fn the_reel_is_laid_out_anew_at_three_shapes() {
    let desk = stored("reel");
    for (size, width, height) in [("9:16", 1080, 1920), ("1:1", 1080, 1080), ("16:9", 1920, 1080)] {
        let boxes = desk.call("get_document", json!({ "document_id": "d", "size": size, "time": 7 }));
        assert_eq!(json!([boxes["width"], boxes["height"], boxes["duration"]]), json!([width, height, 15.0]));
        let [logo, badge, line] = ["logo", "badge", "line"].map(|id| corners(&boxes, id).unwrap());
        assert!(
            [logo, badge, line].iter().all(|[x0, y0, x1, y1]| *x0 > 0 && *y0 > 0 && *x1 < width && *y1 < height),
            "{size}"
        );
        assert!(logo[2] < badge[0] && badge[3] < line[1], "{size}: {logo:?} {badge:?} {line:?}");
    }
}

#[test]
fn the_listing_lasts_twenty_seconds_whatever_it_is_given() {
    let desk = stored("listing");
    for count in 2..=9 {
        let variables = json!({ "photos": vec!["photos/meadow.jpg"; count] });
        let result = desk.call("validate", json!({ "document_id": "d", "variables": variables }));
        assert_eq!(result["estimate"]["frames"], json!((3..=8).contains(&count).then_some(600)), "{count} photos");
    }
    let is_reduced = |old_price: u32| {
        corners(
            &desk.call(
                "get_document",
                json!({ "document_id": "d", "time": 9, "variables": { "old_price": old_price } }),
            ),
            "reduced",
        )
        .is_some()
    };
    assert_eq!([0, 465_000, 465_001].map(is_reduced), [false, false, true]);
}
