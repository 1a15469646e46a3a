//! Compares the protovalidate rules of two sides.

mod implication;
mod samples;
mod witness;

use keelgen_model::proto::Protos;
use keelgen_model::proto::has_presence;
use keelgen_model::proto::prost_reflect::{DynamicMessage, MessageDescriptor};
use keelgen_model::proto::validation::{Check, Choice, FieldRules, Ignore, LEGACY_PACKAGE, MessageRules, Rule};
use keelgen_support::document::Diagnostic;
use serde_json::Value;

use self::implication::implies;
use self::witness::Search;
use crate::side::Side;
use crate::witness::Searches;
use crate::{Class, Finding};

pub(super) fn compare(old: &Side, new: &Side) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (unit, was) in old.units.iter().filter_map(|unit| Some((unit, unit.protos.as_ref()?))) {
        let mut searches = Vec::<(&Protos, Search<'_>)>::new();
        for message in was.pool.all_messages().filter(|message| !message.is_map_entry()) {
            let name = message.full_name();
            let Some((is, now)) =
                new.protos_with(name, unit).and_then(|is| Some((is, is.pool.get_message_by_name(name)?)))
            else {
                continue;
            };
            if searches.last().is_none_or(|(known, _)| !std::ptr::eq(*known, is)) {
                searches.push((is, Search::new(was, is)));
            }
            let Some((_, search)) = searches.last() else { continue };
            let (protos, messages, searches) = ([was, is], [&message, &now], Searches::default());
            Comparison { protos, messages, search, searches, findings: &mut findings }.run();
        }
    }
    let was_broken = |name: &str| old.protos().any(|protos| protos.validation.errors.contains_key(name));
    for (name, errors) in
        new.protos().flat_map(|protos| &protos.validation.errors).filter(|(name, _)| !was_broken(name))
    {
        let finding = |error: &Diagnostic| {
            Finding::new(Class::UnknownChange, name, name, &error.message).at(error.location.clone())
        };
        findings.extend(errors.iter().map(finding));
    }
    findings
}

