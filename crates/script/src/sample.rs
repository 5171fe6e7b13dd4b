//! Values worked out by the document's own rules: keyframes, times, easings, points and paths.

use document::{
    Diagnostic, Document, Inputs, Json, Object, Time,
    model::Node,
    value::{Animated, Clock, Easing, Length, Literal, Paint, PathData, Point},
};
use kurbo::{ParamCurve, ParamCurveArclen, Size, Vec2};
use peniko::Color;
use serde_json::json;

use crate::{Host, Result, excerpt::without, measure::tidy};

/// A key for each kind of value that can be sampled. A value is of the first kind that it can be read as.
const CARRIERS: [&str; 6] = ["x", "rotation", "translate", "scale", "overlay", "masks"];
/// The keys in which `50%` is a half, and not a length.
const FACTORS: [&str; 5] = ["opacity", "scale", "start", "end", "offset_distance"];

/// A value that is given to a stand-in element, to be read as any other would be.
pub(crate) struct Sample<'a> {
    pub(crate) document: &'a Document,
    pub(crate) value: Json,
    /// The key that it is of, if any.
    pub(crate) key: &'a str,
    /// When the stand-in starts, and how long it lasts.
    pub(crate) extent: [Time; 2],
}

/// A document's size and variables.
fn bare(document: &Document) -> Object {
    without(document.json(), &["elements", "components", "markers", "duration", "fonts", "when"])
}

pub(crate) fn frame_rate(document: &Document) -> f64 {
    document::read(&bare(document).into(), &Inputs::default()).0.fps.per_second()
}

impl Sample<'_> {
    fn stand_in(&self, key: &str) -> Json {
        let value = if key == "masks" { json!({ "d": self.value }) } else { self.value.clone() };
        json!({ "type": "group", "time": self.extent[0].seconds(), "duration": self.extent[1].seconds(), key: value })
    }

    /// Calls `read` on the stand-in, with the key that has the value.
    fn with<T>(&self, host: &mut dyn Host, read: impl Fn(&Node, &str, Clock<'_>) -> Result<T>) -> Result<T> {
        let holding = |mut root: Object, stand_in: Json| {
            let elements = root.entry("elements").or_insert_with(|| json!([]));
            elements.as_array_mut().into_iter().for_each(|elements| elements.push(stand_in.clone()));
            Document::from(root)
        };
        let mut faults = Vec::new();
        let is_factor = self.key.rsplit('.').next().is_some_and(|key| FACTORS.contains(&key));
        for key in CARRIERS.into_iter().filter(|key| !(is_factor && ["x", "translate"].contains(key))) {
            let alone = holding(bare(self.document), self.stand_in(key));
            let (composition, findings) = document::read(&alone, &Inputs::default());
            match (findings.into_iter().find(Diagnostic::is_structural), composition.nodes.last()) {
                (None, Some(node)) if node.moments.references.is_empty() => {
                    return read(node, key, Clock { duration: self.extent[1], ..Clock::default() });
                }
                (None, _) => {
                    // Its times may refer to anything in the document.
                    let whole = || holding(without(self.document.json(), &[]), self.stand_in(key));
                    let stage = host.stage(&alone).or_else(|_| host.stage(&whole()));
                    let stage = stage
                        .map_err(|fault| fault.findings.first().map_or(fault.message, |first| first.message.clone()))?;
                    let nodes = &stage.composition().nodes;
                    let node = nodes[0].children.last().copied().unwrap_or_default();
                    return read(&nodes[node], key, stage.timing(node).clock);
                }
                (Some(fault), _) => faults.push(fault),
            }
        }
        // A fault that it has whatever its kind is the one to tell.
        let shared = faults.first().filter(|first| faults.iter().all(|fault| fault.message == first.message));
        let usual = "only numbers, lengths, points, colours and paths can be blended, and only with their own kind";
        Err(shared.map_or(usual.to_owned(), |fault| fault.message.clone()).into())
    }

    /// The value at a time in the stand-in's clock.
    pub(crate) fn at(&self, host: &mut dyn Host, seconds: f64) -> Result<Json> {
        let now = Time::checked(seconds)?;
        self.with(host, |node, key, clock| {
            let (clock, transform) = (&Clock { now, ..clock }, &node.transform);
            let value = match key {
                "rotation" => transform.rotation.as_ref().map(|number| tidy(number.get(clock)).into()),
                "x" => node.placement.x.as_ref().map(|x| length(UNITS.map(|unit| x.at(clock, unit)))),
                "translate" => transform.translate.as_ref().map(|point| self::point(point, clock)),
                "scale" => transform.scale.as_ref().map(|scale| pair(scale.at(clock, |scale| scale.0))),
                "overlay" => node.look.overlay.as_ref().and_then(|paint| color(paint, clock)),
                _ => node.look.masks.first().map(|mask| mask.d.get(clock).0.to_svg().into()),
            };
            Ok(value.ok_or_else(|| "a gradient has no one value; ask for one of its keys".to_owned())?)
        })
    }

    /// The times of its keyframes, in seconds.
    pub(crate) fn times(&self, host: &mut dyn Host) -> Result<Json> {
        self.with(host, |node, _, clock| {
            let times = node.moments.orders.iter().flat_map(|(_, times)| times);
            Ok(times.map(|time| tidy(time.time(&clock).seconds())).collect())
        })
    }
}

