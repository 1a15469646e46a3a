//! Which release of k0s a node installs.

use keelgen_boot::Version;

use super::job::{Job, Kind};

/// What k0smotron gives a control plane that names no version.
const FALLBACK_VERSION: &str = "v1.27.9+k0s.0";

impl Job<'_> {
    /// Unlike with other providers, a config's own version overrides that of its Machine.
    pub(super) fn version(&mut self) -> Option<Version> {
        let (config, origin) = (self.config, self.config.version_origin.clone());
        let own = config.version_text().map(str::to_owned);
        let around = self.node.version.as_ref().map(ToString::to_string);
        let text = match config.kind {
            _ if self.node.options.kubernetes_version.is_some() => around,
            Kind::ControlPlane => around.or_else(|| {
                self.problems.warn(&origin, format!("no version is given, so it is {FALLBACK_VERSION}"));
                Some(FALLBACK_VERSION.to_owned())
            }),
            Kind::Controller => self.problems.accept(&origin, own.ok_or("needs a `version`, or --kubernetes-version")),
            Kind::Worker => self.worker_version(own.or(around)),
        };
        let mut text = text?.replacen("-k0s.", "+k0s.", 1);
        if !text.contains('+') {
            text = format!("{}+k0s.0", self.problems.accept(&origin, text.parse::<Version>())?);
        }
        let version = self.problems.accept(&origin, text.parse::<Version>())?;
        let fault = match version.numbers() {
            _ if !text.contains("+k0s.") => "is no k0s release, such as v1.34.3+k0s.0",
            [1, 31, 1] if config.kind == Kind::ControlPlane => "cannot run a control plane",
            _ => return Some(version),
        };
        self.problems.accept(&origin, Err(format!("{text} {fault}")))
    }

    /// A kubelet must not be newer than the API server, so the latest release is no safe default.
    fn worker_version(&mut self, given: Option<String>) -> Option<String> {
        let (origin, cluster) = (self.config.version_origin.clone(), self.control_plane_version());
        let Some(text) = given else {
            if cluster.is_none() && self.config.runs_installer() {
                let message =
                    "needs a `version`, as no control plane in the input has one; or give --kubernetes-version";
                self.problems.error(&origin, message);
            }
            return cluster.map(|version| version.to_string());
        };
        self.node.check_skew(&text, cluster.as_ref(), &origin, self.problems);
        Some(text)
    }

    fn control_plane_version(&mut self) -> Option<Version> {
        // Only a k0s controller shares a join port.
        let fallback = self.node.shared.join_port.and_then(|_| FALLBACK_VERSION.parse().ok());
        self.node.control_plane_version().cloned().or_else(|| self.hosted_version()).or(fallback)
    }

    /// The version of a control plane that runs in a management cluster, whose kind has no schema here.
    fn hosted_version(&mut self) -> Option<Version> {
        let id = self.node.cluster.control_plane.as_ref().filter(|id| id.kind == "K0smotronControlPlane")?;
        let (index, _) = self.node.inputs.of_kind(&id.kind, None).into_iter().find(|(_, hosted)| hosted.is(id))?;
        self.node.inputs.control_plane(index, self.problems)?.0.version?.parse().ok()
    }

    pub(super) fn is_before(&self, numbers: [u32; 3]) -> bool {
        self.version.as_ref().is_some_and(|version| version.numbers() < numbers)
    }
}
