//! Decides when two nodes can share a type: they must have the same shape and rules, but their docs may differ.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use keelgen_model::{Keyword, NodeRef};
use keelgen_support::structure::{Additional, JsonType, Structure};

/// Numbers the distinct descriptions of types, so that a parent's description can be short.
#[derive(Default)]
pub(super) struct Keys(HashMap<String, usize>);

impl Keys {
    pub fn intern(&mut self, description: String) -> usize {
        let next = self.0.len();
        *self.0.entry(description).or_insert(next)
    }
}

/// Describes a node's own constraints, without those of its children.
pub(super) fn describe_own(node: NodeRef<'_>, out: &mut String) {
    describe_keywords(node, out);
    for (name, branches) in node.combinators.by_name() {
        for &branch in branches {
            out.push_str(name);
            describe_whole(node.at(branch), out);
        }
    }
}

/// Like `describe_own`, without the combinators. This description has no addresses, so it is the same in every run.
pub(super) fn describe_keywords(node: NodeRef<'_>, out: &mut String) {
    let flags = [
        node.is_plain,
        node.is_resource,
        node.preserves_unknown,
        node.additional == Additional::Allowed,
        node.additional == Additional::Forbidden,
    ];
    out.extend(flags.map(|flag| if flag { 'y' } else { 'n' }));
    // Writing to a string can't fail.
    _ = write!(
        out,
        "{:?}{:?}{:?}{:?}{:?}",
        node.json_type, node.checked_format, node.required, node.list_type, node.list_keys
    );
    for keyword in node.keywords.iter() {
        _ = match keyword {
            Keyword::Enum(values) => write!(out, "{:?}", BTreeSet::from_iter(values.iter().map(ToString::to_string))),
            Keyword::Pattern(pattern) => write!(out, "Pattern({:?})", pattern.source()),
            other => write!(out, "{other:?}"),
        };
    }
    if node.is_plain {
        out.extend(
            node.format.as_deref().filter(|_| node.json_type == JsonType::String && node.checked_format.is_none()),
        );
        for (key, value) in node.ignored.iter().filter(|(key, _)| !key.starts_with("x-")) {
            _ = write!(out, "{key}{value}");
        }
    }
    for rule in &node.rules {
        let texts = (rule.expression.text(), rule.message_expression.as_ref().map(|it| it.text()), &rule.message);
        _ = write!(out, "{:?}", (texts, rule.reason, &rule.field_path, rule.optional_old_self, rule.warns));
    }
}

/// Describes a node that gets no type of its own, including all its children.
pub(super) fn describe_whole(node: NodeRef<'_>, out: &mut String) {
    // A definition may be recursive, and is never merged with another, so its address identifies it.
    if node.is_reference {
        _ = write!(out, "({:p})", node.definition.as_ref().map_or(node, |definition| node.at(definition.node)).node());
        return;
    }
    out.push_str(if node.nullable { "(?" } else { "(" });
    describe_own(node, out);
    let parts = node.properties().chain(node.items().map(|it| ("[]", it))).chain(node.values().map(|it| ("{}", it)));
    for (name, part) in parts {
        _ = write!(out, "{name:?}");
        describe_whole(part, out);
    }
    out.push(')');
}
