//! Searches for a message that the old side accepts and that violates one rule of the new side.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, UNIX_EPOCH};

use keelgen_admit::{LoadedProtos, messages};
use keelgen_model::proto::validation::{Choice, FieldRules};
use keelgen_model::proto::{Protos, Tables};
use keelgen_support::proto::{Count, Field, Kind, Messages, Types};
use keelgen_support::{Cause, Options, Problem, Report};
use serde_json::{Map, Value, json};

use super::samples::Hints;
use crate::Witness;
use crate::effect::rejections;

/// The time at which witnesses are validated, in seconds. It is fixed, so that equal input gives equal output.
const NOW: i64 = 1_800_000_000;
/// How deep messages are nested in a sample.
const MAX_DEPTH: usize = 4;
/// How many changes are tried for one witness, or to make one message valid.
const MAX_TRIALS: usize = 2_000;

type Object = Map<String, Value>;

pub(super) struct Search<'a> {
    protos: [&'a Protos; 2],
    /// The tables and the validator of each side. Most comparisons need neither.
    sides: OnceCell<[(Tables<'a>, Messages<LoadedProtos<'a>>); 2]>,
    /// For each message, one that is as nearly valid on the old side as could be found.
    bases: RefCell<HashMap<String, Object>>,
}

fn violates(problem: &Problem, field: Option<&str>, rule_id: &str) -> bool {
    let is_rule = matches!(&problem.cause, Cause::Violation(it) if rule_id.is_empty() || it.rule_id == rule_id);
    is_rule && problem.path.0.first().and_then(|step| step.name()) == field
}

fn changed(base: &Object, field: &str, value: Option<Value>) -> Object {
    let mut message = base.clone();
    match value {
        Some(value) => message.insert(field.to_owned(), value),
        None => message.remove(field),
    };
    message
}

impl<'a> Search<'a> {
    pub fn new(old: &'a Protos, new: &'a Protos) -> Self {
        Self { protos: [old, new], sides: OnceCell::new(), bases: RefCell::default() }
    }

    fn sides(&self) -> &[(Tables<'a>, Messages<LoadedProtos<'a>>); 2] {
        self.sides.get_or_init(|| self.protos.map(|protos| (protos.tables(), messages(protos, &[]))))
    }

    fn report(&self, side: usize, name: &str, message: &Object) -> Report {
        let options = Options::default().at(UNIX_EPOCH + Duration::from_secs(NOW.unsigned_abs()));
        self.sides()[side].1.admit_as(name, message.clone().into(), &options).report
    }

    fn old_fields(&self, name: &str) -> &[Field<'_>] {
        self.sides()[0].0.fields(name).unwrap_or_default()
    }

