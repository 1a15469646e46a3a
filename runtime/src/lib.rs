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

pub mod ck8s;
mod common;
mod inventory;
mod nocloud;
mod options;
mod pipeline;
mod providers;
mod recognise;
mod rendered;
mod wrap;

pub use inventory::Inventory;
#[doc(hidden)]
pub use keelgen_boot::duration;
pub use keelgen_boot::jinja::InstanceData;
pub use keelgen_boot::{Endpoint, Format, Hidden, OnError, ParseError, Role, Version};
pub use keelgen_support::UnknownFields;
pub use keelgen_support::document::{Diagnostic, Document, Severity, Source};
pub use options::{AksEra, AksPart, Options};
pub use pipeline::render;
#[doc(hidden)]
pub use pipeline::{Checked, Topologies, add_built_in_apis, fix_harmless_mistakes, is_part_of_topology, topology};
#[doc(hidden)]
pub use recognise::{is_output, looks_like_output_name};
pub use rendered::{Attachment, Error, Output, Rendered};
pub use wrap::{Cloud, Wrap};

/// A cluster's keys and tokens, which come from the input or a secrets file, and are made once if they are in neither.
pub mod secrets {
    pub use keelgen_secrets::{Entropy, Error, Secrets, Token, update};
    #[doc(hidden)]
    pub use keelgen_secrets::{is_secrets_file, remove_leftovers, write_private};
}
