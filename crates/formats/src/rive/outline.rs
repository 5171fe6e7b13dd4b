//! The curves of a path at a step, with its corners rounded and its skin on its bones.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::{Affine, BezPath, Point, Rect, Vec2};

use super::{
    keys::{Property, bone, kind, path, vertex},
    stage::Stage,
};

pub(super) const PATHS: [u32; 6] =
    [kind::POINTS, kind::RECTANGLE, kind::ELLIPSE, kind::TRIANGLE, kind::POLYGON, kind::STAR];
const VERTICES: [u32; 4] = [kind::STRAIGHT, kind::DETACHED, kind::ASYMMETRIC, kind::MIRRORED];
/// The length of the handles of a quarter circle, in radii.
const ROUND: f64 = 0.552_284_75;
/// The most points of a star.
const POINTS: f64 = 2000.0;

#[derive(Clone, Copy)]
struct Vertex {
    at: Point,
    handles: Option<[Point; 2]>,
    /// A corner that is ever rounded always has its curve, so that the path keeps its count of them.
    radius: Option<f64>,
}

/// One unbroken line: its start, and three points for each curve. A straight one has its handles at the thirds.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) points: Vec<Point>,
    pub(super) is_closed: bool,
}

impl Outline {
    /// Adds it to a list of numbers that blends as its shape does.
    pub(super) fn write(&self, numbers: &mut Vec<f64>) {
        numbers.extend([self.points.len() as f64, self.is_closed.into()]);
        numbers.extend(self.points.iter().flat_map(|point| [point.x, point.y]));
    }

    /// The path of all that were written to a list.
    pub(super) fn read(mut numbers: &[f64]) -> BezPath {
        let mut path = BezPath::new();
        while let [count, is_closed, rest @ ..] = numbers {
            let (own, rest) = rest.split_at((*count as usize * 2).min(rest.len()));
            let points = own.as_chunks().0.iter().map(|[x, y]| Point::new(*x, *y)).collect();
            path.extend(Self { points, is_closed: *is_closed != 0.0 }.path());
            numbers = rest;
        }
        path
    }

    pub(super) fn path(&self) -> BezPath {
        let mut path = BezPath::new();
        let Some((mut from, rest)) = self.points.split_first() else { return path };
        path.move_to(*from);
        for [first, second, to] in rest.as_chunks().0 {
            let is_at = |handle: &Point, share| handle.distance(from.lerp(*to, share)) < 1e-6;
            if is_at(first, 1.0 / 3.0) && is_at(second, 2.0 / 3.0) {
                path.line_to(*to)
            } else {
                path.curve_to(*first, *second, *to)
            }
            from = to;
        }
        if self.is_closed {
            path.close_path();
        }
        path
    }
}

/// The curve that takes the place of a corner. A radius below nought scoops it out.
fn corner(before: Point, at: Point, after: Point, radius: f64) -> [Point; 4] {
    let (back, on) = (before - at, after - at);
    let size = radius.abs().min(back.length() / 2.0).min(on.length() / 2.0);
    if size <= 0.0 {
        return [at; 4];
    }
    let (back, on) = (back.normalize(), on.normalize());
    let angle = back.cross(on).atan2(back.dot(on)).abs();
    let stretch = if angle < FRAC_PI_2 { 1.0 + angle.cos() } else { 2.0 - angle.sin() };
    let handle = size * (4.0 / 3.0 * (angle / 4.0).tan() * stretch).min(1.0);
    let [start, end] = [back, on].map(|way| at + way * size);
    let handles = [start - back * handle, end - on * handle];
    let [first, second] =
        if radius < 0.0 { handles.map(|handle| Affine::reflect(start, end - start) * handle) } else { handles };
    if first.is_finite() { [start, first, second, end] } else { [start, start, end, end] }
}

