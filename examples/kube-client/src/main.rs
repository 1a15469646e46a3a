//! A consumer of a generated crate: builds an object, checks it offline, and applies it with kube-rs.

use keelgen_kubeadm::bootstrap::v1beta2::{File, KubeadmConfig, KubeadmConfigSpec};
use keelgen_kubeadm::{ApplyDefaults, Validate};
use kube::api::{Patch, PatchParams};
use kube::{Api, Client, ResourceExt};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let motd = File { content: Some("Welcome aboard.\n".to_owned()), ..File::new("/etc/motd") };
    let mut config =
        KubeadmConfig::new("worker-0", KubeadmConfigSpec { files: Some(vec![motd]), ..Default::default() });
    config.apply_defaults();
    config.validate()?;

    let configs: Api<KubeadmConfig> = Api::default_namespaced(Client::try_default().await?);
    let stored = configs.patch(&config.name_any(), &PatchParams::apply("example"), &Patch::Apply(&config)).await?;
    println!("applied {} at generation {:?}", stored.name_any(), stored.metadata.generation);
    Ok(())
}
