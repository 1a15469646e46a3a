//! The commands that download, install and start k0s.

use keelgen_boot::{Role, Step, quote};

use super::arguments::KUBELET_FLAG;
use super::job::{Job, K0s};
use super::words;
use crate::common::filled;

const INSTALLER: &str = "https://get.k0s.sh";
const CURL: &str = "curl -sSfL --retry 5";

/// The generated files that `k0s install` is told of.
#[derive(Default)]
pub(super) struct Files {
    pub config: Option<String>,
    pub token: Option<String>,
}

impl K0s {
    fn download_url(&self) -> Option<String> {
        filled(&self.spec.download_url).filter(|url| url != INSTALLER)
    }

    /// Whether the version chooses the binary.
    pub(super) fn runs_installer(&self) -> bool {
        self.spec.pre_installed_k0s != Some(true) && self.download_url().is_none()
    }
}

impl Job<'_> {
    /// Stops the service that an earlier, failed run left. While it runs, both the download and the start fail.
    pub(super) fn stop(&self) -> Step {
        let name = if self.node.role == Role::Worker { "k0sworker" } else { "k0scontroller" };
        let command = format!(
            "if [ -e /etc/systemd/system/{name}.service ]; then systemctl stop {name}; \
             elif [ -e /etc/init.d/{name} ]; then /etc/init.d/{name} stop || true; fi"
        );
        Step::required("stop an earlier k0s", command)
    }

    pub(super) fn download(&self) -> Option<Step> {
        let config = self.config;
        if config.spec.pre_installed_k0s == Some(true) {
            return None;
        }
        let (directory, binary) = (quote(&config.install_directory(self.node)), quote(&config.binary(self.node)));
        let command = match config.download_url() {
            None => self.run_installer(&directory),
            Some(url) => {
                let fetch = match url.split_once("://").filter(|(scheme, _)| scheme.eq_ignore_ascii_case("oci")) {
                    Some((_, blob)) => format!("HOME=/root oras blob fetch --output {binary} {}", quote(blob)),
                    None if url.contains('[') => format!("{CURL} --globoff {} -o {binary}", quote(&url)),
                    None => format!("{CURL} {} -o {binary}", quote(&url)),
                };
                format!("{fetch} && chmod +x {binary}")
            }
        };
        let step = Step::required("download k0s", format!("mkdir -p {directory} && {command}"));
        Some(Step { origin: config.origin.field("downloadURL"), ..step })
    }

    fn run_installer(&self, directory: &str) -> String {
        let version = self.version.as_ref().map(|version| format!(" K0S_VERSION={version}"));
        // Piped straight into `sh`, a failed download would pass for an empty script.
        format!(
            "k0s_installer=$({CURL} {INSTALLER}) && printf '%s\\n' \"$k0s_installer\" | K0S_INSTALL_PATH={directory}{} sh",
            version.unwrap_or_default()
        )
    }

    pub(super) fn install(&mut self, files: &Files) -> Step {
        let (config, name) = (self.config, self.name);
        let (arguments, origin) = (&config.arguments, config.origin.field("args"));
        for (flag, own, given, advice) in [
            ("--config", &files.config, arguments.config(), "remove it, or the field `k0s`"),
            ("--token-file", &files.token, arguments.value("--token-file"), "give your token with --join-token-file"),
        ] {
            if let Some((own, given)) = own.as_ref().zip(given)
                && words::literal(given).as_ref() != Some(own)
            {
                self.problems
                    .error(&origin, format!("{flag} is also given for {own}, and k0s reads only one; {advice}"));
            }
        }
        let flag = |flag: &str, path: &Option<String>| path.as_ref().map(|path| format!("{flag} {}", quote(path)));
        let mut token = flag("--token-file", &files.token);
        let mut words = vec![quote(&config.binary(self.node))];
        if self.node.role == Role::Worker {
            words.push("install worker".to_owned());
            words.extend(token.take());
            words.push("--force".to_owned());
        } else {
            words.push("install controller --force --enable-dynamic-config --env".to_owned());
            words.push(quote(&format!("AUTOPILOT_HOSTNAME={name}")));
        }
        words.extend(config.runs_kubelet().then(|| quote(&format!("--labels=k0smotron.io/machine-name={name}"))));
        // A controller with no kubelet has no Node. k0s adds repeated lists together.
        let registration = &self.node.registration;
        for (flag, list) in [("--labels", registration.label_list()), ("--taints", registration.taint_list())] {
            words.extend(list.filter(|_| config.runs_kubelet()).map(|list| quote(&format!("{flag}={list}"))));
        }
        words.extend(arguments.words.iter().cloned());
        words.extend(flag("--config", &files.config));

        let overrides = config.runs_kubelet() && config.spec.use_system_hostname != Some(true);
        let hostname = overrides.then(|| format!("--hostname-override={name}"));
        let kubelet: Vec<_> = hostname.iter().chain(&arguments.kubelet).map(String::as_str).collect();
        words.extend((!kubelet.is_empty()).then(|| format!("{KUBELET_FLAG}=\"{}\"", kubelet.join(" "))));
        words.extend(token);
        Step { origin, ..Step::required("k0s install", words.join(" ")) }
    }

    pub(super) fn start(&self) -> Step {
        if self.node.role != Role::Worker {
            return Step::required("k0s start", format!("{} start", quote(&self.config.binary(self.node))));
        }
        let attempts =
            [("systemctl", "start k0sworker"), ("rc-service", "k0sworker start"), ("service", "k0sworker start")]
                .map(|(program, arguments)| format!("{{ command -v {program} >/dev/null && {program} {arguments}; }}"));
        Step::required("k0s start", format!("{{ {}; }}", attempts.join(" || ")))
    }
}
