//! The items of a drawing as Lottie's, with their own keyframes.

use std::sync::Arc;

use document::{
    Json,
    model::{self, BlendMode, Fade, Item, MergeMode},
    value::{Animated, Fraction, Length, Lerp, Paint, PathData, Point},
};
use frame::Brush;
use kurbo::{Affine, BezPath, Vec2};
use scene::{Scene, bake::Local};
use serde_json::json;

use super::{
    clock::{Keyed, Now, Run},
    contour,
    curve::Curve,
    gradient,
    layer::{group, is_one_shape},
    leaves::square_corners,
    paint::{self, Coat, PERCENT},
    transform::{Leeway, Parts, Transform, pivot, zoom},
};
use crate::import::object;

/// A path at a time. One that morphs is all curves at each of its keyframes too, as it is between them.
pub(super) fn outline(path: &Animated<PathData>, now: &Now<'_>) -> BezPath {
    let own = path.get(&now.clock);
    Arc::unwrap_or_clone(if path.is_constant() { own } else { own.clone().lerp(own, 0.0) }.0)
}

fn paint_keys(paint: &Option<Animated<Paint>>) -> Vec<&dyn Keyed> {
    match paint.as_ref().and_then(Animated::constant) {
        Some(Paint::Gradient(own)) => {
            vec![&own.stops, &own.angle, &own.from, &own.to, &own.radius, &own.highlight, &own.highlight_angle]
        }
        _ => vec![paint],
    }
}

fn is_path(item: &Item) -> bool {
    matches!(item, Item::Rect(_) | Item::Ellipse(_) | Item::Star(_) | Item::Path(_))
}

/// The items of a list and of its groups.
pub(super) fn all(items: &[Item]) -> Vec<&Item> {
    items.iter().flat_map(|item| if let Item::Group(group) = item { all(&group.0.items) } else { vec![item] }).collect()
}

/// Its methods give nothing for an item that Lottie lacks, and note those that players differ on.
pub(super) struct Writer<'a> {
    pub(super) scene: &'a Scene,
    pub(super) run: &'a Run<'a>,
    pub(super) node: usize,
    /// What it inherits to paint with, unless that changes.
    pub(super) ink: Option<&'a Brush>,
    pub(super) leeway: Leeway,
    pub(super) has_trim: bool,
    pub(super) has_stroke: bool,
    /// Whether a paint or a modifier acts on the item at hand.
    pub(super) is_reached: bool,
    /// Whether to write only strokes, or only fills.
    pub(super) only: Option<bool>,
    pub(super) is_disputed: bool,
}

