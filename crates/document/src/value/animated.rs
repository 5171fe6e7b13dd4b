//! Values that change with time.

use expr::{Template, Value};
use kurbo::Size;

use super::{Easing, Lerp, Literal, Moment, Point, Time, expected, one_of};
use crate::{
    Json,
    read::{Read, Reader},
    schema::Type,
};

/// An element's own time.
#[derive(Debug, Clone, Copy, Default)]
pub struct Clock<'a> {
    /// The time since the element started.
    pub now: Time,
    /// How long the element lasts.
    pub duration: Time,
    /// What the element's listed [`Moment`]s come to.
    pub moments: &'a [Time],
}

impl Clock<'_> {
    /// The names of the slots that a property's expression reads.
    pub const NAMES: [&'static str; 2] = ["t", "dur"];

    /// The values of those slots.
    pub fn slots(&self) -> [f64; 2] {
        [self.now.seconds(), self.duration.seconds()]
    }
}

/// A constant, keyframes or an expression.
#[derive(Debug, Clone)]
pub enum Animated<T> {
    /// The same at every time.
    Constant(T),
    /// Keyframes.
    Keys(Box<Track<T>>),
    /// Worked out from the time.
    Computed(Template),
}

/// Keyframes in order of time. There is at least one.
#[derive(Debug, Clone)]
pub struct Track<T> {
    /// The keyframes.
    pub keys: Vec<Key<T>>,
    /// What happens after the last one.
    pub repeat: Repeat,
}

/// What keyframes do after their last.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    /// The last value holds.
    Never,
    /// They start again.
    Loop,
    /// They run back and forth.
    Alternate,
}

/// One keyframe.
#[derive(Debug, Clone)]
pub struct Key<T> {
    /// The value at its time.
    pub value: T,
    /// Its time, and the way on to the next.
    pub step: Step,
}

fields! {
    /// A keyframe's keys besides `value`.
    pub struct Step {
        /// Seconds from the element's start, or a time such as `"end-0.5"` or `"50%"`.
        time: Moment,
        /// The curve of the change from this keyframe to the next. Default `linear`.
        easing: Easing,
        /// For points and scales, a different curve for the y axis.
        easing_y: Option<Easing>,
        /// For points, bends the way to the next keyframe: a Bézier handle, in pixels from this point.
        handle_out: Option<Point>,
        /// The other handle of that curve, in pixels from the next keyframe's point.
        handle_in: Option<Point>,
    }
}

/// What an expression can give.
pub trait Animatable: Default {
    /// The value that an expression's result stands for.
    fn from_result(value: &Value) -> Option<Self>;
}

impl<T: Literal + Default> Animatable for T {
    fn from_result(value: &Value) -> Option<Self> {
        T::computed(value)
    }
}

impl<T: Default> Default for Animated<T> {
    fn default() -> Self {
        Self::Constant(T::default())
    }
}

impl<T> From<T> for Animated<T> {
    fn from(value: T) -> Self {
        Self::Constant(value)
    }
}

impl<T: Animatable> Animated<T> {
    /// The value at a time. `resolve` turns what was written into something that can blend, such as pixels.
    /// An expression with no result, as after a division by zero, gives the type's zero.
    pub fn at<U: Lerp>(&self, clock: &Clock<'_>, resolve: impl Fn(&T) -> U) -> U {
        let track = match self {
            Self::Constant(value) => return resolve(value),
            Self::Computed(template) => {
                let result = template.eval(&clock.slots()).ok();
                return resolve(&result.as_ref().and_then(T::from_result).unwrap_or_default());
            }
            Self::Keys(track) => track,
        };
        let (keys, time) = (&track.keys, |key: &Key<T>| key.step.time.time(clock));
        let first = time(&keys[0]);
        let span = time(&keys[keys.len() - 1]) - first;
        let now = match track.repeat {
            Repeat::Loop if clock.now > first => first + (clock.now - first) % span,
            Repeat::Alternate if clock.now > first => {
                let phase = (clock.now - first) % (span + span);
                first + phase.min(span + span - phase)
            }
            _ => clock.now,
        };
        match keys.partition_point(|key| time(key) <= now) {
            0 => resolve(&keys[0].value),
            next if next == keys.len() => resolve(&keys[next - 1].value),
            next => {
                let (from, to) = (&keys[next - 1], &keys[next]);
                let u = (now - time(from)).ratio(time(to) - time(from));
                resolve(&from.value).along(resolve(&to.value), &from.step, u)
            }
        }
    }

