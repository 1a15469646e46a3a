//! Computes the cost of one loop iteration: what the API server charges for the cheapest path through the body.
//!
//! A fixed cost per iteration keeps generated code simple, and never exceeds the server's cost.

use keelgen_support::cel::Value;

use super::{Expr, Kind, Macro};

const NEW_LIST: usize = 10;
const NEW_MAP: usize = 30;
/// A body costs at least one unit per this many subexpressions, so that a long body with a cheap first test can't run
/// for too long.
const NODES_PER_UNIT: usize = 32;

pub(super) fn of_iteration(kind: Macro, filter: Option<&Expr>, body: &Expr) -> usize {
    // The server expands a macro into steps on an accumulator, and charges for those too.
    let accumulating = match kind {
        Macro::All => 3,
        Macro::Exists => 4,
        Macro::ExistsOne | Macro::Filter => 0,
        Macro::Map | Macro::SortBy => NEW_LIST + 2,
        Macro::TransformMap | Macro::TransformMapEntry => 2,
    };
    let cheapest = filter.map_or_else(|| accumulating + least(body), least);
    cheapest.max((parts(body) + filter.map_or(0, parts)).div_ceil(NODES_PER_UNIT))
}

fn parts(expr: &Expr) -> usize {
    1 + expr.children().into_iter().map(parts).sum::<usize>()
}

fn least(expr: &Expr) -> usize {
    let all_parts = || expr.children().into_iter().map(least).sum::<usize>();
    match &expr.kind {
        Kind::Constant(_) | Kind::Pattern(_) => 0,
        Kind::Variable(_) => 1,
        Kind::Select(operand, _) | Kind::SelectOptional(operand, _) | Kind::AndThen(operand, ..) => least(operand) + 1,
        Kind::Has(first, _) | Kind::And(first, _) | Kind::Or(first, _) => least(first),
        Kind::OrOptional(first, _) | Kind::OrValue(first, _) => least(first),
        Kind::Conditional(condition, then, otherwise) => {
            least(condition) + least(then).min(least(otherwise)).saturating_sub(1)
        }
        Kind::Call(function, arguments) => {
            let is_free = match (function.path, arguments.last().and_then(Expr::constant)) {
                (["operators", "is_in"], Some(Value::List(_))) | (["access", _], None) => true,
                (_, constant) => constant.and_then(Value::as_str) == Some(""),
            };
            all_parts() + usize::from(!is_free)
        }
        Kind::List(_) => NEW_LIST + all_parts(),
        Kind::Map(_) => NEW_MAP + all_parts(),
        Kind::Loop(each) => least(&each.range) + 1,
    }
}
