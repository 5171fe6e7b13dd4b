//! When and where elements show.

use std::collections::HashMap;

use document::{Document, Json, Time};
use kurbo::{Affine, Rect};
use serde_json::json;

use crate::{
    Host, Place, Result, Stage, Timing,
    excerpt::{at_rest, excerpt},
    tree::{COMPONENTS, ROOT, Tree},
};

/// Staging an excerpt costs about as much as this many elements add to the whole.
const EXCERPT: usize = 20;

/// A stage, with what has been looked up in it.
struct View {
    stage: Box<dyn Stage>,
    /// The one element that it is right for, if it is of an excerpt.
    only: Option<String>,
    nodes: HashMap<String, Vec<usize>>,
    places: Option<(Time, HashMap<usize, Place>)>,
}

impl View {
    fn new(stage: Box<dyn Stage>, only: Option<String>) -> Self {
        let mut nodes = HashMap::<_, Vec<_>>::new();
        for (index, node) in stage.composition().nodes.iter().enumerate() {
            let copy = node.copy.map(|copy| format!("{}:{}", node.label(), copy + 1));
            let component = node.component.as_ref().map(|name| format!("{COMPONENTS}{name}"));
            for name in [node.identity.id.clone(), copy, component].into_iter().flatten() {
                nodes.entry(name).or_default().push(index);
            }
        }
        Self { stage, only, nodes, places: None }
    }

    /// The nodes that an element comes to. One in a component or a list may have several.
    fn nodes(&self, id: &str) -> Result<&[usize]> {
        let unused = || format!("`{id}` is not in the video: it is left out, or in a component that nothing uses");
        Ok(self.nodes.get(id).ok_or_else(unused)?)
    }

    fn timing(&self, id: &str) -> Result<Timing<'_>> {
        let timings = self.nodes(id)?.iter().map(|node| self.stage.timing(*node));
        Ok(timings.min_by_key(|timing| timing.showing.is_none()).unwrap_or_else(|| self.stage.timing(0)))
    }
}

/// The stages of a document as it is now.
#[derive(Default)]
pub(crate) struct Views {
    /// With presets, and without.
    views: [Option<View>; 2],
    excerpts: usize,
}

/// A number without the noise of arithmetic.
pub(crate) fn tidy(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

fn rect(rect: Rect) -> Json {
    let [x, y, width, height] = [rect.x0, rect.y0, rect.width(), rect.height()].map(tidy);
    json!({ "x": x, "y": y, "width": width, "height": height })
}

impl Views {
    fn of(&mut self, tree: &mut Tree, host: &mut dyn Host, id: &str, rests: bool) -> Result<&mut View> {
        tree.require(id)?;
        let (slot, own) = (&mut self.views[usize::from(rests)], id.split(':').next().unwrap_or(id));
        if let Some(view) = slot.take().filter(|view| view.only.as_ref().is_none_or(|only| only == own)) {
            return Ok(slot.insert(view));
        }
        // Once excerpts have cost as much as the whole would, the whole is staged.
        self.excerpts += 1;
        let part = (self.excerpts * EXCERPT < tree.len()).then(|| excerpt(tree, own)).flatten();
        let mut stage = |document: &Document| if rests { host.stage(&at_rest(document)) } else { host.stage(document) };
        Ok(slot.insert(match part.and_then(|part| stage(&part).ok()) {
            Some(part) => View::new(part, Some(own.into())),
            None => View::new(stage(&tree.document)?, None),
        }))
    }

    /// An element's start in the whole video, and its length.
    pub(crate) fn extent(&mut self, tree: &mut Tree, host: &mut dyn Host, id: &str) -> Result<[Time; 2]> {
        let timing = self.of(tree, host, id, false)?.timing(id)?;
        Ok([timing.showing.map_or(timing.start, |[start, _]| start), timing.clock.duration])
    }

    /// A `Span` of `js/api.d.ts`.
    pub(crate) fn span(&mut self, tree: &mut Tree, host: &mut dyn Host, id: &str) -> Result<Json> {
        let timing = self.of(tree, host, id, false)?.timing(id)?;
        let [start, end] = [0, 1].map(|edge| timing.showing.map(|showing| tidy(showing[edge].seconds())));
        let [time, duration] = [timing.start, timing.clock.duration].map(|time| tidy(time.seconds()));
        Ok(json!({ "start": start, "end": end, "time": time, "duration": duration }))
    }

    pub(crate) fn canvas(&mut self, tree: &mut Tree, host: &mut dyn Host) -> Result<Json> {
        let stage = &self.of(tree, host, ROOT, false)?.stage;
        let (canvas, duration) = (stage.composition(), tidy(stage.timing(0).clock.duration.seconds()));
        Ok(
            json!({ "width": canvas.width, "height": canvas.height, "fps": canvas.fps.per_second(), "duration": duration }),
        )
    }

    /// A `Placed` of `js/rig.js`, or null if the element is not there then. With no time, it is as it starts.
    pub(crate) fn place(
        &mut self,
        tree: &mut Tree,
        host: &mut dyn Host,
        id: &str,
        (time, rests): (Option<f64>, bool),
    ) -> Result<Json> {
        // What the root paints depends on all that is in it.
        self.excerpts += if id == ROOT { tree.len() } else { 0 };
        self.views.iter_mut().for_each(|slot| _ = slot.take_if(|view| id == ROOT && view.only.is_some()));
        let view = self.of(tree, host, id, rests)?;
        let start = view.timing(id)?.showing.map(|[start, _]| start);
        let Some(time) = time.map(Time::checked).transpose()?.or(start) else { return Ok(Json::Null) };
        // The very end stands for the last moment, as in previews.
        let time = if time == view.stage.timing(0).clock.duration { time - Time::TICK } else { time };
        if view.places.as_ref().is_none_or(|(known, _)| *known != time) {
            view.places = Some((time, view.stage.places(time).into_iter().map(|place| (place.node, place)).collect()));
        }
        let found = view.nodes(id)?.iter().find_map(|node| view.places.as_ref()?.1.get(node));
        Ok(found.map_or(Json::Null, |place| {
            let ink = &place.ink;
            let (bounds, body) = match place.is_frame.then(|| ink(Affine::IDENTITY, false)) {
                Some(Some(bounds)) => (bounds, ink(place.matrix.inverse(), false)),
                Some(None) => (place.bounds, None),
                None => (place.bounds, Some(place.body)),
            };
            json!({
                "bounds": rect(bounds),
                "body": body.map(rect),
                "layout": rect(place.layout),
                "ink": ink(Affine::IDENTITY, true).map(rect),
                "lines": place.lines.iter().copied().map(rect).collect::<Json>(),
                "font_size": tidy(place.font_size),
                "opacity": tidy(place.opacity),
                "outer": place.outer.as_coeffs(),
                "matrix": place.matrix.as_coeffs(),
            })
        }))
    }
}
