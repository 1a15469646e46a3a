//! Converts a pod template to and from k8s-openapi's type, and prints a CRD that embeds generated types. This is a separate
//! program, which xtask builds with generated code.

use all::support::json::{from_str, json, of};
use all::{Validate, gateway, k6, monitoring};
use k8s_openapi::api::core::v1::PodTemplateSpec;
use kube::CustomResourceExt;

#[derive(Clone, Debug, kube::CustomResource, schemars::JsonSchema, serde::Deserialize, serde::Serialize)]
#[kube(group = "example.com", version = "v1", kind = "Stack", namespaced)]
struct StackSpec {
    gateway: Option<gateway::v1beta1::GatewaySpec>,
    ruler: Option<monitoring::v1::ThanosRulerSpec>,
    template: Option<k6::v1alpha1::PodTemplateSpec>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let container = json!({
        "name": "web",
        "ports": [{"containerPort": 80}],
        "resources": {"limits": {"memory": "1Gi"}},
        "livenessProbe": {"httpGet": {"port": "http"}},
    });
    let template = json!({"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container]}});
    let theirs: PodTemplateSpec = from_str(&template.to_string())?;
    let ours = k6::v1alpha1::PodTemplateSpec::try_from(theirs.clone())?;
    ours.validate()?;
    assert_eq!((of(&ours), PodTemplateSpec::try_from(ours)?), (template, theirs));
    println!("{}", of(&Stack::crd()));
    Ok(())
}
