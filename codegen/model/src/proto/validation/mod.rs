//! protovalidate's rules, which are options in a .proto file.
//!
//! Every rule about a value becomes a CEL expression in which the rule's parameters are constants. The run-time
//! validator and the emitter therefore know only of presence, of expressions, and of counting fields.

mod fields;
mod messages;
mod standard;

use std::collections::BTreeMap;

use keelgen_support::document::{Diagnostic, Location};
use keelgen_support::proto::Kind;
pub(super) use messages::read;

use crate::cel::Expression;

/// The package of protovalidate's own definitions.
pub const PACKAGE: &str = "buf.validate";
/// The package of its predecessor, protoc-gen-validate.
pub const LEGACY_PACKAGE: &str = "validate";

/// The rules of a set of files, by the full names of their messages.
#[derive(Clone, Debug, Default)]
pub struct Validation {
    /// The messages that have a rule of their own.
    pub messages: BTreeMap<String, MessageRules>,
    /// The errors in each message's rules. They matter only if that message is used.
    pub errors: BTreeMap<String, Vec<Diagnostic>>,
    /// An error for each message that has an option of protoc-gen-validate.
    pub legacy: BTreeMap<String, Diagnostic>,
}

/// The rules of one message.
#[derive(Clone, Debug, Default)]
pub struct MessageRules {
    /// The rules in which `this` is the message.
    pub checks: Vec<Check>,
    /// The rules about how many of some fields are set.
    pub choices: Vec<Choice>,
    /// The rules of its fields, by name.
    pub fields: BTreeMap<String, FieldRules>,
}

/// A rule that at least one or at most one of some fields is set.
#[derive(Clone, Debug)]
pub struct Choice {
    /// How a violation is reported.
    pub rule: Rule,
    /// The oneof at which it is reported, unless that is the message.
    pub oneof: Option<String>,
    /// The names of the fields.
    pub fields: Vec<String>,
    /// Whether the rule demands one of them, rather than forbidding a second.
    pub is_minimum: bool,
}

/// The rules of a field, or of the items, keys or values in it.
#[derive(Clone, Debug, Default)]
pub struct FieldRules {
    /// The rule that the field is set. If it is violated, no other rule is checked.
    pub required: Option<Rule>,
    /// When the rules are skipped.
    pub ignore: Ignore,
    /// The rules in which `this` is the value.
    pub checks: Vec<Check>,
    /// The rules of a map's keys.
    pub keys: Option<Box<FieldRules>>,
    /// The rules of a list's items or a map's values.
    pub elements: Option<Box<FieldRules>>,
}

/// When a value is not checked, from least to most often. A field that tracks presence is never checked while unset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ignore {
    /// Even a zero value is checked.
    #[default]
    Never,
    /// A zero value is skipped, unless the field tracks presence.
    IfZero,
    /// The value is skipped, with all the messages in it.
    Always,
}

/// A rule that is a CEL expression.
#[derive(Clone, Debug)]
pub struct Check {
    /// How a violation is reported.
    pub rule: Rule,
    /// It gives a `bool`, or a message that is empty if the rule holds.
    pub expression: Expression,
    /// Whether it is one of protovalidate's standard rules, whose message says all that it demands.
    pub is_standard: bool,
}

/// The identity of a rule.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// Its id, such as `string.min_len`.
    pub id: String,
    /// The message of a violation, unless the expression computes one.
    pub message: String,
    /// The numbers and names of the fields that lead to it in `FieldRules`.
    pub path: Vec<(u32, String)>,
    /// The type of the last of those fields, without the name of a message or an enum.
    pub kind: Option<Kind<'static>>,
    /// Its position, if that field is a list of rules.
    pub index: Option<u64>,
    /// Where it is written.
    pub location: Option<Location>,
}

impl Validation {
    /// Whether no message has a rule, valid or not.
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty() && self.errors.is_empty() && self.legacy.is_empty()
    }

    /// The errors that keep these messages from being validated.
    pub fn refusals<'a>(&self, messages: impl IntoIterator<Item = &'a str> + Clone) -> Vec<Diagnostic> {
        let errors = messages.clone().into_iter().filter_map(|name| self.errors.get(name)).flatten();
        // One error says enough about an API whose every message has these options.
        errors.chain(messages.into_iter().find_map(|name| self.legacy.get(name))).cloned().collect()
    }

    /// Every expression of every message.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let checks = self.messages.values().flat_map(|message| {
            let parts = message.fields.values().flat_map(FieldRules::parts);
            message.checks.iter().chain(parts.flat_map(|(_, rules)| &rules.checks))
        });
        checks.map(|check| &check.expression)
    }

    /// A sentence for each rule of the message, field or oneof with this full name.
    pub(super) fn describe(&self, full_name: &str) -> Vec<String> {
        let sentence = |subject: &str, rule: &Rule| format!("Rule `{}`{subject}: {}.", rule.id, rule.message);
        let check = |subject: &str, check: &Check| match check.is_standard {
            true => sentence(subject, &check.rule),
            false => {
                let words: Vec<_> = check.expression.text().split_whitespace().collect();
                format!("Rule `{}`{subject}: `{}`", check.rule.id, words.join(" "))
            }
        };
        if let Some(message) = self.messages.get(full_name) {
            let choices = message.choices.iter().map(|choice| {
                sentence(&choice.oneof.as_ref().map(|name| format!(" of `{name}`")).unwrap_or_default(), &choice.rule)
            });
            return message.checks.iter().map(|it| check("", it)).chain(choices).collect();
        }
        let field = full_name.rsplit_once('.').and_then(|(owner, name)| self.messages.get(owner)?.fields.get(name));
        let mut sentences = Vec::new();
        for (part, rules) in field.into_iter().flat_map(FieldRules::parts) {
            let mut subject = if part.is_empty() { String::new() } else { format!(" of each {part}") };
            sentences.extend(rules.required.iter().map(|rule| sentence(&subject, rule)));
            if rules.ignore == Ignore::IfZero {
                subject += ", unless it is zero or empty";
            }
            let shown = rules.checks.iter().filter(|it| !(it.is_standard && it.rule.id.ends_with("_empty")));
            sentences.extend(shown.map(|it| check(&subject, it)));
        }
        sentences
    }
}

impl FieldRules {
    /// These rules, those of each `key`, and those of each `element`.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, &Self)> {
        let inner = [("key", &self.keys), ("element", &self.elements)];
        [("", self)].into_iter().chain(inner.into_iter().filter_map(|(name, rules)| Some((name, rules.as_deref()?))))
    }
}
