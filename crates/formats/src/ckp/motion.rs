//! CKP's animations: tracks of keyframes, and the named ones.

use document::{Json, Object};
use serde_json::json;

use super::{Source, value::easing};
use crate::import::{Import, items, object};

/// Puts each of `keyframe_animations` in the place of the property that it animates.
pub(super) fn fold_tracks(source: &mut Source) {
    for track in items(&source.take("keyframe_animations")) {
        source.keys.insert(track["property"].as_str().unwrap_or("keyframe_animations").into(), track.clone());
    }
}

/// `enter` and `exit`.
pub(super) fn presets(source: &mut Source, import: &mut Import) -> Object {
    let (mut enter, mut exit) = (Vec::new(), Vec::new());
    for (index, animation) in items(&source.take("animations")).iter().enumerate() {
        let name = animation["type"].as_str().unwrap_or_default();
        let leaves = name.ends_with("-out");
        // Our exits end with their element, and our entrances start with it.
        let Some((pose, usual)) = pose(name, animation).filter(|_| leaves == (animation["time"] == "end")) else {
            import.leave_out(
                &source.path_to(&format!("animations[{index}]")),
                &format!("the animation `{name}` as it is timed here"),
            );
            continue;
        };
        let or = |key: &str, default: Json| animation.get(key).cloned().unwrap_or(default);
        let split = name
            .starts_with("text-")
            .then(|| or("split", if name == "text-typewriter" { "letter" } else { "word" }.into()));
        let motion = object([
            (if leaves { "to" } else { "from" }, pose),
            ("duration", if name == "text-typewriter" { 0.001.into() } else { or("duration", 0.5.into()) }),
            ("delay", animation["time"].as_f64().into()),
            ("easing", easing(&or("easing", usual.into()))),
            (
                "stagger",
                split.as_ref().map(|split| or("stagger", if split == "word" { 0.09 } else { 0.035 }.into())).into(),
            ),
            ("order", split.as_ref().map(|_| animation["order"].clone()).into()),
            ("by", split.into()),
        ]);
        if leaves { &mut exit } else { &mut enter }.push(Json::from(motion));
    }
    object(
        [("enter", enter), ("exit", exit)]
            .into_iter()
            .filter(|(_, motions)| !motions.is_empty())
            .map(|(key, motions)| (key, motions.into())),
    )
}

/// The pose away from rest, and the usual easing.
fn pose(name: &str, animation: &Json) -> Option<(Json, &'static str)> {
    let travel = |usual: f64| {
        let (distance, opacity) =
            (animation["distance"].as_f64().unwrap_or(usual), u8::from(animation["fade"] == false));
        match animation["direction"].as_str() {
            Some("left") => json!({ "x": distance, "opacity": opacity }),
            Some("right") => json!({ "x": -distance, "opacity": opacity }),
            Some("down") => json!({ "y": -distance, "opacity": opacity }),
            _ => json!({ "y": distance, "opacity": opacity }),
        }
    };
    Some(match name {
        "fade-in" | "fade-out" => (json!({ "opacity": 0 }), "ease-out"),
        "slide-left-in" | "slide-left-out" => (json!({ "x": -200 }), "ease-out"),
        "slide-right-in" | "slide-right-out" => (json!({ "x": 200 }), "ease-out"),
        "slide-up-in" | "slide-down-out" => (json!({ "y": 200 }), "ease-out"),
        "slide-down-in" | "slide-up-out" => (json!({ "y": -200 }), "ease-out"),
        "scale-in" | "scale-out" => (json!({ "scale": 0 }), "ease-out"),
        "rotate-in" => (json!({ "rotation": -90 }), "ease-out"),
        "rotate-out" => (json!({ "rotation": 90 }), "ease-out"),
        "bounce-in" => (json!({ "scale": 0 }), "ease-out-back"),
        "bounce-out" => (json!({ "scale": 0 }), "ease-in-back"),
        "text-appear" | "text-typewriter" => (json!({ "opacity": 0 }), "ease-out-cubic"),
        "text-slide" => (travel(40.0), "ease-out-cubic"),
        "text-fly" => (travel(140.0), "ease-out-back"),
        _ => return None,
    })
}
