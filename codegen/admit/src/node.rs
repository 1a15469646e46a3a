//! Validates and defaults a value against one node of a schema, without what rules files add.

use keelgen_model::NodeRef;
use keelgen_support::admission::{Request, apply_defaults};
use keelgen_support::check::{At, Checks};
use keelgen_support::{Hop, Options, Problem};
use serde_json::Value;

use crate::rules::Side;
use crate::{keywords, rules};

/// The errors of a value as it is. Nothing is pruned from it, and no default is filled in.
pub fn problems(node: NodeRef<'_>, value: &Value) -> Vec<Problem> {
    problems_of_update(node, value, None)
}

pub(crate) fn problems_of_update(node: NodeRef<'_>, value: &Value, old: Option<&Value>) -> Vec<Problem> {
    match Request::prepare(NodeRef::blank(), None, Value::Null, &Options::default(), &|_| {}) {
        Ok(mut request) => {
            request.new = value.clone();
            request.validate(&NodeChecks(node), value, old).errors
        }
        Err(report) => report.errors,
    }
}

/// The node's default, with the defaults below it filled in.
pub fn with_defaults(node: NodeRef<'_>) -> Option<Value> {
    let mut value = node.default.clone()?;
    apply_defaults(node, &mut value);
    Some(value)
}

/// The first error of a default, in a new object or in an update that leaves it alone.
pub fn default_problem(node: NodeRef<'_>, default: &Value) -> Option<Problem> {
    [None, Some(default)].into_iter().find_map(|old| problems_of_update(node, default, old).into_iter().next())
}

struct NodeChecks<'a>(NodeRef<'a>);

impl Checks<Value> for NodeChecks<'_> {
    fn keywords(&self, value: &Value, at: At<'_>) {
        keywords::check(self.0, at.this(value));
    }

    fn has_rules(&self) -> bool {
        self.0.has_rules
    }

    fn rules(&self, new: &Value, old: Option<&Value>, at: At<'_>) {
        rules::check(self.0, self.0, Side::new(new), old.map(Side::new), at);
    }

    fn added_keywords(&self, _: &Value, _: At<'_>) {}

    fn added_rules(&self, _: &Value, _: Option<&Value>, _: At<'_>) {}

    fn secrets(&self, _: &mut dyn FnMut(&[Hop<'_>])) {}
}
