//! Explains a field: its type, default, rules and description, and the fields below it.

use std::fmt::Write;

use keelgen_model::{Api, NodeRef, maturity};
use keelgen_support::document::Diagnostic;
use keelgen_support::structure::Structure;
use keelgen_support::suggest::did_you_mean;
use serde_json::Value;

use crate::finding::shortened;
use crate::report::printable;
use crate::schema::canonical::{one_line, own_keywords};
use crate::schema::combinators;
use crate::schema::form::{form_name, is_map};
use crate::schema::view::{Hop, View};

const WIDTH: usize = 100;
/// In a recursive schema, lists and maps can nest indefinitely.
const MAX_NESTING: usize = 16;

/// Returns the rest of `topic` if it starts with the schema's name. As in kubectl, case is ignored and the plural
/// works.
pub(super) fn path_in<'t>(api: &Api, topic: &'t str) -> Option<&'t str> {
    [&api.name].into_iter().chain(api.kind.as_ref().map(|kind| &kind.plural)).find_map(|name| {
        let (start, rest) = topic.split_at_checked(name.len())?;
        (start.eq_ignore_ascii_case(name) && (rest.is_empty() || rest.starts_with('.'))).then_some(rest)
    })
}

pub(super) fn explain(apis: &[Api], topic: &str, wanted: Option<&str>) -> Result<String, Diagnostic> {
    let mut same_name: Vec<_> = apis.iter().filter_map(|api| Some((api, path_in(api, topic)?))).collect();
    same_name.sort_by_key(|(api, _)| std::cmp::Reverse(maturity(version_of(api))));
    let answers: Vec<_> = same_name.iter().map(|&(api, path)| (api, path, find(api, path))).collect();
    let is_wanted = |api: &Api| {
        wanted.is_none_or(|it| it == version_of(api) || api.kind.as_ref().is_some_and(|kind| kind.api_version == it))
    };
    let chosen = answers.iter().filter(|(api, ..)| is_wanted(api)).min_by_key(|(.., found)| found.is_err());
    let Some((api, path, found)) = chosen else {
        let versions: Vec<_> = same_name.iter().map(|(api, _)| version_of(api)).collect();
        return Err(Diagnostic::error(format!(
            "there is no version {}; the versions are {}",
            wanted.unwrap_or_default(),
            versions.join(", ")
        )));
    };
    let Found { view, hops, is_required } = found.as_ref().map_err(Clone::clone)?;

    let mut facts = vec![("type", type_of(view.node) + if *is_required { ", required" } else { "" })];
    if let Some(default) = view.default() {
        facts.push(("default", default["defaultExpression"].as_str().map_or(default.to_string(), str::to_owned)));
    }
    let steps: Vec<_> =
        hops.iter().map(|hop| if let Hop::Field(name) = hop { Some(name.clone()) } else { None }).collect();
    if api.added.secrets.iter().any(|secret| steps.starts_with(&secret.0)) {
        facts.push(("secret", "its value is never shown".to_owned()));
    }
    facts.extend(constraints(view).into_iter().map(|text| ("rule", text)));
    let (inner, nesting) = innermost(view.clone());
    facts.extend(constraints(&inner).into_iter().filter(|_| !nesting.is_empty()).map(|text| ("each", text)));
    let others = answers.iter().filter(|(other, _, found)| !std::ptr::eq(*other, *api) && found.is_ok());
    let others: Vec<_> = others.map(|(other, ..)| version_of(other)).collect();
    if !others.is_empty() {
        facts.push(("also in", format!("{} (see --api-version)", others.join(", "))));
    }

    let version = api.kind.as_ref().map(|kind| format!(" ({})", kind.api_version)).unwrap_or_default();
    let mut out = format!("{}\n\n", printable(&format!("{}{path}{version}", api.name)));
    for (label, text) in &facts {
        _ = writeln!(out, "  {:9}{}", format!("{label}:"), printable(text));
    }
    if let Some(description) = view.node.description.as_ref().or(inner.node.description.as_ref()) {
        for paragraph in description.split("\n\n") {
            out += &format!("\n{}", wrapped(paragraph, 2));
        }
    }
    Ok(out + &fields(&inner))
}

fn version_of(api: &Api) -> &str {
    api.kind.as_ref().map_or("", |kind| kind.version())
}

struct Found<'a> {
    view: View<'a>,
    hops: Vec<Hop>,
    is_required: bool,
}

