//! The top of a document: its canvas, its variables and the root element.

use expr::{Locale, Value};
use kurbo::Size;

use super::{Inputs, Part, Reader, element::ELEMENTS, layers, layers::Layers};
use crate::{
    Composition, Diagnostic, Document, FrameRate, Json, VERSION, limits,
    model::{Brand, Content, Delivery, FontFace, Node, Rule, View},
    platform::{self, Platform},
    schema::{Field, Type},
    value::{Animated, Paint, TimeSpec, ViewBox},
};

fields! {
    /// The keys that all else depends on.
    pub(super) struct Canvas {
        /// The version of the format: 1.
        reelwright: Option<u32>,
        /// The width in pixels. Default: the platform's, or 1920.
        width: Option<u32>,
        /// The height in pixels. Default: the platform's, or 1080.
        height: Option<u32>,
        /// Where it will be shown, which sets the size and the safe area.
        platform: Option<Platform>,
        /// The area that its elements are placed in. At any size it is fitted into the canvas and centred, not laid out anew.
        view_box: Option<ViewBox>,
        /// Frames a second. Default 30.
        fps: FrameRate,
        /// The language and region that numbers, money and dates are written for, such as `de-DE`. Default `en-US`.
        locale: Locale,
    }

    /// The other keys that only the root has.
    pub(super) struct Whole {
        /// A label for people.
        name: Option<String>,
        /// How long it lasts. Default: until its last element ends. Sound counts only when nothing else has a length.
        duration: Option<TimeSpec>,
        /// What lies behind everything. Default: transparent in a PNG, and otherwise black.
        background: Option<Animated<Paint>>,
        /// Makes each `during` cycle fit the length a whole number of times, so that the end runs into the start.
        r#loop: bool,
        /// Font files to use beside the built-in families.
        fonts: Vec<FontFace>,
        /// Defaults for its renders.
        output: Delivery,
/// Rules of the checker that it breaks on purpose.
allow: Vec<Rule>,
    }
}

const NAMED: [(&str, &str); 4] = [
    ("brand", "The name of a saved brand kit, or a kit itself. Its values are there as `{{brand.accent}}` and so on."),
    ("variables", "Names for `{{ }}` and expressions, each a plain value or a declaration."),
    ("components", "Named elements for `use`, each with `variables` of its own if it wants them."),
    ("markers", "Named times, for use wherever a time goes."),
];

pub(crate) fn root_fields() -> Vec<Field> {
    let node = Node::default();
    let named = NAMED.map(|(name, about)| Field { name, about, kind: Type::Named("object") });
    let (name, kind, about) = layers::KEYS[3];
    let parts: [&dyn Part; 4] = [&Canvas::default(), &Whole::default(), &node.ink, &node.typography];
    let others = [Field { name, about, kind: Type::Named(kind) }, ELEMENTS];
    parts.iter().flat_map(|part| part.fields()).chain(named).chain(others).collect()
}

/// Reads a document. The composition is whole only if no finding [is structural](Diagnostic::is_structural).
pub fn read(document: &Document, inputs: &Inputs) -> (Composition, Vec<Diagnostic>) {
    let (json, object) = (document.json(), document.object());
    let mut reader = Reader::default();
    let reader = &mut reader;
    reader.id = Some("root".into());
    let brand = reader.at("brand", |reader| reader.brand(&json["brand"], inputs));
    reader.at("variables", |reader| {
        let unclaimed =
            reader.as_data(|reader| reader.declare(&json["variables"], &inputs.values, "unfilled-variable"));
        reader.undeclared(&unclaimed, &json["variables"]);
    });
    let mut canvas = Canvas::default();
    let mut layers = Layers::default();
    let settled: Vec<_> = object
        .keys()
        .map(String::as_str)
        .filter(|key| reader.at(key, |reader| canvas.set(key, &json[*key], reader)))
        .collect();
    let (width, height, platform) = reader.settle(&canvas, inputs);

    layers.lay(object, "", &[&settled[..], &["brand", "variables", "components", "$schema"]].concat());
    reader.conditions(object, &mut layers);
    let size = reader.canvas;
    // One that is the canvas itself would only add a clip.
    let view_box = canvas.view_box.filter(|view| view.0 != size.to_rect());
    reader.set_canvas(view_box.map_or(size, |view| view.0.size()));
    reader.components =
        object.get("components").and_then(|json| reader.at("components", |reader| reader.required(json, &[])));
    let (children, markers) = (layers.take("elements"), layers.take("markers"));
    let (mut whole, mut root) = (Whole::default(), Node::default());
    let keys: Vec<_> = root_fields().iter().map(|field| field.name).collect();
    for entry in layers.entries.iter().chain(&layers.unused) {
        let mut unused = (Whole::default(), Node::default());
        let applies = layers.entries.iter().any(|known| std::ptr::eq(known, entry));
        let (whole, root) = if applies { (&mut whole, &mut root) } else { (&mut unused.0, &mut unused.1) };
        let others = if entry.holder.is_empty() && !keys.contains(&entry.key) { &keys[..] } else { &[] };
        reader.entries(std::slice::from_ref(entry), &mut [whole, &mut root.ink, &mut root.typography], others);
    }
    for key in ["for_each", "as", "if"].into_iter().filter(|key| object.contains_key(*key)) {
        reader.at(key, |reader| reader.unknown_key(key, &json[key], &[]));
    }
    let markers =
        markers.and_then(|entry| reader.at("markers", |reader| reader.markers(&entry.json))).unwrap_or_default();

    root.identity.id = reader.id.clone();
    root.identity.allow = whole.allow;
    root.timing.duration = whole.duration;
    root.surface.background = whole.background;
    root.moments = std::mem::take(&mut reader.moments);
    let root = reader.add(Node { content: Content::Group, view: View { view_box }, ..root });
    reader.children(root, children);
    reader.id = None;
    for (name, component) in reader.components.into_iter().flatten() {
        reader.unused_component(name, component);
    }
    reader.findings.extend(document.repeated_ids());

    let safe = platform::safe_area(platform, size);
    let nodes = std::mem::take(&mut reader.nodes);
    let composition = Composition {
        width,
        height,
        fps: canvas.fps,
        platform,
        brand,
        safe,
        seamless: whole.r#loop,
        output: whole.output,
        fonts: whole.fonts,
        markers,
        nodes,
    };
    (composition, std::mem::take(&mut reader.findings))
}

