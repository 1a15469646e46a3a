//! The static tables of a generated crate, with the code that rules files were compiled to.

use serde_json::Value;

use super::admission::Contract;
use super::table::{Field, Types};
use super::view::Form;
use crate::admission::{Checks, Filler};
use crate::cel::{self, Budget};
use crate::check::{At, Rule};
use crate::path::Hop;
use crate::structure::Structure;

/// The messages and enums of a crate. Each table is sorted by full name.
#[derive(Clone, Copy)]
pub struct Registry {
    /// Each message's fields.
    pub messages: &'static [(&'static str, &'static [Field<'static>])],
    /// Each enum's values.
    pub enums: &'static [(&'static str, &'static [(&'static str, i32)])],
    /// What rules files add, for the messages that they name.
    pub added: &'static [(&'static str, Added)],
}

/// What rules files add to one message.
pub struct Added {
    /// Holds the keywords against its view.
    pub keywords: fn(&Value, At<'_>),
    /// Runs the CEL rules.
    pub rules: fn(&Subject<'_>),
    /// Fills in the defaults.
    pub defaults: fn(&mut Filler<'_, Form<'_>>),
    /// The fields whose values must not be shown.
    pub secrets: &'static [&'static [Hop<'static>]],
}

fn find<'t, T>(table: &'t [(&str, T)], name: &str) -> Option<&'t T> {
    table.get(table.binary_search_by_key(&name, |&(name, _)| name).ok()?).map(|(_, entry)| entry)
}

impl Types for Registry {
    fn fields(&self, message: &str) -> Option<&[Field<'_>]> {
        find(self.messages, message).copied()
    }

    fn values(&self, enumeration: &str) -> &[(&str, i32)] {
        find(self.enums, enumeration).copied().unwrap_or_default()
    }
}

impl Contract for Registry {
    fn fill(&self, message: &str, view: &mut Value) {
        if let Some(added) = find(self.added, message) {
            (added.defaults)(&mut Filler::new(Form::of(self, message), view));
        }
    }

    fn with_checks(&self, message: &str, run: &mut dyn FnMut(&dyn Checks<Value>)) {
        if let Some(added) = find(self.added, message) {
            run(&Compiled { added, form: Form::of(self, message) });
        }
    }
}

struct Compiled<'a> {
    added: &'a Added,
    form: Form<'a>,
}

/// A .proto file has no keywords and no rules of its own.
impl Checks<Value> for Compiled<'_> {
    fn keywords(&self, _: &Value, _: At<'_>) {}

    fn has_rules(&self) -> bool {
        false
    }

    fn rules(&self, _: &Value, _: Option<&Value>, _: At<'_>) {}

    fn added_keywords(&self, value: &Value, at: At<'_>) {
        (self.added.keywords)(value, at);
    }

    fn added_rules(&self, new: &Value, old: Option<&Value>, at: At<'_>) {
        (self.added.rules)(&Subject { form: self.form, new, old, at });
    }

    fn secrets(&self, hide: &mut dyn FnMut(&[Hop<'_>])) {
        self.added.secrets.iter().for_each(|secret| hide(secret));
    }
}

/// A compiled CEL expression over `self` and `oldSelf`.
type Expression = fn(&cel::Value, &cel::Value, &Budget) -> cel::Result<cel::Value>;

/// A part of a view, and on an update the one that it replaces.
pub struct Subject<'a> {
    form: Form<'a>,
    new: &'a Value,
    old: Option<&'a Value>,
    at: At<'a>,
}

impl Subject<'_> {
    /// Runs a rule on each value at `path`. `message` is its `messageExpression`.
    pub fn rule(&self, path: &[Hop<'_>], rule: &Rule<'_>, holds: Expression, message: Option<Expression>) {
        let Some((hop, rest)) = path.split_first() else { return self.run(rule, holds, message) };
        let below = |form: Option<Form<'_>>, new: Option<&Value>, old: Option<&Value>, at: At<'_>| {
            if let Some((form, new)) = form.zip(new).filter(|(_, new)| !new.is_null()) {
                Subject { form, new, old, at }.rule(rest, rule, holds, message);
            }
        };
        let old = |key: &str| self.old?.get(key);
        match (*hop, self.new) {
            (Hop::Field(name), new) => {
                below(self.form.property(name), new.get(name), old(name), self.at.property(name))
            }
            (Hop::Each, Value::Object(members)) => {
                members.iter().for_each(|(key, new)| below(self.form.values(), Some(new), old(key), self.at.key(key)));
            }
            (Hop::Each, new) => {
                for (index, item) in new.as_array().into_iter().flatten().enumerate() {
                    below(self.form.items(), Some(item), None, self.at.index(index));
                }
            }
        }
    }

    fn run(&self, rule: &Rule<'_>, holds: Expression, message: Option<Expression>) {
        let (this, old) = (cel::Value::of(self.new, self.form), self.old.map(|old| cel::Value::of(old, self.form)));
        let old = if rule.has_optional_old() { cel::Value::optional(old) } else { old.unwrap_or(cel::Value::Null) };
        let text = |value: cel::Value| value.as_str().map(str::to_owned).ok_or_else(cel::Error::no_overload);
        let explain = |budget: &Budget| message.map(|message| message(&this, &old, budget).and_then(text));
        self.at.rule(rule, self.old.is_some(), &|budget| holds(&this, &old, budget)?.to_bool(), &explain);
    }
}
