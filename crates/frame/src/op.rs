//! Operations, and the simplifications made as they are built.

use std::sync::Arc;

use kurbo::{Affine, Join, Rect, Stroke};
use peniko::{Color, Fill, Gradient, GradientKind};

use crate::{Blend, Effect, Geometry, Hash, Hasher, Source};

/// Coordinates past this lose whole pixels in the rasteriser's arithmetic, and dashing them would never end.
const FAR: f64 = 1e7;

/// One thing to paint.
#[derive(Debug, Clone)]
pub struct Op {
    kind: Kind,
    bounds: Rect,
    hash: Hash,
}

/// The kinds of [`Op`].
#[derive(Debug, Clone)]
pub enum Kind {
    /// Fills or strokes a shape.
    Vector {
        /// The shape.
        geometry: Geometry,
        /// From the coordinates of the shape and the brush to the frame's.
        transform: Affine,
        /// Fill or stroke.
        style: Style,
        /// The colour.
        brush: Brush,
    },
    /// Shows part of a picture.
    Image {
        /// The picture.
        source: Source,
        /// The part, in the picture's pixels.
        crop: Rect,
        /// From the picture's pixels to the frame's.
        transform: Affine,
    },
    /// Paints operations on a transparent sheet of their own, and applies an effect to it.
    Group {
        /// The members, back to front.
        ops: Arc<[Op]>,
        /// The effect.
        effect: Effect,
    },
}

/// How a shape is covered.
#[derive(Debug, Clone)]
pub enum Style {
    /// Its inside, by a rule.
    Fill(Fill),
    /// Its edge.
    Stroke(Arc<Stroke>),
}

/// What a shape is covered with.
#[derive(Debug, Clone)]
pub enum Brush {
    /// One colour.
    Solid(Color),
    /// A gradient, and the transform from its coordinates to the shape's.
    Gradient(Arc<(Gradient, Affine)>),
}

impl Brush {
    /// The brush with its alpha multiplied by `opacity`.
    #[must_use]
    pub fn faded(&self, opacity: f32) -> Self {
        match self {
            _ if opacity >= 1.0 => self.clone(),
            Self::Solid(color) => Self::Solid(color.multiply_alpha(opacity)),
            Self::Gradient(gradient) => {
                Self::Gradient(Arc::new((gradient.0.clone().multiply_alpha(opacity), gradient.1)))
            }
        }
    }

    /// Whether nothing shows through it.
    pub fn is_opaque(&self) -> bool {
        self.every_alpha(|alpha| alpha >= 1.0)
    }

    fn every_alpha(&self, holds: impl Fn(f32) -> bool) -> bool {
        match self {
            Self::Solid(color) => holds(color.components[3]),
            Self::Gradient(gradient) => gradient.0.stops.iter().all(|stop| holds(stop.color.components[3])),
        }
    }

    fn hash_into(&self, hasher: &mut Hasher) {
        let (gradient, transform) = match self {
            Self::Solid(color) => {
                hasher.tag(0).color(*color);
                return;
            }
            Self::Gradient(gradient) => &**gradient,
        };
        match gradient.kind {
            GradientKind::Linear(g) => hasher.tag(1).numbers(&[g.start.x, g.start.y, g.end.x, g.end.y]),
            GradientKind::Radial(g) => hasher
                .tag(2)
                .numbers(&[g.start_center.x, g.start_center.y, g.start_radius.into()])
                .numbers(&[g.end_center.x, g.end_center.y, g.end_radius.into()]),
            GradientKind::Sweep(g) => {
                hasher.tag(3).numbers(&[g.center.x, g.center.y, g.start_angle.into(), g.end_angle.into()])
            }
        };
        hasher.affine(*transform).tag(gradient.extend as u8).tag(gradient.interpolation_alpha_space as u8);
        for stop in gradient.stops.iter() {
            hasher.numbers(&[stop.offset.into()]).numbers(&stop.color.components.map(f64::from));
        }
    }
}

