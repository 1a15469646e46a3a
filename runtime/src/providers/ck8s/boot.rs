//! From what manifests and plain inputs have in common to a plan.

use keelgen_boot::{Addition, Hidden, Origin, Plan, Role, Service, Step, yaml};
use keelgen_ck8s::inputs::BaseUserData;
use serde_json::{Map, Value};

use super::files::{self, ETC};
use super::job::{Boot, Job};
use crate::common::{Product, items};

impl Job<'_> {
    pub(super) fn render(mut self, boot: Boot) -> Option<Vec<Product>> {
        let flags = [("--token-ttl", self.node.options.token_ttl.is_some())];
        self.problems.warn_of_unused_flags("Canonical Kubernetes", &flags);
        let version = &boot.base.kubernetes_version;
        self.node.check_skew(version, self.node.control_plane_version(), self.origin, self.problems);
        Product::only(Plan {
            boot_commands: Step::list(items(&boot.base.boot_commands), self.origin, "bootCommands"),
            steps: steps(&boot.base, self.node.role, self.origin),
            additions: user_data(&boot.base, self.origin).into_iter().collect(),
            service: Service { name: "ck8s-bootstrap".to_owned(), ..Service::default() },
            files: self.files(boot)?,
            ..Plan::default()
        })
    }
}

fn steps(base: &BaseUserData, role: Role, origin: &Origin) -> Vec<Step> {
    let script = |name: &str| Step::required(name, files::script_path(name));
    let proxies = files::proxies(base);
    // These come before the tracing starts, as a proxy's URL may hold a password.
    let mut steps: Vec<_> = proxies.iter().map(|(kind, _)| export(kind)).collect();
    steps.push(Step { is_required: false, ..Step::required("trace", "set -x") });
    steps.extend((!proxies.is_empty()).then(|| script("configure-proxy")));
    steps.extend(files::store_proxy(base).map(|_| script("configure-snapstore-proxy")));
    steps.extend(Step::list(items(&base.pre_run_commands), origin, "preRunCommands"));
    steps.extend((base.air_gapped != Some(true)).then(|| script("install")));
    let of_role: &[&str] = match role {
        Role::Init => &["bootstrap", "load-images", "wait-apiserver-ready", "deploy-manifests", "configure-auth-token"],
        Role::ControlPlane => &["load-images", "join-cluster", "wait-apiserver-ready"],
        Role::Worker => &["load-images", "join-cluster"],
    };
    let names = [&["disable-host-services"], of_role, &["configure-node-token", "create-sentinel-bootstrap"]].concat();
    steps.extend(names.into_iter().map(script));
    steps.extend(Step::list(items(&base.post_run_commands), origin, "postRunCommands"));
    steps
}

/// Gives the later steps one of the proxy variables, in lower and upper case.
fn export(kind: &str) -> Step {
    let (lower, upper) = (format!("{kind}_proxy"), format!("{}_PROXY", kind.to_uppercase()));
    let command = format!("{lower}=$(cat {ETC}/{kind}-proxy) && export {lower} {upper}=\"${lower}\"");
    Step::required(format!("export {lower}"), command)
}

fn user_data(base: &BaseUserData, origin: &Origin) -> Option<Addition> {
    let entries = base.additional_user_data.iter().flatten();
    // Text that is empty, or only looks like a comment, must not vanish as a null.
    let parse = |text: &str| match yaml::parse(text) {
        Ok(value) if !value.is_null() || matches!(text.trim(), "null" | "~") => value,
        _ => text.into(),
    };
    let keys: Map<String, Value> = entries.map(|(key, text)| (key.clone(), parse(text))).collect();
    let origin = origin.field("additionalUserData").hidden();
    (!keys.is_empty()).then(|| Addition::CloudConfig(Hidden(Value::from(keys).to_string()), origin))
}
