//! The kubeadm bootstrap provider and its control plane, in every API version.

mod checks;
mod dialect;
mod discovery;
mod documents;
mod go_template;
mod host;
mod network;
mod pki;
mod read;
mod registration;
mod release;
mod remaining;

use keelgen_kubeadm::bootstrap::v1beta2 as api;

use checks::Edits;
use dialect::Dialect;
pub(crate) use read::PROVIDER;

use crate::fields::{self, items};
use crate::provider::{Config, Node, Shared};
use keelgen_boot::format::Format;
use keelgen_boot::plan::{Addition, Content, File, Plan, Service, Step};
use keelgen_boot::values::{Endpoint, Role, Version};
use keelgen_boot::{Origin, Problems};
use keelgen_secrets::{Secrets, Token};

/// Where kubeadm's config goes if `/run` is not there yet. Templates edit it under this name.
const EARLY_CONFIG: &str = "/etc/kubeadm.yml";
const RUN_DIRECTORY: &str = "/run/kubeadm/";
const INIT_CONFIG: &str = "/run/kubeadm/kubeadm.yaml";
const JOIN_CONFIG: &str = "/run/kubeadm/kubeadm-join-config.yaml";
const RETRY_SCRIPT: &str = "/usr/local/bin/kubeadm-bootstrap-script";
/// Where that script goes on the systems that boot from Ignition, whose `/usr` is read-only.
const RETRY_SCRIPT_IN_OPT: &str = "/opt/bin/kubeadm-bootstrap-script";
const USUAL_PORT: i32 = 6443;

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
    /// Where kubeadm's config is on the node.
    path: &'static str,
    edits: Edits,
    /// Steps that follow the user's own.
    before_kubeadm: Vec<Step>,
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
            shared.endpoint = named.and_then(|text| parse_endpoint(text)).or(shared.endpoint.take());
            let tokens = self.spec.init_configuration.iter().flat_map(|init| init.bootstrap_tokens.iter().flatten());
            shared
                .offered_tokens
                .extend(tokens.filter(|it| discovery::admits_nodes(it)).map(|it| Token::new(&it.token)));
        } else if let Some(discovery) = self.spec.join_configuration.as_ref().and_then(|join| join.discovery.as_ref()) {
            let named = discovery.bootstrap_token.iter().flat_map(|it| &it.token).chain(&discovery.tls_bootstrap_token);
            shared.wanted_tokens.extend(named.map(|text| Token::new(text)).filter(|token| token.parts().is_some()));
            let server = discovery.bootstrap_token.as_ref().and_then(|it| it.api_server_endpoint.as_ref());
            shared.wanted_hosts.extend(server.and_then(|text| parse_endpoint(text)).map(|it| it.host().to_owned()));
        }
    }

    fn admin_group(&self, node: &Node<'_>) -> Option<&'static str> {
        node.version.as_ref().is_some_and(|version| version.release() >= (1, 29)).then_some("kubeadm:cluster-admins")
    }

    fn plan(&self, node: &Node<'_>, secrets: &mut Secrets, problems: &mut Problems) -> Option<Plan> {
        let version = problems.accept(&self.origin, node.needed_version())?;
        let dialect = problems.accept(&self.origin, Dialect::of(version))?;
        if let Some(control_plane) = node.control_plane_version().filter(|_| node.role == Role::Worker) {
            problems.accept(&self.origin, version.check_skew(control_plane));
        }
        let (edits, before_kubeadm) = (Edits(Vec::new()), Vec::new());
        Some(
            Job { config: self, node, version, path: EARLY_CONFIG, edits, before_kubeadm, secrets, problems }
                .plan(dialect),
        )
    }

    fn remaining(&self, node: &Node<'_>) -> Vec<String> {
        remaining::tasks(self, node)
    }
}

/// kubeadm takes a bare host too.
fn parse_endpoint(text: &str) -> Option<Endpoint> {
    text.parse().ok().or_else(|| Endpoint::new(text, USUAL_PORT.into()).ok())
}

impl Kubeadm {
    /// The port at which the init node's API server listens.
    fn bind_port(&self) -> i32 {
        let local = self.spec.init_configuration.as_ref().and_then(|init| init.local_api_endpoint.as_ref());
        local.and_then(|local| local.bind_port).filter(|port| *port != 0).unwrap_or(USUAL_PORT)
    }
}

