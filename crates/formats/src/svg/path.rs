//! Paths, and what they are filled and stroked with.

use document::{Json, Object};
use kurbo::{Affine, BezPath, Cap, Join, Point, Rect, Shape, StrokeOpts, Vec2};
use serde_json::json;
use usvg::{FillRule, LineCap, LineJoin, Paint, PaintOrder, Path, Pattern, Stroke, tiny_skia_path::PathSegment};

use super::{
    Importer, affine, gradient,
    layer::{self, Layer},
    rect,
};
use crate::{
    import::{number, object},
    vector::{Parts, color, data, pair, places},
};

/// How many paths share an element in a crowded file.
const PACK: usize = 1000;

pub(super) fn outline(path: &Path) -> BezPath {
    let point = |point: usvg::tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let mut outline = BezPath::new();
    for segment in path.data().segments() {
        match segment {
            PathSegment::MoveTo(to) => outline.move_to(point(to)),
            PathSegment::LineTo(to) => outline.line_to(point(to)),
            PathSegment::QuadTo(handle, to) => outline.quad_to(point(handle), point(to)),
            PathSegment::CubicTo(first, second, to) => outline.curve_to(point(first), point(second), point(to)),
            PathSegment::Close => outline.close_path(),
        }
    }
    outline
}

/// The area that a stroke covers.
fn widened(outline: &BezPath, stroke: &Stroke) -> BezPath {
    let cap = match stroke.linecap() {
        LineCap::Butt => Cap::Butt,
        LineCap::Round => Cap::Round,
        LineCap::Square => Cap::Square,
    };
    let join = match stroke.linejoin() {
        LineJoin::Miter | LineJoin::MiterClip => Join::Miter,
        LineJoin::Round => Join::Round,
        LineJoin::Bevel => Join::Bevel,
    };
    let width = f64::from(stroke.width().get());
    let line =
        kurbo::Stroke::new(width).with_caps(cap).with_join(join).with_miter_limit(stroke.miterlimit().get().into());
    let dashes: Vec<_> = stroke.dasharray().unwrap_or_default().iter().copied().map(f64::from).collect();
    // Dashes past counting look solid.
    let dashes = if dashes.iter().sum::<f64>() * 1e4 > outline.perimeter(1.0) { dashes } else { Vec::new() };
    let tolerance = (outline.bounding_box().size().max_side() + width) * 1e-4;
    kurbo::stroke(outline, &line.with_dashes(stroke.dashoffset().into(), dashes), &StrokeOpts::default(), tolerance)
}

