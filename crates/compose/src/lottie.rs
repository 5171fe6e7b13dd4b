//! Keeping a composed document to what every Lottie player draws.

use document::Json;

/// Takes out shadows and blurs, which not all players have, and flips, which cannot turn a photo.
pub(crate) fn restrict(json: &mut Json) -> Result<(), String> {
    match json {
        Json::Array(items) => items.iter_mut().try_for_each(restrict),
        Json::Object(object) => {
            if object.get("type").is_some_and(|kind| kind == "video") {
                return Err("a Lottie holds no clips; give photos, or leave out `target`".into());
            }
            object.retain(|key, _| !["shadow", "blur"].contains(&key.as_str()));
            for key in ["preset", "enter", "exit", "transition"] {
                let Some(preset) = object.get_mut(key) else { continue };
                match preset.as_str() {
                    Some("blur" | "flip" | "swoop") => *preset = "fade".into(),
                    Some("whip") => *preset = "push".into(),
                    _ => {}
                }
            }
            object.values_mut().try_for_each(restrict)
        }
        _ => Ok(()),
    }
}
