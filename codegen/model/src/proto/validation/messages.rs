//! Reads the rules of each message and its oneofs.

use keelgen_support::cel::Value;
use keelgen_support::document::{Diagnostic, Location};
use keelgen_support::proto::{self, Types};
use prost::Message;

use super::{Check, Choice, Ignore, LEGACY_PACKAGE, MessageRules, PACKAGE, Rule, Validation};
use crate::cel::{Bindings, Compiler, Type};
use crate::proto::prost_reflect::{DynamicMessage, FileDescriptor, MessageDescriptor, ReflectMessage};
use crate::proto::{Protos, Tables};

/// The number of protovalidate's option in the options of a message, a oneof and a field.
const OPTION: i32 = 1159;

pub(in crate::proto) fn read(protos: &Protos) -> Result<Validation, Diagnostic> {
    let mut validation = Validation::default();
    if protos.pool.files().all(|file| ![PACKAGE, LEGACY_PACKAGE].contains(&file.package_name())) {
        return Ok(validation);
    }
    let tables = protos.tables();
    let outcome = Compiler::run(|compiler| {
        for message in protos.pool.all_messages().filter(|message| !message.is_map_entry()) {
            let (file, name) = (message.parent_file(), message.full_name());
            let mut reader = Reader { protos, tables: &tables, compiler, file, errors: Vec::new() };
            let rules = reader.message(&message);
            if !(rules.checks.is_empty() && rules.choices.is_empty() && rules.fields.is_empty()) {
                validation.messages.insert(name.to_owned(), rules);
            }
            validation.legacy.extend(reader.refuse_legacy(&message).map(|error| (name.to_owned(), error)));
            if !reader.errors.is_empty() {
                validation.errors.insert(name.to_owned(), reader.errors);
            }
        }
    });
    outcome.map(|()| validation).map_err(|error| Diagnostic::error(error.message))
}

/// Reads the options of one message.
pub(super) struct Reader<'a> {
    pub protos: &'a Protos,
    pub tables: &'a Tables<'a>,
    compiler: &'a mut Compiler,
    file: FileDescriptor,
    errors: Vec<Diagnostic>,
}

/// A rule that the user wrote as CEL.
pub(super) struct Written<'a> {
    pub id: &'a str,
    pub message: &'a str,
    pub expression: &'a str,
}

impl<'a> Written<'a> {
    /// Reads a `Rule` message, or an expression that is its own id.
    pub fn of(rule: &'a Value) -> Self {
        let text = |name| rule.member(name).and_then(Value::as_str).unwrap_or_default();
        match rule.as_str() {
            Some(expression) => Self { id: expression, message: "", expression },
            None => Self { id: text("id"), message: text("message"), expression: text("expression") },
        }
    }
}

/// The items of a list, or none for any other value.
pub(super) fn items(list: Option<&Value>) -> &[Value] {
    if let Some(Value::List(list)) = list { list.items() } else { &[] }
}

pub(super) fn is_true(flag: Option<&Value>) -> bool {
    matches!(flag, Some(Value::Bool(true)))
}

impl<'a> Reader<'a> {
    /// The name of an option's type, and its value.
    pub fn option(&self, options: &DynamicMessage, name: &str) -> Option<(String, Value)> {
        let (_, value) = options.extensions().find(|(it, _)| it.package_name() == PACKAGE && it.name() == name)?;
        let (message, bytes) = value.as_message().map(|it| (it.descriptor(), it.encode_to_vec()))?;
        Some((message.full_name().to_owned(), proto::decode(self.tables, message.full_name(), &bytes)))
    }

