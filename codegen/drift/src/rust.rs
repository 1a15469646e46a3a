//! Lowers both sides as the generator would, and adds the differences in the Rust types to the findings.

use std::collections::{HashMap, HashSet, VecDeque};

use keelgen_emit::outline::{Member, Names, Outline, Type, family, outline};
use keelgen_model::{Api, Node, Schema, WrittenSchema};
use keelgen_support::document::Diagnostic;
use keelgen_support::structure::JsonType;

use crate::schema::pairing::{Contract, Entry};
use crate::schema::prefix;
use crate::schema::view::{Hop, format_path};
use crate::side::{Side, Unit};
use crate::{Class, Finding, RustChange, RustImpact};

/// The maximum number of paths at which a type that many fields share is compared.
const MAX_VISITS: usize = 64;

/// A difference in the Rust types, and the schema path where it occurs.
struct Note<'a> {
    schema: &'a str,
    path: String,
    change: RustChange,
    new: Entry<'a>,
    /// The unit and index of the old type, if the difference may be caused at another use of that type.
    renamed: Option<(usize, usize)>,
}

/// Adds to `findings` what happens to the generated types.
pub(crate) fn annotate(
    sides: [&Side; 2],
    contracts: &[Contract<'_>],
    findings: &mut Vec<Finding>,
) -> Result<(), Diagnostic> {
    let [old, new] = sides;
    let changed =
        contracts.iter().flat_map(|it| it.pairs.iter().filter(|pair| it.crosses_versions || !pair.is_shared()));
    let changed = changed.flat_map(|pair| [pair.old, pair.new]).filter_map(|entry| entry?.api.kind.as_ref());
    let families: HashSet<_> = changed.map(family).collect();
    // Settings and lock files can change any type.
    let may_differ = |api: &Api| {
        old.is_project || new.is_project || api.kind.as_ref().is_none_or(|kind| families.contains(&family(kind)))
    };
    let mut comparison = Comparison::of(sides, contracts, may_differ)?;
    // A module has moved, which affects all its types, so compare everything.
    if comparison.notes.iter().any(|note| !may_differ(note.new.api)) {
        comparison = Comparison::of(sides, contracts, |_| true)?;
    }

    let Comparison { notes, uses } = comparison;
    let mut by_path: HashMap<_, Vec<_>> = HashMap::new();
    for (index, finding) in findings.iter().enumerate().filter(|(_, it)| it.class != Class::DocsChanged) {
        by_path.entry((finding.schema.clone(), finding.path.clone())).or_default().push(index);
    }
    for note in notes {
        let places = note.renamed.and_then(|renamed| uses.get(&renamed)).map_or(&[][..], Vec::as_slice);
        let here = by_path.entry((note.schema.to_owned(), note.path.clone())).or_default();
        let mut causes = here.clone();
        if causes.is_empty() {
            causes.extend(nearest_cause(&note, places, findings, new.is_project));
        }
        if causes.is_empty() && new.is_project {
            here.push(findings.len());
            let finding = Finding::new(Class::RustApiChanged, note.schema, &note.path, "the generated Rust differs");
            findings.push(Finding { rust: vec![note.change], ..finding.at(note.new.api.root().place.locate()) });
        } else {
            for index in causes {
                if !findings[index].rust.contains(&note.change) {
                    findings[index].rust.push(note.change.clone());
                }
            }
        }
    }
    Ok(())
}

/// Finds the most likely cause of a difference that has no finding at its own path.
fn nearest_cause(
    note: &Note<'_>,
    other_uses: &[(&str, String)],
    findings: &[Finding],
    is_project: bool,
) -> Option<usize> {
    let all = || findings.iter().enumerate().filter(|(_, it)| it.class != Class::DocsChanged);
    let is_below = |it: &Finding, schema: &str, path: &str| {
        let is_inside = it.path.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
        it.schema == schema && is_inside && it.class != Class::RustApiChanged
    };
    let is_root = note.path.ends_with('$');
    let nearest = all()
        .find(|(_, it)| is_root && it.schema == note.schema && it.class == Class::KindChanged)
        .or_else(|| all().filter(|(_, it)| is_below(it, note.schema, &note.path)).min_by_key(|(_, it)| it.path.len()))
        .or_else(|| all().find(|(_, it)| other_uses.iter().any(|(schema, path)| is_below(it, schema, path))))
        // Without a keelgen.toml, the cause must be some change to the schemas.
        .or_else(|| findings.iter().enumerate().filter(|_| !is_project).min_by_key(|(_, it)| it.schema != note.schema));
    nearest.map(|(index, _)| index)
}

struct Comparison<'a> {
    notes: Vec<Note<'a>>,
    /// Where each old type is used.
    uses: HashMap<(usize, usize), Vec<(&'a str, String)>>,
}

impl<'a> Comparison<'a> {
    /// For a schema that can't differ, only the root is lowered, because it still affects module names.
    fn of(
        [old, new]: [&Side; 2],
        contracts: &'a [Contract<'a>],
        may_differ: impl Fn(&Api) -> bool,
    ) -> Result<Self, Diagnostic> {
        let lower = |unit: &Unit, earlier: Option<&Outline>| {
            let own = unit.lock.as_ref().map(Names::parse).transpose()?;
            // If the new side has no lock file, it inherits the old side's names, as it would when regenerated in
            // place.
            let names = own.or_else(|| earlier.map(|it| it.names.clone())).unwrap_or_default();
            let apis: Vec<_> =
                unit.apis.iter().map(|api| if may_differ(api) { api.clone() } else { emptied(api) }).collect();
            Ok(outline(&apis, &unit.config, names))
        };
        let was: Vec<_> = old.units.iter().map(|unit| lower(unit, None)).collect::<Result<_, Diagnostic>>()?;
        let earlier = |unit: &Unit| was.get(old.units.iter().position(|it| it.config.out == unit.config.out)?);
        let is: Vec<_> = new.units.iter().map(|unit| lower(unit, earlier(unit))).collect::<Result<_, _>>()?;

        let mut comparison = Self { notes: Vec::new(), uses: HashMap::new() };
        for contract in contracts {
            for (old, new) in contract.pairs.iter().filter_map(|pair| Some((pair.old?, pair.new))) {
                comparison.roots(
                    &contract.name,
                    (old, &was[old.position.0]),
                    new.map(|new| (new, &is[new.position.0])),
                );
            }
        }
        Ok(comparison)
    }

    fn roots(&mut self, schema: &'a str, (old, was): (Entry<'a>, &Outline), new: Option<(Entry<'a>, &Outline)>) {
        let Some(old_root) = &was.roots[old.position.1] else { return };
        let mut note = |path: String, impact, message, renamed| {
            let new = new.map_or(old, |(new, _)| new);
            self.notes.push(Note { schema, path, change: RustChange { impact, message }, new, renamed });
        };
        let name = old_root.target.map_or(old_root.name.clone(), |target| path_of(&was.types[target]));
        let Some((new, is, new_root)) = new.and_then(|(new, is)| Some((new, is, is.roots[new.position.1].as_ref()?)))
        else {
            let path = old.api.kind.as_ref().map_or("$", |kind| kind.version());
            return note(path.to_owned(), RustImpact::Breaks, format!("`{name}` was removed"), None);
        };
        if let (Some(old), Some(new)) = (&old.api.kind, &new.api.kind)
            && old.info().namespaced != new.info().namespaced
        {
            note("crd".to_owned(), RustImpact::Breaks, format!("`{name}` has a different `Resource::Scope`"), None);
        }

        let path = |hops: &[Hop]| prefix(new.api) + &format_path(hops);
        let (mut waiting, mut visits) = (VecDeque::from([(Vec::new(), name, old_root, new_root)]), HashMap::new());
        while let Some((mut hops, owner, old_member, new_member)) = waiting.pop_front() {
            let targets = old_member.target.zip(new_member.target).map(|(old, new)| (&was.types[old], &is.types[new]));
            // A renamed type is reported once as a rename, and not again for each field that uses it.
            let renamed_type = targets.map_or(old_member.rust_type.clone(), |(old, new)| {
                replace_last(&old_member.rust_type, &old.name, &new.name)
            });
            if renamed_type != new_member.rust_type {
                let message =
                    format!("`{owner}` changed from `{}` to `{}`", old_member.rust_type, new_member.rust_type);
                note(path(&hops), RustImpact::Breaks, message, None);
            }
            let Some((old_type, new_type)) = targets.filter(|_| old_member.is_in_list == new_member.is_in_list) else {
                continue;
            };
            hops.extend(old_member.is_in_list.iter().map(|is_list| if *is_list { Hop::Items } else { Hop::Values }));
            let identity = old_member.target.map(|target| (old.position.0, target));
            self.uses.entry(identity.unwrap_or_default()).or_default().push((schema, path(&hops)));
            if let Some(message) = renaming(old_type, new_type, is) {
                note(path(&hops), RustImpact::Breaks, message, identity);
            }
            let visits = visits.entry((old_member.target, new_member.target)).or_insert(0);
            *visits += 1;
            // Findings in a recursive schema are only reported at its first level.
            if *visits > if new.api.root().is_plain { 1 } else { MAX_VISITS } {
                continue;
            }
            for key in
                old_type.members.keys().chain(new_type.members.keys().filter(|it| !old_type.members.contains_key(*it)))
            {
                let (before, after) = (old_type.members.get(key), new_type.members.get(key));
                let own_hop = key.clone().map(Hop::Field).filter(|_| !old_type.is_enum);
                let below: Vec<_> = hops.iter().cloned().chain(own_hop).collect();
                if let Some((impact, message)) = member_change(old_type, before, after) {
                    note(path(&below), impact, message, identity);
                }
                if let (Some(before), Some(after), false) = (before, after, old_type.is_enum) {
                    let below = below.into_iter().chain(key.is_none().then_some(Hop::Values)).collect();
                    waiting.push_back((below, format!("{}.{}", path_of(old_type), before.name), before, after));
                }
            }
        }
    }
}

