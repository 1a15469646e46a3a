//! Resource quantities, such as `500m` and `2Gi`.

use std::cmp::Ordering;
use std::sync::Arc;

use super::decimal::Decimal;
use super::{Budget, Error, Result, Value};

const NANO: i64 = -9;
const MALFORMED: &str = "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";

/// An exact amount. It also tracks the API server's representation, which affects results: `1` is an integer, but
/// `1000m` is not.
#[derive(Clone, Debug)]
pub struct Quantity {
    amount: Decimal,
    /// The power of ten that the API server uses as the unit.
    scale: i64,
    /// The amount in that unit, if the API server stores it as a 64-bit integer.
    count: Option<i64>,
}

impl Quantity {
    fn counted(count: i64, scale: i64) -> Self {
        Self { amount: Decimal::from_scaled(count, scale), scale, count: Some(count) }
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        let negative = text.starts_with('-');
        let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let after_letters = suffix.trim_start_matches(|c| "eEinumkKMGTP".contains(c));
        if text.is_empty()
            || !split_digits(after_letters.strip_prefix(['+', '-']).unwrap_or(after_letters)).1.is_empty()
        {
            return Err(Error::new(MALFORMED));
        }
        let (twos, tens) = multiplier(suffix).ok_or_else(|| Error::new("unable to parse quantity's suffix"))?;
        let significant = Some(whole.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
        let (digits, scale) = ([significant, fraction].concat(), tens - fraction.len() as i64);

        let is_short =
            if twos == 0 { digits.len() <= 18 } else { fraction.is_empty() && digits.len() + twos * 3 / 10 <= 14 };
        let count = digits.parse::<i64>().ok().and_then(|count| count.checked_mul(1 << twos));
        if let Some(count) = count.filter(|_| is_short && scale >= NANO) {
            return Ok(Self::counted(if negative { -count } else { count }, scale));
        }
        if whole.is_empty() && fraction.is_empty() {
            return Err(Error::new("unable to parse numeric part of quantity"));
        }
        let amount = Decimal::new(negative, &digits, scale).times(1 << twos).rounded_up(NANO);
        let largest = Decimal::from_scaled(if negative { -i64::MAX } else { i64::MAX }, 0);
        Ok(match twos > 0 && amount.compare_magnitude(&largest).is_gt() {
            true => Self { amount: largest, scale: 0, count: None },
            false => Self { amount, scale: NANO, count: None },
        })
    }

    /// The amount in units of `10^scale`, rounded away from zero.
    pub(crate) fn rounded_count(&self, scale: i64) -> Option<i64> {
        self.amount.clone().rounded_up(scale).count_of(scale)
    }

    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        self.amount.compare(&other.amount)
    }

    fn count_in(&self, scale: i64) -> Option<i64> {
        let factor = 10i64.checked_pow(u32::try_from(self.scale - scale).ok()?);
        self.count.and_then(|count| if count == 0 { Some(0) } else { count.checked_mul(factor?) })
    }

    fn plus(&self, budget: &Budget, other: &Self) -> Result<Self> {
        let scale = self.scale.min(other.scale);
        let sum = self.count_in(scale).zip(other.count_in(scale)).and_then(|(a, b)| a.checked_add(b));
        Ok(match (self.count, other.count, sum) {
            (Some(_), Some(0), _) => self.clone(),
            (Some(0), Some(_), _) => other.clone(),
            (.., Some(sum)) => Self::counted(sum, scale),
            _ => {
                budget.step(self.amount.span_with(&other.amount))?;
                Self { amount: self.amount.plus(&other.amount), scale, count: None }
            }
        })
    }

    fn negated(&self) -> Self {
        Self { amount: self.amount.negated(), scale: self.scale, count: self.count.and_then(i64::checked_neg) }
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The powers of two and of ten that a suffix stands for.
fn multiplier(suffix: &str) -> Option<(usize, i64)> {
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|known| *known == suffix);
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|known| *known == suffix);
    match (binary, decimal) {
        (Some(rank), _) => Some((10 * (rank + 1), 0)),
        (_, Some(rank)) => Some((0, NANO + 3 * rank as i64)),
        // The server keeps only the low 32 bits of an exponent.
        _ => Some((0, i64::from(suffix.strip_prefix(['e', 'E'])?.parse::<i64>().ok()? as i32))),
    }
}

