//! Keeping a composed document to what Lottie's players draw.

use document::Json;

/// Takes out shadows, and puts fades in place of motions that blur or count.
pub(crate) fn restrict(json: &mut Json) -> Result<(), String> {
    match json {
        Json::Array(items) => items.iter_mut().try_for_each(restrict),
        Json::Object(object) => {
            if object.get("type").is_some_and(|kind| kind == "video" || kind == "audio") {
                return Err("a Lottie holds no clips or sound; leave them out, or leave out `target`".into());
            }
            object.shift_remove("shadow");
            if let Some(preset) = object.get_mut("preset").filter(|preset| *preset == "blur" || *preset == "count") {
                *preset = "fade".into();
            }
            object.values_mut().try_for_each(restrict)
        }
        _ => Ok(()),
    }
}
