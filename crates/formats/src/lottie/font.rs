//! A TrueType font made of the glyph outlines in a file, so that its text stays text. The tables are those of OpenType 1.9.

use std::collections::BTreeMap;

use document::Json;
use kurbo::{Affine, BezPath, PathEl, PathSeg, Point, Rect, Shape};

use super::property::{Clock, float};
use crate::import::items;

/// Font units in one em. The file's outlines have 100.
const EM: f64 = 4000.0;
/// Coordinates and the steps between them must fit 16 bits.
const REACH: f64 = 16_000.0;
/// The most glyphs in a font, and the most points in a glyph.
const MOST: usize = 30_000;

fn words(values: impl IntoIterator<Item = i32>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u16).to_be_bytes()).collect()
}

fn longs(values: impl IntoIterator<Item = usize>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u32).to_be_bytes()).collect()
}

/// All the paths in some shapes, in font units with y upwards.
fn outline(shapes: &Json, clock: Clock<'_>) -> BezPath {
    let own = |shape: &Json| {
        let path = clock.path(&shape["ks"], true);
        let path = BezPath::from_svg(path.as_str().unwrap_or_default()).unwrap_or_default();
        (Affine::scale_non_uniform(EM / 100.0, -EM / 100.0) * path).into_iter().chain(outline(&shape["it"], clock))
    };
    items(shapes).iter().flat_map(own).collect()
}

/// Each contour's points, with whether they are on the curve.
fn contours(path: &BezPath) -> Vec<Vec<(Point, bool)>> {
    let fitted = |point: Point| Point::new(point.x.clamp(-REACH, REACH), point.y.clamp(-REACH, REACH));
    let contour = |line: &[PathEl]| {
        let sides = kurbo::segments(line.iter().copied()).map(|side: PathSeg| side.to_cubic());
        let sides =
            sides.map(|side| kurbo::CubicBez::new(fitted(side.p0), fitted(side.p1), fitted(side.p2), fitted(side.p3)));
        let quads = sides.flat_map(|side| side.to_quads(1.0).collect::<Vec<_>>());
        quads.flat_map(|(_, _, quad)| [(fitted(quad.p0).round(), true), (fitted(quad.p1).round(), false)]).collect()
    };
    let lines = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    lines.map(contour).filter(|points: &Vec<_>| !points.is_empty()).collect()
}

fn corners(bounds: Rect) -> [i32; 4] {
    [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|edge| edge.clamp(-REACH, REACH) as i32)
}

/// One entry of the `glyf` table.
fn glyph(contours: &[Vec<(Point, bool)>], bounds: Rect) -> Vec<u8> {
    let points = contours.concat();
    if !(1..MOST).contains(&points.len()) {
        return Vec::new();
    }
    let ends = contours.iter().scan(-1, |end, contour| {
        *end += contour.len() as i32;
        Some(*end)
    });
    let steps = |axis: fn(Point) -> f64| {
        words(
            points
                .iter()
                .scan(0.0, |last, (point, _)| Some((axis(*point) - std::mem::replace(last, axis(*point))) as i32)),
        )
    };
    let head = words([contours.len() as i32].into_iter().chain(corners(bounds)).chain(ends).chain([0]));
    let flags = points.iter().map(|(_, is_on)| u8::from(*is_on)).collect();
    let mut bytes = [head, flags, steps(|point| point.x), steps(|point| point.y)].concat();
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

/// A font of some entries of `chars`, unless none is a single character. `ascent` is in ems.
pub(super) fn build(chars: &[&Json], ascent: f64, clock: Clock<'_>) -> Option<Vec<u8>> {
    let single = |entry: &Json| entry["ch"].as_str()?.parse::<char>().ok().filter(|letter| !letter.is_control());
    let letters: BTreeMap<_, _> = chars.iter().filter_map(|entry| Some((single(entry)?, *entry))).take(MOST).collect();
    // Glyph 0 stands for those that are missing, and is empty.
    let (mut glyf, mut loca, mut hmtx, mut all) = (Vec::new(), vec![0, 0], vec![0, 0], Rect::ZERO);
    for entry in letters.values() {
        let path = outline(&entry["data"]["shapes"], clock);
        let bounds = path.bounding_box().expand();
        glyf.extend(glyph(&contours(&path), bounds));
        loca.push(glyf.len());
        hmtx.extend([(float(&entry["w"]) * EM / 100.0).round().clamp(0.0, 2.0 * REACH) as i32, corners(bounds)[0]]);
        all = all.union(bounds);
    }
    if glyf.is_empty() {
        return None;
    }
    let (count, em, above) = (letters.len() as i32 + 1, EM as i32, (ascent.clamp(0.1, 2.0) * EM) as i32);
    let ranges = letters.keys().zip(1..).flat_map(|(letter, glyph)| [*letter as usize, *letter as usize, glyph]);
    let cmap = longs([12, 12 << 16, 16 + 12 * letters.len(), 0, letters.len()].into_iter().chain(ranges));
    let head = [1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, em].into_iter().chain([0; 8]).chain(corners(all));
    let hhea = [1, 0, above, -em / 4, 0, em, 0, 0, em, 1].into_iter().chain([0; 7]).chain([count]);
    let maxp = [1, 0, count, MOST as i32, MOST as i32, 0, 0, 1].into_iter().chain([0; 8]);
    // The only name is the family's, "G".
    let name = [0, 1, 18, 3, 1, 0x409, 1, 2, 0, 'G' as i32];
    let tables = [
        (b"cmap", [words([0, 1, 3, 10]), cmap].concat()),
        (b"glyf", glyf),
        (b"head", words(head.chain([0, 8, 2, 1, 0]))),
        (b"hhea", words(hhea)),
        (b"hmtx", words(hmtx)),
        (b"loca", longs(loca)),
        (b"maxp", words(maxp)),
        (b"name", words(name)),
    ];
    let (mut directory, mut body) = (words([1, 0, 8, 128, 3, 0]), Vec::new());
    for (tag, mut table) in tables {
        let length = table.len();
        table.resize(length.next_multiple_of(4), 0);
        let sum = table.as_chunks().0.iter().fold(0u32, |sum, long| sum.wrapping_add(u32::from_be_bytes(*long)));
        directory.extend([tag.to_vec(), longs([sum as usize, 12 + 16 * 8 + body.len(), length])].concat());
        body.extend(table);
    }
    Some([directory, body].concat())
}
