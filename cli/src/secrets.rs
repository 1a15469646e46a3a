//! `keelgen token` and `keelgen kubeconfig`, which work on the secrets file of a cluster that has been rendered.

use std::path::{Path, PathBuf};
use std::time::Duration;

use keelgen_runtime::secrets::{self, Entropy, Error, Secrets};
use keelgen_runtime::{Diagnostic, Endpoint, Role, duration};

use crate::input::one_of;
use crate::terminal::{self, Exit, Stop};

const TOKEN_EXAMPLES: &str = "\
Examples:
  keelgen token --secrets boot/secrets.yaml | kubectl apply -f -
  keelgen token --secrets boot/secrets.yaml --role worker --ttl 2h";

const KUBECONFIG_EXAMPLES: &str = "\
Examples:
  keelgen kubeconfig --secrets boot/secrets.yaml > admin.conf
  keelgen kubeconfig --secrets boot/secrets.yaml --endpoint 192.0.2.10:6443 --ttl 8h";

#[derive(clap::Args)]
#[command(after_help = TOKEN_EXAMPLES)]
pub(crate) struct TokenArguments {
    #[command(flatten)]
    store: Store,
    /// Use the token only for this role [default: both control-plane and worker]
    #[arg(long, value_parser = one_of(&[Role::ControlPlane, Role::Worker], Role::name))]
    role: Option<Role>,
    /// How long the token is valid from now; 0 means that it never expires
    #[arg(long, value_name = "DURATION", default_value = "24h", value_parser = duration::parse)]
    ttl: Duration,
}

#[derive(clap::Args)]
#[command(after_help = KUBECONFIG_EXAMPLES)]
pub(crate) struct KubeconfigArguments {
    #[command(flatten)]
    store: Store,
    /// The address of the API server [default: the endpoint that the init node was rendered with]
    #[arg(long, value_name = "HOST:PORT")]
    endpoint: Option<Endpoint>,
    /// How long the client certificate is valid [default: 365d if its group's access can be revoked, as with kubeadm
    /// 1.29 and later; otherwise 8h]
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    ttl: Option<Duration>,
}

#[derive(clap::Args)]
struct Store {
    /// The secrets file that `keelgen render` wrote for the cluster
    #[arg(long, value_name = "FILE")]
    secrets: PathBuf,
    /// The cluster to use, if the secrets file has several
    #[arg(long, value_name = "NAME")]
    cluster_name: Option<String>,
}

pub(crate) fn token(arguments: &TokenArguments) -> Result<Exit, Stop> {
    let path = &arguments.store.secrets;
    if path.exists() && !path.is_file() {
        let message = format!("can't write the new token to {}, which is not a regular file", path.display());
        return Err(Stop::error(message));
    }
    arguments.store.print(|secrets, cluster| secrets.issue_token(cluster, arguments.role, arguments.ttl))
}

pub(crate) fn kubeconfig(arguments: &KubeconfigArguments) -> Result<Exit, Stop> {
    arguments.store.print(|secrets, cluster| secrets.kubeconfig(cluster, arguments.endpoint.as_ref(), arguments.ttl))
}

/// Runs `work` on the secrets file at `path`, and saves any secrets that it creates.
pub(crate) fn update<T, E>(path: &Path, work: impl FnMut(&mut Secrets) -> Result<T, E>) -> Result<Result<T, E>, Stop> {
    let result = Entropy::system().and_then(|entropy| secrets::update(path, entropy, work));
    result.map_err(|error| Stop::error(error.to_string()))
}

impl Store {
    /// Calls `work` with the secrets and the cluster's name, saves any new secrets, and then prints the result.
    fn print(&self, work: impl Fn(&mut Secrets, Option<&str>) -> Result<String, Error>) -> Result<Exit, Stop> {
        let path = &self.secrets;
        path.metadata().map_err(|error| Stop::error(format!("can't read {}: {error}", path.display())))?;
        let result = update(path, |secrets| work(secrets, self.cluster_name.as_deref()))?;
        let text = result.map_err(|error| Stop::invalid(Diagnostic::error(error.to_string())))?;
        terminal::print(text).map(|()| Exit::Fine)
    }
}
