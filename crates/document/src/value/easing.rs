//! How a change is spread over its time.

use std::f64::consts::{PI, TAU};

use kurbo::Size;

use super::{Literal, expected, length::parts, number};
use crate::{Json, schema::Type};

/// A curve from 0 to 1. It may overshoot on the way.
#[derive(Debug, Clone, Copy, Default)]
pub enum Easing {
    /// An even pace.
    #[default]
    Linear,
    /// The `cubic-bezier` of CSS: x1, y1, x2, y2.
    Bezier([f64; 4]),
    /// So many jumps, each at the end of its step. One step is a hold.
    Steps(u32),
    /// A curve that starts slowly, used as it is.
    In(fn(f64) -> f64),
    /// The same, mirrored so that it ends slowly.
    Out(fn(f64) -> f64),
    /// Half of each.
    InOut(fn(f64) -> f64),
}

const NAMED: &[(&str, Easing)] = &[
    ("linear", Easing::Linear),
    ("hold", Easing::Steps(1)),
    ("ease", Easing::Bezier([0.25, 0.1, 0.25, 1.0])),
    ("ease-in", Easing::Bezier([0.42, 0.0, 1.0, 1.0])),
    ("ease-out", Easing::Bezier([0.0, 0.0, 0.58, 1.0])),
    ("ease-in-out", Easing::Bezier([0.42, 0.0, 0.58, 1.0])),
    ("spring", Easing::In(spring)),
];

/// Robert Penner's curves, each in its `in` form.
type Family = (&'static str, fn(f64) -> f64);
const FAMILIES: &[Family] = &[
    ("sine", |u| 1.0 - (u * PI / 2.0).cos()),
    ("quad", |u| u.powi(2)),
    ("cubic", |u| u.powi(3)),
    ("quart", |u| u.powi(4)),
    ("quint", |u| u.powi(5)),
    ("expo", |u| (10.0 * u - 10.0).exp2()),
    ("circ", |u| 1.0 - (1.0 - u * u).sqrt()),
    ("back", |u| u * u * (2.70158 * u - 1.70158)),
    ("elastic", |u| -(10.0 * u - 10.0).exp2() * ((u * 10.0 - 10.75) * TAU / 3.0).sin()),
    ("bounce", |u| {
        // Four parabolas, each given by its middle and its height, in elevenths.
        let x = (1.0 - u) * 11.0;
        let (middle, height) = match x {
            ..4.0 => (0.0, 1.0),
            ..8.0 => (6.0, 0.25),
            ..10.0 => (9.0, 0.0625),
            _ => (10.5, 0.015625),
        };
        height - (x - middle).powi(2) / 16.0
    }),
];

/// A damped spring that overshoots once by about a tenth, and is at rest at 1.
fn spring(u: f64) -> f64 {
    let (decay, turn) = (7.0, 3.0 * PI);
    let swing = |u: f64| 1.0 - (-decay * u).exp() * ((turn * u).cos() + decay / turn * (turn * u).sin());
    swing(u) / swing(1.0)
}

impl Easing {
    /// Every name that an easing can be given by.
    pub fn names() -> Vec<String> {
        let families =
            FAMILIES.iter().flat_map(|(name, _)| ["in", "out", "in-out"].map(|way| format!("ease-{way}-{name}")));
        NAMED.iter().map(|(name, _)| (*name).to_owned()).chain(families).collect()
    }

    /// How far the change has come at `u` of its time.
    pub fn at(self, u: f64) -> f64 {
        match self {
            _ if u <= 0.0 => 0.0,
            _ if u >= 1.0 => 1.0,
            Self::Linear => u,
            Self::Steps(count) => (u * f64::from(count)).floor() / f64::from(count),
            Self::In(curve) => curve(u),
            Self::Out(curve) => 1.0 - curve(1.0 - u),
            Self::InOut(curve) if u < 0.5 => curve(2.0 * u) / 2.0,
            Self::InOut(curve) => 1.0 - curve(2.0 - 2.0 * u) / 2.0,
            Self::Bezier([x1, y1, x2, y2]) => {
                let along = |a: f64, b: f64, s: f64| 3.0 * s * (1.0 - s) * (a * (1.0 - s) + b * s) + s.powi(3);
                let s = kurbo::common::solve_itp(|s| along(x1, x2, s) - u, 0.0, 1.0, 1e-8, 1, 0.2, -u, 1.0 - u);
                along(y1, y2, s)
            }
        }
    }

    fn bezier(json: &Json) -> Option<Self> {
        let [x1, y1, x2, y2] = parts(json).iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        [x1, x2].iter().all(|x| (0.0..=1.0).contains(x)).then_some(Self::Bezier([x1, y1, x2, y2]))
    }

    fn named(name: &str) -> Option<Self> {
        let arguments = |function: &str| name.strip_prefix(function)?.strip_prefix('(')?.strip_suffix(')');
        let family = || {
            let (way, family) = name.strip_prefix("ease-")?.rsplit_once('-')?;
            let curve = FAMILIES.iter().find(|(known, _)| *known == family)?.1;
            [("in", Self::In(curve)), ("out", Self::Out(curve)), ("in-out", Self::InOut(curve))]
                .into_iter()
                .find_map(|(known, easing)| (known == way).then_some(easing))
        };
        NAMED
            .iter()
            .find_map(|(known, easing)| (*known == name).then_some(*easing))
            .or_else(family)
            .or_else(|| Self::bezier(&arguments("cubic-bezier")?.into()))
            .or_else(|| arguments("steps")?.trim().parse().ok().filter(|count| *count > 0).map(Self::Steps))
    }
}

impl Literal for Easing {
    const TYPE: Type = Type::Named("easing");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        json.as_str().map_or_else(|| Self::bezier(json), Self::named).ok_or_else(|| {
            let what = "an easing such as \"ease-out-cubic\", \"spring\", \"hold\" or \"cubic-bezier(0.2, 0, 0, 1)\"";
            let near = expr::did_you_mean(json.as_str().unwrap_or_default(), Self::names().iter().map(String::as_str));
            expected::<()>(what, json).unwrap_err() + &near
        })
    }
}
