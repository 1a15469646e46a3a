//! Checks that a boot makes the expected calls in order, and that a failure at any step leaves no sentinel file.

use anyhow::{Result, ensure};
use serde_json::json;

use super::{MANIFEST, ROLES, folder, render};
use crate::e2e::node::{self, CALLS, FAILURE, SENTINEL};
use crate::e2e::sandbox::Sandbox;
use crate::e2e::{Check, Context};
use crate::process::{Run, said};

const OLD_SOCKET: &str = "/var/snap/k8s/common/run/containerd.sock";
const NEW_SOCKET: &str = "/opt/c/k8s-containerd/run/containerd/containerd.sock";
/// A file left by the containerd that came with the image.
const LEFTOVER: &str = "/opt/c/run/containerd/state";

/// Each entry has a step, a pattern for the calls that should fail, the number of attempts, and the seconds between
/// them.
const FAULTS: [(&str, &str, usize, u8); 12] = [
    ("configure-proxy", "<snapd.service>", 1, 0),
    ("configure-snapstore-proxy", "^curl", 5, 5),
    ("configure-snapstore-proxy", "<set> <core>", 5, 5),
    ("preRunCommands[0]", "^note <pre>", 1, 0),
    ("install", "<install> <k8s>", 5, 3),
    ("bootstrap", "<bootstrap>", 1, 0),
    ("load-images", "z.tar>", 1, 0),
    ("join-cluster", "<join-cluster>", 1, 0),
    ("wait-apiserver-ready", "</readyz>", 3, 1),
    ("deploy-manifests", "A.yaml>", 1, 0),
    ("configure-auth-token", "<set-auth-token>", 1, 0),
    ("configure-node-token", "<set-node-token>", 1, 0),
];

pub fn checks() -> Vec<Check> {
    let check = |format: &'static str, role: &'static str| {
        Check::new(format!("ck8s/boot/{format}/{role}"), move |context| boot(context, format, role))
    };
    let mut checks: Vec<_> =
        ROLES.into_iter().flat_map(|role| [check("cloud-config", role), check("ignition", role)]).collect();
    checks.extend([check("shell", "init"), Check::new("ck8s/install", install)]);
    checks
}

fn machine(context: &Context) -> Result<Sandbox> {
    let sandbox = Sandbox::new(&context.tools)?;
    sandbox.write("/w/mock", include_str!("mock.sh"))?;
    // The mocks of the snap's programs go in their real folders, which are not always on cloud-init's PATH.
    sandbox.run(
        "for path in /usr/local/bin/snap /usr/local/bin/curl /usr/local/bin/systemctl /usr/local/bin/sleep \
           /usr/local/bin/note /snap/bin/k8s /snap/k8s/current/bin/ctr; do install -D mock $path; done
         printf PATH=/bin >/etc/environment",
    )?;
    Ok(sandbox)
}

/// The calls to the mocks, except those that cloud-init makes itself.
fn calls(sandbox: &Sandbox) -> Result<Vec<String>> {
    let is_ours = |call: &&str| {
        !call.starts_with("systemctl") || ["snapd", "kubelet", "containerd"].iter().any(|it| call.contains(it))
    };
    Ok(sandbox.read_text(CALLS)?.lines().filter(is_ours).map(str::to_owned).collect())
}

fn expected_calls(role: &str) -> Vec<String> {
    let node = "<--name> <node-1> <--address> <[fd00::1]:2380> <--file> </capi/etc/config.yaml> <--timeout> <3s>";
    let import = |socket| {
        let call =
            format!("ctr <--namespace> <k8s.io> <--address> <{socket}> <image> <import> <--platform> <linux/arm64>");
        format!("{call} </capi/images/a/z.tar>\n{call} </capi/images/b.tar>")
    };
    let (join, wait) = (format!("k8s <join-cluster> <secret-join> {node}"), "k8s <kubectl> <get> <--raw> </readyz>");
    let of_role = match role {
        "init" => format!(
            "k8s <bootstrap> {node}
             {}
             {wait}
             k8s <kubectl> <apply> <-f> </capi/manifests/00-k8sd-proxy.yaml>
             k8s <kubectl> <apply> <-f> </capi/manifests/A.yaml>
             k8s <kubectl> <apply> <-f> </capi/manifests/b c.yaml>
             k8s <x-capi> <set-auth-token> <secret-auth>",
            import(NEW_SOCKET)
        ),
        "control-plane" => format!("{}\n{join}\n{wait}", import(OLD_SOCKET)),
        _ => join,
    };
    let all = format!(
        r#"systemctl <restart> <snapd.service>
           curl <-fsSL> <http://store.example/v2/auth/store/assertions>
           snap <ack> </dev/stdin>
           snap <set> <core> <proxy.store=a b>
           systemctl <restart> <snapd.service>
           note <pre> <10.0.0.0/8,.example>
           snap <install> <k8s> <--classic> <--channel> <it's $(note injected) "edge" *>
           systemctl <stop> <kubelet>
           systemctl <disable> <kubelet>
           systemctl <stop> <containerd>
           systemctl <disable> <containerd>
           {of_role}
           k8s <x-capi> <set-node-token> <secret-node>
           note <post> <{SENTINEL}>"#
    );
    all.lines().map(|line| line.trim().to_owned()).collect()
}

