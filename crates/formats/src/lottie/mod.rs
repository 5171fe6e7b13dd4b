//! Lottie JSON, by itself or in a dotLottie archive.

pub(crate) mod archive;
mod effects;
mod expressions;
mod font;
mod layers;
mod nesting;
mod property;
mod shapes;
mod slots;
mod text;
mod theme;
mod tilt;

use std::collections::HashMap;

use document::{Diagnostic, Document, FrameRate, Json, Object, limits, value::Literal};
use property::{Clock, float};
use slots::Slots;

use crate::{
    Prober,
    import::{Import, identifier, items, literal, number, object},
    refuse,
};

struct Importer<'j> {
    import: Import,
    root: &'j Json,
    probe: Prober<'j>,
    /// The place of each asset, by its id.
    assets: HashMap<String, usize>,
    /// The clock of a composition that starts at frame 0.
    clock: Clock<'j>,
    components: Object,
    /// The font files, and the keys of type for each of the file's fonts that has been used.
    fonts: (Vec<Json>, HashMap<String, Object>),
    /// How many more frames of 3D turns may be worked out.
    frames_left: usize,
}

pub(crate) fn is_one(json: &Json) -> bool {
    json["layers"].is_array() && (json["fr"].is_number() || json["elements"].is_null() && !json["op"].is_null())
}

/// An id, which some exporters write as a number.
fn key(id: &Json) -> Option<String> {
    id.as_str().map(String::from).or_else(|| id.as_f64().map(|number| number.to_string()))
}

/// `import` has what was found on the way to the JSON.
pub(crate) fn read(
    mut root: Json,
    mut import: Import,
    probe: Prober<'_>,
) -> crate::Result<(Document, Vec<Diagnostic>)> {
    let [rate, first, last, width, height] = ["fr", "ip", "op", "w", "h"].map(|key| float(&root[key]));
    if rate <= 0.0 || last <= first || width < 1.0 || height < 1.0 {
        return refuse(
            "bad-value",
            "a Lottie file needs a size (`w`, `h`), a rate (`fr`) and an `op` after its `ip`; export it again",
        );
    }
    let fps = rate.clamp(1.0, limits::FPS);
    // 29.9700012 and the like stand for exact rates, whose frames fall on whole ticks.
    let rate = FrameRate::parse(&rate.into(), kurbo::Size::ZERO).map_or(rate, FrameRate::per_second);
    let version: Vec<u32> = root["v"].as_str().unwrap_or("5").split('.').filter_map(|part| part.parse().ok()).collect();
    let full_color = if !version.is_empty() && version < vec![4, 1, 9] { 255.0 } else { 1.0 };
    let places = items(&root["assets"]).iter().enumerate().rev();
    let assets = places.filter_map(|(place, asset)| Some((key(&asset["id"])?, place))).collect();
    nesting::check(&root, &assets)?;
    slots::fill(&mut root, &mut import);
    expressions::bake(&mut root, rate, &mut import);

    let (root, slots) = (&root, Slots::default());
    let clock = Clock { rate, zero: 0.0, full_color, slots: &slots };
    let mut importer = Importer {
        import,
        root,
        probe,
        assets,
        clock,
        components: Object::new(),
        fonts: Default::default(),
        frames_left: tilt::MOST_FRAMES,
    };
    let elements = importer.layers(root, "layers", first);
    let filled = |object: Object| Json::from(Some(object).filter(|object| !object.is_empty()));
    let document = object([
        ("name", root["nm"].as_str().map(literal).into()),
        ("width", number(width, 0)),
        ("height", number(height, 0)),
        ("view_box", [0.0, 0.0, width, height].map(|part| number(part, 0)).to_vec().into()),
        ("fps", number(fps, 3)),
        ("duration", number((last - first) / rate, 9)),
        ("variables", filled(slots.variables())),
        ("markers", filled(markers(root, Clock { zero: first, ..clock }))),
        ("elements", elements),
        ("components", filled(importer.components)),
        ("fonts", Some(importer.fonts.0).filter(|fonts| !fonts.is_empty()).into()),
    ]);
    Ok(importer.import.finish(document))
}

/// A marker that lasts gives two: `name` and `name_end`.
fn markers(root: &Json, clock: Clock<'_>) -> Object {
    let mut markers = Object::new();
    for marker in items(&root["markers"]) {
        let comment = marker["cm"].as_str().unwrap_or_default();
        // Some exporters put an object of JSON there.
        let payload: Json = serde_json::from_str(comment).unwrap_or_default();
        let name = identifier(payload["name"].as_str().unwrap_or(comment), "marker", &markers);
        let (start, length) = (float(&marker["tm"]), float(&marker["dr"]));
        markers.insert(name.clone(), clock.time(start));
        if length > 0.0 {
            markers.insert(identifier(&format!("{name}_end"), "marker", &markers), clock.time(start + length));
        }
    }
    markers
}
