//! Shares types between the groups of one project, such as `bootstrap.` and `controlplane.cluster.x-k8s.io`.

use std::collections::{BTreeMap, HashMap};

use keelgen_model::{Kind, Selector};

use crate::ir::{Body, Form, Import, Module, Ty, TypeId};

/// Groups the positions of the modules that may share types, which are those of sibling groups in the same version.
///
/// Unrelated groups and other versions keep their own types, so that using one module compiles little else.
pub(super) fn families(modules: &[Module<'_>]) -> Vec<Vec<usize>> {
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, module) in modules.iter().enumerate() {
        let family = module.apis[0].kind.as_ref().and_then(|kind| Some((project(kind)?, kind.version())));
        families.entry(family.ok_or(index)).or_default().push(index);
    }
    families.into_values().collect()
}

/// Replaces a type with a re-export if an earlier module of its family has an identical type.
pub(super) fn import_equal_types<'m>(module: &mut Module<'m>, earlier: &[Module<'m>]) {
    let mut declared = HashMap::new();
    for sibling in earlier {
        for def in sibling.types.iter().filter(|def| def.import.is_none()) {
            declared.extend(
                def.shape_key.map(|key| (key, Import { module: sibling.path.clone(), name: def.name.clone() })),
            );
        }
    }
    for def in &mut module.types {
        def.import = def.shape_key.and_then(|key| declared.get(&key).cloned());
    }
}

/// A kind's group without its first label. A single remaining label, such as `io`, does not count as a project.
pub(crate) fn project(kind: &Kind) -> Option<&str> {
    kind.group().split_once('.').map(|(_, project)| project).filter(|project| project.contains('.'))
}

/// The module and the type that an import refers to.
pub(super) fn original(modules: &[Module<'_>], import: &Import) -> Option<(usize, TypeId)> {
    let module = modules.iter().position(|module| module.path == import.module)?;
    Some((module, TypeId(modules[module].types.iter().position(|def| def.name == import.name)?)))
}

/// Gives each type the sites of its re-exports too, because its docs are about all of them.
pub(super) fn collect_sites(modules: &mut [Module<'_>]) {
    for index in 0..modules.len() {
        let (earlier, rest) = modules.split_at_mut(index);
        for def in &rest[0].types {
            if let Some((module, id)) = def.import.as_ref().and_then(|import| original(earlier, import)) {
                earlier[module].types[id.0].sites.extend(def.sites.iter().cloned());
            }
        }
    }
}

/// Marks the secret fields of rules files, in the module that declares each struct.
pub(super) fn mark_secrets(modules: &mut [Module<'_>]) {
    let mut secrets = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        for (id, def) in module.types.iter().enumerate() {
            let selectors = def.root_of().into_iter().flat_map(|api| &api.added.secrets);
            for (holder, field) in selectors.filter_map(|selector| last_field(module, TypeId(id), selector)) {
                let import = module.get(holder).import.as_ref();
                secrets.push((import.and_then(|import| original(modules, import)).unwrap_or((index, holder)), field));
            }
        }
    }
    for ((module, holder), field) in secrets {
        if let Body::Struct(body) = &mut modules[module].types[holder.0].body {
            body.fields[field].secret = true;
        }
    }
}

/// The last struct on a selector's path, and the index of the selected field in it.
fn last_field(module: &Module<'_>, root: TypeId, selector: &Selector) -> Option<(TypeId, usize)> {
    let (mut holder, mut found) = (Some(root), None);
    for name in selector.0.iter().flatten() {
        let Some((id, body)) = holder.and_then(|id| Some((id, module.get(id).as_struct()?))) else { break };
        let position = body.fields.iter().position(|field| field.wire_name == *name)?;
        found = Some((id, position));
        holder = match body.fields[position].ty.innermost() {
            Ty { form: Form::Named(id), .. } => Some(*id),
            _ => None,
        };
    }
    found
}
