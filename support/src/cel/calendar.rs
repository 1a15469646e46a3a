//! Timestamps and their calendar dates, parsed and formatted as Go does.

use std::fmt;

use super::{Error, Result, go};

const NANOS_PER_SECOND: i128 = 1_000_000_000;
const SECONDS_PER_DAY: i64 = 86_400;
/// The years 1 to 9999.
const SECONDS: std::ops::RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;

const DATE: &str = "2006-01-02";
const LOCAL_TIME: &str = "2006-01-02T15:04:05";

/// An instant, and the offset from UTC that it was written with.
#[derive(Clone, Copy, Debug)]
pub struct Timestamp {
    /// Seconds since the Unix epoch.
    pub seconds: i64,
    /// The fraction of the second.
    pub nanoseconds: u32,
    /// The offset in seconds east of UTC. It affects only how the timestamp is formatted.
    pub offset: i32,
}

/// The calendar date and time of day of an instant.
pub(super) struct Civil {
    pub(super) year: i64,
    pub(super) month: i64,
    pub(super) day: i64,
    pub(super) day_of_year: i64,
    pub(super) day_of_week: i64,
    pub(super) hour: i64,
    pub(super) minute: i64,
    pub(super) second: i64,
    pub(super) millisecond: i64,
}

impl Timestamp {
    /// Creates a timestamp from its parts.
    pub const fn new(seconds: i64, nanoseconds: u32, offset: i32) -> Self {
        Self { seconds, nanoseconds, offset }
    }

    /// Reformats an RFC 3339 time as the API server writes it in `metadata`: in UTC, with whole seconds.
    pub(crate) fn in_utc_seconds(text: &str) -> Option<String> {
        Some(Self { nanoseconds: 0, offset: 0, ..Self::parse_rfc3339(text)? }.to_string())
    }

    /// Nanoseconds since the Unix epoch.
    #[inline]
    pub fn instant(self) -> i128 {
        i128::from(self.seconds) * NANOS_PER_SECOND + i128::from(self.nanoseconds)
    }

    /// The instant that is this many nanoseconds after the Unix epoch, in UTC.
    #[inline]
    pub fn of_instant(instant: i128) -> Self {
        let seconds = instant.div_euclid(NANOS_PER_SECOND).clamp(i64::MIN.into(), i64::MAX.into());
        Self::new(seconds as i64, instant.rem_euclid(NANOS_PER_SECOND) as u32, 0)
    }

    pub(crate) fn in_range(self) -> Result<Self> {
        if SECONDS.contains(&self.seconds) { Ok(self) } else { Err(Error::new("timestamp overflow")) }
    }

    pub(super) fn shifted(self, nanoseconds: i128) -> Result<Self> {
        Self { offset: self.offset, ..Self::of_instant(self.instant() + nanoseconds) }.in_range()
    }

    pub(super) fn civil(self, offset: i64) -> Civil {
        let seconds = self.seconds.saturating_add(offset);
        let (days, clock) = (seconds.div_euclid(SECONDS_PER_DAY), seconds.rem_euclid(SECONDS_PER_DAY));
        // Four hundred years have 146,097 days, so this estimate is at most one year off.
        let guess = 1970 + (days * 400).div_euclid(146_097);
        let year = (guess - 1..=guess + 1).rfind(|&year| days_before(year, 1) <= days).unwrap_or(guess);
        let month = (1..=12).rfind(|&month| days_before(year, month) <= days).unwrap_or(1);
        Civil {
            year,
            month,
            day: days - days_before(year, month) + 1,
            day_of_year: days - days_before(year, 1),
            day_of_week: (days + 4).rem_euclid(7),
            hour: clock / 3600,
            minute: clock / 60 % 60,
            second: clock % 60,
            millisecond: i64::from(self.nanoseconds / 1_000_000),
        }
    }

    /// Parses a string with `format: date`.
    pub(crate) fn parse_date(text: &str) -> std::result::Result<Self, String> {
        Reader { text, rest: text, layout: DATE }.local_time()
    }

    /// Parses a string with `format: date-time`. The offset is optional.
    pub(super) fn parse_date_time(text: &str) -> std::result::Result<Self, String> {
        match Self::parse_rfc3339(text) {
            Some(time) => Ok(time),
            None if text.is_empty() => Ok(Self::new(0, 0, 0)),
            None => Reader { text, rest: text, layout: LOCAL_TIME }.local_time(),
        }
    }

