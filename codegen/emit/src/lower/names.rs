//! Names the types of a module: as recorded, else by title, else by the shortest unambiguous part of their path.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use keelgen_model::NodeRef;

use super::members::{self, is_identifier};
use super::share;
use crate::ir::{Body, Form, Module, Ty, TypeId};
use crate::lock::ModuleNames;
use crate::words::{self, camel, claim, fingerprint, is_type_name};

/// Names that generated code uses for something else.
pub(super) const RESERVED: &[&str] = &[
    "Admit",
    "ApplyDefaults",
    "BTreeMap",
    "Box",
    "Clone",
    "Debug",
    "Default",
    "Deserialize",
    "Err",
    "From",
    "IntOrString",
    "Into",
    "None",
    "Nullable",
    "ObjectMeta",
    "Ok",
    "Option",
    "PartialEq",
    "Result",
    "Serialize",
    "Some",
    "String",
    "Validate",
    "Vec",
];

/// Names that are too vague without the parent's name as a prefix.
const VAGUE: &[&str] = &["Item", "Kind", "Spec", "Status", "Type", "Value"];

/// One place where a type is used.
struct Use {
    parent: TypeId,
    wire_name: String,
    /// The words that name a single value of the field.
    words: Vec<String>,
}

/// Which types of a module contain which others.
struct Graph {
    /// The uses of each type, the shallowest first.
    uses: Vec<Vec<Use>>,
    /// The types in breadth-first order, so that each comes after the parent through which it was first reached.
    order: Vec<TypeId>,
}

pub(super) fn assign<'m>(
    module: &mut Module<'m>,
    earlier: &[Module<'m>],
    recorded: Option<&ModuleNames>,
) -> ModuleNames {
    let graph = Graph::of(module);
    let mut taken: HashSet<_> = RESERVED.iter().map(|&name| name.to_owned()).collect();
    let recorded_names =
        recorded.map_or_else(|| vec![Vec::new(); module.types.len()], |it| graph.recorded_names(module, it));
    // If one type has split into several, the first of them keeps the name.
    for &id in &graph.order {
        module.types[id.0].name = claim(&mut taken, recorded_names[id.0].clone()).unwrap_or_default();
    }
    for &id in &graph.order {
        for name in &recorded_names[id.0] {
            if taken.insert(name.clone()) {
                module.types[id.0].former_names.push(name.clone());
            }
        }
    }
    for alias in &mut module.aliases {
        let given = given_name(alias.ty.node).unwrap_or_default();
        alias.name = claim(&mut taken, [given.clone(), format!("{given}Value")])
            .unwrap_or_else(|| given + &camel(&[fingerprint(&format!("{:?}", alias.ty.node.id()))]));
    }
    let mut unnamed: Vec<_> = graph
        .order
        .iter()
        .filter(|id| module.get(**id).name.is_empty())
        .map(|&id| graph.candidate(module, id))
        .collect();
    for rank in [Rank::Kind, Rank::Given, Rank::Derived] {
        let (now, later) = unnamed.into_iter().partition(|candidate| candidate.rank == rank);
        unnamed = later;
        for (id, name) in resolve_collisions(now, &mut taken) {
            module.types[id.0].name = name;
        }
    }

    let mut record = ModuleNames { path: module.path.join("::"), types: BTreeMap::new() };
    for &id in &graph.order {
        let former = recorded.and_then(|it| it.types.get(recorded_names[id.0].first()?));
        let mut names = members::assign(&mut module.types[id.0].body, former);
        copy_member_names(module, id, earlier);
        names.at = BTreeSet::from_iter(graph.places(module, id, |parent| vec![module.get(parent).name.clone()]));
        names.aliases.clone_from(&module.get(id).former_names);
        record.types.insert(module.get(id).name.clone(), names);
    }
    record
}

/// Gives an imported type's members the same names as in the module that declares it.
pub(super) fn copy_member_names<'m>(module: &mut Module<'m>, id: TypeId, earlier: &[Module<'m>]) {
    let Some((owner, original)) = module.get(id).import.as_ref().and_then(|it| share::original(earlier, it)) else {
        return;
    };
    match (&mut module.types[id.0].body, &earlier[owner].get(original).body) {
        (Body::Struct(ours), Body::Struct(theirs)) => {
            for (ours, theirs) in ours.fields.iter_mut().zip(&theirs.fields) {
                ours.name.clone_from(&theirs.name);
            }
            for (ours, theirs) in ours.extra.iter_mut().zip(&theirs.extra) {
                ours.name.clone_from(&theirs.name);
            }
        }
        (Body::Enum(ours), Body::Enum(theirs)) => {
            for (ours, theirs) in ours.iter_mut().zip(theirs) {
                ours.name.clone_from(&theirs.name);
            }
        }
        _ => {}
    }
}

