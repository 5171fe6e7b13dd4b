//! The backgrounds of lines of text.

use frame::Op;
use kurbo::{BezPath, Rect};

use super::{
    brush, paths,
    text::{INSIDE, Levels, Pen},
};
use crate::{layout::Subject, pose::Pose};

/// A plate moves with its line, and shows as soon as any word or letter on it does.
pub(super) fn draw(subject: &Subject<'_>, pen: &Pen<'_>, levels: &Levels) -> Vec<Op> {
    let block = &pen.setting.block;
    let Some(keys) = &pen.setting.words.paragraph.line_background else { return Vec::new() };
    let whole = block.plates.iter().copied().reduce(|a, b| a.union(b)).unwrap_or_default();
    let brush = brush::brush(&keys.fill, &subject.clock, whole, block.font_size);
    let radius = keys.border_radius.resolve(block.font_size, block.font_size).max(0.0);

    let pose = |line: usize| {
        levels.iter().filter(|_| !keys.still).fold(Pose::REST, |mut pose, (level, poses)| {
            let on_line = block.parts(*level).iter().zip(poses).filter(|(part, _)| part.within[1] == line);
            let shown = on_line.map(|(_, own)| if own.is_hidden() { 0.0 } else { own.opacity }).fold(0.0, f64::max);
            if *level == 1 {
                pose = poses[line]
            } else {
                pose.opacity *= shown
            }
            pose
        })
    };
    let plates: Vec<_> = evened(&block.plates, keys.even.0 * whole.width())
        .into_iter()
        .zip((0..block.parts(1).len()).map(pose))
        .collect();
    let joined = |(a, above): &(Rect, Pose), (b, below): &(Rect, Pose)| {
        [above, below] == [&Pose::REST; 2] && a.y1 >= b.y0 && a.x0 < b.x1 && b.x0 < a.x1
    };
    let groups = plates.chunk_by(joined).flat_map(|group| {
        let (rect, pose) = group[0];
        let path = paths::round_corners(&outline(&group.iter().map(|(rect, _)| *rect).collect::<Vec<_>>()), radius);
        let posed = pen.matrix * pose.transform(rect, rect.center());
        pose.finish(
            Vec::from_iter(Op::vector(path.into(), posed, INSIDE, brush.clone())),
            rect,
            [pen.matrix, posed],
            0.0,
        )
    });
    groups.collect()
}

/// Moves out each edge that is nearly in line with its neighbour's.
fn evened(plates: &[Rect], tolerance: f64) -> Vec<Rect> {
    let mut plates = plates.to_vec();
    for run in plates.chunk_by_mut(|a, b| (a.x0 - b.x0).abs() <= tolerance) {
        let edge = run.iter().map(|plate| plate.x0).fold(f64::MAX, f64::min);
        run.iter_mut().for_each(|plate| plate.x0 = edge);
    }
    for run in plates.chunk_by_mut(|a, b| (a.x1 - b.x1).abs() <= tolerance) {
        let edge = run.iter().map(|plate| plate.x1).fold(f64::MIN, f64::max);
        run.iter_mut().for_each(|plate| plate.x1 = edge);
    }
    plates
}

/// The line around plates that each touch the next: down their right sides, and up their left.
fn outline(plates: &[Rect]) -> BezPath {
    let side = |edge: fn(&Rect) -> f64, outwards: f64| {
        let mut points = vec![(edge(&plates[0]), plates[0].y0)];
        for pair in plates.windows(2).filter(|pair| edge(&pair[0]) != edge(&pair[1])) {
            // The wider of two keeps all its height.
            let y = if (edge(&pair[0]) - edge(&pair[1])) * outwards > 0.0 { pair[0].y1 } else { pair[1].y0 };
            let y = y.max(points[points.len() - 1].1);
            points.extend([(edge(&pair[0]), y), (edge(&pair[1]), y)]);
        }
        points.extend(plates.last().map(|last| (edge(last), last.y1)));
        points
    };
    let (right, mut path) = (side(|plate| plate.x1, 1.0), BezPath::new());
    path.move_to(right[0]);
    right[1..].iter().chain(side(|plate| plate.x0, -1.0).iter().rev()).for_each(|point| path.line_to(*point));
    path.close_path();
    path
}
