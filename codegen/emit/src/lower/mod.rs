//! Decides modules, types, sharing and names. Emitting the result needs no further decisions and can't fail.

mod aliases;
mod collisions;
mod hints;
mod key;
mod members;
mod modules;
mod names;
mod proposal;
mod recorded;
mod replace;
mod settings;
mod share;
mod sites;
mod types;
mod unions;

use std::collections::BTreeMap;

use keelgen_model::Api;
use keelgen_support::document::Diagnostic;
use keelgen_support::parallel;
pub(crate) use share::project;

use crate::config::Crate;
use crate::ir::Module;
use crate::lock::{Lock, ModuleNames};

/// Lowers `apis`. It reuses the names in `lock`, and updates `lock` to the names that are now in use.
///
/// Settings may also refer to a protobuf type by a suffix of its path in `protobuf_types`.
pub(crate) fn lower<'m>(
    apis: &'m [Api],
    protobuf_types: &[String],
    config: &Crate,
    lock: &mut Lock,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Module<'m>> {
    let recorded = std::mem::take(&mut lock.modules);
    let arranged = modules::arrange(settings::pick(apis, config, diagnostics), &recorded);
    let families = parallel::map(&share::families(&arranged), |members| {
        let family = members.iter().map(|&index| &arranged[index]);
        Vec::from_iter(members.iter().copied().zip(lower_family(family, config, &recorded)))
    });
    let mut modules = Vec::new();
    for Lowered { module, names, diagnostics: found } in
        BTreeMap::from_iter(families.into_iter().flatten()).into_values()
    {
        lock.modules.insert(module.subject.clone(), names);
        diagnostics.extend(found);
        modules.push(module);
    }
    share::mark_secrets(&mut modules);
    share::collect_sites(&mut modules);
    settings::apply(&mut modules, protobuf_types, config, diagnostics);
    replace::hide_inner_types(&mut modules);
    modules
}

struct Lowered<'m> {
    module: Module<'m>,
    names: ModuleNames,
    diagnostics: Vec<Diagnostic>,
}

/// Decides the types and names of modules that may share types. Each can import from those before it.
fn lower_family<'a, 'm: 'a>(
    family: impl Iterator<Item = &'a Module<'m>>,
    config: &Crate,
    recorded: &BTreeMap<String, ModuleNames>,
) -> impl Iterator<Item = Lowered<'m>> {
    let (mut earlier, mut results, mut keys) = (Vec::new(), Vec::new(), key::Keys::default());
    for Module { path, subject, apis, .. } in family {
        let mut module =
            Module { path: path.clone(), subject: subject.clone(), apis: apis.clone(), ..Module::default() };
        let (recorded, mut diagnostics) = (recorded.get(subject), Vec::new());
        let separates_kubernetes_types = types::lower(&mut module, config, recorded, &mut keys, &mut diagnostics);
        share::import_equal_types(&mut module, &earlier);
        let types = names::assign(&mut module, &earlier, recorded, config);
        results.push((ModuleNames { path: path.join("::"), separates_kubernetes_types, types }, diagnostics));
        earlier.push(module);
    }
    earlier.into_iter().zip(results).map(|(module, (names, diagnostics))| Lowered { module, names, diagnostics })
}
