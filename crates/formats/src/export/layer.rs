//! Layers, and how they take on more: each thing goes on the layer itself if Lottie applies it in the right order,
//! and on a composition around it if not.

use std::rc::Rc;

use document::{Json, Object};
use frame::MatteMode;
use kurbo::{Rect, Vec2};

use super::{curve::Curve, transform::Transform};
use crate::import::object;

/// The frame at which something starts, and the first without it.
pub(super) type Range = [f64; 2];

#[derive(Debug, Clone)]
pub(super) enum Content {
    /// From the top down.
    Shapes(Vec<Json>),
    /// The number of a picture.
    Picture(usize),
    Composition(Composition),
}

#[derive(Debug, Clone)]
pub(super) struct Composition {
    pub(super) layers: Rc<[Layer]>,
    /// Players show nothing outside this.
    pub(super) window: Rect,
    /// Whether the window is meant to cut, rather than only large enough.
    pub(super) cuts: bool,
    pub(super) time: Playback,
}

#[derive(Debug, Clone)]
pub(super) enum Playback {
    /// It runs as its layer does, from this frame.
    From(f64),
    /// Its seconds.
    Remapped(Curve),
}

#[derive(Debug, Clone)]
pub(super) struct Mask {
    pub(super) path: Curve,
    /// All its other keys.
    pub(super) keys: Object,
}

/// The fields after `content` are in the order in which they apply.
#[derive(Debug, Clone)]
pub(super) struct Layer {
    pub(super) name: Option<String>,
    pub(super) range: Range,
    pub(super) content: Content,
    pub(super) masks: Vec<Mask>,
    pub(super) effects: Vec<Json>,
    pub(super) transform: Option<Transform>,
    /// From the nearest outwards. Layers with equal parents share them.
    pub(super) parents: Vec<Transform>,
    pub(super) matte: Option<(Box<Layer>, MatteMode)>,
    pub(super) opacity: Option<Curve>,
    pub(super) blend: u8,
}

/// A group of shape items, from the top down.
pub(super) fn group(name: Option<&str>, mut items: Vec<Json>, transform: &Transform, opacity: Option<&Curve>) -> Json {
    items.push(object([("ty", "tr".into())]).into_iter().chain(transform.json(opacity)).collect());
    object([("ty", "gr".into()), ("nm", name.into()), ("it", items.into())]).into()
}

fn is_paint(item: &Json) -> bool {
    ["fl", "st", "gf", "gs"].iter().any(|kind| item["ty"] == *kind)
}

/// Whether some items are no more than the fill and the outline of the same paths.
pub(super) fn is_one_shape(items: &[Json]) -> bool {
    fn has_paint(item: &Json) -> bool {
        is_paint(item) || crate::import::items(&item["it"]).iter().any(has_paint)
    }
    let painted: Vec<_> = items.iter().filter(|item| has_paint(item)).collect();
    match painted[..] {
        _ if items.iter().any(|item| item["ty"] == "rp") => false,
        [only] => is_paint(only) || is_one_shape(crate::import::items(&only["it"])),
        [a, b] => is_paint(a) && is_paint(b) && a["w"].is_null() != b["w"].is_null(),
        _ => painted.is_empty(),
    }
}

impl Layer {
    pub(super) fn new(content: Content, range: Range) -> Self {
        Self {
            name: None,
            range,
            content,
            masks: Vec::new(),
            effects: Vec::new(),
            transform: None,
            parents: Vec::new(),
            matte: None,
            opacity: None,
            blend: 0,
        }
    }

    /// Some layers, from the bottom up, as a composition. `bounds` holds all that they paint.
    pub(super) fn nest(layers: Vec<Self>, bounds: Rect) -> Self {
        let [start, end] = [0, 1].map(|side| layers.iter().map(move |layer| layer.range[side]));
        let range = [start.fold(f64::MAX, f64::min), end.fold(f64::MIN, f64::max)];
        let name = if let [only] = &layers[..] { only.name.clone() } else { None };
        let inner =
            Composition { layers: layers.into(), window: window(bounds), cuts: false, time: Playback::From(0.0) };
        Self { name, ..Self::new(Content::Composition(inner), range) }
    }

    /// Some layers as one, in the cheapest way.
    pub(super) fn single(mut layers: Vec<Self>, bounds: Rect) -> Self {
        match layers.len() {
            1 => layers.remove(0),
            _ if layers.iter().all(|layer| layer.is_shapes() && layer.range == layers[0].range) => Self::merged(layers),
            _ => Self::nest(layers, bounds),
        }
    }

    /// Whether it could be a group in a shape layer.
    pub(super) fn is_shapes(&self) -> bool {
        // ThorVG fades each thing in a group by itself, though it fades a layer as a whole.
        let is_whole = self.opacity.as_ref().is_none_or(|opacity| opacity.jumps_between(&[0.0, 100.0]));
        matches!(&self.content, Content::Shapes(items) if is_whole || is_one_shape(items))
            && (self.masks.len(), self.parents.len(), self.blend) == (0, 0, 0)
            && self.matte.is_none()
            && !self.transform.as_ref().is_some_and(Transform::is_split)
    }

