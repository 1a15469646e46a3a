//! Checks that the API server applies the same defaults as `apply_defaults`, and rejects exactly what `validate`
//! rejects.

use std::fmt::Debug;

use anyhow::{Result, bail, ensure};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use keelgen_support::{Kind, json};
use kube::api::PostParams;
use kube::core::NamespaceResourceScope;
use kube::{Api, Client, CustomResourceExt, Resource};
use serde_json::Value;

#[derive(Default)]
pub struct Totals {
    kinds: usize,
    stored: usize,
    refused: usize,
}

impl Totals {
    /// Sends each of `documents` that is a `K` as a typed value, without its defaults.
    pub async fn compare<K>(&mut self, client: &Client, documents: &[Value]) -> Result<()>
    where
        K: Kind + Resource<DynamicType = (), Scope = NamespaceResourceScope> + CustomResourceExt + Clone + Debug,
    {
        let installed = Api::<CustomResourceDefinition>::all(client.clone()).get(K::crd_name()).await?;
        ensure!(
            installed.spec.versions == K::crd().spec.versions,
            "the generated CRD of {} differs from the installed one",
            K::KIND.kind
        );

        let (api, dry_run) =
            (Api::<K>::namespaced(client.clone(), "default"), PostParams { dry_run: true, ..Default::default() });
        let own = documents.iter().filter(|it| it["apiVersion"] == K::KIND.api_version && it["kind"] == K::KIND.kind);
        let values: Vec<_> = own.filter_map(|document| K::deserialize(document).ok()).collect();
        ensure!(!values.is_empty(), "there is no document for {}", K::KIND.kind);
        for value in values {
            let mut defaulted = value.clone();
            defaulted.apply_defaults();
            match (api.create(&dry_run, &value).await, defaulted.validate()) {
                (Ok(stored), Ok(())) if json::of(&stored)["spec"] == json::of(&defaulted)["spec"] => self.stored += 1,
                (Err(kube::Error::Api(status)), Err(_)) if status.code == 422 => self.refused += 1,
                (theirs, ours) => bail!("on {defaulted:?}\nthe server says {theirs:?}\nand validate() says {ours:?}"),
            }
        }
        self.kinds += 1;
        Ok(())
    }

    pub fn finish(self) -> Result<String> {
        let Self { kinds, stored, refused } = self;
        ensure!(stored > 0 && refused > 0, "the documents must include both valid and invalid ones");
        Ok(format!(
            "{kinds} kinds: {stored} values were stored with the expected defaults and {refused} rejected as expected"
        ))
    }
}