    /// The fields of a rules message that are set, with their values.
    pub fn set_fields<'v>(&self, message: &str, value: &'v Value) -> Vec<(proto::Field<'a>, &'v Value)> {
        let fields = self.tables.messages.get(message).into_iter().flatten();
        fields.filter_map(|field| Some((*field, value.member(field.name)?))).collect()
    }

    /// The place of the longest prefix of a descriptor path that has one.
    pub fn locate(&self, path: &[i32]) -> Option<Location> {
        (1..=path.len()).rev().find_map(|end| self.protos.locate_exactly(&self.file, &path[..end]))
    }

    pub fn refuse(&mut self, location: Option<Location>, message: String) {
        self.errors.push(location.into_iter().fold(Diagnostic::error(message), Diagnostic::at));
    }

    /// Compiles a rule. `variables` are `this` and the constants.
    pub fn check(
        &mut self,
        mut rule: Rule,
        written: &Written<'_>,
        mut variables: Vec<(&'static str, Type, Option<Value>)>,
    ) -> Option<Check> {
        variables.push(("now", Type::Timestamp, None));
        let bindings = Bindings { pool: &self.protos.pool, tables: self.tables, variables };
        match self.compiler.compile_protovalidate(written.expression, &bindings) {
            Ok(expression) => {
                let fallback = || format!("{:?} returned false", written.expression);
                rule.id = written.id.to_owned();
                rule.message = Some(written.message).filter(|it| !it.is_empty()).map_or_else(fallback, str::to_owned);
                let always_holds =
                    matches!(expression.root().constant(), Some(it) if is_true(Some(it)) || it.as_str() == Some(""));
                (!always_holds).then_some(Check { rule, expression, is_standard: false })
            }
            Err(error) => {
                self.refuse(rule.location, format!("the rule `{}` does not compile: {}", written.id, error.message));
                None
            }
        }
    }

    fn message(&mut self, message: &MessageDescriptor) -> MessageRules {
        let (name, mut rules) = (message.full_name(), MessageRules::default());
        if let Some((rules_type, value)) = self.option(&message.options(), "message") {
            for (field, list) in self.set_fields(&rules_type, &value) {
                let path = [message.path(), &[7, OPTION, field.number.cast_signed()]].concat();
                if !matches!(field.name, "cel" | "cel_expression" | "oneof") {
                    self.refuse(self.locate(&path), format!("keelgen does not know the message rule `{}`", field.name));
                    continue;
                }
                for (index, item) in (0..).zip(items(Some(list))) {
                    let rule = Rule { location: self.locate(&[&path[..], &[index]].concat()), ..Rule::default() };
                    if field.name == "oneof" {
                        rules.choices.extend(self.choices(name, rule, item));
                    } else {
                        let this = ("this", Type::Message(name.into()), None);
                        rules.checks.extend(self.check(rule, &Written::of(item), vec![this]));
                    }
                }
            }
        }
        for field in self.tables.messages.get(name).into_iter().flatten() {
            let Some(declared) = message.get_field(field.number) else { continue };
            let Some((rules_type, value)) = self.option(&declared.options(), "field") else { continue };
            let is_choice = rules.choices.iter().any(|choice| choice.fields.iter().any(|it| it == field.name));
            let mut own = self.field(field, &rules_type, &value, &[declared.path(), &[8, OPTION]].concat());
            if is_choice && value.member("ignore").is_none() {
                own.ignore = Ignore::IfZero;
            }
            rules.fields.insert(field.name.to_owned(), own);
        }
        for oneof in message.oneofs() {
            if self.option(&oneof.options(), "oneof").is_some_and(|(_, it)| is_true(it.member("required"))) {
                let (id, message) = ("required".to_owned(), "exactly one field is required in oneof".to_owned());
                let rule = Rule { id, message, location: self.locate(oneof.path()), ..Rule::default() };
                let fields = oneof.fields().map(|field| field.name().to_owned()).collect();
                rules.choices.push(Choice { rule, oneof: Some(oneof.name().to_owned()), fields, is_minimum: true });
            }
        }
        rules
    }

    /// Reads a message's `oneof` rule.
    fn choices(&mut self, message: &str, rule: Rule, value: &Value) -> Vec<Choice> {
        let fields: Vec<_> =
            items(value.member("fields")).iter().filter_map(Value::as_str).map(str::to_owned).collect();
        let declared = self.tables.fields(message).unwrap_or_default();
        let fault =
            fields.iter().enumerate().find_map(|(index, name)| match declared.iter().any(|it| it.name == name) {
                true => fields[..index].contains(name).then(|| format!("names `{name}` twice")),
                false => Some(format!("names `{name}`, which is not a field of the message")),
            });
        if let Some(fault) = fault.or_else(|| fields.is_empty().then(|| "names no field".to_owned())) {
            self.refuse(rule.location, format!("this `oneof` rule {fault}"));
            return Vec::new();
        }
        let names = fields.join(", ");
        let minimum = is_true(value.member("required")).then(|| (format!("one of {names} must be set"), true));
        let choice = |(message, is_minimum)| {
            let rule = Rule { id: "message.oneof".to_owned(), message, ..rule.clone() };
            Choice { rule, oneof: None, fields: fields.clone(), is_minimum }
        };
        let maximum = (fields.len() > 1).then(|| (format!("only one of {names} can be set"), false));
        maximum.into_iter().chain(minimum).map(choice).collect()
    }

    fn refuse_legacy(&self, message: &MessageDescriptor) -> Option<Diagnostic> {
        let fields = message.fields().map(|it| (it.options(), it.path().to_vec(), it.name().to_owned()));
        let oneofs = message.oneofs().map(|it| (it.options(), it.path().to_vec(), it.name().to_owned()));
        fields.chain(oneofs).find_map(|(options, path, name)| {
            let (option, _) = options.extensions().find(|(it, _)| it.package_name() == LEGACY_PACKAGE)?;
            let text = format!(
                "keelgen can't enforce the option ({}) of `{name}`, which is protoc-gen-validate's",
                option.full_name()
            );
            let help = "migrate the options to protovalidate's (buf.validate.field), or go on without them with \
                        --ignore-validate-rules, or `ignore-validate-rules = true` in keelgen.toml";
            Some(self.locate(&path).into_iter().fold(Diagnostic::error(text).help(help), Diagnostic::at))
        })
    }
}