    /// Layers of [shapes](Self::is_shapes) as the groups of one.
    pub(super) fn merged(layers: Vec<Self>) -> Self {
        let (range, name) = (layers[0].range, layers[0].name.clone().filter(|_| layers.len() == 1));
        let groups = layers.into_iter().rev().filter_map(|layer| {
            let Content::Shapes(items) = layer.content else { return None };
            Some(group(layer.name.as_deref(), items, &layer.transform.unwrap_or_default(), layer.opacity.as_ref()))
        });
        Self { name, ..Self::new(Content::Shapes(groups.collect()), range) }
    }

    /// Takes on the paint of the layer above it, if that is all that the two differ in.
    pub(super) fn share_paths(&mut self, above: &Self) -> bool {
        let place = |layer: &Self| layer.transform.as_ref().map(|transform| transform.json(None));
        let is_alike = self.opacity.is_none() && above.opacity.is_none() && place(self) == place(above);
        let (Content::Shapes(own), Content::Shapes(other)) = (&mut self.content, &above.content) else { return false };
        let (Some((_, paths)), Some((paint, others))) = (own.split_last(), other.split_last()) else { return false };
        let is_shared = is_alike && is_paint(paint) && paths == others && paths.iter().all(|path| path["ty"] == "sh");
        if is_shared {
            own.insert(others.len(), paint.clone());
        }
        is_shared
    }

    fn is_in_place(&self) -> bool {
        self.transform.is_none() && self.parents.is_empty() && self.matte.is_none() && self.blend == 0
    }

    /// Itself if `is_ready`, and else a composition of it.
    fn nested_unless(self, is_ready: bool, bounds: Rect) -> Self {
        if is_ready { self } else { Self::nest(vec![self], bounds) }
    }

    pub(super) fn masked(mut self, masks: Vec<Mask>, bounds: Rect) -> Self {
        let opacity = self.opacity.take();
        if self.is_shapes() && !self.is_in_place() {
            self = Self::merged(vec![self]);
        }
        let is_ready = self.is_in_place() && self.masks.is_empty() && self.effects.is_empty();
        Self { masks, opacity, ..self.nested_unless(is_ready, bounds) }
    }

    /// Cuts it to a rectangle of a whole size, if it is or must be a composition, whose edge does that for nothing.
    pub(super) fn framed(self, rect: Rect, bounds: Rect) -> Self {
        let is_open = matches!(&self.content, Content::Composition(inner) if !inner.cuts);
        let is_ready = is_open && self.is_in_place() && self.effects.is_empty();
        let mut layer = self.nested_unless(is_ready, bounds);
        if let Content::Composition(inner) = &mut layer.content {
            (inner.window, inner.cuts) = (rect, true);
        }
        layer
    }

    /// Effects go on compositions alone, since players disagree on whether a shape layer's transform moves them.
    /// `bounds` holds the result.
    pub(super) fn with_effects(self, effects: Vec<Json>, bounds: Rect) -> Self {
        let is_open = matches!(&self.content, Content::Composition(inner) if !inner.cuts);
        let is_ready = is_open && self.is_in_place() && self.masks.is_empty() && self.opacity.is_none();
        let mut layer = self.nested_unless(is_ready, bounds);
        if let Content::Composition(inner) = &mut layer.content {
            inner.window = inner.window.union(window(bounds));
        }
        layer.effects.extend(effects);
        layer
    }

    pub(super) fn matted(self, matte: Self, mode: MatteMode, [bounds, matte_bounds]: [Rect; 2]) -> Self {
        let (is_ready, is_plain) = (self.matte.is_none() && self.blend == 0, matte.matte.is_none() && matte.blend == 0);
        let matte = Some((Box::new(matte.nested_unless(is_plain, matte_bounds)), mode));
        Self { matte, ..self.nested_unless(is_ready, bounds) }
    }

    pub(super) fn faded(mut self, opacity: Curve, bounds: Rect) -> Self {
        if self.opacity.is_some() && self.is_shapes() {
            self = Self::merged(vec![self]);
        }
        let is_ready = self.opacity.is_none();
        Self { opacity: Some(opacity), ..self.nested_unless(is_ready, bounds) }
    }

    pub(super) fn blended(self, blend: u8, bounds: Rect) -> Self {
        let is_ready = self.blend == 0;
        Self { blend, ..self.nested_unless(is_ready, bounds) }
    }

    /// Puts a transform around those that it has. One that `is_shared` with other layers is a parent of them all.
    pub(super) fn carry(&mut self, transform: &Transform, is_shared: bool) {
        if let Some(by) = transform.as_shift() {
            return self.shift(by);
        }
        self.matte.iter_mut().for_each(|(matte, _)| matte.carry(transform, true));
        if !is_shared && self.transform.is_none() && self.parents.is_empty() && self.matte.is_none() {
            self.transform = Some(transform.clone());
        } else {
            self.parents.push(transform.clone());
        }
    }

    pub(super) fn shift(&mut self, by: Vec2) {
        if by.length() > 1e-6 {
            self.matte.iter_mut().for_each(|(matte, _)| matte.shift(by));
            self.parents.last_mut().unwrap_or_else(|| self.transform.get_or_insert_default()).shift(by);
        }
    }
}

/// A window with room around `bounds`, for what strays between frames. It starts at the origin if it can.
pub(super) fn window(bounds: Rect) -> Rect {
    const FARTHEST: f64 = 16_000.0;
    let room = 4.0 + bounds.size().max_side().min(2000.0) * 0.02;
    let wide = bounds.inflate(room, room).expand().intersect(Rect::new(-FARTHEST, -FARTHEST, FARTHEST, FARTHEST));
    wide.union_pt((0.0, 0.0))
}
