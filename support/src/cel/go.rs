//! The parts of Go's standard library whose behaviour is visible in results and messages.

use std::fmt::Write;

/// `%q`.
pub(super) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match (short_escape(c), u32::from(c)) {
            (Some(escape), _) => quoted.extend(['\\', escape]),
            _ if is_printable(c) => quoted.push(c),
            (_, code @ ..0x80) => _ = write!(quoted, "\\x{code:02x}"),
            (_, code @ ..0x1_0000) => _ = write!(quoted, "\\u{code:04x}"),
            (_, code) => _ = write!(quoted, "\\U{code:08x}"),
        }
    }
    quoted + "\""
}

/// The letter of the backslash escape for `c`, if it has one.
pub(super) fn short_escape(c: char) -> Option<char> {
    Some(match c {
        '\x07' => 'a',
        '\x08' => 'b',
        '\x0c' => 'f',
        '\n' => 'n',
        '\r' => 'r',
        '\t' => 't',
        '\x0b' => 'v',
        '\\' | '"' => c,
        _ => return None,
    })
}

fn is_printable(c: char) -> bool {
    // Rust escapes the same characters as Go, and combining marks too unless something precedes them.
    c == '\'' || String::from_iter(['a', c]).escape_debug().nth(1) == Some(c)
}

/// `%g`.
pub(super) fn format_double(number: f64) -> String {
    match split_exponent(&format!("{number:e}")) {
        ("inf", _) => "+Inf".to_owned(),
        ("-inf", _) => "-Inf".to_owned(),
        // NaN has no exponent, and Rust writes it as Go does.
        (_, -4..6) => number.to_string(),
        (mantissa, exponent) => format!("{mantissa}e{exponent:+03}"),
    }
}

/// Splits the output of Rust's `{:e}` into mantissa and exponent.
pub(super) fn split_exponent(scientific: &str) -> (&str, i32) {
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    (mantissa, exponent.parse().unwrap_or_default())
}

/// `strconv.ParseFloat`.
pub(super) fn parse_double(text: &str) -> Option<f64> {
    let radix = if text.contains(['x', 'X']) { 16 } else { 10 };
    let is_digit = |c: char| c.is_digit(radix);
    if !text.match_indices('_').all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit)) {
        return None;
    }
    let text = text.replace('_', "");
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let number: f64 = match unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X")) {
        Some(hex) => parse_hex_double(hex)? * if text.starts_with('-') { -1.0 } else { 1.0 },
        None => text.parse().ok()?,
    };
    let overflowed = number.is_infinite() && !unsigned.starts_with(['i', 'I']);
    let signed_nan = number.is_nan() && unsigned != text;
    (!overflowed && !signed_nan).then_some(number)
}

fn parse_hex_double(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut digits = whole.chars().chain(fraction.chars()).peekable();
    digits.peek()?;
    let number = digits.try_fold(0.0, |number, digit| Some(number * 16.0 + f64::from(digit.to_digit(16)?)))?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(i32::try_from(fraction.len() * 4).ok()?)?;
    Some(if number == 0.0 { 0.0 } else { number * 2f64.powi(exponent) })
}

/// Decodes as Go's `base64.URLEncoding` does. The error gives the position of the first invalid byte.
pub(super) fn decode_url_base64(text: &str) -> Result<Vec<u8>, String> {
    const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    let illegal = |position: usize| format!("illegal base64 data at input byte {position}");
    let mut input = text.bytes().enumerate().filter(|(_, byte)| !b"\r\n".contains(byte));
    let (mut decoded, mut bits, mut in_group) = (Vec::new(), 0u32, 0);
    while let Some((position, byte)) = input.next() {
        if byte == b'=' && in_group >= 2 {
            if in_group == 2 {
                match input.next() {
                    Some((_, b'=')) => {}
                    other => return Err(illegal(other.map_or(text.len(), |(position, _)| position - 1))),
                }
            }
            return input.next().map_or(Ok(decoded), |(position, _)| Err(illegal(position)));
        }
        let digit = ALPHABET.iter().position(|&letter| letter == byte).ok_or_else(|| illegal(position))?;
        bits = bits << 6 | digit as u32;
        if in_group > 0 {
            decoded.push((bits >> (6 - 2 * in_group)) as u8);
        }
        in_group = (in_group + 1) % 4;
    }
    if in_group == 0 { Ok(decoded) } else { Err(illegal(text.len() - in_group)) }
}