fn joined(vertices: &[Vertex], is_closed: bool) -> Outline {
    let (count, mut outline) = (vertices.len(), Outline { points: Vec::new(), is_closed });
    if count < 2 {
        return outline;
    }
    let handle = |vertex: &Vertex, side: usize| vertex.handles.map_or(vertex.at, |handles| handles[side]);
    for index in 0..count + usize::from(is_closed) {
        let [before, own, after] = [count - 1, 0, 1].map(|shift| &vertices[(index + shift) % count]);
        let curve = own.radius.map(|radius| corner(handle(before, 1), own.at, handle(after, 0), radius));
        let to = curve.map_or(own.at, |curve| curve[0]);
        if let Some(from) = outline.points.last().copied() {
            outline.points.extend(match (before.handles, own.handles) {
                (None, None) => [from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0)],
                (first, second) => [first.map_or(from, |handles| handles[1]), second.map_or(to, |handles| handles[0])],
            });
        }
        outline.points.push(to);
        outline.points.extend(curve.iter().filter(|_| index < count).flat_map(|curve| &curve[1..]));
    }
    outline
}

impl Stage<'_> {
    /// The paths of a shape, or a path itself.
    pub(super) fn paths(&self, object: usize) -> Vec<usize> {
        let mut paths = self.within(object, &PATHS);
        let owner = |path: usize| self.lineage(path).find(|own| *own == object || self.kind(*own) == kind::SHAPE);
        paths.retain(
            |path| if self.kind(object) == kind::SHAPE { owner(*path) == Some(object) } else { *path == object },
        );
        paths
    }

    pub(super) fn is_drawn(&self, path: usize, step: usize) -> bool {
        self.get(path, path::FLAGS, step) as u8 & 1 == 0 && self.is_chosen(path, step)
    }

    pub(super) fn skin(&self, path: usize) -> Option<usize> {
        self.parts(path, &[kind::SKIN]).next()
    }

    /// All that the paths within an object depend on, besides what holds it.
    pub(super) fn sources(&self, object: usize) -> Vec<usize> {
        let mut all = self.subtree(object);
        let bones = all
            .iter()
            .filter(|own| self.kind(**own) == kind::TENDON)
            .filter_map(|tendon| self.link(*tendon, bone::OF_TENDON, 0));
        all.extend(bones.flat_map(|bone| self.lineage(bone)).collect::<Vec<_>>());
        all
    }

    /// The box of a path that is given by its size.
    pub(super) fn extent(&self, path: usize, step: usize) -> Rect {
        let [width, height, x, y] =
            [path::WIDTH, path::HEIGHT, path::ORIGIN_X, path::ORIGIN_Y].map(|part| self.get(path, part, step));
        Rect::new(-x * width, -y * height, (1.0 - x) * width, (1.0 - y) * height)
    }

    /// The properties that round a rectangle, clockwise from its top left.
    pub(super) fn corners(&self, path: usize) -> [Property; 4] {
        match self.is(path, path::SAME_CORNERS, 0) {
            true => [path::TOP_LEFT; 4],
            false => [path::TOP_LEFT, path::TOP_RIGHT, path::BOTTOM_RIGHT, path::BOTTOM_LEFT],
        }
    }

    /// `own` carries the path's coordinates to those that are wanted, and `world` the artboard's, which a skin is in.
    pub(super) fn outline(&self, path: usize, own: Affine, world: Affine, step: usize) -> Outline {
        let (area, kind) = (self.extent(path, step), self.kind(path));
        let straight = |at: Point, object, radius| {
            let size = self.get(object, radius, step);
            Vertex { at, handles: None, radius: (size != 0.0 || self.varies(object, radius)).then_some(size) }
        };
        let on_ellipse = |turns: f64, share: f64| {
            let way = Vec2::from_angle(turns * TAU - FRAC_PI_2) * share / 2.0;
            area.center() + Vec2::new(way.x * area.width(), way.y * area.height())
        };
        let Rect { x0, y0, x1, y1 } = area;
        let vertices: Vec<_> = match kind {
            kind::RECTANGLE => {
                let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].into_iter().zip(self.corners(path));
                corners.map(|(at, radius)| straight(at.into(), path, radius)).collect()
            }
            kind::TRIANGLE => {
                [(area.center().x, y0), (x1, y1), (x0, y1)].map(|at| straight(at.into(), path, path::CORNER)).into()
            }
            kind::ELLIPSE => {
                let quarter = |turns: f64| {
                    let (at, way) = (on_ellipse(turns, 1.0), on_ellipse(turns + 0.25, ROUND) - area.center());
                    Vertex { at, handles: Some([at - way, at + way]), radius: None }
                };
                [0.0, 0.25, 0.5, 0.75].map(quarter).into()
            }
            kind::POLYGON | kind::STAR => {
                let count =
                    self.get(path, path::POINTS, step).min(POINTS) as u32 * if kind == kind::STAR { 2 } else { 1 };
                let share =
                    |index| if kind == kind::STAR && index % 2 == 1 { self.get(path, path::DENT, step) } else { 1.0 };
                (0..count)
                    .map(|index| {
                        straight(on_ellipse(f64::from(index) / f64::from(count), share(index)), path, path::CORNER)
                    })
                    .collect()
            }
            _ => {
                let bones = self.skin(path).map(|skin| self.bones(skin, step));
                let vertex = |object| {
                    let [before, at, after] = self.vertex(object, bones.as_deref(), step);
                    let curved = Vertex { at, handles: Some([before, after]), radius: None };
                    if self.kind(object) == kind::STRAIGHT { straight(at, object, vertex::RADIUS) } else { curved }
                };
                self.parts(path, &VERTICES).map(vertex).collect()
            }
        };
        let mut outline = joined(&vertices, kind != kind::POINTS || self.is(path, path::CLOSED, step));
        let matrix = if self.skin(path).is_some() { world } else { own };
        outline.points.iter_mut().for_each(|point| *point = matrix * *point);
        outline
    }

    /// Where each of a skin's tendons carries the path. The first is for what is tied to none.
    fn bones(&self, skin: usize, step: usize) -> Vec<Affine> {
        let matrix = |object, Property(first, _)| {
            let cells = [(0, 1.0), (2, 0.0), (1, 0.0), (3, 1.0), (4, 0.0), (5, 0.0)];
            Affine::new(cells.map(|(place, usual)| self.get(object, Property(first + place, usual), 0)))
        };
        let moved = self.parts(skin, &[kind::TENDON]).take(u8::MAX.into()).map(|tendon| {
            let bone = self.link(tendon, bone::OF_TENDON, 0).unwrap_or_default();
            self.world(bone, step) * matrix(tendon, bone::TENDON_MATRIX).inverse()
        });
        std::iter::once(Affine::IDENTITY).chain(moved).map(|moved| moved * matrix(skin, bone::SKIN_MATRIX)).collect()
    }

    /// A vertex between its handles.
    fn vertex(&self, object: usize, bones: Option<&[Affine]>, step: usize) -> [Point; 3] {
        let get = |property| self.get(object, property, step);
        let (at, arm) =
            (Point::new(get(vertex::X), get(vertex::Y)), |angle, length| Vec2::from_angle(get(angle)) * get(length));
        let [before, after] = match self.kind(object) {
            kind::MIRRORED => [-1.0, 1.0].map(|way| arm(vertex::MIRRORED_ANGLE, vertex::MIRRORED_LENGTH) * way),
            kind::ASYMMETRIC => [-arm(vertex::ANGLE, vertex::IN_LENGTH), arm(vertex::ANGLE, vertex::OUT_LENGTH)],
            kind::DETACHED => [
                arm(vertex::FREE_IN_ANGLE, vertex::FREE_IN_LENGTH),
                arm(vertex::FREE_OUT_ANGLE, vertex::FREE_OUT_LENGTH),
            ],
            _ => [Vec2::ZERO; 2],
        };
        let points = [at + before, at, at + after];
        let Some((bones, weight)) = bones.zip(self.parts(object, &[kind::WEIGHT, kind::CUBIC_WEIGHT]).next()) else {
            return points;
        };
        let ties = [
            (vertex::IN_WEIGHTS, vertex::IN_TENDONS),
            (vertex::WEIGHTS, vertex::TENDONS),
            (vertex::OUT_WEIGHTS, vertex::OUT_TENDONS),
        ];
        std::array::from_fn(|part| {
            // Each byte is one of up to four tendons, or its share.
            let [shares, tendons] =
                [ties[part].0, ties[part].1].map(|property| (self.get(weight, property, 0) as u32).to_le_bytes());
            let pulls = shares.into_iter().zip(tendons).filter(|(share, _)| *share > 0);
            let pull = |(share, tendon): (u8, u8)| {
                Some((*bones.get(usize::from(tendon))? * points[part]).to_vec2() * f64::from(share) / 255.0)
            };
            pulls.filter_map(pull).sum::<Vec2>().to_point()
        })
    }
}
