//! The accessors of timestamps and durations, such as `getHours()`.

use super::calendar::Civil;
use super::{Error, Result, Timestamp, Value, go};

macro_rules! getters {
    ($($name:literal: $in_utc:ident, $in_zone:ident, $part:expr, $nanoseconds:expr;)*) => {$(
        #[doc = concat!("`time.", $name, "()`.")]
        pub fn $in_utc(time: &Value) -> Result<i64> {
            let unit: Option<i64> = $nanoseconds;
            match (time, unit) {
                (Value::Timestamp(time), _) => Ok(part(time, 0, $part)),
                (Value::Duration(span), Some(unit)) => Ok(span / unit),
                _ => Err(Error::no_function($name, &[time])),
            }
        }

        #[doc = concat!("`time.", $name, "(zone)`.")]
        pub fn $in_zone(time: &Value, zone: &Value) -> Result<i64> {
            match (time, zone) {
                (Value::Timestamp(time), Value::String(zone)) => Ok(part(time, offset(*time, zone)?, $part)),
                _ => Err(Error::no_function($name, &[time, zone])),
            }
        }
    )*};
}

getters! {
    "getFullYear": year, year_in, |time| time.year, None;
    "getMonth": month, month_in, |time| time.month - 1, None;
    "getDate": date, date_in, |time| time.day, None;
    "getDayOfMonth": day_of_month, day_of_month_in, |time| time.day - 1, None;
    "getDayOfWeek": day_of_week, day_of_week_in, |time| time.day_of_week, None;
    "getDayOfYear": day_of_year, day_of_year_in, |time| time.day_of_year, None;
    "getHours": hours, hours_in, |time| time.hour, Some(3_600_000_000_000);
    "getMinutes": minutes, minutes_in, |time| time.minute, Some(60_000_000_000);
    "getSeconds": seconds, seconds_in, |time| time.second, Some(1_000_000_000);
    "getMilliseconds": milliseconds, milliseconds_in, |time| time.millisecond, Some(1_000_000);
}

fn part(time: &Timestamp, offset: i64, pick: fn(Civil) -> i64) -> i64 {
    pick(time.civil(offset))
}

/// Whether `zone` is a named time zone, which needs the `time-zones` feature.
pub fn is_named_zone(zone: &str) -> bool {
    !zone.contains(':') && !matches!(zone, "" | "UTC" | "Local")
}

/// Seconds east of UTC.
fn offset(time: Timestamp, zone: &str) -> Result<i64> {
    if is_named_zone(zone) {
        return named_offset(time, zone).ok_or_else(|| Error::new(format!("unknown time zone {zone}")));
    }
    let Some((hours, minutes)) = zone.split_once(':') else { return Ok(0) };
    let number = |text: &str| {
        let invalid = |_| Error::new(format!("strconv.Atoi: parsing {}: invalid syntax", go::quote(text)));
        text.parse::<i32>().map(i64::from).map_err(invalid)
    };
    let sign = if zone.starts_with('-') { -1 } else { 1 };
    Ok(number(hours)? * 3600 + sign * number(minutes)? * 60)
}

#[cfg(feature = "time-zones")]
fn named_offset(time: Timestamp, name: &str) -> Option<i64> {
    let zone = jiff::tz::TimeZoneDatabase::bundled().get(name).ok().filter(|zone| zone.iana_name() == Some(name))?;
    let instant = jiff::Timestamp::from_second(time.seconds).unwrap_or(jiff::Timestamp::MAX);
    Some(zone.to_offset(instant).seconds().into())
}

#[cfg(not(feature = "time-zones"))]
fn named_offset(_: Timestamp, _: &str) -> Option<i64> {
    None
}
