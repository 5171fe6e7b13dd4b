//! Frames that keep their elements apart, for formats that have layers and keyframes of their own.
//!
//! Each element is drawn by the usual code, but in its own box, and the picture around it gets a stand-in. So
//! whatever is done to that picture is done to the stand-in, where an exporter can read it off.

use std::{cell::RefCell, collections::HashMap, sync::Arc};

use document::{
    Time,
    model::{Content, FillRule, Item, Mask, MaskMode, Node},
    value::Clock,
};
use frame::{Brush, ContentId, Kind, Op, Source};
use kurbo::{Affine, Point, Rect, Size};
use peniko::Fill;

pub use super::reels::{Reel, Reels};
use super::{Drawer, Located, Posed, brush, look, shapes};
use crate::{Scene, layout::Subject, playback::content_time, style::Style};

/// No file has this hash.
const STAND_IN: ContentId = ContentId([0; 32]);
const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

/// An element at one moment: what its own values depend on.
#[derive(Debug, Clone, Copy)]
pub struct Local {
    /// Its place among the composition's nodes.
    pub node: usize,
    /// The time since it started.
    pub now: Time,
    /// What percentages are of.
    pub size: Size,
    /// The size of an `em`.
    pub em: f64,
}

impl Local {
    fn of(Located { subject, rect, .. }: &Located<'_>) -> Self {
        Self { node: subject.index, now: subject.clock.now, size: rect.size(), em: subject.style.em }
    }

    /// Its clock.
    pub fn clock(self, scene: &Scene) -> Clock<'_> {
        Clock { now: self.now, ..scene.clock(self.node, Time::ZERO) }
    }
}

/// Where an element lies.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    /// The element.
    pub local: Local,
    /// From its box to that of the element that it follows, or else of its container.
    pub matrix: Affine,
    /// The point of its box that it turns about.
    pub pivot: Point,
    /// Whether others follow it.
    pub leads: bool,
}

/// A drawing at one moment.
#[derive(Debug, Clone)]
pub struct Sketch {
    /// Its element, with the size of the drawing's own coordinates.
    pub local: Local,
    /// From those to the element's box.
    pub view: Affine,
    /// How far a `draw` preset has come.
    pub drawn: f64,
    /// What it inherits to paint with.
    pub ink: Brush,
    /// What it comes to.
    pub ops: Arc<[Op]>,
}

/// What a stand-in stands for.
#[derive(Debug)]
pub enum Part {
    /// An element.
    Element {
        /// Its own place, and then that of each element that it follows.
        places: Vec<Place>,
        /// From its box to its container's.
        matrix: Affine,
        /// Its picture in its own box.
        ops: Vec<Op>,
        /// What it shows through, in its container's box.
        matte: Option<Vec<Op>>,
    },
    /// An element's box and content, without its [own masks](own_masks).
    Body(Local, Vec<Op>),
    /// Its content, where the box cuts that.
    Content(Local, Vec<Op>),
    /// Its content, if that is a drawing.
    Drawing(Sketch),
    /// Its content at a time, if that has a reel of its own.
    Played(Local, Time),
    /// Nothing: it only marks where the stand-in after it is opaque.
    Cover,
}

/// One frame with stand-ins.
#[derive(Debug)]
pub struct Take {
    /// What to paint, back to front.
    pub ops: Vec<Op>,
    pub(super) parts: Vec<Part>,
}

impl Take {
    /// What an operation stands for, if it is a stand-in.
    pub fn part(&self, op: &Op) -> Option<&Part> {
        match op.kind() {
            Kind::Image { source: Source { content: STAND_IN, frame, .. }, .. } => {
                Some(frame.map_or(&Part::Cover, |index| &self.parts[index as usize]))
            }
            _ => None,
        }
    }
}

/// An element's masks, unless they are baked like all else, as those are that only some players have.
pub fn own_masks(node: &Node) -> &[Mask] {
    let masks = &node.look.masks[..];
    let is_plain = |(at, mask): (usize, &Mask)| {
        // Another mode says what these inversions do.
        let is_whole = mask.opacity.constant().is_some_and(|share| share.0 == 1.0);
        let is_sharp = [&mask.expand, &mask.blur].iter().all(|pixels| pixels.constant() == Some(&0.0));
        is_sharp && (!mask.invert || is_whole && (at == 0 || mask.mode != MaskMode::Add))
    };
    let must_stay = masks.iter().any(|mask| mask.mode == MaskMode::Difference);
    if must_stay || masks.iter().enumerate().all(is_plain) { masks } else { &[] }
}

