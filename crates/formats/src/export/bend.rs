//! Warps: a move or a tiling where that is all they are, and else made in the points of each path.

use std::{rc::Rc, sync::Arc};

use document::value::Lerp;
use frame::{Brush, Mesh, Style, Vertex};
use kurbo::{Affine, BezPath, ParamCurve, ParamCurveExtrema, PathEl, PathSeg, Point, Rect, Vec2};

use super::{
    Unfit, contour, gradient,
    lower::Lowering,
    paint::Coat,
    picture::Picture,
    shot::{Figure, Shot, What, Wrap},
};

/// A picture may be moved flat if none of it is then further than this many pixels from where it belongs.
const FLAT: f64 = 0.5;
/// A curve is cut up until each piece spans no more than this share of the mesh.
const PIECE: f64 = 0.12;

/// Where a mesh takes a point.
fn through(mesh: &Mesh, point: Point) -> Point {
    let (first, last) = (mesh.vertices[0].from, mesh.vertices[mesh.vertices.len() - 1].from);
    let cell = |at: f64, from: f64, to: f64, count: usize| {
        let place = (at - from) / (to - from) * (count - 1) as f64;
        let index = (place.max(0.0) as usize).min(count - 2);
        (index, place - index as f64)
    };
    let (column, u) = cell(point.x, first.x, last.x, mesh.columns);
    let (row, v) = cell(point.y, first.y, last.y, mesh.vertices.len() / mesh.columns);
    let corner = |down: usize, across: usize| mesh.vertices[(row + down) * mesh.columns + column + across].to;
    let [x, y, depth] = std::array::from_fn(|part| {
        let side = |down| Lerp::lerp(corner(down, 0)[part], corner(down, 1)[part], u);
        Lerp::lerp(side(0), side(1), v)
    });
    Vertex { from: point, to: [x, y, depth.max(0.02)] }.seen().unwrap_or_default()
}

/// The matrix that is most like a mesh within a box, and how far it is off at worst.
fn flattened(mesh: &Mesh, rect: Rect) -> (Affine, f64) {
    let (center, half) = (rect.center(), Vec2::new(rect.width().max(1e-3), rect.height().max(1e-3)) / 2.0);
    let slope = |way: Vec2| (through(mesh, center + way) - through(mesh, center - way)) / (2.0 * way.length());
    let (across, down) = (slope(Vec2::new(half.x, 0.0)), slope(Vec2::new(0.0, half.y)));
    let matrix = Affine::new([across.x, across.y, down.x, down.y, 0.0, 0.0])
        .pre_translate(-center.to_vec2())
        .then_translate(through(mesh, center).to_vec2());
    let probes =
        (0..25).map(|at| center + (half.x * (f64::from(at % 5) / 2.0 - 1.0), half.y * (f64::from(at / 5) / 2.0 - 1.0)));
    (matrix, probes.map(|probe| through(mesh, probe).distance(matrix * probe)).fold(0.0, f64::max))
}

pub(super) fn warped(lowering: &mut Lowering<'_>, shots: Vec<Shot>, mesh: &Mesh) -> Shot {
    let area = Rect::from_points(mesh.vertices[0].from, mesh.vertices[mesh.vertices.len() - 1].from).abs();
    if mesh.repeats {
        // Its mesh is an upright box of the result, wherever the tiles lie.
        let [a, b, c] = [0, 1, 2].map(|at| mesh.vertices[at]);
        let frame = |point: &dyn Fn(Vertex) -> Point| {
            let (across, down) = (point(b) - point(a), point(c) - point(a));
            Affine::new([across.x, across.y, down.x, down.y, point(a).x, point(a).y])
        };
        let inner = frame(&|vertex| vertex.from);
        let matrix = frame(&|vertex| vertex.seen().unwrap_or_default()) * inner.inverse();
        let bounds = inner.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        return Shot { bounds, ..Shot::new(What::Tiles(mesh.source, shots)) }.wrapped(Wrap::Move(matrix));
    }
    match flattened(mesh, area) {
        (matrix, ..1e-3) => Shot::list(shots).wrapped(Wrap::Move(matrix)),
        _ => Shot::new(What::List(2, Bender { lowering, mesh }.each(shots, Affine::IDENTITY))),
    }
}

struct Bender<'a, 's> {
    lowering: &'a mut Lowering<'s>,
    mesh: &'a Mesh,
}

impl Bender<'_, '_> {
    fn each(&mut self, shots: Vec<Shot>, matrix: Affine) -> Vec<Shot> {
        shots.into_iter().map(|shot| self.shot(shot, matrix)).collect()
    }

