//! The composer: a brief, a style and a seed give a short document that is meant to be edited.
//!
//! Lengths here are in hundredths of the canvas's shorter side, as `vmin` is.

mod breaks;
mod brief;
mod chart;
mod clip;
mod closing;
mod copy;
mod countdown;
mod headline;
mod illustration;
mod layout;
mod lottie;
mod overlay;
mod palette;
mod picture;
mod poster;
mod recipe;
mod style;
mod tape;
mod tones;
mod words;

use std::{cell::RefCell, collections::HashMap};

pub use brief::{Brief, Layout, Recipe};
use document::{
    Json,
    art::Coloring,
    platform::{Platform, safe_area},
};
use kurbo::{Insets, Rect, Size};
use palette::{Palette, Role};
use serde_json::json;
use style::Face;
pub use style::{Style, styles};

/// What is known of a photo, a clip or a logo.
#[derive(Debug, Clone)]
pub struct Media {
    /// What the document calls it.
    pub src: String,
    /// Where its subject is, from 0 to 1.
    pub focus: [f64; 2],
    /// Its size in pixels.
    pub size: Size,
    /// Its length in seconds, if it is a clip.
    pub duration: Option<f64>,
    /// In each cell of a square grid over a photo, row by row: its darkest and lightest grey, from 0 to 1. A clip has none.
    pub tones: Vec<[f64; 2]>,
    /// Its strongest colour.
    pub color: String,
    /// Whether anything shows through it.
    pub is_clear: bool,
}

/// All that decides a document.
pub struct Request<'r> {
    /// The kind of piece.
    pub recipe: Recipe,
    /// What it says.
    pub brief: &'r Brief,
    /// The name of a style. With none, the seed chooses.
    pub style: Option<&'r str>,
    /// For scenes that name none.
    pub layout: Layout,
    /// The seed.
    pub variation: u64,
    /// Its width and height, in place of the platform's.
    pub size: Option<(u32, u32)>,
    /// Where it will be shown.
    pub platform: Option<Platform>,
    /// A brand kit, or null.
    pub brand: &'r Json,
    /// The brief's media and the kit's logo, by what they call them.
    pub media: &'r HashMap<String, Media>,
    /// The width of each text of a document, in pixels.
    pub measure: &'r dyn Fn(Json) -> Vec<f64>,
    /// Whether to use only what a Lottie can hold.
    pub for_lottie: bool,
}

/// The choices that hold for a whole piece.
struct Design<'r> {
    request: &'r Request<'r>,
    style: &'static Style,
    face: Face,
    palette: Palette,
    grounds: Vec<Role>,
    /// The illustration of each scene.
    subjects: Vec<&'static str>,
    colorings: HashMap<&'static str, Coloring>,
    canvas: Rect,
    /// Where words may go.
    safe: Rect,
    /// The pixels in one of its units.
    pixels: f64,
    /// What has been measured, by its document.
    widths: RefCell<HashMap<String, Vec<f64>>>,
}

/// An object with more keys. A null takes one away.
fn with(mut json: Json, keys: Json) -> Json {
    if let (Json::Object(object), Json::Object(keys)) = (&mut json, keys) {
        object.extend(keys);
        object.retain(|_, value| !value.is_null());
    }
    json
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

fn vmin(length: f64) -> Json {
    let length = (length * 10.0).round() / 10.0;
    if length == 0.0 { 0.into() } else { format!("{length}vmin").into() }
}

/// A container, with those of its children that are there.
fn holding(keys: Json, children: impl IntoIterator<Item = Json>) -> Json {
    with(keys, json!({ "elements": children.into_iter().filter(|child| !child.is_null()).collect::<Json>() }))
}

impl Design<'_> {
    /// A number below `count` that the seed and a subject decide, so that one choice never shifts another.
    fn choose(&self, subject: &str, count: usize) -> usize {
        choose(self.request.variation, subject, count)
    }

    /// For the scenes in turn, one of some options after another, from where the seed says.
    fn turn<'o, T>(&self, subject: &str, options: &'o [T], turn: usize) -> &'o T {
        &options[(self.choose(subject, options.len()) + turn) % options.len()]
    }

    /// The keys that put an element in a part of the canvas.
    fn place(&self, rect: Rect) -> Json {
        let sides = [rect.y0, self.canvas.x1 - rect.x1, self.canvas.y1 - rect.y1, rect.x0];
        json!({ "inset": (rect != self.canvas).then(|| sides.map(vmin)) })
    }

    fn is_tall(&self) -> bool {
        self.canvas.height() > 150.0
    }

    fn is_wide(&self) -> bool {
        self.canvas.width() > 120.0
    }
}

fn choose(seed: u64, subject: &str, count: usize) -> usize {
    let seed = subject.bytes().fold(seed, |seed, byte| fastrand::Rng::with_seed(seed ^ u64::from(byte)).u64(..));
    (seed % count as u64) as usize
}