/// The name that a schema's author gave: a definition's key, or a title that is short enough to be meant as one.
fn given_name(node: NodeRef<'_>) -> Option<String> {
    const MOST_WORDS: usize = 5;
    let title = node.title.as_ref().filter(|title| !title.is_empty() && title.split_whitespace().count() <= MOST_WORDS);
    let key = node.definition.as_ref().map(|definition| &definition.name);
    let is_file = node.definition.as_ref().is_some_and(|definition| definition.is_file);
    // Generated schemas often have qualified keys, such as `io.k8s.api.core.v1.Pod`.
    let last_label = |key: &'_ String| key.rsplit('.').next().filter(|it| is_type_name(it)).unwrap_or(key).to_owned();
    let text = if is_file { title.or(key).cloned() } else { key.map(last_label).or(title.cloned()) }?;
    Some(if is_type_name(&text) { text } else { camel(&words::words(&text)) })
}

impl Graph {
    fn of(module: &Module<'_>) -> Self {
        let ids = || (0..module.types.len()).map(TypeId);
        let mut graph = Self { uses: ids().map(|_| Vec::new()).collect(), order: Vec::new() };
        let mut roots: Vec<_> = ids().filter(|&id| module.get(id).node.definition.is_some()).collect();
        roots.sort_by_key(|&id| module.get(id).node.definition.as_ref().map(|it| (!it.is_file, &it.name)));
        let mut seen: HashSet<_> = roots.iter().copied().collect();
        let mut queue = VecDeque::from(roots);
        // A type that is only reachable through an alias is also a root. Parents have higher ids than their children.
        let mut rest = ids().rev();
        while let Some(parent) = queue.pop_front().or_else(|| rest.find(|id| !seen.contains(id))) {
            seen.insert(parent);
            graph.order.push(parent);
            let Some(body) = module.get(parent).as_struct() else { continue };
            let others = body.extra.iter().flat_map(|extra| &extra.values).map(|values| ("value", values));
            for (wire_name, ty) in body.fields.iter().map(|field| (field.wire_name.as_str(), &field.ty)).chain(others) {
                if let Form::Named(id) = ty.innermost().form {
                    graph.uses[id.0].push(Use {
                        parent,
                        wire_name: wire_name.to_owned(),
                        words: value_words(wire_name, ty),
                    });
                    if seen.insert(id) {
                        queue.push_back(id);
                    }
                }
            }
        }
        graph
    }

    /// The keys of a type in the lock file: each field that holds it, or its own name if it is a root.
    fn places(&self, module: &Module<'_>, id: TypeId, names_of: impl Fn(TypeId) -> Vec<String>) -> Vec<String> {
        if let Some(definition) = &module.get(id).node.definition {
            return vec![format!("{}{}", if definition.is_file { "" } else { "#" }, definition.name)];
        }
        let uses = self.uses[id.0].iter();
        uses.flat_map(|at| names_of(at.parent).into_iter().map(move |parent| format!("{parent}.{}", at.wire_name)))
            .collect()
    }

    /// For each type, the names that the lock file has for the places where it is now used.
    fn recorded_names(&self, module: &Module<'_>, recorded: &ModuleNames) -> Vec<Vec<String>> {
        let types = recorded.types.iter().filter(|(name, _)| is_identifier(name));
        let by_place: HashMap<_, _> =
            types.flat_map(|(name, it)| it.at.iter().map(move |place| (place, (name, &it.aliases)))).collect();
        let mut recorded_names: Vec<Vec<String>> = vec![Vec::new(); module.types.len()];
        // The second pass finds the uses in parents that come later in the order.
        for &id in self.order.iter().chain(&self.order) {
            for place in self.places(module, id, |parent| recorded_names[parent.0].clone()) {
                let names =
                    by_place.get(&place).into_iter().flat_map(|(name, aliases)| [*name].into_iter().chain(*aliases));
                for name in names.filter(|name| is_identifier(name)) {
                    if !recorded_names[id.0].contains(name) {
                        recorded_names[id.0].push(name.clone());
                    }
                }
            }
        }
        recorded_names
    }

    fn candidate(&self, module: &Module<'_>, id: TypeId) -> Candidate {
        let (def, uses) = (module.get(id), &self.uses[id.0]);
        let is_kind = |id| module.get(id).kind().is_some();
        let own_name =
            |id| module.get(id).kind().map(|kind| kind_name(&kind.name)).or_else(|| given_name(module.get(id).node));
        let mut ancestors = Vec::new();
        let mut at = uses.first().filter(|_| def.node.definition.is_none());
        while let Some(Use { parent, .. }) = at {
            at = self.uses[parent.0]
                .first()
                .filter(|_| module.get(*parent).node.definition.is_none() && ancestors.len() < self.order.len());
            ancestors.push(at.map(|at| camel(&at.words)).or_else(|| own_name(*parent)).unwrap_or_default());
        }
        // Nearly every path contains `Spec`, so it does not help to distinguish types.
        ancestors.retain(|name| name != "Spec" && !name.is_empty());
        let path = format!(
            "{ancestors:?}{:?}{:?}",
            uses.first().map(|at| &at.wire_name),
            def.node.definition.as_ref().map(|it| &it.name)
        );
        let below_kind =
            uses.iter().find(|at| is_kind(at.parent) && matches!(at.wire_name.as_str(), "spec" | "status"));
        let (rank, name) = match (def.import.as_ref().map(|it| it.name.clone()).or_else(|| own_name(id)), below_kind) {
            (Some(name), _) => (if is_kind(id) { Rank::Kind } else { Rank::Given }, name),
            (None, Some(at)) => (Rank::Given, own_name(at.parent).unwrap_or_default() + &camel(&at.words)),
            (None, None) => (Rank::Derived, common_name(uses)),
        };
        Candidate { id, rank, name, ancestors: ancestors.into(), path }
    }
}

