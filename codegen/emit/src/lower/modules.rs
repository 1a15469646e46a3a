//! Puts each schema into a module: `group::version` for a kind, and the file's name for a bare schema.

use std::collections::{BTreeMap, HashMap, HashSet};

use keelgen_model::Api;

use super::members::is_identifier;
use crate::ir::Module;
use crate::lock::ModuleNames;
use crate::words::{claim, fingerprint, is_keyword, snake_case};

/// Names that a generated crate's root uses for something else, as a module, a file or a feature.
const RESERVED: &[&str] = &[
    "apply",
    "bin",
    "core",
    "default",
    "k8s_openapi",
    "keelgen_conversions",
    "keelgen_support",
    "kube",
    "kube_webhook",
    "latest",
    "lib",
    "main",
    "prost",
    "protobuf",
    "protobuf_impls",
    "serde",
    "std",
    "validate",
];

pub(super) fn arrange<'m>(apis: Vec<&'m Api>, recorded: &BTreeMap<String, ModuleNames>) -> Vec<Module<'m>> {
    let mut modules: Vec<Module<'m>> = Vec::new();
    for api in apis {
        let mut subject = api.kind.as_ref().map_or(&api.name, |kind| &kind.api_version).clone();
        match modules.iter_mut().find(|module| module.subject == subject) {
            Some(module) if api.kind.is_some() => module.apis.push(api),
            same_name => {
                if same_name.is_some() {
                    subject = format!("{subject} {}", fingerprint(&api.written.json().to_string()));
                }
                modules.push(Module { subject, apis: vec![api], ..Module::default() });
            }
        }
    }

    let owner =
        |module: &Module<'m>| module.apis[0].kind.as_ref().map_or(module.subject.clone(), |it| it.group().to_owned());
    let mut names = BTreeMap::new();
    let mut taken: HashSet<_> = RESERVED.iter().map(|&name| name.to_owned()).collect();
    for module in &modules {
        let name =
            recorded.get(&module.subject).and_then(|it| it.path.split("::").next()).filter(|it| is_identifier(it));
        if let Some(name) = name
            && !names.contains_key(&owner(module))
            && taken.insert(name.to_owned())
        {
            names.insert(owner(module), name.to_owned());
        }
    }
    let owners: Vec<_> = modules.iter().map(owner).collect();
    let starts = Starts::of(&owners);
    for (module, owner) in modules.iter_mut().zip(&owners) {
        let name = names.entry(owner.clone()).or_insert_with(|| starts.shortest_name(owner, &mut taken));
        let version = module.apis[0].kind.as_ref().map(|kind| module_name(kind.version()));
        module.path = [name.clone()].into_iter().chain(version).collect();
        // Versions such as `v1-a` and `v1.a` would otherwise get the same module name.
        while !taken.insert(format!("::{}", module.feature())) {
            if let Some(last) = module.path.last_mut() {
                *last += &format!("_{}", fingerprint(&module.subject));
            }
        }
    }
    modules
}

/// For each number of leading labels, how many groups start with each name.
struct Starts(Vec<HashMap<String, usize>>);

impl Starts {
    fn of(groups: &[String]) -> Self {
        let groups: HashSet<_> = groups.iter().collect();
        let most_labels = groups.iter().map(|group| group.split('.').count()).max().unwrap_or_default();
        let tally = |labels| {
            let mut counts = HashMap::new();
            for group in &groups {
                *counts.entry(start(group, labels)).or_default() += 1;
            }
            counts
        };
        Self((1..=most_labels).map(tally).collect())
    }

    /// The fewest leading labels of a group that distinguish it from every other group.
    fn shortest_name(&self, group: &str, taken: &mut HashSet<String>) -> String {
        let starts = (1..=group.split('.').count()).map(|labels| start(group, labels)).zip(&self.0);
        let own = starts.filter(|(start, counts)| counts[start] == 1).map(|(start, _)| start);
        let whole = module_name(group);
        let fallbacks = [whole.clone(), format!("{whole}_api"), format!("{whole}_{}", fingerprint(group))];
        claim(taken, own.chain(fallbacks)).unwrap_or(whole)
    }
}

fn start(group: &str, labels: usize) -> String {
    module_name(&group.split('.').take(labels).collect::<Vec<_>>().join("."))
}

/// A module name is also a folder name and a feature name, so it can't be a raw identifier.
fn module_name(text: &str) -> String {
    match snake_case(if text.is_empty() { "core" } else { text }) {
        name if is_keyword(&name) || name.ends_with('_') => format!("{}_api", name.trim_end_matches('_')),
        name if name.starts_with('_') => format!("api{name}"),
        name => name,
    }
}
