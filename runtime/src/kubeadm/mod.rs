//! The kubeadm bootstrap provider and its control plane, in every API version.

mod checks;
mod dialect;
mod discovery;
mod documents;
mod go_template;
mod host;
mod pki;
mod read;
mod remaining;

use keelgen_kubeadm::bootstrap::v1beta2 as api;

use dialect::Dialect;
pub(crate) use read::PROVIDER;

use crate::fields::{self, items};
use crate::format::Format;
use crate::plan::{Content, File, Plan, Service, Step};
use crate::provider::{Config, Node, Shared};
use crate::secrets::{Secrets, Token};
use crate::values::{Role, Version};
use crate::{Origin, Problems};

/// Where kubeadm's config goes if `/run` is not there yet. Templates edit it under this name.
const EARLY_CONFIG: &str = "/etc/kubeadm.yml";
const RUN_DIRECTORY: &str = "/run/kubeadm/";
const RETRY_SCRIPT: &str = "/usr/local/bin/kubeadm-bootstrap-script";

/// From this verbosity on, kubeadm logs the bodies of its requests.
const LOGS_BODIES: i32 = 8;

struct Kubeadm {
    spec: api::KubeadmConfigSpec,
    retired: read::Retired,
    is_control_plane: bool,
    is_template: bool,
    /// A control plane's `version`.
    version: Option<String>,
    /// The control plane's fields that only a management cluster acts on.
    managed: Vec<Origin>,
    /// Where a control plane's own spec is.
    outer: Origin,
    /// Where `spec` is.
    origin: Origin,
}

/// The work on one node.
struct Job<'a> {
    config: &'a Kubeadm,
    node: &'a Node<'a>,
    version: &'a Version,
    secrets: &'a mut Secrets,
    problems: &'a mut Problems,
}

impl Config for Kubeadm {
    fn is_control_plane(&self) -> bool {
        self.is_control_plane
    }

    fn likely_roles(&self) -> Vec<Role> {
        let join = self.spec.join_configuration.as_ref();
        let inits = self.spec.init_configuration.is_some() || self.spec.cluster_configuration.is_some();
        match (inits && !self.is_template, join) {
            (true, None) => vec![Role::Init],
            (true, Some(_)) => vec![Role::Init, Role::ControlPlane],
            (false, Some(join)) if join.control_plane.is_some() => vec![Role::ControlPlane],
            (false, _) => vec![Role::Worker],
        }
    }

    fn version(&self) -> Option<(&str, Origin)> {
        let inner = || self.retired.cluster.get("/kubernetesVersion")?.as_str();
        let own = self.version.as_deref().map(|version| (version, self.outer.field("version")));
        own.or_else(|| Some((inner()?, self.origin.field("clusterConfiguration.kubernetesVersion"))))
    }

    fn format(&self) -> Format {
        self.spec.format.as_ref().and_then(|format| format.as_str().parse().ok()).unwrap_or(Format::CloudConfig)
    }

    fn share(&self, role: Role, shared: &mut Shared) {
        if role == Role::Init {
            let named = self.spec.cluster_configuration.as_ref().and_then(|it| it.control_plane_endpoint.as_ref());
            // kubeadm takes a bare host too.
            let parse = |text: &String| text.parse().or_else(|_| format!("{text}:6443").parse()).ok();
            shared.endpoint = named.and_then(parse).or(shared.endpoint.take());
            let tokens = self.spec.init_configuration.iter().flat_map(|init| init.bootstrap_tokens.iter().flatten());
            shared
                .offered_tokens
                .extend(tokens.filter(|it| discovery::admits_nodes(it)).map(|it| Token::new(&it.token)));
        } else if let Some(discovery) = self.spec.join_configuration.as_ref().and_then(|join| join.discovery.as_ref()) {
            let named = discovery.bootstrap_token.iter().flat_map(|it| &it.token).chain(&discovery.tls_bootstrap_token);
            shared.wanted_tokens.extend(named.map(|text| Token::new(text)).filter(|token| token.parts().is_some()));
        }
    }

    fn plan(&self, node: &Node<'_>, secrets: &mut Secrets, problems: &mut Problems) -> Option<Plan> {
        let version = problems.accept(&self.origin, node.needed_version())?;
        let dialect = problems.accept(&self.origin, Dialect::of(version))?;
        Some(Job { config: self, node, version, secrets, problems }.plan(dialect))
    }

    fn remaining(&self, node: &Node<'_>) -> Vec<String> {
        remaining::tasks(self, node)
    }
}

