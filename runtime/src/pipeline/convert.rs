//! The fifth stage: converts each config to its provider's hub version, and decodes it into generated types.

use std::rc::Rc;

use keelgen_aksnodeconfig::aksnodeconfig::v1::Configuration;
use keelgen_azure::infrastructure::v1beta1 as azure;
use keelgen_boot::{Origin, Problems, Role};
use keelgen_capi::objects as capi;
use keelgen_ck8s::inputs::{BaseUserData, InitControlPlaneInput, JoinWorkerInput};
use keelgen_support::Admit;
use serde_json::{Value, json};

use super::admit::Admitted;
use super::link::Linked;
use super::load::AKS_NODE;
use crate::common::{Config, Manifest, Object, decode};
use crate::providers::aks::Api;
use crate::providers::{ck8s, conversions_for, k0s, kubeadm};

/// The hub version of both kubeadm and k0s. That of Azure is v1beta1, and the other providers have only one version.
const HUB: &str = "v1beta2";

/// The fields of a control plane that get no warning: they affect boot data, or every control plane has them.
const USUAL: [&str; 9] = [
    "version",
    "replicas",
    "k0sConfigSpec",
    "kubeadmConfigSpec",
    "infrastructureTemplate",
    "infrastructureRef",
    "machineTemplate",
    "spec",
    "taints",
];

/// The configs, in generated types.
#[derive(Default)]
pub(super) struct Configs<'a> {
    pub bootstrap: Vec<Linked<'a, Bootstrap>>,
    pub aks: AksObjects,
}

/// A bootstrap config, or a control plane that has one.
pub(super) struct Bootstrap {
    pub config: Rc<dyn Config>,
    /// It is empty unless the object is a control plane.
    pub control_plane: capi::ControlPlaneSpec,
    /// The fields of a control plane that only a management cluster acts on.
    pub managed_fields: Vec<Origin>,
}

#[derive(Default)]
pub(super) struct AksObjects {
    pub control_planes: Vec<Object<(azure::AzureManagedControlPlaneSpec, Api)>>,
    pub pools: Vec<Object<azure::AzureManagedMachinePoolSpec>>,
    pub nodes: Vec<Manifest<Configuration>>,
}

pub(super) fn convert<'a>(admitted: Vec<Linked<'a, Admitted>>, problems: &mut Problems) -> Configs<'a> {
    let mut configs = Configs::default();
    for (object, uses) in admitted {
        let Some(mut hub) = Hub::of(&object, problems) else { continue };
        match object.id.kind.as_str() {
            "AzureManagedControlPlane" => configs.aks.control_planes.extend(hub.managed_control_plane()),
            "AzureManagedMachinePool" => configs.aks.pools.extend(hub.azure_spec(("mode", json!("System")))),
            // It only holds a copy of the endpoint.
            "AzureManagedCluster" => {}
            AKS_NODE => configs.aks.nodes.extend(hub.decode().map(|it| hub.whole(it))),
            _ => configs.bootstrap.extend(hub.bootstrap().map(|bootstrap| (object.with(bootstrap), uses))),
        }
    }
    configs
}

/// One object in its hub version.
struct Hub<'a> {
    source: &'a Object<Admitted>,
    document: Value,
    /// The places below this one know where the user wrote each value.
    root: Origin,
    problems: &'a mut Problems,
}

impl<'a> Hub<'a> {
    fn of(source: &'a Object<Admitted>, problems: &'a mut Problems) -> Option<Self> {
        let (mut document, mut root) = (source.value.stored.clone(), source.origin.clone());
        if let Some(conversions) = conversions_for(&document) {
            match conversions.convert(&document, HUB) {
                Ok(converted) => root = root.converted(converted.map(|object| document = object)),
                Err(report) => {
                    for error in report.errors {
                        // The field may be on the same line as a token.
                        problems.error(&root.at(&error.path).hidden(), error.explanation());
                    }
                    return None;
                }
            }
        }
        Some(Self { source, document, root, problems })
    }

