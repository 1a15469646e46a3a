//! Three machines become a cluster, and the worker joins it later with a new token.

use std::fs::{self, File};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};

use super::guest::{Guest, Machine};
use super::lab::{Lab, RENDER};
use super::worker;
use crate::process::Run;

const INIT: Machine = Machine { name: "cp-1", mac: "52:54:00:00:02:11", address: "192.0.2.11", cpus: 2 };
const SECOND: Machine = Machine { name: "cp-2", mac: "52:54:00:00:02:12", address: "192.0.2.12", cpus: 2 };
const WORKER: Machine = Machine { name: "worker-1", mac: "52:54:00:00:02:21", address: "192.0.2.21", cpus: 1 };

const BOOT_PATIENCE: Duration = Duration::from_secs(30 * 60);
/// Any request may fail while etcd gains a member, so all of them are repeated.
const API_PATIENCE: Duration = Duration::from_secs(10 * 60);
const EXTRA_DISK_BYTES: u64 = 64 << 20;

pub fn check(lab: &Lab) -> Result<String> {
    lab.render_all()?;
    let init = Guest::start(lab, &INIT, None)?;
    // It boots before there is a cluster, so it has to wait for one.
    let second = Guest::start(lab, &SECOND, None)?;
    fs::write(lab.path("admin.conf"), lab.as_in_tutorial("kubeconfig --secrets seeds/secrets.yaml")?)?;
    wait_for_bootstrap(lab, &init)?;

    let token = add_token(lab, &init)?;
    let disk = lab.path("extra.img");
    File::create(&disk)?.set_len(EXTRA_DISK_BYTES)?;
    lab.as_in_tutorial(&format!(
        "{RENDER} --node-name worker-1 --secrets seeds/secrets.yaml --out seeds/worker-1.img"
    ))?;
    let worker = Guest::start(lab, &WORKER, Some(&disk))?;
    wait_for_bootstrap(lab, &worker)?;
    let contents = worker.expect(worker::EXPECTED);
    lab.note(if contents.is_ok() { "the worker's contents are right" } else { "the worker's contents are wrong" });

    crate::all_of([contents, wait_for_bootstrap(lab, &second).and_then(|()| check_cluster(lab, &init, &token))])?;
    Ok(format!("3 nodes are Ready, the worker used the new token, and its {} checks pass", worker::EXPECTED.len()))
}

fn wait_for_bootstrap(lab: &Lab, guest: &Guest) -> Result<()> {
    guest.wait_for_cloud_init(BOOT_PATIENCE)?;
    let outcome = guest.expect(&[("sudo ls /run/cluster-api | grep ^bootstrap-", "bootstrap-success.complete\n")]);
    outcome.map_err(|error| guest.failure(&format!("{error:#}")))?;
    lab.note(&format!("{} has the success file", guest.machine.name));
    Ok(())
}

/// Registers a token that the init node has never seen, and returns its ID.
fn add_token(lab: &Lab, init: &Guest) -> Result<String> {
    let secret = lab.as_in_tutorial("token --secrets seeds/secrets.yaml")?;
    let apply = || lab.kubectl("apply --filename=- --output=name").bytes(&secret);
    let name = String::from_utf8(init.wait_for("the new token to be accepted", API_PATIENCE, apply)?)?;
    let id = name.trim().strip_prefix("secret/bootstrap-token-");
    Ok(id.with_context(|| format!("`keelgen token` created {name:?}"))?.to_owned())
}

fn check_cluster(lab: &Lab, init: &Guest, token: &str) -> Result<()> {
    let wait_for_rows = |what: &str, query: &str, expected: &[String]| {
        init.wait_for(what, API_PATIENCE, || {
            let table = lab.kubectl(&format!("get --no-headers {query}")).text()?;
            let rows: Vec<_> = table.lines().map(|row| Vec::from_iter(row.split_whitespace()).join(" ")).collect();
            ensure!(expected.iter().all(|row| rows.contains(row)), "expected {expected:?}, but got:\n{table}");
            Ok(())
        })
    };
    let ready = r#"--output=custom-columns=:metadata.name,:status.conditions[?(@.type=="Ready")].status"#;

    let nodes = [INIT, SECOND, WORKER].map(|Machine { name, address, .. }| format!("{name} True {address}"));
    wait_for_rows("the nodes to be Ready", &format!("nodes {ready},:status.addresses[0].address"), &nodes)?;
    lab.note("all nodes are Ready");
    let columns = ":metadata.name,:spec.taints[?(@.key==\"example.com/gpu\")].key,:status.capacity.pods";
    let query = format!("nodes --selector=example.com/rack=a --output=custom-columns={columns}");
    wait_for_rows("the worker's label, taint and patched flag", &query, &["worker-1 example.com/gpu 60".to_owned()])?;

    let components = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"];
    let pods = [INIT, SECOND].map(|node| components.map(|component| format!("{component}-{} True", node.name)));
    wait_for_rows("the control plane to be Ready", &format!("pods --namespace=kube-system {ready}"), &pods.concat())?;
    lab.note("both control planes are Ready");

    // A kubelet asks for its first certificate as the user of its token, and only the worker has this token.
    let requesters = "certificatesigningrequests --output=custom-columns=:spec.username";
    wait_for_rows("a request with the new token", requesters, &[format!("system:bootstrap:{token}")])
}
