//! Layers for what has no structure of its own in the document: paths as they are drawn, and tiles.

use document::Json;
use kurbo::{Affine, Rect, Size, Vec2};
use serde_json::json;

use super::{
    Unfit,
    build::{Builder, Scope, Seen, members},
    contour,
    curve::{Curve, Series},
    layer::{Content, Layer},
    paint,
    shot::{What, extent, union},
    tidy::tidied,
    transform::{Transform, zoom},
};

/// Players draw each tile by itself.
pub(super) const MOST_TILES: f64 = 20_000.0;

/// The radius for a filled rectangle. ThorVG snaps a sharp one to whole pixels, and so can lose one that is thin.
pub(super) fn square_corners(mut sizes: impl Iterator<Item = Size>, tolerance: f64) -> Curve {
    let is_thin = sizes.any(|size| size.min_side().abs() * Scope::TOLERANCE / tolerance < 24.0);
    Curve::fixed(&[if is_thin { 0.01 } else { 0.0 }])
}

pub(super) fn vector(seen: &Seen<'_>, scope: Scope) -> Vec<Layer> {
    let vectors = seen.iter().filter_map(|(frame, shot)| match &shot.what {
        What::Vector(figure, matrix, coat) => Some((*frame, figure, *matrix, coat)),
        _ => None,
    });
    let matrices: Vec<_> = vectors.clone().map(|(frame, _, matrix, _)| (frame, matrix)).collect();
    let tolerance = scope.zoomed(matrices.iter().map(|(_, matrix)| zoom(*matrix))).tolerance;
    let mut figures: Series<_> = vectors.clone().map(|(frame, figure, ..)| (frame, figure)).collect();
    if figures.values().all(|figure| figure.hash == figures.first().hash) {
        figures.samples.truncate(1);
    }
    let mut items = if figures.first().is_rect {
        let center = figures.curve(tolerance / 2.0, |figure| [figure.bounds.center().x, figure.bounds.center().y]);
        let size = figures.curve(tolerance / 2.0, |figure| [figure.bounds.width(), figure.bounds.height()]);
        let is_filled = vectors.clone().all(|(.., coat)| matches!(coat.style, frame::Style::Fill(_)));
        let radius =
            square_corners(figures.values().filter(|_| is_filled).map(|figure| figure.bounds.size()), tolerance);
        vec![json!({ "ty": "rc", "d": 1, "p": center.json(), "s": size.json(), "r": radius.json() })]
    } else {
        // Paths whose vertices come and go do not morph. Each frame then has its own, in as few vertices as will do.
        let lengths: Vec<_> = figures.values().map(|figure| figure.path.elements().len()).collect();
        let changes = figures.samples.windows(2).filter(|pair| pair[0].1.hash != pair[1].1.hash).count();
        let morphs = lengths.windows(2).filter(|pair| pair[0] != pair[1]).count() * 3 < changes;
        if !morphs {
            figures.samples.dedup_by_key(|(_, figure)| figure.hash);
        }
        let path = |path| if morphs { contour::contours(path) } else { contour::contours(&tidied(path, tolerance)) };
        let lines = figures.samples.iter().map(|(frame, figure)| (*frame, path(&figure.path)));
        contour::items(&Series { is_stepped: !morphs, ..lines.collect() }, tolerance)
    };
    if items.is_empty() {
        return Vec::new();
    }
    items.push(paint::item(&vectors.map(|(frame, .., coat)| (frame, coat.clone())).collect(), tolerance));
    let mut layer = Layer::new(Content::Shapes(items), scope.range);
    let bounds = union(figures.values().map(|figure| figure.bounds));
    layer.carry(&Transform::from_matrices(&matrices, scope.leeway(bounds), false), false);
    vec![layer]
}

impl Builder<'_> {
    pub(super) fn tiles(&mut self, seen: &Seen<'_>, tile: Rect, scope: Scope) -> Vec<Layer> {
        let (frames, step) = (members(seen), tile.size().to_vec2());
        let area = union(seen.iter().map(|(_, shot)| shot.bounds)) - tile.origin().to_vec2();
        let grid = Affine::scale_non_uniform(step.x, step.y).inverse().transform_rect_bbox(area).expand();
        let (layers, bounds) = (self.layers(&frames, scope), union(frames.iter().map(|(_, shots)| extent(shots))));
        if layers.is_empty() || !grid.is_finite() {
            return Vec::new();
        } else if grid.area() > MOST_TILES {
            return self.refuse(scope, Unfit::Tiles);
        }
        let mut cell = Layer::single(layers, bounds);
        let ways = [(grid.width(), Vec2::new(step.x, 0.0)), (grid.height(), Vec2::new(0.0, step.y))];
        let copies = |one: Layer, (count, way): (f64, Vec2)| -> Vec<Layer> {
            let copy = |number: u32| {
                let mut copy = one.clone();
                copy.shift(way * f64::from(number));
                copy
            };
            (0..count as u32).map(copy).collect()
        };
        // A repeater makes only the row, since lottie-web loses its way in a repeater of repeaters.
        let row = if cell.is_shapes() && tile.inflate(0.01, 0.01).contains_rect(bounds) {
            cell = Layer::merged(vec![cell]);
            if let Content::Shapes(items) = &mut cell.content {
                items.push(repeater(ways[0]));
            }
            vec![cell]
        } else {
            copies(super::effects::cut(cell, tile, bounds), ways[0])
        };
        let mut whole = copies(Layer::nest(row, tile.with_size((step.x * grid.width(), step.y))), ways[1]);
        whole.iter_mut().for_each(|layer| layer.shift(Vec2::new(grid.x0 * step.x, grid.y0 * step.y)));
        whole
    }
}

fn repeater((count, way): (f64, Vec2)) -> Json {
    let fixed = |value: &[f64]| Curve::fixed(value).json();
    let step = json!({
        "ty": "tr", "a": fixed(&[0.0; 2]), "p": fixed(&[way.x, way.y]), "s": fixed(&[100.0; 2]), "r": fixed(&[0.0]),
        "so": fixed(&[100.0]), "eo": fixed(&[100.0]),
    });
    json!({ "ty": "rp", "m": 1, "c": fixed(&[count]), "o": fixed(&[0.0]), "tr": step })
}
