//! Fills and strokes.

use document::{Json, Object};
use kurbo::Vec2;
use serde_json::json;

use super::{
    keyed::{SHARE, unless},
    keys::{kind, node, paint},
    layers::View,
    stage::Stage,
    timeline::channels,
};
use crate::{
    import::{Import, number, object},
    vector::{Parts, color},
};

/// Colours are whole levels of 255 at each step.
const LEVEL: f64 = 1.1 / 255.0;
/// That of Rive's player for the web.
const MITER_LIMIT: u8 = 10;
const SEQUENTIAL: f64 = 1.0;
/// From number 14 on.
const BLEND_MODES: [&str; 15] = [
    "screen",
    "overlay",
    "darken",
    "lighten",
    "color-dodge",
    "color-burn",
    "hard-light",
    "soft-light",
    "difference",
    "exclusion",
    "multiply",
    "hue",
    "saturation",
    "color",
    "luminosity",
];

impl Stage<'_> {
    /// The fills and strokes of an object that are ever seen, from back to front.
    pub(super) fn paints(&self, object: usize) -> Vec<usize> {
        let is_inner_shadow =
            |own| self.parts(own, &[kind::FEATHER]).any(|feather| self.is(feather, paint::FEATHER_INSIDE, 0));
        let is_seen = |own| self.is(own, paint::VISIBLE, 0) || self.varies(own, paint::VISIBLE);
        self.parts(object, &[kind::FILL, kind::STROKE]).filter(|own| is_seen(*own) && !is_inner_shadow(*own)).collect()
    }

    /// That of an object, unless one of its paints has its own.
    pub(super) fn blend_mode(&self, object: usize, coat: Option<usize>) -> Option<&'static str> {
        let own = coat.map(|coat| self.get(coat, paint::BLEND, 0)).filter(|mode| *mode != paint::BLEND.1);
        BLEND_MODES.get((own.unwrap_or(self.get(object, node::BLEND, 0)) as usize).checked_sub(14)?).copied()
    }
}

/// A fill or a stroke.
pub(super) struct Coat {
    /// Its trims, and itself.
    pub(super) items: Vec<Json>,
    /// For a stroke that keeps its width as its shape is stretched, the way out to the artboard's coordinates and back.
    pub(super) unscaled: Option<(Object, Object)>,
}

fn rgba(value: f64) -> [f64; 4] {
    let [a, r, g, b] = channels(value).map(|level| level / 255.0);
    [r, g, b, a]
}

