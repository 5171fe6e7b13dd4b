//! Matrices, paths and colours, as a document writes them.

use std::fmt::Write;

use document::{Json, Object};
use kurbo::{Affine, BezPath, PathEl, Vec2};
use serde_json::json;

use crate::import::{number, object};

/// What a matrix does besides moving, in the order that a transform does it: scale, skew, rotation.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    pub(crate) scale: Vec2,
    /// In degrees, as is the rotation.
    pub(crate) skew: f64,
    pub(crate) rotation: f64,
}

impl Parts {
    pub(crate) fn of(matrix: Affine) -> Self {
        let ([a, b, c, d, ..], area) = (matrix.as_coeffs(), matrix.determinant());
        // A mirror image is not taken for a half turn and another mirror.
        let way = if area < 0.0 && a < 0.0 { -1.0 } else { 1.0 };
        let across = a.hypot(b) * way;
        if area == 0.0 {
            return Self { scale: Vec2::ZERO, skew: 0.0, rotation: 0.0 };
        }
        Self {
            scale: Vec2::new(across, area / across),
            skew: ((a * c + b * d) / area).atan().to_degrees(),
            rotation: (b * way).atan2(a * way).to_degrees(),
        }
    }

    /// The keys of those that do anything.
    pub(crate) fn keys(self) -> Object {
        let unless = |value: Json, usual: Json| if value == usual { Json::Null } else { value };
        let [x, y] = [self.scale.x, self.scale.y].map(|factor| number(factor, places(factor.abs()) + 1));
        object([
            ("scale", if x == y { unless(x, 1.into()) } else { json!([x, y]) }),
            ("skew", unless(number(self.skew + 0.0, 4), 0.into())),
            ("rotation", unless(number(self.rotation + 0.0, 4), 0.into())),
        ])
    }
}

/// The decimal places that tell apart a hundred thousand steps across something of a size.
pub(crate) fn places(size: f64) -> i32 {
    (5.0 - size.log10().floor()).clamp(2.0, 12.0) as i32
}

pub(crate) fn pair(point: impl Into<(f64, f64)>, places: i32) -> Json {
    let (x, y) = point.into();
    json!([number(x, places), number(y, places)])
}

/// A path's `d`.
pub(crate) fn data(path: &BezPath, places: i32) -> Json {
    let (mut text, steps) = (String::new(), 10f64.powi(places));
    for element in path.elements() {
        let (letter, points) = match *element {
            PathEl::MoveTo(to) => ('M', &[to][..]),
            PathEl::LineTo(to) => ('L', &[to][..]),
            PathEl::QuadTo(handle, to) => ('Q', &[handle, to][..]),
            PathEl::CurveTo(first, second, to) => ('C', &[first, second, to][..]),
            PathEl::ClosePath => ('Z', &[][..]),
        };
        text.push(letter);
        for (index, part) in points.iter().flat_map(|point| [point.x, point.y]).enumerate() {
            // Adding nought takes the sign off a zero.
            _ = write!(text, "{}{}", if index > 0 { " " } else { "" }, (part * steps).round() / steps + 0.0);
        }
    }
    text.into()
}

/// Red, green, blue and alpha, each from 0 to 1.
pub(crate) fn color(parts: [f64; 4]) -> Json {
    let [r, g, b, a] = parts.map(|part| (part * 255.0).round() as u8);
    if a == 255 { format!("#{r:02x}{g:02x}{b:02x}") } else { format!("#{r:02x}{g:02x}{b:02x}{a:02x}") }.into()
}
