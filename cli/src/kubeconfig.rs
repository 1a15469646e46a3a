//! `keelgen kubeconfig`.

use std::time::Duration;

use keelgen_runtime::{Endpoint, duration};

use crate::terminal::{Exit, Stop};
use crate::token::Store;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    store: Store,
    /// Where the API server is [default: the endpoint that the init node was rendered with]
    #[arg(long, value_name = "HOST:PORT")]
    endpoint: Option<Endpoint>,
    /// How long its certificate lasts. It cannot be revoked
    #[arg(long, value_name = "DURATION", default_value = "365d", value_parser = duration::parse)]
    ttl: Duration,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Stop> {
    arguments.store.print(|secrets, cluster| secrets.kubeconfig(cluster, arguments.endpoint.as_ref(), arguments.ttl))
}
