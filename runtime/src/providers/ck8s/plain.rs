//! A plain input as a config.

use keelgen_boot::{Content, File, Origin, Problems, Role};
use keelgen_ck8s::inputs::{self, BaseUserData};
use keelgen_secrets::Secrets;

use super::job::{Boot, Configuration, Job};
use super::{remaining, tokens};
use crate::common::{Config, Manifest, Node, Product, each, fields, filled};

/// The inputs are no Kubernetes objects, and have no group upstream.
pub(crate) const INPUT_API_VERSION: &str = "ck8s.keelgen/v1";

pub(crate) fn input_kind(role: Role) -> &'static str {
    match role {
        Role::Init => "InitControlPlaneInput",
        Role::ControlPlane => "JoinControlPlaneInput",
        Role::Worker => "JoinWorkerInput",
    }
}

pub(crate) struct Plain {
    /// The fields that the inputs of all roles have.
    pub manifest: Manifest<BaseUserData>,
    pub role: Role,
    /// The auth token of the first node, or the join token of another.
    pub token: Option<String>,
    pub proxy_manifest: Option<String>,
}

impl Config for Plain {
    fn likely_roles(&self) -> Vec<Role> {
        vec![self.role]
    }

    fn version(&self) -> Option<(String, Origin)> {
        Some((self.manifest.spec.kubernetes_version.clone(), self.manifest.origin.field("kubernetesVersion")))
    }

    fn has_single_use_tokens(&self) -> bool {
        true
    }

    fn awaits(&self, node: &Node<'_>) -> Option<String> {
        let name = filled(&self.manifest.spec.node_name).filter(|name| tokens::is_name(name));
        let reason = tokens::awaited(name.as_deref().unwrap_or("NAME"), node)?;
        (filled(&self.token).is_none() && node.role == self.role).then(|| format!("{reason} or as `joinToken`"))
    }

    fn render(&self, node: &Node<'_>, secrets: &mut Secrets, problems: &mut Problems) -> Option<Vec<Product>> {
        let Self { manifest: Manifest { id, spec: base, origin, .. }, role, .. } = self;
        let name = if id.name.is_empty() { role.name() } else { &id.name };
        if node.role != *role {
            problems
                .error(&origin.member("kind"), format!("must be {} for the role {}", input_kind(node.role), node.role));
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
            token: filled(&self.token),
            proxy_manifest: self.proxy_manifest.clone(),
        };
        Job { name, origin, node, secrets, problems }.render(boot)
    }

    fn remaining(&self, node: &Node<'_>) -> Vec<String> {
        remaining::of_any_node(self.manifest.spec.air_gapped, node)
    }
}

impl Plain {
    fn configuration(&self, problems: &mut Problems) -> Configuration {
        let place = |field| self.manifest.origin.field(field).hidden();
        let usual = self.manifest.spec.config_file_contents.clone().unwrap_or_default();
        match filled(&self.manifest.spec.bootstrap_config) {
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
        problems.error(&origin.entry(key).hidden(), message);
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
