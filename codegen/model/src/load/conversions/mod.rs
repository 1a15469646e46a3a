//! Conversions files: what moved between two versions of a kind. docs/conversions.md has the format.

mod compare;
mod file;
mod link;

use std::collections::BTreeMap;
use std::sync::Arc;

use keelgen_support::conversion::Table;
use keelgen_support::document::{Diagnostic, Severity, Source};
use keelgen_support::suggest::did_you_mean;

use self::compare::Comparison;
use self::file::Declaration;
use self::link::{Field, Links, NEW, OLD};
use super::select::select;
use crate::{Api, Conversion, Kind, Place, Selector};

/// Everything that the files say about two versions of one kind.
struct Pair<'a> {
    /// The first declaration that names them.
    place: &'a Place,
    fields: Vec<Field<'a>>,
    empty_is_absent: bool,
}

/// The pairs, by the positions of their old and their new version among the APIs.
type Pairs<'a> = BTreeMap<[usize; 2], Pair<'a>>;

/// Gives each version of a kind the conversions that start from it.
pub(super) fn apply(sources: &[Arc<Source>], apis: &mut [Api], diagnostics: &mut Vec<Diagnostic>) {
    let known = diagnostics.len();
    let mut declarations = Vec::new();
    for source in sources {
        declarations.extend(file::read(source, diagnostics));
    }
    let mut pairs = Pairs::new();
    for declaration in &declarations {
        add_declaration(declaration, apis, &mut pairs, diagnostics);
    }
    // A field whose entry is faulty would also be reported as having none.
    if diagnostics.len() > known {
        return;
    }
    for (positions, pair) in pairs {
        match compile(pair, positions.map(|position| &apis[position])) {
            Ok(conversions) => {
                for (position, conversion) in positions.into_iter().zip(conversions) {
                    apis[position].added.conversions.push(conversion);
                }
            }
            Err(errors) => diagnostics.extend(errors),
        }
    }
}

fn add_declaration<'a>(
    declaration: &'a Declaration,
    apis: &[Api],
    pairs: &mut Pairs<'a>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut targets = Vec::new();
    for (index, target) in declaration.targets.iter().enumerate() {
        let place = declaration.place.field("for").index(index);
        match find_target(declaration, target, apis) {
            Ok(([old, new], _)) if pairs.contains_key(&[new, old]) => {
                let error = place.error("another entry converts between these versions in the opposite direction");
                diagnostics.push(error.help("each entry serves both directions, so give all the same `from` and `to`"));
            }
            Ok((positions, base)) => {
                let empty = || Pair { place: &declaration.place, fields: Vec::new(), empty_is_absent: false };
                pairs.entry(positions).or_insert_with(empty).empty_is_absent |= declaration.empty_is_absent;
                targets.push((positions, base));
            }
            Err(why) => diagnostics.push(place.error(format!("`{target}` matches nothing{why}"))),
        }
    }

    // As in a rules file, a field applies to each target that has it.
    for action in &declaration.actions {
        let (mut is_used, mut why_not) = (false, None);
        for (positions, base) in &targets {
            let path = base.join(&Selector::parse(&action.path).0);
            let [old, new] = positions.map(|position| select(apis[position].root(), &path));
            if old.is_ok() || (new.is_ok() && action.is_only_default()) {
                is_used = true;
                pairs.entry(*positions).and_modify(|pair| pair.fields.push(Field { path, base: base.clone(), action }));
            }
            why_not = old.err();
        }
        if let Some(why) = why_not.filter(|_| !is_used) {
            let message = format!("`{}` matches nothing in {}{why}", action.path, declaration.from);
            diagnostics.push(action.place.error(message));
        }
    }
}

/// The two versions of the kind that `target` names, and the path in them. It fails with the end of a message.
fn find_target(declaration: &Declaration, target: &str, apis: &[Api]) -> Result<([usize; 2], Selector), String> {
    let (name, path) = target.split_once('.').unwrap_or((target, ""));
    let kinds = || apis.iter().enumerate().filter_map(|(position, api)| Some((position, api.kind.as_ref()?)));
    let is_named = |kind: &Kind| kind.name == name && declaration.group.as_ref().is_none_or(|it| it == kind.group());
    let versions: Vec<_> = kinds().filter(|(_, kind)| is_named(kind)).collect();
    let Some((_, first)) = versions.first() else {
        return Err(did_you_mean(name, kinds().map(|(_, kind)| kind.name.as_str()).filter(|other| *other != name)));
    };
    if versions.iter().any(|(_, kind)| kind.group() != first.group()) {
        return Err(": several groups have this kind, so the entry needs a `group`".to_owned());
    }
    let path = Selector::parse(path);
    let find = |version: &str| {
        let Some(&(position, _)) = versions.iter().find(|(_, kind)| kind.version() == version) else {
            let known: Vec<_> = versions.iter().map(|(_, kind)| kind.version()).collect();
            return Err(format!(": {name} has no version `{version}`, only {}", known.join(", ")));
        };
        select(apis[position].root(), &path).map(|_| position).map_err(|why| format!(" in {version}{why}"))
    };
    Ok(([find(&declaration.from)?, find(&declaration.to)?], path))
}

/// The conversion from the old version, and the one from the new version.
fn compile(pair: Pair<'_>, apis: [&Api; 2]) -> Result<[Conversion; 2], Vec<Diagnostic>> {
    let links = Links::resolve(pair.fields, apis.map(Api::root))?;
    let comparisons = [OLD, NEW].map(|source| Comparison::of(&links, source));
    let kinds = apis.map(|api| api.kind.as_ref().map_or("", |kind| &kind.api_version));
    check_complete(pair.place, &apis[OLD].name, kinds, &comparisons)?;
    Ok(comparisons.map(|Comparison { source, entries, .. }| {
        let table = Table::new(&apis[source].name, kinds[source], kinds[1 - source], entries);
        let table =
            Table { defaults: links.defaults[1 - source].clone(), empty_is_absent: pair.empty_is_absent, ..table };
        Conversion { table, expressions: links.expressions[source].clone() }
    }))
}

/// Fails if fields need an entry and have none, with a declaration for them to start from.
fn check_complete(
    place: &Place,
    kind: &str,
    api_versions: [&str; 2],
    [forward, backward]: &[Comparison<'_>; 2],
) -> Result<(), Vec<Diagnostic>> {
    let missing: Vec<_> = forward.missing.iter().chain(&backward.missing).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let [from, to] = api_versions.map(|it| it.rsplit('/').next().unwrap_or(it));
    let names: Vec<_> = missing.iter().map(|(path, _)| format!("`{path}`")).collect();
    let message = format!("{kind} differs between {from} and {to} in fields with no entry: {}", names.join(", "));
    let mut help = format!(
        "add this to `conversions`, and correct it:\n  - for: [{kind}]\n    from: {from}\n    to: {to}\n    fields:"
    );
    for (path, suggestion) in missing {
        help += &format!("\n      {path}: {suggestion}");
    }
    if !backward.only_here.is_empty() {
        let paths: Vec<_> = backward.only_here.iter().map(Selector::to_string).collect();
        help += &format!("\n      # A field may have moved `to` one that only {to} has: {}", paths.join(", "));
    }
    Err(vec![place.error(message), Diagnostic::new(Severity::Note, help)])
}
