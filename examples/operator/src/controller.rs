//! Watches Sites, and publishes each one as a ConfigMap.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use k8s_openapi::api::core::v1::ConfigMap;
use kube::api::{ObjectMeta, Patch, PatchParams};
use kube::core::DeserializeGuard;
use kube::runtime::controller::{Action, Controller};
use kube::runtime::watcher;
use kube::{Api, Client, Resource, ResourceExt};

use crate::apis::example::v1::{Condition, Site, apply};
use crate::apis::support;

const MANAGER: &str = "site-operator";

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Kube(#[from] kube::Error),
    #[error(transparent)]
    Convert(#[from] support::ConvertError),
}

pub async fn run(client: Client) {
    let sites = Api::<DeserializeGuard<Site>>::all(client.clone());
    let retry = |_, _: &Error, _| Action::requeue(Duration::from_secs(5));
    let results = Controller::new(sites, watcher::Config::default()).run(reconcile, retry, Arc::new(client));
    let mut results = std::pin::pin!(results);
    while let Some(result) = results.next().await {
        if let Err(error) = result {
            eprintln!("{:#}", anyhow::Error::new(error));
        }
    }
}

async fn reconcile(site: Arc<DeserializeGuard<Site>>, client: Arc<Client>) -> Result<Action, Error> {
    let site = match &site.0 {
        Ok(site) => site,
        Err(invalid) => {
            eprintln!("skipping the Site {}: {}", site.name_any(), invalid.error);
            return Ok(Action::await_change());
        }
    };
    let namespace = site.namespace().unwrap_or_default();
    let sites = Api::namespaced(Client::clone(&client), &namespace);
    if site.spec().host.is_none() {
        assign_host(&sites, &site.name_any()).await?;
    } else {
        publish(&Api::namespaced(Client::clone(&client), &namespace), site).await?;
        report_ready(&sites, site).await?;
    }
    Ok(Action::await_change())
}

async fn assign_host(sites: &Api<Site>, name: &str) -> Result<(), Error> {
    let spec = apply::SiteSpec { host: Some(format!("{name}.example.com")), ..Default::default() };
    sites.patch(name, &PatchParams::apply(MANAGER), &Patch::Apply(apply::Site::new(name, spec))).await?;
    Ok(())
}

async fn publish(config_maps: &Api<ConfigMap>, site: &Site) -> Result<(), Error> {
    let (name, owner) = (site.name_any(), site.controller_owner_ref(&()));
    let metadata =
        ObjectMeta { name: Some(name.clone()), owner_references: owner.map(|it| vec![it]), ..Default::default() };
    let data = BTreeMap::from([("index.txt".to_owned(), site.spec().title.clone())]);
    let page = ConfigMap { metadata, data: Some(data), ..Default::default() };
    config_maps.patch(&name, &PatchParams::apply(MANAGER).force(), &Patch::Apply(page)).await?;
    Ok(())
}

async fn report_ready(sites: &Api<Site>, site: &Site) -> Result<(), Error> {
    let ready = Condition::now("Ready", true, "Published", "The ConfigMap has the page.");
    let mut status = site.status.clone().unwrap_or_default();
    if status.set_condition(Condition { observed_generation: site.metadata.generation, ..ready }) {
        // Apply only this condition, so that other controllers keep theirs.
        let conditions = Some(vec![support::convert(&status.condition("Ready"))?]);
        let object = apply::Site::status(site.name_any(), apply::SiteStatus { conditions, ..Default::default() });
        sites.patch_status(&site.name_any(), &PatchParams::apply(MANAGER).force(), &Patch::Apply(object)).await?;
    }
    Ok(())
}