impl Writer<'_> {
    fn number(&self, value: &Animated<f64>, factor: f64, tolerance: f64) -> Curve {
        self.run.series(&[value], |now| [value.get(&now.clock) * factor]).curve(tolerance, |value| *value)
    }

    fn percent(&self, share: &Animated<Fraction>, tolerance: f64) -> Curve {
        self.run
            .series(&[share], |now| [share.at(&now.clock, |share| share.0) * 100.0])
            .curve(tolerance, |value| *value)
    }

    fn point(&self, point: &Animated<Point>) -> Json {
        self.pixels(&[point], |now| [now.point(point).x, now.point(point).y])
    }

    fn pixels<const N: usize>(&self, parts: &[&dyn Keyed], value: impl Fn(&Now<'_>) -> [f64; N]) -> Json {
        self.run.series(parts, value).curve(self.leeway.tolerance / 2.0, |value| *value).json()
    }

    /// There, earlier items draw on top and a paint follows its paths. Ours is the same list backwards.
    pub(super) fn items(&mut self, items: &[Item]) -> Option<Vec<Json>> {
        let (outer, mut lists) = (self.is_reached, Vec::new());
        for (at, item) in items.iter().enumerate() {
            lists.push(self.item(item)?);
            self.is_reached |= !is_path(item) && !matches!(item, Item::Group(_) | Item::Repeat(_));
            // ThorVG has its own way with a trim that runs across paths, or over another.
            if let Item::Trim(trim) = item {
                let after = all(&items[at + 1..]);
                self.is_disputed |= after.iter().any(|item| matches!(item, Item::Trim(_)))
                    || trim.together && after.iter().filter(|item| is_path(item)).count() > 1;
            }
        }
        self.is_reached = outer;
        Some(lists.into_iter().rev().flatten().collect())
    }

    fn item(&mut self, item: &Item) -> Option<Vec<Json>> {
        let (run, tolerance) = (self.run, self.leeway.tolerance);
        let way = |reverse: bool| if reverse { 3 } else { 1 };
        let sides =
            |size: &Animated<Point>| self.pixels(&[size], |now| [now.point(size).x.abs(), now.point(size).y.abs()]);
        let json = match item {
            Item::Group(group) => return self.group(&group.0.items, &group.1, &group.2.anchor, &group.3),
            Item::Path(path) => return self.path(path),
            Item::Fill(_) | Item::Stroke(_) => return self.paint(item),
            Item::Rect(rect) => {
                let (extent, corners) = (&rect.0, &rect.1.border_radius);
                let radii = run.series(&[corners, &extent.size], |now| {
                    let size = now.point(&extent.size).to_size();
                    let size = kurbo::Size::new(size.width.abs(), size.height.abs());
                    corners.at(&now.clock, |corners| corners.resolve(size, now.em)).as_single_radius()
                });
                radii.values().all(Option::is_some).then_some(())?;
                let mut radius = radii.curve(tolerance, |radius| [radius.unwrap_or_default()]);
                if radius.is(&[0.0]) && !self.has_stroke {
                    let sizes = run.series(&[&extent.size], |now| now.point(&extent.size).to_size());
                    radius = square_corners(sizes.values().copied(), tolerance);
                }
                let radius = radius.json();
                json!({ "ty": "rc", "d": way(extent.reverse), "p": self.point(&extent.center), "s": sides(&extent.size), "r": radius })
            }
            Item::Ellipse(extent) => {
                json!({ "ty": "el", "d": way(extent.reverse), "p": self.point(&extent.center), "s": sides(&extent.size) })
            }
            Item::Star(star) => {
                let radius = |own: &Animated<Length>| self.pixels(&[own], |now| [now.length(own, now.size.min_side())]);
                let [outer, inner] =
                    [&star.roundness, &star.inner_roundness].map(|share| self.number(share, 100.0, 0.05));
                let points =
                    run.series(&[&star.points], |now| [star.points.get(&now.clock).round().clamp(2.0, 1000.0)]);
                let json = object([
                    ("ty", "sr".into()),
                    ("sy", if star.inner_radius.is_some() { 1 } else { 2 }.into()),
                    ("d", way(star.reverse).into()),
                    ("p", self.point(&star.center)),
                    ("pt", points.curve(0.01, |points| *points).json()),
                    ("r", self.number(&star.rotation, 1.0, 0.01).json()),
                    ("or", radius(&star.radius)),
                    ("os", outer.json()),
                    ("ir", star.inner_radius.as_ref().map(radius).into()),
                    ("is", star.inner_radius.as_ref().map(|_| inner.json()).into()),
                ]);
                // Skottie has no roundness.
                (outer.is(&[0.0]) && inner.is(&[0.0])).then_some(())?;
                json.into()
            }
            Item::Trim(trim) => {
                let [start, end] = [&trim.start, &trim.end].map(|share| self.percent(share, 0.01).json());
                let offset = self.number(&trim.offset, 360.0, 0.03).json();
                json!({ "ty": "tm", "m": if trim.together { 2 } else { 1 }, "s": start, "e": end, "o": offset })
            }
            _ => {
                let only_moves = |keys: &model::Repeater| {
                    keys.rotation.constant() == Some(&0.0)
                        && keys.scale.constant().is_some_and(|scale| scale.0 == Vec2::splat(1.0))
                };
                self.is_disputed |= !matches!(item, Item::Repeat(keys) if only_moves(keys));
                self.modifier(item)?
            }
        };
        Some(vec![json])
    }

    fn modifier(&self, item: &Item) -> Option<Json> {
        let tolerance = self.leeway.tolerance;
        let fixed = |value: f64| Curve::fixed(&[value]).json();
        Some(match item {
            Item::Round(rounding) => {
                let corners = &rounding.border_radius;
                let radius = |now: &Now<'_>| [corners.at(&now.clock, |own| own.resolve(now.size, now.em)).top_left];
                json!({ "ty": "rd", "r": self.pixels(&[corners], radius) })
            }
            Item::Offset(offset) => json!({
                "ty": "op", "a": self.number(&offset.amount, 1.0, tolerance).json(),
                "lj": offset.linejoin as u8 + 1,
                "ml": self.number(&offset.miterlimit, 1.0, 0.01).json(),
            }),
            Item::Pucker(pucker) => json!({ "ty": "pb", "a": self.number(&pucker.amount, 100.0, 0.02).json() }),
            // Only Skottie has the others.
            Item::Merge(merge) if merge.mode == MergeMode::Join => json!({ "ty": "mm", "mm": 1 }),
            Item::Repeat(keys) => {
                let scale = self.run.series(&[&keys.scale], |now| keys.scale.at(&now.clock, |scale| scale.0) * 100.0);
                let copies = self.run.series(&[&keys.copies], |now| {
                    keys.copies.get(&now.clock).ceil().clamp(0.0, model::Repeater::MOST)
                });
                let step = json!({
                    "ty": "tr", "a": self.point(&keys.pivot), "p": self.point(&keys.translate),
                    "s": scale.curve(0.002, |scale| [scale.x, scale.y]).json(),
                    "r": self.number(&keys.rotation, 1.0, 0.002).json(),
                    "so": self.percent(&keys.start_opacity, PERCENT).json(), "eo": self.percent(&keys.end_opacity, PERCENT).json(),
                });
                // Players fade the copies by different rules, and paint them or start them off differently.
                let is_whole = [&step["so"], &step["eo"]].iter().all(|opacity| **opacity == fixed(100.0));
                let offset =
                    keys.offset.constant().filter(|steps| steps.fract() == 0.0 && is_whole && !self.is_reached)?;
                json!({
                    "ty": "rp", "m": if keys.reverse { 2 } else { 1 }, "c": copies.curve(0.01, |copies| [*copies]).json(),
                    "o": fixed(*offset), "tr": step,
                })
            }
            _ => return None,
        })
    }

    fn group(
        &mut self,
        items: &[Item],
        keys: &model::Transform,
        anchor: &Animated<Point>,
        fade: &Fade,
    ) -> Option<Vec<Json>> {
        (fade.blend_mode == BlendMode::Normal && keys.offset_path.is_none() && !keys.auto_orient).then_some(())?;
        let parts = self.run.series(&[Parts::keys(keys), vec![anchor]].concat(), |now| {
            let (mut parts, anchor): (_, Vec2) = (Parts::written(keys, now), now.point(anchor));
            parts.anchor = pivot(&keys.pivot, now).unwrap_or(anchor);
            parts.position += parts.anchor - anchor;
            parts
        });
        let (outer, zoom) = (self.leeway, parts.values().map(|parts| zoom(parts.linear())).fold(0.1, f64::max));
        self.leeway.tolerance /= zoom.min(200.0);
        let items = self.items(items);
        self.leeway = outer;
        let opacity = self.percent(&fade.opacity, PERCENT);
        let items = items?;
        self.is_disputed |= !opacity.jumps_between(&[0.0, 100.0]) && !is_one_shape(&items);
        Some(vec![group(None, items, &Transform::of_parts(parts, outer), Some(&opacity))])
    }

    fn path(&mut self, path: &model::Outline) -> Option<Vec<Json>> {
        let lines = self.run.series(&[&path.d], |now| {
            let stretch = Affine::scale_non_uniform(now.size.width / 100.0, now.size.height / 100.0);
            contour::contours(&(if path.stretch { stretch } else { Affine::IDENTITY } * outline(&path.d, now)))
        });
        let closings = |lines: &Vec<contour::Contour>| lines.iter().map(|line| line.closed).collect::<Vec<_>>();
        lines.values().all(|own| closings(own) == closings(lines.first())).then_some(())?;
        // A trim takes all the lines of one of our paths as one length.
        (lines.first().len() < 2 || !self.has_trim).then(|| contour::items(&lines, self.leeway.tolerance / 2.0))
    }

    fn paint(&mut self, item: &Item) -> Option<Vec<Json>> {
        let (paint, fade, mut parts): (_, _, Vec<&dyn Keyed>) = match item {
            Item::Stroke(stroke) => {
                let (line, fade) = (&stroke.0, &stroke.1);
                let dashes = line.stroke_dasharray.iter().map(|dash| dash as &dyn Keyed);
                (
                    &line.stroke,
                    fade,
                    dashes.chain([&line.stroke_width as &dyn Keyed, &line.stroke_dashoffset]).collect(),
                )
            }
            Item::Fill(fill) => (&fill.0.fill, &fill.2, Vec::new()),
            _ => return None,
        };
        if self.only.is_some_and(|lines| lines != matches!(item, Item::Stroke(_))) {
            return Some(Vec::new());
        }
        let ink = self.ink.cloned().or(paint.as_ref().map(|_| Brush::Solid(peniko::Color::BLACK)))?;
        parts.extend(paint_keys(if paint.is_some() { paint } else { &self.run.node.ink.fill }));
        parts.push(&fade.opacity);
        let coats = self.run.series(&parts, |now| {
            let local = Local { node: self.node, now: now.clock.now, size: now.size, em: now.em };
            let (style, brush) = self.scene.coat(item, local, &ink)?;
            Some(Coat { style, brush, opacity: fade.opacity.at(&now.clock, |share| share.0).clamp(0.0, 1.0) })
        });
        let coats = coats.transposed()?;
        let is_fit = coats.values().all(|coat| gradient::is_plain(coat) && coat.kind() == coats.first().kind());
        (is_fit && fade.blend_mode == BlendMode::Normal).then(|| vec![paint::item(&coats, self.leeway.tolerance)])
    }
}
