//! A difference from the resting state, and what it does to a picture.

use document::presets::Channel;
use frame::{Blend, Brush, Effect, Geometry, Op, Style};
use kurbo::{Affine, BezPath, Circle, Point, Rect, Shape, Vec2};
use peniko::{Color, Fill};

use crate::warp;

/// Far enough to stand for "no edge on this side".
const FAR: f64 = 1e5;
const MOST_COPIES: f64 = 30.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Pose {
    pub(crate) opacity: f64,
    shift: Vec2,
    scale: Vec2,
    degrees: f64,
    /// Degrees about the horizontal and the vertical axis.
    tilt: Vec2,
    /// The point that it turns and grows about, in shares of its box.
    origin: Option<Vec2>,
    blur: Vec2,
    opening: Option<Opening>,
    masked: bool,
    /// How many lie ahead of it, and which way.
    copies: (f64, Vec2),
    pub(crate) draw: f64,
    pub(crate) count: f64,
    /// Whether it is part of an entrance or an exit, and so will soon be over.
    pub(crate) is_passing: bool,
}

/// What a motion says beside its channels.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Manner {
    pub(crate) way: Vec2,
    /// In shares of the box.
    pub(crate) origin: Option<Vec2>,
    pub(crate) color: Option<Color>,
}

/// A shape that grows until it holds the whole box.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Opening {
    kind: Channel,
    share: f64,
    /// Past this share it is painted in `color`.
    edge: f64,
    color: Color,
    way: Vec2,
    origin: Option<Vec2>,
}

fn point_in(rect: Rect, shares: Vec2) -> Point {
    rect.origin() + Vec2::new(rect.width() * shares.x, rect.height() * shares.y)
}

impl Opening {
    fn hides(&self) -> bool {
        matches!(self.kind, Channel::Conceal | Channel::Hole)
    }

    /// The shape at a share of its growth, or all that is outside it.
    fn shape(&self, share: f64, rect: Rect, outside: bool) -> Geometry {
        let (origin, share) = (self.origin.map(|origin| point_in(rect, origin)), share.max(0.0));
        let center = origin.unwrap_or(rect.center());
        let corners = [(rect.x0, rect.y0), (rect.x1, rect.y0), (rect.x0, rect.y1), (rect.x1, rect.y1)].map(Point::from);
        let inside = match self.kind {
            Channel::Iris | Channel::Hole => {
                let radius = corners.iter().map(|corner| corner.distance(center)).fold(0.0, f64::max);
                Circle::new(center, radius * share).to_path(0.05)
            }
            Channel::Window => {
                let [a, b] = [corners[0], corners[3]].map(|corner| center.lerp(corner, share));
                Rect::from_points(a, b).to_path(0.0)
            }
            _ => {
                let along = |point: Point| point.to_vec2().dot(self.way);
                let (first, last) =
                    corners.iter().fold((f64::MAX, f64::MIN), |(a, b), at| (a.min(along(*at)), b.max(along(*at))));
                let start = origin.map_or(first, along);
                let (from, to) = (
                    if start > first { start + (first - start) * share } else { -FAR },
                    start + (last - start) * share,
                );
                let turn = Affine::new([self.way.x, self.way.y, -self.way.y, self.way.x, 0.0, 0.0]);
                let (band, outside) = match outside && from == -FAR {
                    true => (Rect::new(to, -FAR, FAR, FAR), false),
                    false => (Rect::new(from, -FAR, to, FAR), outside),
                };
                if !outside && self.way.x * self.way.y == 0.0 {
                    return Geometry::Rect(turn.transform_rect_bbox(band));
                }
                return inverted(turn * band.to_path(0.0), outside);
            }
        };
        inverted(inside, outside)
    }

    fn apply(&self, mut ops: Vec<Op>, rect: Rect, transform: Affine) -> Vec<Op> {
        let clip = |ops, share, outside| {
            Op::apply(ops, Effect::Clip { geometry: self.shape(share, rect, outside), transform })
        };
        if self.edge < self.share.min(1.0) {
            let band =
                Op::vector(Geometry::Rect(rect), transform, Style::Fill(Fill::NonZero), Brush::Solid(self.color));
            // What is behind the band has not been uncovered yet.
            ops = if self.color.components[3] < 1.0 { ops } else { clip(ops, self.edge + 0.002, false) };
            ops.extend(clip(Vec::from_iter(band), self.edge, true));
        }
        if self.share >= 1.0 { ops } else { clip(ops, self.share, self.hides()) }
    }
}

fn inverted(mut path: BezPath, invert: bool) -> Geometry {
    if invert {
        path.extend(Rect::new(-FAR, -FAR, FAR, FAR).scale_from_origin(2.0).to_path(0.0).reverse_subpaths());
    }
    path.into()
}

impl Pose {
    pub(crate) const REST: Self = Self {
        opacity: 1.0,
        shift: Vec2::ZERO,
        scale: Vec2::new(1.0, 1.0),
        degrees: 0.0,
        tilt: Vec2::ZERO,
        origin: None,
        blur: Vec2::ZERO,
        opening: None,
        masked: false,
        copies: (0.0, Vec2::ZERO),
        draw: 1.0,
        count: 1.0,
        is_passing: false,
    };

