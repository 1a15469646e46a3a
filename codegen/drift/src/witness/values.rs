//! Candidate scalars: the simplest first, and then the boundary values of each keyword.

use std::collections::HashSet;

use keelgen_model::NodeRef;
use keelgen_support::format::Format;
use keelgen_support::structure::JsonType;
use serde_json::{Value, json};

use super::hints::Hints;
use super::text::Language;
use crate::schema::canonical::normal;
use crate::schema::limits::{self, Measure};

/// The API server's size limit leaves little room for a longer string.
pub(super) const MAX_LENGTH: usize = 1_100_000;

/// Each attempt searches the whole `enum`, so limit the number of members that are tried.
const MAX_MEMBERS: usize = 1000;

const PLAIN_TEXTS: &[&str] = &["a", "b", "", "A", "1", "-", "a b", "a.b", "/a", "1s", "1h", "1%", "*"];
const FORMATTED_TEXTS: &[&str] = &["10.0.0.1", "10.0.0.0/16", "https://example.com", "v1.0.0", "1Gi"];

/// Candidate scalars for a value that `nodes`, from either side, describe. Not all of them are valid.
pub(super) fn scalars(json_type: JsonType, nodes: &[NodeRef<'_>], hints: &Hints) -> Vec<Value> {
    let mut values = members(nodes);
    if values.is_empty() {
        if matches!(json_type, JsonType::String | JsonType::IntOrString | JsonType::Any) {
            values.extend(texts(nodes, hints).into_iter().map(Value::from));
        }
        if matches!(json_type, JsonType::Integer | JsonType::Number | JsonType::IntOrString | JsonType::Any) {
            values.extend(numbers(nodes, hints).iter().map(normal));
        }
        if matches!(json_type, JsonType::Boolean | JsonType::Any) {
            values.extend([json!(true), json!(false)]);
        }
        if json_type == JsonType::Any {
            values.extend([json!({}), json!([]), json!({"a": "a"}), json!(["a"])]);
        }
        for node in nodes {
            values.extend(node.keywords.allowed().iter().take(MAX_MEMBERS).chain(&node.default).cloned());
        }
    }
    let mut seen = HashSet::new();
    values.retain(|value| seen.insert(value.clone()));
    values
}

/// Members of the first node's `enum`: up to `MAX_MEMBERS` that all other nodes allow, and as many that they don't.
fn members(nodes: &[NodeRef<'_>]) -> Vec<Value> {
    let Some((first, others)) = nodes.split_first() else { return Vec::new() };
    let lists = others.iter().map(|node| node.keywords.allowed()).filter(|list| !list.is_empty());
    let (lists, mut counts): (Vec<HashSet<_>>, _) = (lists.map(HashSet::from_iter).collect(), [0; 2]);
    let mut members = Vec::new();
    for member in first.keywords.allowed() {
        let count = &mut counts[usize::from(lists.iter().all(|list| list.contains(&member)))];
        *count += 1;
        if *count <= MAX_MEMBERS {
            members.push(member.clone());
        }
    }
    members
}

/// The sizes just inside and just outside the limits on `measure`.
pub(super) fn edges(nodes: &[NodeRef<'_>], measure: Measure) -> Vec<usize> {
    let limits = || nodes.iter().map(|node| limits::sizes(*node, measure));
    let lower = limits().filter_map(|[least, _]| least).flat_map(|least| [least, least.saturating_sub(1)]);
    lower.chain(limits().filter_map(|[_, most]| most?.checked_add(1))).collect()
}

pub(super) fn languages(nodes: &[NodeRef<'_>]) -> Vec<Language> {
    nodes.iter().filter_map(|node| Language::of(limits::pattern(*node)?)).collect()
}

fn texts(nodes: &[NodeRef<'_>], hints: &Hints) -> Vec<String> {
    let mut texts: Vec<_> =
        nodes.iter().filter_map(|node| node.checked_format).map(|it| it.example().to_owned()).collect();
    let languages = languages(nodes);
    texts.extend(languages.iter().map(|language| language.sample(1, 0)));
    texts.extend(PLAIN_TEXTS.iter().map(|text| (*text).to_owned()));
    for text in &hints.texts {
        texts.extend([text.clone(), format!("{text}a"), format!("a{text}")]);
        texts.extend(Language::of(text).map(|language| language.sample(0, 0)));
    }
    texts.extend(FORMATTED_TEXTS.iter().map(|text| (*text).to_owned()));
    for language in &languages {
        texts.extend(
            [0, 2, 4].into_iter().flat_map(|length| (0..24).map(move |variant| language.sample(length, variant))),
        );
        texts.extend((1..24).map(|variant| language.sample(12, variant * 7919 * 104_729)));
    }
    let lengths = edges(nodes, Measure::Length);
    for length in lengths.into_iter().chain(hints.sizes(4096)).filter(|length| *length <= MAX_LENGTH) {
        texts
            .extend(languages.iter().flat_map(|language| [language.sample(length, 0), language.sample(length + 1, 1)]));
        texts.push("a".repeat(length));
        match nodes.iter().find_map(|node| node.checked_format) {
            Some(Format::Byte) => texts.push("a".repeat(length.next_multiple_of(4))),
            Some(Format::Uri) => texts.push(format!("/{}", "a".repeat(length.saturating_sub(1)))),
            _ => {}
        }
    }
    texts
}

fn numbers(nodes: &[NodeRef<'_>], hints: &Hints) -> Vec<Value> {
    let mut numbers = vec![1.0, 0.0, -1.0, 2.0];
    let factors: Vec<_> = nodes.iter().filter_map(|node| limits::multiple_of(*node)).collect();
    numbers.extend(factors.iter().flat_map(|factor| [*factor, factor * 3.0]));
    // The new side's nodes come last. Try them first, because a value just past a new limit is the clearest example.
    for bound in nodes.iter().rev().flat_map(|node| limits::bounds(*node, Measure::Number)).flatten() {
        numbers.extend([0.0, 1.0, -1.0, 0.5, -0.5].map(|step| bound.value + step));
        for factor in &factors {
            numbers.extend([0.0, 1.0, -1.0].map(|step| ((bound.value / factor).round() + step) * factor));
        }
    }
    numbers.extend([0.5, f64::from(i32::MAX) + 1.0]);
    let hinted = hints.numbers.iter().copied().map(Value::from);
    let halves = hints.numbers.iter().map(|number| Value::from(*number as f64 + 0.5));
    numbers.into_iter().filter(|number| number.is_finite()).map(Value::from).chain(hinted).chain(halves).collect()
}
