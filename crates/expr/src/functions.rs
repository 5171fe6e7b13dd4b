//! The functions that expressions can call.

use crate::{
    Locale, Result, TIME_SLOT, Value,
    eval::{bounded_text, slot_value},
    invalid, noise,
};

const MAX_RANGE: f64 = 100_000.0;

/// A built-in function.
#[derive(Debug)]
pub struct Function {
    /// How it is called. An argument that may be left out ends in `?`, and `...` stands for any number more.
    pub usage: &'static str,
    /// What it returns. Empty where the name says it all.
    pub about: &'static str,
    body: Body,
}

#[derive(Debug)]
enum Body {
    Unary(fn(f64) -> f64),
    Numbers(fn(&[f64]) -> f64),
    /// Numbers after the time.
    Timed(fn(f64, &[f64]) -> f64),
    Values(fn(&[Value], &Locale) -> Result<Value>),
}

impl Function {
    /// The name that it is called by.
    pub fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }

    pub(crate) fn takes(&self, count: usize) -> bool {
        let (listed, open) = (self.usage.matches(',').count() + 1, self.usage.contains("..."));
        let required = listed - self.usage.matches('?').count() - usize::from(open);
        count >= required && (open || count <= listed)
    }

    pub(crate) fn call(&self, arguments: &[Value], slots: &[f64], locale: &Locale) -> Result<Value> {
        let numbers = || match arguments {
            // `max(prices)` is `max` of the list's items.
            [Value::List(items)] if self.usage.contains("...") => items.iter().map(Value::number).collect(),
            _ => arguments.iter().map(Value::number).collect::<Result<Vec<_>>>(),
        };
        Ok(Value::Number(match self.body {
            Body::Unary(body) => body(arguments[0].number()?),
            Body::Numbers(body) => body(&numbers()?),
            Body::Timed(body) => body(slot_value(slots, TIME_SLOT)?, &numbers()?),
            Body::Values(body) => return body(arguments, locale),
        }))
    }
}

const fn unary(usage: &'static str, body: fn(f64) -> f64) -> Function {
    Function { usage, about: "", body: Body::Unary(body) }
}

const fn numbers(usage: &'static str, about: &'static str, body: fn(&[f64]) -> f64) -> Function {
    Function { usage, about, body: Body::Numbers(body) }
}

const fn values(usage: &'static str, about: &'static str, body: fn(&[Value], &Locale) -> Result<Value>) -> Function {
    Function { usage, about, body: Body::Values(body) }
}

