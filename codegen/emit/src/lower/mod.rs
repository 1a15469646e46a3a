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

use keelgen_model::Api;
use keelgen_support::document::Diagnostic;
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
    let mut modules = modules::arrange(settings::pick(apis, config, diagnostics), &recorded);
    let mut keys = key::Keys::default();
    for index in 0..modules.len() {
        let (earlier, rest) = modules.split_at_mut(index);
        let module = &mut rest[0];
        let recorded = recorded.get(&module.subject);
        let separates_kubernetes_types = types::lower(module, config, recorded, &mut keys, diagnostics);
        share::import_equal_types(module, earlier);
        let types = names::assign(module, earlier, recorded, config);
        let names = ModuleNames { path: module.path.join("::"), separates_kubernetes_types, types };
        lock.modules.insert(module.subject.clone(), names);
    }
    share::mark_secrets(&mut modules);
    share::collect_sites(&mut modules);
    settings::apply(&mut modules, protobuf_types, config, diagnostics);
    replace::hide_inner_types(&mut modules);
    modules
}
