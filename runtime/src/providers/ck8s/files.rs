//! The scripts, and the files from which they read every value. No value is ever part of a script.

use std::path::Path;

use keelgen_boot::{Content, File, Origin, Problems, Role, jinja};
use keelgen_ck8s::inputs::{BaseUserData, SnapSourceKind};

use super::assemble::Assembled;
use super::job::{Boot, Job};
use super::proxy;
use crate::common::filled;

pub(super) const ETC: &str = "/capi/etc";

/// A file of the user's that is merged over the generated configuration, and not written.
const EXTRA_CONFIG: &str = "/capi/etc/extra-config.yaml";

const CONFIG: &str = "/capi/etc/config.yaml";
/// `--join-timeout` overrides a file of the user's here.
const TIMEOUT: &str = "/capi/etc/timeout-seconds";

const SCRIPT_MODE: u32 = 0o500;
const VALUE_MODE: u32 = 0o400;

macro_rules! scripts {
    ($($name:literal,)+) => { [$(($name, include_str!(concat!("scripts/", $name, ".sh")))),+] };
}

/// Users replace a step by writing its script, so these names are fixed.
const SCRIPTS: [(&str, &str); 12] = scripts![
    "configure-proxy",
    "configure-snapstore-proxy",
    "install",
    "disable-host-services",
    "bootstrap",
    "load-images",
    "join-cluster",
    "wait-apiserver-ready",
    "deploy-manifests",
    "configure-auth-token",
    "configure-node-token",
    "create-sentinel-bootstrap",
];

pub(super) fn script_path(name: &str) -> String {
    format!("/capi/scripts/{name}.sh")
}

/// The proxy variables that are set, as `http`, `https` or `no`.
pub(super) fn proxies(base: &BaseUserData) -> Vec<(&'static str, String)> {
    let all = [("http", &base.http_proxy), ("https", &base.https_proxy), ("no", &base.no_proxy)];
    all.into_iter().filter_map(|(kind, value)| Some((kind, filled(value)?))).collect()
}

/// The scheme, domain and ID of the store proxy, if there is one.
pub(super) fn store_proxy(base: &BaseUserData) -> Option<[String; 3]> {
    let scheme = base.snapstore_proxy_scheme.as_ref()?.as_str().to_owned();
    Some([scheme, filled(&base.snapstore_proxy_domain)?, filled(&base.snapstore_proxy_id)?])
}

/// A script without its comments and indentation. With them, the first node's data would not fit in the 16 KiB of AWS.
fn script((name, text): (&str, &str)) -> File {
    let lines = text.split_inclusive('\n').filter(|line| !line.starts_with("# "));
    let code = lines.map(|line| line.trim_start_matches(' ')).collect();
    File::new(script_path(name), SCRIPT_MODE, Content::Literal(code))
}

fn setting(name: &str, content: Content) -> File {
    File::new(format!("{ETC}/{name}"), VALUE_MODE, content)
}

fn is_at(file: &File, path: &str) -> bool {
    Path::new(&file.path) == Path::new(path)
}

impl Job<'_> {
    pub(super) fn files(&mut self, mut boot: Boot) -> Option<Vec<File>> {
        let (base, origin, node) = (&boot.base, self.origin, self.node);
        let tokens = self.tokens(base, boot.token.take());
        let text = |name: &str, value: String, place: Origin| setting(name, Content::Text(value, place));
        let mut files = Vec::from(SCRIPTS.map(script));
        for (part, value) in ["scheme", "domain", "id"].into_iter().zip(store_proxy(base).into_iter().flatten()) {
            files.push(text(&format!("snapstore-proxy-{part}"), value, origin.clone()));
        }
        for (kind, value) in proxies(base) {
            files.push(text(&format!("{kind}-proxy"), value, origin.field(&format!("{kind}Proxy")).hidden()));
        }
        let (extra, own): (Vec<_>, Vec<_>) = boot.files.into_iter().partition(|file| is_at(file, EXTRA_CONFIG));
        if let Some(second) = extra.get(1) {
            self.problems.error(&second.origin.field("path"), format!("{EXTRA_CONFIG} is listed twice"));
        }
        for file in own {
            if is_at(&file, CONFIG) {
                let message = format!("would be replaced by the generated file; add to that with {EXTRA_CONFIG}");
                self.problems.error(&file.origin.field("path"), message);
            } else if !(is_at(&file, TIMEOUT) && node.options.join_timeout.is_some()) {
                // It replaces a script or a proxy value. The plan refuses any other two files with one path.
                files.retain(|known| known.origin.document.is_some() || !is_at(known, &file.path));
                files.push(runnable(file, self.problems));
            }
        }

        let Assembled { content, containerd_base } =
            self.assemble(boot.configuration, extra.first(), base.microcluster_port.into());
        files.push(File::new(CONFIG, VALUE_MODE, content));
        let tokens = tokens?;
        files.push(setting("node-token", Content::Literal(tokens.node)));
        files.push(text("microcluster-address", address(base), origin.clone()));
        let name = node.name.or(base.node_name.as_deref()).unwrap_or_default();
        files.push(text("node-name", name.to_owned(), origin.field("nodeName")));
        let (source, value) = self.snap_source(base)?;
        files.push(text(source, value, origin.clone()));
        files.extend(containerd_base.map(|path| text("containerd-base-dir", path, origin.clone())));
        files.extend(
            node.options.join_timeout.map(|it| text("timeout-seconds", it.as_secs().to_string(), origin.clone())),
        );
        if node.role == Role::Init {
            files.push(setting("token", Content::Literal(tokens.cluster)));
            let given = boot.proxy_manifest.map(|text| Content::Text(text, origin.field("k8sdProxyDaemonSet")));
            let manifest = given.unwrap_or_else(|| proxy::manifest(base.microcluster_port));
            files.push(File::new("/capi/manifests/00-k8sd-proxy.yaml", VALUE_MODE, manifest));
        } else {
            files.push(setting("join-token", Content::Literal(tokens.cluster)));
        }
        Some(files)
    }

    /// The name of the file that says where the snap comes from, and its text.
    fn snap_source(&mut self, base: &BaseUserData) -> Option<(&'static str, String)> {
        let Some(source) = &base.snap_source else {
            let version =
                self.node.options.kubernetes_version.clone().map_or_else(|| base.kubernetes_version.parse(), Ok);
            let (major, minor) = self.problems.accept(self.origin, version)?.release();
            return Some(("snap-channel", format!("{major}.{minor}-classic/stable")));
        };
        let name = match source.kind {
            SnapSourceKind::Revision => "snap-revision",
            SnapSourceKind::LocalPath => "snap-local-path",
            _ => "snap-channel",
        };
        Some((name, source.value.clone()))
    }
}

/// An IPv6 address gets brackets. A colon in a Jinja tag does not make one.
fn address(base: &BaseUserData) -> String {
    let (host, port) = (base.microcluster_address.as_deref().unwrap_or_default(), base.microcluster_port);
    let has_colon =
        jinja::expressions(host).iter().fold(host.to_owned(), |rest, tag| rest.replace(tag, "")).contains(':');
    if has_colon && !host.starts_with('[') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
}

/// A file that replaces a script is run by its path, so it takes the script's mode unless it has its own.
fn runnable(mut file: File, problems: &mut Problems) -> File {
    if SCRIPTS.iter().any(|(name, _)| is_at(&file, &script_path(name)))
        && *file.mode.get_or_insert(SCRIPT_MODE) & 0o111 == 0
    {
        problems.error(&file.origin.field("permissions"), "must be executable, as this file replaces a step");
    }
    file
}
