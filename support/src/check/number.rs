//! The keywords of numbers.

use std::cmp::Ordering;

use super::{Field, Subject, View};
use crate::json::MAX_SAFE_INTEGER;
use crate::report::{Cause, Reason};

impl<T: Subject> Field<'_, T> {
    /// `minimum`.
    #[inline]
    pub fn minimum(self, bound: f64) -> Self {
        self.bounded(bound, Ordering::is_ge, "at least")
    }

    /// `minimum`, with `exclusiveMinimum`.
    #[inline]
    pub fn above(self, bound: f64) -> Self {
        self.bounded(bound, Ordering::is_gt, "greater than")
    }

    /// `maximum`.
    #[inline]
    pub fn maximum(self, bound: f64) -> Self {
        self.bounded(bound, Ordering::is_le, "at most")
    }

    /// `maximum`, with `exclusiveMaximum`.
    #[inline]
    pub fn below(self, bound: f64) -> Self {
        self.bounded(bound, Ordering::is_lt, "less than")
    }

    /// `multipleOf`.
    pub fn multiple_of(self, factor: f64) -> Self {
        let holds = match self.number(factor) {
            Some(View::Int(int)) => truncate(factor) > 0 && int % truncate(factor) == 0,
            Some(View::Float(float)) if self.exact => {
                let quotient = float / factor;
                (quotient - quotient.round()).abs() <= 4.0 * f64::EPSILON * quotient.abs()
            }
            Some(View::Float(float)) => is_integer(if factor < 1.0 { 1.0 / factor * float } else { float / factor }),
            _ => true,
        };
        if !holds {
            let message = format!("must be a multiple of {factor}{}", self.truncation_note(factor));
            self.at.fail(Reason::Invalid, Cause::Limit, message);
        }
        self
    }

    /// The range of a numeric `format`. Since Kubernetes 1.36 the number must be in it, and so must the schema's own
    /// `bounds`.
    pub fn within_format(self, format: &str, bounds: &[f64]) -> Self {
        let fits = |number: f64| match format {
            "int32" => f64::from(number as i32) == number,
            "int64" => is_whole(number),
            "float" => (number as f32).is_finite(),
            _ => true,
        };
        let holds = match self.view() {
            Some(View::Int(int)) => format == "int64" || fits(int as f64),
            Some(View::Float(float)) => fits(float),
            _ => return self,
        };
        if !holds {
            self.at.fail_at_root(format!("must be in the range of the format {format}"));
        }
        if let Some(bound) = bounds.iter().find(|bound| !fits(**bound)) {
            self.at.fail_at_root(format!("can't be set, as its schema has the bound {bound}, which is no {format}"));
        }
        self
    }

    #[inline]
    fn bounded(self, bound: f64, holds: fn(Ordering) -> bool, relation: &str) -> Self {
        match self.view() {
            None => self,
            // The usual case, in which it does not matter how the number was written.
            Some(View::Int(int)) if is_whole(bound) && !is_clamped(int) && holds(int.cmp(&truncate(bound))) => self,
            Some(_) => self.bounded_as_written(bound, holds, relation),
        }
    }

    #[inline(never)]
    fn bounded_as_written(self, bound: f64, holds: fn(Ordering) -> bool, relation: &str) -> Self {
        let order = match self.number(bound) {
            Some(View::Int(int)) => Some(int.cmp(&truncate(bound))),
            Some(View::Float(float)) => float.partial_cmp(&bound),
            _ => return self,
        };
        if !order.is_some_and(holds) {
            let message = format!("must be {relation} {bound}{}", self.truncation_note(bound));
            self.at.fail(Reason::Invalid, Cause::Limit, message);
        }
        self
    }

    /// Returns the number. If its form (`1` or `1.0`) affects the comparison with `operand`, it is read from the
    /// document.
    fn number(&self, operand: f64) -> Option<View<'_>> {
        let view = self.view()?;
        if is_whole(operand) && !matches!(view, View::Int(int) if is_clamped(int)) {
            return Some(view);
        }
        match self.at.written().map_or(view, Subject::view) {
            View::Int(int) if self.exact => Some(View::Float(int as f64)),
            // A typed value writes a whole number as an integer, so that is what the server would see.
            View::Float(float) if !self.exact && is_whole(float) && !self.at.has_document() => {
                Some(View::Int(truncate(float)))
            }
            written => Some(written),
        }
    }

    fn truncation_note(&self, operand: f64) -> String {
        match self.number(operand) {
            Some(View::Int(_)) if !is_whole(operand) => {
                format!(" (which the server reads as {} when the value is written as an integer)", truncate(operand))
            }
            _ => String::new(),
        }
    }
}

/// Whether this may be a number that was too large for an `i32` and has been clamped.
#[inline]
fn is_clamped(int: i64) -> bool {
    int == i64::from(i32::MIN) || int == i64::from(i32::MAX)
}

#[inline]
fn is_whole(float: f64) -> bool {
    truncate(float) as f64 == float
}

/// Go's `int64(float)` on amd64, where a value that is out of range becomes `i64::MIN`.
#[inline]
fn truncate(float: f64) -> i64 {
    if float.abs() < -(i64::MIN as f64) { float as i64 } else { i64::MIN }
}

/// Whether the API server accepts a float as an integer: it is whole, or very slightly above a positive whole number.
pub(super) fn is_integer(float: f64) -> bool {
    let whole = float.trunc();
    float.abs() <= MAX_SAFE_INTEGER && (float == whole || (whole > 0.0 && (float - whole) / (float + whole) < 1e-9))
}