    fn bootstrap(&mut self) -> Option<Bootstrap> {
        let id = &self.source.id;
        let (mut control_plane, mut managed_fields) = (capi::ControlPlaneSpec::default(), Vec::new());
        if id.is_control_plane() {
            control_plane = decode(&self.document, &self.root.at(&id.spec_path()), self.problems)?;
            managed_fields = self.managed_fields();
        }
        let (origin, version) = (self.root.at(&id.config_path()), control_plane.version.clone());
        let config: Rc<dyn Config> = match id.kind.as_str() {
            kind if kind.starts_with("Kubeadm") => Rc::<kubeadm::Kubeadm>::new(self.manifest(origin, version)?),
            kind if kind.starts_with("K0s") => Rc::new(k0s::K0s::new(self.manifest(origin, version)?, self.problems)),
            kind if kind.starts_with("CK8s") => Rc::<ck8s::Ck8s>::new(self.manifest(origin, version)?),
            kind => Rc::new(self.ck8s_input(*Role::ALL.iter().find(|role| ck8s::input_kind(**role) == kind)?)?),
        };
        Some(Bootstrap { config, control_plane, managed_fields })
    }

    fn decode<T: Admit>(&mut self) -> Option<T> {
        decode(&self.document, &self.root, self.problems)
    }

    /// The config at `origin`. `version` is that of its control plane.
    fn manifest<S: Admit>(&mut self, origin: Origin, version: Option<String>) -> Option<Manifest<S>> {
        let spec = decode(&self.document, &origin, self.problems)?;
        Some(Manifest { origin: origin.of_type::<S>(), version, ..self.whole(spec) })
    }

    /// A config whose fields are at the root of its document.
    fn whole<S>(&self, spec: S) -> Manifest<S> {
        let (id, written) = (self.source.id.clone(), self.source.value.written.clone());
        let version_origin = self.root.at(&id.spec_path()).field("version");
        Manifest { id, spec, origin: self.root.clone(), version: None, version_origin, written }
    }

    fn ck8s_input(&mut self, role: Role) -> Option<ck8s::Plain> {
        let base: BaseUserData = self.decode()?;
        let manifest = Manifest { origin: self.root.of_type::<InitControlPlaneInput>(), ..self.whole(base) };
        if role == Role::Init {
            let own: InitControlPlaneInput = self.decode()?;
            return Some(ck8s::Plain { manifest, role, token: own.token, proxy_manifest: own.k8sd_proxy_daemon_set });
        }
        // The inputs of both joining roles have the same fields.
        let own: JoinWorkerInput = self.decode()?;
        Some(ck8s::Plain { manifest, role, token: own.join_token, proxy_manifest: None })
    }

    fn managed_control_plane(&mut self) -> Option<Object<(azure::AzureManagedControlPlaneSpec, Api)>> {
        let api = match self.document["apiVersion"].as_str()?.ends_with("/v1alpha3") {
            true => {
                Api::V1alpha3 { default_pool: self.document["spec"]["defaultPoolRef"]["name"].as_str().map(Into::into) }
            }
            false => Api::V1beta1,
        };
        let object = self.azure_spec(("identityRef", json!({})))?;
        Some(self.source.with((object.value, api)))
    }

    /// The fields of v1alpha3 have the same names in v1beta1, which requires one more. No request of v1alpha3 has it.
    fn azure_spec<S: Admit>(&mut self, (required, stand_in): (&str, Value)) -> Option<Object<S>> {
        let Some(spec) = self.document.get_mut("spec").and_then(Value::as_object_mut) else {
            self.problems.error(&self.root, format!("{} has no spec", self.source.id));
            return None;
        };
        spec.entry(required).or_insert(stand_in);
        Some(self.source.with(decode(&self.document, &self.root.field("spec"), self.problems)?))
    }

    fn managed_fields(&self) -> Vec<Origin> {
        let spec = self.source.origin.at(&self.source.id.spec_path());
        let mut places = Vec::new();
        for parent in [spec.clone(), spec.field("machineTemplate"), spec.field("machineTemplate.spec")] {
            let keys = self.source.value.written.keys(&parent).filter(|key| !USUAL.contains(&key.as_str()));
            places.extend(keys.map(|key| parent.entry(key)));
        }
        places
    }
}
