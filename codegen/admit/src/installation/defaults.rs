//! Validates each default against its own schema. The loader has already dropped those of the wrong type or shape.

use keelgen_model::NodeRef;
use keelgen_support::admission::Request;
use keelgen_support::check::{self, Checks};
use keelgen_support::structure::Structure;
use keelgen_support::{Cause, Hop, Options, Problem, Reason};
use serde_json::Value;

use super::faults::At;
use crate::rules::Side;
use crate::{keywords, rules};

/// The server does not check the defaults below `additionalProperties`.
pub(super) fn check(node: NodeRef<'_>, at: At<'_>) {
    if let Some(problem) = node.default.as_ref().and_then(|default| first_problem(node, default)) {
        at.refuse_field("default", format!("is not valid: {problem}"));
    }
    for (name, &property) in &node.properties {
        check(node.at(property), at.field("properties").field(name));
    }
    if let Some(items) = Structure::items(node) {
        check(items, at.field("items"));
    }
}

fn first_problem(node: NodeRef<'_>, default: &Value) -> Option<Problem> {
    // The default is put in afterwards, because the server does not apply nested defaults to it.
    let mut request = Request::prepare(NodeRef::blank(), None, Value::Null, &Options::default(), &|_| {}).ok()?;
    request.new = default.clone();
    // The server does not look for duplicates in a default's lists.
    let counts = |problem: &Problem| problem.reason != Reason::Duplicate || matches!(problem.cause, Cause::Rule(_));
    let validate = |old| request.validate(&NodeChecks(node), default, old).errors.into_iter().find(counts);
    // A default must pass both as an update to itself and as a new value.
    validate(Some(default)).or_else(|| validate(None))
}

/// The checks of one node, without those of rules files, which the server never sees.
struct NodeChecks<'a>(NodeRef<'a>);

impl Checks<Value> for NodeChecks<'_> {
    fn keywords(&self, value: &Value, at: check::At<'_>) {
        keywords::check(self.0, at.this(value));
    }

    fn has_rules(&self) -> bool {
        self.0.has_rules
    }

    fn rules(&self, new: &Value, old: Option<&Value>, at: check::At<'_>) {
        rules::check(self.0, self.0, Side::new(new), old.map(Side::new), at);
    }

    fn added_keywords(&self, _: &Value, _: check::At<'_>) {}

    fn added_rules(&self, _: &Value, _: Option<&Value>, _: check::At<'_>) {}

    fn secrets(&self, _: &mut dyn FnMut(&[Hop<'_>])) {}
}
