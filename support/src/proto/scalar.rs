//! Numbers and bytes in protobuf JSON. An error message is written to follow the value's path.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};
use serde_json::{Number, Value};

use crate::json::MAX_SAFE_INTEGER;

/// An integer within `range`, from a number or from a string that holds one.
pub(super) fn integer(value: &Value, (least, greatest): (i128, i128)) -> Result<i128, String> {
    let (text, is_exact) = match value {
        Value::String(text) => (text.clone(), true),
        Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            Some(float) => (format!("{float:e}"), is_as_written(float)),
            None => (number.to_string(), true),
        },
        _ => return Err("must be an integer".to_owned()),
    };
    match whole(&text).ok_or("must be an integer")? {
        integer if !is_exact && greatest > u32::MAX.into() && integer.unsigned_abs() as f64 <= u64::MAX as f64 => {
            Err("is too large to be read exactly as a number; put it in quotes".to_owned())
        }
        integer if (least..=greatest).contains(&integer) => Ok(integer),
        _ => Err(format!("must be from {least} to {greatest}")),
    }
}

/// Whether this float certainly kept every digit of the text it was parsed from.
fn is_as_written(float: f64) -> bool {
    let digits = format!("{float:e}").chars().take_while(|&it| it != 'e').filter(char::is_ascii_digit).count();
    float.abs() <= MAX_SAFE_INTEGER || digits <= f64::DIGITS as usize
}

/// Parses a JSON number that has no fractional part. A value that is out of range saturates.
fn whole(text: &str) -> Option<i128> {
    let (integral, fraction, exponent) = number_parts(text)?;
    let digits = [integral, fraction].concat();
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some(0);
    }
    let zeros = exponent.saturating_add((digits.len() - significant.len()) as i64 - fraction.len() as i64);
    let scale = 10_i128.saturating_pow(u64::try_from(zeros).ok()?.try_into().unwrap_or(u32::MAX));
    let magnitude = significant.parse().unwrap_or(i128::MAX).saturating_mul(scale);
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

/// The digits before and after the point, and the exponent, if the text is a number in JSON's grammar.
fn number_parts(text: &str) -> Option<(&str, &str, i64)> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (integral, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let is_well_formed = is_digits(integral) && is_digits(fraction) && (integral == "0" || !integral.starts_with('0'));
    is_well_formed.then_some((integral, fraction, exponent.parse().ok()?))
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}

/// Parses an `f32` or `f64` directly, so that it is rounded only once.
pub(super) fn float<F: std::str::FromStr + Into<f64> + Copy>(value: &Value) -> Result<F, String> {
    let (text, is_finite) = match value {
        Value::String(text) if matches!(text.as_str(), "NaN" | "Infinity" | "-Infinity") => (text.clone(), false),
        Value::String(text) if number_parts(text).is_some() => (text.clone(), true),
        Value::Number(number) => (number.to_string(), true),
        _ => return Err("must be a number, or one of the strings NaN, Infinity and -Infinity".to_owned()),
    };
    let fits = |float: &F| (*float).into().is_finite() == is_finite;
    text.parse().ok().filter(fits).ok_or_else(|| "is too large for its type".to_owned())
}

/// Converts a float to JSON. A whole number is written without a decimal point.
pub(super) fn of_float(float: f64) -> Value {
    let is_negative_zero = float == 0.0 && float.is_sign_negative();
    match Number::from_f64(float) {
        Some(_) if float.fract() == 0.0 && float.abs() <= MAX_SAFE_INTEGER && !is_negative_zero => {
            (float as i64).into()
        }
        Some(number) => number.into(),
        None if float.is_nan() => "NaN".into(),
        None => if float > 0.0 { "Infinity" } else { "-Infinity" }.into(),
    }
}

/// Bytes from base64 in either alphabet, padded or not.
pub(super) fn bytes(value: &Value) -> Result<Vec<u8>, String> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    const STANDARD: GeneralPurpose = GeneralPurpose::new(&alphabet::STANDARD, LENIENT);
    const URL_SAFE: GeneralPurpose = GeneralPurpose::new(&alphabet::URL_SAFE, LENIENT);
    let decoded = value.as_str().and_then(|text| STANDARD.decode(text).or_else(|_| URL_SAFE.decode(text)).ok());
    decoded.ok_or_else(|| "must be a string in base64".to_owned())
}