/// What is known of each node before any is drawn.
pub(super) struct Plan {
    /// Whether its content has a reel of its own.
    pub(super) apart: Vec<bool>,
    pub(super) leads: Vec<bool>,
    /// For those that need it, the node without its masks, and with a plain clock if it is apart.
    pub(super) bare: HashMap<usize, Node>,
}

/// A container with a reel of its own, as it has been seen so far.
pub(super) struct Met<'s> {
    first: Located<'s>,
    drawn: f64,
    /// The earliest and the latest time of its content.
    pub(super) times: [Time; 2],
    /// Whether that time has always been all that its content depends on.
    pub(super) is_free: bool,
}

impl<'s> Met<'s> {
    pub(super) fn content(&self, drawer: &mut Drawer<'s>, time: Time) -> Vec<Op> {
        drawer.drawn = self.drawn;
        drawer.content(&at(&self.first, time)).unwrap_or_default()
    }
}

fn at<'s>(located: &Located<'s>, now: Time) -> Located<'s> {
    Located { subject: Subject { clock: Clock { now, ..located.subject.clock }, ..located.subject }, ..located.clone() }
}

pub(super) struct Baker<'s> {
    plan: &'s Plan,
    pub(super) parts: RefCell<Vec<Part>>,
    pub(super) met: HashMap<usize, Met<'s>>,
    /// What each drawing came to last, which most do again.
    last: HashMap<usize, Arc<[Op]>>,
}

impl<'s> Baker<'s> {
    pub(super) fn new(plan: &'s Plan) -> Self {
        Self { plan, parts: RefCell::default(), met: HashMap::new(), last: HashMap::new() }
    }

    /// A stand-in for `part`, which takes up the room of `ops` under a matrix and hides what they do if it `covers`.
    fn stand_in(&self, ops: &[Op], matrix: Affine, covers: bool, part: Part) -> Vec<Op> {
        let mut parts = self.parts.borrow_mut();
        let mark = |rect: Rect, frame: Option<u32>| {
            let source = Source { content: STAND_IN, frame, width: 1, height: 1, opaque: frame.is_none() };
            Op::image(source, UNIT, Affine::new([rect.width(), 0.0, 0.0, rect.height(), rect.x0, rect.y0]))
        };
        let is_upright = matches!(matrix.as_coeffs(), [_, 0.0, 0.0, ..]);
        let solids = ops.iter().filter(|op| covers && is_upright && op.covers(op.bounds())).map(Op::bounds);
        let cover = solids.max_by(|a, b| a.area().total_cmp(&b.area()));
        let index = Some(parts.len() as u32);
        parts.push(part);
        // What paints nothing just now is still there.
        let own = mark(matrix.transform_rect_bbox(Op::union(ops)), index).or_else(|| mark(UNIT, index));
        cover.and_then(|cover| mark(matrix.transform_rect_bbox(cover), None)).into_iter().chain(own).collect()
    }

    /// Stand-ins for some operations. Those that blend with what is behind them all get their own.
    fn stand_ins(&self, ops: Vec<Op>, matrix: Affine, covers: bool, part: impl Fn(Vec<Op>) -> Part) -> Vec<Op> {
        Op::change_through(ops, &|ops| self.stand_in(&ops, matrix, covers, part(ops.clone())))
    }
}

impl<'s> Drawer<'s> {
    /// An element, or a stand-in for it if this is baking. `leaders` are those that it follows, nearest first.
    pub(super) fn element_or_stand_in(
        &mut self,
        located: &Located<'s>,
        leaders: Vec<Located<'s>>,
        matte: Option<Vec<Op>>,
    ) -> Vec<Op> {
        let Some(plan) = self.baker.as_ref().map(|baker| baker.plan) else { return self.element(located, matte) };
        let place = |(depth, own): (usize, &Located<'_>)| Place {
            local: Local::of(own),
            matrix: leaders.get(depth).map_or(own.matrix, |leader| leader.matrix.inverse() * own.matrix),
            pivot: own.pivot,
            leads: plan.leads[own.subject.index],
        };
        let places: Vec<_> = [located].into_iter().chain(&leaders).enumerate().map(place).collect();

        let inward = Some(located.matrix.inverse()).filter(Affine::is_finite);
        let within = |matrix: Affine| inward.map_or(Affine::IDENTITY, |inward| inward * matrix);
        let mut own = Located { matrix: Affine::IDENTITY, outer: within(located.outer), ..located.clone() };
        own.around = within(Affine::IDENTITY).transform_rect_bbox(located.around);
        own.subject.node = plan.bare.get(&located.subject.index).unwrap_or(located.subject.node);
        for Posed(_, _, matrices) in &mut own.poses {
            *matrices = matrices.map(|matrix| if matrix == located.matrix { Affine::IDENTITY } else { within(matrix) });
        }
        let ops = self.element(&own, None);
        let part = |ops| Part::Element { places: places.clone(), matrix: located.matrix, ops, matte: matte.clone() };
        self.baker.as_ref().map_or(Vec::new(), |baker| baker.stand_ins(ops, located.matrix, matte.is_none(), part))
    }

