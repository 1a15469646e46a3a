//! The estimated cost of each CEL operator and function, and the size of its result.

use std::num::Saturating;

use keelgen_model::cel::{Expr, Kind, Type};
use keelgen_support::cel::Value;

/// A cost or a size.
pub(super) type Amount = Saturating<u64>;

pub(super) const ZERO: Amount = Saturating(0);
pub(super) const ONE: Amount = Saturating(1);

pub(super) struct Call<'a> {
    /// The receiver and the arguments. There is at least one.
    pub arguments: &'a [Expr],
    pub sizes: [Amount; 3],
    /// The size of the receiver's items, if it is a list.
    pub item_size: Amount,
}

impl Call<'_> {
    /// The cost of the call without that of its arguments, and the size of the result if the server knows it.
    pub fn price(&self, path: [&str; 2]) -> (Amount, Option<Amount>) {
        let ([a, b, c], receiver) = (self.sizes, &self.arguments[0].ty);
        let is_text = |ty: &Type| matches!(ty, Type::String | Type::Bytes);
        let has_text = self.arguments.iter().any(|argument| is_text(&argument.ty));
        let may_be_text = has_text || self.arguments.iter().all(|argument| argument.ty == Type::Dyn);
        let literal = |index: usize| self.arguments.get(index).and_then(Expr::constant);
        let search = scan(a + ONE) * scaled(b, 0.25);
        match path {
            ["operators", "equals"] if matches!(receiver, Type::Library(name) if *name != "URL") => (ONE, None),
            ["operators", "equals" | "not_equals"] => (scan(a.min(b)), None),
            ["operators", "less" | "less_or_equal" | "greater" | "greater_or_equal"] if may_be_text => {
                (scan(a.min(b)), None)
            }
            ["operators", "add"] if has_text => (scan(a + b), Some(a + b)),
            ["operators", "add"] if self.arguments.iter().all(|it| matches!(it.ty, Type::List(_) | Type::Dyn)) => {
                (ONE, Some(a + b))
            }
            ["operators", "is_in"] if matches!(self.arguments.get(1), Some(Expr { ty: Type::List(_), .. })) => {
                (b, None)
            }
            ["convert", "to_dyn"] => (ONE, Some(a)),
            ["convert", "to_bytes"] if *receiver == Type::String => (scan(a), Some(a * amount(4))),
            ["convert", "to_string"] if matches!(receiver, Type::Bytes | Type::Dyn) => (scan(a), Some(a)),
            ["strings", "starts_with" | "ends_with"] => (scan(b), None),
            ["strings", "contains"] => (scan(a) * scan(b), None),
            ["strings", "lower_ascii" | "upper_ascii" | "trim" | "substring" | "substring_from"] | ["url", "url"] => {
                (scan(a), Some(a))
            }
            ["strings", "quote"] => (scan(a), Some(a + a + amount(2))),
            ["strings", "split" | "split_some"] => match literal(2) {
                Some(&Value::Int(limit)) if limit >= 0 => (scaled(a, 0.2), Some(Saturating(limit.unsigned_abs()))),
                _ => (scaled(a, 0.2), Some(a)),
            },
            ["strings", "replace" | "replace_some"] => {
                // A field may be empty, and the replacement is then put around every character.
                let is_field = self.arguments.get(1).is_some_and(|it| matches!(it.kind, Kind::Select(..)));
                let size = match if is_field { ZERO } else { b } {
                    ZERO => (a + ONE) * c + a,
                    shortest if c <= shortest => a,
                    shortest => Saturating(a.0.div_ceil(shortest.0)) * c,
                };
                (scaled(a, 0.2), Some(size))
            }
            ["strings", "join" | "join_with"] => {
                let item_size = if *receiver == Type::Dyn { ZERO } else { self.item_size };
                let size = a * item_size + (a - ONE) * b;
                (scan(size), Some(size))
            }
            ["regex", "matches" | "matches_compiled"] => (search, None),
            ["regex", _] => (search, Some(a)),
            ["lists", "contains_all" | "intersects"] => (ONE + a * b, None),
            ["lists", "equivalent"] => (ONE + amount(2) * a * b, None),
            [
                "lists",
                "is_sorted" | "includes" | "min" | "max" | "index_of" | "last_index_of" | "sum" | "sum_uints"
                | "sum_doubles" | "sum_durations",
            ] => match receiver {
                Type::List(item) if is_text(item) => (a * (ONE + scan(self.item_size)), None),
                Type::List(_) => (a, None),
                _ => (scan(a), None),
            },
            ["strings", "index_of_from" | "last_index_of_from"]
            | ["interpolate", "format"]
            | ["net", "ip" | "is_ip" | "cidr" | "is_cidr"]
            | ["quantity", "quantity" | "is_quantity"]
            | ["semver", "semver" | "semver_with" | "is_semver" | "is_semver_with"] => (scan(a), None),
            ["net", "is_canonical"] => (scaled(a, 0.2), None),
            ["net", "contains_ip"] => (amount(4) + if has_text { scan(b) } else { ZERO }, None),
            ["net", "contains_cidr"] => (amount(7) + if has_text { scan(b) } else { ZERO }, None),
            ["formats", "validate"] => (amount(32) * scan(b), None),
            _ => (ONE, None),
        }
    }
}

/// The cost of reading a string once.
fn scan(size: Amount) -> Amount {
    scaled(size, 0.1)
}

/// The server multiplies in floating point, which decides how the result is rounded.
fn scaled(size: Amount, factor: f64) -> Amount {
    Saturating((size.0 as f64 * factor).ceil() as u64)
}

pub(super) fn amount(count: usize) -> Amount {
    Saturating(count as u64)
}