/// A document, and what was chosen for it.
pub struct Composed {
    /// The document.
    pub source: Json,
    /// The name of its style.
    pub style: &'static str,
    /// The illustration for each scene that asks for one.
    pub art: Vec<&'static str>,
}

/// A design, or why the brief cannot be made into one.
pub fn compose(request: &Request<'_>) -> Result<Composed, String> {
    let (brief, kit, seed) = (request.brief, request.brand, request.variation);
    brief.check(request.recipe)?;
    // A sale is asked for, and never the luck of the draw.
    let usual = if brief.scenes.iter().any(|scene| !scene.was.is_empty()) {
        "sale"
    } else {
        styles()[choose(seed, "style", 6)].0
    };
    let wanted = request.style.unwrap_or(usual);
    let (name, style) =
        styles().iter().find(|(name, _)| *name == wanted).ok_or(format!("there is no style `{wanted}`"))?;

    let usual = match request.recipe {
        Recipe::Thumbnail => Platform::YouTube,
        Recipe::QuoteCard => Platform::Feed,
        _ => Platform::Reels,
    };
    let (width, height) = request.size.unwrap_or(request.platform.unwrap_or(usual).size());
    let size = Size::new(width.into(), height.into());
    if size.max_side() > size.min_side() * 2.5 {
        return Err("the composer lays out shapes from 2:5 to 5:2".into());
    }
    let platform = request.platform.or(Some(Platform::Reels).filter(|reels| reels.fits(size)));
    let pixels = size.min_side() / 100.0;
    let (canvas, margins) = ((size / pixels).to_rect(), safe_area(platform, size) / pixels);
    let [left, top, right, bottom] = [margins.x0, margins.y0, margins.x1, margins.y1].map(|margin| margin.max(7.5));

    let subjects = illustration::subjects(brief, style)?;
    let art: Vec<_> =
        subjects.iter().zip(&brief.scenes).filter(|(_, scene)| scene.art.is_some()).map(|(name, _)| *name).collect();
    let colorings: HashMap<_, _> = subjects.iter().map(|name| (*name, document::art::coloring(name))).collect();
    let drawn = art.iter().map(|name| colorings[name]).filter_map(|own| own.colors[own.lead]);
    let photographed = brief
        .media()
        .filter_map(|src| Some(peniko::color::parse_color(&request.media.get(src)?.color).ok()?.to_alpha_color()));
    let natural: Vec<_> = photographed.chain(drawn).collect();
    let palettes = palette::fitting(&style.palettes, &natural);
    let (palette, ground) =
        Palette::new(palettes[choose(seed, "palette", palettes.len())], kit, brief.media().next().is_some());
    let mut grounds = style.grounds.clone();
    // Scenery is painted on the dark, whatever a kit's background is.
    grounds.extend(ground.filter(|own| !style.grounds.contains(own) && !style.bleeds));
    let start = ground.and_then(|own| grounds.iter().position(|role| *role == own));
    grounds.rotate_left(start.unwrap_or(choose(seed, "ground", 2) % style.grounds.len()));
    // Outlines clog in a long text, and capitals tire.
    let is_long =
        request.recipe == Recipe::QuoteCard || brief.scenes.iter().any(|scene| scene.headline.chars().count() > 44);
    let is_calm = |face: &&Face| face.keys["stroke"].is_null() && face.keys["text_transform"].is_null();
    let mut faces: Vec<_> = style.faces.iter().filter(|face| !is_long || is_calm(face)).collect();
    faces.extend(style.faces.first().filter(|_| faces.is_empty()));
    let mut face = faces[choose(seed, "face", faces.len())].clone();
    if let Some(heading) = kit["heading_font"].as_str().or(kit["body_font"].as_str()) {
        let body = String::from(kit["body_font"].as_str().unwrap_or(heading));
        let keys = with(
            face.keys.clone(),
            json!({ "letter_spacing": "-0.02em", "word_spacing": null, "font_weight": face.keys["font_weight"].as_u64().unwrap_or(600) }),
        );
        let advance = if keys["text_transform"].is_null() { 0.54 } else { 0.66 };
        face = Face {
            heading: heading.into(),
            label: body.clone(),
            body,
            advance,
            leading: 1.06,
            keys,
            emphasis: json!({}),
        };
    }
    let fonts = json!({ "heading_font": face.heading, "body_font": face.body, "label_font": face.label });
    let root = json!({
        "reelwright": document::VERSION, "width": width, "height": height, "platform": platform, "locale": brief.locale,
        "brand": kit["name"], "duration": brief.duration, "font_family": "{{body_font}}", "background": "{{ink}}",
        "variables": with(palette.variables(), fonts),
    });
    let safe = canvas - Insets::new(left, top, right, bottom);

    let design = Design {
        request,
        style,
        face,
        palette,
        grounds,
        subjects,
        colorings,
        canvas,
        safe,
        pixels,
        widths: RefCell::default(),
    };
    let mut document = holding(root, design.elements()?);
    if request.for_lottie {
        lottie::restrict(&mut document)?;
    }
    Ok(Composed { source: document, style: name, art })
}
