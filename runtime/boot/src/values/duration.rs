//! Durations in Go's format, in whole seconds.

use std::time::Duration;

use keelgen_support::format::time::{format_go_duration, parse_duration_with_days};

/// Reads a duration such as `90s`, `1h30m`, `1.5h` or `0`, rounding up to a second. `d` stands for 24 hours.
pub fn parse(text: &str) -> Result<Duration, String> {
    let nanoseconds = parse_duration_with_days(text).and_then(|it| u128::try_from(it).ok());
    let nanoseconds = nanoseconds.ok_or_else(|| format!("{text:?} is not a duration such as 30m or 24h"))?;
    let seconds = i32::try_from(nanoseconds.div_ceil(1_000_000_000));
    let seconds = seconds.map_err(|_| format!("{text:?} is longer than 68 years"))?;
    Ok(Duration::from_secs(seconds.unsigned_abs().into()))
}

/// Writes a duration as Go does: `45s`, `4m0s`, `8760h0m0s`.
pub fn format(duration: Duration) -> String {
    format_go_duration(duration.as_secs().try_into().unwrap_or(i64::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_writes_as_go_does() {
        for (text, written) in [("0", "0s"), ("20m", "20m0s"), ("1.1h", "1h6m0s"), ("30d", "720h0m0s"), ("1s5ms", "2s")]
        {
            assert_eq!(format(parse(text).unwrap()), written);
        }
        assert_eq!(parse("1ns"), Ok(Duration::from_secs(1)));
        for text in ["", "5", "m", "-5m", "1.2.3s", "5 m", "99999999999h"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
