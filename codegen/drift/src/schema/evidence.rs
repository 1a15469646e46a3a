//! Lets evidence overrule the classes of the changes at one value.

use serde_json::Value;

use super::rules::quote;
use super::view::{Hop, format_path};
use super::walk::NodePair;
use crate::Class;
use crate::proof::{NewMeaning, Prover};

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

    let meanings = prover.new_meanings();
    if let Some(first) = meanings.first() {
        let (mut causes, mut texts) = (Vec::new(), Vec::new());
        for NewMeaning { keyword, text, readings, .. } in &meanings {
            let read = readings.iter().map(|it| format!("the `{}` of `{}`", it.keyword, format_path(&it.hops)));
            texts.push(format!("the {keyword} {} depends on {}", quote(text), Vec::from_iter(read).join(" and ")));
            causes.extend(readings.iter().map(|reading| reading.hops.clone()));
        }
        let written = Value::from_iter(meanings.iter().map(|it| &*it.text));
        let change = pair.report(Class::CelRuleMeaningChanged, texts.join(", and ") + ", which changed");
        change.values(written.clone(), written).at(first.place.clone()).causes = causes;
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
