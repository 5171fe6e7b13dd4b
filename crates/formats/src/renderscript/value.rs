//! RenderScript's values: amounts with units, keyframes, easings and paints.

use document::{
    Diagnostic, Json, Severity,
    value::{Easing, Literal, parse_color},
};
use serde_json::json;

use crate::import::{Import, Source, items, number, object};

/// The keys of elements, for suggestions.
const KEYS: &str = "type id name track time duration x y width height aspect_ratio x_padding y_padding z_index x_anchor y_anchor \
    x_scale y_scale x_skew y_skew x_rotation y_rotation z_rotation perspective backface_visible x_alignment y_alignment fill_color \
    fill_mode fill_x0 fill_y0 fill_x1 fill_y1 fill_radius stroke_color stroke_width stroke_cap stroke_join stroke_start stroke_end \
    stroke_offset border_radius shadow_color shadow_blur shadow_x shadow_y clip opacity blend_mode color_filter color_filter_value \
    color_overlay blur_radius mask_mode repeat warp_mode warp_matrix animations visible text font_family font_weight font_style \
    font_size font_size_minimum font_size_maximum letter_spacing line_height text_wrap text_clip text_transform background_color \
    background_x_padding background_y_padding background_border_radius background_align_threshold transcript_source source \
    trim_start trim_duration loop volume audio_fade_in audio_fade_out speed fit path elements output_format frame_rate";
/// What people write for some of them.
const SLIPS: [(&str, &str); 13] = [
    ("start", "time"),
    ("start_time", "time"),
    ("format", "output_format"),
    ("fps", "frame_rate"),
    ("src", "source"),
    ("url", "source"),
    ("color", "fill_color"),
    ("text_color", "fill_color"),
    ("text_align", "x_alignment"),
    ("text_alignment", "x_alignment"),
    ("rotation", "z_rotation"),
    ("muted", "volume"),
    ("padding", "x_padding"),
];
/// The curve of a keyframe that names none.
pub(super) const USUAL_EASING: &str = "ease-in-out-quad";

pub(super) fn is_key(key: &str) -> bool {
    KEYS.split_whitespace().any(|known| Some(known) == key.split('.').next())
}

/// The key that an unknown one was probably meant for.
pub(super) fn meant(key: &str) -> Option<&'static str> {
    let slip = SLIPS.iter().find(|(slip, _)| *slip == key).map(|(_, meant)| *meant);
    slip.or_else(|| expr::nearest(key, KEYS.split_whitespace())).filter(|_| !is_key(key))
}

/// What a property is measured in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Plain,
    Seconds,
    Degrees,
    Rate,
    Pixels,
    /// Per cent, even without the sign. It is read as a share.
    Percent,
    /// Pixels, per cent, or hundredths of the canvas.
    Length,
}

/// A number, with the unit of a length.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Amount(pub(super) f64, pub(super) &'static str);

impl Amount {
    pub(super) fn json(self) -> Json {
        if self.1.is_empty() { number(self.0, 6) } else { format!("{}{}", number(self.0, 6), self.1).into() }
    }

    pub(super) fn times(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1)
    }

    /// A share as a length.
    pub(super) fn percent(self) -> Json {
        Self(self.0 * 100.0, "%").json()
    }
}

impl Unit {
    /// Each suffix with its factor.
    fn suffixes(self) -> &'static [(&'static str, f64)] {
        match self {
            Self::Plain => &[("", 1.0), ("%", 0.01)],
            Self::Seconds => &[("", 1.0), ("s", 1.0), ("ms", 0.001)],
            Self::Degrees => &[("", 1.0), ("°", 1.0), ("º", 1.0), ("deg", 1.0)],
            Self::Rate => &[("", 1.0), ("hz", 1.0), ("fps", 1.0)],
            Self::Pixels => &[("", 1.0), ("px", 1.0)],
            Self::Percent => &[("", 0.01), ("%", 0.01)],
            Self::Length => {
                &[("", 1.0), ("px", 1.0), ("%", 1.0), ("vw", 1.0), ("vh", 1.0), ("vmin", 1.0), ("vmax", 1.0)]
            }
        }
    }

    pub(super) fn read(self, json: &Json) -> Option<Amount> {
        let text = json.as_str().map_or_else(|| json.to_string(), str::to_lowercase);
        self.suffixes().iter().find_map(|(suffix, factor)| {
            let value =
                text.trim().strip_suffix(suffix)?.trim().parse().ok().filter(|value: &f64| value.is_finite())?;
            Some(Amount(value * factor, if self == Self::Length && *suffix != "px" { suffix } else { "" }))
        })
    }

    fn expected(self) -> String {
        let suffixes: Vec<_> = self.suffixes()[1..].iter().map(|(suffix, _)| *suffix).collect();
        format!("a number, alone or with {}", suffixes.join(", "))
    }
}

