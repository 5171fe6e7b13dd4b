//! Drawings: paths, and the paints and modifiers that act on them.

use std::{ops::Range, sync::Arc};

use document::{
    limits,
    model::{BlendMode, Drawing, Extent, Fade, FillRule, Item, MergeMode, Repeater},
    value::{Animated, Length, Lerp, Point},
};
use frame::{Blend, Effect, Geometry, Op, Style};
use kurbo::{Affine, BezPath, PathEl, Rect, Size, Vec2};
use peniko::Fill;

use super::{Located, Placing, boolean, brush, distort, look, paths, transform, trim};
use crate::layout::Subject;

struct Path {
    path: BezPath,
    /// The rectangle that it still is.
    rect: Option<Rect>,
    matrix: Affine,
    /// The path that it has become part of. Only paints that do not reach that one still cover it.
    merged: Option<usize>,
}

impl Path {
    /// The path in the coordinates that a matrix takes to the frame.
    fn carried(&self, matrix: Affine) -> impl Iterator<Item = PathEl> {
        let way = if self.matrix == matrix { Affine::IDENTITY } else { matrix.inverse() * self.matrix };
        self.path.iter().map(move |element| way * element)
    }
}

/// A paint or a group, waiting for the modifiers that come before it in its list.
enum Step<'s> {
    Paint(&'s Item, Range<usize>, Affine),
    Group(Vec<Step<'s>>, f32, Blend),
}

struct Canvas<'a, 's> {
    subject: &'a Subject<'s>,
    /// What percentages are of.
    size: Size,
    /// From the last item to the first.
    paths: Vec<Path>,
    drawn: f64,
    /// How many more items may be gathered. Reading cannot count the copies that an expression asks for.
    budget: usize,
}

/// The matrix from a drawing's coordinates to the frame, and what its percentages are of.
pub(super) fn view(drawing: &Drawing, located: &Located<'_>) -> (Affine, Size) {
    let area = located.content_box();
    let matrix = drawing.view.view_box.map_or(located.matrix, |view| located.matrix * super::fitting(view.0, area));
    (matrix, drawing.view.view_box.map_or(area.size(), |view| view.0.size()))
}

/// `drawn` is how far a `draw` preset has come.
pub(super) fn draw(drawing: &Drawing, located: &Located<'_>, drawn: f64) -> Vec<Op> {
    let (matrix, size) = view(drawing, located);
    let mut canvas = Canvas { subject: &located.subject, size, paths: Vec::new(), drawn, budget: limits::ITEMS };
    let steps = canvas.gather(&drawing.items, matrix);
    canvas.paint(&steps)
}

impl Canvas<'_, '_> {
    fn point(&self, point: &Animated<Point>) -> Vec2 {
        point.at(&self.subject.clock, |point| point.resolve(self.size, self.subject.style.em))
    }

    fn opacity(&self, fade: &Fade) -> f32 {
        fade.opacity.at(&self.subject.clock, |share| share.0).clamp(0.0, 1.0) as f32
    }

    fn extent(&self, extent: &Extent) -> Rect {
        Rect::from_center_size(self.point(&extent.center).to_point(), self.point(&extent.size).to_size()).abs()
    }

    /// The path of an item that is one, and the rectangle that it is.
    fn outline(&self, item: &Item) -> Option<(BezPath, Option<Rect>)> {
        let (subject, clock) = (self.subject, &self.subject.clock);
        let (path, rect, reverse) = match item {
            Item::Rect(rect) => {
                let bounds = self.extent(&rect.0);
                let radii = rect.1.border_radius.at(clock, |radii| radii.resolve(bounds.size(), subject.style.em));
                (paths::rect(bounds, radii), (radii.as_single_radius() == Some(0.0)).then_some(bounds), rect.0.reverse)
            }
            Item::Ellipse(extent) => (paths::ellipse(self.extent(extent)), None, extent.reverse),
            Item::Star(star) => {
                let ring = |radius: &Animated<Length>, roundness: &Animated<f64>| {
                    (subject.length(radius, self.size.min_side()), roundness.get(clock))
                };
                let outer = ring(&star.radius, &star.roundness);
                let inner = star.inner_radius.as_ref().map(|radius| ring(radius, &star.inner_roundness));
                let center = self.point(&star.center).to_point();
                (
                    paths::star(center, star.points.get(clock), star.rotation.get(clock), outer, inner),
                    None,
                    star.reverse,
                )
            }
            Item::Path(outline) => {
                let mut path = Arc::unwrap_or_clone(outline.d.get(clock).0);
                if outline.stretch {
                    path.apply_affine(Affine::scale_non_uniform(self.size.width / 100.0, self.size.height / 100.0));
                }
                (path, None, false)
            }
            _ => return None,
        };
        Some((if reverse { path.reverse_subpaths() } else { path }, rect))
    }

    /// Changes each path from `first` on, in its own coordinates.
    fn change(&mut self, first: usize, change: impl Fn(&Path) -> BezPath) {
        for path in &mut self.paths[first..] {
            (path.path, path.rect) = (change(path), None);
        }
    }

    /// Applies an item that is a modifier to the paths from `first` on.
    fn modify(&mut self, item: &Item, first: usize, matrix: Affine) {
        let (subject, clock) = (self.subject, &self.subject.clock);
        match item {
            Item::Round(rounding) => {
                let radii = rounding.border_radius.at(clock, |radii| radii.resolve(self.size, subject.style.em));
                if radii.top_left > 0.0 {
                    self.change(first, |path| paths::round_corners(&path.path, radii.top_left));
                }
            }
            Item::Offset(offset) => {
                let (amount, corner) = (offset.amount.get(clock), brush::join(offset.linejoin));
                let corner = (corner, offset.miterlimit.get(clock));
                self.change(first, |path| boolean::offset(&path.path, amount, corner, boolean::tolerance(path.matrix)));
            }
            Item::ZigZag(keys) if keys.amount.get(clock) != 0.0 => {
                let (amount, ridges) = (keys.amount.get(clock), keys.ridges.get(clock));
                self.change(first, |path| distort::zig_zag(&path.path, amount, ridges, keys.smooth));
            }
            Item::Pucker(keys) => self.change(first, |path| distort::pucker(&path.path, keys.amount.get(clock))),
            Item::Trim(part) => {
                let [start, end] =
                    [&part.start, &part.end].map(|share| share.at(clock, |share| share.0).clamp(0.0, 1.0));
                let (mut whole, mut merged) = (Vec::new(), Vec::new());
                for path in &mut self.paths[first..] {
                    path.rect = None;
                    if path.merged.is_some() { &mut merged } else { &mut whole }.push(&mut path.path);
                }
                for mut paths in [whole, merged] {
                    let at_once = if part.together { paths.len().max(1) } else { 1 };
                    paths.chunks_mut(at_once).for_each(|paths| trim::trim(paths, start, end, part.offset.get(clock)));
                }
            }
            Item::Merge(merge) => {
                let result = self.paths.len();
                let whole = self.paths[first..].iter_mut().filter(|path| path.merged.is_none());
                let take = |path: &mut Path| {
                    path.merged = Some(result);
                    path.carried(matrix).collect()
                };
                let mut operands: Vec<BezPath> = whole.map(take).collect();
                // They were gathered from the last to the first, which is how a trim goes along those that are joined.
                if !merge.reverse && merge.mode != MergeMode::Join {
                    operands.reverse();
                }
                let path = boolean::merge(operands, merge.mode, boolean::tolerance(matrix));
                self.paths.push(Path { path, rect: None, matrix, merged: None });
            }
            _ => {}
        }
    }

    /// The copies of some items, from top to bottom.
    fn repeat<'i>(&mut self, keys: &Repeater, items: &'i [Item], matrix: Affine) -> Vec<Step<'i>> {
        let clock = &self.subject.clock;
        let count = keys.copies.get(clock).ceil().clamp(0.0, Repeater::MOST) as usize;
        let (shift, pivot, scale) =
            (self.point(&keys.translate), self.point(&keys.pivot), keys.scale.at(clock, |s| s.0));
        let (offset, angle) = (keys.offset.get(clock), keys.rotation.get(clock).to_radians());
        let [start, end] = [&keys.start_opacity, &keys.end_opacity].map(|share| share.at(clock, |share| share.0));
        let mut copies = Vec::new();
        for copy in (0..count).map(|place| if keys.reverse { place } else { count - 1 - place }) {
            let steps = offset + copy as f64;
            // A factor below zero flips every other copy.
            let grown = |factor: f64| factor.abs().powf(steps) * factor.signum().powi(steps.round() as i32);
            let step = Affine::rotate(angle * steps).pre_scale_non_uniform(grown(scale.x), grown(scale.y));
            let step = step.pre_translate(-pivot).then_translate(pivot + shift * steps);
            let opacity = start.lerp(end, copy as f64 / (count - 1).max(1) as f64) as f32;
            copies.push(Step::Group(self.gather(items, matrix * step), opacity, Blend::NORMAL));
            if self.budget == 0 {
                break;
            }
        }
        copies
    }

    /// Collects the paths of a list and modifies them. The steps come from top to bottom.
    fn gather<'i>(&mut self, mut items: &'i [Item], matrix: Affine) -> Vec<Step<'i>> {
        let (first, mut steps) = (self.paths.len(), Vec::new());
        self.budget = self.budget.saturating_sub(1);
        let repeater = items.iter().position(|item| matches!(item, Item::Repeat(_)));
        if let Some((before, [Item::Repeat(keys), after @ ..])) = repeater.map(|at| items.split_at(at)) {
            (steps, items) = (self.repeat(keys, after, matrix), before);
        }
        self.budget = self.budget.saturating_sub(items.len());
        for item in items.iter().rev() {
            match item {
                Item::Fill(_) | Item::Stroke(_) => steps.push(Step::Paint(item, first..self.paths.len(), matrix)),
                Item::Group(group) => {
                    let anchor = self.point(&group.2.anchor);
                    let frame = Placing { size: self.size, origin: -anchor, anchor, pivot: anchor };
                    let own = transform(&group.1, self.subject, frame, |_| Vec2::ZERO).then_translate(-anchor);
                    let inner = self.gather(&group.0.items, matrix * own);
                    steps.push(Step::Group(inner, self.opacity(&group.3), look::blend(group.3.blend_mode)));
                }
                _ => match self.outline(item) {
                    Some((path, rect)) => self.paths.push(Path { path, rect, matrix, merged: None }),
                    None => self.modify(item, first, matrix),
                },
            }
        }
        steps
    }

    fn paint(&self, steps: &[Step<'_>]) -> Vec<Op> {
        let mut ops = Vec::new();
        for step in steps.iter().rev() {
            let (own, opacity, blend) = match step {
                Step::Group(steps, opacity, blend) => (self.paint(steps), *opacity, *blend),
                Step::Paint(item, range, matrix) => {
                    let is_whole = |path: &&Path| path.merged.is_none_or(|result| result >= range.end);
                    let paths: Vec<_> = self.paths[range.clone()].iter().filter(is_whole).collect();
                    let mode = match item {
                        Item::Fill(fill) => fill.2.blend_mode,
                        Item::Stroke(stroke) => stroke.1.blend_mode,
                        _ => BlendMode::Normal,
                    };
                    (Vec::from_iter(self.cover(item, &paths, *matrix)), 1.0, look::blend(mode))
                }
            };
            // A plain group does not keep the blends in it from what lies behind it.
            let is_plain = opacity >= 1.0 && blend == Blend::NORMAL;
            ops.extend(if is_plain { own } else { Op::apply(own, Effect::Composite { opacity, blend }) });
        }
        ops
    }

    /// Fills or strokes paths as one, in the paint's own coordinates.
    fn cover(&self, item: &Item, paths: &[&Path], matrix: Affine) -> Option<Op> {
        let (subject, rect) = (self.subject, self.size.to_rect());
        let joined = || -> BezPath { paths.iter().flat_map(|path| path.carried(matrix)).collect() };
        match item {
            Item::Fill(fill) => {
                let geometry = match paths {
                    [Path { rect: Some(rect), matrix: own, .. }] if *own == matrix => Geometry::Rect(*rect),
                    _ => joined().into(),
                };
                let brush = fill.0.fill.as_ref().map_or_else(
                    || brush::ink(&subject.style, rect),
                    |paint| brush::brush(paint, &subject.clock, rect, subject.style.em),
                );
                let rule = if fill.1.fill_rule == FillRule::EvenOdd { Fill::EvenOdd } else { Fill::NonZero };
                // A fill comes in as the lines around it close.
                let filled = ((self.drawn - 0.5) * 2.0).clamp(0.0, 1.0) as f32;
                Op::vector(geometry, matrix, Style::Fill(rule), brush.faded(self.opacity(&fill.2) * filled))
            }
            Item::Stroke(stroke) => {
                let usual = || (kurbo::Stroke::new(4.0), brush::ink(&subject.style, rect));
                let (line, brush) = brush::stroke(&stroke.0, subject, rect, None).unwrap_or_else(usual);
                let path = if self.drawn < 1.0 { trim::draw_on(&joined(), self.drawn) } else { joined() };
                (!path.is_empty()).then(|| {
                    Op::vector(path.into(), matrix, Style::Stroke(Arc::new(line)), brush.faded(self.opacity(&stroke.1)))
                })?
            }
            _ => None,
        }
    }
}
