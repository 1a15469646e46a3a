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

mod assemble;
mod boot;
mod configuration;
mod files;
mod input;
mod manifest;
mod plain;
mod ports;
mod proxy;
mod remaining;
mod tokens;
mod validator;

pub use input::Input;
/// The generated types of the plain inputs, and of the cloud-config that they become.
pub use keelgen_ck8s::inputs;

use keelgen_boot::{Origin, Problems};
use keelgen_secrets::Secrets;

use crate::provider::{Node, Provider};

pub(crate) const PROVIDER: Provider = Provider {
    validators: validator::validators,
    prepare: manifest::drop_zero_ports,
    read: |admitted, written, root, problems| match admitted["apiVersion"] == validator::API_VERSION {
        true => plain::read(admitted, root, problems),
        false => manifest::read(admitted, written, root, problems),
    },
};

/// The work on one node.
struct Job<'a> {
    /// The name of its config.
    name: &'a str,
    /// Where the config's fields are.
    origin: &'a Origin,
    node: &'a Node<'a>,
    secrets: &'a mut Secrets,
    problems: &'a mut Problems,
}
