//! Validates each default against its own schema.

use keelgen_model::NodeRef;
use keelgen_support::admission::Request;
use keelgen_support::structure::{JsonType, Structure};
use keelgen_support::{Cause, Options, Path, Problem, Reason, Step};
use serde_json::Value;

use super::faults::At;
use crate::node::problems_of_update;

/// The server does not check the defaults below `additionalProperties`.
pub(super) fn check(node: NodeRef<'_>, at: At<'_>) {
    // The loader sets aside a default that does not fit its schema.
    let default = node.default.as_ref().or(node.ignored.get("default"));
    if let Some(problem) = default.and_then(|default| first_problem(node, default)) {
        let is_unknown = problem.reason == Reason::UnknownField;
        let (reason, path) =
            if is_unknown { (Reason::Invalid, &Path::default()) } else { (problem.reason, &problem.path) };
        at.field("default").refuse_below(path, reason, format!("`default` is not valid: {problem}"));
    }
    for (name, &property) in &node.properties {
        check(node.at(property), at.field("properties").field(name));
    }
    if let Some(items) = Structure::items(node) {
        check(items, at.field("items"));
    }
}

fn first_problem(node: NodeRef<'_>, default: &Value) -> Option<Problem> {
    let counts = |problem: &Problem| match problem.reason {
        // The server does not look for duplicates in a default's lists, or for unknown fields in its metadata.
        Reason::Duplicate => matches!(problem.cause, Cause::Rule(_)),
        Reason::UnknownField => !problem.path.0.iter().any(|step: &Step| step.name() == Some("metadata")),
        // It checks the type of an int-or-string only if an `anyOf` lists the types.
        Reason::TypeInvalid => node.json_type != JsonType::IntOrString || !node.combinators.is_empty(),
        _ => true,
    };
    let pruned = match Request::prepare(node, None, default.clone(), &Options::default(), &|_| {}) {
        Ok(request) => request.into_report().errors,
        Err(report) => report.errors,
    };
    // A default must pass both as an update to itself and as a new value.
    let validated = [Some(default), None].into_iter().flat_map(|old| problems_of_update(node, default, old));
    pruned.into_iter().chain(validated).find(counts)
}
