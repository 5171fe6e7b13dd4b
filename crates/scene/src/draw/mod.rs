//! The display list at a time: a walk over the elements that show.

mod artwork;
pub mod bake;
mod boolean;
mod brush;
mod captions;
mod container;
mod distort;
mod filter;
mod ink;
mod letters;
mod look;
mod paths;
mod picture;
mod plates;
mod projection;
mod reels;
mod shapes;
mod survey;
mod text;
mod travel;
mod trim;

use std::sync::Arc;

use document::{
    Time,
    model::{Content, Fit, Node, Transform, Unit},
    value::{Animated, Clock, Length},
};
use frame::Op;
pub use ink::{Gauge, outline};
use kurbo::{Affine, Insets, Point, Rect, Size, Vec2};
use peniko::Color;
pub use survey::{Ambient, Lettering, Placed};

use crate::{
    Scene,
    layout::{Boxes, Subject, shrink},
    motion::{self, Piece},
    pose::Pose,
    style::Style,
};

/// An element with its box and its pose worked out.
#[derive(Clone)]
struct Located<'s> {
    subject: Subject<'s>,
    /// Its box in its parent's.
    rect: Rect,
    /// The size of what it is placed in.
    area: Size,
    padding: Insets,
    /// The safe area, from its own top left.
    safe: Rect,
    /// The layout of the stack that it is, or is in.
    boxes: Option<Arc<Boxes>>,
    /// From its own box to the frame.
    matrix: Affine,
    /// The point of its box that it turns about.
    pivot: Point,
    /// A box around its parent's, in the frame.
    around: Rect,
    /// From its parent's box to the frame.
    outer: Affine,
    /// The poses on it, innermost first.
    poses: Vec<Posed>,
    text: Option<text::Setting<'s>>,
}

/// A pose, the box that it is about, and that box's way to the frame without the pose and with it.
#[derive(Clone, Copy)]
struct Posed(Pose, Rect, [Affine; 2]);

impl Located<'_> {
    fn own_box(&self) -> Rect {
        self.rect.size().to_rect()
    }

    fn content_box(&self) -> Rect {
        shrink(self.own_box(), self.padding)
    }
}

struct Drawer<'s> {
    scene: &'s Scene,
    placed: Option<&'s mut Vec<Placed>>,
    /// Whether each of those keeps its picture.
    keeps_pictures: bool,
    /// How far the nearest `draw` preset around the element has come.
    drawn: f64,
    ambient: Ambient,
    /// One colour for all letters, in place of their own.
    letters: Option<Color>,
    baker: Option<bake::Baker<'s>>,
}

pub(crate) fn draw(
    scene: &Scene,
    time: Time,
    (width, height): (u32, u32),
    placed: Option<&mut Vec<Placed>>,
    letters: Option<Color>,
) -> Vec<Op> {
    let canvas = scene.composition.size();
    let matrix = Affine::scale_non_uniform(f64::from(width) / canvas.width, f64::from(height) / canvas.height);
    draw_through(scene, time, matrix, placed, letters)
}

/// `matrix` leads from the canvas to the frame.
fn draw_through(
    scene: &Scene,
    time: Time,
    matrix: Affine,
    placed: Option<&mut Vec<Placed>>,
    letters: Option<Color>,
) -> Vec<Op> {
    Drawer { placed, letters, ..Drawer::new(scene) }.element(&root(scene, time, matrix), None)
}

fn root(scene: &Scene, time: Time, matrix: Affine) -> Located<'_> {
    let canvas = scene.composition.size().to_rect();
    Located {
        subject: scene.subject(0, time, &Style::new(scene)),
        rect: canvas,
        area: canvas.size(),
        padding: Insets::ZERO,
        safe: shrink(canvas, scene.composition.safe),
        boxes: None,
        matrix,
        pivot: Point::ZERO,
        around: Rect::ZERO,
        outer: Affine::IDENTITY,
        poses: Vec::new(),
        text: None,
    }
}

impl<'s> Drawer<'s> {
    fn new(scene: &'s Scene) -> Self {
        let ambient = Ambient::default();
        Self { scene, placed: None, keeps_pictures: false, drawn: 1.0, ambient, letters: None, baker: None }
    }

