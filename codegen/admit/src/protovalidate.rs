//! Checks a message against its protovalidate rules, in the same order as generated code.

use keelgen_model::proto::validation::{Check, FieldRules, Ignore, Rule};
use keelgen_model::proto::{Protos, Tables, unset_value};
use keelgen_support::cel::{Budget, Value, operators};
use keelgen_support::check::At;
use keelgen_support::proto::{self, Count, Field, Kind, Types};

use crate::eval::evaluate;

pub(crate) struct Checker<'a> {
    pub protos: &'a Protos,
    pub tables: &'a Tables<'a>,
}

/// Calls `report` with a rule in the form that generated code has.
fn with_rule(rule: &Rule, report: impl FnOnce(&proto::Rule<'_>)) {
    let path: Vec<_> = rule.path.iter().map(|(number, name)| (*number, name.as_str())).collect();
    let plain = proto::Rule::new(&rule.id, &rule.message).path(&path, rule.kind.unwrap_or(Kind::Bool));
    report(&rule.index.map_or(plain, |index| plain.index(index)));
}

fn run(checks: &[Check], this: &Value, at: At<'_>) {
    for Check { rule, expression, .. } in checks {
        let variables = [("this", this.clone()), ("now", Value::Timestamp(at.now()))];
        with_rule(rule, |rule| at.evaluate(rule, |budget| evaluate(expression, &variables, budget)));
    }
}

impl Checker<'_> {
    pub fn message(&self, name: &str, message: &Value, at: At<'_>) {
        if let Some(error) = self.protos.validation.refusals([name]).first() {
            return at.cannot_validate(&error.message);
        }
        let rules = self.protos.validation.messages.get(name);
        if let Some(rules) = rules {
            run(&rules.checks, message, at);
            for choice in &rules.choices {
                let set = choice.fields.iter().filter(|name| message.member(name).is_some()).count();
                if if choice.is_minimum { set == 0 } else { set > 1 } {
                    with_rule(&choice.rule, |rule| {
                        choice.oneof.as_ref().map_or(at, |it| at.property(it)).violates(rule)
                    });
                }
            }
        }
        for field in self.tables.fields(name).unwrap_or_default().iter().filter(|field| !field.is_extension()) {
            let (own, at) = (rules.and_then(|rules| rules.fields.get(field.name)), at.property(field.name));
            match (message.member(field.name), own) {
                (Some(value), _) => self.field(field, own, value, at),
                (None, Some(FieldRules { required: Some(rule), .. })) => with_rule(rule, |rule| at.violates(rule)),
                (None, Some(rules)) if rules.ignore == Ignore::Never && !field.has_presence() => {
                    run(&rules.checks, &unset_value(&self.protos.pool, self.tables, name, field), at);
                }
                (None, _) => {}
            }
        }
    }

    fn field(&self, field: &Field<'_>, rules: Option<&FieldRules>, value: &Value, at: At<'_>) {
        if rules.is_some_and(|rules| rules.ignore == Ignore::Always) {
            return;
        }
        let (keys, elements) = (rules.and_then(|it| it.keys.as_deref()), rules.and_then(|it| it.elements.as_deref()));
        run(rules.map_or(&[], |rules| &rules.checks), value, at);
        match (field.count, value) {
            (Count::Repeated, Value::List(list)) => {
                for (index, item) in list.items().iter().enumerate() {
                    self.element(field.kind, elements, item, at.index(index));
                }
            }
            (Count::Map(key_kind), Value::Map(map)) => {
                for (key, value) in map.entries() {
                    let text = key.as_str().map_or_else(|| key.to_json().to_string(), str::to_owned);
                    self.element(key_kind, keys, key, at.key(&text));
                    self.element(field.kind, elements, value, at.key(&text));
                }
            }
            _ => self.nested(field.kind, value, at),
        }
    }

    fn element(&self, kind: Kind<'_>, rules: Option<&FieldRules>, value: &Value, at: At<'_>) {
        let is_zero = || operators::equals(&Budget::generous(), value, &proto::zero(self.tables, kind)) == Ok(true);
        match rules {
            Some(FieldRules { ignore: Ignore::Always, .. }) => return,
            Some(FieldRules { ignore: Ignore::IfZero, .. }) if is_zero() => return,
            Some(rules) => run(&rules.checks, value, at),
            None => {}
        }
        self.nested(kind, value, at);
    }

    fn nested(&self, kind: Kind<'_>, value: &Value, at: At<'_>) {
        if let Some(name) = kind.message().filter(|name| !name.starts_with("google.protobuf.")) {
            self.message(name, value, at);
        }
    }
}
