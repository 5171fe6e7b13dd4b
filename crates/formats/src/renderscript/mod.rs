//! Creatomate's RenderScript. `docs/renderscript.md` lists what is chosen where its behaviour is not documented.

mod animation;
mod content;
mod element;
mod modifications;
mod request;
mod switches;
mod text;
mod timeline;
mod tracks;
mod value;

use std::collections::HashMap;

use document::{Diagnostic, Document, Json, Object, Probe, Severity, Visual};
pub(crate) use request::is_one;
use serde_json::json;
use value::{Props, Unit};

use crate::{
    Prober,
    import::{Import, Source, items, literal, number, object},
};

/// How long a document lasts in which nothing has a length, and a clip whose file cannot be had, in seconds.
const USUAL_LENGTH: f64 = 5.0;

struct Importer {
    import: Import,
    probes: HashMap<String, Probe>,
    /// The document's variables, which its placeholders become.
    variables: Object,
    /// The values that modifications gave to placeholders.
    placeholders: Object,
    /// A picture has no timeline.
    is_still: bool,
}

/// Every element, each before its children.
fn descendants(holder: &Json) -> Vec<&Json> {
    items(&holder["elements"]).iter().flat_map(|child| std::iter::once(child).chain(descendants(child))).collect()
}

pub(crate) fn read(json: &Json, probe: Prober<'_>) -> crate::Result<(Document, Vec<Diagnostic>)> {
    let mut import = Import::default();
    let (mut root, path, changes) = request::unwrap(json, &mut import)?;
    let placeholders = modifications::apply(&mut root, &changes, &mut import)?;

    let files = descendants(&root).into_iter().filter(|element| element["provider"].is_null());
    let files: Vec<_> = files.filter_map(|element| Some(element["source"].as_str()?.trim())).collect();
    let mut distinct = files.clone();
    distinct.sort_unstable();
    distinct.dedup();
    let probes = distinct.iter().zip(probe(&distinct)).filter_map(|(src, probe)| Some((src.to_string(), probe?)));
    let format = root["output_format"].as_str().map(|format| format.trim().to_lowercase().replace("jpeg", "jpg"));
    let is_still = matches!(format.as_deref(), Some("jpg" | "png"));
    let mut importer = Importer { import, probes: probes.collect(), variables: Object::new(), placeholders, is_still };
    let visuals: Vec<_> = files.iter().filter_map(|src| importer.probes.get(*src)?.visual().cloned()).collect();

    let mut source = Source::new(&root, path);
    let tracks = importer.tracks(&mut source);
    let mut props = importer.props(&mut source, 0.0);
    let given = props.number("duration", Unit::Seconds).filter(|seconds| *seconds > 0.0 && !is_still);
    let natural = timeline::natural_length(&tracks);
    props.length = given.or(natural).unwrap_or(USUAL_LENGTH);
    let (length, mut document) = (props.length, canvas(&mut props, &visuals, format));
    let children = importer.children(tracks, length);
    let duration = given.map(|seconds| number(seconds, 6)).unwrap_or_else(|| children.duration(natural));
    let variables = Some(std::mem::take(&mut importer.variables)).filter(|variables| !variables.is_empty());
    document.extend(object([
        ("duration", duration),
        ("variables", variables.into()),
        ("elements", children.elements.into()),
    ]));
    importer
        .rest(source, &["emoji_style", "gif_quality", "gif_compression", "webhook_url", "metadata", "dry_run", "name"]);
    Ok(importer.import.finish(document))
}

/// Frames a second, if it moves.
fn frame_rate(visual: &Visual) -> Option<f64> {
    Some((visual.frames.len() as f64 - 1.0) / visual.frames.last()?.seconds()).filter(|rate| rate.is_finite())
}