    /// The messages that a field of the new side can hold.
    pub fn new_messages_in(&self, name: &str, field: &str) -> BTreeSet<&'a str> {
        let tables = &self.sides()[1].0;
        let declared = tables.fields(name).into_iter().flatten().find(|it| it.name == field);
        tables.reachable(declared.and_then(|it| it.kind.message()))
    }

    /// Whether a rule of the new side refuses a message in which the field is unset.
    pub fn refuses_unset(&self, name: &str, field: &str, rule_id: &str) -> bool {
        self.report(1, name, &self.base(name, 0)).errors.iter().any(|it| violates(it, Some(field), rule_id))
    }

    /// A witness for a rule of a field, or of the message itself. An empty id stands for any rule.
    pub fn violating(&self, name: &str, field: Option<&str>, rule_id: &str) -> Option<Witness> {
        let base = self.base(name, 0);
        let varied = self.old_fields(name).iter().filter(|it| field.is_none_or(|name| name == it.name));
        let variants = varied.flat_map(|it| self.variants(name, it, &base, 0));
        [base.clone()]
            .into_iter()
            .chain(variants)
            .take(MAX_TRIALS)
            .find_map(|it| self.confirm(name, it, field, rule_id))
    }

    /// A witness that sets none of a choice's fields, or two.
    pub fn violating_choice(&self, name: &str, choice: &Choice) -> Option<Witness> {
        let mut base = self.base(name, 0);
        base.retain(|key, _| !choice.fields.contains(key));
        let members = self
            .old_fields(name)
            .iter()
            .filter(|it| !choice.is_minimum && choice.fields.iter().any(|name| name == it.name));
        for field in members {
            let errors = |message: &Object| self.report(0, name, message).errors.len();
            base = self
                .variants(name, field, &base, 0)
                .take(MAX_TRIALS)
                .filter(|it| it.contains_key(field.name))
                .min_by_key(errors)
                .unwrap_or(base);
        }
        self.confirm(name, base, choice.oneof.as_deref(), &choice.rule.id)
    }

    fn confirm(&self, name: &str, message: Object, field: Option<&str>, rule_id: &str) -> Option<Witness> {
        let mut report = self.report(1, name, &message);
        report.errors.retain(|problem| violates(problem, field, rule_id));
        let effect = rejections(&report).into_iter().next()?;
        self.report(0, name, &message).is_valid().then(|| Witness::new(message.into(), effect))
    }

    /// Changes one field at a time, as long as that leaves fewer errors.
    fn base(&self, name: &str, depth: usize) -> Object {
        if let Some(known) = self.bases.borrow().get(name) {
            return known.clone();
        }
        let (mut base, mut errors) = (Object::new(), self.report(0, name, &Object::new()).errors);
        // A message that contains itself finds this in the meantime.
        self.bases.borrow_mut().insert(name.to_owned(), Object::new());
        let fields = self.old_fields(name);
        for field in fields.iter().chain(fields).filter(|_| depth <= MAX_DEPTH) {
            let is_own = |problem: &Problem| problem.path.0.first().and_then(|it| it.name()) == Some(field.name);
            let is_general = |problem: &Problem| {
                problem.path.0.first().is_none_or(|it| fields.iter().all(|field| it.name() != Some(field.name)))
            };
            if !errors.iter().any(|it| is_own(it) || is_general(it)) {
                continue;
            }
            for message in self.variants(name, field, &base.clone(), depth).take(MAX_TRIALS) {
                let found = self.report(0, name, &message).errors;
                // A value that can't be read hides every other error.
                let is_read =
                    found.iter().all(|it| matches!(it.cause, Cause::Violation(_) | Cause::Rule(_)) || !is_own(it));
                if is_read && found.len() < errors.len() {
                    (base, errors) = (message, found);
                    if !errors.iter().any(|it| is_own(it) || is_general(it)) {
                        break;
                    }
                }
            }
        }
        self.bases.borrow_mut().insert(name.to_owned(), base.clone());
        base
    }

    /// Copies of `base` with other values in one field, and without that field.
    fn variants<'s>(
        &self,
        name: &str,
        field: &Field<'_>,
        base: &'s Object,
        depth: usize,
    ) -> impl Iterator<Item = Object> + use<'s> {
        let mut hints = Hints::default();
        for rules in self.protos.iter().filter_map(|protos| protos.validation.messages.get(name)) {
            let parts = rules.fields.get(field.name).into_iter().flat_map(FieldRules::parts);
            for check in parts.flat_map(|(_, rules)| &rules.checks).chain(&rules.checks) {
                hints.add(check.expression.root());
            }
        }
        let one = |kind: Kind<'_>| {
            let nested = || vec![self.base(kind.message().unwrap_or_default(), depth + 1).into(), json!({})];
            hints.values(kind, NOW).unwrap_or_else(nested)
        };
        let (values, lengths) = (one(field.kind), hints.lengths());
        let values = match field.count {
            Count::Repeated => {
                let alike =
                    lengths.iter().flat_map(|&length| values.iter().take(24).map(move |it| vec![it.clone(); length]));
                let distinct =
                    lengths.iter().flat_map(|&length| values.windows(length.max(1)).take(24).map(<[_]>::to_vec));
                values.iter().map(|it| vec![it.clone()]).chain(distinct).chain(alike).map(Value::from).collect()
            }
            Count::Map(key_kind) => {
                let keys: Vec<_> =
                    one(key_kind).iter().map(|key| key.as_str().map_or(key.to_string(), str::to_owned)).collect();
                let single =
                    keys.iter().take(40).flat_map(|key| values.iter().take(40).map(move |value| json!({key: value})));
                let filled =
                    |length: usize, value: &Value| (0..length).map(|it| (it.to_string(), value.clone())).collect();
                lengths
                    .iter()
                    .flat_map(|&length| values.iter().take(8).map(move |it| filled(length, it)))
                    .chain(single)
                    .collect()
            }
            _ => values,
        };
        let name = field.name.to_owned();
        values.into_iter().map(Some).chain([None]).map(move |value| changed(base, &name, value))
    }
}
