//! Checks what the server requires of CEL rules beyond compiling: their messages, `oldSelf` and the cost limits.

use keelgen_model::cel::Expression;
use keelgen_model::cel::{Expr, Kind, Macro};
use keelgen_model::{NodeRef, Release, Rule};
use keelgen_support::Path;
use keelgen_support::Reason::{Forbidden, Invalid, Required};
use keelgen_support::structure::{ListType, Structure};
use serde_json::Value;

use super::cost::estimate;
use super::drivers::advice;
use super::faults::At;
use super::keywords::RULES;
use super::sizes::{Sizes, is_visible, max_elements};

const MAX_RULE_COST: u64 = 10_000_000;
const MAX_SCHEMA_COST: u64 = 100_000_000;
/// How many of the most expensive rules are named when their sum is too high.
const MAX_CONTRIBUTORS: usize = 4;

/// An expression whose cost counts towards the limits.
struct Charge<'a> {
    cost: u64,
    expression: &'a Expression,
    node: NodeRef<'a>,
    /// The lists and maps for whose elements it is evaluated.
    enclosing: Vec<NodeRef<'a>>,
    /// The path of the expression, from the root of the schema.
    path: Path,
}

struct Walk<'a> {
    release: Release,
    /// How many steps the path of the schema's root has.
    depth: usize,
    sizes: Sizes,
    enclosing: Vec<NodeRef<'a>>,
    charges: Vec<Charge<'a>>,
}

pub(super) fn check(root: NodeRef<'_>, written: &Value, release: Release, at: At<'_>) {
    let (sizes, enclosing, charges) = Default::default();
    let mut walk = Walk { release, depth: root.place.path().0.len(), sizes, enclosing, charges };
    walk.node(root, written, at);

    let refuse = |charge: &Charge<'_>, why: String| {
        let key = charge.path.0.last().and_then(|step| step.name()).unwrap_or_default();
        let advice = advice(charge.expression, charge.node, &charge.enclosing, &walk.sizes);
        at.refuse_below(&charge.path, Forbidden, format!("`{key}` {why}; {advice}"));
    };
    let (too_high, mut others): (Vec<_>, Vec<_>) = walk.charges.iter().partition(|it| it.cost > MAX_RULE_COST);
    for charge in too_high {
        // A cost of this magnitude comes from a size that the server does not know, and its digits mean nothing.
        if charge.cost >= u64::MAX / 100 {
            refuse(charge, "has no bound on its estimated cost, as it uses a value of unknown size".to_owned());
        } else {
            refuse(charge, format!("has an estimated cost of {}, over the limit of {MAX_RULE_COST}", charge.cost));
        }
    }
    let total: u64 = others.iter().map(|charge| charge.cost).sum();
    if total > MAX_SCHEMA_COST {
        let message =
            format!("the estimated cost of all `{RULES}` together is {total}, over the limit of {MAX_SCHEMA_COST}");
        at.refuse(Forbidden, message);
        others.sort_by_key(|charge| std::cmp::Reverse(charge.cost));
        for charge in others.into_iter().take(MAX_CONTRIBUTORS) {
            refuse(charge, format!("adds {} to the total cost", charge.cost));
        }
    }
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: NodeRef<'a>, written: &Value, at: At<'_>) {
        if !node.has_rules {
            return;
        }
        if !node.rules.is_empty() && !is_visible(node) {
            return at.refuse_field(RULES, Invalid, "needs a schema with a `type`, also for its items or values");
        }
        let is_correlatable = self.enclosing.iter().all(|it| it.items.is_none() || it.list_type == ListType::Map);
        for (index, rule) in node.node().rules.iter().enumerate() {
            check_entry(rule, &written[RULES][index], is_correlatable, at.field(RULES).index(index));
            self.charge(rule, node, at.field(RULES).index(index));
        }

        let has_elements = node.items.is_some() || !written["additionalProperties"].is_null();
        self.enclosing.extend(has_elements.then_some(node));
        for (name, property) in Structure::properties(node) {
            self.node(property, &written["properties"][name], at.field("properties").field(name));
        }
        if let Some(values) = node.values() {
            self.node(values, &written["additionalProperties"], at.field("additionalProperties"));
        }
        if let Some(items) = Structure::items(node) {
            self.node(items, &written["items"], at.field("items"));
        }
        self.enclosing.pop_if(|_| has_elements);
    }

    fn charge(&mut self, rule: &'a Rule, node: NodeRef<'a>, at: At<'_>) {
        let expressions = [("rule", Some(&rule.expression)), ("messageExpression", rule.message_expression.as_ref())];
        for (key, expression) in expressions.into_iter().filter_map(|(key, it)| Some((key, it?))) {
            if let Some((name, since)) = newest_function(expression.root()).filter(|(_, since)| *since > self.release) {
                // An expression that the server can't compile has no cost.
                at.refuse_field(
                    key,
                    Invalid,
                    format!("uses `{name}`, which a new CRD can use from Kubernetes {since}"),
                );
                continue;
            }
            // A message is built only once.
            let enclosing = if key == "rule" { self.enclosing.clone() } else { Vec::new() };
            let bounded = enclosing.iter().try_fold(1, |count: u64, it| Some(count.saturating_mul(max_elements(*it)?)));
            let count = bounded.unwrap_or_else(|| self.sizes.most_in_request(node));
            let cost = estimate(expression, node, &self.sizes).saturating_mul(count);
            let path = Path(rule.place.field(key).path().0.split_off(self.depth));
            self.charges.push(Charge { cost, expression, node, enclosing, path });
        }
    }
}

fn check_entry(rule: &Rule, written: &Value, is_correlatable: bool, at: At<'_>) {
    let has_line_break = |text: &str| text.trim().contains(['\n', '\r']);
    match &rule.message {
        Some(message) if message.trim().is_empty() || has_line_break(message) => {
            at.refuse_field("message", Invalid, "must be one line, and not blank");
        }
        None if has_line_break(rule.expression.text()) => {
            at.field("message").refuse(Required, "`rule` has several lines, so it needs a `message`");
        }
        _ => {}
    }
    if rule.is_transition() && !is_correlatable {
        at.refuse_field(
            "rule",
            Invalid,
            "can't use `oldSelf` within a list, unless that has `x-kubernetes-list-type: map`",
        );
    }
    if !rule.is_transition() && !written["optionalOldSelf"].is_null() {
        at.refuse_field("optionalOldSelf", Invalid, "needs a rule that uses `oldSelf`");
    }
}

/// Finds the function that a new CRD has been able to use for the shortest time, and the first release that allows it.
///
/// That is the release after the one that adds the function, so that a cluster can be rolled back.
fn newest_function(expr: &Expr) -> Option<(&'static str, Release)> {
    let own = match &expr.kind {
        Kind::Loop(each) if each.kind == Macro::SortBy => Some(("sortBy", 35)),
        Kind::Call(function, _) => match function.path {
            ["lists", name @ ("distinct" | "reverse" | "slice" | "sort")] => Some((name, 35)),
            ["lists", "flatten" | "flatten_levels"] => Some(("flatten", 35)),
            ["lists", "range"] => Some(("lists.range", 35)),
            ["lists", "includes"] => Some(("includes", 38)),
            _ => None,
        },
        _ => None,
    };
    let below = expr.children().into_iter().filter_map(newest_function);
    own.map(|(name, minor)| (name, Release { minor })).into_iter().chain(below).max_by_key(|(_, since)| *since)
}
