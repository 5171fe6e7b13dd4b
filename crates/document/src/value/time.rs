//! Exact time.

use std::ops::{Add, Mul, Neg, Rem, Sub};

use kurbo::Size;
use serde::{Deserialize, Serialize};

use super::{Literal, expected, number};
use crate::{Json, limits, schema::Type};

/// Ticks in a second. It divides by every usual frame rate, 30000/1001 included, by every usual sample
/// rate, and by 100,000, so frames, samples and decimal times are all whole numbers of ticks.
const TICKS: i64 = 705_600_000;

/// A moment or a length of time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct Time(i64);

impl Time {
    /// No time.
    pub const ZERO: Self = Self(0);
    /// The shortest time there is.
    pub const TICK: Self = Self(1);

    /// The nearest tick to a number of seconds.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * TICKS as f64).round() as i64)
    }

    /// The nearest tick to `numerator / denominator` seconds.
    pub fn from_ratio(numerator: i128, denominator: i128) -> Self {
        let ticks = (numerator.saturating_mul(2 * i128::from(TICKS)) + denominator).div_euclid(2 * denominator.max(1));
        Self(ticks.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    /// In seconds.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / TICKS as f64
    }

    /// In seconds to the millisecond, for people and agents to read.
    pub fn rounded(self) -> f64 {
        (self.seconds() * 1e3).round() / 1e3
    }

    /// The nearest whole number of steps, at `rate` a second.
    pub fn steps(self, rate: u32) -> i64 {
        (self.seconds() * f64::from(rate)).round() as i64
    }

    /// How many times `unit` goes into this, or 0 if `unit` is no time.
    pub fn ratio(self, unit: Self) -> f64 {
        if unit.0 == 0 { 0.0 } else { self.0 as f64 / unit.0 as f64 }
    }

    /// Reads seconds, `1.5s`, `500ms` or `1:02.5`, whatever their size.
    pub(crate) fn seconds_in(json: &Json) -> Option<f64> {
        number(json).or_else(|| {
            let text = json.as_str()?.trim();
            match (text.strip_suffix("ms"), text.strip_suffix('s')) {
                (Some(count), _) => Some(number(&count.into())? / 1e3),
                (_, Some(count)) => number(&count.into()),
                _ => text.split(':').try_fold(0.0, |total, part| Some(total * 60.0 + number(&part.into())?)),
            }
        })
    }

    /// A time within the limit.
    pub fn checked(seconds: f64) -> Result<Self, String> {
        if seconds.abs() <= limits::SECONDS {
            Ok(Self::from_seconds(seconds))
        } else {
            Err(format!("{seconds} s is past the limit of {} s; times are in seconds", limits::SECONDS))
        }
    }
}

impl Literal for Time {
    const TYPE: Type = Type::Named("seconds");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        match Self::seconds_in(json) {
            Some(seconds @ 0.0..) => Self::checked(seconds),
            _ => expected("seconds, from 0 up", json),
        }
    }
}

impl std::fmt::Display for Time {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} s", self.rounded())
    }
}

impl Add for Time {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Time {
    type Output = Self;
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Mul<f64> for Time {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self((self.0 as f64 * factor).round() as i64)
    }
}

/// The place within a cycle: never negative, and zero in a cycle of no length.
impl Rem for Time {
    type Output = Self;
    fn rem(self, cycle: Self) -> Self {
        Self(self.0.checked_rem_euclid(cycle.0).unwrap_or(0))
    }
}

/// Frames a second, as an exact fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrameRate {
    /// This many frames ...
    pub frames: u32,
    /// ... in this many seconds.
    pub seconds: u32,
}

impl Default for FrameRate {
    fn default() -> Self {
        Self { frames: 30, seconds: 1 }
    }
}

impl FrameRate {
    /// As a number.
    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// When a frame starts.
    pub fn time_of(self, frame: u32) -> Time {
        Time::from_ratio(i128::from(frame) * i128::from(self.seconds), self.frames.into())
    }

    /// How many frames start before `time`. One that would last under a hundredth of a frame is not counted.
    pub fn frames_in(self, time: Time) -> u32 {
        (time.seconds() * self.per_second() - 0.01).ceil() as u32
    }
}

impl Literal for FrameRate {
    const TYPE: Type = Type::Named("number");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        let fraction = || {
            let (frames, seconds) = json.as_str()?.split_once('/')?;
            Some(number(&frames.into())? / number(&seconds.into())?)
        };
        let Some(rate) = number(json).or_else(fraction).filter(|rate| (1.0..=limits::FPS).contains(rate)) else {
            return expected(&format!("frames a second, from 1 to {}", limits::FPS), json);
        };
        let television = (rate * 1.001).round();
        let (frames, seconds) = match rate {
            _ if (rate - rate.round()).abs() < 1e-4 => (rate.round(), 1),
            // 29.97 and its kin stand for exact fractions.
            _ if (rate - television / 1.001).abs() < 0.005 => (television * 1000.0, 1001),
            _ => ((rate * 1000.0).round(), 1000),
        };
        Ok(Self { frames: frames as u32, seconds })
    }
}
