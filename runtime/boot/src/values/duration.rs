//! Durations as Go spells them, in whole seconds.

use std::time::Duration;

/// Reads a duration such as `90s`, `1h30m`, `1.5h` or `0`, rounding up to a second. `d` stands for 24 hours.
pub fn parse(text: &str) -> Result<Duration, String> {
    let invalid = || format!("{text:?} is not a duration such as 30m or 24h");
    let is_number = |c: char| c.is_ascii_digit() || c == '.';
    let (mut rest, mut seconds) = (if text == "0" { "0s" } else { text }, 0.0);
    loop {
        let (number, tail) = rest.split_at(rest.find(|c| !is_number(c)).ok_or_else(invalid)?);
        let (unit, tail) = tail.split_at(tail.find(is_number).unwrap_or(tail.len()));
        let factor = match unit {
            "ns" => 1e-9,
            "us" | "µs" | "μs" => 1e-6,
            "ms" => 1e-3,
            "s" => 1.0,
            "m" => 60.0,
            "h" => 3600.0,
            "d" => 86400.0,
            _ => return Err(invalid()),
        };
        seconds += number.parse::<f64>().map_err(|_| invalid())? * factor;
        rest = tail;
        if rest.is_empty() {
            break;
        }
    }
    if seconds > f64::from(i32::MAX) {
        return Err(format!("{text:?} is longer than 68 years"));
    }
    // The margin keeps 1.1h, which is not exact in binary, from gaining a second. Zero means for ever.
    Ok(Duration::from_secs(((seconds - 1e-6).ceil() as u64).max((seconds > 0.0).into())))
}

/// Writes a duration as Go does: `45s`, `4m0s`, `8760h0m0s`.
pub fn format(duration: Duration) -> String {
    let seconds = duration.as_secs();
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds}s"),
        (0, minutes, seconds) => format!("{minutes}m{seconds}s"),
        (hours, minutes, seconds) => format!("{hours}h{minutes}m{seconds}s"),
    }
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
