//! Canonical Kubernetes. [`render`](crate::render) takes its four Cluster API kinds; an [`Input`] needs no manifests.
//!
//! ```
//! use keelgen_runtime::Options;
//! use keelgen_runtime::ck8s::{Input, inputs::JoinWorkerInput};
//! use keelgen_runtime::secrets::Secrets;
//!
//! let mut worker = JoinWorkerInput::new("v1.34.3", 2380);
//! worker.join_token = Some("from-k8s-get-join-token".into());
//! worker.node_token = Some("00112233445566778899aabbccddeeff".into());
//!
//! let (config, rendered) = Input::Worker(worker).cloud_config(&Options::default(), &mut Secrets::default())?;
//! assert!(config.runcmd.iter().any(|command| command.starts_with("/capi/scripts/join-cluster.sh")));
//! assert!(rendered.warnings.is_empty());
//! # Ok::<(), keelgen_runtime::Error>(())
//! ```

use keelgen_boot::{Format, Role, yaml};
use keelgen_ck8s::inputs::{CloudConfig, InitControlPlaneInput, JoinControlPlaneInput, JoinWorkerInput};
use keelgen_secrets::Secrets;
use keelgen_support::document::{Diagnostic, Source};
use keelgen_support::json;
use serde::Deserialize;

use crate::options::Options;
use crate::pipeline;
use crate::providers::ck8s::{INPUT_API_VERSION, input_kind};
use crate::rendered::{Error, Rendered};
use crate::wrap::Wrap;

/// The generated types of the plain inputs, and of the cloud-config that they become.
pub use keelgen_ck8s::inputs;

/// All that one node needs, with no references to other objects.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// The first control plane node.
    Init(InitControlPlaneInput),
    /// A control plane node that joins.
    ControlPlane(JoinControlPlaneInput),
    /// A worker.
    Worker(JoinWorkerInput),
}

impl Input {
    /// Validates the input and renders it, as [`render`](crate::render) does a document.
    ///
    /// An auth token or node token that it lacks is taken from `secrets`, or made there.
    pub fn render(&self, options: &Options, secrets: &mut Secrets) -> Result<Rendered, Error> {
        let (role, mut document) = match self {
            Self::Init(input) => (Role::Init, json::of(input)),
            Self::ControlPlane(input) => (Role::ControlPlane, json::of(input)),
            Self::Worker(input) => (Role::Worker, json::of(input)),
        };
        document["apiVersion"] = INPUT_API_VERSION.into();
        document["kind"] = input_kind(role).into();
        let documents: Result<Vec<_>, _> = Source::new(input_kind(role), format!("{document:#}")).documents().collect();
        pipeline::render(&documents.map_err(|error| Error::Invalid(vec![error]))?, options, secrets)
    }

    /// The same as a value, whatever format and wrap `options` ask for. Additional user data is in its `extra`.
    ///
    /// Boot a node from the [`Rendered`] data: another YAML writer would not keep text that only looks like Jinja
    /// from cloud-init.
    pub fn cloud_config(&self, options: &Options, secrets: &mut Secrets) -> Result<(CloudConfig, Rendered), Error> {
        let options = Options { format: Some(Format::CloudConfig), wrap: Wrap::Plain, ..options.clone() };
        let rendered = self.render(&options, secrets)?;
        let text: String = rendered.outputs.iter().map(|output| String::from_utf8_lossy(&output.data.0)).collect();
        let config = yaml::parse(&text).ok().and_then(|document| CloudConfig::deserialize(document).ok());
        let message = "the data is YAML only once its Jinja has been evaluated; give instance data";
        Ok((config.ok_or_else(|| Error::Invalid(vec![Diagnostic::error(message)]))?, rendered))
    }
}
