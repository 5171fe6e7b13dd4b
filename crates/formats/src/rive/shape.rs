//! Shapes as items, and as the masks of what they clip.

use document::{Json, Object};
use kurbo::{Point, Rect, Shape};
use serde_json::json;

use super::{
    keyed::{Sources, digits, unless},
    keys::{kind, node, order, paint, path},
    layers::View,
    outline::Outline,
    paint::Coat,
};
use crate::{
    import::{Import, object},
    vector::data,
};

const EVEN_ODD: f64 = 1.0;
/// A fill rule under which each path is turned to run clockwise, unless it is a hole.
const CLOCKWISE: f64 = 2.0;
/// What a clip that is switched off leaves.
const EVERYWHERE: Rect = Rect::new(-1e5, -1e5, 1e5, 1e5);

pub(super) fn item_group(keys: Object, items: Vec<Json>) -> Json {
    let mut group = object([("type", "group".into())]);
    group.extend(keys);
    group.insert("items".into(), items.into());
    group.into()
}

fn boxed(Rect { x0, y0, x1, y1 }: Rect) -> Outline {
    let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)].map(Point::from);
    let sides = corners.windows(2).flat_map(|ends| [1.0, 2.0, 3.0].map(|thirds| ends[0].lerp(ends[1], thirds / 3.0)));
    Outline { points: std::iter::once(corners[0]).chain(sides).collect(), is_closed: true }
}

