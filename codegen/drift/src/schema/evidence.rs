//! Lets evidence overrule the classes of the changes at one value.

use serde_json::Value;

use super::rules::{quote, text_of};
use super::view::{Hop, format_path};
use super::walk::NodePair;
use crate::Class;
use crate::proof::Prover;

pub(super) fn weigh(pair: &mut NodePair<'_>) {
    let is_object = !pair.new.node.properties.is_empty();
    let has_checks = pair.new.layers().any(|node| !node.rules.is_empty() || node.has_value_checks());
    if pair.changes.is_empty() && !is_object && !has_checks {
        return;
    }
    let prover = Prover::new(pair.both());
    for change in pair.changes.iter_mut().filter(|change| change.proof.is_none()) {
        change.proof = prover.why_harmless(change.class);
    }

    let rules = prover.rules_with_new_meaning();
    if let Some((first, _)) = rules.first() {
        let (mut causes, mut texts) = (Vec::new(), Vec::new());
        for (rule, readings) in &rules {
            let read = readings.iter().map(|it| format!("the `{}` of `{}`", it.keyword, format_path(&it.hops)));
            texts.push(format!("the rule {} depends on {}", quote(rule), Vec::from_iter(read).join(" and ")));
            causes.extend(readings.iter().map(|reading| reading.hops.clone()));
        }
        let written = Value::from_iter(rules.iter().map(|(rule, _)| text_of(rule)));
        let change = pair.report(Class::CelRuleMeaningChanged, texts.join(", and ") + ", which changed");
        change.values(written.clone(), written).at(first.place.field("rule")).causes = causes;
    }

    if let Some(refused) = prover.refused_default() {
        let field = format_path(&refused.hops);
        let text = format!("the default of the new field `{field}` may fail {}", refused.check);
        pair.report(Class::NewDefaultRefused, text).values(Value::Null, field).causes = vec![refused.hops];
    }
}

/// Returns why every old document has the newly required `field` of `parent` already, if that can be proved.
pub(super) fn why_present(parent: &NodePair<'_>, field: Option<&Hop>) -> Option<String> {
    let Some(Hop::Field(name)) = field else { return None };
    Prover::new(parent.both()).why_present(name)
}
