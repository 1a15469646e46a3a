//! What the docs of a type or a field say: its descriptions, its default and its constraints.

use std::collections::HashMap;

use keelgen_model::{Bound, Keyword, NodeRef};
use keelgen_support::structure::{ListType, Structure};
use quote::quote;

use crate::ir::{Extra, Field, Form, Module, Site, Ty, TypeDef};
use crate::shared::attributes::list;
use crate::shared::docs::{self, Docs, UNDESCRIBED, quoted};

/// How many sites a sentence names before it counts the rest.
const SITES_SHOWN: usize = 3;
const LONGEST_DEFAULT: usize = 48;

/// Each distinct description, with the sites that have it.
type Descriptions<'a, 'm> = Vec<(Option<&'m str>, Vec<&'a Site<'m>>)>;

pub(super) fn of_type(def: &TypeDef<'_>) -> Docs {
    let (mut docs, mut all) = (Docs::default(), descriptions(def, Some));
    if all.len() > 1 {
        docs.push(&format!("The type of {}.", site_list(&Vec::from_iter(&def.sites))));
        // The other descriptions are on the fields that have this type.
        all.retain(|(_, sites)| sites.iter().any(|site| site.path.last().is_some_and(|last| last.is_collection)));
        push_each(&mut docs, &all);
    } else {
        docs.push(def.node.description.as_deref().unwrap_or_default());
    }
    if let Some(original) = def.kubernetes() {
        docs.push(&format!("This is a copy of Kubernetes' `{}`.", original.name));
    }
    if docs.is_empty() {
        docs.push(&def.kind().map_or(UNDESCRIBED.to_owned(), |it| format!("A `{}` of `{}`.", it.name, it.api_version)));
    }
    if def.as_struct().is_some() {
        push_list(&mut docs, &constraints(def.node));
    }
    docs
}

pub(super) fn of_field<'m>(module: &Module<'m>, def: &TypeDef<'m>, field: &Field<'m>) -> Docs {
    let (mut docs, all) = (Docs::default(), descriptions(def, |node| node.property(&field.wire_name)));
    match field.wire_name.as_str() {
        "apiVersion" if field.is_envelope => return docs::outer("The API group and version."),
        "kind" if field.is_envelope => return docs::outer("The kind of object."),
        "metadata" if field.is_envelope => return docs::outer("The object's name, namespace, labels and so on."),
        _ if all.len() > 1 => push_each(&mut docs, &all),
        _ => docs.push(field.ty.node.description.as_deref().unwrap_or_default()),
    }
    if docs.is_empty() {
        docs.push(&format!("The field {}.", quoted(&field.wire_name)));
    }
    let mentions_default = |text: &Option<&str>| text.is_some_and(|text| text.to_lowercase().contains("default"));
    if let Some(default) = field.ty.node.default.as_ref().map(ToString::to_string)
        && default.len() < LONGEST_DEFAULT
        && !all.iter().all(|(text, _)| mentions_default(text))
    {
        docs.push(&format!("Defaults to {}.", quoted(&default)));
    }
    push_list(&mut docs, &constraints_at_every_level(module, &field.ty));
    docs
}

pub(super) fn of_extra(extra: &Extra<'_>) -> Docs {
    docs::outer(match extra.is_allowed {
        true => "All keys other than the fields above.",
        false => "The fields that this version of the schema does not have. They are kept and written back.",
    })
}