    fn piece(&self, unit: Unit, (index, count): (usize, usize), size: Size, em: f64) -> Piece {
        let composition = &self.scene.composition;
        Piece { unit, index, count, size, em, canvas: composition.size(), seamless: composition.seamless }
    }

    /// Adds an element's own transform and pose to `located.matrix`, which leads to its parent's box until then.
    fn orient(&self, located: &mut Located<'s>, outer: impl Fn(Size) -> Pose) {
        let (subject, size) = (located.subject, located.rect.size());
        located.text = self.setting(located);
        let anchor = subject.point(subject.node.placement.anchor.as_ref(), size).unwrap_or_default();
        let (place, area) = (&subject.node.placement, located.area);
        let position = |clock: &Clock<'_>| {
            let along = |length: &Option<Animated<Length>>, whole| {
                length.as_ref().map_or(0.0, |length| Subject { clock: *clock, ..subject }.length(length, whole))
            };
            Vec2::new(along(&place.x, area.width), along(&place.y, area.height))
        };
        let frame = Placing { size, origin: located.rect.origin().to_vec2(), anchor, pivot: size.to_vec2() / 2.0 };
        let own = transform(&subject.node.transform, &subject, frame, position);
        // A bare text's box may be far wider than its words, which are what is seen to move.
        let words =
            located.text.as_ref().filter(|_| subject.node.surface.background.is_none()).and_then(text::Setting::rect);
        let rect = words.unwrap_or(size.to_rect());
        let pivot = subject
            .node
            .transform
            .pivot
            .as_ref()
            .map_or(rect.center(), |pivot| subject.point(Some(pivot), size).unwrap_or(anchor).to_point());
        located.pivot = pivot;
        let em = located.text.as_ref().map_or(subject.style.em, |text| text.block.font_size);
        let moves = motion::moves(subject.node).filter(|step| !moves_within(subject.node, step));
        let pose = motion::pose(moves, &subject.clock, &self.piece(Unit::Whole, (0, 1), rect.size(), em));
        located.matrix = located.matrix.pre_translate(located.rect.origin().to_vec2()) * own;
        for pose in [outer(rect.size()), pose].into_iter().filter(|pose| *pose != Pose::REST) {
            let rest = located.matrix;
            located.matrix = rest * pose.transform(rect, pivot);
            located.poses.insert(0, Posed(pose, rect, [rest, located.matrix]));
        }
    }

    /// All of one element. `matte` is the picture of the sibling that it shows through.
    fn element(&mut self, located: &Located<'s>, matte: Option<Vec<Op>>) -> Vec<Op> {
        let Subject { node, clock, .. } = located.subject;
        let opacity =
            node.look.opacity.as_ref().map_or(1.0, |opacity| opacity.at(&clock, |share| share.0).clamp(0.0, 1.0));
        let unseen = opacity <= 0.0 || located.poses.iter().any(|posed| posed.0.is_hidden());
        let outer = (self.drawn, self.ambient);
        let place = self.survey(located, opacity);
        if unseen && place.is_none() {
            return Vec::new();
        }
        self.drawn = located.poses.iter().fold(self.drawn, |drawn, posed| drawn.min(posed.0.draw));
        // What has no lines to draw fades in.
        let opacity = opacity
            * if located.text.is_some() || matches!(node.content, Content::Media(_)) { self.drawn } else { 1.0 };
        let picture =
            if node.projection.tile && self.placed.is_none() { self.tiles(located) } else { self.flat(located) };
        self.complete(place, &picture);
        (self.drawn, self.ambient) = outer;
        let mut ops = projection::project(picture, located);
        for Posed(pose, rect, matrices) in &located.poses {
            ops = pose.finish(ops, *rect, *matrices, located.text.as_ref().map_or(0.0, text::Setting::bleed));
        }
        look::join(ops, node, matte, opacity)
    }

    /// The pose of what is in an element's box.
    fn inner_pose(&self, located: &Located<'_>) -> Pose {
        let (subject, size) = (&located.subject, located.content_box().size());
        let moves = motion::moves(subject.node).filter(|step| moves_within(subject.node, step));
        motion::pose(moves, &subject.clock, &self.piece(Unit::Whole, (0, 1), size, subject.style.em))
    }

    /// An element's picture before it is projected or posed.
    fn flat(&mut self, located: &Located<'s>) -> Vec<Op> {
        look::dress(self.body(located), located)
    }

    /// What is in an element's box, unless it is left out.
    fn content(&mut self, located: &Located<'s>) -> Option<Vec<Op>> {
        match &located.subject.node.content {
            Content::LeftOut => None,
            Content::Drawing(drawing) => Some(shapes::draw(drawing, located, self.drawn)),
            Content::Text(..) | Content::Captions(_) => located.text.as_ref().map(|text| self.text(located, text)),
            Content::Media(media) => Some(self.picture(located, media)),
            Content::Group if let Some(view) = located.subject.node.view.view_box => Some(self.viewed(located, view.0)),
            Content::Group | Content::Stack(_) => Some(self.group(located)),
            Content::Sequence => Some(self.sequence(located)),
        }
    }
}

