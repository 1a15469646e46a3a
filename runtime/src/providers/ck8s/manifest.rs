//! CK8sConfig, CK8sControlPlane and their templates as a config.

use keelgen_boot::{Content, File, Origin, Problems, Role, Version};
use keelgen_ck8s::bootstrap::v1beta2 as api;
use keelgen_ck8s::inputs::{BaseUserData, SnapSource, SnapSourceKind};
use keelgen_secrets::Secrets;

use super::job::{Boot, CONTROL_PLANE, Ck8s, FIELDS, Job};
use super::{remaining, tokens};
use crate::common::{Config, MachineMetadata, Node, Product, Shared, each, fields, filled};

/// Says which snap a Machine has been upgraded to.
const UPGRADED_TO: &str = "v1beta2.k8sd.io/in-place-upgrade-release";

impl Config for Ck8s {
    fn likely_roles(&self) -> Vec<Role> {
        let is_for_control_plane =
            FIELDS.iter().any(|(field, roles, _)| !roles.contains(&Role::Worker) && self.has(field));
        if is_for_control_plane && !self.id.is_template() { CONTROL_PLANE.to_vec() } else { vec![Role::Worker] }
    }

    fn version(&self) -> Option<(String, Origin)> {
        let own = filled(&self.spec.version).map(|text| (text, self.origin.field("version")));
        own.or_else(|| Some((self.version.clone()?, self.version_origin.clone())))
    }

    fn share(&self, role: Role, shared: &mut Shared) {
        if role == Role::Init {
            shared.version = filled(&self.spec.version).and_then(|text| text.parse().ok());
        }
    }

    fn has_single_use_tokens(&self) -> bool {
        true
    }

    fn awaits(&self, node: &Node<'_>) -> Option<String> {
        tokens::awaited(&self.id.name, node)
    }

    fn render(&self, node: &Node<'_>, secrets: &mut Secrets, problems: &mut Problems) -> Option<Vec<Product>> {
        self.report_unused_fields(node, problems);
        let base = self.base(node, problems);
        let mut job = Job { name: &self.id.name, origin: &self.origin, node, secrets, problems };
        let files = each(&self.spec.files, &self.origin, "files").map(|(file, at)| job.file(file, at)).collect();
        let configuration = job.configuration(self);
        job.render(Boot { base: base?, files, configuration, token: None, proxy_manifest: None })
    }

    fn remaining(&self, node: &Node<'_>) -> Vec<String> {
        let mut tasks = remaining::of_any_node(self.spec.air_gapped, node);
        tasks.extend(remaining::of_first_node(&self.spec, node));
        tasks
    }
}

impl Ck8s {
    /// The fields that a plain input has too.
    fn base(&self, node: &Node<'_>, problems: &mut Problems) -> Option<BaseUserData> {
        let spec = self.spec.clone();
        // Unlike other providers' configs, this one overrides its Machine.
        let version = match filled(&spec.version).filter(|_| node.options.kubernetes_version.is_none()) {
            Some(text) => problems.accept(&self.origin, text.parse::<Version>())?,
            None => problems.accept(&self.origin, node.needed_version())?.clone(),
        };
        let control_plane = spec.control_plane.unwrap_or_default();
        let port = i32::try_from(control_plane.microcluster_port.unwrap_or_default());
        let sources = [
            (SnapSourceKind::Channel, &spec.channel),
            (SnapSourceKind::Revision, &spec.revision),
            (SnapSourceKind::LocalPath, &spec.local_path),
        ];
        let source = sources.into_iter().find_map(|(kind, value)| Some(SnapSource::new(kind, filled(value)?)));
        Some(BaseUserData {
            node_name: spec.node_name,
            microcluster_address: control_plane.microcluster_address,
            air_gapped: spec.air_gapped,
            snap_source: upgraded_source(node, problems).or(source),
            snapstore_proxy_scheme: spec.snapstore_proxy_scheme.map(|scheme| scheme.as_str().into()),
            snapstore_proxy_domain: spec.snapstore_proxy_domain,
            snapstore_proxy_id: spec.snapstore_proxy_id,
            http_proxy: spec.http_proxy,
            https_proxy: spec.https_proxy,
            no_proxy: spec.no_proxy,
            boot_commands: spec.boot_commands,
            pre_run_commands: spec.pre_run_commands,
            post_run_commands: spec.post_run_commands,
            additional_user_data: spec.additional_user_data,
            ..BaseUserData::new(version.to_string(), problems.accept(&self.origin, port)?)
        })
    }

    fn report_unused_fields(&self, node: &Node<'_>, problems: &mut Problems) {
        for (field, readers, _) in FIELDS {
            if self.has(field) && !node.config_has_role(readers) {
                let place = self.origin.field(field);
                let unused = format!("has no effect in the role {}", node.role);
                let no_taint = "does not taint a worker; use --register-with-taints in `extraKubeletArgs`";
                match field {
                    "controlPlane.nodeTaints" => problems.error(&place, no_taint),
                    "bootstrapConfig" => problems.warn(&place.hidden(), unused),
                    _ => problems.warn(&place, unused),
                }
            }
        }
    }
}

/// The snap that a joining Machine's annotation names, in place of the config's.
fn upgraded_source(node: &Node<'_>, problems: &mut Problems) -> Option<SnapSource> {
    let release = |machine: &MachineMetadata| machine.annotations.get(UPGRADED_TO).cloned();
    let machine = node.owners.iter().find(|machine| node.role != Role::Init && release(machine).is_some())?;
    let (text, origin) = (release(machine)?, machine.origin.field("annotations").key(UPGRADED_TO));
    if node.owners.iter().any(|other| release(other) != release(machine)) {
        problems
            .error(&origin, "would also apply to the other machines of the same config; give this one its own config");
    }
    let parts = text
        .split_once('=')
        .filter(|(kind, value)| SnapSourceKind::VALUES.contains(kind) && !value.is_empty() && !value.contains('='));
    if parts.is_none() {
        problems.error(&origin, "must be `channel=…`, `revision=…` or `localPath=…`");
    }
    parts.map(|(kind, value)| SnapSource::new(kind.into(), value))
}

impl Job<'_> {
    /// The bytes of a file or of `bootstrapConfig`, and their place.
    pub(super) fn content(
        &mut self,
        inline: &Option<String>,
        source: Option<&api::ContentSource>,
        origin: &Origin,
    ) -> Option<(Vec<u8>, Origin)> {
        let secret = source.map(|source| (&*source.secret.name, &*source.secret.key));
        fields::content(inline, secret, origin, self.node, self.secrets, self.problems)
    }

    fn file(&mut self, file: &api::File, origin: Origin) -> File {
        let encoding = file.encoding.as_ref().map(api::Encoding::as_str);
        let content = self
            .content(&file.content, file.content_from.as_ref(), &origin)
            .and_then(|(bytes, place)| self.problems.accept(&place.hidden(), Content::decode(bytes, encoding, &place)));
        fields::file(&file.path, content, &file.permissions, &file.owner, origin, self.problems)
    }
}
