//! Drawings: paths, and the paints and modifiers that act on them.

use std::{ops::Range, sync::Arc};

use document::{
    model::{Drawing, Extent, Fade, FillRule, Item},
    value::{Animated, Length, Point},
};
use frame::{Blend, Effect, Geometry, Op, Style};
use kurbo::{Affine, BezPath, Rect, Size, Vec2};
use peniko::Fill;

use super::{Located, brush, paths, transform, trim};
use crate::layout::Subject;

struct Path {
    path: BezPath,
    /// The rectangle that it still is.
    rect: Option<Rect>,
    matrix: Affine,
}

/// A paint or a group, waiting for the modifiers that come before it in its list.
enum Step<'s> {
    Paint(&'s Item, Range<usize>, Affine),
    Group(Vec<Step<'s>>, f32),
}

struct Canvas<'a, 's> {
    subject: &'a Subject<'s>,
    /// What percentages are of.
    size: Size,
    /// From the last item to the first.
    paths: Vec<Path>,
    drawn: f64,
}

/// `drawn` is how far a `draw` preset has come.
pub(super) fn draw(drawing: &Drawing, located: &Located<'_>, drawn: f64) -> Vec<Op> {
    let (mut matrix, area) = (located.matrix, located.content_box());
    if let Some(view) = drawing.view.view_box {
        let scale = f64::min(area.width() / view.0.width(), area.height() / view.0.height());
        matrix *=
            Affine::translate(-view.0.center().to_vec2()).then_scale(scale).then_translate(area.center().to_vec2());
    }
    let size = drawing.view.view_box.map_or(area.size(), |view| view.0.size());
    let mut canvas = Canvas { subject: &located.subject, size, paths: Vec::new(), drawn };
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

    /// Collects the paths of a list and modifies them. The steps come from top to bottom.
    fn gather<'i>(&mut self, items: &'i [Item], matrix: Affine) -> Vec<Step<'i>> {
        let (subject, clock, first) = (self.subject, &self.subject.clock, self.paths.len());
        let mut steps = Vec::new();
        for item in items.iter().rev() {
            let (path, rect, reverse) = match item {
                Item::Rect(rect) => {
                    let bounds = self.extent(&rect.0);
                    let radii = rect.1.border_radius.at(clock, |radii| radii.resolve(bounds.size(), subject.style.em));
                    (
                        paths::rect(bounds, radii),
                        (radii.as_single_radius() == Some(0.0)).then_some(bounds),
                        rect.0.reverse,
                    )
                }
                Item::Ellipse(extent) => (paths::ellipse(self.extent(extent)), None, extent.reverse),
                Item::Star(star) => {
                    let ring = |radius: &Animated<Length>, roundness: &Animated<f64>| {
                        (subject.length(radius, self.size.min_side()), roundness.get(clock))
                    };
                    let (outer, inner) = (
                        ring(&star.radius, &star.roundness),
                        star.inner_radius.as_ref().map(|radius| ring(radius, &star.inner_roundness)),
                    );
                    (
                        paths::star(
                            self.point(&star.center).to_point(),
                            star.points.get(clock),
                            star.rotation.get(clock),
                            outer,
                            inner,
                        ),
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
                Item::Round(rounding) => {
                    let radius =
                        rounding.border_radius.at(clock, |radii| radii.resolve(self.size, subject.style.em)).top_left;
                    for path in &mut self.paths[first..] {
                        (path.path, path.rect) = (paths::round_corners(&path.path, radius), None);
                    }
                    continue;
                }
                Item::Fill(_) | Item::Stroke(_) => {
                    steps.push(Step::Paint(item, first..self.paths.len(), matrix));
                    continue;
                }
                Item::Group(group) => {
                    let anchor = self.point(&group.2.anchor);
                    let own = transform(&group.1, subject, self.size, anchor, anchor).then_translate(-anchor);
                    steps.push(Step::Group(self.gather(&group.0.items, matrix * own), self.opacity(&group.3)));
                    continue;
                }
                Item::Trim(part) => {
                    let [start, end] =
                        [&part.start, &part.end].map(|share| share.at(clock, |share| share.0).clamp(0.0, 1.0));
                    let mut paths: Vec<_> = self.paths[first..]
                        .iter_mut()
                        .map(|path| {
                            path.rect = None;
                            &mut path.path
                        })
                        .collect();
                    let at_once = if part.together { paths.len().max(1) } else { 1 };
                    paths.chunks_mut(at_once).for_each(|paths| trim::trim(paths, start, end, part.offset.get(clock)));
                    continue;
                }
            };
            self.paths.push(Path { path: if reverse { path.reverse_subpaths() } else { path }, rect, matrix });
        }
        steps
    }

    fn paint(&self, steps: &[Step<'_>]) -> Vec<Op> {
        let mut ops = Vec::new();
        for step in steps.iter().rev() {
            match step {
                Step::Group(steps, opacity) => {
                    ops.append(&mut Op::apply(
                        self.paint(steps),
                        Effect::Composite { opacity: *opacity, blend: Blend::NORMAL },
                    ));
                }
                Step::Paint(item, range, matrix) => ops.extend(self.cover(item, &self.paths[range.clone()], *matrix)),
            }
        }
        ops
    }

    /// Fills or strokes paths as one, in the paint's own coordinates.
    fn cover(&self, item: &Item, paths: &[Path], matrix: Affine) -> Option<Op> {
        let (subject, rect) = (self.subject, self.size.to_rect());
        let joined = || -> BezPath {
            let carried =
                |path: &Path| if path.matrix == matrix { Affine::IDENTITY } else { matrix.inverse() * path.matrix };
            paths
                .iter()
                .map(|path| (carried(path), path))
                .flat_map(|(way, path)| path.path.iter().map(move |element| way * element))
                .collect()
        };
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