    pub(crate) fn parse_rfc3339(text: &str) -> Option<Self> {
        let (text, offset) = match text.strip_suffix('Z') {
            Some(local) => (local, 0),
            None => {
                let (local, zone) = text.split_at_checked(text.len().checked_sub(6)?)?;
                (local, parse_offset(zone)?)
            }
        };
        let local = Reader { text, rest: text, layout: LOCAL_TIME }.local_time().ok()?;
        Some(Self::new(local.seconds - i64::from(offset), local.nanoseconds, offset))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Civil { year, month, day, hour, minute, second, .. } = self.civil(self.offset.into());
        let fraction = format!(".{:09}", self.nanoseconds);
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        write!(f, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{fraction}")?;
        match self.offset.unsigned_abs() / 60 {
            0 => f.write_str("Z"),
            minutes => write!(f, "{}{:02}:{:02}", if self.offset < 0 { '-' } else { '+' }, minutes / 60, minutes % 60),
        }
    }
}

/// The number of days from the Unix epoch to the first day of a month. Month 13 is January of the next year.
fn days_before(year: i64, month: i64) -> i64 {
    // Counting years from March puts the leap day last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 - 719_468
}

fn parse_offset(zone: &str) -> Option<i32> {
    let &[sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] = zone.as_bytes() else { return None };
    let pair = |tens: u8, units: u8| Some(char::from(tens).to_digit(10)? * 10 + char::from(units).to_digit(10)?);
    let (hours, minutes) = (pair(h1, h2).filter(|&h| h <= 24)?, pair(m1, m2).filter(|&m| m <= 60)?);
    let seconds = i32::try_from(hours * 3600 + minutes * 60).ok()?;
    Some(if sign == b'-' { -seconds } else { seconds })
}

/// Parses a time without an offset. Errors use the wording of Go's `time.Parse`.
struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    layout: &'static str,
}

impl Reader<'_> {
    fn local_time(mut self) -> std::result::Result<Timestamp, String> {
        let year = self.number("", "2006", 4)?;
        let month = self.number("-", "01", 2)?;
        self.require((1..=12).contains(&month), "month")?;
        let day = self.number("-", "02", 2)?;
        let (mut clock, mut nanoseconds) = (0, 0);
        if self.layout == LOCAL_TIME {
            for (separator, element, fewest, name, limit) in
                [("T", "15", 1, "hour", 24), (":", "04", 2, "minute", 60), (":", "05", 2, "second", 60)]
            {
                let part = self.number(separator, element, fewest)?;
                self.require(part < limit, name)?;
                clock = clock * 60 + part;
            }
            nanoseconds = self.fraction();
        }
        if !self.rest.is_empty() {
            return Err(format!("parsing time {}: extra text: {}", go::quote(self.text), go::quote(self.rest)));
        }
        let days = days_before(year, month) + day - 1;
        self.require(day >= 1 && days < days_before(year, month + 1), "day")?;
        Ok(Timestamp::new(days * SECONDS_PER_DAY + clock, nanoseconds, 0))
    }

    fn number(&mut self, separator: &str, element: &str, fewest: usize) -> std::result::Result<i64, String> {
        self.rest = self.rest.strip_prefix(separator).ok_or_else(|| self.mismatch(separator))?;
        let length = self.rest.bytes().take(element.len()).take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.rest.split_at(length);
        let number = digits.parse().ok().filter(|_| length >= fewest).ok_or_else(|| self.mismatch(element))?;
        self.rest = rest;
        Ok(number)
    }

    fn fraction(&mut self) -> u32 {
        let after = self.rest.strip_prefix(['.', ',']).unwrap_or_default();
        let (digits, rest) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        if !digits.is_empty() {
            self.rest = rest;
        }
        digits.bytes().chain([b'0'; 9]).take(9).fold(0, |nanoseconds, digit| nanoseconds * 10 + u32::from(digit - b'0'))
    }

    fn require(&self, in_range: bool, part: &str) -> std::result::Result<(), String> {
        if in_range { Ok(()) } else { Err(format!("parsing time {}: {part} out of range", go::quote(self.text))) }
    }

    fn mismatch(&self, element: &str) -> String {
        let (text, rest) = (go::quote(self.text), go::quote(self.rest));
        format!("parsing time {text} as \"{}\": cannot parse {rest} as \"{element}\"", self.layout)
    }
}