/// `#[deprecated]`, if the field has a deprecation note wherever its struct is used.
pub(super) fn deprecation(def: &TypeDef<'_>, field: &Field<'_>) -> Option<syn::Attribute> {
    let note = deprecation_note(field.ty.node)?;
    let mut everywhere = def.sites.iter().filter_map(|site| site.node.property(&field.wire_name));
    everywhere.all(|node| deprecation_note(node).is_some()).then(|| list("deprecated", quote!(note = #note)))
}

/// The paragraph after "Deprecated:". That must start a sentence outside a list, whose items are about single values.
fn deprecation_note(node: NodeRef<'_>) -> Option<String> {
    let description = node.node().description.as_deref().unwrap_or_default();
    // `contains` is much faster than `match_indices`, and few descriptions have a marker.
    let present = ["Deprecated:", "DEPRECATED:"].into_iter().filter(|marker| description.contains(marker));
    let mut markers = present.flat_map(|marker| description.match_indices(marker));
    let found = markers.find(|(start, _)| {
        let line = description[..*start].rsplit('\n').next().unwrap_or_default().trim();
        line.is_empty() || (line.ends_with(['.', ')']) && !line.starts_with(['-', '*']))
    });
    let Some((start, marker)) = found else {
        return node.annotations.get("deprecated").filter(|flag| **flag == true).map(|_| "see its docs".to_owned());
    };
    let paragraph = description[start + marker.len()..].split("\n\n").next().unwrap_or_default();
    Some(one_line(&docs::printable(paragraph)))
}

/// The descriptions of the node that `select` finds at each site of a type.
fn descriptions<'a, 'm>(
    def: &'a TypeDef<'m>,
    select: impl Fn(NodeRef<'m>) -> Option<NodeRef<'m>>,
) -> Descriptions<'a, 'm> {
    let (mut all, mut positions) = (Descriptions::new(), HashMap::new());
    for site in &def.sites {
        let text = select(site.node).and_then(|node| node.node().description.as_deref());
        let position = *positions.entry(text).or_insert(all.len());
        if position == all.len() {
            all.push((text, Vec::new()));
        }
        all[position].1.push(site);
    }
    all
}

/// Adds each description with the sites that it is about.
fn push_each(docs: &mut Docs, descriptions: &Descriptions<'_, '_>) {
    for (text, sites) in descriptions {
        if let Some(text) = text {
            docs.push(&format!("In {}:", site_list(sites)));
            docs.push(text);
        }
    }
}

fn site_list(sites: &[&Site<'_>]) -> String {
    let mut names: Vec<_> = sites.iter().take(SITES_SHOWN).map(|site| quoted(&site.to_string())).collect();
    if sites.len() > SITES_SHOWN {
        names.push("others".to_owned());
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

fn push_list(docs: &mut Docs, constraints: &[String]) {
    if !constraints.is_empty() {
        docs.push(&format!("Constraints:\n- {}", constraints.join("\n- ")));
    }
}

/// The constraints of a value and of its items. Those of a struct are in its own docs.
fn constraints_at_every_level<'m>(module: &Module<'m>, ty: &Ty<'m>) -> Vec<String> {
    let (prefix, inner) = match &ty.form {
        Form::List(items) => ("Each item: ", items),
        Form::Map(values) => ("Each value: ", values),
        _ if module.struct_of(ty).is_some() => return Vec::new(),
        _ => return constraints(ty.node),
    };
    let inside = constraints_at_every_level(module, inner).into_iter().map(|text| format!("{prefix}{text}"));
    constraints(ty.node).into_iter().chain(inside).collect()
}

fn constraints(node: NodeRef<'_>) -> Vec<String> {
    let bound = |bound: &Bound, inclusive, exclusive| {
        format!("{} {}.", if bound.exclusive { exclusive } else { inclusive }, bound.value)
    };
    let count = |start, count: &usize, noun| format!("{start} {count} {noun}{}.", if *count == 1 { "" } else { "s" });
    let mut all = Vec::new();
    for keyword in node.keywords.iter() {
        all.push(match keyword {
            // These values are the variants of an enum.
            Keyword::Enum(values) if values.iter().all(|it| it.is_string() || it.is_null()) => continue,
            Keyword::Enum(values) => format!("One of {}.", quoted(&serde_json::json!(values).to_string())),
            Keyword::MaxLength(limit) => count("At most", limit, "character"),
            Keyword::MinLength(limit) => count("At least", limit, "character"),
            Keyword::Pattern(pattern) => format!("Matches {}.", quoted(pattern.source())),
            Keyword::Minimum(limit) => bound(limit, "At least", "Greater than"),
            Keyword::Maximum(limit) => bound(limit, "At most", "Less than"),
            Keyword::MultipleOf(factor) => format!("A multiple of {factor}."),
            Keyword::MinItems(limit) => count("At least", limit, "item"),
            Keyword::MaxItems(limit) => count("At most", limit, "item"),
            Keyword::MinProperties(limit) => count("At least", limit, "key"),
            Keyword::MaxProperties(limit) => count("At most", limit, "key"),
        });
    }
    if let (Some(format), Some(_)) = (&node.format, node.checked_format) {
        all.push(format!("Has the format {}.", quoted(format)));
    }
    match node.list_type {
        ListType::Atomic => {}
        ListType::Set => all.push("No two items are equal.".to_owned()),
        ListType::Map => all.push(format!("No two items have the same {}.", quoted(&node.list_keys.join(", ")))),
    }
    for rule in &node.rules {
        let message = rule.message.as_deref().map(|message| format!(" ({})", one_line(message))).unwrap_or_default();
        all.push(format!("The rule {} holds{message}.", quoted(&one_line(rule.expression.text()))));
    }
    all
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
