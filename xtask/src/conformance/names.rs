//! Checks that the corpus's copies of Kubernetes types are named after them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use keelgen_emit::outline::{Names, Outline, outline};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, find_files};

const LEAST_SHARE: f64 = 0.98;

/// What counts as a copy, stated apart from the generator's own rules: the names that it may have, the fields that it
/// must have, and the others that it may have. `*` allows any.
const COPIES: &[(&str, &str, &str)] = &[
    ("Affinity", "nodeAffinity podAffinity podAntiAffinity", ""),
    ("Condition", "lastTransitionTime message reason status type", "observedGeneration"),
    ("Container", "image livenessProbe name terminationMessagePath volumeMounts", "*"),
    ("ContainerPort", "containerPort hostIP hostPort name protocol", ""),
    ("EnvFromSource", "configMapRef prefix secretRef", ""),
    ("EnvVar", "name value valueFrom", ""),
    ("EnvVarSource", "configMapKeyRef fieldRef resourceFieldRef secretKeyRef", "fileKeyRef"),
    ("LabelSelector", "matchExpressions matchLabels", ""),
    ("LabelSelectorRequirement NodeSelectorRequirement", "key operator values", ""),
    ("ObjectReference", "apiVersion fieldPath kind name namespace resourceVersion uid", ""),
    ("OwnerReference", "apiVersion blockOwnerDeletion controller kind name uid", ""),
    ("PersistentVolumeClaimSpec", "accessModes resources storageClassName volumeMode volumeName", "*"),
    ("PodSecurityContext", "fsGroup runAsUser supplementalGroups", "*"),
    ("PodSpec", "containers dnsPolicy restartPolicy volumes", "*"),
    ("Probe", "exec httpGet periodSeconds tcpSocket", "*"),
    ("ResourceRequirements", "limits requests", "claims"),
    ("SecretKeySelector ConfigMapKeySelector", "key name optional", ""),
    ("SecurityContext", "capabilities privileged runAsUser", "*"),
    ("Taint", "effect key timeAdded value", ""),
    ("Toleration", "effect key operator tolerationSeconds value", ""),
    ("TopologySpreadConstraint", "maxSkew topologyKey whenUnsatisfiable", "*"),
    ("Volume", "configMap emptyDir hostPath name secret", "*"),
    ("VolumeMount", "mountPath mountPropagation name subPath", "*"),
];

/// Generates each CRD by itself, and counts the types.
pub(super) fn check(crds: &Path) -> Result<()> {
    let (mut copies, mut misnamed) = (0, BTreeMap::<_, Vec<_>>::new());
    for crd in find_files(crds, DOCUMENT_EXTENSIONS)? {
        let outline = outline(&super::load(std::slice::from_ref(&crd))?.apis, &Default::default(), Names::default());
        for (index, ty) in outline.types.iter().enumerate() {
            let Some(names) = names_of_original(&outline, index) else { continue };
            copies += 1;
            if !names.split(' ').any(|name| ty.name.contains(name)) {
                misnamed.entry(names).or_default().push(format!("{}::{}", ty.module, ty.name));
            }
        }
    }
    let named = copies - misnamed.values().map(Vec::len).sum::<usize>();
    let summary = format!("{named} of {copies} copies of Kubernetes types have the name of their original");
    ensure!(copies > 0 && named as f64 >= copies as f64 * LEAST_SHARE, "only {summary}: {misnamed:#?}");
    println!("{summary}");
    Ok(())
}

fn names_of_original(outline: &Outline, index: usize) -> Option<&'static str> {
    let members = &outline.types[index].members;
    let fields: Vec<_> = members.keys().flatten().map(String::as_str).collect();
    if fields == ["metadata", "spec"] {
        let spec = members[&Some("spec".to_owned())].target?;
        return (names_of_original(outline, spec) == Some("PodSpec")).then_some("PodTemplateSpec");
    }
    let is_copy = |(_, needed, others): &&(&str, &str, &str)| {
        let is_known = |field: &&str| needed.split(' ').chain(others.split(' ')).any(|it| it == *field || it == "*");
        needed.split(' ').all(|field| fields.contains(&field)) && fields.iter().all(is_known)
    };
    COPIES.iter().find(is_copy).map(|(names, ..)| *names)
}