const UNITS: [fn(&Length) -> f64; 3] = [|length| length.px, |length| length.share * 100.0, |length| length.em];

/// A length as it is written, from its amount of each of the `UNITS`.
fn length(amounts: [f64; 3]) -> Json {
    let terms: Vec<_> =
        amounts.map(tidy).into_iter().zip(["", "%", "em"]).filter(|(amount, _)| *amount != 0.0).collect();
    match terms[..] {
        [] | [(_, "")] => tidy(amounts[0]).into(),
        _ => terms.iter().map(|(amount, unit)| format!("{amount}{unit}")).collect::<Vec<_>>().join(" + ").into(),
    }
}

fn pair(vector: Vec2) -> Json {
    json!([tidy(vector.x), tidy(vector.y)])
}

fn point(point: &Animated<Point>, clock: &Clock<'_>) -> Json {
    let part = |unit: fn(&Length) -> f64| point.at(clock, |point| Vec2::new(unit(&point.x), unit(&point.y)));
    // The handles of a curved way are pixels, and bend no other unit.
    let [px, share, em] = [part(UNITS[0]), part(UNITS[1]) - part(|_| 0.0), part(UNITS[2]) - part(|_| 0.0)];
    json!([length([px.x, share.x, em.x]), length([px.y, share.y, em.y])])
}

fn color(paint: &Animated<Paint>, clock: &Clock<'_>) -> Option<Json> {
    let is_solid = std::cell::Cell::new(true);
    let color = paint.at(clock, |paint| match paint {
        Paint::Solid(color) => *color,
        Paint::Gradient(_) => {
            is_solid.set(false);
            Color::TRANSPARENT
        }
    });
    is_solid.get().then(|| hex(color).into())
}

/// `#rrggbb`, and the opacity if it is not full.
pub(crate) fn hex(color: Color) -> String {
    format!("{:x}", color.to_rgba8())
}

/// How far an easing has come at each of some shares of its time.
pub(crate) fn eased(easing: &Json, shares: &[f64]) -> Result<Json> {
    let easing = Easing::parse(easing, Size::ZERO)?;
    Ok(shares.iter().map(|share| easing.at(*share)).collect())
}

/// A point of a box, in pixels from its top left.
pub(crate) fn point_in(point: &Json, [width, height, font_size]: [f64; 3], canvas: Size) -> Result<Json> {
    Ok(pair(Point::parse(point, canvas)?.resolve(Size::new(width, height), font_size)))
}

/// A `PathPoint` of `js/api.d.ts` at each of some shares of a path's length. Past its ends it runs straight on.
pub(crate) fn along(d: &Json, shares: &[f64]) -> Result<Json> {
    const ACCURACY: f64 = 1e-4;
    let (mut total, mut segments) = (0.0, Vec::new());
    for segment in PathData::parse(d, Size::ZERO)?.0.segments() {
        let length = segment.arclen(ACCURACY);
        segments.extend((length > ACCURACY).then_some((total, length, segment)));
        total += length;
    }
    if segments.is_empty() {
        return Err("the path has no length".to_owned().into());
    }
    let at = |share: &f64| {
        let distance = share * total;
        let (start, length, segment) = segments[segments.partition_point(|(start, ..)| *start <= distance).max(1) - 1];
        let within = (distance - start).clamp(0.0, length);
        let t = segment.inv_arclen(within, ACCURACY);
        let way = (segment.eval((t + 1e-5).min(1.0)) - segment.eval((t - 1e-5).max(0.0))).normalize();
        let point = segment.eval(t) + way * (distance - start - within);
        json!({ "x": tidy(point.x), "y": tidy(point.y), "angle": tidy(way.angle().to_degrees()), "distance": tidy(distance) })
    };
    Ok(shares.iter().map(at).collect())
}
