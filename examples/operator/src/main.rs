//! `site-operator ADDRESS CERTIFICATE KEY` reconciles Sites, and serves their webhooks at `ADDRESS`.

mod apis;
mod controller;
mod webhooks;

use anyhow::{Result, bail};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let [_, address, certificate, key] = &Vec::from_iter(std::env::args())[..] else {
        bail!("usage: site-operator ADDRESS CERTIFICATE KEY");
    };
    let client = kube::Client::try_default().await?;
    tokio::select! {
        served = webhooks::serve(address.parse()?, certificate, key) => served,
        () = controller::run(client) => Ok(()),
    }
}
