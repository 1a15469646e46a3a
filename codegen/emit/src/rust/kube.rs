//! What the feature `kube` adds: kinds as kube-rs resources with their CRDs, and conversions for k8s-openapi.

use keelgen_model::Kind;
use proc_macro2::TokenStream;
use quote::quote;
use serde_json::Value;

use super::crds::crd_file_name;
use crate::ir::{Module, Struct, TypeDef, ident};
use crate::shared::types;

const META: &str = "apimachinery::pkg::apis::meta::v1";
const CORE: &str = "api::core::v1";

/// Kubernetes types that CRDs embed: the module, the name, the fields that a struct must have to match, and the other
/// fields that it may have. `*` allows any other field.
const WELL_KNOWN: &[(&str, &str, &str, &str)] = &[
    (META, "Condition", "lastTransitionTime message reason status type", "observedGeneration"),
    (META, "LabelSelector", "matchExpressions matchLabels", ""),
    (META, "LabelSelectorRequirement", "key operator values", ""),
    (META, "OwnerReference", "apiVersion blockOwnerDeletion controller kind name uid", ""),
    (CORE, "Affinity", "nodeAffinity podAffinity podAntiAffinity", ""),
    (CORE, "ConfigMapKeySelector", "key name optional", ""),
    (CORE, "Container", "image livenessProbe name terminationMessagePath volumeMounts", "*"),
    (CORE, "ContainerPort", "containerPort hostIP hostPort name protocol", ""),
    (CORE, "EnvFromSource", "configMapRef prefix secretRef", ""),
    (CORE, "EnvVar", "name value valueFrom", ""),
    (CORE, "ObjectReference", "apiVersion fieldPath kind name namespace resourceVersion uid", ""),
    (CORE, "PersistentVolumeClaimSpec", "accessModes resources storageClassName volumeMode volumeName", "*"),
    (CORE, "PodSecurityContext", "fsGroup runAsUser supplementalGroups", "*"),
    (CORE, "PodSpec", "containers dnsPolicy restartPolicy volumes", "*"),
    (CORE, "Probe", "exec httpGet periodSeconds tcpSocket", "*"),
    (CORE, "ResourceRequirements", "limits requests", "claims"),
    (CORE, "SecretKeySelector", "key name optional", ""),
    (CORE, "SecurityContext", "capabilities privileged runAsUser", "*"),
    (CORE, "Taint", "effect key timeAdded value", ""),
    (CORE, "Toleration", "effect key operator tolerationSeconds value", ""),
    (CORE, "TopologySpreadConstraint", "maxSkew topologyKey whenUnsatisfiable", "*"),
    (CORE, "Volume", "configMap emptyDir hostPath name secret", "*"),
    (CORE, "VolumeMount", "mountPath mountPropagation name subPath", "*"),
];

pub(super) fn items(module: &Module<'_>) -> Vec<TokenStream> {
    let (mut items, mut conversions) = (Vec::new(), TokenStream::new());
    for (_, def, body) in module.own_structs() {
        let name = def.ident();
        match body.kind() {
            Some(kind) => items.extend(resource(module, def, body, kind)),
            None => conversions
                .extend(kubernetes_types(body).map(|other| quote!(keelgen_support::convertible!(#name, #other);))),
        }
    }
    items.push(conversions);
    items
}

/// The type of a kind's list, unless the schema has a type of that name.
pub(super) fn list_alias(module: &Module<'_>, def: &TypeDef<'_>) -> Option<TokenStream> {
    let (name, list) = (def.ident(), format!("{}List", def.name));
    let is_taken = module.types.iter().any(|other| other.name == list || other.former_names.contains(&list));
    let (docs, list) = (format!(" The list that the API server returns for [`{name}`]."), ident(&list));
    (!is_taken)
        .then(|| quote!(#[doc = #docs] #[cfg(feature = "kube")] pub type #list = ::kube::core::ObjectList<#name>;))
}

fn kubernetes_types(body: &Struct<'_>) -> impl Iterator<Item = TokenStream> {
    let has_same_fields = |(_, _, needed, possible): &&(&str, &str, &str, &str)| {
        let is_known =
            |name: &str| *possible == "*" || needed.split(' ').chain(possible.split(' ')).any(|it| it == name);
        needed.split(' ').all(|name| body.field(name).is_some())
            && body.fields.iter().all(|field| is_known(&field.wire_name))
    };
    WELL_KNOWN.iter().filter(has_same_fields).map(|(module, name, ..)| {
        let path = module.split("::").chain([*name]).map(ident);
        quote!(k8s_openapi #(::#path)*)
    })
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
    let field = |wire_name, optional| {
        body.field(wire_name).filter(|it| it.optional == optional && !it.ty.nullable && !it.boxed)
    };
    if let Some(field) = field("spec", false) {
        let (spec, ty) = (field.ident(), types::of(module, &field.ty));
        items.push(quote! {
            impl ::kube::core::object::HasSpec for #name {
                type Spec = #ty;
                fn spec(&self) -> &Self::Spec { &self.#spec }
                fn spec_mut(&mut self) -> &mut Self::Spec { &mut self.#spec }
            }
        });
    }
    if let Some(field) = field("status", true) {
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
