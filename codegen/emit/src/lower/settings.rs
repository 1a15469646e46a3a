//! Applies a crate's settings. A setting that matches nothing is an error, so that outdated settings get noticed.

use std::collections::HashSet;

use keelgen_model::Api;
use keelgen_support::document::Diagnostic;
use keelgen_support::suggest::did_you_mean;

use super::{replace, share};
use crate::config::Crate;
use crate::ir::{Body, Module, Snippet, TypeId};
use crate::kubernetes::K8S_OPENAPI;
use crate::words::{RESERVED_TYPE_NAMES, is_type_name};

/// The schemas that the settings `kinds` and `versions` select.
pub(super) fn pick<'m>(apis: &'m [Api], config: &Crate, diagnostics: &mut Vec<Diagnostic>) -> Vec<&'m Api> {
    let kinds = || apis.iter().filter_map(|api| api.kind.as_ref());
    for name in config.kinds.iter().filter(|name| !kinds().any(|kind| kind.name == **name)) {
        diagnostics.push(unmatched(config, "kinds", name, kinds().map(|kind| kind.name.as_str())));
    }
    for name in
        config.versions.iter().filter(|name| !kinds().any(|kind| kind.version() == *name || kind.api_version == **name))
    {
        diagnostics.push(unmatched(config, "versions", name, kinds().map(|kind| kind.version())));
    }
    let allows =
        |list: &[String], names: [&str; 2]| list.is_empty() || list.iter().any(|it| names.contains(&it.as_str()));
    let is_picked = |api: &&Api| {
        api.kind.as_ref().is_none_or(|kind| {
            allows(&config.kinds, [&kind.name; 2]) && allows(&config.versions, [kind.version(), &kind.api_version])
        })
    };
    apis.iter().filter(is_picked).collect()
}

