//! A document with its timing settled, which can say what is seen and heard at any time.
//!
//! A [`Scene`] does no I/O: what it needs to know about files comes in as [`Pins`]. Checks, previews and
//! renders all read the same scene, so they cannot disagree.

mod check;
mod clip;
mod draw;
mod layout;
mod memo;
mod motion;
mod playback;
mod pose;
mod sound;
mod style;
mod text;
mod timing;
mod warp;

use std::{collections::HashMap, sync::Arc};

use document::{
    Composition, Diagnostic, Probe, Time,
    model::{Content, Node},
    value::Clock,
};
pub use draw::{Ambient, Gauge, Lettering, Placed, bake, outline};
use frame::{ContentId, Frame};
pub use sound::Track;
pub use text::{FAMILIES, Family, FontFile, LOOK_ALIKES, lookup as fonts};
pub use timing::Span;

/// A file, fixed by its content.
#[derive(Debug, Clone)]
pub struct Pin {
    /// The hash of its bytes.
    pub content: ContentId,
    /// What it holds.
    pub probe: Probe,
    /// Its bytes, if it is a font.
    pub font: Option<Arc<Vec<u8>>>,
}

/// The files of a document, by the `src` that names them.
pub type Pins = HashMap<String, Pin>;

/// A compiled document.
#[derive(Debug)]
pub struct Scene {
    composition: Composition,
    pins: Pins,
    spans: Vec<Span>,
    /// The time of each of the composition's markers, if it could be settled.
    markers: Vec<Option<Time>>,
    links: Vec<check::Links>,
    layouts: layout::Caches,
    fonts: text::Fonts,
    artworks: HashMap<String, Arc<Self>>,
}

impl Scene {
    /// Settles a composition's times and links. Where a finding is an error, the scene is only a sketch.
    pub fn compile(composition: Composition, pins: Pins) -> (Self, Vec<Diagnostic>) {
        Self::compile_with(composition, pins, &mut |_| Err("nothing is fetched here".into()))
    }

    /// The same, where `fetch` gives each of Google's fonts that the text turns out to need, or says why it cannot.
    pub fn compile_with(
        mut composition: Composition,
        pins: Pins,
        fetch: &mut dyn FnMut(&FontFile) -> Result<Pin, String>,
    ) -> (Self, Vec<Diagnostic>) {
        let mut findings = Vec::new();
        composition.nodes.iter_mut().for_each(|node| findings.extend(text::take_subtitles(node, &pins)));
        let (spans, markers) = timing::solve(&composition, &pins, &mut findings);
        let links = check::links(&composition.nodes, &mut findings);
        let fonts = text::Fonts::new(&composition.fonts, &pins, &mut findings);
        let (layouts, artworks) = (layout::Caches::new(&composition.nodes), HashMap::new());
        let mut scene = Self { composition, pins, spans, markers, links, layouts, fonts, artworks };
        scene.check_media(&mut findings);
        scene.gather_fonts(fetch, &mut findings);
        scene.check_sounds(&mut findings);
        if scene.duration() <= Time::ZERO && !findings.iter().any(Diagnostic::is_error) {
            findings.push(Diagnostic::error(
                "bad-time",
                "duration",
                "the document lasts no time; give it a `duration`",
            ));
        }
        // The copies of a list's element share their faults.
        let mut seen = std::collections::HashSet::new();
        findings.retain(|finding| seen.insert((finding.rule, finding.path.clone())));
        (scene, findings)
    }

    /// The document that it was compiled from.
    pub fn composition(&self) -> &Composition {
        &self.composition
    }

    /// Its files.
    pub fn pins(&self) -> &Pins {
        &self.pins
    }

    /// How long it lasts.
    pub fn duration(&self) -> Time {
        self.spans[0].length
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> u32 {
        self.composition.fps.frames_in(self.duration()).max(1)
    }

    /// When each node shows, in the order of the composition's nodes.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Each marker's name and time.
    pub fn markers(&self) -> impl Iterator<Item = (&str, Time)> {
        self.composition.markers.iter().zip(&self.markers).filter_map(|((name, _), time)| Some((&**name, (*time)?)))
    }

    /// What is seen at a time, drawn `width` by `height` pixels.
    pub fn frame(&self, time: Time, (width, height): (u32, u32)) -> Frame {
        Frame::new(width, height, draw::draw(self, time, (width, height), None, None))
    }

    /// The same with all letters in one colour, which shows how much of them is seen.
    pub fn frame_with_letters(&self, time: Time, (width, height): (u32, u32), color: peniko::Color) -> Frame {
        Frame::new(width, height, draw::draw(self, time, (width, height), None, Some(color)))
    }

    /// Where each element that shows at a time lies on the canvas, from back to front.
    pub fn boxes(&self, time: Time) -> Vec<Placed> {
        let mut boxes = Vec::new();
        draw::draw(self, time, (self.composition.width, self.composition.height), Some(&mut boxes), None);
        boxes
    }

    fn node(&self, index: usize) -> &Node {
        &self.composition.nodes[index]
    }

    /// A node's own clock, when its container's content is at `now`.
    fn clock(&self, index: usize, now: Time) -> Clock<'_> {
        let span = &self.spans[index];
        Clock { now: now - span.start, duration: span.length, moments: &span.moments }
    }

    fn pin(&self, node: &Node) -> Option<&Pin> {
        pin(&self.pins, node)
    }
}

fn pin<'p>(pins: &'p Pins, node: &Node) -> Option<&'p Pin> {
    if let Content::Media(media) = &node.content { pins.get(&media.file.src) } else { None }
}