impl Op {
    /// A filled or stroked shape, unless it would paint nothing.
    pub fn vector(geometry: Geometry, transform: Affine, style: Style, brush: Brush) -> Option<Self> {
        let mut hasher = Hasher::default();
        geometry.hash_into(hasher.tag(0));
        brush.hash_into(hasher.affine(transform));
        let mut bounds = geometry.bounds();
        match &style {
            Style::Fill(rule) => _ = hasher.tag(*rule as u8),
            Style::Stroke(stroke) if stroke.width > 0.0 => {
                let corner = if stroke.join == Join::Miter { stroke.miter_limit } else { 1.0 };
                let reach = stroke.width / 2.0 * corner.max(std::f64::consts::SQRT_2);
                bounds = bounds.inflate(reach, reach);
                hasher
                    .bytes(&[2, stroke.join as u8, stroke.start_cap as u8, stroke.end_cap as u8])
                    .numbers(&[stroke.width, stroke.miter_limit, stroke.dash_offset])
                    .numbers(&stroke.dash_pattern);
            }
            Style::Stroke(_) => return None,
        }
        if brush.every_alpha(|alpha| alpha <= 0.0) {
            return None;
        }
        Self::placed(bounds, transform, hasher.finish(), Kind::Vector { geometry, transform, style, brush })
    }

    /// Part of a picture, unless it would paint nothing.
    pub fn image(source: Source, crop: Rect, transform: Affine) -> Option<Self> {
        let crop = crop.intersect(Rect::new(0.0, 0.0, source.width.into(), source.height.into()));
        let mut hasher = Hasher::default();
        hasher.tag(1).bytes(&source.content.0).numbers(&[source.frame.map_or(-1.0, f64::from)]);
        let hash = hasher.rect(crop).affine(transform).finish();
        Self::placed(crop, transform, hash, Kind::Image { source, crop, transform })
    }

    fn placed(local: Rect, transform: Affine, hash: Hash, kind: Kind) -> Option<Self> {
        let bounds = transform.transform_rect_bbox(local);
        let sane = local.is_finite() && transform.is_finite() && Rect::new(-FAR, -FAR, FAR, FAR).contains_rect(bounds);
        (sane && local.area() > 0.0 && transform.determinant().abs() > 1e-12).then_some(Self { kind, bounds, hash })
    }

    /// `ops` under an effect. Where the effect needs no group, or leaves nothing, the result has none.
    pub fn apply(ops: Vec<Self>, effect: Effect) -> Vec<Self> {
        let isolated = !ops.iter().any(Self::reads_backdrop);
        match (&effect, ops.as_slice()) {
            (_, []) => return ops,
            (Effect::Composite { opacity, .. }, _) if opacity.is_nan() || *opacity <= 0.0 => return Vec::new(),
            (Effect::Composite { opacity: 1.0.., blend: Blend::NORMAL }, _) if isolated => return ops,
            (
                Effect::Composite { opacity, blend: Blend::NORMAL },
                [Self { kind: Kind::Vector { geometry, transform, style, brush }, .. }],
            ) if !geometry.has_own_colors() => {
                return Self::vector(geometry.clone(), *transform, style.clone(), brush.faded(*opacity))
                    .into_iter()
                    .collect();
            }
            // Rounding must not decide this, or an edge that is cut twice in some frames would flicker.
            (Effect::Clip { geometry: Geometry::Rect(rect), transform }, _)
                if isolated
                    && upright(*transform)
                    && transform.transform_rect_bbox(*rect).inflate(0.002, 0.002).contains_rect(Self::union(&ops)) =>
            {
                return ops;
            }
            (Effect::Blur { sigma }, _) if sigma.x.max(sigma.y) < 0.05 && isolated => return ops,
            _ => {}
        }
        Self::group(ops, effect).into_iter().collect()
    }

    /// Whether any of some operations blends with what is behind them all.
    pub fn blend_through(ops: &[Self]) -> bool {
        ops.iter()
            .enumerate()
            .any(|(at, op)| op.reads_backdrop() && !ops[..at].iter().any(|below| below.covers(op.bounds)))
    }

    /// `ops` after a change that would otherwise cut them off from what they [blend through](Self::blend_through) to.
    pub fn change_through(ops: Vec<Self>, change: &dyn Fn(Vec<Self>) -> Vec<Self>) -> Vec<Self> {
        if !Self::blend_through(&ops) {
            return change(ops);
        }
        let layers =
            ops.chunk_by(|a, b| !a.reads_backdrop() && !b.reads_backdrop()).flat_map(|layer| match &layer[0].kind {
                Kind::Group { ops, effect } if layer[0].reads_backdrop() => {
                    Self::apply(change(ops.to_vec()), effect.clone())
                }
                _ => change(layer.to_vec()),
            });
        layers.collect()
    }