    /// `matrix` leads from around the shot to the mesh.
    fn shot(&mut self, shot: Shot, mut matrix: Affine) -> Shot {
        let (key, mut wraps) = (shot.key().0, Vec::new());
        for wrap in shot.wraps.into_iter().rev() {
            let local = flattened(self.mesh, matrix.transform_rect_bbox(shot.bounds)).0 * matrix;
            let zoom = local.determinant().abs().sqrt();
            let wrap = match wrap {
                Wrap::Move(own) => {
                    matrix *= own;
                    continue;
                }
                Wrap::Clip(path) => {
                    let near = contour::within(&(matrix * &*path), self.mesh.source);
                    Wrap::Clip(Rc::new(self.path(&near)))
                }
                Wrap::Matte(shots, mode) => Wrap::Matte(self.each(shots, matrix), mode),
                Wrap::Blur(sigma) => Wrap::Blur(sigma * zoom),
                Wrap::Shadow(offset, sigma, color) => {
                    Wrap::Shadow(local * offset.to_point() - local * Point::ZERO, sigma * zoom, color)
                }
                tint @ Wrap::Tint(..) => tint,
            };
            wraps.insert(0, wrap);
        }
        let what = match shot.what {
            What::Element(mut places, own, shots) => {
                places.truncate(1);
                (places[0].matrix, places[0].leads) = (Affine::IDENTITY, false);
                What::Element(places, Affine::IDENTITY, self.each(shots, matrix * own))
            }
            What::Body(local, _) if self.lowering.has_masks(local.node) => What::Unfit(Unfit::Bent),
            What::Body(_, shots) | What::List(_, shots) => What::List(key, self.each(shots, matrix)),
            What::Drawing(sketch) => {
                let shots = self.lowering.shots(&sketch.ops, None);
                What::List(key, self.each(shots, matrix))
            }
            What::Vector(figure, own, coat) => self.vector(&figure, matrix * own, coat),
            What::Picture(own) => match flattened(self.mesh, matrix.transform_rect_bbox(shot.bounds)) {
                (flat, ..FLAT) => What::Picture(Picture { matrix: flat * matrix * own.matrix, ..own }),
                _ => What::Unfit(Unfit::Bent),
            },
            What::Tiles(..) => What::Unfit(Unfit::Bent),
            What::Played(..) => What::Unfit(Unfit::Played),
            unfit @ What::Unfit(_) => unfit,
        };
        Shot { wraps, opacity: shot.opacity, blend: shot.blend, ..Shot::new(what) }
    }

    fn vector(&self, figure: &Figure, matrix: Affine, coat: Coat) -> What {
        let (area, rule) = gradient::area(&figure.path, &coat.style);
        let area = matrix * area;
        let (mut path, mut placed, mut brush) = (self.path(&area), Affine::IDENTITY, coat.brush.clone());
        // A gradient can only be moved flat.
        if let Some((gradient, own)) = coat.gradient() {
            placed = flattened(self.mesh, area.control_box()).0 * matrix;
            path.apply_affine(placed.inverse());
            brush = Brush::Gradient(Arc::new((gradient.clone(), *own)));
        }
        What::Vector(Figure::new(path, false, figure.family), placed, Coat { style: Style::Fill(rule), brush, ..coat })
    }

    fn path(&self, path: &BezPath) -> BezPath {
        let (mut bent, longest) = (BezPath::new(), self.mesh.source.size().max_side() * PIECE);
        for line in contour::lines(path) {
            bent.move_to(through(self.mesh, line[0].end_point().unwrap_or_default()));
            for segment in kurbo::segments(line.iter().copied()) {
                // Perspective keeps straight lines straight.
                if let (PathSeg::Line(side), 2) = (segment, self.mesh.columns) {
                    bent.line_to(through(self.mesh, side.p1));
                    continue;
                }
                let pieces = (segment.bounding_box().size().max_side() / longest).ceil().clamp(1.0, 16.0);
                for piece in (0..pieces as u8).map(f64::from) {
                    // The curve that passes through four of its points.
                    let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0]
                        .map(|third| through(self.mesh, segment.eval((piece + third / 3.0) / pieces)).to_vec2());
                    let handle = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| {
                        ((b * 18.0 - a * 5.0 - c * 9.0 + d * 2.0) / 6.0).to_point()
                    };
                    bent.curve_to(handle(a, b, c, d), handle(d, c, b, a), d.to_point());
                }
            }
            bent.push(PathEl::ClosePath);
        }
        bent
    }
}
