//! Few keyframes for many samples: each runs as far as one timing curve can follow them.

use document::value::Easing;
use kurbo::Point;

use super::curve::{Key, Way, distance};

type Sample = (f64, Vec<f64>);

/// A change this many times larger than those beside it is a cut, which must not slide between frames.
const CUT: f64 = 4.0;
/// How many samples a timing curve is searched by. All of them then check it.
const PROBES: usize = 24;

/// Keys that pass within `tolerance` of each sample. Samples that differ in length, or lie more than a frame apart, are
/// not joined.
pub(crate) fn keys(samples: &[Sample], tolerance: f64) -> Vec<Key> {
    let steps: Vec<_> = samples.windows(2).map(|pair| distance(&pair[0].1, &pair[1].1)).collect();
    let is_still = |at: usize| steps[at] <= tolerance * 1e-6;
    let is_cut = |at: usize| {
        let beside = [at.wrapping_sub(1), at + 1].map(|at| steps.get(at).copied().unwrap_or_default());
        samples[at + 1].0 - samples[at].0 > 1.5
            || steps[at].is_infinite()
            || steps[at] > CUT * beside[0].max(beside[1]).max(tolerance * 2.5)
    };
    let mut keys: Vec<Key> = Vec::new();
    let mut push = |at: usize, way| {
        let (frame, value) = samples[at].clone();
        let holds = |last: &Key| last.way == Way::Hold && distance(&last.value, &value) <= tolerance * 0.1;
        if way != Way::Hold || !keys.last().is_some_and(holds) {
            keys.push(Key { frame, value, way });
        }
    };
    let (mut from, mut end) = (0, 0);
    while from < steps.len() {
        if from >= end {
            end = (from..steps.len()).find(|at| is_still(*at) || is_cut(*at)).unwrap_or(steps.len());
        }
        let (length, way) = if end == from { (1, Way::Hold) } else { longest(&samples[from..=end], tolerance) };
        push(from, way);
        from += length;
    }
    push(from, Way::Hold);
    keys
}

/// The sample a frame after the last, if they end in a steady move.
pub(super) fn next(samples: &[Sample]) -> Option<Sample> {
    let [(_, a), (_, b), (frame, c)] = samples.last_chunk()?;
    let is_steady = (0.5..2.0).contains(&(distance(b, c) / distance(a, b)));
    is_steady.then(|| (frame + 1.0, a.iter().zip(b).zip(c).map(|((a, b), c)| a + 3.0 * (c - b)).collect()))
}

/// How many steps from the first sample one key can cover, and how.
fn longest(samples: &[Sample], tolerance: f64) -> (usize, Way) {
    // An even move that starts or stops between frames is best left even, with a step of its own at that end.
    let is_even = |part: &[Sample]| part.len() > 4 && even(part, tolerance);
    let last = samples.len() - 1;
    if !even(samples, tolerance) && is_even(&samples[1..last.max(1)]) {
        return (if is_even(&samples[..last]) { last - 1 } else { 1 }, Way::LINEAR);
    }
    let (mut best, mut failed) = ((1, Way::LINEAR), samples.len());
    let mut length = samples.len() - 1;
    while best.0 + 1 < failed {
        match segment(&samples[..=length], tolerance) {
            Some(way) => best = (length, way),
            None => failed = length,
        }
        length = (best.0 * 4).min(best.0.midpoint(failed));
    }
    best
}

/// How far a value is from where `u` of the way from `from` to `to` leads.
fn miss(from: &[f64], to: &[f64], value: &[f64], u: f64) -> f64 {
    let misses = from.iter().zip(to).zip(value).map(|((from, to), value)| (from + (to - from) * u - value).abs());
    misses.fold(0.0, f64::max)
}

/// The share of the way from `from` to `to` that a value is at, unless it lies off that line.
pub(super) fn progress(from: &[f64], to: &[f64], value: &[f64], tolerance: f64) -> Option<f64> {
    let ways = from.iter().zip(to).zip(value).map(|((from, to), value)| (to - from, value - from));
    let (along, span) = ways.fold((0.0, 1e-30), |(along, span), (way, own)| (along + way * own, span + way * way));
    Some(along / span).filter(|u| miss(from, to, value, *u) <= tolerance)
}

/// Whether some samples go in a straight line at one speed.
fn even(samples: &[Sample], tolerance: f64) -> bool {
    let ((start, from), (end, to)) = (&samples[0], &samples[samples.len() - 1]);
    samples.iter().all(|(frame, value)| miss(from, to, value, (frame - start) / (end - start)) <= tolerance)
}

fn segment(samples: &[Sample], tolerance: f64) -> Option<Way> {
    if even(samples, tolerance) {
        return Some(Way::LINEAR);
    }
    let ((start, from), (end, to)) = (&samples[0], &samples[samples.len() - 1]);
    let reach = distance(from, to);
    // Each sample's share of the time, and of the way.
    let shares =
        |(frame, value): &Sample| Some(((frame - start) / (end - start), progress(from, to, value, tolerance)?));
    let points: Vec<_> = samples.iter().map(shares).collect::<Option<_>>()?;
    let follows = |easing: Easing| {
        points.iter().zip(samples).all(|((time, _), (_, value))| miss(from, to, value, easing.at(*time)) <= tolerance)
    };
    let count = PROBES.min(points.len());
    let probes: Vec<_> = (0..count).map(|probe| points[probe * (points.len() - 1) / (count - 1)]).collect();
    let curve = search(&probes, tolerance / reach / 4.0);
    // Players show the moments between frames too, where a curve through few points can run wild.
    let is_tame = || {
        (1..points.len()).all(|at| {
            let [(before, a), (after, b)] = [points[at - 1], points[at]];
            let near = &points[at.saturating_sub(2)..(at + 2).min(points.len())];
            let bend = near.windows(3).map(|three| (three[0].1 - 2.0 * three[1].1 + three[2].1).abs());
            let slack = bend.fold(0.0, f64::max) / 2.0 + tolerance / reach;
            (Easing::Bezier(curve).at(before.midpoint(after)) - a.midpoint(b)).abs() <= slack
        })
    };
    (follows(Easing::Bezier(curve)) && is_tame()).then_some(Way::Ease(curve, None))
}