/// The same kind, with no fields of its own.
fn emptied(api: &Api) -> Api {
    let mut schema = Schema::default();
    let root = schema.push(Node { json_type: JsonType::Object, is_resource: true, ..Node::default() });
    let (definitions, added) = Default::default();
    let written = WrittenSchema::Text(String::new());
    Api { name: api.name.clone(), kind: api.kind.clone(), schema, root, definitions, written, added, standard: None }
}

fn path_of(ty: &Type) -> String {
    format!("{}::{}", ty.module, ty.name)
}

fn replace_last(text: &str, old: &str, new: &str) -> String {
    text.rsplit_once(old).map_or_else(|| text.to_owned(), |(before, after)| format!("{before}{new}{after}"))
}

fn renaming(old: &Type, new: &Type, after: &Outline) -> Option<String> {
    let (was, is) = (path_of(old), path_of(new));
    let has_old_name = |ty: &Type| ty.module == old.module && (ty.name == old.name || ty.aliases.contains(&old.name));
    if has_old_name(new) {
        let other_module = old.declared_in.as_ref().filter(|_| new.declared_in.is_none())?;
        Some(format!("`{was}` is no longer shared with `{other_module}`, and is now a separate type"))
    } else if after.types.iter().any(has_old_name) {
        Some(format!("`{was}` splits in two: here the type is now `{is}`"))
    } else {
        Some(format!("`{was}` is renamed to `{is}`"))
    }
}

fn member_change(owner: &Type, old: Option<&Member>, new: Option<&Member>) -> Option<(RustImpact, String)> {
    let (name, what) = (path_of(owner), if owner.is_enum { "variant" } else { "field" });
    Some(match (old, new) {
        (Some(old), Some(new)) if old.name != new.name => {
            (RustImpact::Breaks, format!("the {what} `{}` of `{name}` is renamed to `{}`", old.name, new.name))
        }
        (Some(old), None) => (RustImpact::Breaks, format!("`{name}` loses the {what} `{}`", old.name)),
        (None, Some(new)) if new.is_optional => {
            (RustImpact::Literals, format!("`{name}` gains the {what} `{}`", new.name))
        }
        (None, Some(new)) => (RustImpact::Breaks, format!("`{name}` gains the required field `{}`", new.name)),
        _ => return None,
    })
}
