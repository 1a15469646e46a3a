//! Compares the keywords that constrain a single value.

use std::collections::{BTreeMap, BTreeSet};

use keelgen_model::{Bound, NodeRef};
use keelgen_support::format::Format;
use keelgen_support::structure::{JsonType, ListType};
use serde_json::{Map, Value, json};

use super::canonical::{lacking, list_type_name, normal, schema_of, set_of};
use super::limits::{self, Measure};
use super::view::View;
use super::walk::NodePair;
use crate::Class;
use crate::finding::{brief, transition};

pub(super) fn compare(pair: &mut NodePair<'_>) {
    formats(pair);
    enums(pair);
    bounds(pair);
    patterns(pair);
    lists(pair);
    others(pair);
}

/// Null for no value, the value itself for one, and otherwise a list.
pub(crate) fn one_or_many<T: Into<Value>>(values: impl IntoIterator<Item = T>) -> Value {
    let mut values: Vec<_> = values.into_iter().map(Into::into).collect();
    if values.len() > 1 { values.into() } else { values.pop().into() }
}

fn formats<'a>(pair: &mut NodePair<'a>) {
    let of = |view: &View<'a>| -> BTreeSet<&'a str> {
        view.layers().filter_map(|node| node.node().format.as_deref()).filter(|name| !name.is_empty()).collect()
    };
    let (old, new) = (of(&pair.old), of(&pair.new));
    let is_in = |set: &BTreeSet<&str>, name: &str| {
        set.iter().any(|it| *it == name || Format::named(it).is_some_and(|it| Some(it) == Format::named(name)))
    };
    let widens = |name: &str| match name {
        "int64" => old.iter().all(|it| *it == "int32"),
        "double" => old.iter().all(|it| *it == "float"),
        _ => false,
    };
    let class = if new.iter().any(|name| !is_in(&old, name) && !widens(name)) {
        Class::FormatTightened
    } else if old.iter().any(|name| !is_in(&new, name)) || new.iter().any(|name| !is_in(&old, name)) {
        Class::FormatRelaxed
    } else {
        return;
    };
    let place = pair.new.place_of("format", |node| node.format.is_some());
    pair.report_keyword(class, "format", one_or_many(old), one_or_many(new)).at(place);
}

/// The enum values that every layer allows, or `None` if no layer has an enum.
pub(crate) fn allowed(view: &View<'_>) -> Option<Vec<Value>> {
    let lists = view.layers().filter(|node| !node.keywords.allowed().is_empty());
    let lists = lists.map(|node| set_of(node.keywords.allowed().iter().cloned()));
    lists.reduce(|all, list| lacking(&all, &lacking(&all, &list)))
}

fn enums(pair: &mut NodePair<'_>) {
    let place = pair.new.place_of("enum", |node| !node.keywords.allowed().is_empty());
    match (allowed(&pair.old), allowed(&pair.new)) {
        (None, None) => {}
        (None, Some(new)) => _ = pair.report_keyword(Class::EnumAdded, "enum", Value::Null, new.into()).at(place),
        (Some(old), None) => _ = pair.report_keyword(Class::EnumRemoved, "enum", old.into(), Value::Null),
        (Some(old), Some(new)) => {
            let directions =
                [(Class::EnumValueRemoved, "loses", &old, &new), (Class::EnumValueAdded, "gains", &new, &old)];
            for (class, verb, these, those) in directions {
                let only = lacking(these, those);
                if !only.is_empty() {
                    let text = format!("`enum` {verb} {}", brief(&only.into()));
                    pair.report(class, text).values(old.clone(), new.clone()).at(place.clone());
                }
            }
        }
    }
}

/// Each limit, with 1 if a higher one is tighter and -1 if a lower one is.
const BOUNDS: [(&str, f64, Measure); 8] = [
    ("minimum", 1.0, Measure::Number),
    ("maximum", -1.0, Measure::Number),
    ("minLength", 1.0, Measure::Length),
    ("maxLength", -1.0, Measure::Length),
    ("minItems", 1.0, Measure::Items),
    ("maxItems", -1.0, Measure::Items),
    ("minProperties", 1.0, Measure::Properties),
    ("maxProperties", -1.0, Measure::Properties),
];

/// A limit that differs.
struct Moved {
    keyword: &'static str,
    is_tighter: bool,
    old: Value,
    new: Value,
}

fn bounds(pair: &mut NodePair<'_>) {
    let is_whole = [&pair.old, &pair.new].iter().all(|view| view.node.json_type == JsonType::Integer);
    let mut moved = Vec::new();
    let mut place = None;
    for (keyword, sign, measure) in BOUNDS {
        let read = |node: NodeRef<'_>| limits::bounds(node, measure)[usize::from(sign < 0.0)];
        let tightness = |bound: &Bound| match sign * bound.value {
            value if is_whole && bound.exclusive => (value.floor() + 1.0, false),
            value if is_whole => (value.ceil(), false),
            value => (value, bound.exclusive),
        };
        let tightest = |view: &View<'_>| {
            let bounds = view.layers().filter_map(read);
            bounds.reduce(|one, other| if tightness(&other) > tightness(&one) { other } else { one })
        };
        let (old, new) = (tightest(&pair.old), tightest(&pair.new));
        let (was, is) = (old.as_ref().map(tightness), new.as_ref().map(tightness));
        if was != is {
            let show = |it: Bound| normal(&if it.exclusive { json!({"exclusive": it.value}) } else { json!(it.value) });
            moved.push(Moved { keyword, is_tighter: is > was, old: old.map(show).into(), new: new.map(show).into() });
            if is > was && place.is_none() {
                place = Some(pair.new.place_of(keyword, |node| read(node) == new));
            }
        }
    }
    moved.extend(multiples(pair));

    for (class, is_tighter) in [(Class::BoundTightened, true), (Class::BoundRelaxed, false)] {
        let moved: Vec<_> = moved.iter().filter(|it| it.is_tighter == is_tighter).collect();
        let Some(first) = moved.first() else { continue };
        let side = |value: fn(&Moved) -> &Value| moved.iter().map(|it| (it.keyword, value(it).clone())).collect();
        let texts: Vec<_> = moved.iter().map(|it| transition(&format!("`{}`", it.keyword), &it.old, &it.new)).collect();
        let change = pair.report_keyword(class, first.keyword, side(|it| &it.old), side(|it| &it.new));
        change.text = texts.join(", and ");
        if let Some(place) = place.take() {
            change.at(place);
        }
    }
}

