//! Exact decimal numbers of any size, for quantities.

use std::cmp::Ordering;

/// `digits × 10^exponent`.
#[derive(Clone, Debug, Default)]
pub(super) struct Decimal {
    negative: bool,
    /// The digits, least significant first, with no zero at either end. This is empty for zero.
    digits: Vec<u8>,
    exponent: i64,
}

impl Decimal {
    /// Creates a number from ASCII digits and a power of ten to multiply them by.
    pub(super) fn new(negative: bool, digits: &str, exponent: i64) -> Self {
        Self::trimmed(negative, digits.bytes().rev().map(|digit| digit - b'0').collect(), exponent)
    }

    pub(super) fn from_scaled(value: i64, exponent: i64) -> Self {
        Self::new(value < 0, &value.unsigned_abs().to_string(), exponent)
    }

    fn trimmed(negative: bool, mut digits: Vec<u8>, exponent: i64) -> Self {
        let Some(lowest) = digits.iter().position(|&digit| digit != 0) else { return Self::default() };
        digits.drain(..lowest);
        while digits.pop_if(|digit| *digit == 0).is_some() {}
        Self { negative, digits, exponent: exponent + lowest as i64 }
    }

    pub(super) fn sign(&self) -> i64 {
        if self.negative { -1 } else { i64::from(!self.digits.is_empty()) }
    }

    pub(super) fn negated(&self) -> Self {
        Self::trimmed(!self.negative, self.digits.clone(), self.exponent)
    }

    /// The power of ten just above the leading digit.
    fn ceiling(&self) -> i64 {
        self.exponent + self.digits.len() as i64
    }

    fn digit(&self, power: i64) -> i8 {
        let position = usize::try_from(power - self.exponent).ok();
        position.and_then(|position| self.digits.get(position)).map_or(0, |&digit| digit as i8)
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let magnitudes = self.compare_magnitude(other);
        self.sign().cmp(&other.sign()).then(if self.negative { magnitudes.reverse() } else { magnitudes })
    }

    pub(super) fn compare_magnitude(&self, other: &Self) -> Ordering {
        let size = |number: &Self| (!number.digits.is_empty(), number.ceiling());
        size(self).cmp(&size(other)).then_with(|| self.digits.iter().rev().cmp(other.digits.iter().rev()))
    }

    /// How many digits [`Self::plus`] has to process to add `other`.
    pub(super) fn span_with(&self, other: &Self) -> usize {
        usize::try_from(self.ceiling().max(other.ceiling()) - self.exponent.min(other.exponent)).unwrap_or(usize::MAX)
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        let (large, small) = if self.compare_magnitude(other).is_lt() { (other, self) } else { (self, other) };
        let direction = if large.negative == small.negative { 1 } else { -1 };
        let lowest = large.exponent.min(small.exponent);
        let mut carry = 0;
        let mut digits = Vec::new();
        for power in lowest..=large.ceiling() {
            let sum = large.digit(power) + direction * small.digit(power) + carry;
            carry = sum.div_euclid(10);
            digits.push(sum.rem_euclid(10) as u8);
        }
        Self::trimmed(large.negative, digits, lowest)
    }

    pub(super) fn times(&self, factor: u64) -> Self {
        let mut carry = 0u128;
        let mut digits = Vec::with_capacity(self.digits.len() + 20);
        for &digit in self.digits.iter().chain(&[0; 20]) {
            let product = u128::from(digit) * u128::from(factor) + carry;
            carry = product / 10;
            digits.push((product % 10) as u8);
        }
        Self::trimmed(self.negative, digits, self.exponent)
    }

    /// Rounds away from zero to a multiple of `10^power`.
    pub(super) fn rounded_up(self, power: i64) -> Self {
        match usize::try_from(power - self.exponent) {
            Ok(dropped) if dropped > 0 && !self.digits.is_empty() => {
                let kept = self.digits.get(dropped..).unwrap_or_default().to_vec();
                Self::trimmed(self.negative, kept, power).plus(&Self::new(self.negative, "1", power))
            }
            _ => self,
        }
    }

    /// Divides a multiple of `10^power` by that. Returns `None` if the result does not fit.
    pub(super) fn count_of(&self, power: i64) -> Option<i64> {
        let mut count = 0_i64;
        for position in (power..self.ceiling()).rev() {
            count = count.checked_mul(10)?.checked_add(self.sign() * i64::from(self.digit(position)))?;
        }
        Some(count)
    }

    /// Divides by `10^power` and returns the nearest double.
    pub(super) fn in_units_of(&self, power: i64) -> f64 {
        let digits: String = self.digits.iter().rev().map(|digit| char::from(b'0' + digit)).collect();
        let magnitude: f64 = format!("0{digits}e{}", self.exponent - power).parse().unwrap_or(f64::INFINITY);
        if self.negative { -magnitude } else { magnitude }
    }
}