fn boot(context: &Context, format: &str, role: &str) -> Result<String> {
    let sandbox = machine(context)?;
    // An older snap's containerd runs before the join, and a newer one's does not.
    if role == "control-plane" {
        sandbox.write(OLD_SOCKET, "")?;
    }
    sandbox.write(LEFTOVER, "")?;
    let log = node::boot(&sandbox, format, &render(&folder(context, MANIFEST)?, format, role)?)?;
    ensure!(log.status.success() && sandbox.exists(SENTINEL)?, "the boot failed:\n{}", said(&log));
    ensure!(!sandbox.exists(LEFTOVER)?, "the folder of the image's containerd was not removed");
    let (found, expected) = (calls(&sandbox)?, expected_calls(role));
    ensure!(found == expected, "the calls were:\n{}", found.join("\n"));
    ensure!(
        !["secret-", "PRIVATE KEY", "pa$$"].iter().any(|it| said(&log).contains(it)),
        "the boot log shows a secret"
    );

    let state = sandbox.run(
        r#"(. /etc/environment; echo "$PATH $https_proxy $HTTPS_PROXY $no_proxy")
           stat -c %a /capi/scripts/install.sh /capi/etc/config.yaml; cat /var/snap/k8s/common/images/* || :"#,
    )?;
    let (proxy, images) = ("http://user:pa$$`word`@proxy.example:3128", if role == "worker" { "zb" } else { "" });
    ensure!(state == format!("/bin {proxy} {proxy} 10.0.0.0/8,.example\n500\n400\n{images}"), "the node has:\n{state}");
    let configuration = node::yaml(&sandbox, &sandbox.read("/capi/etc/config.yaml")?)?.pop().unwrap_or_default();
    let arguments = &configuration["extra-node-kubelet-args"];
    let wanted = json!({"--gone": null, "--provider-id": "lxc:///node-1", "--text": "yes {{ .Id }}"});
    ensure!(*arguments == wanted, "the kubelet's arguments are {arguments}");

    check_second_run(&sandbox, format)?;
    Ok(format!("{} calls, {} failures", expected.len(), fail_each_step(&sandbox, format, role)?))
}

/// Checks that running the commands again, as after a late failure, neither joins twice nor touches the snap's
/// containerd.
fn check_second_run(sandbox: &Sandbox, format: &str) -> Result<()> {
    let environment = sandbox.read_text("/etc/environment")?;
    sandbox.write(LEFTOVER, "")?;
    let outcome = again(sandbox, format, "<bootstrap>\n<join-cluster>")?;
    ensure!(outcome == "succeeded\nsentinel\n", "a second run leaves {outcome:?}");
    ensure!(sandbox.exists(LEFTOVER)?, "a second run removes the folder of the snap's containerd");
    ensure!(sandbox.read_text("/etc/environment")? == environment, "a second run adds the proxies again");
    Ok(())
}

/// Reruns the boot commands, and fails the calls that match `pattern`. Returns the outcome and any step that failed.
fn again(sandbox: &Sandbox, format: &str, pattern: &str) -> Result<String> {
    let commands = match format {
        "cloud-config" => "/var/lib/cloud/instance/scripts/runcmd",
        "ignition" => "bash /etc/ck8s-bootstrap.sh",
        _ => "sh boot.sh",
    };
    let script = format!(
        r#"printf '%s\n' "$1" >fail; : >{CALLS}; rm -f {SENTINEL}
           if {commands} >log 2>&1; then echo succeeded; fi
           if [ -e {SENTINEL} ]; then echo sentinel; fi
           grep -s ^step= {FAILURE} || :"#
    );
    sandbox.shell(&script).arg(pattern).text()
}

fn fail_each_step(sandbox: &Sandbox, format: &str, role: &str) -> Result<usize> {
    let (all, mut count) = (expected_calls(role), 0);
    for (step, pattern, tries, pause) in FAULTS.into_iter().chain([("postRunCommands[0]", "^note <post>", 1, 0)]) {
        let matches = |call: &String| call.contains(pattern.trim_start_matches('^'));
        let Some(position) = all.iter().position(matches) else {
            ensure!(ROLES.into_iter().flat_map(expected_calls).any(|call| matches(&call)), "no role calls {pattern}");
            continue;
        };
        sandbox.run("rm -f /capi/joined")?;
        let marker = again(sandbox, format, pattern)?;
        ensure!(marker == format!("step={step}\n"), "a failure of {step} leaves {marker:?}");
        let retry = [format!("sleep <{pause}>"), all[position].clone()];
        let expected: Vec<_> =
            all[..=position].iter().chain(retry.iter().cycle().take(2 * (tries - 1))).cloned().collect();
        let found = calls(sandbox)?;
        ensure!(found == expected, "when {step} fails, the calls are:\n{}", found.join("\n"));
        count += 1;
    }
    let marker = again(sandbox, format, "^systemctl <[sd]")?;
    ensure!(marker == "succeeded\nsentinel\n", "a host without a kubelet leaves {marker:?}");
    // The shell format would write the script again.
    if format != "shell" {
        sandbox.run("echo false >>/capi/scripts/create-sentinel-bootstrap.sh")?;
        let marker = again(sandbox, format, "^$")?;
        ensure!(marker == "step=create-sentinel-bootstrap\n", "a failure of the last step leaves {marker:?}");
        count += 1;
    }
    Ok(count)
}

/// Checks each way to install the snap, using a `JoinWorkerInput`.
fn install(context: &Context) -> Result<String> {
    let source = |kind, value| json!({"snapSource": {"kind": kind, "value": value}});
    let own = json!({"extraFiles": [{"path": "/capi/scripts/install.sh", "content": "#!/bin/sh\nsnap mine"}]});
    let acknowledged =
        "snap <ack> </my snaps/core.assert>\nsnap <ack> </my snaps/k8s.assert>\nsnap <install> <--classic>";
    let cases = [
        (json!({}), "snap <install> <k8s> <--classic> <--channel> <1.30-classic/stable>\n".to_owned(), true),
        (source("revision", "42"), "snap <install> <k8s> <--classic> <--revision> <42>\n".to_owned(), true),
        (
            source("localPath", "/my snaps"),
            format!("{acknowledged} </my snaps/core.snap> </my snaps/k8s.snap>\n"),
            true,
        ),
        (source("localPath", "/my snaps/k8s.snap"), format!("{acknowledged} </my snaps/k8s.snap>\n"), true),
        (source("localPath", "/srv"), String::new(), false),
        (source("localPath", "/missing.snap"), String::new(), false),
        (json!({"airGapped": true}), String::new(), true),
        (own, "snap <mine>\n".to_owned(), true),
    ];
    let sandbox = machine(context)?;
    sandbox.run("mkdir '/my snaps'; cd '/my snaps'; touch k8s.snap k8s.assert core.snap core.assert")?;
    for (fields, expected, succeeds) in &cases {
        let mut input = json!({"apiVersion": "ck8s.keelgen/v1", "kind": "JoinWorkerInput"});
        (input["kubernetesVersion"], input["microclusterPort"]) = (json!("1.30.2"), json!(2380));
        for (key, value) in fields.as_object().into_iter().flatten() {
            input[key] = value.clone();
        }
        sandbox.run(&format!("rm -rf /capi; : >{CALLS}"))?;
        let data = folder(context, &input.to_string())?.render("shell", "--join-token-file token")?;
        let log = node::boot(&sandbox, "shell", &data)?;
        ensure!(sandbox.exists(SENTINEL)? == *succeeds, "with {fields}, the boot says:\n{}", said(&log));
        let found = sandbox.run(&format!("grep ^snap {CALLS} || :"))?;
        ensure!(found == *expected, "with {fields}, the calls were:\n{found}");
    }
    Ok(format!("{} sources", cases.len()))
}
