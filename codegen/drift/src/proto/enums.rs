//! Compares the values of two enums, by number.

use std::collections::{BTreeMap, HashSet};

use keelgen_emit::outline::{proto_type, proto_variant};
use prost_reflect::{EnumDescriptor, EnumValueDescriptor};
use serde_json::{Value, json};

use super::{Comparison, Fails, Found, Reserved, breaks_rust, extends_rust, witness};
use crate::finding::transition;
use crate::schema::keywords::one_or_many;
use crate::witness::Searches;
use crate::{Class, Finding};

/// With `allow_alias`, a number has several values.
fn by_number(enumeration: &EnumDescriptor) -> BTreeMap<i32, Vec<EnumValueDescriptor>> {
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for value in enumeration.values() {
        values.entry(value.number()).or_default().push(value);
    }
    values
}

fn reserved(enumeration: &EnumDescriptor) -> Reserved {
    Reserved {
        numbers: enumeration.reserved_ranges().map(|it| i64::from(*it.start())..=i64::from(*it.end())).collect(),
        names: enumeration.reserved_names().map(str::to_owned).collect(),
    }
}

impl Comparison {
    pub(super) fn enumeration(&mut self, old: &Found<'_, EnumDescriptor>, new: &Found<'_, EnumDescriptor>) {
        let (schema, place) = (new.it.full_name(), new.locate(new.it.path()));
        self.syntax([(old, old.it.full_name()), (new, schema)], "ENUM_SAME_JSON_FORMAT", place.clone());
        self.reservations(schema, [&old.it, &new.it].map(reserved), "RESERVED_ENUM_NO_DELETE", place.clone());
        let finding = |class, value: &EnumValueDescriptor, text| {
            Finding::new(class, schema, &format!("{schema}.{}", value.name()), text)
        };
        let (was, is) = (by_number(&old.it), by_number(&new.it));
        let variants: HashSet<_> = new.it.values().map(|value| proto_variant(&value)).collect();
        let (now_reserved, searches) = (reserved(&new.it), Searches::default());

        for (&number, values) in &was {
            let names: Vec<_> = values.iter().map(EnumValueDescriptor::name).collect();
            let kept: Vec<_> = is.get(&number).into_iter().flatten().collect();
            let Some(lost) = values.iter().find(|value| kept.iter().all(|it| it.name() != value.name())) else {
                continue;
            };
            let reported = if let Some(successor) = kept.first() {
                let (was, is) = (one_or_many(names), one_or_many(kept.iter().map(|value| value.name())));
                let renamed =
                    finding(Class::ProtoEnumValueRenamed, lost, transition(&format!("value {number}"), &was, &is));
                self.report(
                    renamed.values(was, is).at(new.locate(successor.path())),
                    Fails::json(&["ENUM_VALUE_SAME_NAME"]),
                )
            } else {
                let rules =
                    ["ENUM_VALUE_NO_DELETE_UNLESS_NUMBER_RESERVED", "ENUM_VALUE_NO_DELETE_UNLESS_NAME_RESERVED"];
                let fails = now_reserved.unmet(number.into(), &names, &rules);
                let removed = finding(Class::ProtoEnumValueRemoved, lost, format!("value {number} was removed"));
                self.report(removed.values(number, Value::Null).at(place.clone()), fails)
            };
            if !variants.contains(&proto_variant(lost)) {
                breaks_rust(reported, format!("`{}` loses the variant `{}`", proto_type(schema), proto_variant(lost)));
            }
            reported.witness = reported.breaking.then(|| searches.run(|| witness::of_value(lost, &new.it))).flatten();
        }
        for (number, value) in
            is.iter().filter(|(it, _)| !was.contains_key(it)).filter_map(|(it, all)| Some((it, all.first()?)))
        {
            let added = finding(Class::ProtoEnumValueAdded, value, format!("value {number} is new"));
            let added = added.values(Value::Null, json!(number)).at(new.locate(value.path()));
            let in_rust = format!("`{}` gains the variant `{}`", proto_type(schema), proto_variant(value));
            extends_rust(self.report(added, Fails::default()), in_rust);
        }
    }
}
