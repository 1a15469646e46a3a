//! What the feature `kube` adds: kinds as kube-rs resources with their CRDs, and conversions for k8s-openapi.

use std::collections::BTreeMap;

use keelgen_model::Kind;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use serde_json::Value;

use super::accessors;
use super::crds::crd_file_name;
use crate::config::Crate;
use crate::ir::{Module, Struct, TypeDef, ident};
use crate::kubernetes::K8S_OPENAPI;
use crate::shared::types;

pub(super) fn items(module: &Module<'_>, config: &Crate) -> Vec<TokenStream> {
    let (mut items, mut conversions) = (Vec::new(), TokenStream::new());
    for (_, def, body) in module.own_structs() {
        match body.kind() {
            Some(kind) => items.extend(resource(module, def, body, kind)),
            None => conversions.extend(conversions_of(def, config.k8s_openapi() == K8S_OPENAPI)),
        }
    }
    items.push(conversions);
    items
}

/// The type of a kind's list, unless the schema has a type of that name.
pub(super) fn list_alias(module: &Module<'_>, def: &TypeDef<'_>, cfg: &TokenStream) -> Option<TokenStream> {
    let (name, list) = (def.ident(), format!("{}List", def.name));
    let is_taken = module.types.iter().any(|other| other.name == list || other.aliases.contains(&list))
        || module.aliases.iter().any(|alias| alias.name == list);
    let (docs, list) = (format!(" The list that the API server returns for [`{name}`]."), ident(&list));
    (!is_taken).then(|| quote!(#[doc = #docs] #cfg pub type #list = ::kube::core::ObjectList<#name>;))
}

/// Stops the build if k8s-openapi's types would lose fields with the Kubernetes version that the program has picked.
pub(super) fn version_check(module: &Module<'_>) -> Option<TokenStream> {
    let oldest = module.oldest_kubernetes?;
    let is_older = format_ident!("k8s_if_le_1_{}", oldest - 1);
    let message =
        format!("{} has fields of Kubernetes 1.{oldest}: pick that or a later one in k8s-openapi", module.subject);
    Some(quote!(k8s_openapi::#is_older! { compile_error!(#message); }))
}

/// Conversions to and from each Kubernetes type that `def` is a copy of. Of a version of k8s-openapi that keelgen does not
/// know, only the usual types are certain to exist.
fn conversions_of(def: &TypeDef<'_>, is_known_version: bool) -> TokenStream {
    let originals: BTreeMap<_, _> =
        def.sites.iter().filter_map(|site| site.kubernetes).map(|it| (it.name, it)).collect();
    let mut items = TokenStream::new();
    for original in originals.values().filter(|original| is_known_version || original.is_often_embedded) {
        let (ours, theirs) = (def.ident(), original.rust_path());
        let conversions = quote!(keelgen_support::convertible!(#ours, #theirs););
        items.extend(match original.since().map(|minor| format_ident!("k8s_if_ge_1_{minor}")) {
            Some(has_type) => quote!(k8s_openapi::#has_type! { #conversions }),
            None => conversions,
        });
    }
    items
}

fn resource<'m>(module: &Module<'m>, def: &TypeDef<'m>, body: &Struct<'m>, kind: &Kind) -> Vec<TokenStream> {
    let (name, info) = (def.ident(), kind.info());
    let scope = if info.namespaced { quote!(NamespaceResourceScope) } else { quote!(ClusterResourceScope) };
    let mut items = vec![quote!(keelgen_support::kube_resource!(#name, #scope);)];
    if !kind.is_bound {
        let (crd_name, file) =
            (format!("{}.{}", kind.plural, kind.group()), format!("../../crds/{}", crd_file_name(module, kind)));
        let short_names =
            kind.crd["spec"]["names"]["shortNames"].as_array().into_iter().flatten().filter_map(Value::as_str);
        items[0]
            .extend(quote!(keelgen_support::kube_crd!(#name, #crd_name, &[#(#short_names),*], include_str!(#file));));
    }
    if let Some(field) = accessors::readable_spec(module, body) {
        let ty = types::of(module, &field.ty);
        items.push(quote! {
            impl ::kube::core::object::HasSpec for #name {
                type Spec = #ty;
                fn spec(&self) -> &Self::Spec { Self::spec(self) }
                fn spec_mut(&mut self) -> &mut Self::Spec { Self::spec_mut(self) }
            }
        });
    }
    if let Some(field) = body.field("status").filter(|it| it.optional && !it.ty.nullable && !it.boxed) {
        let (status, ty) = (field.ident(), types::of(module, &field.ty));
        items.push(quote! {
            impl ::kube::core::object::HasStatus for #name {
                type Status = #ty;
                fn status(&self) -> Option<&Self::Status> { self.#status.as_ref() }
                fn status_mut(&mut self) -> &mut Option<Self::Status> { &mut self.#status }
            }
        });
    }
    items
}
