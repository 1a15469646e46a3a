//! `cargo xtask boot` boots emulated machines from the output of `keelgen`, with the real cloud-init and kubeadm.
//!
//! The rendered commands run only in a [`Guest`](guest::Guest), whose network leads nowhere.

mod cluster;
mod failure;
mod guest;
mod image;
mod lab;
mod network;
mod worker;

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use self::image::Image;
use self::lab::Lab;
use crate::process::Run;

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only the scenarios whose name contains this text
    filter: Option<String>,
}

struct Scenario {
    name: &'static str,
    /// What it adds to the patches of the example's ClusterClass.
    patches: &'static str,
    /// On success, returns a summary of what it saw.
    check: fn(&Lab) -> Result<String>,
}

const SCENARIOS: [Scenario; 2] = [
    Scenario { name: "failure", patches: include_str!("failure.yaml"), check: failure::check },
    Scenario { name: "cluster", patches: include_str!("cluster.yaml"), check: cluster::check },
];

/// Runs the scenarios one at a time. Each leaves its logs in a subfolder of target/boot.
pub fn run(Arguments { filter }: &Arguments) -> Result<()> {
    let mut scenarios = Vec::from(SCENARIOS);
    scenarios.retain(|scenario| filter.as_ref().is_none_or(|filter| scenario.name.contains(filter)));
    ensure!(!scenarios.is_empty(), "no scenario matches the filter");
    let user = Command::new("id").arg("-u").text()?;
    ensure!(user.trim() == "0", "the boot checks must run as root, to create namespaces and a root filesystem");

    let (keelgen, folder) = (crate::build(&["--bin", "keelgen"])?, crate::root().join("target/boot"));
    let image = Image::install()?;
    let mut failed = 0;
    for Scenario { name, patches, check } in &scenarios {
        let start = Instant::now();
        let result = Lab::new(&image, &keelgen, folder.join(name), patches).and_then(|lab| check(&lab));
        if !crate::report(name, result.map(|seen| format!("{seen}, in {} s", start.elapsed().as_secs()))) {
            failed += 1;
        }
    }
    ensure!(failed == 0, "{failed} of {} scenarios failed", scenarios.len());
    Ok(())
}
