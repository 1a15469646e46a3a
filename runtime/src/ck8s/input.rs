//! Renders a plain input that was built in Rust.

use keelgen_boot::format::Format;
use keelgen_boot::yaml;
use keelgen_ck8s::inputs::{CloudConfig, InitControlPlaneInput, JoinControlPlaneInput, JoinWorkerInput};
use keelgen_secrets::Secrets;
use keelgen_support::json;
use serde::Deserialize;

use super::validator::{API_VERSION, kind_of};
use crate::{Diagnostic, Error, Options, Rendered, Role, Source, Wrap};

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
        document["apiVersion"] = API_VERSION.into();
        document["kind"] = kind_of(role).into();
        let documents: Result<Vec<_>, _> = Source::new(kind_of(role), format!("{document:#}")).documents().collect();
        crate::render(&documents.map_err(|error| Error::Invalid(vec![error]))?, options, secrets)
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
