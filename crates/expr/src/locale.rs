//! Numbers, money and dates as a locale writes them, from Unicode's CLDR data.

use std::sync::Arc;

use fixed_decimal::{Decimal, FloatPrecision, SignedRoundingMode, UnsignedRoundingMode};
use icu_datetime::{FixedCalendarDateTimeFormatter, fieldsets, fieldsets::enums::DateFieldSet, input::Date};
use icu_decimal::DecimalFormatter;
use icu_experimental::dimension::currency::{CurrencyType, formatter::CurrencyFormatter};

use crate::{Error, Result, invalid};

/// A language and region. The default is American English.
#[derive(Debug, Clone, Default)]
pub struct Locale(Option<Arc<icu_locale_core::Locale>>);

impl Locale {
    /// Reads a BCP 47 tag such as `de-DE`.
    pub fn parse(tag: &str) -> Result<Self> {
        match tag.replace('_', "-").parse() {
            Ok(locale) => Ok(Self(Some(Arc::new(locale)))),
            Err(_) => invalid(format!("`{tag}` is not a locale; write one like `en-US` or `de-DE`")),
        }
    }

    fn icu(&self) -> icu_locale_core::Locale {
        self.0.as_deref().cloned().unwrap_or(icu_locale_core::locale!("en-US"))
    }

    /// With exactly `places` decimals, or as many as are needed up to three.
    pub(crate) fn number(&self, value: f64, places: Option<f64>) -> Result<String> {
        let position = -(places.unwrap_or(3.0).clamp(0.0, 20.0) as i16);
        let mut value =
            decimal(value)?.rounded_with_mode(position, SignedRoundingMode::Unsigned(UnsignedRoundingMode::HalfExpand));
        if places.is_none() {
            value.trim_end();
        }
        if value.is_zero() {
            value.set_sign(fixed_decimal::Sign::None);
        }
        Ok(DecimalFormatter::try_new(self.icu().into(), Default::default())
            .map_err(no_data)?
            .format(&value)
            .to_string())
    }

    pub(crate) fn money(&self, amount: f64, currency: &str, always_cents: bool) -> Result<String> {
        let Ok(code) = CurrencyType::try_from_str(&currency.to_ascii_lowercase()) else {
            return invalid(format!("`{currency}` is not a currency; write its three letters, as in 'USD'"));
        };
        let formatter =
            CurrencyFormatter::try_new_symbol(self.icu().into(), code, Default::default()).map_err(no_data)?;
        let mut text = formatter.format_fixed_decimal(&decimal(amount)?).to_string();
        if amount.fract() == 0.0 && !always_cents {
            // The formatter always writes the minor unit. How it writes zero shows what to take off.
            let zero = formatter.format_fixed_decimal(&Decimal::from(0)).to_string();
            let cents: String = zero.trim_matches(|c: char| !c.is_numeric()).chars().skip(1).collect();
            if let Some(at) = text.rfind(&cents) {
                text.replace_range(at..at + cents.len(), "");
            }
        }
        Ok(text)
    }

    pub(crate) fn date(&self, text: &str, style: &str) -> Result<String> {
        let day = text.trim().split(['T', ' ']).next().unwrap_or_default();
        let date = match day.split('-').map(|part| part.parse::<u16>().ok()).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[year @ 1000..=9999, month @ ..=12, day @ ..=31]) => {
                Date::try_new_gregorian(year.into(), month as u8, day as u8).ok()
            }
            _ => None,
        };
        let Some(date) = date else {
            return invalid(format!("{text:?} is not a date; write year-month-day, as in 2027-03-14"));
        };
        let fields = match style {
            "short" => DateFieldSet::YMD(fieldsets::YMD::short()),
            "medium" => DateFieldSet::YMD(fieldsets::YMD::medium()),
            "long" => DateFieldSet::YMD(fieldsets::YMD::long()),
            "full" => DateFieldSet::YMDE(fieldsets::YMDE::long()),
            "month-day" => DateFieldSet::MD(fieldsets::MD::long()),
            "weekday" => DateFieldSet::E(fieldsets::E::long()),
            "month-year" => {
                let formatter = FixedCalendarDateTimeFormatter::try_new(self.icu().into(), fieldsets::YM::long());
                return Ok(formatter.map_err(no_data)?.format(&date).to_string());
            }
            _ => {
                return invalid(format!(
                    "unknown date style `{style}`; use short, medium, long, full, month-day, month-year or weekday"
                ));
            }
        };
        Ok(FixedCalendarDateTimeFormatter::try_new(self.icu().into(), fields)
            .map_err(no_data)?
            .format(&date)
            .to_string())
    }
}

fn decimal(value: f64) -> Result<Decimal> {
    Decimal::try_from_f64(value, FloatPrecision::RoundTrip)
        .or_else(|_| invalid(format!("{value} cannot be written out")))
}

fn no_data(error: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("the locale cannot format this: {error}"))
}