impl Job<'_> {
    fn plan(mut self, dialect: Dialect) -> Plan {
        let (spec, origin, role) = (&self.config.spec, &self.config.origin, self.node.role);
        self.warn_of_unused_fields();
        let mut plan = self.host();
        let mut files = if role == Role::Worker { Vec::new() } else { self.pki_files() };
        files.append(&mut plan.files);

        let documents = if role == Role::Init { self.init(dialect) } else { self.join(dialect, &mut files) };
        let path = match (self.node.keeps_run, role) {
            (false, _) => EARLY_CONFIG.to_owned(),
            (true, Role::Init) => format!("{RUN_DIRECTORY}kubeadm.yaml"),
            (true, _) => format!("{RUN_DIRECTORY}kubeadm-join-config.yaml"),
        };
        plan.steps = Step::list(items(&spec.pre_kubeadm_commands), origin, "preKubeadmCommands");
        let post = Step::list(items(&spec.post_kubeadm_commands), origin, "postKubeadmCommands");
        self.warn_of_other_path(plan.steps.iter().chain(&post));
        if !self.is_edited_at_boot(&files) {
            documents.iter().for_each(|(document, origin)| checks::document(document, origin, self.problems));
        }

        plan.steps.push(self.kubeadm_step(&path, plan.windows, &mut files));
        if self.node.keeps_run {
            files.push(File::new(&path, 0o640, Content::Yaml(documents)));
            // This makes the sentinel's folder, on Windows too.
            let text = "This file makes sure that its folder exists.\n";
            files.push(File::new("/run/cluster-api/placeholder", 0o640, Content::Literal(text.to_owned())));
        } else {
            files.push(File::new(&path, 0o600, Content::Yaml(documents)));
            plan.steps.push(Step::vital("retire the kubeadm config", format!("mv {path} /tmp/")));
        }
        plan.steps.extend(post);
        Plan { files, service: Service { name: "kubeadm".to_owned(), runs_if_exists: Some(path) }, ..plan }
    }

    fn kubeadm_step(&mut self, path: &str, windows: bool, files: &mut Vec<File>) -> Step {
        let (config, role) = (self.config, self.node.role);
        let mut flags = format!("--config {path}");
        if let Some(level) = config.spec.verbosity {
            flags += &format!(" --v {level}");
            if level >= LOGS_BODIES {
                let message = format!("from {LOGS_BODIES} on, kubeadm logs its API requests, tokens and all");
                self.problems.warn(&config.origin.field("verbosity"), message);
            }
        }
        if role == Role::Init {
            return Step::vital("kubeadm init", format!("kubeadm init {flags} --skip-token-print"));
        }
        if config.retired.retry_join && windows {
            let origin = config.origin.field("useExperimentalRetryJoin");
            self.problems.warn(&origin, "has no effect on Windows, as it needs a POSIX shell");
        } else if config.retired.retry_join {
            files.push(File::new(RETRY_SCRIPT, 0o755, Content::Literal(include_str!("retry-join.sh").to_owned())));
            let ending = if self.version.release() >= (1, 31) { "join" } else { "phases" };
            return Step::vital("kubeadm join", format!("{RETRY_SCRIPT} {role} {ending} {flags}"));
        }
        Step::vital("kubeadm join", format!("kubeadm join {flags}"))
    }

    /// Whether a command or script of the user's may fill in placeholders in kubeadm's config.
    fn is_edited_at_boot(&self, files: &[File]) -> bool {
        let texts = files.iter().filter_map(|file| match &file.content {
            Content::Text(text, _) => Some(text.as_str().into()),
            Content::Bytes(bytes) => Some(String::from_utf8_lossy(bytes)),
            _ => None,
        });
        let commands = items(&self.config.spec.pre_kubeadm_commands).iter().map(Into::into);
        texts.chain(commands).any(|text| text.contains(EARLY_CONFIG) || text.contains(RUN_DIRECTORY))
    }

    /// A template that was written for one format may be rendered in another, which keeps the config elsewhere.
    fn warn_of_other_path<'s>(&mut self, steps: impl Iterator<Item = &'s Step>) {
        let (used, other) =
            if self.node.keeps_run { (RUN_DIRECTORY, EARLY_CONFIG) } else { (EARLY_CONFIG, RUN_DIRECTORY) };
        for step in steps.filter(|step| step.command.contains(other) && !step.command.contains(used)) {
            self.problems
                .warn(&step.origin, format!("mentions {other}, but in this format kubeadm's config is at {used}"));
        }
    }

    fn warn_of_unused_fields(&mut self) {
        let (Kubeadm { spec, origin, managed, .. }, node) = (self.config, self.node);
        let has_role = |wanted: &[Role]| node.roles.iter().chain([&node.role]).any(|role| wanted.contains(role));
        for (field, is_set, readers) in [
            ("initConfiguration", spec.init_configuration.is_some(), &[Role::Init][..]),
            ("clusterConfiguration", spec.cluster_configuration.is_some(), &[Role::Init, Role::ControlPlane]),
            ("joinConfiguration", spec.join_configuration.is_some(), &[Role::ControlPlane, Role::Worker]),
            ("useExperimentalRetryJoin", self.config.retired.retry_join, &[Role::ControlPlane, Role::Worker]),
        ] {
            if is_set && !has_role(readers) {
                self.problems.warn(&origin.field(field), format!("has no effect in the role {}", node.role));
            }
        }
        fields::warn_of_managed(managed, self.problems);
    }
}