    /// The value, if it never changes.
    pub fn constant(&self) -> Option<&T> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    /// The value that it is written with first.
    pub fn first(&self) -> Option<&T> {
        if let Self::Keys(track) = self { Some(&track.keys[0].value) } else { self.constant() }
    }
}

impl<T: Animatable + Lerp + Clone> Animated<T> {
    /// The value at a time.
    pub fn get(&self, clock: &Clock<'_>) -> T {
        self.at(clock, T::clone)
    }
}

impl<T: Read + Animatable> Read for Animated<T> {
    const READS_TEMPLATES: bool = true;

    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        // What a variable holds is a plain value, however much it looks like an expression or keyframes.
        if reader.in_data() {
            return reader.value(json).map(Self::Constant);
        }
        match json {
            Json::String(text) if Template::is_in(text) => Self::computed(reader.template(text)?, reader),
            Json::Object(object) if object.contains_key("expr") => {
                reader.only_keys(object, &["expr"]);
                reader.at("expr", |reader| {
                    let expr = reader.check(String::parse(&object["expr"], Size::ZERO))?;
                    Self::computed(reader.expression(&expr)?.into(), reader)
                })
            }
            Json::Object(object) if object.contains_key("keyframes") => {
                reader.only_keys(object, &["keyframes", "loop"]);
                let repeat = reader.at("loop", |reader| match object.get("loop") {
                    None | Some(Json::Null | Json::Bool(false)) => Some(Repeat::Never),
                    Some(Json::Bool(true)) => Some(Repeat::Loop),
                    Some(word) => reader.check(one_of(word, &["alternate"])).map(|_| Repeat::Alternate),
                });
                reader.at("keyframes", |reader| Self::keyframes(&object["keyframes"], repeat?, reader))
            }
            Json::Array(keys) if keys.first().is_some_and(|key| key.get("time").or(key.get("value")).is_some()) => {
                Self::keyframes(json, Repeat::Never, reader)
            }
            _ => reader.value(json).map(Self::Constant),
        }
    }

    fn describe() -> Type {
        Type::Animated(Box::new(T::describe()))
    }
}

impl<T: Animatable> Animated<T> {
    fn computed(template: Template, reader: &mut Reader<'_>) -> Option<Self>
    where
        T: Read,
    {
        let sample = reader.sample(&template)?;
        if template.is_constant() {
            return match (&sample, T::from_result(&sample)) {
                (Value::Number(_), Some(value)) => Some(Self::Constant(value)),
                (Value::Number(number), _) if !number.is_finite() => {
                    reader.fail("bad-expression", "the result is not a number")
                }
                _ => reader.as_data(|reader| reader.value(&sample.to_json())).map(Self::Constant),
            };
        }
        if T::from_result(&sample).is_none() && !matches!(sample, Value::Number(number) if !number.is_finite()) {
            return reader.fail("bad-expression", format!("expected {}, but the result is `{sample}`", T::describe()));
        }
        Some(Self::Computed(template))
    }

    fn keyframes(json: &Json, repeat: Repeat, reader: &mut Reader<'_>) -> Option<Self>
    where
        T: Read,
    {
        let keys = reader.list(json, |json, reader| {
            let object = reader.required(json, &["time", "value"])?;
            let mut step = Step::default();
            reader.parts(object, &mut [&mut step], &["value"]);
            Some(Key { value: reader.at("value", |reader| reader.value(&object["value"]))?, step })
        })?;
        if keys.is_empty() {
            return reader.check(expected("at least one keyframe", json));
        }
        let times: Vec<_> = keys.iter().map(|key| key.step.time).collect();
        reader.moments.orders.push((reader.path().into(), times));
        Some(Self::Keys(Box::new(Track { keys, repeat })))
    }
}