#[derive(Clone)]
struct Key<T> {
    seconds: f64,
    is_end: bool,
    value: T,
    /// The curve of the way to it.
    easing: Json,
}

/// A constant, which is one key, or keyframes.
#[derive(Clone)]
pub(super) struct Track<T>(Vec<Key<T>>);

impl<T: Clone> Track<T> {
    pub(super) fn constant(value: T) -> Self {
        Self(vec![Key { seconds: 0.0, is_end: false, value, easing: Json::Null }])
    }

    pub(super) fn values(&self) -> impl Iterator<Item = (f64, &T)> {
        self.0.iter().map(|key| (key.seconds, &key.value))
    }

    /// The value of the last key by a time.
    pub(super) fn held(&self, seconds: f64) -> &T {
        &self.0[self.0.partition_point(|key| key.seconds <= seconds).saturating_sub(1)].value
    }

    pub(super) fn json(&self, convert: impl Fn(T) -> Json) -> Json {
        self.keyframes(|index| (convert(self.0[index].value.clone()), Json::Null))
    }

    /// `each` gives a key's value, and another curve for the y axis on the way from it.
    fn keyframes(&self, each: impl Fn(usize) -> (Json, Json)) -> Json {
        let keyframe = |(index, key): (usize, &Key<T>)| {
            let ((value, easing_y), easing) = (each(index), self.0.get(index + 1).map(|next| next.easing.clone()));
            let time = if key.is_end { "end".into() } else { number(key.seconds, 6) };
            let easing_y = Some(easing_y).filter(|own| Some(own) != easing.as_ref());
            Json::from(object([
                ("time", time),
                ("value", value),
                ("easing", easing.into()),
                ("easing_y", easing_y.into()),
            ]))
        };
        if self.0.len() == 1 { each(0).0 } else { self.0.iter().enumerate().map(keyframe).collect() }
    }
}

impl Track<Amount> {
    fn at(&self, seconds: f64) -> Amount {
        let next = self.0.partition_point(|key| key.seconds <= seconds);
        let (from, to) = (&self.0[next.saturating_sub(1)], &self.0[next.min(self.0.len() - 1)]);
        let u = Easing::parse(&to.easing, Default::default())
            .unwrap_or_default()
            .at((seconds - from.seconds) / (to.seconds - from.seconds));
        if from.value.1 == to.value.1 && from.seconds < to.seconds {
            Amount(from.value.0 + (to.value.0 - from.value.0) * u, to.value.1)
        } else {
            from.value
        }
    }

    /// Two tracks as one of `[x, y]`.
    pub(super) fn pair(x: &Self, y: &Self, convert: impl Fn(Amount) -> Json) -> Json {
        let both = |x, y| json!([convert(x), convert(y)]);
        let times = |track: &Self| track.0.iter().map(|key| key.seconds).collect::<Vec<_>>();
        match (&x.0[..], &y.0[..]) {
            ([only], _) => y.json(|y| both(only.value, y)),
            (_, [only]) => x.json(|x| both(x, only.value)),
            _ if times(x) == times(y) => x.keyframes(|index| {
                (both(x.0[index].value, y.0[index].value), y.0.get(index + 1).map(|next| next.easing.clone()).into())
            }),
            // Curves cannot be cut at each other's keys, so they are traced.
            _ => {
                let mut keys = [times(x), times(y)].concat();
                keys.sort_by(f64::total_cmp);
                keys.dedup();
                let steps = keys.windows(2).flat_map(|pair| {
                    let count = ((pair[1] - pair[0]) * 60.0).ceil().min(60.0);
                    (1..=count as u32).map(move |step| pair[0] + (pair[1] - pair[0]) * f64::from(step) / count)
                });
                let traced = keys.first().copied().into_iter().chain(steps);
                traced.map(|time| json!({ "time": number(time, 6), "value": both(x.at(time), y.at(time)) })).collect()
            }
        }
    }
}