impl View<'_> {
    /// The element for some paints of a shape, or of the artboard itself. `blends` gives them their blend modes.
    pub(super) fn shape(self, own: usize, paints: &[usize], blends: bool, import: &mut Import) -> Option<Object> {
        let stage = self.stage;
        // An element's opacity would keep its paint from blending.
        let is_single = paints.len() == 1 && stage.blend_mode(own, Some(paints[0])).is_none();
        let opacity = stage.opacity(self.opacity_sources(own), |step| self.opacity(own, step));
        if paints.is_empty() || opacity == 0 {
            return None;
        }
        // Where a path starts and how long it is matter to some paints, which then get their own copy of it.
        let is_exact = |paint: &usize| stage.parts(*paint, &[kind::TRIM, kind::DASHES]).next().is_some();
        let winds = |paint: &usize| stage.get(*paint, paint::RULE, 0) == CLOCKWISE;
        let (is_wound, is_exact) = (paints.iter().any(winds), paints.iter().any(is_exact));
        let paths = self.path_items(own, is_wound || is_exact, is_wound);
        let coats: Vec<_> = paints
            .iter()
            .filter_map(|paint| Some((paint, self.coat(own, *paint, !is_single, blends, import)?)))
            .collect();
        if coats.is_empty() || paths.is_empty() {
            return None;
        }
        let items: Vec<_> = if coats.iter().all(|(_, coat)| coat.unscaled.is_none()) && (coats.len() == 1 || !is_exact)
        {
            coats.into_iter().flat_map(|(_, coat)| coat.items).chain(paths).collect()
        } else {
            stage.steps.afford(Json::from(paths.clone()).to_string().len() * 2 * coats.len()).then_some(())?;
            let apart = |(paint, coat): (&usize, Coat)| {
                let paths = if is_wound && !winds(paint) { self.path_items(own, true, false) } else { paths.clone() };
                let (outward, inward) = coat.unscaled.unwrap_or_default();
                let paths = if inward.is_empty() { paths } else { vec![item_group(inward, paths)] };
                item_group(outward, [coat.items, paths].concat())
            };
            coats.into_iter().map(apart).collect()
        };
        Some(object([
            ("type", "shape".into()),
            ("opacity", if is_single { opacity } else { Json::Null }),
            ("items", items.into()),
        ]))
    }

    fn outlines(self, sources: Sources, pixel: f64, at: impl Fn(usize) -> Vec<Outline>) -> Json {
        let sample = |step| {
            let mut numbers = Vec::new();
            at(step).iter().for_each(|outline| outline.write(&mut numbers));
            numbers
        };
        self.stage.keyed(sources, pixel, sample, |numbers| {
            Some(data(&Outline::read(numbers), digits(pixel))).filter(|data| data != "").unwrap_or("M0 0".into())
        })
    }

    pub(super) fn frame_path(self) -> Json {
        self.outlines(self.stage.any_of([0]), self.pixel(0), |step| vec![boxed(self.stage.frame(step))])
    }

    /// A path in another object's coordinates at each step, and what it depends on.
    fn carried(self, path: usize, outer: usize) -> (impl Fn(usize) -> Outline, Vec<usize>) {
        let stage = self.stage;
        let (matrix, mut sources) = stage.carrier(if stage.skin(path).is_some() { 0 } else { path }, outer);
        let solos = stage.lineage(path).filter(|own| stage.kind(*own) == kind::SOLO);
        sources.extend(stage.sources(path).into_iter().chain(solos));
        let outline = move |step| match stage.is_drawn(path, step) {
            true => stage.outline(path, matrix(step), matrix(step), step),
            false => Outline::default(),
        };
        (outline, sources)
    }

    /// How long all of a shape's paths are.
    pub(super) fn length(self, shape: usize, step: usize) -> f64 {
        let paths = self.stage.paths(shape).into_iter().map(|path| self.carried(path, shape).0(step).path());
        paths
            .filter(|path| path.is_finite() && self.stage.steps.afford(path.elements().len() * 50))
            .map(|path| path.perimeter(0.1))
            .sum()
    }

    /// From the last to the first, which is the order that a trim takes them in.
    fn path_items(self, shape: usize, is_exact: bool, is_wound: bool) -> Vec<Json> {
        let (stage, pixel) = (self.stage, self.pixel(shape));
        if shape == 0 {
            return vec![json!({ "type": "path", "d": self.frame_path() })];
        }
        let item = |path: usize| {
            let solos: Vec<_> = stage
                .lineage(path)
                .take_while(|own| *own != shape)
                .chain([shape])
                .map(|own| (own, node::SOLOIST))
                .collect();
            let is_steady = !stage.varies(path, path::FLAGS) && !stage.of(solos.clone()).varies;
            let is_own = |step| {
                stage.get(path, path::FLAGS, step) as u8 & 1 == 0
                    && solos.windows(2).all(|pair| {
                        stage.kind(pair[1].0) != kind::SOLO
                            || stage.link(pair[1].0, node::SOLOIST, step) == Some(pair[0].0)
                    })
            };
            if is_steady && !is_own(0) {
                return None;
            }
            let is_apart = is_steady && !is_exact && stage.skin(path).is_none();
            let (matrix, mut sources) =
                stage.carrier(if stage.skin(path).is_some() { 0 } else { path }, if is_apart { path } else { shape });
            sources
                .extend(stage.sources(path).into_iter().chain(solos.iter().map(|solo| solo.0).filter(|_| !is_steady)));
            let outline = |step| {
                let mut outline = if is_own(step) {
                    stage.outline(path, matrix(step), matrix(step), step)
                } else {
                    Outline::default()
                };
                let is_against =
                    (stage.get(path, path::FLAGS, step) as u8 & 2 != 0) != (matrix(step).determinant() < 0.0);
                if is_wound && (is_against && stage.kind(path) == kind::POINTS) != stage.is(path, path::HOLE, step) {
                    outline.points.reverse();
                }
                vec![outline]
            };
            let own = if is_apart { self.pixel(path) } else { pixel };
            let item = is_apart.then(|| self.sized(path)).flatten();
            let item = item
                .unwrap_or_else(|| json!({ "type": "path", "d": self.outlines(stage.any_of(sources), own, outline) }));
            let keys = if is_apart { stage.transform(path, shape, pixel, true) } else { Object::new() };
            Some(if keys.is_empty() { item } else { item_group(keys, vec![item]) })
        };
        stage.paths(shape).into_iter().rev().take_while(|_| stage.steps.afford(500)).filter_map(item).collect()
    }

    /// A rectangle or an ellipse, if ours is the same.
    fn sized(self, path: usize) -> Option<Json> {
        let (stage, pixel, corners) = (self.stage, self.pixel(path), self.stage.corners(path));
        let kind = [(kind::RECTANGLE, "rect"), (kind::ELLIPSE, "ellipse")]
            .iter()
            .find(|(kind, _)| *kind == stage.kind(path))?
            .1;
        let is_usual = |step| {
            stage.extent(path, step).area() >= 0.0 && corners.iter().all(|corner| stage.get(path, *corner, step) >= 0.0)
        };
        (stage.is(path, path::SAME_CORNERS, 0)
            && (0..if stage.moves(path) { stage.steps.count } else { 1 }).all(is_usual))
        .then_some(())?;
        let sources =
            stage.of([path::WIDTH, path::HEIGHT, path::ORIGIN_X, path::ORIGIN_Y].map(|property| (path, property)));
        let item = object([
            ("type", kind.into()),
            (
                "center",
                stage.numbers(sources, pixel, |step| <(f64, f64)>::from(stage.extent(path, step).center()).into()),
            ),
            ("size", stage.plain(path, [path::WIDTH, path::HEIGHT], pixel)),
            ("border_radius", unless(stage.plain(path, [path::TOP_LEFT], pixel), 0)),
        ]);
        Some(item.into())
    }

    /// The `masks` for each of the clips on an object.
    pub(super) fn clips(self, own: usize) -> Vec<Json> {
        let stage = self.stage;
        let masks = |clip: usize| {
            let source = stage
                .link(clip, order::CLIP_SOURCE, 0)
                .filter(|_| stage.is(clip, order::CLIPS, 0) || stage.varies(clip, order::CLIPS))?;
            let paths = stage.within(source, &[kind::SHAPE]).into_iter().flat_map(|shape| stage.paths(shape));
            let paths: Vec<_> = paths.filter(|_| stage.steps.afford(500)).map(|path| self.carried(path, own)).collect();
            let is_even_odd = stage.get(clip, order::CLIP_RULE, 0) == EVEN_ODD && !paths.is_empty();
            let parts: Vec<_> = if is_even_odd { paths.chunks(1).collect() } else { vec![&paths[..]] };
            let mask = |index: usize| {
                let paths = parts[index];
                let sources = stage.any_of(paths.iter().flat_map(|(_, sources)| sources).copied().chain([clip]));
                let d = self.outlines(sources, self.pixel(own), |step| match stage.is(clip, order::CLIPS, step) {
                    true => paths.iter().map(|(outline, _)| outline(step)).collect(),
                    false => Vec::from_iter((index == 0).then(|| boxed(EVERYWHERE))),
                });
                Json::from(object([("mode", (index > 0).then_some("difference").into()), ("d", d)]))
            };
            Some((0..parts.len()).map(mask).collect())
        };
        stage.parts(own, &[kind::CLIP]).filter_map(masks).collect()
    }
}
