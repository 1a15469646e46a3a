//! Dates, times and durations.

use super::{is_decimal, split_while};

const MICROSECOND: u64 = 1_000;
const MILLISECOND: u64 = 1_000 * MICROSECOND;
const SECOND: u64 = 1_000 * MILLISECOND;
const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// The magnitude of the most negative duration.
const MAX_MAGNITUDE: u64 = i64::MIN.unsigned_abs();

/// The units of the lenient syntax: exact names, the prefix that longer names start with, and the length in
/// nanoseconds.
const LENIENT_UNITS: [(&[&str], &str, u64); 8] = [
    (&["ns"], "nano", 1),
    (&["us", "µs"], "micro", MICROSECOND),
    (&["ms"], "milli", MILLISECOND),
    (&["s"], "sec", SECOND),
    (&["m"], "min", MINUTE),
    (&["h", "hr"], "hour", HOUR),
    (&["d"], "day", DAY),
    (&["w", "wk"], "week", 7 * DAY),
];

pub(super) fn is_date(text: &str) -> bool {
    let Some([year, month, day]) = numbers(text, '-', [4, 2, 2]) else { return false };
    let days = match month {
        2 if year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400)) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => return false,
    };
    (1..=days).contains(&day)
}

/// The API server ignores everything from a second `T` on.
pub(super) fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['T', 't']);
    parts.next().is_some_and(is_date) && parts.next().and_then(without_zone).is_some_and(is_time_of_day)
}

/// Removes `Z` or an offset, whose range is not checked.
fn without_zone(text: &str) -> Option<&str> {
    text.strip_suffix(['Z', 'z']).or_else(|| {
        let (time, offset) = text.rsplit_once(['+', '-'])?;
        numbers(offset, ':', [2, 2]).map(|_| time)
    })
}

fn is_time_of_day(text: &str) -> bool {
    let Some((clock, fraction)) = text.split_at_checked(8) else { return false };
    // Any character but a newline can stand for the decimal point.
    let digits = fraction.strip_prefix(|c| c != '\n');
    matches!(numbers(clock, ':', [2, 2, 2]), Some([0..24, 0..60, 0..60]))
        && (fraction.is_empty() || digits.is_some_and(|digits| !digits.is_empty() && is_decimal(digits)))
}

/// Reads numbers of exactly these widths, with `separator` between them.
fn numbers<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[u32; N]> {
    let mut parts = text.split(separator);
    let mut values = [0; N];
    for (value, width) in values.iter_mut().zip(widths) {
        *value = parts.next().filter(|part| part.len() == width && is_decimal(part))?.parse().ok()?;
    }
    parts.next().is_none().then_some(values)
}

/// The nanoseconds in a duration such as `-1.5h30m`, as Go's `time.ParseDuration` reads it.
pub(crate) fn parse_go_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0u64;
    loop {
        let (number, after) = split_while(rest, is_numeric);
        let (unit, after) = split_while(after, |c| !is_numeric(c));
        // Go's sum also wraps. This matters only when two terms both have the maximum magnitude.
        total = total.wrapping_add(go_term(number, unit)?);
        if total > MAX_MAGNITUDE {
            return None;
        }
        if after.is_empty() {
            return if text.starts_with('-') { 0i64.checked_sub_unsigned(total) } else { total.try_into().ok() };
        }
        rest = after;
    }
}

/// The nanoseconds in a Go duration that may start with a number of days, as in `1d12h`.
pub fn parse_duration_with_days(text: &str) -> Option<i128> {
    let (days, rest) = split_while(text, is_numeric);
    let Some(rest) = rest.strip_prefix('d') else { return parse_go_duration(text).map(i128::from) };
    let rest = if rest.is_empty() { 0 } else { parse_go_duration(rest)? };
    Some(i128::from(go_term(days, "h")?) * 24 + i128::from(rest))
}

/// Formats seconds as Go does: `45s`, `4m0s`, `24h0m0s`.
pub fn format_go_duration(seconds: i64) -> String {
    let (sign, seconds) = (if seconds < 0 { "-" } else { "" }, seconds.unsigned_abs());
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{sign}{seconds}s"),
        (0, minutes, seconds) => format!("{sign}{minutes}m{seconds}s"),
        (hours, minutes, seconds) => format!("{sign}{hours}h{minutes}m{seconds}s"),
    }
}

fn is_numeric(c: char) -> bool {
    c == '.' || c.is_ascii_digit()
}

fn go_term(number: &str, unit: &str) -> Option<u64> {
    let unit = match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => MICROSECOND,
        "ms" => MILLISECOND,
        "s" => SECOND,
        "m" => MINUTE,
        "h" => HOUR,
        _ => return None,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if (whole.is_empty() && fraction.is_empty()) || !is_decimal(fraction) {
        return None;
    }
    let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };
    whole.checked_mul(unit)?.checked_add(fraction_of(unit, fraction)).filter(|&term| term <= MAX_MAGNITUDE)
}

/// Works in floating point on the digits that fit 63 bits, so that it rounds as Go does.
fn fraction_of(unit: u64, digits: &str) -> u64 {
    let (mut numerator, mut denominator) = (0u64, 1f64);
    for digit in digits.chars().filter_map(|c| c.to_digit(10)) {
        let longer = numerator.saturating_mul(10).saturating_add(digit.into());
        if longer > MAX_MAGNITUDE {
            break;
        }
        (numerator, denominator) = (longer, denominator * 10.0);
    }
    (numerator as f64 * (unit as f64 / denominator)) as u64
}

/// Parses a string with `format: duration` into nanoseconds. It is either a Go duration, or the wrapping sum of every
/// whole number that is followed by a known unit, ignoring any other text (`3 days`, `P1D`).
pub(crate) fn parse_duration(text: &str) -> Option<i64> {
    parse_go_duration(text).or_else(|| parse_lenient_duration(text))
}

fn parse_lenient_duration(text: &str) -> Option<i64> {
    let mut total: Option<i64> = None;
    let mut rest = text;
    while !rest.is_empty() {
        let (digits, after) =
            split_while(rest.trim_start_matches(|c: char| !c.is_ascii_digit()), |c| c.is_ascii_digit());
        let (word, after) = split_while(after.trim_ascii_start(), |c| c.is_ascii_alphabetic() || c == 'µ');
        rest = after;
        if word.is_empty() {
            continue;
        }
        let count: i64 = digits.parse().ok()?;
        let word = word.to_ascii_lowercase();
        let unit =
            LENIENT_UNITS.iter().find(|(exact, stem, _)| exact.contains(&word.as_str()) || word.starts_with(stem));
        if let Some((_, _, nanoseconds)) = unit {
            total = Some(total.unwrap_or(0).wrapping_add(count.wrapping_mul(nanoseconds.cast_signed())));
        }
    }
    total
}