/// Resolves `.a.b`, looking through lists and maps. Indexes are accepted and ignored.
fn find<'a>(api: &'a Api, path: &str) -> Result<Found<'a>, Diagnostic> {
    let mut found = Found { view: View::root(api), hops: Vec::new(), is_required: false };
    let mut rest = path;
    while let Some(text) = rest.strip_prefix('.').filter(|text| !text.is_empty()) {
        let (parent, nesting) = innermost(found.view);
        let names = || parent.node.properties().map(|(name, _)| name);
        // A name may have dots in it.
        let is_next = |name: &&str| {
            text.strip_prefix(name).is_some_and(|after| after.is_empty() || after.starts_with(['.', '[']))
        };
        let name = names().filter(is_next).max_by_key(|name| name.len()).ok_or_else(|| {
            let (name, known) = (text.split(['.', '[']).next().unwrap_or(text), &path[..path.len() - rest.len()]);
            Diagnostic::error(format!("{}{known} has no field `{name}`{}", api.name, did_you_mean(name, names())))
        })?;
        rest = text[name.len()..].trim_start_matches(|it: char| "[]*".contains(it) || it.is_ascii_digit());
        found.hops.extend(nesting.into_iter().chain([Hop::Field(name.to_owned())]));
        (found.view, found.is_required) = (parent.field(name), parent.required().contains(name));
    }
    match rest {
        "" | "." => Ok(found),
        _ => Err(Diagnostic::error(format!("can't read `{rest}` as a path; write KIND.FIELD.FIELD"))),
    }
}

/// Unwraps nested lists and maps. Returns the innermost value and the path to it.
fn innermost(mut view: View<'_>) -> (View<'_>, Vec<Hop>) {
    let mut hops = Vec::new();
    while (view.node.items.is_some() || is_map(view.node)) && hops.len() < MAX_NESTING {
        view = view.child(hops.push_mut(if is_map(view.node) { Hop::Values } else { Hop::Items }));
    }
    (view, hops)
}

fn type_of(node: NodeRef<'_>) -> String {
    let (inner, hops) = innermost(View::bare(node));
    let around: String = hops.iter().map(|hop| if *hop == Hop::Items { "list of " } else { "map of " }).collect();
    around + &form_name(inner.node)
}

fn constraints(view: &View<'_>) -> Vec<String> {
    const SHOWN_ELSEWHERE: [&str; 5] =
        ["default", "required", "type", "x-kubernetes-embedded-resource", "x-kubernetes-validations"];
    let severity = |warns| if warns { " (a warning)" } else { "" };
    let mut lines = Vec::new();
    for (node, warns) in view.layers().map(|node| (node, false)).chain(view.advice().map(|node| (node, true))) {
        let keywords = own_keywords(node).into_iter().filter(|(key, _)| !SHOWN_ELSEWHERE.contains(&key.as_str()));
        let plain = |value: Value| value.as_str().map_or(value.to_string(), str::to_owned);
        lines.extend(keywords.map(|(key, value)| format!("{key}: {}{}", plain(value), severity(warns))));
    }
    if view.node.preserves_unknown {
        lines.push("unknown fields are kept".to_owned());
    }
    lines.extend(combinators::schemas(view).iter().map(|demand| shortened(&demand.to_string(), 400)));
    lines.extend(view.rules().map(|rule| {
        let message = rule.message.as_deref().map(|message| format!(" // {message}")).unwrap_or_default();
        one_line(&format!("{}{message}{}", rule.expression.text(), severity(rule.warns)))
    }));
    lines
}

fn fields(parent: &View<'_>) -> String {
    let mut out = if parent.node.properties.is_empty() { "" } else { "\nFields:\n" }.to_owned();
    for (name, node) in parent.node.properties() {
        let required = if parent.required().contains(name) { ", required" } else { "" };
        let default = parent.field(name).default().map(|it| format!(", default {}", shortened(&it.to_string(), 60)));
        _ = writeln!(out, "  {}: {}{required}{}", printable(name), type_of(node), default.unwrap_or_default());
        let description = one_line(node.description.as_deref().unwrap_or_default());
        out += &wrapped(description.split_inclusive(". ").next().unwrap_or_default(), 6);
    }
    out
}

fn wrapped(text: &str, indent: usize) -> String {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace().map(printable) {
        match lines.last_mut() {
            Some(line) if indent + line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    lines.iter().map(|line| [&" ".repeat(indent), line.as_str(), "\n"].concat()).collect()
}