/// Our name for a curve, or for the same run backwards.
pub(super) fn easing(json: &Json, backwards: bool) -> Option<Json> {
    const FAMILIES: [(&str, &str); 6] = [
        ("sinusoid", "sine"),
        ("quadratic", "quad"),
        ("quartic", "quart"),
        ("quintic", "quint"),
        ("exponential", "expo"),
        ("circular", "circ"),
    ];
    let name = json.as_str()?.trim().to_lowercase();
    let way = |way| match (way, backwards) {
        ("in", true) => "out",
        ("out", true) => "in",
        _ => way,
    };
    let name = match name.split_once('-') {
        None if name == "steps" => "hold".into(),
        Some(("ease", own @ ("in" | "out"))) => format!("ease-{}", way(own)),
        Some((family, own @ ("in" | "out" | "in-out"))) if family != "ease" => {
            format!(
                "ease-{}-{}",
                way(own),
                FAMILIES.iter().find(|(theirs, _)| *theirs == family).map_or(family, |(_, ours)| ours)
            )
        }
        _ => name.clone(),
    };
    match Easing::parse(&name.as_str().into(), Default::default()).ok()? {
        Easing::Bezier([a, b, c, d]) if backwards && name.starts_with("cubic") => {
            Some([c, d, a, b].map(|part| number(1.0 - part, 6)).to_vec().into())
        }
        _ => Some(name.into()),
    }
}

pub(super) fn color(json: &Json) -> Option<Json> {
    if json.is_null() {
        Some("transparent".into())
    } else {
        parse_color(json.as_str()?.trim()).map(|_| json.as_str().map(str::trim).into())
    }
}

/// The keys of one object, read with their faults reported.
pub(super) struct Props<'a> {
    pub(super) source: &'a mut Source,
    pub(super) import: &'a mut Import,
    /// How long its element lasts, which `end` and shares in keyframes go by.
    pub(super) length: f64,
}

