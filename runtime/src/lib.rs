//! Renders the data that a Kubernetes node boots from, out of Cluster API manifests and with no cluster.
//!
//! [`render`] validates the documents, follows the links between them, and has a provider turn each config into a
//! plan, which a [`Format`] writes. Keys and tokens come from [`secrets`].
//!
//! ```
//! use keelgen_runtime::secrets::{Entropy, Secrets};
//! use keelgen_runtime::{Options, Role, Source, render};
//!
//! let manifest = "
//! apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
//! kind: KubeadmConfig
//! metadata: {name: first}
//! spec: {preKubeadmCommands: [swapoff -a]}
//! ";
//! let documents: Vec<_> = Source::new("first.yaml", manifest).documents().collect::<Result<_, _>>()?;
//!
//! let mut options = Options::default();
//! options.role = Some(Role::Init);
//! options.kubernetes_version = Some("v1.34.3".parse()?);
//! options.endpoint = Some("api.example.com:6443".parse()?);
//!
//! let mut secrets = Secrets::read("", Entropy::system()?)?;
//! let rendered = render(&documents, &options, &mut secrets)?;
//! assert!(rendered.outputs[0].data.0.starts_with(b"## template: jinja\n#cloud-config\n"));
//! // Keep these: the other nodes join with them.
//! assert!(secrets.made().contains("name: kubernetes-ca"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[macro_use]
mod named;

mod aks;
mod azure;
pub mod ck8s;
mod fields;
mod format;
mod jinja;
mod k0s;
mod kubeadm;
mod manifests;
mod plan;
mod problem;
mod provider;
mod render;
pub mod secrets;
mod untyped;
mod values;
mod wrap;
mod yaml;

pub use aks::{AksEra, AksPart};
pub use format::{Format, OnError};
pub use jinja::InstanceData;
pub use keelgen_support::UnknownFields;
pub use keelgen_support::document::{Diagnostic, Document, Severity, Source};
#[doc(hidden)]
pub use manifests::validators;
pub use problem::Hidden;
use problem::{Origin, Problems};
pub use render::{Attachment, Error, Options, Output, Rendered, render};
#[doc(hidden)]
pub use render::{is_output, looks_like_output_name};
#[doc(hidden)]
pub use values::duration;
pub use values::{Endpoint, ParseError, Role, Version};
pub use wrap::{Cloud, Wrap};