fn multiples(pair: &NodePair<'_>) -> Option<Moved> {
    let of = |view: &View<'_>| view.layers().filter_map(limits::multiple_of).collect::<Vec<_>>();
    let (old, new) = (of(&pair.old), of(&pair.new));
    let divides = |small: f64, large: f64| {
        (large / small).round() >= 1.0 && ((large / small).round() - large / small).abs() < 1e-9
    };
    let implies =
        |these: &[f64], those: &[f64]| those.iter().all(|that| these.iter().any(|this| divides(*that, *this)));
    let (is_tighter, is_looser) = (!implies(&old, &new), !implies(&new, &old));
    let show = |factors| normal(&one_or_many(factors));
    (is_tighter || is_looser).then(|| Moved { keyword: "multipleOf", is_tighter, old: show(old), new: show(new) })
}

fn patterns<'a>(pair: &mut NodePair<'a>) {
    let source = |node: NodeRef<'a>| limits::pattern(node).filter(|it| !it.is_empty());
    let [old, new] = [&pair.old, &pair.new].map(|view| view.layers().filter_map(source).collect::<BTreeSet<_>>());
    let class = match (old.is_subset(&new), new.is_subset(&old)) {
        (true, true) => return,
        (true, false) => Class::PatternAdded,
        (false, true) => Class::PatternRemoved,
        (false, false) => Class::PatternChanged,
    };
    let place = pair.new.place_of("pattern", |node| source(node).is_some_and(|it| !old.contains(it)));
    pair.report_keyword(class, "pattern", one_or_many(old), one_or_many(new)).at(place);
}

fn lists<'a>(pair: &mut NodePair<'a>) {
    let keys = |node: NodeRef<'a>| node.node().list_keys.iter().map(String::as_str).collect::<BTreeSet<_>>();
    let of = |view: &View<'a>| -> Vec<_> {
        view.layers()
            .filter(|node| node.list_type != ListType::Atomic)
            .map(|node| (node.list_type, keys(node)))
            .collect()
    };
    let (old, new) = (of(&pair.old), of(&pair.new));
    if old == new {
        return;
    }
    // Items that are unique by some keys are also unique by a superset of those keys, and as whole values.
    let is_implied = |(list_type, keys): &(ListType, BTreeSet<&str>)| {
        old.iter()
            .any(|(was, old_keys)| *list_type == ListType::Set || (*was == ListType::Map && old_keys.is_subset(keys)))
    };
    let class = if new.iter().all(is_implied) { Class::ListTypeRelaxed } else { Class::ListTypeTightened };
    let show = |lists: &[(ListType, BTreeSet<&str>)]| match lists {
        [] => json!("atomic"),
        _ => one_or_many(lists.iter().map(|(list_type, keys)| match list_type {
            ListType::Map => json!({"map": keys}),
            other => json!(list_type_name(*other)),
        })),
    };
    let keyword = "x-kubernetes-list-type";
    let place = pair.new.place_of(keyword, |node| node.list_type != ListType::Atomic);
    pair.report_keyword(class, keyword, show(&old), show(&new)).at(place);
}

fn others(pair: &mut NodePair<'_>) {
    let (old, new) = (pair.old.node, pair.new.node);
    let [was, is] = [old, new].map(|node| json!(node.map_type.as_deref().unwrap_or("granular")));
    if was != is {
        pair.report_keyword(Class::MapTypeChanged, "x-kubernetes-map-type", was, is);
    }
    let (mut was, mut is) = differences(&old.ignored, &new.ignored);
    // The text of a condition does not show what it refers to.
    let [before, after] =
        [old, new].map(|node| Value::from_iter(node.conditions.iter().map(|&id| schema_of(node.at(id)))));
    if was.is_empty() && before != after {
        let key = if new.ignored.contains_key("if") { "if" } else { "contains" };
        (was, is) = ([(key.to_owned(), before)].into_iter().collect(), [(key.to_owned(), after)].into_iter().collect());
    }
    if let Some(first) = was.keys().next().cloned() {
        let text = format!("{} differs, which keelgen can't evaluate", listed(was.keys()));
        pair.report_keyword(Class::UnknownChange, &first, was.into(), is.into()).text = text;
    }
}

/// The keys whose values differ, with each side's value or null.
pub(super) fn differences(
    old: &BTreeMap<String, Value>,
    new: &BTreeMap<String, Value>,
) -> (Map<String, Value>, Map<String, Value>) {
    let value = |side: &BTreeMap<String, Value>, key: &String| side.get(key).map(normal).unwrap_or_default();
    let keys = old.keys().chain(new.keys()).filter(|key| value(old, key) != value(new, key));
    keys.map(|key| ((key.clone(), value(old, key)), (key.clone(), value(new, key)))).unzip()
}

/// Formats a list of keywords for a message.
pub(super) fn listed<'k>(keywords: impl Iterator<Item = &'k String>) -> String {
    keywords.map(|keyword| format!("`{keyword}`")).collect::<Vec<_>>().join(", ")
}
