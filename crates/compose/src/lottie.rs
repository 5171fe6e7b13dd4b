//! Keeping a composed document to what every Lottie player draws.

use document::Json;
use serde_json::json;

use crate::with;

/// Has the gradient that lies straight on a ground fade to that, rather than to nothing. It looks the same, and players
/// that round each blend down, as ThorVG does, have one blend less to darken it by.
fn ground_first(element: &mut Json, ground: &Json) {
    let is_alone = element["for_each"].is_null() && element["blend_mode"].is_null();
    if let Some(stops) = element.pointer_mut("/fill/stops").and_then(Json::as_array_mut).filter(|_| is_alone) {
        stops.iter_mut().filter(|stop| *stop == "transparent").for_each(|stop| *stop = ground.clone());
    } else if is_alone
        && element["background"].is_null()
        && let Some(first) = element.pointer_mut("/elements/0")
    {
        ground_first(first, ground);
    }
}

/// Takes out shadows and blurs, which not all players have, and the transitions that they differ on.
pub(crate) fn restrict(json: &mut Json) -> Result<(), String> {
    match json {
        Json::Array(items) => items.iter_mut().try_for_each(restrict),
        Json::Object(object) => {
            if object.get("type").is_some_and(|kind| kind == "video") {
                return Err("a Lottie holds no clips; give photos, or leave out `target`".into());
            }
            object.retain(|key, _| !["shadow", "blur"].contains(&key.as_str()));
            let ground = object.get("background").filter(|paint| paint.to_string().starts_with("\"{{")).cloned();
            if let (Some(ground), Some(Json::Array(elements))) = (ground, object.get_mut("elements")) {
                elements.iter_mut().take(1).for_each(|first| ground_first(first, &ground));
            }
            // ThorVG darkens a dissolve, and leaves a hairline along an edge that is curved or slanted.
            if let Some(transition) = object.get_mut("transition").filter(|transition| transition.is_object()) {
                *transition = match transition["preset"].as_str() {
                    Some("wipe") => with(transition.take(), json!({ "amount": null })),
                    _ => json!({ "preset": "push", "duration": transition["duration"] }),
                };
            }
            if let Some(preset) = object.get_mut("preset").filter(|preset| *preset == "blur") {
                *preset = "fade".into();
            }
            object.values_mut().try_for_each(restrict)
        }
        _ => Ok(()),
    }
}
