//! Reads the times, durations and quantities that generated types hold as text.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::time::{Duration, SystemTime};

use crate::cel::{self, Timestamp};
use crate::format::time::parse_duration_with_days;
use crate::int_or_string::IntOrString;
use crate::json;
use crate::meta::Time;

/// Why a field's text is no time, duration or quantity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(String);

impl ParseError {
    fn new(text: &str, expected: &str) -> Self {
        Self(format!("{} is not {expected}", json::brief(&text.into())))
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

/// Parses a field as Kubernetes does. The field itself keeps its text, so that it is written back as it was read.
pub trait Parse {
    /// Parses a time in RFC 3339 form, or a date.
    fn to_time(&self) -> Result<SystemTime, ParseError> {
        let text = self.text();
        let parsed = Timestamp::parse_rfc3339(&text.to_uppercase()).or_else(|| Timestamp::parse_date(&text).ok());
        parsed.and_then(system_time).ok_or_else(|| ParseError::new(&text, "a time such as 2030-01-31T12:00:00Z"))
    }

    /// Parses a duration such as `1h30m`, which may start with days as in `7d`. A negative one is an error.
    fn to_duration(&self) -> Result<Duration, ParseError> {
        let text = self.text();
        let nanoseconds = parse_duration_with_days(&text).and_then(|it| u64::try_from(it).ok());
        nanoseconds.map(Duration::from_nanos).ok_or_else(|| ParseError::new(&text, "a duration such as 1h30m"))
    }

    /// Parses a resource quantity such as `500m` or `2Gi`.
    fn to_quantity(&self) -> Result<Quantity, ParseError> {
        let text = self.text();
        let parsed = cel::quantity::Quantity::parse(&text);
        parsed.map(Quantity).map_err(|_| ParseError::new(&text, "a quantity such as 500m or 2Gi"))
    }

    /// The value as it is written in documents.
    #[doc(hidden)]
    fn text(&self) -> Cow<'_, str>;
}

impl Parse for str {
    fn text(&self) -> Cow<'_, str> {
        self.into()
    }
}

impl Parse for IntOrString {
    fn text(&self) -> Cow<'_, str> {
        self.to_string().into()
    }
}

impl Parse for Time {
    fn text(&self) -> Cow<'_, str> {
        json::of(self).as_str().unwrap_or_default().to_owned().into()
    }
}

#[cfg(feature = "k8s-openapi")]
impl Parse for k8s_openapi::apimachinery::pkg::api::resource::Quantity {
    fn text(&self) -> Cow<'_, str> {
        self.0.as_str().into()
    }
}

fn system_time(time: Timestamp) -> Option<SystemTime> {
    let (epoch, seconds) = (SystemTime::UNIX_EPOCH, Duration::from_secs(time.seconds.unsigned_abs()));
    let whole = if time.seconds < 0 { epoch.checked_sub(seconds) } else { epoch.checked_add(seconds) };
    whole?.checked_add(Duration::from_nanos(time.nanoseconds.into()))
}

/// Formats a time as Kubernetes writes it: in UTC, with whole seconds.
pub fn format_time(time: SystemTime) -> String {
    let seconds = match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => after.as_secs_f64(),
        Err(before) => -before.duration().as_secs_f64(),
    };
    Timestamp::new(seconds.floor() as i64, 0, 0).to_string()
}

/// An exact amount of a resource. Quantities compare by their amounts, so `1Ki` equals `1024`.
#[derive(Clone, Debug)]
pub struct Quantity(cel::quantity::Quantity);

impl Quantity {
    /// The amount rounded away from zero, such as a number of bytes. It is `None` if that does not fit.
    pub fn value(&self) -> Option<i64> {
        self.0.rounded_count(0)
    }

    /// Like [`Quantity::value`], but in thousandths, such as a number of millicores.
    pub fn milli_value(&self) -> Option<i64> {
        self.0.rounded_count(-3)
    }

    /// Like [`Quantity::value`], but in billionths, which is the finest unit that a quantity has.
    pub fn nano_value(&self) -> Option<i64> {
        self.0.rounded_count(-9)
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.compare(&other.0)
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Quantity {}