    fn group(ops: Vec<Self>, effect: Effect) -> Option<Self> {
        let bounds = effect.bounds(Self::union(&ops));
        let mut hasher = Hasher::default();
        effect.hash_into(hasher.tag(2).ops(&ops));
        let kind = Kind::Group { ops: ops.into(), effect };
        (bounds.is_finite() && bounds.area() > 0.0).then(|| Self { kind, bounds, hash: hasher.finish() })
    }

    /// What it is.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// A box around all that it paints, in the frame's pixels.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Equal for operations that paint the same.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// A box around all that some operations paint.
    pub fn union(ops: &[Self]) -> Rect {
        ops.iter().map(Self::bounds).reduce(|a, b| a.union(b)).unwrap_or_default()
    }

    /// Whether it does more with what is behind it than cover it.
    pub fn reads_backdrop(&self) -> bool {
        matches!(self.kind, Kind::Group { effect: Effect::Composite { blend, .. }, .. } if blend != Blend::NORMAL)
    }

    /// Whether nothing behind it shows anywhere in `area`.
    pub fn covers(&self, area: Rect) -> bool {
        // Rounding may leave a picture that was fitted to the frame a hair short of it.
        self.bounds.inflate(1e-6, 1e-6).contains_rect(area)
            && match &self.kind {
                Kind::Vector { geometry: Geometry::Rect(_), transform, style: Style::Fill(_), brush } => {
                    upright(*transform) && brush.is_opaque()
                }
                Kind::Image { source, transform, .. } => source.opaque && upright(*transform),
                Kind::Group { ops, effect: Effect::Recolor(_) } => ops[0].covers(area),
                _ => false,
            }
    }

    pub(crate) fn collect_crops(&self, crops: &mut Vec<(Source, Rect)>) {
        match &self.kind {
            Kind::Image { source, crop, .. } => match crops.iter_mut().find(|(known, _)| known == source) {
                Some((_, known)) => *known = known.union(*crop),
                None => crops.push((*source, *crop)),
            },
            Kind::Group { ops, effect } => {
                let matte = if let Effect::Matte { ops, .. } = effect { &ops[..] } else { &[] };
                ops.iter().chain(matte).for_each(|op| op.collect_crops(crops));
            }
            Kind::Vector { .. } => {}
        }
    }
}

fn upright(transform: Affine) -> bool {
    matches!(transform.as_coeffs(), [_, 0.0, 0.0, ..])
}

/// The operations that can be seen in `canvas`. A clip that only the canvas's own edge would make is dropped too.
pub(crate) fn visible(ops: Vec<Op>, canvas: Rect) -> Vec<Op> {
    let mut seen = Vec::with_capacity(ops.len());
    for op in ops.into_iter().filter(|op| op.bounds.intersect(canvas).area() > 0.0) {
        let members = match &op.kind {
            Kind::Group { ops, effect: Effect::Clip { geometry: Geometry::Rect(rect), transform } }
                if upright(*transform)
                    && transform.transform_rect_bbox(*rect).contains_rect(canvas)
                    && !ops.iter().any(Op::reads_backdrop) =>
            {
                visible(ops.to_vec(), canvas)
            }
            _ => {
                if op.covers(canvas) {
                    seen.clear();
                }
                seen.push(op);
                continue;
            }
        };
        if members.first().is_some_and(|first| first.covers(canvas)) {
            seen.clear();
        }
        seen.extend(members);
    }
    seen
}

/// Adds boxes that together hold every pixel in which two lists can differ.
pub(crate) fn differences(a: &[Op], b: &[Op], changed: &mut Vec<Rect>) {
    let same = |(a, b): &(&Op, &Op)| a.hash == b.hash;
    let head = a.iter().zip(b).take_while(same).count();
    let (a, b) = (&a[head..], &b[head..]);
    let tail = a.iter().rev().zip(b.iter().rev()).take_while(same).count();
    let (a, b) = (&a[..a.len() - tail], &b[..b.len() - tail]);
    if a.len() != b.len() {
        return changed.extend(a.iter().chain(b).map(Op::bounds));
    }
    changed.extend(a.iter().zip(b).filter(|pair| !same(pair)).flat_map(|(a, b)| [a.bounds, b.bounds]));
}
