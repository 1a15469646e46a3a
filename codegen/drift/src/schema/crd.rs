//! Compares the parts of a CRD other than its schemas.

use std::collections::{BTreeMap, BTreeSet};

use keelgen_model::{Kind, Place};
use serde_json::{Value, json};

use super::canonical::set_of;
use super::keywords::{differences, listed, one_or_many};
use crate::finding::transition;
use crate::{Class, Finding};

/// The name that is used to pair old and new CRDs.
pub(crate) fn name_of(kind: &Kind) -> String {
    kind.crd["metadata"]["name"].as_str().map_or_else(|| format!("{}.{}", kind.plural, kind.group()), str::to_owned)
}

pub(crate) fn is_served(kind: &Kind) -> bool {
    kind.entry["served"] != false
}

pub(super) fn is_stored(kind: &Kind) -> bool {
    kind.entry["storage"] == true
}

/// Whether this version is served or used for storage.
pub(super) fn is_live(kind: &Kind) -> bool {
    is_served(kind) || is_stored(kind)
}

/// Collects the findings at one path of one CRD.
struct Facts<'a> {
    kind: &'a Kind,
    path: &'a str,
    place: Place,
    findings: Vec<Finding>,
}

impl Facts<'_> {
    /// Compares the properties that `of` extracts, and reports any differences as one finding.
    fn compare(&mut self, class: Class, of: impl Fn(&Kind) -> Value, old: &Kind) {
        let as_map =
            |kind| of(kind).as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it.clone())).collect();
        let (was, is) = differences(&as_map(old), &as_map(self.kind));
        let Some(first) = was.keys().next() else { return };
        let text = match was.iter().zip(is.values()).collect::<Vec<_>>()[..] {
            [((key, was), is)] if !was.is_array() && !is.is_array() => transition(&format!("`{key}`"), was, is),
            _ => format!("{} changed", listed(was.keys())),
        };
        let place = first.split('.').fold(self.place.clone(), |place, key| place.field(key));
        self.report(class, text, &place, was.into(), is.into());
    }

    fn report(&mut self, class: Class, text: String, place: &Place, old: Value, new: Value) {
        self.findings
            .push(Finding::new(class, &name_of(self.kind), self.path, text).values(old, new).at(place.locate()));
    }
}

/// The entries of an object whose keys are not in `known`.
fn unknown_keys(object: &Value, known: &[&str]) -> Value {
    let members = object.as_object().into_iter().flatten().filter(|(key, _)| !known.contains(&key.as_str()));
    members.map(|(key, value)| (key.clone(), value.clone())).collect()
}

fn as_set(list: &Value) -> Value {
    let members = set_of(list.as_array().into_iter().flatten().cloned());
    if members.is_empty() { Value::Null } else { members.into() }
}

/// The findings at the path `crd`.
pub(super) fn whole(old: &Kind, new: &Kind) -> Vec<Finding> {
    let mut facts = Facts { kind: new, path: "crd", place: new.crd_place.field("spec"), findings: Vec::new() };
    let name = |kind: &Kind, key: &str, default: String| {
        kind.crd["spec"]["names"][key].as_str().filter(|it| !it.is_empty()).map_or(default, str::to_owned)
    };
    facts.compare(Class::ScopeChanged, |kind| json!({"scope": kind.crd["spec"]["scope"]}), old);
    let list_kind = |kind: &Kind| name(kind, "listKind", format!("{}List", kind.name));
    let kinds = |kind: &Kind| json!({"group": kind.group(), "names.kind": kind.name, "names.listKind": list_kind(kind), "names.plural": kind.plural});
    facts.compare(Class::KindChanged, kinds, old);
    let strategy = |kind: &Kind| kind.crd["spec"]["conversion"]["strategy"].as_str().unwrap_or("None").to_owned();
    facts.compare(Class::ConversionChanged, |kind| json!({"conversion.strategy": strategy(kind)}), old);
    let presentation = |kind: &Kind| {
        let names = &kind.crd["spec"]["names"];
        json!({
            "names.singular": name(kind, "singular", kind.name.to_lowercase()),
            "names.shortNames": as_set(&names["shortNames"]),
            "names.categories": as_set(&names["categories"]),
        })
    };
    facts.compare(Class::PresentationChanged, presentation, old);
    let known = ["conversion", "group", "names", "scope"];
    facts.compare(Class::UnknownChange, |kind| unknown_keys(&kind.crd["spec"], &known), old);
    facts.findings
}

