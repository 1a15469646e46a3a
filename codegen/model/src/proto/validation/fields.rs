//! Reads the rules of a field.

use keelgen_support::cel::Value;
use keelgen_support::proto::{Count, Field, Kind, Types};

use super::messages::{Reader, Written, is_true, items};
use super::{Check, FieldRules, Ignore, Rule, standard};
use crate::cel::Type;
use crate::proto::wrapped_scalar;

/// The value that some rules are about.
#[derive(Clone, Copy)]
struct Subject<'a> {
    kind: Kind<'a>,
    count: Count<'a>,
}

impl Subject<'_> {
    /// The field of `FieldRules` that has the standard rules for this type.
    fn family(self) -> Option<String> {
        let name = match (self.count, wrapped_scalar(self.kind).unwrap_or(self.kind)) {
            (Count::Repeated, _) => "repeated",
            (Count::Map(_), _) => "map",
            (_, Kind::Enum(_)) => "enum",
            (_, Kind::Message(name) | Kind::Group(name)) => match name.strip_prefix("google.protobuf.")? {
                "Any" => "any",
                "Duration" => "duration",
                "FieldMask" => "field_mask",
                "Timestamp" => "timestamp",
                _ => return None,
            },
            (_, scalar) => return Some(format!("{scalar:?}").to_lowercase()),
        };
        Some(name.to_owned())
    }

    fn this(self) -> (&'static str, Type, Option<Value>) {
        ("this", Type::of_field(self.kind, self.count), None)
    }
}

/// A position in a field's option.
#[derive(Clone)]
struct Position<'a> {
    /// The descriptor path of the option.
    option: &'a [i32],
    fields: Vec<Field<'a>>,
}

impl<'a> Position<'a> {
    fn then(&self, field: Field<'a>) -> Self {
        Self { option: self.option, fields: [&self.fields[..], &[field]].concat() }
    }
}

impl Reader<'_> {
    /// Reads the value of a field's option, whose type is `rules_type` and whose descriptor path is `option`.
    pub fn field(&mut self, field: &Field<'_>, rules_type: &str, value: &Value, option: &[i32]) -> FieldRules {
        let subject = Subject { kind: field.kind, count: field.count };
        self.rules(subject, rules_type, value, &Position { option, fields: Vec::new() })
    }

    fn rule(&self, at: &Position<'_>, index: Option<u32>) -> Rule {
        let numbers = at.fields.iter().map(|field| field.number).chain(index).map(u32::cast_signed);
        Rule {
            path: at.fields.iter().map(|field| (field.number, field.name.to_owned())).collect(),
            kind: at.fields.last().map(|field| field.kind.unnamed()),
            index: index.map(u64::from),
            location: self.locate(&at.option.iter().copied().chain(numbers).collect::<Vec<_>>()),
            ..Rule::default()
        }
    }

    fn refuse_at(&mut self, at: &Position<'_>, fault: &str) {
        let names: Vec<_> = at.fields.iter().map(|field| field.name).collect();
        self.refuse(self.rule(at, None).location, format!("`{}` {fault}", names.join(".")));
    }

    fn rules(&mut self, subject: Subject<'_>, rules_type: &str, value: &Value, at: &Position<'_>) -> FieldRules {
        let mut rules = FieldRules::default();
        for (field, value) in self.set_fields(rules_type, value) {
            let here = at.then(field);
            match (field.name, value, field.kind.message()) {
                ("cel" | "cel_expression", ..) => {
                    for (index, item) in (0..).zip(items(Some(value))) {
                        rules.checks.extend(self.check(
                            self.rule(&here, Some(index)),
                            &Written::of(item),
                            vec![subject.this()],
                        ));
                    }
                }
                // As in protovalidate, `required` means nothing for an item, a key or a value.
                ("required", ..) if is_true(Some(value)) && at.fields.is_empty() => {
                    let (id, message) = ("required".to_owned(), "value is required".to_owned());
                    rules.required = Some(Rule { id, message, ..self.rule(&here, None) });
                }
                ("required", ..) | ("ignore", Value::Int(0), _) => {}
                ("ignore", Value::Int(1), _) => rules.ignore = Ignore::IfZero,
                ("ignore", Value::Int(3), _) => rules.ignore = Ignore::Always,
                (name, _, Some(family_type)) => match subject.family() {
                    Some(family) if family == name => self.family(subject, family_type, value, &here, &mut rules),
                    Some(family) => {
                        self.refuse_at(&here, &format!("rules do not fit this type, which takes `{family}` rules"))
                    }
                    None => self.refuse_at(&here, "rules do not fit this type, which has no standard rules"),
                },
                _ => self.refuse_at(&here, "is not a setting of protovalidate 1, or has a value that it does not know"),
            }
        }
        match rules.ignore {
            Ignore::Always => FieldRules { ignore: Ignore::Always, ..FieldRules::default() },
            _ => rules,
        }
    }

    /// Reads a message such as `StringRules`.
    fn family(&mut self, subject: Subject<'_>, name: &str, all: &Value, at: &Position<'_>, rules: &mut FieldRules) {
        let family = at.fields.last().map_or("", |field| field.name);
        for (field, value) in self.set_fields(name, all) {
            let here = at.then(field);
            let mut inner = |kind| {
                let subject = Subject { kind, count: Count::Plain };
                Some(Box::new(self.rules(subject, field.kind.message()?, value, &here)))
            };
            match (subject.count, field.name) {
                (Count::Repeated, "items") | (Count::Map(_), "values") => rules.elements = inner(subject.kind),
                (Count::Map(key), "keys") => rules.keys = inner(key),
                _ => {
                    let mut variables = vec![
                        subject.this(),
                        ("rule", Type::of_field(field.kind, field.count), Some(value.clone())),
                        ("rules", Type::Message(name.into()), Some(all.clone())),
                    ];
                    if let Kind::Enum(name) = subject.kind {
                        let numbers = self.tables.values(name).iter().map(|&(_, number)| i64::from(number));
                        variables.push(("defined", Type::List(Type::Int.into()), Some(Value::list(numbers))));
                    }
                    let Some(standard) = standard::rules(family, field.name, all) else {
                        rules.checks.extend(self.predefined(name, &here, &variables));
                        continue;
                    };
                    for it in standard {
                        let written = Written { id: &it.id, message: &it.message, expression: &it.expression };
                        let check = self.check(self.rule(&here, None), &written, variables.clone());
                        rules.checks.extend(check.map(|check| Check { is_standard: true, ..check }));
                    }
                }
            }
        }
    }

    /// Compiles a rule that is defined by the option `predefined`: the user's own, or one of a newer protovalidate.
    fn predefined(
        &mut self,
        owner: &str,
        at: &Position<'_>,
        variables: &[(&'static str, Type, Option<Value>)],
    ) -> Vec<Check> {
        let declared = self.protos.pool.get_message_by_name(owner).zip(at.fields.last()).and_then(|(owner, field)| {
            let extension = || owner.get_extension(field.number).map(|it| it.options());
            owner.get_field(field.number).map(|it| it.options()).or_else(extension)
        });
        let Some((_, definition)) = declared.and_then(|options| self.option(&options, "predefined")) else {
            self.refuse_at(at, "is not a standard rule, and has no (buf.validate.predefined) option that defines it");
            return Vec::new();
        };
        let all = items(definition.member("cel")).iter();
        all.filter_map(|rule| self.check(self.rule(at, None), &Written::of(rule), variables.to_vec())).collect()
    }
}
