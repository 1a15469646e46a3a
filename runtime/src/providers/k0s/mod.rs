//! k0smotron's bootstrap provider for k0s and its control plane, in every API version.

mod arguments;
mod binary;
mod checks;
mod cluster_config;
mod files;
mod install;
mod job;
mod leave;
mod remaining;
mod settings;
mod tokens;
mod tunnel;
mod version;
mod words;

use keelgen_boot::{Content, Endpoint, File, Format, Origin, Plan, Problems, Role, Service, Step, jinja};
use keelgen_secrets::Secrets;
use keelgen_support::names;

use self::job::{Job, Kind};
use crate::common::{Config, Node, Product, Shared, items};

pub(crate) use job::K0s;

impl Config for K0s {
    fn likely_roles(&self) -> Vec<Role> {
        match self.kind {
            Kind::Worker => vec![Role::Worker],
            _ if self.why_alone().is_some() => vec![Role::Init],
            _ => vec![Role::Init, Role::ControlPlane],
        }
    }

    fn version(&self) -> Option<(String, Origin)> {
        Some((self.version_text()?.to_owned(), self.version_origin.clone()))
    }

    fn format(&self) -> Option<Format> {
        self.spec.provisioner.as_ref()?.r#type.as_ref()?.as_str().parse().ok()
    }

    fn share(&self, role: Role, shared: &mut Shared) {
        if role == Role::Init {
            shared.endpoint = self.own_endpoint().or(shared.endpoint.take());
            if self.kind == Kind::Controller {
                shared.version = self.version_text().and_then(|text| text.parse().ok());
            }
            shared.join_port = Some(self.join_port());
            shared.closed_to.extend(self.why_alone().map(|reason| (Role::ControlPlane, reason)));
            shared.closed_to.extend(self.why_alone().filter(|_| self.arguments.is_single).map(|it| (Role::Worker, it)));
        }
    }

    fn is_per_machine(&self) -> bool {
        true
    }

    fn has_join_api(&self) -> bool {
        true
    }

    fn render(&self, node: &Node<'_>, secrets: &mut Secrets, problems: &mut Problems) -> Option<Vec<Product>> {
        let mut job = Job { config: self, node, name: node.name?, version: None, secrets, problems };
        job.check_role()?;
        job.check_platform()?;
        job.check_name();
        job.check_install_directory();
        let registered = node.registration.label_list().into_iter().chain(node.registration.taint_list());
        if registered.count() > 0 && !self.runs_kubelet() && node.options.inventory.is_some() {
            let message = format!("{} has no Node for its labels and taints, as it runs no kubelet", job.name);
            job.problems.warn(&self.origin, message);
        }
        job.version = job.version();
        Product::only(job.plan())
    }

    fn remaining(&self, node: &Node<'_>) -> Vec<String> {
        remaining::tasks(self, node)
    }
}

impl<'a> Job<'a> {
    fn plan(mut self) -> Plan {
        let (config, role) = (self.config, self.node.role);
        self.problems.warn_of_unused_flags("k0s", &[("--join-timeout", self.node.options.join_timeout.is_some())]);
        let (mut files, mut flags, mut expiry) = (Vec::new(), install::Files::default(), None);
        let user_files = self.user_files();
        let cluster_config = self.cluster_config(&user_files);
        if let Some(document) = &cluster_config {
            let content = Content::Yaml(vec![(document.clone(), config.origin.field("k0s"))]);
            let path = flags.config.insert(config.working_file("/etc", "k0s.yaml"));
            files.push(File::new(path.as_str(), 0o644, content));
        }
        if role == Role::Init {
            files.extend(self.pki_files());
            expiry = self.register_tokens(&mut files);
        } else {
            let token = Content::Literal(self.join_token().unwrap_or_default());
            files.push(File::new(flags.token.insert(config.working_file("/etc", "k0s.token")).as_str(), 0o600, token));
        }
        files.extend(self.tunnel(cluster_config.as_ref()));
        files.extend(user_files);

        let mut steps = Step::list(items(&config.spec.pre_k0s_commands), &config.origin, "preK0sCommands");
        steps.push(self.stop());
        steps.extend(self.download());
        if role != Role::Worker && self.is_before([1, 31, 6]) {
            files.extend(leave::files(config, &config.binary(self.node), self.name));
            steps.push(leave::register(config));
        }
        steps.extend(expiry);
        steps.extend([self.install(&flags), self.start()]);
        steps.extend(Step::list(items(&config.spec.post_k0s_commands), &config.origin, "postK0sCommands"));
        let service = Service { name: "k0s-bootstrap".to_owned(), runs_if_exists: None };
        Plan { files, steps, service, additions: self.additions(), ..Plan::default() }
    }

    fn check_role(&mut self) -> Option<()> {
        let (config, role) = (self.config, self.node.role);
        let closed = self.node.shared.closed_to.iter().find(|(closed, _)| *closed == role).map(|(_, reason)| *reason);
        let fault = match (config.kind, role, closed.or(config.why_alone().filter(|_| role == Role::ControlPlane))) {
            (Kind::Worker, Role::Init | Role::ControlPlane, _) => {
                format!("a worker's config cannot have the role {role}; use a K0sControllerConfig")
            }
            (Kind::Controller, Role::Worker, _) => {
                "a controller's config cannot make a worker; label its Machine `cluster.x-k8s.io/control-plane`".into()
            }
            (_, Role::Worker, Some(reason)) => format!("no worker can join a controller that {reason}"),
            (_, _, Some(reason)) => format!("no controller can join one that {reason}"),
            (_, _, None) => return Some(()),
        };
        self.problems.accept(&config.origin, Err(fault))
    }

    fn check_platform(&mut self) -> Option<()> {
        let (own, origin) =
            (self.config.spec.provisioner.clone().unwrap_or_default(), self.config.origin.field("provisioner"));
        let platform = own.platform.filter(|it| it.as_str() == "windows").map(|_| ("platform", "Windows nodes"));
        let shell = own.r#type.filter(|it| it.as_str().starts_with("powershell")).map(|_| ("type", "PowerShell"));
        for (field, what) in platform.iter().chain(&shell) {
            self.problems.error(&origin.field(field), format!("keelgen does not render {what} for k0s"));
        }
        platform.or(shell).is_none().then_some(())
    }

    /// The name goes into arguments, a label and a script, so it must be a plain one.
    fn check_name(&mut self) {
        let is_plain = |tag: &&String| tag.chars().all(|c| c.is_ascii_alphanumeric() || "{}._ ".contains(c));
        let tags = jinja::expressions(self.name);
        let sample = tags.iter().filter(is_plain).fold(self.name.to_owned(), |name, tag| name.replace(tag, "a"));
        let mut faults = names::dns1123_subdomain(&sample);
        if faults.is_empty() && self.config.runs_kubelet() {
            faults = names::label_value(&sample);
        }
        if let Some(fault) = faults.first() {
            let message = format!("a machine cannot be named {:?}: {fault}; give --node-name", self.name);
            self.problems.error(&Origin::default(), message);
        }
    }

    fn endpoint(&mut self) -> Option<&'a Endpoint> {
        let missing = "k0s needs the cluster's endpoint, which the manifests lack; give --endpoint HOST:PORT";
        self.problems.accept(&self.config.origin, self.node.endpoint().ok_or(missing))
    }
}
