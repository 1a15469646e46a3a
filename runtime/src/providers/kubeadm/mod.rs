//! The kubeadm bootstrap provider and its control plane, in every API version.

mod checks;
mod dialect;
mod discovery;
mod documents;
mod go_template;
mod host;
mod job;
mod network;
mod pki;
mod registration;
mod release;
mod remaining;

use keelgen_boot::{Addition, Content, File, Format, Origin, Plan, Problems, Role, Service, Step};
use keelgen_secrets::{Secrets, Token};

use self::checks::Edits;
use self::dialect::Dialect;
use self::job::{Job, parse_endpoint};
use crate::common::{Config, Node, Product, Shared, items};

pub(crate) use job::Kubeadm;

/// Where kubeadm's config goes if `/run` is not there yet. Templates edit it under this name.
const EARLY_CONFIG: &str = "/etc/kubeadm.yml";
const RUN_DIRECTORY: &str = "/run/kubeadm/";
const INIT_CONFIG: &str = "/run/kubeadm/kubeadm.yaml";
const JOIN_CONFIG: &str = "/run/kubeadm/kubeadm-join-config.yaml";
const RETRY_SCRIPT: &str = "/usr/local/bin/kubeadm-bootstrap-script";
/// Where that script goes on the systems that boot from Ignition, whose `/usr` is read-only.
const RETRY_SCRIPT_IN_OPT: &str = "/opt/bin/kubeadm-bootstrap-script";

/// From this verbosity on, kubeadm logs the bodies of its requests.
const LOGS_BODIES: i32 = 8;

impl Config for Kubeadm {
    fn likely_roles(&self) -> Vec<Role> {
        let join = self.spec.join_configuration.as_ref().filter(|_| self.has_block("joinConfiguration"));
        let inits = self.has_block("initConfiguration") || self.has_block("clusterConfiguration");
        match (inits && !self.id.is_template(), join) {
            (true, None) => vec![Role::Init],
            (true, Some(_)) => vec![Role::Init, Role::ControlPlane],
            (false, Some(join)) if join.control_plane.is_some() => vec![Role::ControlPlane],
            (false, _) => vec![Role::Worker],
        }
    }

    fn version(&self) -> Option<(String, Origin)> {
        let inner =
            || Some((self.retired("kubernetesVersion")?, self.origin.member("clusterConfiguration.kubernetesVersion")));
        self.version.clone().map(|version| (version, self.version_origin.clone())).or_else(inner)
    }

    fn format(&self) -> Option<Format> {
        self.spec.format.as_ref()?.as_str().parse().ok()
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

    fn render(&self, node: &Node<'_>, secrets: &mut Secrets, problems: &mut Problems) -> Option<Vec<Product>> {
        let version = problems.accept(&self.origin, node.needed_version())?;
        let dialect = problems.accept(&self.origin, Dialect::of(version))?;
        node.check_skew(&version.to_string(), node.control_plane_version(), &self.origin, problems);
        let (edits, before_kubeadm) = (Edits(Vec::new()), Vec::new());
        let job = Job { config: self, node, version, path: EARLY_CONFIG, edits, before_kubeadm, secrets, problems };
        Product::only(job.plan(dialect))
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
        plan.steps = Step::list(items(&spec.pre_kubeadm_commands), origin, "preKubeadmCommands");
        let post = Step::list(items(&spec.post_kubeadm_commands), origin, "postKubeadmCommands");
        self.edits = edits(&plan);
        self.path = self.config_path(&post);
        let path = self.path;
        self.warn_of_other_path(plan.steps.iter().chain(&post));

        let mut files = if role == Role::Worker { Vec::new() } else { self.pki_files() };
        files.append(&mut plan.files);
        let config_file = self.config_file(dialect, &mut files);

        plan.steps.append(&mut self.before_kubeadm);
        plan.steps.push(self.kubeadm_step(path, plan.windows, &mut files));
        let is_early = path == EARLY_CONFIG;
        files.push(File::new(path, if is_early { 0o600 } else { 0o640 }, config_file));
        if is_early {
            plan.steps.push(Step::required("retire the kubeadm config", format!("mv {path} /tmp/")));
        }
        if self.node.format.keeps_run() {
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
        let mut texts = self.edits.0.iter().chain(post.iter().map(|step| &step.command));
        let own_format_keeps_run = self.config.format().is_none_or(Format::keeps_run);
        let own_place = if own_format_keeps_run { RUN_DIRECTORY } else { EARLY_CONFIG };
        let needs_own_place = texts.any(|text| text.contains(own_place));
        let is_in_run = if needs_own_place { own_format_keeps_run } else { self.node.format.keeps_run() };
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
        if config.retries_join() && windows {
            let origin = config.origin.member("useExperimentalRetryJoin");
            self.problems.error(&origin, "needs a POSIX shell, and this config is for Windows");
        } else if config.retries_join() {
            let script = if self.node.format.keeps_run() { RETRY_SCRIPT } else { RETRY_SCRIPT_IN_OPT };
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
        let (config, node) = (self.config, self.node);
        for (field, readers) in [
            ("initConfiguration", &[Role::Init][..]),
            ("clusterConfiguration", &[Role::Init, Role::ControlPlane]),
            ("joinConfiguration", &[Role::ControlPlane, Role::Worker]),
        ] {
            if config.has_block(field) && !node.config_has_role(readers) {
                self.problems.warn(&config.origin.field(field), format!("has no effect in the role {}", node.role));
            }
        }
        if config.retries_join() && !node.config_has_role(&[Role::ControlPlane, Role::Worker]) {
            self.problems.warn(&config.origin.member("useExperimentalRetryJoin"), "has no effect in the role init");
        }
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
        if let Addition::ContainerLinux(text, _) = addition {
            texts.push(text.0.clone());
        }
    }
    texts.retain(|text| text.contains(EARLY_CONFIG) || text.contains(RUN_DIRECTORY));
    Edits(texts)
}
