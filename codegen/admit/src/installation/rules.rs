//! Checks what the server requires of CEL rules beyond compiling: their messages, `oldSelf` and the cost limits.

use keelgen_model::cel::{Expr, Kind, Macro};
use keelgen_model::{NodeRef, Rule};
use keelgen_support::structure::{ListType, Structure};
use serde_json::Value;

use super::cost::estimate;
use super::faults::At;
use super::sizes::{Sizes, is_visible, max_elements};

const RULES: &str = "x-kubernetes-validations";
const MAX_RULE_COST: u64 = 10_000_000;
const MAX_SCHEMA_COST: u64 = 100_000_000;
const ADD_BOUNDS: &str =
    "set `maxItems`, `maxProperties` and `maxLength` on what it reads and on the enclosing lists and maps";

#[derive(Clone, Copy)]
struct Position {
    /// How many values a node can have in one object. `None` if an enclosing list or map has no bound.
    cardinality: Option<u64>,
    /// Whether a value can be matched with its old value.
    is_correlatable: bool,
}

#[derive(Default)]
struct Walk {
    sizes: Sizes,
    /// The sum of the costs that are within their own limit. The others are reported separately.
    total: u64,
}

pub(super) fn check(root: NodeRef<'_>, written: &Value, at: At<'_>) {
    let mut walk = Walk::default();
    walk.node(root, written, Position { cardinality: Some(1), is_correlatable: true }, at);
    if walk.total > MAX_SCHEMA_COST {
        let cost = walk.total;
        at.refuse(format!(
            "the estimated cost of all `{RULES}` together is {cost}, over the limit of {MAX_SCHEMA_COST}"
        ));
    }
}

impl Walk {
    fn node(&mut self, node: NodeRef<'_>, written: &Value, mut position: Position, at: At<'_>) {
        if !node.has_rules {
            return;
        }
        if !node.rules.is_empty() && !is_visible(node) {
            return at.refuse_field(RULES, "needs a schema with a `type`, also for its items or values");
        }
        for (index, rule) in node.rules.iter().enumerate() {
            check_entry(rule, &written[RULES][index], position, at.field(RULES).index(index));
            // A rule that the server can't compile has no cost.
            if unavailable_function(rule.expression.root()).is_none() {
                self.check_cost(rule, node, position, at.field(RULES).index(index));
            }
        }

        if node.items.is_some() || !written["additionalProperties"].is_null() {
            position.cardinality = position.cardinality.zip(max_elements(node)).map(|(a, b)| a.saturating_mul(b));
        }
        for (name, property) in Structure::properties(node) {
            self.node(property, &written["properties"][name], position, at.field("properties").field(name));
        }
        if let Some(values) = node.values() {
            self.node(values, &written["additionalProperties"], position, at.field("additionalProperties"));
        }
        if let Some(items) = Structure::items(node) {
            position.is_correlatable &= node.list_type == ListType::Map;
            self.node(items, &written["items"], position, at.field("items"));
        }
    }

    fn check_cost(&mut self, rule: &Rule, node: NodeRef<'_>, position: Position, at: At<'_>) {
        let cardinality = position.cardinality.unwrap_or_else(|| self.sizes.most_in_request(node));
        let cost = estimate(&rule.expression, node, &self.sizes).saturating_mul(cardinality);
        self.charge("rule", cost, at);
        if let Some(message) = &rule.message_expression {
            self.charge("messageExpression", estimate(message, node, &self.sizes), at);
        }
    }

    fn charge(&mut self, key: &str, cost: u64, at: At<'_>) {
        // A cost of this magnitude comes from a size that the server does not know, and its digits mean nothing.
        if cost >= u64::MAX / 100 {
            at.refuse_field(
                key,
                "has no bound on its estimated cost, as it uses a value whose size the server can't estimate",
            );
        } else if cost > MAX_RULE_COST {
            at.refuse_field(
                key,
                format!("has an estimated cost of {cost}, over the limit of {MAX_RULE_COST}; {ADD_BOUNDS}"),
            );
        } else {
            self.total = self.total.saturating_add(cost);
        }
    }
}

fn check_entry(rule: &Rule, written: &Value, position: Position, at: At<'_>) {
    let has_line_break = |text: &str| text.trim().contains(['\n', '\r']);
    match &rule.message {
        Some(message) if message.trim().is_empty() || has_line_break(message) => {
            at.refuse_field("message", "must be one line, and not blank");
        }
        None if has_line_break(rule.expression.text()) => {
            at.refuse_field("rule", "has several lines, so it needs a `message`")
        }
        _ => {}
    }
    for (key, expression) in [("rule", Some(&rule.expression)), ("messageExpression", rule.message_expression.as_ref())]
    {
        if let Some(name) = expression.and_then(|it| unavailable_function(it.root())) {
            at.refuse_field(key, format!("uses `{name}`, which Kubernetes 1.34 does not accept in a new CRD"));
        }
    }
    if rule.is_transition() && !position.is_correlatable {
        at.refuse_field("rule", "can't use `oldSelf` within a list, unless that has `x-kubernetes-list-type: map`");
    }
    if !rule.is_transition() && !written["optionalOldSelf"].is_null() {
        at.refuse_field("optionalOldSelf", "needs a rule that uses `oldSelf`");
    }
}

/// Finds a function that the server can evaluate in a stored CRD, but does not yet compile for a new one.
fn unavailable_function(expr: &Expr) -> Option<&'static str> {
    let own = match &expr.kind {
        Kind::Loop(each) if each.kind == Macro::SortBy => Some("sortBy"),
        Kind::Call(function, _) => match function.path {
            ["lists", name @ ("distinct" | "reverse" | "slice" | "sort")] => Some(name),
            ["lists", "flatten" | "flatten_levels"] => Some("flatten"),
            ["lists", "range"] => Some("lists.range"),
            _ => None,
        },
        _ => None,
    };
    own.or_else(|| expr.children().into_iter().find_map(unavailable_function))
}