fn line_keys(stroke: &Stroke, paint: Json) -> Object {
    let length = |length: f32| number(length.into(), places(stroke.width().get().into()));
    let (cap, join) = (stroke.linecap(), stroke.linejoin());
    let word = |pairs: [(bool, &'static str); 2]| Json::from(pairs.iter().find(|pair| pair.0).map(|pair| pair.1));
    object([
        ("stroke", paint),
        ("stroke_width", length(stroke.width().get())),
        ("stroke_linecap", word([(cap == LineCap::Round, "round"), (cap == LineCap::Square, "square")])),
        ("stroke_linejoin", word([(join == LineJoin::Round, "round"), (join == LineJoin::Bevel, "bevel")])),
        ("stroke_miterlimit", Some(number(stroke.miterlimit().get().into(), 3)).filter(|limit| *limit != 4).into()),
        (
            "stroke_dasharray",
            stroke.dasharray().map(|dashes| dashes.iter().copied().map(length).collect::<Json>()).into(),
        ),
        ("stroke_dashoffset", (stroke.dashoffset() != 0.0).then(|| length(stroke.dashoffset())).into()),
    ])
}

fn typed(kind: &str, keys: Object) -> Object {
    object([("type", kind.into())]).into_iter().chain(keys).collect()
}

fn path_item(outline: &BezPath) -> Json {
    json!({ "type": "path", "d": data(outline, places(outline.control_box().size().max_side())) })
}

/// Items whose coordinates a matrix carries.
fn item_group(matrix: Affine, size: f64, items: Vec<Json>) -> Object {
    let shift = Some(matrix.translation()).filter(|shift| *shift != Vec2::ZERO).map(|shift| pair(shift, places(size)));
    let mut group = object([("type", "group".into()), ("translate", shift.into())]);
    group.extend(Parts::of(matrix).keys());
    group.insert("items".into(), items.into());
    group
}

/// A fill or a stroke.
enum Coat {
    /// The `type` of an item that paints the path as it is, and its other keys.
    Plain(&'static str, Object),
    /// An item that has its own copy of the path.
    Apart(Object),
    Pattern(Layer),
}

impl Importer<'_> {
    pub(super) fn path(&mut self, path: &Path, matrix: Affine, layer: &mut Layer) {
        let outline = outline(path);
        if !path.is_visible() || !outline.is_finite() {
            return;
        }
        self.room -= path.data().points().len() as isize * 12;
        let reach = path.stroke().map_or(0.0, |stroke| f64::from(stroke.width().get()) / 2.0);
        let bounds = outline.bounding_box().inflate(reach, reach);
        let steps = 10f64.powi(places(bounds.size().max_side()) - 1);
        let bounds = bounds.scale_from_origin(steps).expand().scale_from_origin(steps.recip());
        if bounds.area() <= 0.0 {
            return;
        }
        let fill =
            path.fill().and_then(|fill| self.coat(&outline, (fill.paint(), fill.opacity()), fill.rule(), None, bounds));
        let stroke = path.stroke().and_then(|stroke| {
            let bounds = path.stroke_bounding_box().map_or(bounds, rect);
            self.coat(&outline, (stroke.paint(), stroke.opacity()), FillRule::NonZero, Some(stroke), bounds)
        });
        let coats = if path.paint_order() == PaintOrder::FillAndStroke { [fill, stroke] } else { [stroke, fill] };
        let mut coats: Vec<_> = coats.into_iter().flatten().collect();
        // One element has one path, which is filled before it is stroked.
        if !matches!(coats[..], [Coat::Plain("fill", _), Coat::Plain(..)] | [Coat::Plain(..)]) || self.packs {
            let mut own = Layer::new();
            for coat in coats {
                let item = match coat {
                    Coat::Plain(kind, keys) => {
                        item_group(Affine::IDENTITY, 1.0, vec![typed(kind, keys).into(), path_item(&outline)])
                    }
                    Coat::Apart(item) => item,
                    Coat::Pattern(tiles) => {
                        if self.packs { &mut *layer } else { &mut own }.extend(layer::moved(tiles, matrix, bounds));
                        continue;
                    }
                };
                if self.packs {
                    let size = matrix.transform_rect_bbox(bounds).size().max_side();
                    let mut item =
                        if matrix == Affine::IDENTITY { item } else { item_group(matrix, size, vec![item.into()]) };
                    item.extend(object([(
                        "name",
                        Some(path.id()).filter(|id| !id.is_empty()).map(crate::import::literal).into(),
                    )]));
                    add_item(layer, item, || object([("type", "shape".into())]));
                } else {
                    add_item(&mut own, item, || drawing("shape", bounds, matrix));
                }
            }
            return layer.extend(self.named(own, path.id()));
        }
        let mut element = drawing("path", bounds, matrix);
        element.extend(
            coats.drain(..).flat_map(|coat| if let Coat::Plain(_, keys) = coat { keys } else { Object::new() }),
        );
        element.insert("d".into(), data(&outline, places(bounds.size().max_side())));
        layer.extend(self.named(vec![element], path.id()));
    }

    fn coat(
        &mut self,
        outline: &BezPath,
        (paint, opacity): (&Paint, usvg::Opacity),
        rule: FillRule,
        stroke: Option<&Stroke>,
        bounds: Rect,
    ) -> Option<Coat> {
        let opacity = Some(self.opacity(opacity)).filter(|opacity| *opacity > 0.0)?;
        let area = || stroke.map_or_else(|| outline.clone(), |stroke| widened(outline, stroke));
        let filling =
            |paint| object([("fill", paint), ("fill_rule", (rule == FillRule::EvenOdd).then_some("evenodd").into())]);
        let (paint, space) = match paint {
            Paint::Color(own) => (solid(*own, opacity), None),
            Paint::LinearGradient(own) => (gradient::linear(own, opacity, bounds, &mut self.import), None),
            Paint::RadialGradient(own) => gradient::radial(own, opacity, bounds, &mut self.import),
            Paint::Pattern(pattern) => {
                let (tiles, area) = (self.tiles(pattern, bounds), area());
                let d = data(&area, places(bounds.size().max_side()));
                let cut = match rule {
                    FillRule::NonZero => layer::under(tiles, "masks", json!([{ "d": d }])),
                    FillRule::EvenOdd => {
                        let mut stencil = typed("path", filling("#000".into()));
                        stencil.insert("d".into(), d);
                        self.through(tiles, vec![stencil], "alpha", false)
                    }
                };
                return Some(Coat::Pattern(layer::faded(cut, opacity)));
            }
        };
        self.room -= paint["stops"].as_array().map_or(0, Vec::len) as isize * 40;
        Some(match (space, stroke) {
            (None, None) => Coat::Plain("fill", filling(paint)),
            (None, Some(stroke)) => Coat::Plain("stroke", line_keys(stroke, paint)),
            // A gradient is round in the coordinates of its path, so the path goes into those in which this one is.
            (Some(space), _) => {
                let items = vec![typed("fill", filling(paint)).into(), path_item(&(space.inverse() * area()))];
                Coat::Apart(item_group(space, bounds.size().max_side(), items))
            }
        })
    }

    /// A pattern over `bounds`.
    fn tiles(&mut self, pattern: &Pattern, bounds: Rect) -> Layer {
        let (cell, space) = (rect(pattern.rect().to_rect()), affine(pattern.transform()));
        let (own, space) = (cell.size().to_rect(), space.pre_translate(cell.origin().to_vec2()));
        let content = self.children(pattern.root(), Affine::IDENTITY);
        // Figma fills a shape with a picture by a pattern of one tile.
        let needed = space.inverse().transform_rect_bbox(bounds);
        if own.inflate(own.width() * 1e-3, own.height() * 1e-3).contains_rect(needed) {
            return layer::moved(layer::isolated(content), space, own);
        }
        let mut keys = layer::boxed(own, space.then_translate(-bounds.origin().to_vec2()));
        keys.extend(object([("clip", true.into()), ("tile", true.into())]));
        vec![layer::group(layer::boxed(bounds, Affine::IDENTITY), vec![layer::group(keys, content)])]
    }
}

pub(super) fn solid(own: usvg::Color, opacity: f64) -> Json {
    let [r, g, b] = [own.red, own.green, own.blue].map(|part| f64::from(part) / 255.0);
    color([r, g, b, opacity])
}

/// An element with a box of its own, whose path keeps the coordinates that it has in the file.
fn drawing(kind: &str, bounds: Rect, matrix: Affine) -> Object {
    let mut element = typed(kind, layer::boxed(bounds, matrix));
    let view = [bounds.x0, bounds.y0, bounds.width(), bounds.height()];
    element
        .insert("view_box".into(), view.iter().map(|part| number(*part, places(bounds.size().max_side()))).collect());
    element
}

/// Adds an item to the shape at the top of a layer, if that is one like `new` makes, or else to a new one.
fn add_item(layer: &mut Layer, item: Object, new: impl Fn() -> Object) {
    let mut shape = new();
    let top = layer.last_mut().filter(|top| top.len() == shape.len() + 1 && top["type"] == "shape");
    match top.and_then(|top| top["items"].as_array_mut()).filter(|items| items.len() < PACK) {
        Some(items) => items.push(item.into()),
        None => {
            shape.insert("items".into(), json!([item]));
            layer.push(shape);
        }
    }
}
