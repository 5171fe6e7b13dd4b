//! Elements that are turned in space, bent or tiled.

use document::model::Backface;
use frame::Op;
use kurbo::{Affine, Point, Vec2};

use super::{Drawer, Located, zoom};
use crate::warp;

/// A bent picture is cut into this many pieces each way.
const CELLS: usize = 32;

impl<'s> Drawer<'s> {
    pub(super) fn tiles(&mut self, located: &Located<'s>) -> Vec<Op> {
        let flat = Affine::scale(zoom(located.matrix));
        let tile = self.flat(&Located { matrix: flat, ..located.clone() });
        warp::tile(tile, flat.transform_rect_bbox(located.own_box()), located.matrix * flat.inverse(), located.around)
    }
}

pub(super) fn project(ops: Vec<Op>, located: &Located<'_>) -> Vec<Op> {
    let (subject, keys, size) = (&located.subject, &located.subject.node.projection, located.rect.size());
    let [x, y] = [&keys.rotation_x, &keys.rotation_y]
        .map(|degrees| degrees.as_ref().map_or(0.0, |degrees| degrees.get(&subject.clock) % 360.0));
    if keys.backface_visibility == Backface::Hidden && x.to_radians().cos() * y.to_radians().cos() < 0.0 {
        return Vec::new();
    }
    let rows: Option<Vec<Vec<Vec2>>> = keys.warp.as_ref().map(|grid| {
        let row =
            |row: &Vec<document::value::Point>| row.iter().map(|point| point.resolve(size, subject.style.em)).collect();
        grid.at(&subject.clock, |grid| grid.0.iter().map(row).collect())
    });
    let rows = rows.filter(|rows| !rows.is_empty());
    if rows.is_none() && (x, y) == (0.0, 0.0) {
        return ops;
    }
    let distance = keys
        .perspective
        .as_ref()
        .map_or(size.max_side() * warp::DISTANCE, |length| subject.length(length, size.max_side()));
    warp::warp(ops, located.matrix, if rows.is_some() { CELLS } else { 1 }, |at| {
        let bent = rows
            .as_ref()
            .map_or([at.x, at.y, 1.0], |rows| warp::bend(rows, Point::new(at.x / size.width, at.y / size.height)));
        warp::turn(bent, located.pivot, Vec2::new(x, y), distance)
    })
}