/// Renames and replaces types, and adds derives. Settings name a type as the lock file does, before any renaming.
pub(super) fn apply(
    modules: &mut [Module<'_>],
    protobuf_types: &[String],
    config: &Crate,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let imports: Vec<Vec<_>> = modules
        .iter()
        .map(|module| module.types.iter().map(|def| share::original(modules, def.import.as_ref()?)).collect())
        .collect();
    let mut all = Vec::new();
    for (at, module) in modules.iter().enumerate() {
        for (id, def) in module.types.iter().enumerate() {
            all.push((at, id, format!("::{}::{}", module.path.join("::"), def.name)));
        }
    }
    let mut settings = Settings { config, diagnostics, all, protobuf_types };
    let declared =
        |(module, id): (usize, usize)| imports[module][id].map_or((module, id), |(module, id)| (module, id.0));

    for (target, replacement) in &config.replace {
        let Some(parsed) = settings.parse::<syn::Type>("replace", replacement) else { continue };
        let places = settings.find("replace", target);
        if let Err(why) = check_replacement(modules, &places, &parsed) {
            settings.refuse(target, format!("can't replace `{target}`: {why}"));
        }
        for (module, id) in places.into_iter().map(declared) {
            modules[module].types[id].replacement = Some(parsed.clone());
        }
    }
    if config.kubernetes_types && config.k8s_openapi() != K8S_OPENAPI {
        let message = format!("`kubernetes-types` needs k8s-openapi {K8S_OPENAPI}, whose fields keelgen knows");
        settings.refuse("kubernetes-types", message);
    } else if config.kubernetes_types {
        for module in modules.iter_mut() {
            replace::use_kubernetes_types(module);
        }
    }
    let everywhere: Vec<_> =
        config.derives.iter().filter_map(|it| settings.parse::<syn::Path>("derives", it)).collect();
    for def in modules.iter_mut().flat_map(|module| &mut module.types) {
        def.derives.clone_from(&everywhere);
    }
    for (target, derives) in &config.derive {
        let parsed: Vec<_> = derives.iter().filter_map(|it| settings.parse::<syn::Path>("derive", it)).collect();
        let targets: HashSet<_> = settings.find("derive", target).into_iter().map(declared).collect();
        for (module, id) in targets {
            modules[module].types[id].derives.extend(parsed.clone());
        }
    }
    for (target, name) in &config.rename {
        let (type_name, member) =
            target.split_once('.').map_or((target.as_str(), None), |(it, member)| (it, Some(member)));
        for place in settings.find("rename", type_name) {
            let (module, id) = if member.is_some() { declared(place) } else { place };
            let outcome = match member {
                Some(member) => rename_member(&mut modules[module].types[id].body, member, name),
                None => rename_type(&mut modules[module], id, name),
            };
            if let Err(why) = outcome {
                settings.refuse(target, format!("can't rename `{target}` to `{name}`: {why}"));
            }
        }
    }
    follow_originals(modules, &imports);
}

/// `places` are the types that one key of `replace` matches.
fn check_replacement(modules: &[Module<'_>], places: &[(usize, usize)], replacement: &Snippet) -> Result<(), String> {
    let path =
        |module: usize, id: usize| format!("{}::{}", modules[module].path.join("::"), modules[module].types[id].name);
    for &(module, id) in places {
        let (def, (first_module, first)) = (&modules[module].types[id], places[0]);
        if def.root_of().is_some() {
            return Err("it is the type of a whole document".to_owned());
        }
        if !replace::have_same_form([&modules[first_module], &modules[module]], [TypeId(first), TypeId(id)]) {
            let (one, other) = (path(first_module, first), path(module, id));
            return Err(format!(
                "it matches both `{one}` and `{other}`, whose fields differ; use one of those as the key"
            ));
        }
        if let Some(field) = replace::field_unknown_to(def, replacement) {
            return Err(format!("k8s-openapi's `{}` would lose its field `{field}`", replacement.name()));
        }
    }
    Ok(())
}

fn rename_type(module: &mut Module<'_>, id: usize, name: &str) -> Result<(), &'static str> {
    let others = module
        .types
        .iter()
        .enumerate()
        .filter(|(other, _)| *other != id)
        .flat_map(|(_, def)| def.aliases.iter().chain([&def.name]));
    if !is_type_name(name) {
        Err("that is not a valid type name")
    } else if RESERVED_TYPE_NAMES.contains(&name)
        || others.chain(module.aliases.iter().map(|alias| &alias.name)).any(|it| it == name)
    {
        Err("that name is taken")
    } else {
        module.types[id].aliases.retain(|former| former != name);
        name.clone_into(&mut module.types[id].name);
        Ok(())
    }
}

fn rename_member(body: &mut Body<'_>, wire_name: &str, name: &str) -> Result<(), &'static str> {
    let mut members = body.members();
    if !super::members::is_identifier(name) || members.iter().any(|(wire, taken)| *wire != wire_name && *taken == name)
    {
        return Err("that name is taken, or is not a valid identifier");
    }
    let (_, member) = members
        .iter_mut()
        .find(|(wire, _)| *wire == wire_name)
        .ok_or("it matches nothing; use the name that it has in documents")?;
    name.clone_into(member);
    Ok(())
}

/// Copies renames and replacements from each original type to its re-exports.
fn follow_originals(modules: &mut [Module<'_>], imports: &[Vec<Option<(usize, TypeId)>>]) {
    for (index, originals) in imports.iter().enumerate() {
        let (earlier, rest) = modules.split_at_mut(index);
        for (id, &(module, original)) in originals.iter().enumerate().filter_map(|(id, it)| Some((id, it.as_ref()?))) {
            let (def, original) = (&mut rest[0].types[id], earlier[module].get(original));
            def.replacement.clone_from(&original.replacement);
            if let Some(import) = &mut def.import {
                import.name.clone_from(&original.name);
            }
            super::names::copy_member_names(&mut rest[0], TypeId(id), earlier);
        }
    }
}

struct Settings<'a> {
    config: &'a Crate,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Each type's module, position and path.
    all: Vec<(usize, usize, String)>,
    protobuf_types: &'a [String],
}

impl Settings<'_> {
    /// The types whose path ends in `target`, such as `File` or `v1beta1::File`.
    fn find(&mut self, setting: &str, target: &str) -> Vec<(usize, usize)> {
        let ending = format!("::{target}");
        let found: Vec<_> =
            self.all.iter().filter(|(.., path)| path.ends_with(&ending)).map(|&(module, id, _)| (module, id)).collect();
        let is_protobuf = self.protobuf_types.iter().any(|path| path.ends_with(&ending));
        if is_protobuf && setting != "derive" {
            let message = format!("`{setting}` does not apply to the protobuf type `{target}`, which prost generates");
            self.diagnostics.push(self.config.warning_at(target, message));
        } else if found.is_empty() && !is_protobuf {
            let paths = self.all.iter().map(|(.., path)| path).chain(self.protobuf_types);
            let known = paths.filter_map(|path| path.rsplit("::").next());
            self.diagnostics.push(unmatched(self.config, setting, target, known));
        }
        found
    }

    fn parse<T: syn::parse::Parse + quote::ToTokens>(&mut self, setting: &str, text: &str) -> Option<Snippet> {
        let Ok(parsed) = syn::parse_str::<T>(text) else {
            self.refuse(text, format!("`{text}` in `{setting}` is not a valid Rust path"));
            return None;
        };
        Some(Snippet::of(parsed))
    }

    fn refuse(&mut self, written: &str, message: String) {
        self.diagnostics.push(self.config.error_at(written, message));
    }
}

fn unmatched<'a>(config: &Crate, setting: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    config.error_at(name, format!("`{name}` in `{setting}` matches nothing{}", did_you_mean(name, known)))
}
