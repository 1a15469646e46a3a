//! A plain input as a config.

use keelgen_boot::format::Format;
use keelgen_boot::plan::{Content, File, Plan};
use keelgen_boot::values::Role;
use keelgen_boot::{Origin, Problems};
use keelgen_ck8s::inputs::{self, BaseUserData, Inputs};
use keelgen_secrets::Secrets;
use serde::Deserialize;
use serde_json::Value;

use super::boot::Boot;
use super::configuration::Configuration;
use super::validator::{kind_of, split};
use super::{Job, remaining, tokens};
use crate::fields::{self, each, filled};
use crate::provider::{Config, Node, Shared};

struct Plain {
    name: String,
    role: Role,
    base: BaseUserData,
    /// The auth token of the first node, or the join token of another.
    token: Option<String>,
    proxy_manifest: Option<String>,
    origin: Origin,
}

pub(super) fn read(admitted: &Value, root: &Origin, problems: &mut Problems) -> Option<Box<dyn Config>> {
    let inputs = Inputs::deserialize(split(admitted["kind"].as_str()?, admitted.clone()).1);
    let (role, token, proxy_manifest) = match problems.accept(root, inputs)? {
        Inputs { init_control_plane_input: Some(it), .. } => (Role::Init, it.token, it.k8sd_proxy_daemon_set),
        Inputs { join_control_plane_input: Some(it), .. } => (Role::ControlPlane, it.join_token, None),
        Inputs { join_worker_input, .. } => (Role::Worker, join_worker_input?.join_token, None),
    };
    Some(Box::new(Plain {
        name: admitted["metadata"]["name"].as_str().unwrap_or(role.name()).to_owned(),
        role,
        base: problems.accept(root, BaseUserData::deserialize(admitted))?,
        token: filled(&token),
        proxy_manifest,
        origin: root.clone(),
    }))
}

impl Config for Plain {
    fn is_control_plane(&self) -> bool {
        false
    }

    fn likely_roles(&self) -> Vec<Role> {
        vec![self.role]
    }

    fn version(&self) -> Option<(&str, Origin)> {
        Some((&self.base.kubernetes_version, self.origin.field("kubernetesVersion")))
    }

    fn format(&self) -> Format {
        Format::CloudConfig
    }

    fn share(&self, _: Role, _: &mut Shared) {}

    fn spends_join_token(&self) -> bool {
        true
    }

    fn awaits(&self, node: &Node<'_>, _: &Secrets) -> Option<String> {
        let name = filled(&self.base.node_name).filter(|name| tokens::is_name(name));
        let reason = tokens::awaited(name.as_deref().unwrap_or("NAME"), node);
        reason.filter(|_| self.token.is_none() && node.role == self.role).map(|it| format!("{it} or as `joinToken`"))
    }

    fn plan(&self, node: &Node<'_>, secrets: &mut Secrets, problems: &mut Problems) -> Option<Plan> {
        let Self { name, role, base, origin, .. } = self;
        if node.role != *role {
            problems.error(&origin.field("kind"), format!("must be {} for the role {}", kind_of(node.role), node.role));
            return None;
        }
        if node.options.endpoint.is_some() {
            let message = "--endpoint has no effect on a plain input; name the host in its `extra-sans`";
            problems.warn(&origin.field("configFileContents").hidden(), message);
        }
        let boot = Boot {
            base: base.clone(),
            files: each(&base.extra_files, origin, "extraFiles").map(|(it, at)| file(it, at, problems)).collect(),
            configuration: self.configuration(problems),
            token: self.token.clone(),
            proxy_manifest: self.proxy_manifest.clone(),
        };
        Job { name, origin, node, secrets, problems }.plan(boot)
    }

    fn remaining(&self, node: &Node<'_>) -> Vec<String> {
        remaining::of_any_node(self.base.air_gapped, node)
    }
}

impl Plain {
    fn configuration(&self, problems: &mut Problems) -> Configuration {
        let place = |field| self.origin.field(field).hidden();
        let usual = self.base.config_file_contents.clone().unwrap_or_default();
        match filled(&self.base.bootstrap_config) {
            Some(text) if self.role == Role::Init => {
                if !usual.is_empty() {
                    problems.warn(&place("bootstrapConfig"), "replaces all of `configFileContents`");
                }
                return Configuration::Given(text, place("bootstrapConfig"));
            }
            Some(_) => problems.warn(&place("bootstrapConfig"), format!("has no effect in the role {}", self.role)),
            None => {}
        }
        Configuration::Given(usual, place("configFileContents"))
    }
}

fn file(file: &inputs::File, origin: Origin, problems: &mut Problems) -> File {
    for key in file.extra.keys() {
        let message = "unknown field; a file has `path`, `content`, `permissions`, `owner` and `encoding`";
        problems.error(&origin.field(key).hidden(), message);
    }
    // cloud-init has several names for each encoding.
    let encoding = file.encoding.as_deref().unwrap_or_default().trim().to_lowercase();
    let encoding = match encoding.as_str() {
        "" | "text/plain" => None,
        "b64" => Some("base64"),
        "gz" => Some("gzip"),
        "gz+b64" | "gz+base64" | "gzip+b64" => Some("gzip+base64"),
        other => Some(other),
    };
    let place = origin.field("content");
    let content =
        problems.accept(&place.hidden(), Content::decode(file.content.clone().into_bytes(), encoding, &place));
    fields::file(&file.path, content, &file.permissions, &file.owner, origin, problems)
}