impl Props<'_> {
    pub(super) fn take(&mut self, key: &str) -> Json {
        self.source.take(key)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.source.keys.get(key).is_some_and(|value| !value.is_null())
    }

    /// Whether it is written as `null`, which is a value of its own.
    pub(super) fn is_null(&self, key: &str) -> bool {
        self.source.keys.get(key).is_some_and(Json::is_null)
    }

    pub(super) fn warn(&mut self, key: &str, message: &str) {
        self.import.report(Diagnostic::new(
            Severity::Warning,
            "import-trap",
            self.source.path_to(key),
            format!("`{key}`: {message}"),
        ));
    }

    pub(super) fn refuse<T>(&mut self, key: &str, expected: &str, found: &Json) -> Option<T> {
        let found: String = found.to_string().chars().take(60).collect();
        self.import.report(Diagnostic::error(
            "bad-value",
            self.source.path_to(key),
            format!("`{key}`: expected {expected}, found {found}"),
        ));
        None
    }

    /// A value that may have keyframes. Those that are `null` are passed over if `read` takes no `null`.
    pub(super) fn track<T: Clone>(
        &mut self,
        key: &str,
        expected: &str,
        read: impl Fn(&Json) -> Option<T>,
    ) -> Option<Track<T>> {
        let json = Some(self.take(key)).filter(|json| !json.is_null() && *json != json!([]) && *json != "")?;
        if json[0].get("time").is_none() {
            return read(&json).map(Track::constant).or_else(|| self.refuse(key, expected, &json));
        }
        let mut keys = Vec::new();
        for written in items(&json).iter().filter(|written| !written["value"].is_null() || read(&Json::Null).is_some())
        {
            let (time, is_end) = (&written["time"], written["time"] == "end");
            let named = (is_end || time == "start").then_some(self.length * f64::from(is_end));
            let seconds = named.or_else(|| Unit::Seconds.read(time).map(|time| time.0));
            let seconds = seconds
                .or_else(|| Some(Unit::Percent.read(time)?.0 * self.length))
                .or_else(|| self.refuse(key, "a keyframe's time", time))?;
            let curve =
                if written["easing"].is_null() { Some(USUAL_EASING.into()) } else { easing(&written["easing"], false) };
            let easing =
                curve.or_else(|| self.refuse(key, "an easing such as \"quadratic-out\"", &written["easing"]))?;
            let value = read(&written["value"]).or_else(|| self.refuse(key, expected, &written["value"]))?;
            keys.push(Key { seconds, is_end, value, easing });
        }
        keys.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        (!keys.is_empty()).then_some(Track(keys))
    }

    pub(super) fn amounts(&mut self, key: &str, unit: Unit) -> Option<Track<Amount>> {
        let bare = self.source.keys.get(key).and_then(|json| Unit::Pixels.read(json));
        if let Some(Amount(bare, _)) = bare.filter(|bare| unit == Unit::Percent && 0.0 < bare.0 && bare.0 <= 2.0) {
            self.warn(
                key,
                &format!(
                    "a bare {bare} is {bare}%, as Creatomate reads it; did you mean \"{}%\"?",
                    number(bare * 100.0, 4)
                ),
            );
        }
        self.track(key, &unit.expected(), |json| unit.read(json))
    }

    /// An amount that may have keyframes, as we write it.
    pub(super) fn animated(&mut self, key: &str, unit: Unit) -> Json {
        self.amounts(key, unit).map(|track| track.json(Amount::json)).into()
    }

    /// A share from 0 to 1 that may have keyframes.
    pub(super) fn share(&mut self, key: &str) -> Json {
        self.amounts(key, Unit::Percent).map(|track| track.json(|share| number(share.0.clamp(0.0, 1.0), 6))).into()
    }

    pub(super) fn color(&mut self, key: &str) -> Json {
        self.track(key, "a colour", color).map(|track| track.json(|color| color)).into()
    }

    /// The keys `x_NAME` and `y_NAME` as one, if either is given.
    pub(super) fn pair(
        &mut self,
        keys: [&str; 2],
        unit: Unit,
        usual: Amount,
        convert: impl Fn(Amount) -> Json,
    ) -> Option<Json> {
        let tracks = keys.map(|key| self.amounts(key, unit));
        let [x, y] =
            tracks.iter().any(Option::is_some).then(|| tracks.map(|track| track.unwrap_or(Track::constant(usual))))?;
        Some(Track::pair(&x, &y, convert))
    }

    fn first<T: Clone + PartialEq>(&mut self, key: &str, track: Option<Track<T>>) -> Option<T> {
        let keys = track?.0;
        if keys.iter().any(|other| other.value != keys[0].value) {
            self.import
                .leave_out(&self.source.path_to(key), &format!("the keyframes of `{key}`; its first value holds"));
        }
        Some(keys[0].value.clone())
    }

    /// A value that cannot change with time here.
    pub(super) fn plain(&mut self, key: &str) -> Json {
        let track = self.track(key, "", |json| {
            Some(json.as_str().and_then(|text| text.trim().parse::<bool>().ok()).map_or(json.clone(), Json::from))
        });
        self.first(key, track).into()
    }

    pub(super) fn amount(&mut self, key: &str, unit: Unit) -> Option<Amount> {
        let track = self.amounts(key, unit);
        self.first(key, track)
    }

    pub(super) fn number(&mut self, key: &str, unit: Unit) -> Option<f64> {
        self.amount(key, unit).map(|amount| amount.0)
    }

    pub(super) fn flag(&mut self, key: &str) -> Option<bool> {
        let json = Some(self.plain(key)).filter(|json| !json.is_null())?;
        json.as_bool().or_else(|| self.refuse(key, "true or false", &json))
    }

    pub(super) fn word(&mut self, key: &str, words: &[&'static str]) -> Option<&'static str> {
        let json = Some(self.plain(key)).filter(|json| !json.is_null())?;
        let found = words.iter().find(|word| json.as_str().is_some_and(|own| own.trim().eq_ignore_ascii_case(word)));
        found.copied().or_else(|| self.refuse(key, &format!("one of {}", words.join(", ")), &json))
    }

    /// The keys that begin with `fill_`, as a paint.
    pub(super) fn paint(&mut self) -> Json {
        let is_radial = self.word("fill_mode", &["solid", "linear", "radial"]) == Some("radial");
        let mut point = |keys: [&str; 2], usual: [f64; 2]| {
            let [x, y] = [0, 1].map(|axis| {
                self.amounts(keys[axis], Unit::Length).unwrap_or(Track::constant(Amount(usual[axis], "%")))
            });
            Track::pair(&x, &y, Amount::json)
        };
        let (from, to) = (
            point(["fill_x0", "fill_y0"], [50.0, if is_radial { 50.0 } else { 0.0 }]),
            point(["fill_x1", "fill_y1"], [50.0, 100.0]),
        );
        let radius = self.amounts("fill_radius", Unit::Length).or(self.amounts("radius", Unit::Length));
        let radius = radius.map_or("70%".into(), |track| track.json(Amount::json));
        let read = |json: &Json| {
            let Json::Array(stops) = json else { return color(json) };
            let stop = |stop: &Json| {
                let offset = Unit::Plain
                    .read(&stop["offset"])
                    .map(|offset| number(if offset.0 > 1.0 { offset.0 / 100.0 } else { offset.0 }.clamp(0.0, 1.0), 6));
                Some(object([("offset", offset.into()), ("color", color(stop.get("color")?)?)]))
            };
            let stops: Vec<_> = stops.iter().map(stop).collect::<Option<_>>()?;
            Some(if is_radial {
                json!({ "type": "radial", "from": from, "radius": radius, "stops": stops })
            } else {
                json!({ "from": from, "to": to, "stops": stops })
            })
        };
        self.track("fill_color", "a colour, or a list of {offset, color}", read)
            .map(|track| track.json(|paint| paint))
            .into()
    }
}