    /// `edge` and `slant` change the opening that was added before them.
    pub(crate) fn add(&mut self, channel: Channel, value: f64, Manner { way, origin, color }: Manner) {
        let before = (self.scale, self.degrees, self.tilt);
        match channel {
            Channel::Opacity => self.opacity *= value.clamp(0.0, 1.0),
            Channel::X => self.shift.x += value,
            Channel::Y => self.shift.y += value,
            Channel::Scale => self.scale *= value,
            Channel::ScaleX => self.scale.x *= value,
            Channel::ScaleY => self.scale.y *= value,
            Channel::Rotation => self.degrees += value,
            Channel::RotationX => self.tilt.x += value,
            Channel::RotationY => self.tilt.y += value,
            Channel::Blur => self.blur += Vec2::splat(value.max(0.0)),
            Channel::BlurX => self.blur.x += value.max(0.0),
            Channel::BlurY => self.blur.y += value.max(0.0),
            Channel::Reveal | Channel::Conceal | Channel::Iris | Channel::Hole | Channel::Window => {
                // What goes out of a transition faces the other way from what comes in.
                let (way, color) =
                    (if channel == Channel::Conceal { -way } else { way }, color.unwrap_or(Color::WHITE));
                self.opening = Some(Opening { kind: channel, share: value, edge: 1.0, color, way, origin });
            }
            Channel::Edge => self.opening.iter_mut().for_each(|opening| opening.edge = value),
            Channel::Slant if value == 0.0 => {}
            Channel::Slant => self
                .opening
                .iter_mut()
                .for_each(|opening| opening.way = Vec2::from_angle(opening.way.angle() + value.to_radians())),
            Channel::Mask => self.masked |= value != 0.0,
            Channel::Copies => self.copies = (value.clamp(0.0, MOST_COPIES), way),
            Channel::Draw => self.draw = self.draw.min(value.max(0.0)),
            Channel::Count => self.count *= value.max(0.0),
        }
        if before != (self.scale, self.degrees, self.tilt) {
            self.origin = origin.or(self.origin);
        }
    }

    pub(crate) fn is_hidden(&self) -> bool {
        let shut = |opening: Opening| if opening.hides() { opening.share >= 1.0 } else { opening.share <= 0.0 };
        self.opacity <= 0.0 || self.opening.is_some_and(shut)
    }

    /// Whether it is all in its [transform](Self::transform).
    pub(crate) fn only_moves(&self) -> bool {
        Self {
            shift: self.shift,
            scale: self.scale,
            degrees: self.degrees,
            origin: self.origin,
            is_passing: self.is_passing,
            ..Self::REST
        } == *self
    }

    /// The opacity, if the pose is nothing but a fade.
    pub(crate) fn fade(&self) -> Option<f64> {
        (Self { opacity: 1.0, is_passing: false, ..*self } == Self::REST).then_some(self.opacity)
    }

    fn pivot(&self, rect: Rect) -> Option<Point> {
        self.origin.map(|origin| point_in(rect, origin))
    }

    /// What it does to a box, about its own origin or else about `usual`.
    pub(crate) fn transform(&self, rect: Rect, usual: Point) -> Affine {
        if (self.scale, self.degrees) == (Self::REST.scale, 0.0) {
            return Affine::translate(self.shift);
        }
        let pivot = self.pivot(rect).unwrap_or(usual).to_vec2();
        let turn = Affine::rotate(self.degrees.to_radians()).pre_scale_non_uniform(self.scale.x, self.scale.y);
        turn.pre_translate(-pivot).then_translate(pivot + self.shift)
    }

    /// Does to a picture all that is not a transform. `rest` and `posed` carry `rect` into the frame without the
    /// pose and with it, and a mask is `bleed` larger than `rect`.
    pub(crate) fn finish(&self, ops: Vec<Op>, rect: Rect, matrices: [Affine; 2], bleed: f64) -> Vec<Op> {
        if self.only_moves() {
            ops
        } else {
            Op::change_through(ops, &|ops| self.finish_layer(ops, rect, matrices, bleed))
        }
    }

    fn finish_layer(&self, mut ops: Vec<Op>, rect: Rect, [rest, posed]: [Affine; 2], bleed: f64) -> Vec<Op> {
        if self.is_hidden() {
            return Vec::new();
        }
        if let Some(opening) = self.opening {
            ops = opening.apply(ops, rect, posed);
        }
        if self.tilt != Vec2::ZERO {
            let (pivot, distance) =
                (self.pivot(rect).unwrap_or(rect.center()), rect.size().max_side() * warp::DISTANCE);
            ops = warp::warp(ops, posed, 1, |at| warp::turn([at.x, at.y, 1.0], pivot, self.tilt, distance));
        }
        let (count, way) = self.copies;
        let step = Vec2::new(way.x * rect.width(), way.y * rect.height());
        let copy = |number: u32| {
            warp::warp(ops.clone(), rest, 1, |at| {
                [at.x + step.x * f64::from(number), at.y + step.y * f64::from(number), 1.0]
            })
        };
        if count > 0.0 {
            // Added up, their soft edges leave no seam.
            let added = (1..=count.ceil() as u32)
                .flat_map(|number| Op::apply(copy(number), Effect::Composite { opacity: 1.0, blend: Blend::Plus }));
            ops = Op::apply(
                ops.iter().cloned().chain(added).collect(),
                Effect::Composite { opacity: 1.0, blend: Blend::NORMAL },
            );
        }
        if self.blur != Vec2::ZERO {
            ops = Op::apply(ops, Effect::Blur { sigma: self.blur * rest.determinant().abs().sqrt() });
        }
        if self.masked {
            ops =
                Op::apply(ops, Effect::Clip { geometry: Geometry::Rect(rect.inflate(bleed, bleed)), transform: rest });
        }
        if self.opacity < 1.0 {
            Op::apply(ops, Effect::Composite { opacity: self.opacity as f32, blend: Blend::NORMAL })
        } else {
            ops
        }
    }
}
