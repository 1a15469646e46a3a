//! Checks that a real kube-apiserver with the first controller's manifests accepts a worker's token, but not a
//! controller's.

use anyhow::{Result, ensure};

use super::{Context, FIRST, Keelgen, SECOND, THIRD, boot, manifest};
use crate::e2e::apiserver::{ApiServer, eventually};
use crate::process::{Run, said};

pub(super) fn check(context: &Context) -> Result<String> {
    let keelgen = Keelgen::new(context, &manifest("ignition"))?;
    let sandbox = boot(context, "ignition", &keelgen.render("ignition", &format!("{FIRST} --token-ttl 2h"))?)?;
    // kubeadm takes the place of k0s here, and creates the server's certificates from our CAs.
    sandbox.run("mkdir /etc/kubernetes; cp -r /var/lib/k0s/pki /etc/kubernetes/")?;
    let server = ApiServer::start(&sandbox, None)?;

    let unpack = |name: &str, flags: &str| {
        let node = boot(context, "shell", &keelgen.render("shell", flags)?)?;
        sandbox.write(&format!("/w/{name}"), node.run("base64 -d /etc/k0s.token | gunzip")?)
    };
    let whoami = |name: &str| {
        sandbox.shell(&format!("kubectl --kubeconfig {name} auth whoami -o jsonpath='{{.status.userInfo.username}}'"))
    };
    let is_refused = |name: &str| -> Result<()> {
        let answer = said(&whoami(name).feed(b"")?);
        ensure!(answer.contains("Unauthorized"), "the token of the {name} gives {answer}");
        Ok(())
    };
    let is_accepted = |name: &str| -> Result<()> {
        let user = eventually(|| whoami(name).text())?;
        ensure!(user.starts_with("system:bootstrap:"), "the {name} authenticates as {user}");
        Ok(())
    };
    unpack("worker", THIRD)?;
    unpack("controller", &format!("{SECOND} --join-endpoint 192.0.2.10:6443"))?;
    is_refused("worker")?;
    let applied = server.kubectl("apply --validate=strict --recursive -f /var/lib/k0s/manifests").text()?;
    ensure!(applied.lines().count() == 4, "expected two tokens and two tunnel objects, but got:\n{applied}");
    is_accepted("worker")?;
    is_refused("controller")?;

    let end = server.kubectl("get secrets -n kube-system -o jsonpath='{.items[0].data.expiration}'").text()?;
    let left = sandbox.run(&format!("echo $(($(date -d \"$(echo {end} | base64 -d)\" +%s) - $(date +%s)))"))?;
    ensure!((6000..=7200).contains(&left.trim().parse::<i64>()?), "a two-hour token expires in {left} s");

    sandbox.write("/w/admin", keelgen.command("kubeconfig --secrets secrets.yaml").bytes(b"")?)?;
    let secrets = keelgen.command("token --secrets secrets.yaml --ttl 1h").bytes(b"")?;
    unpack("later-worker", THIRD)?;
    is_refused("later-worker")?;
    sandbox.shell("kubectl --kubeconfig admin apply -f -").bytes(&secrets)?;
    is_accepted("later-worker")?;
    Ok("a registered worker token, a new token and the kubeconfig work; a controller token is rejected".to_owned())
}