impl View<'_> {
    /// The colour or the gradient of a fill or a stroke.
    pub(super) fn paint(self, coat: usize, pixel: f64) -> Option<Json> {
        let stage = self.stage;
        let source = stage.parts(coat, &[kind::SOLID, kind::LINEAR, kind::RADIAL]).last()?;
        if stage.kind(source) == kind::SOLID {
            // Ours blend weighted by their opacity.
            let weighted = |step| {
                let [r, g, b, a] = rgba(stage.get(source, paint::COLOR, step));
                vec![r * a, g * a, b * a, a]
            };
            let write =
                |parts: &[f64]| color([parts[0] / parts[3], parts[1] / parts[3], parts[2] / parts[3], parts[3]]);
            return Some(stage.keyed(stage.any_of([source]), LEVEL, weighted, write));
        }
        let stops = stage.parts(source, &[kind::STOP]);
        stops.clone().next()?;
        let sample = |step| {
            let stop = |stop| {
                (
                    stage.get(stop, paint::STOP_OFFSET, step).clamp(0.0, 1.0),
                    rgba(stage.get(stop, paint::STOP_COLOR, step)),
                )
            };
            let mut stops: Vec<_> = stops.clone().map(stop).collect();
            stops.sort_by(|a, b| a.0.total_cmp(&b.0));
            // An offset counts for more than a colour does.
            stops.into_iter().flat_map(|(offset, [r, g, b, a])| [offset * 4.0, r, g, b, a]).collect()
        };
        let write = |parts: &[f64]| {
            let stop = |&[offset, r, g, b, a]: &[f64; 5]| json!({ "offset": number(offset / 4.0, 4), "color": color([r, g, b, a]) });
            parts.as_chunks().0.iter().map(stop).collect()
        };
        Some(json!({
            "type": if stage.kind(source) == kind::RADIAL { "radial" } else { "linear" },
            "from": stage.plain(source, [paint::FROM_X, paint::FROM_Y], pixel),
            "to": stage.plain(source, [paint::TO_X, paint::TO_Y], pixel),
            "separate_alpha": true,
            "stops": stage.keyed(stage.any_of(stops.clone()), LEVEL, sample, write),
        }))
    }

    /// `fades` gives it the opacity of its shape.
    pub(super) fn coat(self, shape: usize, own: usize, fades: bool, blends: bool, import: &mut Import) -> Option<Coat> {
        let (stage, pixel) = (self.stage, self.pixel(shape));
        let (paint, gradient) = (self.paint(own, pixel)?, stage.parts(own, &[kind::LINEAR, kind::RADIAL]).last());
        let mut sources =
            stage.of([(own, paint::VISIBLE)].into_iter().chain(gradient.map(|gradient| (gradient, paint::OPACITY))));
        if fades {
            sources = sources.and(self.opacity_sources(shape));
        }
        let opacity = stage.opacity(sources, |step| {
            let (outer, inner) =
                (fades.then(|| self.opacity(shape, step)), gradient.map(|own| stage.get(own, paint::OPACITY, step)));
            f64::from(stage.is(own, paint::VISIBLE, step)) * outer.unwrap_or(1.0) * inner.unwrap_or(1.0)
        });
        let word = |property, words: [&'static str; 2]| {
            Json::from(words.get((stage.get(own, property, 0) as usize).wrapping_sub(1)).copied())
        };
        let (mut item, mut unscaled) = (Object::new(), None);
        if stage.kind(own) == kind::FILL {
            item.extend(object([
                ("type", "fill".into()),
                ("fill", paint),
                ("fill_rule", unless(word(paint::RULE, ["evenodd", ""]), "")),
            ]));
        } else {
            let linear = |step| stage.world(shape, step).with_translation(Vec2::ZERO);
            let is_stretched =
                |parts: Parts| (parts.scale.x.abs() / parts.scale.y.abs() - 1.0).abs() > 0.01 || parts.skew.abs() > 1.0;
            let keeps_width = !stage.is(own, paint::SCALES, 0);
            if keeps_width
                && gradient.is_none()
                && stage.worlds[shape].iter().any(|world| is_stretched(Parts::of(*world)))
            {
                let lineage: Vec<_> = stage.lineage(shape).collect();
                unscaled = Some((
                    stage.baked(&lineage, |step| linear(step).inverse(), pixel, true),
                    stage.baked(&lineage, linear, pixel, true),
                ));
            }
            let divides = keeps_width && unscaled.is_none();
            let sources = stage.of([(own, paint::WIDTH)]).and(stage.any_of(stage.lineage(shape).filter(|_| divides)));
            let width = |step| {
                [stage.get(own, paint::WIDTH, step).max(0.0)
                    / if divides { linear(step).determinant().abs().sqrt() } else { 1.0 }]
            };
            item.extend(object([
                ("type", "stroke".into()),
                ("stroke", paint),
                ("stroke_width", stage.numbers(sources, pixel / 2.0, width)),
                ("stroke_linecap", word(paint::CAP, ["round", "square"])),
                ("stroke_linejoin", word(paint::JOIN, ["round", "bevel"])),
                ("stroke_miterlimit", (!stage.is(own, paint::JOIN, 0)).then_some(MITER_LIMIT).into()),
            ]));
            item.extend(stage.parts(own, &[kind::DASHES]).take(1).flat_map(|dashes| self.dashes(shape, dashes)));
        }
        let effects: Vec<_> = stage.parts(own, &[kind::DASHES, kind::TRIM]).map(|effect| stage.kind(effect)).collect();
        let last = effects.len().saturating_sub(usize::from(stage.kind(own) == kind::STROKE));
        if effects[..last].contains(&kind::DASHES) {
            import.leave_out("", "dashes on fills, and what is done to dashes once they are cut");
        }
        item.extend(object([
            ("opacity", opacity),
            ("blend_mode", stage.blend_mode(shape, Some(own)).filter(|_| blends).into()),
        ]));
        let mut items: Vec<_> = stage.parts(own, &[kind::TRIM]).map(|trim| self.trim(trim)).collect();
        items.reverse();
        items.push(item.into());
        Some(Coat { items, unscaled })
    }

    fn dashes(self, shape: usize, dashes: usize) -> Object {
        let stage = self.stage;
        let length = |own, (length, is_share), way: f64| {
            let is_share = stage.is(own, is_share, 0);
            let sources =
                stage.of([(own, length)]).and(stage.any_of(if is_share { stage.sources(shape) } else { Vec::new() }));
            let whole = |step| if is_share { self.length(shape, step) } else { 1.0 };
            stage.numbers(sources, self.pixel(shape) / 10.0, |step| [stage.get(own, length, step) * whole(step) * way])
        };
        let lengths =
            stage.parts(dashes, &[kind::DASH]).map(|dash| length(dash, (paint::DASH, paint::DASH_IS_SHARE), 1.0));
        object([
            ("stroke_dasharray", unless(lengths.collect(), json!([]))),
            ("stroke_dashoffset", unless(length(dashes, (paint::DASH_OFFSET, paint::DASH_OFFSET_IS_SHARE), -1.0), 0)),
        ])
    }

    fn trim(self, own: usize) -> Json {
        let (stage, ends) = (self.stage, [paint::TRIM_START, paint::TRIM_END]);
        // Ours end at 0 and 1, and the offset takes the rest.
        let excess = |step| {
            let [start, end] = ends.map(|end| stage.get(own, end, step));
            if start.min(end) < 0.0 { start.min(end) } else { (start.max(end) - 1.0).clamp(0.0, start.min(end)) }
        };
        let part = |part, way: f64| {
            let sources = stage.of([(own, part)]).and(stage.of(ends.map(|end| (own, end))));
            let value = |step| stage.get(own, part, step) + excess(step) * way;
            stage.numbers(sources, SHARE / 5.0, |step| {
                [if way < 0.0 { value(step).clamp(0.0, 1.0) } else { value(step) }]
            })
        };
        let trim = object([
            ("type", "trim".into()),
            ("start", unless(part(paint::TRIM_START, -1.0), 0)),
            ("end", unless(part(paint::TRIM_END, -1.0), 1)),
            ("offset", unless(part(paint::TRIM_OFFSET, 1.0), 0)),
            ("together", (stage.get(own, paint::TRIM_MODE, 0) == SEQUENTIAL).then_some(true).into()),
        ]);
        trim.into()
    }
}
