//! `&&` and `||`, which ignore an error in one operand when the other decides the result.

use super::Result;

/// `left && right`.
#[inline]
pub fn and(left: impl FnOnce() -> Result<bool>, right: impl FnOnce() -> Result<bool>) -> Result<bool> {
    decide(false, left(), right)
}

/// `left || right`.
#[inline]
pub fn or(left: impl FnOnce() -> Result<bool>, right: impl FnOnce() -> Result<bool>) -> Result<bool> {
    decide(true, left(), right)
}

/// Evaluates an operator that short-circuits: if either operand is `decisive`, so is the result.
#[inline]
pub(super) fn decide(decisive: bool, left: Result<bool>, right: impl FnOnce() -> Result<bool>) -> Result<bool> {
    match left {
        Ok(value) if value == decisive => Ok(value),
        Ok(_) => right(),
        Err(error) if error.is_fatal() => Err(error),
        Err(error) => match right() {
            Ok(value) if value == decisive => Ok(value),
            Err(fatal) if fatal.is_fatal() => Err(fatal),
            _ => Err(error),
        },
    }
}