/// The timing curve that is most like a function from 0 to 1.
pub(super) fn nearest_ease(easing: impl Fn(f64) -> f64) -> [f64; 4] {
    let times = (0..=PROBES).map(|probe| probe as f64 / PROBES as f64);
    search(&times.map(|time| (time, easing(time))).collect::<Vec<_>>(), 1e-5)
}

/// The timing curve nearest to some points, or the first found that misses them by less than `enough`.
fn search(points: &[(f64, f64)], enough: f64) -> [f64; 4] {
    let is_done = |(error, _): &(f64, [f64; 4])| (error / points.len() as f64).sqrt() < enough;
    let at = |place: Point| heights(points, place.x, place.y);
    // With handles at the thirds, the curve is any cubic polynomial.
    let mut best = vec![at(Point::new(1.0 / 3.0, 2.0 / 3.0))];
    if !is_done(&best[0]) {
        let grid = [0.05, 0.25, 0.5, 0.75, 0.95];
        best.extend(grid.iter().flat_map(|x1| grid.map(|x2| at(Point::new(*x1, x2)))));
        best.sort_by(|a, b| a.0.total_cmp(&b.0));
        let start = Point::new(best[0].1[0], best[0].1[2]);
        let inward = |x: f64| 0.08f64.copysign(0.5 - x);
        best = vec![best[0], at(start + (inward(start.x), 0.0)), at(start + (0.0, inward(start.y)))];
    }
    // Nelder and Mead's triangle follows the narrow valleys that this error has.
    for _ in 0..70 {
        best.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [a, b, c] = best[..] else { break };
        let [first, second, worst] = [a, b, c].map(|(_, [x1, _, x2, _])| Point::new(x1, x2));
        if is_done(&a) || first.distance(worst) + first.distance(second) < 2e-4 {
            break;
        }
        let along = |share: f64| at(worst.lerp(first.midpoint(second), share));
        best[2] = match along(2.0) {
            mirrored if mirrored.0 < a.0 => Some(along(3.0)).filter(|far| far.0 < mirrored.0).unwrap_or(mirrored),
            mirrored if mirrored.0 < b.0 => mirrored,
            _ => Some(along(0.5)).filter(|near| near.0 < c.0).unwrap_or_else(|| {
                best[1] = at(first.midpoint(second));
                at(first.midpoint(worst))
            }),
        };
    }
    best[0].1.map(|part| (part * 1e4).round() / 1e4)
}

/// Given where the handles lie in time, their heights are a linear least-squares problem. Returns its error too.
fn heights(points: &[(f64, f64)], x1: f64, x2: f64) -> (f64, [f64; 4]) {
    // Players solve a curve poorly where it stands upright.
    let (x1, x2) = (x1.clamp(0.02, 0.98), x2.clamp(0.02, 0.98));
    let weights = |s: f64| [3.0 * s * (1.0 - s) * (1.0 - s), 3.0 * s * s * (1.0 - s), s * s * s];
    let row = |&(time, u): &(f64, f64)| {
        let cubic = [-time, 3.0 * x1, 3.0 * x2 - 6.0 * x1, 1.0 + 3.0 * (x1 - x2)];
        let (mut low, mut high, mut s) = (0.0, 1.0, time);
        for _ in 0..20 {
            let off = cubic[0] + s * (cubic[1] + s * (cubic[2] + s * cubic[3]));
            if off.abs() < 1e-7 {
                break;
            }
            *if off < 0.0 { &mut low } else { &mut high } = s;
            let newton = s - off / (cubic[1] + s * (2.0 * cubic[2] + s * 3.0 * cubic[3]));
            s = if (low..=high).contains(&newton) { newton } else { f64::midpoint(low, high) };
        }
        let [a, b, c] = weights(s);
        [a, b, u - c]
    };
    let rows: Vec<_> = points.iter().map(row).collect();
    let sum = |a: usize, b: usize| rows.iter().map(|row| row[a] * row[b]).sum::<f64>();
    // A faint pull towards a straight line settles what too few points leave open.
    const PULL: f64 = 1e-9;
    let (aa, ab, bb, at, bt) =
        (sum(0, 0) + PULL, sum(0, 1), sum(1, 1) + PULL, sum(0, 2) + PULL * x1, sum(1, 2) + PULL * x2);
    let [y1, y2] = [at * bb - bt * ab, bt * aa - at * ab].map(|part| (part / (aa * bb - ab * ab)).clamp(-4.0, 5.0));
    (rows.iter().map(|[a, b, target]| (a * y1 + b * y2 - target).powi(2)).sum(), [x1, y1, x2, y2])
}