fn kind_name(kind: &str) -> String {
    let name = if is_type_name(kind) { kind.to_owned() } else { camel(&words::words(kind)) };
    if RESERVED.contains(&name.as_str()) { name + "Kind" } else { name }
}

/// The words that name a single value of a field, such as `file` for the list `files`.
fn value_words(wire_name: &str, ty: &Ty<'_>) -> Vec<String> {
    let mut words = words::words(wire_name);
    if matches!(ty.form, Form::List(_) | Form::Map(_)) {
        if words.len() > 1 && words.last().is_some_and(|last| last == "list") {
            words.pop();
        }
        if let Some(last) = words.last_mut() {
            *last = words::singular(last);
        }
    }
    words
}

/// The suffix that all uses share (`livenessProbe` and `startupProbe` give `Probe`), or else the most common name.
fn common_name(uses: &[Use]) -> String {
    const TOO_BARE: &[&str] = &["config", "from", "option", "options", "ref", "settings", "spec"];
    let Some(first) = uses.first() else { return "Item".to_owned() };
    let mut endings = (0..first.words.len()).map(|start| &first.words[start..]);
    let is_telling =
        |ending: &&[String]| ending.len() > 1 || (ending[0].len() > 2 && !TOO_BARE.contains(&ending[0].as_str()));
    let common = endings.find(|ending| uses.iter().all(|at| at.words.ends_with(ending))).filter(is_telling);
    let mut counts = HashMap::new();
    for at in uses {
        *counts.entry(&at.words).or_insert(0) += 1;
    }
    let commonest = uses.iter().rev().max_by_key(|at| counts[&at.words]).unwrap_or(first);
    camel(common.unwrap_or(&commonest.words))
}

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Kind,
    Given,
    Derived,
}

/// A type with its preferred name, and the ancestors' names that can be prefixed to it.
struct Candidate {
    id: TypeId,
    rank: Rank,
    name: String,
    ancestors: VecDeque<String>,
    path: String,
}

/// Prefixes each colliding name with the nearest ancestor that differs, until all names are unique. A type that is
/// less deeply nested than all others of the same name keeps that name.
fn resolve_collisions(mut candidates: Vec<Candidate>, taken: &mut HashSet<String>) -> Vec<(TypeId, String)> {
    let mut settled = Vec::new();
    while !candidates.is_empty() {
        let mut rivals: BTreeMap<String, Vec<Candidate>> = BTreeMap::new();
        for candidate in candidates.drain(..) {
            rivals.entry(candidate.name.clone()).or_default().push(candidate);
        }
        for (name, group) in rivals {
            let is_vague = group[0].rank == Rank::Derived && VAGUE.contains(&name.as_str());
            let alike =
                |depth: &usize| group.iter().all(|it| it.ancestors.get(*depth) == group[0].ancestors.get(*depth));
            let depth = (0..group.iter().map(|it| it.ancestors.len()).max().unwrap_or(0))
                .find(|depth| !alike(depth))
                .unwrap_or(0);
            let least_depth = group.iter().map(|it| it.ancestors.len()).min();
            let has_one_shallowest = group.iter().filter(|it| Some(it.ancestors.len()) == least_depth).count() == 1;
            for mut candidate in group {
                let is_shallowest = has_one_shallowest && Some(candidate.ancestors.len()) == least_depth;
                candidate.ancestors.drain(..depth.min(candidate.ancestors.len()));
                let may_keep = (is_shallowest && !is_vague) || candidate.ancestors.is_empty();
                if may_keep && taken.insert(name.clone()) {
                    settled.push((candidate.id, candidate.name));
                    continue;
                }
                candidate.name = match candidate.ancestors.pop_front() {
                    Some(ancestor) => prefixed(&ancestor, &name),
                    None if !name.ends_with("Type") => format!("{name}Type"),
                    None => {
                        name.clone() + &camel(&[fingerprint(&format!("{name}{}{:?}", candidate.path, candidate.id))])
                    }
                };
                candidates.push(candidate);
            }
        }
    }
    settled
}

/// Joins two names without repeating their overlap: `VolumeClaim` and `ClaimSpec` give `VolumeClaimSpec`.
fn prefixed(ancestor: &str, name: &str) -> String {
    let is_word_start = |at: &usize| name[*at..].starts_with(|it: char| it.is_ascii_uppercase());
    let overlap =
        (1..name.len()).rev().filter(is_word_start).find(|&end| ancestor.ends_with(&name[..end])).unwrap_or(0);
    if ancestor.ends_with(name) && ancestor != name {
        format!("{ancestor}Item")
    } else {
        format!("{ancestor}{}", &name[overlap..])
    }
}
