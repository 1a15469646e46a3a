//! What the settings of keelgen.toml mean for messages.

use keelgen_model::proto::Protos;
use keelgen_support::document::Diagnostic;

use crate::config::Crate;
use crate::ir::Snippet;
use crate::messages::names;

/// A warning for each setting that has no effect on some or all of the crate's schemas.
pub(crate) fn without_effect(config: &Crate, has_protos: bool, has_kinds: bool) -> Vec<Diagnostic> {
    let (for_messages, for_kinds) = ("does not apply to protobuf messages", "has no effect, as there is no CRD");
    let settings = [
        ("all-optional", config.all_optional && has_protos, for_messages),
        ("features", !config.features.is_empty() && !has_kinds, for_kinds),
        ("kubernetes-types", config.kubernetes_types && !has_kinds, for_kinds),
        ("include", !config.include.is_empty() && !has_protos, "has no effect, as there is no .proto file"),
        ("messages", !config.messages.is_empty() && !has_protos, "has no effect, as there is no .proto file"),
        ("k8s-openapi-version", config.k8s_openapi_version.is_some() && !has_kinds, for_kinds),
        ("kube-version", config.kube_version.is_some() && !has_kinds, for_kinds),
    ];
    let unused = settings.into_iter().filter(|(_, is_unused, _)| *is_unused);
    unused.map(|(name, _, why)| config.warning_at(name, format!("`{name}` {why}"))).collect()
}

/// The Rust path of each message, oneof and enum. A setting refers to a type by a suffix of its path.
pub(crate) fn type_paths(protos: &Protos) -> Vec<String> {
    let messages = || protos.pool.all_messages().filter(|it| !it.is_map_entry());
    let oneofs = messages().flat_map(|it| it.oneofs().filter(|it| !it.is_synthetic()).collect::<Vec<_>>());
    let names = messages().map(|it| it.full_name().to_owned());
    let names = names.chain(protos.pool.all_enums().map(|it| it.full_name().to_owned()));
    let paths = names.filter(|name| !names::is_well_known(name)).map(|name| names::type_path(&name));
    paths.chain(oneofs.map(|oneof| names::oneof_path(&oneof))).map(|path| format!("::{}", path.join("::"))).collect()
}

/// The derives that the settings give the type at `path`. Lowering has already rejected invalid ones.
pub(super) fn derives(config: &Crate, path: &[String]) -> Vec<Snippet> {
    let path = format!("::{}", path.join("::"));
    let own = config.derive.iter().filter(|(target, _)| path.ends_with(&format!("::{target}"))).flat_map(|(_, it)| it);
    config
        .derives
        .iter()
        .chain(own)
        .filter_map(|derive| syn::parse_str::<syn::Path>(derive).ok())
        .map(Snippet::of)
        .collect()
}