/// The root's keys but for its timeline. `visuals` are those of its files, in order.
fn canvas(props: &mut Props<'_>, visuals: &[Visual], format: Option<String>) -> Object {
    let own = visuals.first().map_or((1920.0, 1080.0), |visual| (visual.width.into(), visual.height.into()));
    let (width, height) = match (props.number("width", Unit::Pixels), props.number("height", Unit::Pixels)) {
        (Some(width), height) => (width, height.unwrap_or(width * own.1 / own.0)),
        (None, Some(height)) => (height * own.0 / own.1, height),
        (None, None) => (own.0 * (3840.0 / own.0.max(own.1)).min(1.0), own.1 * (3840.0 / own.0.max(own.1)).min(1.0)),
    };
    let limits =
        [("max_width", width), ("max_height", height)].map(|(key, side)| Some(props.number(key, Unit::Pixels)? / side));
    let scale = limits
        .into_iter()
        .flatten()
        .reduce(f64::min)
        .map(|scale| scale.min(1.0))
        .or(props.number("render_scale", Unit::Plain));
    let fastest = if format.as_deref() == Some("gif") { 15.0 } else { 60.0 };
    let usual = visuals.iter().filter_map(frame_rate).reduce(f64::max).unwrap_or(fastest).clamp(1.0, fastest);
    let fps = props.number("frame_rate", Unit::Rate).unwrap_or(usual);

    props.take("output_format");
    if props.plain("loop") == false && format.as_deref() == Some("gif") {
        props.warn("loop", "a GIF always repeats");
    }
    let poster = props.number("snapshot_time", Unit::Seconds).map(|time| time.min(props.length - 1.0 / fps).max(0.0));
    // An MP4 or a JPEG shows black where its fill lets anything through.
    let keeps_alpha = matches!(format.as_deref(), Some("png" | "gif"));
    let fill = props.paint();
    let is_clear = fill.as_str().and_then(document::value::parse_color).is_some_and(|color| color.components[3] == 0.0);
    let output = object([
        ("format", format.into()),
        ("crf", props.number("crf", Unit::Plain).map(|crf| number(crf, 0)).into()),
        ("scale", scale.map(|scale| number(scale, 6)).into()),
        ("poster", poster.map(|time| number(time, 6)).into()),
    ]);
    let font = |font: &Json| {
        let text = |key: &str| font[key].as_str().map(literal).into();
        Json::from(object([
            ("src", text("source")),
            ("family", text("family")),
            ("weight", font["weight"].clone()),
            ("style", text("style")),
        ]))
    };
    let fonts = props.take("fonts");
    let fonts: Vec<_> = if fonts.is_object() { vec![font(&fonts)] } else { items(&fonts).iter().map(font).collect() };
    object([
        ("width", number(width, 0)),
        ("height", number(height, 0)),
        ("fps", number(fps, 3)),
        ("background", if fill.is_null() || is_clear && !keeps_alpha { json!("#000000") } else { fill }),
        ("output", Some(output).filter(|output| !output.is_empty()).into()),
        ("fonts", Some(fonts).filter(|fonts| !fonts.is_empty()).into()),
    ])
}

impl Importer {
    fn props<'a>(&'a mut self, source: &'a mut Source, length: f64) -> Props<'a> {
        Props { source, import: &mut self.import, length }
    }

    fn warn(&mut self, path: &str, message: String) {
        self.import.report(Diagnostic::new(Severity::Warning, "import-trap", path, message));
    }

    /// Reports the keys that nothing has taken. Those in `foreign` mean something to Creatomate alone.
    fn rest(&mut self, source: Source, foreign: &[&str]) {
        for key in source.keys.iter().filter(|(_, value)| !value.is_null()).map(|(key, _)| key.as_str()) {
            let why = match value::meant(key) {
                _ if foreign.contains(&key) => "which does nothing here".into(),
                Some(meant) => format!("which RenderScript does not have; did you mean `{meant}`?"),
                None => "which does nothing in this place".into(),
            };
            self.import.leave_out(&source.path_to(key), &format!("`{key}`, {why}"));
        }
    }
}