impl Job<'_> {
    fn plan(mut self, dialect: Dialect) -> Plan {
        let (spec, origin, role) = (&self.config.spec, &self.config.origin, self.node.role);
        self.warn_of_unused_fields();
        let mut plan = self.host();
        plan.steps = Step::list(items(&spec.pre_kubeadm_commands), origin, "preKubeadmCommands");
        let post = Step::list(items(&spec.post_kubeadm_commands), origin, "postKubeadmCommands");
        self.edits = edits(&plan);
        self.path = self.config_path(&post);
        let path = self.path;
        self.warn_of_other_path(plan.steps.iter().chain(&post));

        let mut files = if role == Role::Worker { Vec::new() } else { self.pki_files() };
        files.append(&mut plan.files);
        let documents = if role == Role::Init { self.init(dialect) } else { self.join(dialect, &mut files) };
        for (document, origin) in &documents {
            checks::document(document, origin, &self.edits, self.problems);
        }

        plan.steps.append(&mut self.before_kubeadm);
        plan.steps.push(self.kubeadm_step(path, plan.windows, &mut files));
        let is_early = path == EARLY_CONFIG;
        files.push(File::new(path, if is_early { 0o600 } else { 0o640 }, Content::Yaml(documents)));
        if is_early {
            plan.steps.push(Step::required("retire the kubeadm config", format!("mv {path} /tmp/")));
        }
        if self.node.keeps_run {
            // This makes the sentinel's folder, on Windows too.
            let text = "This file makes sure that its folder exists.\n";
            files.push(File::new("/run/cluster-api/placeholder", 0o640, Content::Literal(text.to_owned())));
        }
        plan.steps.extend(post);
        let service = Service { name: "kubeadm".to_owned(), runs_if_exists: is_early.then(|| path.to_owned()) };
        Plan { files, service, ..plan }
    }

    /// Each format has its own place for the config. A config that is rendered in another format than its own keeps
    /// its own place if its commands rely on that.
    fn config_path(&self, post: &[Step]) -> &'static str {
        let texts = || self.edits.0.iter().chain(post.iter().map(|step| &step.command));
        let own_format_keeps_run = self.config.format().keeps_run();
        let own_place = if own_format_keeps_run { RUN_DIRECTORY } else { EARLY_CONFIG };
        let is_in_run =
            if texts().any(|text| text.contains(own_place)) { own_format_keeps_run } else { self.node.keeps_run };
        match self.node.role {
            _ if !is_in_run => EARLY_CONFIG,
            Role::Init => INIT_CONFIG,
            Role::ControlPlane | Role::Worker => JOIN_CONFIG,
        }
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
            return Step::required("kubeadm init", format!("kubeadm init {flags} --skip-token-print"));
        }
        if config.retired.retry_join && windows {
            let origin = config.origin.field("useExperimentalRetryJoin");
            self.problems.error(&origin, "needs a POSIX shell, and this config is for Windows");
        } else if config.retired.retry_join {
            let script = if self.node.keeps_run { RETRY_SCRIPT } else { RETRY_SCRIPT_IN_OPT };
            files.push(File::new(script, 0o755, Content::Literal(include_str!("retry-join.sh").to_owned())));
            let ending = if self.version.release() >= (1, 31) { "join" } else { "phases" };
            return Step::required("kubeadm join", format!("{script} {role} {ending} {flags}"));
        }
        Step::required("kubeadm join", format!("kubeadm join {flags}"))
    }

    /// Such a command may be meant for several formats, and test which of the files exists.
    fn warn_of_other_path<'s>(&mut self, steps: impl Iterator<Item = &'s Step>) {
        let (used, other) =
            if self.path == EARLY_CONFIG { (EARLY_CONFIG, RUN_DIRECTORY) } else { (RUN_DIRECTORY, EARLY_CONFIG) };
        for step in steps.filter(|step| step.command.contains(other) && !step.command.contains(used)) {
            self.problems.warn(&step.origin, format!("mentions {other}, but kubeadm's config is at {used}"));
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

/// The commands, files and added configs of `plan` that mention kubeadm's config.
fn edits(plan: &Plan) -> Edits {
    let mut texts: Vec<String> = plan.steps.iter().map(|step| step.command.clone()).collect();
    for file in &plan.files {
        match &file.content {
            Content::Text(text, _) => texts.push(text.clone()),
            Content::Bytes(bytes) => texts.push(String::from_utf8_lossy(bytes).into_owned()),
            _ => {}
        }
    }
    for addition in &plan.additions {
        if let Addition::ContainerLinux { text, .. } = addition {
            texts.push(text.0.clone());
        }
    }
    texts.retain(|text| text.contains(EARLY_CONFIG) || text.contains(RUN_DIRECTORY));
    Edits(texts)
}
