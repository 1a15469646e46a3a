//! What a turn of a loop costs: the server's price for the cheapest way through it.
//!
//! One fixed charge for each turn is all that generated code needs to say, and it is never more than the server's.

use keelgen_support::cel::Value;

use super::{Expr, Kind, Macro};

const NEW_LIST: usize = 10;
const NEW_MAP: usize = 30;
/// However cheap its first test, a body costs a unit for this many parts, or a long one could run for long.
const PARTS_PER_UNIT: usize = 32;

pub(super) fn of_turn(kind: Macro, filter: Option<&Expr>, body: &Expr) -> usize {
    // The server expands a macro into steps on an accumulator, and charges for those too.
    let accumulating = match kind {
        Macro::All => 3,
        Macro::Exists => 4,
        Macro::ExistsOne | Macro::Filter => 0,
        Macro::Map | Macro::SortBy => NEW_LIST + 2,
        Macro::TransformMap | Macro::TransformMapEntry => 2,
    };
    let cheapest = filter.map_or_else(|| accumulating + least(body), least);
    cheapest.max((parts(body) + filter.map_or(0, parts)).div_ceil(PARTS_PER_UNIT))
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
