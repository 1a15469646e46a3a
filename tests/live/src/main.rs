//! `keelgen-live URL DOCUMENTS` uses generated types with kube-rs, against an API server that has the CRDs listed in
//! installed.txt.

mod lifecycle;
mod verdicts;

/// The generated modules.
pub mod api {
    include!(concat!(env!("OUT_DIR"), "/keelgen/src/lib.rs"));
}

use anyhow::{Context, Result};
use api::{bootstrap, controlplane, exp};
use kube::{Client, Config};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let [url, documents] =
        [1, 2].map(|position| std::env::args().nth(position).context("usage: keelgen-live URL DOCUMENTS"));
    let client = Client::try_from(Config::new(url?.parse()?))?;
    let documents: Vec<_> = serde_json::from_slice(&std::fs::read(documents?)?)?;

    let mut totals = verdicts::Totals::default();
    macro_rules! compare {
        ($($kind:ty),* $(,)?) => { $(totals.compare::<$kind>(&client, &documents).await?;)* };
    }
    compare!(
        bootstrap::v1beta1::K0sControllerConfig,
        bootstrap::v1beta1::K0sWorkerConfig,
        bootstrap::v1beta1::K0sWorkerConfigTemplate,
        bootstrap::v1beta2::CK8sConfig,
        bootstrap::v1beta2::CK8sConfigTemplate,
        bootstrap::v1beta2::KubeadmConfig,
        bootstrap::v1beta2::KubeadmConfigTemplate,
        controlplane::v1beta1::K0sControlPlane,
        controlplane::v1beta1::K0sControlPlaneTemplate,
        controlplane::v1beta2::CK8sControlPlane,
        controlplane::v1beta2::CK8sControlPlaneTemplate,
        controlplane::v1beta2::KubeadmControlPlane,
        controlplane::v1beta2::KubeadmControlPlaneTemplate,
        exp::v1alpha3::AzureManagedControlPlane,
        exp::v1alpha3::AzureManagedMachinePool,
    );
    lifecycle::run(&client).await?;
    print!("{}; one object was created, watched, patched, updated and given a status", totals.finish()?);
    Ok(())
}
