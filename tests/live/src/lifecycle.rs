//! Creates, watches, patches and updates an object, as a controller would.

use anyhow::{Context, Result, bail, ensure};
use futures_util::TryStreamExt;
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use keelgen_support::{Validate, json::json};
use kube::api::{ListParams, Patch, PatchParams, PostParams, WatchEvent, WatchParams};
use kube::{Api, Client};

use crate::api::bootstrap::v1beta2::{
    KubeadmConfig, KubeadmConfigCondition as Condition, KubeadmConfigFile as File, KubeadmConfigList,
    KubeadmConfigSpec, KubeadmConfigStatus,
};

pub async fn run(client: &Client) -> Result<()> {
    let (api, post) = (Api::<KubeadmConfig>::namespaced(client.clone(), "default"), PostParams::default());
    let listed: KubeadmConfigList = api.list(&ListParams::default()).await?;
    let from = listed.metadata.resource_version.context("the list has no resourceVersion")?;
    let mut events = std::pin::pin!(api.watch(&WatchParams::default().timeout(60), &from).await?);

    let spec = KubeadmConfigSpec { files: Some(vec![File::new("/etc/motd")]), ..Default::default() };
    let created = api.create(&post, &KubeadmConfig::new("live", spec.clone())).await?;
    ensure!(created.spec == Some(spec), "the spec came back as {:?}", created.spec);

    let patch = Patch::Merge(json!({"spec": {"verbosity": 3}}));
    let patched = api.patch("live", &PatchParams::default(), &patch).await?;
    ensure!(patched.spec.as_ref().and_then(|spec| spec.verbosity) == Some(3), "the patch had no effect");

    let mut broken = patched.clone();
    broken.spec.get_or_insert_default().files = Some(vec![File::new("")]);
    ensure!(
        broken.validate().is_err() && api.replace("live", &post, &broken).await.is_err(),
        "an empty path was accepted"
    );

    let mut changed = patched.clone();
    changed.spec.get_or_insert_default().pre_kubeadm_commands = Some(vec!["true".to_owned()]);
    let updated = api.replace("live", &post, &changed).await?;
    ensure!(updated.spec == changed.spec, "the update came back as {:?}", updated.spec);

    let ready = json!({"type": "Ready", "status": "True", "reason": "Done", "message": "", "lastTransitionTime": "2030-01-02T03:04:05Z"});
    let ready: meta::Condition = serde_json::from_value(ready)?;
    let status =
        KubeadmConfigStatus { conditions: Some(vec![Condition::try_from(ready.clone())?]), ..Default::default() };
    let with_status =
        api.replace_status("live", &post, &KubeadmConfig { status: Some(status), ..updated.clone() }).await?;
    let stored =
        with_status.status.clone().and_then(|status| status.conditions?.pop()).context("no condition was stored")?;
    ensure!(meta::Condition::try_from(stored)? == ready, "the condition changed in the round trip");

    for expected in [created, patched, updated, with_status] {
        match events.try_next().await? {
            Some(WatchEvent::Added(seen) | WatchEvent::Modified(seen)) if seen == expected => {}
            other => bail!("the watch returned {other:?} instead of {expected:?}"),
        }
    }
    Ok(())
}