fn measures(size: Size) -> [(&'static str, f64); 7] {
    [
        ("width", size.width),
        ("height", size.height),
        ("aspect", size.width / size.height),
        ("vw", size.width / 100.0),
        ("vh", size.height / 100.0),
        ("vmin", size.min_side() / 100.0),
        ("vmax", size.max_side() / 100.0),
    ]
}

impl Reader<'_> {
    /// Works out the size of the canvas, and brings the names that depend on it into scope.
    fn settle(&mut self, canvas: &Canvas, inputs: &Inputs) -> (u32, u32, Option<Platform>) {
        if let Some(version) = canvas.reelwright.filter(|version| *version > VERSION) {
            let message = format!(
                "the document is in version {version} of the format, and this Reelwright reads {VERSION}; update it"
            );
            self.at("reelwright", |reader| reader.fail::<()>("version", message));
        }
        let platform = inputs.platform.or(canvas.platform);
        let usual = platform.map_or((1920, 1080), Platform::size);
        let scaled =
            |side: u32, of: u32, to: u32| (f64::from(side) * f64::from(to) / f64::from(of)).round().max(1.0) as u32;
        let own = match (canvas.width, canvas.height, platform) {
            (Some(width), None, Some(_)) => (width, scaled(width, usual.0, usual.1)),
            (None, Some(height), Some(_)) => (scaled(height, usual.1, usual.0), height),
            (width, height, _) => (width.unwrap_or(usual.0), height.unwrap_or(usual.1)),
        };
        let (width, height) = inputs.size.or(inputs.platform.map(Platform::size)).unwrap_or(own);
        let [width, height] = [("width", width), ("height", height)].map(|(key, side)| {
            if !(1..=limits::SIDE).contains(&side) {
                let message = format!("a side of {side} px is outside the limits of 1 and {}", limits::SIDE);
                self.at(key, |reader| reader.fail::<()>("limit", message));
            }
            side.clamp(1, limits::SIDE)
        });
        let size = Size::new(width.into(), height.into());
        // Asked for at another shape, it is no longer for the platform that it names.
        let platform = inputs.platform.or(platform.filter(|own| inputs.size.is_none() || own.fits(size)));
        self.locale = canvas.locale.clone();
        // At the front, so that a variable of the same name hides them.
        let names = measures(size).into_iter().chain([("fps", canvas.fps.per_second())]);
        self.scope.splice(0..0, names.map(|(name, value)| (name.into(), Value::Number(value))));
        self.canvas = size;
        (width, height, platform)
    }

    /// Changes what `vw` and the like are of, and returns what they were of.
    pub(super) fn set_canvas(&mut self, size: Size) -> Size {
        self.scope.iter_mut().zip(measures(size)).for_each(|(known, (_, value))| known.1 = Value::Number(value));
        std::mem::replace(&mut self.canvas, size)
    }

    /// Reads the document's kit, and brings its values into scope.
    fn brand(&mut self, written: &Json, inputs: &Inputs) -> Option<Brand> {
        let kit = match (written, &inputs.brand) {
            (Json::Null, _) => return None,
            (Json::String(_), Some(saved)) => saved,
            (Json::String(name), None) => {
                self.scope.push(("brand".into(), Value::from(&serde_json::json!({}))));
                return self
                    .fail("missing-brand", format!("no brand kit is called `{name}`; save one with `save_brand_kit`"));
            }
            _ => written,
        };
        self.scope.push(("brand".into(), Value::from(kit)));
        self.as_data(|reader| reader.value(kit))
    }

    fn markers(&mut self, json: &Json) -> Option<Vec<(String, TimeSpec)>> {
        let markers = self.required(json, &[])?.iter();
        Some(
            markers
                .filter_map(|(name, time)| Some((name.clone(), self.at(name, |reader| reader.value(time))?)))
                .collect(),
        )
    }
}