/// Whether a move is of what is in an element's box, rather than of the box.
fn moves_within(node: &Node, step: &motion::Move<'_>) -> bool {
    match &node.content {
        Content::Media(media) => step.is_inner(matches!(media.framing.fit, Fit::Cover | Fit::Fill)),
        Content::Group | Content::Stack(_) => step.is_inner(false),
        _ => false,
    }
}

/// The box that a transform acts on.
#[derive(Clone, Copy)]
struct Placing {
    size: Size,
    /// Where its top left lies in its parent.
    origin: Vec2,
    anchor: Vec2,
    /// The pivot, if the transform names none.
    pivot: Vec2,
}

/// A transform's parts as one matrix. `position` is any other move that the box makes.
fn transform(parts: &Transform, subject: &Subject<'_>, at: Placing, position: impl Fn(&Clock<'_>) -> Vec2) -> Affine {
    let clock = &subject.clock;
    let radians =
        |degrees: &Option<Animated<f64>>| degrees.as_ref().map_or(0.0, |degrees| degrees.get(clock).to_radians());
    let shift = |clock: &Clock<'_>| {
        let resolve = |shift: &document::value::Point| shift.resolve(at.size, subject.style.em);
        parts.translate.as_ref().map_or(Vec2::ZERO, |shift| shift.at(clock, resolve))
    };
    let scale = parts.scale.as_ref().map_or(Vec2::splat(1.0), |scale| scale.at(clock, |scale| scale.0));
    let mut linear = Affine::scale_non_uniform(scale.x, scale.y);
    if parts.skew.is_some() {
        let axis = Affine::rotate(radians(&parts.skew_axis));
        linear = axis * Affine::skew(radians(&parts.skew).tan(), 0.0) * axis.inverse() * linear;
    }
    let on_path = travel::on_path(parts, clock);
    let heading = match on_path {
        _ if !parts.auto_orient => 0.0,
        Some(frame) => frame.tangent.angle(),
        None => travel::heading(clock, |clock| position(clock) + shift(clock)),
    };
    linear = linear.then_rotate(radians(&parts.rotation) + heading);
    if linear == Affine::IDENTITY && on_path.is_none() {
        return Affine::translate(shift(clock));
    }
    let pivot = parts.pivot.as_ref().map_or(at.pivot, |pivot| subject.point(Some(pivot), at.size).unwrap_or(at.anchor));
    let target = on_path.map_or(pivot, |frame| frame.point.to_vec2() - at.origin);
    linear.pre_translate(-pivot).then_translate(target + shift(clock))
}

/// From a view box to the middle of an area, as large as fits.
fn fitting(view: Rect, area: Rect) -> Affine {
    let scale = f64::min(area.width() / view.width(), area.height() / view.height());
    Affine::translate(-view.center().to_vec2()).then_scale(scale).then_translate(area.center().to_vec2())
}

/// How much a matrix enlarges lengths, on average.
fn zoom(matrix: Affine) -> f64 {
    matrix.determinant().abs().sqrt()
}

/// A direction carried by a matrix.
fn carry(matrix: Affine, vector: Vec2) -> Vec2 {
    matrix * vector.to_point() - matrix * Point::ZERO
}