/// Every function, in the order that the manual lists them.
pub static FUNCTIONS: &[Function] = &[
    unary("sin(x)", f64::sin),
    unary("cos(x)", f64::cos),
    unary("tan(x)", f64::tan),
    unary("asin(x)", f64::asin),
    unary("acos(x)", f64::acos),
    unary("atan(x)", f64::atan),
    unary("sinh(x)", f64::sinh),
    unary("cosh(x)", f64::cosh),
    unary("tanh(x)", f64::tanh),
    unary("abs(x)", f64::abs),
    unary("sign(x)", |x| if x == 0.0 { 0.0 } else { x.signum() }),
    unary("sqrt(x)", f64::sqrt),
    unary("cbrt(x)", f64::cbrt),
    unary("exp(x)", f64::exp),
    unary("log(x)", f64::ln),
    unary("log2(x)", f64::log2),
    unary("floor(x)", f64::floor),
    unary("ceil(x)", f64::ceil),
    unary("trunc(x)", f64::trunc),
    unary("fract(x)", |x| x - x.floor()),
    numbers("atan2(y, x)", "", |a| a[0].atan2(a[1])),
    numbers("pow(x, y)", "", |a| a[0].powf(a[1])),
    numbers("hypot(x, y)", "", |a| a[0].hypot(a[1])),
    numbers("clamp(x, low, high)", "", |a| a[0].max(a[1]).min(a[2])),
    numbers("round(x, places?)", "`x` rounded, halves upwards", |a| {
        let scale = 10f64.powf(optional(a, 1));
        (a[0] * scale + 0.5).floor() / scale
    }),
    numbers("mod(x, y)", "The remainder, with the sign of `y`", |a| a[0] - a[1] * (a[0] / a[1]).floor()),
    numbers("min(x, ...)", "The least of the numbers, or of one list", |a| a.iter().copied().fold(f64::NAN, f64::min)),
    numbers("max(x, ...)", "The greatest, likewise", |a| a.iter().copied().fold(f64::NAN, f64::max)),
    numbers("sum(x, ...)", "The total, likewise", |a| a.iter().sum()),
    numbers("lerp(a, b, u)", "`a` at 0, `b` at 1", |a| lerp(a[0], a[1], a[2])),
    numbers("mix(a, b, u)", "The same as `lerp`", |a| lerp(a[0], a[1], a[2])),
    numbers("step(edge, x)", "0 below the edge, 1 from it on", |a| f64::from(a[1] >= a[0])),
    numbers("smoothstep(from, to, x)", "A smooth rise from 0 to 1", |a| {
        let u = progress(a[2], a[0], a[1]);
        u * u * (3.0 - 2.0 * u)
    }),
    numbers("linear(x, x0, x1, y0, y1)", "Maps one range onto another, and stops at its ends", |a| {
        lerp(a[3], a[4], progress(a[0], a[1], a[2]))
    }),
    numbers("ease(x, x0, x1, y0, y1)", "The same, easing in and out", |a| {
        let u = progress(a[0], a[1], a[2]);
        lerp(a[3], a[4], if u < 0.5 { 4.0 * u.powi(3) } else { 1.0 - 4.0 * (1.0 - u).powi(3) })
    }),
    numbers("noise(x, seed?)", "Smooth noise from -1 to 1", |a| noise::smooth(a[0], optional(a, 1))),
    numbers("random(seed)", "A fixed number from 0 to 1 for each seed", |a| noise::random(a[0])),
    Function {
        usage: "wiggle(frequency, amount, seed?)",
        about: "Wanders within `amount` of 0 as time passes",
        body: Body::Timed(|t, a| a[1] * noise::fractal(t * a[0], optional(a, 2))),
    },
    values("len(x)", "The number of items in a list or characters in a text", |a, _| {
        Ok(Value::Number(match &a[0] {
            Value::Text(text) => text.chars().count(),
            other => other.list()?.len(),
        } as f64))
    }),
    values("range(n)", "The list 0, 1, ... up to but not including `n`", |a, _| match a[0].number()? {
        count if count > MAX_RANGE => invalid(format!("a range can have at most {MAX_RANGE} items")),
        count => Ok(Value::List((0..count as u32).map(|index| f64::from(index).into()).collect())),
    }),
    values("slice(list, from, to?)", "Part of a list; negative places count from its end", |a, _| {
        let items = a[0].list()?;
        let length = items.len() as f64;
        let place = |value: &Value| value.number().map(|x| if x < 0.0 { length + x } else { x.min(length) } as usize);
        let (from, to) = (place(&a[1])?, a.get(2).map_or(Ok(items.len()), place)?);
        Ok(Value::List(items.get(from..to).unwrap_or_default().into()))
    }),
    values("pluck(list, field)", "One field of each record in a list", |a, _| {
        a[0].list()?.iter().map(|item| item.get(&a[1])).collect::<Result<_>>().map(Value::List)
    }),
    values("join(list, separator)", "The items as one text", |a, _| {
        let (mut text, separator) = (String::new(), a[1].to_string());
        for (index, item) in a[0].list()?.iter().enumerate() {
            text += if index == 0 { "" } else { &separator };
            text += &item.to_string();
            if text.len() > 1 << 20 {
                break;
            }
        }
        bounded_text(text)
    }),
    values("upper(text)", "", |a, _| Ok(a[0].to_string().to_uppercase().into())),
    values("lower(text)", "", |a, _| Ok(a[0].to_string().to_lowercase().into())),
    values("pad(x, digits)", "A number with leading zeros, as in `07`", |a, _| {
        Ok(format!("{:0>digits$}", a[0].to_string(), digits = a[1].number()?.min(32.0) as usize).into())
    }),
    values("number(x, places?)", "A number as the locale writes it: `1,234.5`, `1.234,5`", |a, locale| {
        locale.number(a[0].number()?, a.get(1).map(Value::number).transpose()?).map(Value::from)
    }),
    values(
        "money(x, currency, cents?)",
        "An amount in a currency such as `'EUR'`. Whole amounts show no decimals unless `cents` is true",
        |a, locale| {
            locale.money(a[0].number()?, &a[1].to_string(), a.get(2).is_some_and(Value::is_true)).map(Value::from)
        },
    ),
    values(
        "date(text, style?)",
        "A date given as `2027-03-14`, in the style `'short'`, `'medium'`, `'long'` (the default), `'full'`, \
         `'month-day'`, `'month-year'` or `'weekday'`",
        |a, locale| locale.date(&a[0].to_string(), &a.get(1).map_or("long".into(), Value::to_string)).map(Value::from),
    ),
];

fn optional(arguments: &[f64], index: usize) -> f64 {
    arguments.get(index).copied().unwrap_or_default()
}

fn lerp(a: f64, b: f64, u: f64) -> f64 {
    a + (b - a) * u
}

fn progress(x: f64, from: f64, to: f64) -> f64 {
    if from == to { f64::from(x >= to) } else { ((x - from) / (to - from)).clamp(0.0, 1.0) }
}
