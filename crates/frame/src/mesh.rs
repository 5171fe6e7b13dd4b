//! Where the parts of a warped picture go.

use kurbo::{Point, Rect, Vec2};

use crate::Hasher;

/// Stands for the bounds of what reaches behind the eye.
const EVERYWHERE: Rect = Rect::new(-1e6, -1e6, 1e6, 1e6);

/// One corner of a mesh.
#[derive(Debug, Clone, Copy)]
pub struct Vertex {
    /// A point of the picture.
    pub from: Point,
    /// Where it goes: x and y, each multiplied by the depth, and then the depth. Behind the eye that is below 0.
    pub to: [f64; 3],
}

impl Vertex {
    /// Where it is seen, unless it is behind the eye.
    pub fn seen(&self) -> Option<Point> {
        let [x, y, depth] = self.to;
        (depth > 1e-6).then(|| Point::new(x / depth, y / depth))
    }
}

/// A grid of flat pieces, each seen in perspective.
#[derive(Debug)]
pub struct Mesh {
    /// How many vertices each row has. Two or more.
    pub columns: usize,
    /// Row after row.
    pub vertices: Vec<Vertex>,
    /// The part of the picture that is used.
    pub source: Rect,
    /// Whether that part repeats without end.
    pub repeats: bool,
}

impl Mesh {
    /// Each piece: its top left, top right, bottom left and bottom right.
    pub fn cells(&self) -> impl Iterator<Item = [Vertex; 4]> {
        let corners = (0..self.vertices.len() - self.columns).filter(|at| (at + 1) % self.columns != 0);
        corners.map(|at| [at, at + 1, at + self.columns, at + self.columns + 1].map(|at| self.vertices[at]))
    }

    /// The most that it enlarges the picture, across and down.
    pub fn zoom(&self) -> Vec2 {
        let stretch = |a: Vertex, b: Vertex| Some(a.seen()?.distance(b.seen()?) / a.from.distance(b.from));
        let most = |a: Option<f64>, b: Option<f64>| a.zip(b).map_or(1.0, |(a, b)| a.max(b));
        self.cells().fold(Vec2::ZERO, |zoom, [a, b, c, d]| {
            Vec2::new(zoom.x.max(most(stretch(a, b), stretch(c, d))), zoom.y.max(most(stretch(a, c), stretch(b, d))))
        })
    }

    pub(crate) fn bounds(&self) -> Rect {
        let around = |vertex: &Vertex| vertex.seen().map_or(EVERYWHERE, |point| Rect::from_points(point, point));
        self.vertices.iter().map(around).reduce(|a, b| a.union(b)).unwrap_or_default().intersect(EVERYWHERE)
    }

    pub(crate) fn hash_into<'h>(&self, hasher: &'h mut Hasher) -> &'h mut Hasher {
        hasher.rect(self.source).tag(self.repeats.into()).numbers(&[self.columns as f64]);
        self.vertices
            .iter()
            .fold(hasher, |hasher, vertex| hasher.numbers(&[vertex.from.x, vertex.from.y]).numbers(&vertex.to))
    }
}