/// Reports a change of storage version. `old` and `new` are all the versions on each side.
pub(super) fn storage(old: &[&Kind], new: &[&Kind]) -> Option<Finding> {
    let stored = |kinds: &[&Kind]| -> BTreeSet<String> {
        kinds.iter().filter(|kind| is_stored(kind)).map(|kind| kind.version().to_owned()).collect()
    };
    let (was, is, kind) = (stored(old), stored(new), new.iter().rfind(|kind| is_stored(kind))?);
    (was != is).then(|| {
        let (was, is) = (one_or_many(was), one_or_many(is));
        Finding::new(Class::StorageVersionChanged, &name_of(kind), "crd", transition("the stored version", &was, &is))
            .values(was, is)
            .at(kind.place.field("storage").locate())
    })
}

/// The finding for a version that only the new side has.
pub(super) fn added(new: &Kind) -> Finding {
    Finding::new(Class::VersionAdded, &name_of(new), new.version(), "the version is new")
        .values(Value::Null, new.version())
        .at(new.place.locate())
}

/// The finding for a version that only the old side has. `sibling` is any version that the new side has.
pub(super) fn removed(old: &Kind, sibling: Option<&Kind>) -> Finding {
    let class = if is_live(old) { Class::VersionRemoved } else { Class::UnservedVersionRemoved };
    let place = sibling.map_or(old.place.clone(), |kind| kind.crd_place.field("spec").field("versions"));
    let text =
        if sibling.is_some() { "the version was removed" } else { "the version was removed along with the whole CRD" };
    Finding::new(class, &name_of(old), old.version(), text).values(old.version(), Value::Null).at(place.locate())
}

/// The findings about a version that both sides have.
pub(super) fn version(old: &Kind, new: &Kind) -> Vec<Finding> {
    let mut facts = Facts { kind: new, path: new.version(), place: new.place.clone(), findings: Vec::new() };
    let class = if is_served(new) { Class::VersionAdded } else { Class::VersionUnserved };
    facts.compare(class, |kind| json!({"served": is_served(kind)}), old);
    if !(is_live(old) && is_live(new)) {
        return facts.findings;
    }

    let is_deprecated = |kind: &Kind| kind.entry["deprecated"] == true;
    let is_newly_deprecated = is_deprecated(new) && !is_deprecated(old);
    if is_newly_deprecated {
        facts.compare(Class::VersionDeprecated, |kind| json!({"deprecated": is_deprecated(kind)}), old);
    }
    let subresources = |kind: &Kind| json!({"subresources.status": kind.info().has_status, "subresources.scale": kind.entry["subresources"]["scale"]});
    facts.compare(Class::SubresourceChanged, subresources, old);

    let selectable = |kind: &Kind| -> BTreeSet<String> {
        let fields = kind.entry["selectableFields"].as_array().into_iter().flatten();
        fields.filter_map(|field| Some(field["jsonPath"].as_str()?.to_owned())).collect()
    };
    let (was, is) = (selectable(old), selectable(new));
    if !was.is_subset(&is) {
        let text = format!("{} can no longer be selected", listed(was.difference(&is)));
        facts.report(Class::SelectableFieldRemoved, text, &new.place.field("selectableFields"), json!(was), json!(is));
    }
    let presentation = |kind: &Kind| {
        json!({
            "additionalPrinterColumns": columns(kind),
            "deprecated": is_newly_deprecated || is_deprecated(kind),
            "deprecationWarning": if is_newly_deprecated { &Value::Null } else { &kind.entry["deprecationWarning"] },
            "selectableFields": selectable(kind).intersection(&is).collect::<Vec<_>>(),
        })
    };
    facts.compare(Class::PresentationChanged, presentation, old);
    let known = [
        "additionalPrinterColumns",
        "deprecated",
        "deprecationWarning",
        "name",
        "selectableFields",
        "served",
        "storage",
        "subresources",
    ];
    facts.compare(Class::UnknownChange, |kind| unknown_keys(&kind.entry, &known), old);
    facts.findings
}

/// The printer columns, without the keys that are set to their default.
fn columns(kind: &Kind) -> Vec<BTreeMap<&String, &Value>> {
    let columns = kind.entry["additionalPrinterColumns"].as_array().into_iter().flatten().filter_map(Value::as_object);
    let is_set = |value: &Value| !(value.is_null() || *value == 0 || *value == "");
    columns.map(|column| column.iter().filter(|(_, value)| is_set(value)).collect()).collect()
}
