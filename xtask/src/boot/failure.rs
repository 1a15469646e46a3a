//! A failing step stops the bootstrap, and the node says which step it was.

use std::time::Duration;

use anyhow::Result;

use super::guest::{Guest, Machine};
use super::lab::Lab;

const NODE: Machine = Machine { name: "cp-1", mac: "52:54:00:00:02:11", address: "192.0.2.11", cpus: 1 };
const PATIENCE: Duration = Duration::from_secs(15 * 60);

pub fn check(lab: &Lab) -> Result<String> {
    lab.render_all()?;
    let guest = Guest::start(lab, &NODE, None)?;
    guest.wait_for_cloud_init(PATIENCE)?;
    let outcome = guest.expect(&[
        ("sudo ls /run/cluster-api | grep ^bootstrap-", "bootstrap-failure\n"),
        ("sudo cat /run/cluster-api/bootstrap-failure", "step=preKubeadmCommands[1]\nexit_code=7\n"),
        ("ls /srv", "before\n"),
        ("sudo find /etc/kubernetes -name '*.conf'", ""),
        ("systemctl show --value --property=Result cloud-final", "exit-code\n"),
    ]);
    outcome.map_err(|error| guest.failure(&format!("{error:#}")))?;
    Ok("the failure file names the step, no later step ran, and there is no success file".into())
}
