//! Names the fields of a struct and the variants of an enum.

use std::collections::HashSet;

use crate::ir::{Body, Struct, UNLISTED};
use crate::lock::TypeNames;
use crate::words::{self, fingerprint, words_with_punctuation};

/// Gives each member a unique name, and returns the names for the lock file.
pub(super) fn assign(body: &mut Body<'_>, recorded: Option<&TypeNames>) -> TypeNames {
    let Body::Struct(Struct { extra, .. }) = body else {
        return name_all(body.members(), words::camel, HashSet::from([UNLISTED.to_owned()]), recorded);
    };
    let former_extra = recorded.and_then(|it| it.extra.clone()).filter(|_| extra.is_some());
    let mut record = name_all(body.members(), words::snake, former_extra.iter().cloned().collect(), recorded);
    if let Body::Struct(Struct { fields, extra: Some(extra), .. }) = body {
        extra.name = former_extra.unwrap_or_else(|| "extra".to_owned());
        while fields.iter().any(|field| field.name == extra.name) {
            extra.name += "_fields";
        }
        record.extra = Some(extra.name.clone());
    }
    record
}

fn name_all(
    mut members: Vec<(&str, &mut String)>,
    case: fn(&[String]) -> String,
    mut taken: HashSet<String>,
    recorded: Option<&TypeNames>,
) -> TypeNames {
    for (wire, name) in &mut members {
        **name = case(&words::words(wire));
    }
    let known: HashSet<_> = recorded.iter().flat_map(|it| &it.members).map(String::as_str).collect();
    let mut record =
        TypeNames { members: members.iter().map(|(wire, _)| (*wire).to_owned()).collect(), ..TypeNames::default() };
    // On a collision, the member that had the name before keeps it. Otherwise Kubernetes-style spelling wins.
    members.sort_by_cached_key(|(wire, natural)| (!known.contains(wire), *natural != wire, style(wire) != "camel"));
    let mut losers = Vec::new();
    for (wire, name) in members {
        let former = recorded.and_then(|it| it.renamed.get(wire)).filter(|it| is_identifier(it));
        if let Some(former) = former {
            name.clone_from(former);
        }
        if !taken.insert(name.clone()) {
            losers.push((wire, name));
        } else if former.is_some() {
            record.renamed.insert(wire.to_owned(), name.clone());
        }
    }
    for (wire, name) in losers {
        let with = |word: String| case(&[words::words(wire), vec![word]].concat());
        let readable = [with(style(wire).to_owned()), case(&words_with_punctuation(wire))];
        let salted = (0..).map(|salt| with(fingerprint(&format!("{wire}{}", " ".repeat(salt)))));
        let candidates = readable.into_iter().chain(salted).filter(|it| !it.is_empty());
        *name = words::claim(&mut taken, candidates).unwrap_or_default();
        record.renamed.insert(wire.to_owned(), name.clone());
    }
    record
}

/// The case style of a name, which distinguishes `fast-fire` from `fast_fire`.
fn style(wire: &str) -> &'static str {
    match wire {
        _ if wire.contains(char::is_uppercase) && !wire.contains(char::is_lowercase) => "upper",
        _ if wire.contains('_') => "snake",
        _ if wire.contains('-') => "kebab",
        _ if wire.contains('.') => "dotted",
        _ if wire.contains(|it: char| !it.is_alphanumeric()) => "marked",
        _ if wire.starts_with(char::is_uppercase) => "capitalized",
        _ if wire.contains(char::is_uppercase) => "camel",
        _ => "lower",
    }
}

/// The lock file can be edited, so its names are checked to keep arbitrary code out of the output.
pub(super) fn is_identifier(name: &str) -> bool {
    name.is_ascii()
        && (words::is_keyword(name)
            || (!name.contains(['#', ' ']) && syn::parse_str::<syn::Ident>(name).is_ok_and(|it| it == name)))
}
