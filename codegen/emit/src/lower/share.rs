//! Shares types between the groups of one project, such as `bootstrap.` and `controlplane.cluster.x-k8s.io`.

use std::collections::HashMap;

use keelgen_model::{Kind, Selector};

use crate::ir::{Body, Form, Import, Module, Ty, TypeId};

/// Makes each type that a sibling group has in the same version a re-export of that one.
///
/// Unrelated groups and other versions keep their own types, so that using one module compiles little else.
pub(super) fn import_equal_types<'m>(module: &mut Module<'m>, earlier: &[Module<'m>]) {
    let family = |module: &Module<'m>| {
        let kind = module.apis[0].kind.as_ref()?;
        project(kind).map(|project| (project, kind.version()))
    };
    let mut declared = HashMap::new();
    for sibling in earlier.iter().filter(|it| family(it).is_some() && family(it) == family(module)) {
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

/// What follows the first label of a kind's group. To have only `io` in common makes no project.
pub(crate) fn project(kind: &Kind) -> Option<&str> {
    kind.group().split_once('.').map(|(_, project)| project).filter(|project| project.contains('.'))
}

/// The module and the type that an import stands for.
pub(super) fn original(modules: &[Module<'_>], import: &Import) -> Option<(usize, TypeId)> {
    let module = modules.iter().position(|module| module.path == import.module)?;
    Some((module, TypeId(modules[module].types.iter().position(|def| def.name == import.name)?)))
}

/// Marks the fields that rules files call secret, in the module that declares them.
pub(super) fn mark_secrets(modules: &mut [Module<'_>]) {
    let mut secrets = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        for (id, def) in module.types.iter().enumerate() {
            let selectors =
                def.as_struct().and_then(|body| body.root_of).into_iter().flat_map(|api| &api.added.secrets);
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

/// The last struct on a path, and the position of the field that the path takes there.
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