    /// An element's box with its content, or a stand-in for them if this is baking.
    pub(super) fn body(&mut self, located: &Located<'s>) -> Vec<Op> {
        let Some(plan) = self.baker.as_ref().map(|baker| baker.plan) else {
            return self.content(located).map(|content| look::boxed(content, located)).unwrap_or_default();
        };
        let (local, node) = (Local::of(located), self.scene.node(located.subject.index));
        let content = if plan.apart[local.node] { Some(self.played(located)) } else { self.content(located) };
        let (Some(mut content), Some(baker)) = (content, &mut self.baker) else { return Vec::new() };
        if let Content::Drawing(drawing) = &node.content
            && !Op::blend_through(&content)
        {
            let is_same = |last: &&Arc<[Op]>| last.iter().map(Op::hash).eq(content.iter().map(Op::hash));
            let ops = baker.last.get(&local.node).filter(is_same).cloned().unwrap_or_else(|| content.into());
            baker.last.insert(local.node, ops.clone());
            let (view, size) = shapes::view(drawing, located);
            let ink = brush::ink(&located.subject.style, size.to_rect());
            let sketch = Sketch { local: Local { size, ..local }, view, drawn: self.drawn, ink, ops: ops.clone() };
            content = baker.stand_in(&ops, Affine::IDENTITY, true, Part::Drawing(sketch));
        } else if look::clips(node) && !plan.apart[local.node] {
            content = baker.stand_in(&content, Affine::IDENTITY, true, Part::Content(local, content.clone()));
        }
        let ops = look::boxed(content, located);
        if own_masks(node).is_empty() {
            baker.stand_ins(ops, Affine::IDENTITY, true, |ops| Part::Body(local, ops))
        } else {
            baker.stand_in(&ops, Affine::IDENTITY, false, Part::Body(local, ops.clone()))
        }
    }

    /// A stand-in for the content of a container that has a reel of its own.
    fn played(&mut self, located: &Located<'s>) -> Vec<Op> {
        let Some(mut baker) = self.baker.take() else { return Vec::new() };
        let (index, drawn) = (located.subject.index, self.drawn);
        let (node, scene) = (self.scene.node(index), self.scene);
        let time = content_time(node, &located.subject.clock, scene.spans[index].cycle);
        let ops = self.content(&Located { subject: Subject { node, ..located.subject }, ..located.clone() });
        let ops = ops.unwrap_or_default();
        let met = Met { first: located.clone(), drawn, times: [time; 2], is_free: true };
        let met = baker.met.entry(index).or_insert(met);
        met.times = [met.times[0].min(time), met.times[1].max(time)];
        met.is_free = met.is_free && met.content(self, time).iter().map(Op::hash).eq(ops.iter().map(Op::hash));
        let stand_in = baker.stand_in(&ops, Affine::IDENTITY, true, Part::Played(Local::of(located), time));
        (self.drawn, self.baker) = (drawn, Some(baker));
        stand_in
    }
}

impl Scene {
    /// How a fill or a stroke of a drawing covers its paths, but for its own opacity. Nothing for any other item.
    pub fn coat(&self, item: &Item, local: Local, ink: &Brush) -> Option<(frame::Style, Brush)> {
        let (clock, rect, mut style) = (local.clock(self), local.size.to_rect(), Style::new(self));
        style.em = local.em;
        let (paint, manner) = match item {
            Item::Fill(fill) => {
                let rule = if fill.1.fill_rule == FillRule::EvenOdd { Fill::EvenOdd } else { Fill::NonZero };
                (&fill.0.fill, frame::Style::Fill(rule))
            }
            Item::Stroke(stroke) => {
                let subject = Subject { index: local.node, node: self.node(local.node), clock, style };
                let line = brush::stroke(&stroke.0, &subject, rect, None).map(|(line, _)| line);
                (&stroke.0.stroke, frame::Style::Stroke(Arc::new(line.unwrap_or(kurbo::Stroke::new(4.0)))))
            }
            _ => return None,
        };
        let paint = paint.as_ref().or(self.node(local.node).ink.fill.as_ref());
        Some((manner, paint.map_or(ink.clone(), |paint| brush::brush(paint, &clock, rect, local.em))))
    }
}
