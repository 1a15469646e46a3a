//! `keelgen token`.

use std::path::PathBuf;
use std::time::Duration;

use keelgen_runtime::secrets::{self, Secrets};
use keelgen_runtime::{Diagnostic, Role, duration};

use crate::render::{entropy, found_wanting, one_of};
use crate::terminal::{self, Exit, Stop};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    store: Store,
    /// The only role that is given the token [default: both that join]
    #[arg(long, value_parser = one_of(&[Role::ControlPlane, Role::Worker], Role::name))]
    role: Option<Role>,
    /// How long it lasts from now; 0 is for ever
    #[arg(long, value_name = "DURATION", default_value = "24h", value_parser = duration::parse)]
    ttl: Duration,
}

// The secrets of a cluster that has been rendered. A doc comment would become the help of both commands.
#[derive(clap::Args)]
pub(crate) struct Store {
    /// The file in which `keelgen render` keeps the cluster's keys
    #[arg(long, value_name = "FILE")]
    secrets: PathBuf,
    /// The cluster, if the file holds several
    #[arg(long, value_name = "NAME")]
    cluster_name: Option<String>,
}

impl Store {
    /// Prints what `work` makes from the secrets and the cluster's name, once anything new has been kept.
    pub fn print(&self, work: impl Fn(&mut Secrets, Option<&str>) -> Result<String, String>) -> Result<Exit, Stop> {
        let path = &self.secrets;
        path.metadata().map_err(|error| Stop::error(format!("can't read {}: {error}", path.display())))?;
        let result = secrets::update(path, &entropy()?, |secrets| work(secrets, self.cluster_name.as_deref()));
        match result.map_err(|error| Stop::error(error.to_string()))? {
            Ok(text) => terminal::print(text).map(|()| Exit::Fine),
            Err(message) => Ok(found_wanting(&[Diagnostic::error(message)])),
        }
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Stop> {
    arguments.store.print(|secrets, cluster| secrets.issue_token(cluster, arguments.role, arguments.ttl))
}