/// Compares the old and the new form of one message.
struct Comparison<'a, 'p> {
    protos: [&'a Protos; 2],
    messages: [&'a MessageDescriptor; 2],
    search: &'a Search<'p>,
    searches: Searches,
    findings: &'a mut Vec<Finding>,
}

/// A rule as findings show it, and as an allow file names it.
fn shown(check: &Check) -> Value {
    let demand = if check.is_standard { &check.rule.message } else { check.expression.text() };
    format!("{}: {demand}", check.rule.id).into()
}

impl Comparison<'_, '_> {
    fn run(&mut self) {
        let (name, no_rules) = (self.messages[1].full_name(), (MessageRules::default(), FieldRules::default()));
        let [old, new] = self.protos.map(|protos| protos.validation.messages.get(name).unwrap_or(&no_rules.0));
        self.checks("", None, [&old.checks, &new.checks], true);
        self.choices(&old.choices, &new.choices);
        self.legacy("", [self.messages[0].options(), self.messages[1].options()]);
        for is in self.messages[1].fields() {
            let (name, rules) = (is.name(), new.fields.get(is.name()).unwrap_or(&no_rules.1));
            let Some(was) = self.messages[0].get_field(is.number()) else {
                self.added_field(name, rules);
                continue;
            };
            self.legacy(name, [was.options(), is.options()]);
            let before = old.fields.get(was.name()).unwrap_or(&no_rules.1);
            let required = || Value::from("required");
            match (&before.required, &rules.required) {
                (None, Some(rule)) => {
                    self.report(Class::RequiredAdded, name, rule, [Value::Null, required()], "is now required")
                }
                (Some(_), None) => self.harmless(Class::RequiredRemoved, name, required(), "is no longer required"),
                _ => {}
            }
            let skips_zero = |has_presence: bool, rules: &FieldRules| has_presence || rules.ignore >= Ignore::IfZero;
            let checks_more = skips_zero(has_presence(&was), before)
                && !skips_zero(has_presence(&is), rules)
                && before.required.is_none();
            self.value(name, name, [before, rules], !checks_more);
            for (part, sides) in [("keys", [&before.keys, &rules.keys]), ("items", [&before.elements, &rules.elements])]
            {
                let [before, rules] = sides.map(|side| side.as_deref().unwrap_or(&no_rules.1));
                self.value(&format!("{name}[{part}]"), name, [before, rules], rules.ignore >= before.ignore);
            }
        }
    }

    /// `is_covered` says whether the old rules applied to every value that the new ones do.
    fn value(&mut self, path: &str, field: &str, [old, new]: [&FieldRules; 2], is_covered: bool) {
        self.checks(path, Some(field), [&old.checks, &new.checks], is_covered);
        let held = || self.search.new_messages_in(self.messages[1].full_name(), field);
        let is_newly_checked =
            new.ignore < Ignore::Always && (old.ignore == Ignore::Always || (!is_covered && path != field));
        if is_newly_checked && held().iter().any(|name| self.protos[1].validation.messages.contains_key(*name)) {
            let text = "the rules of the messages in it are no longer ignored";
            self.report(Class::CelRuleAdded, field, &Rule::default(), [Value::Null, "nested rules".into()], text);
        }
    }

    fn checks(&mut self, path: &str, field: Option<&str>, [old, new]: [&[Check]; 2], is_covered: bool) {
        let holds = |given: &[Check], check: &Check| given.iter().any(|it| implies(&it.expression, &check.expression));
        let same_rule = |a: &Check, b: &Check| {
            a.rule.id == b.rule.id
                || (a.is_standard
                    && a.rule.path == b.rule.path
                    && !a.rule.id.ends_with("_empty")
                    && !b.rule.id.ends_with("_empty"))
        };
        let added: Vec<_> = new.iter().filter(|check| !(is_covered && holds(old, check))).collect();
        for check in &added {
            let before = old.iter().find(|it| same_rule(it, check));
            let (class, text) = match before.map(shown) {
                Some(before) if !is_covered && before == shown(check) => {
                    (Class::CelRuleChanged, format!("the rule {before} now applies to a zero value"))
                }
                Some(before) => (Class::CelRuleChanged, format!("the rule {before} became {}", shown(check))),
                None => (Class::CelRuleAdded, format!("the rule {} was added", shown(check))),
            };
            let witness =
                self.searches.run(|| self.search.violating(self.messages[1].full_name(), field, &check.rule.id));
            let finding = self.finding(class, path, &check.rule, &text).values(before.map(shown), shown(check));
            self.findings.push(Finding { witness, ..finding });
        }
        for check in old.iter().filter(|check| !holds(new, check) && !added.iter().any(|it| same_rule(check, it))) {
            match new.iter().find(|it| same_rule(check, it)) {
                Some(now) => {
                    let finding = self.finding(
                        Class::BoundRelaxed,
                        path,
                        &now.rule,
                        &format!("the rule {} became {}", shown(check), shown(now)),
                    );
                    self.findings.push(finding.values(shown(check), shown(now)));
                }
                None => self.harmless(
                    Class::CelRuleRemoved,
                    path,
                    shown(check),
                    &format!("the rule {} was removed", shown(check)),
                ),
            }
        }
    }

    fn choices(&mut self, old: &[Choice], new: &[Choice]) {
        let [was, is] = self.messages;
        let numbers = |message: &MessageDescriptor, choice: &Choice| -> Vec<u32> {
            choice.fields.iter().filter_map(|name| Some(message.get_field_by_name(name)?.number())).collect()
        };
        let follows = |(given, of): (&Choice, _), (wanted, from): (&Choice, _)| {
            let (a, b) = (numbers(of, given), numbers(from, wanted));
            // No old message sets a new field.
            let is_covered = |it: &u32| a.contains(it) || MessageDescriptor::get_field(of, *it).is_none();
            given.is_minimum == wanted.is_minimum
                && if given.is_minimum { a.iter().all(|it| b.contains(it)) } else { b.iter().all(is_covered) }
        };
        let can_fail = |choice: &&Choice| {
            choice.is_minimum || numbers(is, choice).iter().filter_map(|&it| was.get_field(it)).count() > 1
        };
        for choice in
            new.iter().filter(can_fail).filter(|choice| !old.iter().any(|it| follows((it, was), (choice, is))))
        {
            let (path, message) = (choice.oneof.as_deref().unwrap_or_default(), &choice.rule.message);
            let finding =
                self.finding(Class::CelRuleAdded, path, &choice.rule, &format!("the rule \"{message}\" was added"));
            let witness = self.searches.run(|| self.search.violating_choice(is.full_name(), choice));
            self.findings.push(Finding { witness, ..finding.values(Value::Null, message.as_str()) });
        }
        for choice in old.iter().filter(|choice| !new.iter().any(|it| follows((it, is), (choice, was)))) {
            let (path, message) = (choice.oneof.as_deref().unwrap_or_default(), &choice.rule.message);
            self.harmless(
                Class::CelRuleRemoved,
                path,
                message.as_str().into(),
                &format!("the rule \"{message}\" no longer holds"),
            );
        }
    }

    /// No old message sets a new field, so its rules matter only if they refuse that.
    fn added_field(&mut self, name: &str, rules: &FieldRules) {
        let all = rules.required.iter().chain(rules.checks.iter().map(|check| &check.rule));
        let (search, message) = (self.search, self.messages[1].full_name());
        for rule in all.filter(|rule| search.refuses_unset(message, name, &rule.id)) {
            let text = format!("the field is new, and its rule `{}` refuses a message without it", rule.id);
            self.report(Class::RequiredAdded, name, rule, [Value::Null, rule.id.as_str().into()], &text);
        }
    }

    /// keelgen does not know what protoc-gen-validate's options mean, so any new value may refuse more.
    fn legacy(&mut self, path: &str, options: [DynamicMessage; 2]) {
        let [was, is] = options.map(|options| {
            let own = options.extensions().filter(|(option, _)| option.package_name() == LEGACY_PACKAGE);
            own.map(|(option, value)| format!("({}) = {value}", option.full_name())).collect::<Vec<_>>().join(", ")
        });
        let is_removed_from_field = is.is_empty() && !path.is_empty();
        if was != is && !is_removed_from_field {
            let finding =
                self.finding(Class::UnknownChange, path, &Rule::default(), "protoc-gen-validate's options changed");
            self.findings.push(finding.values(was, is));
        }
    }

    fn finding(&self, class: Class, path: &str, rule: &Rule, text: &str) -> Finding {
        let message = self.messages[1];
        let field = message.get_field_by_name(path.split('[').next().unwrap_or(path));
        let declaration =
            || self.protos[1].locate(&message.parent_file(), field.as_ref().map_or(message.path(), |it| it.path()));
        let full_path = format!("{}.{path}", message.full_name());
        Finding::new(class, message.full_name(), full_path.trim_end_matches('.'), text)
            .at(rule.location.clone().or_else(declaration))
    }

    fn report(&mut self, class: Class, field: &str, rule: &Rule, [was, is]: [Value; 2], text: &str) {
        let witness = self.searches.run(|| self.search.violating(self.messages[1].full_name(), Some(field), &rule.id));
        self.findings.push(Finding { witness, ..self.finding(class, field, rule, text).values(was, is) });
    }

    fn harmless(&mut self, class: Class, path: &str, was: Value, text: &str) {
        self.findings.push(self.finding(class, path, &Rule::default(), text).values(was, Value::Null));
    }
}