/// `quantity(text)`.
pub fn quantity(budget: &Budget, text: &Value) -> Result<Value> {
    Ok(Value::Quantity(Arc::new(Quantity::parse(budget.read_text(text, "quantity")?)?)))
}

/// `isQuantity(text)`.
pub fn is_quantity(budget: &Budget, text: &Value) -> Result<bool> {
    Ok(Quantity::parse(budget.read_text(text, "isQuantity")?).is_ok())
}

/// `sign(quantity)`.
pub fn sign(quantity: &Value) -> Result<i64> {
    Ok(operand(quantity, "sign")?.amount.sign())
}

/// `quantity.isInteger()`.
pub fn is_integer(quantity: &Value) -> Result<bool> {
    Ok(operand(quantity, "isInteger")?.count_in(0).is_some())
}

/// `quantity.asInteger()`.
pub fn as_integer(quantity: &Value) -> Result<i64> {
    operand(quantity, "asInteger")?.count_in(0).ok_or_else(|| Error::new("cannot convert value to integer"))
}

/// `quantity.asApproximateFloat()`, with the server's rounding errors.
pub fn as_approximate_float(budget: &Budget, quantity: &Value) -> Result<f64> {
    let Quantity { amount, scale, .. } = operand(quantity, "asApproximateFloat")?;
    budget.step(amount.span_with(amount))?;
    let power = |exponent: i64| Decimal::from_scaled(1, exponent).in_units_of(0);
    let (coarse, fine) = (power(scale / 32 * 32), power(scale.abs() % 32));
    Ok(amount.in_units_of(*scale) * if *scale < 0 { coarse / fine } else { coarse * fine })
}

/// `quantity.add(other)`, where the other may be an `int`.
pub fn add(budget: &Budget, quantity: &Value, other: &Value) -> Result<Value> {
    let (left, right) = operands(quantity, other, "add")?;
    Ok(Value::Quantity(Arc::new(left.plus(budget, &right)?)))
}

/// `quantity.sub(other)`, where the other may be an `int`.
pub fn subtract(budget: &Budget, quantity: &Value, other: &Value) -> Result<Value> {
    let (left, right) = operands(quantity, other, "sub")?;
    Ok(Value::Quantity(Arc::new(left.plus(budget, &right.negated())?)))
}

/// `left.compareTo(right)`, of two quantities or two versions.
pub fn compare_to(left: &Value, right: &Value) -> Result<i64> {
    Ok(order(left, right, "compareTo")? as i64)
}

/// `left.isLessThan(right)`, of two quantities or two versions.
pub fn is_less_than(left: &Value, right: &Value) -> Result<bool> {
    order(left, right, "isLessThan").map(Ordering::is_lt)
}

/// `left.isGreaterThan(right)`, of two quantities or two versions.
pub fn is_greater_than(left: &Value, right: &Value) -> Result<bool> {
    order(left, right, "isGreaterThan").map(Ordering::is_gt)
}

fn order(left: &Value, right: &Value, function: &str) -> Result<Ordering> {
    match (left, right) {
        (Value::Quantity(a), Value::Quantity(b)) => Ok(a.compare(b)),
        (Value::Semver(a), Value::Semver(b)) => Ok(a.compare(b)),
        _ => Err(Error::no_function(function, &[left, right])),
    }
}

fn operand<'a>(value: &'a Value, function: &str) -> Result<&'a Quantity> {
    match value {
        Value::Quantity(quantity) => Ok(quantity),
        _ => Err(Error::no_function(function, &[value])),
    }
}

fn operands<'a>(left: &'a Value, right: &Value, function: &str) -> Result<(&'a Quantity, Arc<Quantity>)> {
    match (left, right) {
        (Value::Quantity(a), Value::Quantity(b)) => Ok((a, Arc::clone(b))),
        (Value::Quantity(a), Value::Int(b)) => Ok((a, Arc::new(Quantity::counted(*b, 0)))),
        _ => Err(Error::no_function(function, &[left, right])),
    }
}
