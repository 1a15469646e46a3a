//! Proves that a value which passes one rule also passes another. It knows `&&`, `||`, bounds and lists of constants.

use keelgen_model::cel::{Expr, Expression, Kind, Type};
use keelgen_support::cel::{Budget, Value, operators};

pub(super) fn implies(given: &Expression, wanted: &Expression) -> bool {
    let (given, wanted) = (given.root(), wanted.root());
    // The work is bounded because splitting both sides takes exponential time.
    is_same(given, wanted) || (given.ty == Type::Bool && wanted.ty == Type::Bool && follows(given, wanted, &mut 2_000))
}

fn is_same(a: &Expr, b: &Expr) -> bool {
    format!("{a:?}") == format!("{b:?}")
}

fn follows(given: &Expr, wanted: &Expr, steps: &mut usize) -> bool {
    let Some(left) = steps.checked_sub(1) else { return false };
    *steps = left;
    match (&given.kind, &wanted.kind) {
        _ if is_same(given, wanted) => true,
        (_, Kind::And(a, b)) => follows(given, a, steps) && follows(given, b, steps),
        (Kind::Or(a, b), _) => follows(a, wanted, steps) && follows(b, wanted, steps),
        (Kind::And(a, b), _) if follows(a, wanted, steps) || follows(b, wanted, steps) => true,
        (_, Kind::Or(a, b)) => follows(given, a, steps) || follows(given, b, steps),
        _ => Test::of(given).zip(Test::of(wanted)).is_some_and(|(given, wanted)| given.implies(&wanted)),
    }
}

/// A comparison of something with a constant.
struct Test<'a> {
    subject: &'a Expr,
    /// The operator's function, or `not_in`.
    operator: &'a str,
    constant: &'a Value,
}

impl<'a> Test<'a> {
    fn of(expr: &'a Expr) -> Option<Self> {
        let Kind::Call(function, arguments) = &expr.kind else { return None };
        match (function.path, &arguments[..]) {
            (["operators", "not"], [inner]) => {
                Self::of(inner).filter(|it| it.operator == "is_in").map(|test| Self { operator: "not_in", ..test })
            }
            (["operators", operator], [subject, other]) => {
                Some(Self { subject, operator, constant: other.constant()? })
            }
            _ => None,
        }
    }

    /// Whether the test passes if the subject has this value.
    fn passes(&self, value: &Value) -> bool {
        let (function, expected): (fn(&Budget, &Value, &Value) -> _, _) = match self.operator {
            "equals" => (operators::equals, true),
            "not_equals" => (operators::not_equals, true),
            "less" => (operators::less, true),
            "less_or_equal" => (operators::less_or_equal, true),
            "greater" => (operators::greater, true),
            "greater_or_equal" => (operators::greater_or_equal, true),
            "is_in" | "not_in" => (operators::is_in, self.operator == "is_in"),
            _ => return false,
        };
        function(&Budget::new(), value, self.constant) == Ok(expected)
    }

    fn implies(&self, wanted: &Self) -> bool {
        let direction =
            |test: &Self| test.operator.split('_').next().filter(|it| matches!(*it, "less" | "greater")).map(str::len);
        let is_same_bound = || operators::equals(&Budget::new(), self.constant, wanted.constant) == Ok(true);
        is_same(self.subject, wanted.subject)
            && match (self.operator, self.constant, wanted.constant) {
                ("equals", value, _) => wanted.passes(value),
                ("is_in", Value::List(list), _) => list.items().iter().all(|value| wanted.passes(value)),
                ("not_in", _, Value::List(list)) if wanted.operator == "not_in" => {
                    let refused = Self { operator: "is_in", ..*self };
                    list.items().iter().all(|value| refused.passes(value))
                }
                _ if direction(self).is_none() || direction(self) != direction(wanted) => false,
                (operator, bound, _) => wanted.passes(bound) || (!operator.ends_with("equal") && is_same_bound()),
            }
    }
}
