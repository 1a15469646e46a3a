//! Checks that values which are hard to escape reach the node unchanged in every format.

use anyhow::{Context as _, Result, ensure};
use serde_json::json;

use super::keelgen::Keelgen;
use super::node::{self, CALLS, FAILURE, FORMATS, SENTINEL};
use super::reference_tools::CURRENT;
use super::sandbox::Sandbox;
use super::{Check, Context};
use crate::process::Run;

/// The files that `inputs/awkward.yaml` must create in `/srv`, each with its owner, mode and content.
const FILES: [(&str, &str, &[u8]); 18] = [
    ("owned", "app:adm 640", b"mine\n"),
    ("empty", PUBLIC, b""),
    ("binary", PUBLIC, b"\x00\x01\xfe\xff\r\n{{"),
    ("base64", PUBLIC, b"{{ v1.region }}"),
    ("gzip", PUBLIC, b"packed\n"),
    ("gzip-base64", PUBLIC, b"packed\n"),
    ("indented", PUBLIC, b"    first\nsecond\n\n\n"),
    ("yes", PUBLIC, b"yes\n"),
    ("it's a: name", "root:root 600", "a\r\n\x7f\u{85}\u{2028}😀 100%\n".as_bytes()),
    ("existing", "root:shadow 640", b"old\nnew node-1\n"),
    ("replaced", PUBLIC, b"new\n"),
    ("alike", PUBLIC, b"{{ .Id }} ${#a[@]} {%s} {# b #} {{ nope }}\n"),
    ("mixed", PUBLIC, b" node-1\n{i-1} {{ .Id }} \"\\\n"),
    ("block", PUBLIC, b"one\nend\n"),
    ("version", PUBLIC, b"v1.34.3\n"),
    ("quotes", PUBLIC, b"it's: \"a\" \\ b\n"),
    ("spanned", PUBLIC, b"over node-1 {{ .Id }}\n"),
    ("after", PUBLIC, b"over\n"),
];
const PUBLIC: &str = "root:root 644";

pub fn checks() -> Vec<Check> {
    let check = |format: &'static str, role: &'static str| {
        Check::new(format!("apply/{format}/{role}"), move |context| apply(context, format, role))
    };
    let checks = FORMATS.into_iter().flat_map(|format| [check(format, "init"), check(format, "control-plane")]);
    checks.chain([Check::new("apply/shell/machine", machine)]).collect()
}

/// Checks disks, NTP and users in the shell format, which has to do the work of cloud-init's modules itself.
fn machine(context: &Context) -> Result<String> {
    let shares = json!([{"percentage": 25}, {"percentage": 75, "partitionType": "LVM"}]);
    let filesystem = |device, label| json!({"device": device, "filesystem": "ext4", "label": label});
    let spec = json!({
        "diskSetup": {
            "partitions": [{"device": "/w/a.img", "layout": true, "diskLayout": shares}, {"device": "/w/b.img", "layout": true}],
            "filesystems": [filesystem("/w/b.img", "new")],
        },
        "ntp": {"servers": ["a.example", "b.example"]},
        "users": [{"name": "gone", "inactive": true, "primaryGroup": "first", "groups": "second", "passwd": "$6$a"}],
    });
    let sandbox = Sandbox::new(&context.tools)?;
    node::mock(&sandbox, "kubeadm", 0)?;
    node::mock(&sandbox, "systemctl", 0)?;
    sandbox.run("truncate -s 100M a.img b.img; mkfs.ext4 -q -L old b.img")?;
    node::boot_cleanly(&sandbox, "shell", &super::failure::render(context, spec, "shell", "")?)?;
    let found = sandbox.run(
        "sfdisk -ql -o Size,Id a.img | xargs; blkid -p -o value -s LABEL b.img
         grep -r NTP= /etc/systemd/timesyncd.conf.d -h; id -nG gone; getent shadow gone | cut -d: -f2,8",
    )?;
    let expected = "Size Id 25M 83 74M 8e\nold\nNTP=a.example b.example\nfirst second\n!$6$a:1\n";
    ensure!(found == expected, "the machine's state is:\n{found}");
    Ok("partitions by percentage, an existing filesystem kept, NTP servers, an expired user".to_owned())
}

fn apply(context: &Context, format: &str, role: &str) -> Result<String> {
    let keelgen = Keelgen::new(context, include_str!("inputs/awkward.yaml"))?;
    keelgen.render(format, "--role init")?;
    let data = keelgen.render(format, &format!("--role {role}"))?;

    let sandbox = Sandbox::new(&context.tools)?;
    for program in ["kubeadm", "mount", "systemctl"] {
        node::mock(&sandbox, program, 0)?;
    }
    sandbox.run("echo old >/srv/existing; echo old >/srv/replaced; chmod 600 /srv/replaced")?;
    sandbox.run("chown :shadow /srv/existing; chmod 640 /srv/existing; truncate -s 16M parted.img d1.img")?;
    let log = node::boot_cleanly(&sandbox, format, &data)?;
    ensure!(
        sandbox.read_text(SENTINEL)? == "success\n" && !sandbox.exists(FAILURE)?,
        "the boot is not marked as successful"
    );

    for (name, attributes, bytes) in FILES {
        let path = format!("/srv/{name}");
        let found = (stat(&sandbox, &path)?, sandbox.read(&path)?);
        let text = String::from_utf8_lossy(&found.1);
        ensure!(found.0 == attributes && found.1 == bytes, "{path} is {} and holds {text:?}", found.0);
    }
    for (name, attributes) in
        [("ca.crt", "root:root 640"), ("etcd/ca.key", "root:root 600"), ("sa.key", "root:root 600")]
    {
        ensure!(stat(&sandbox, &format!("/etc/kubernetes/pki/{name}"))? == attributes, "{name} is not {attributes}");
    }
    check_user(&sandbox)?;
    check_disks(&sandbox, format, &data)?;
    let token = check_kubeadm(&sandbox, format, role)?;
    for secret in [token.as_str(), "PRIVATE KEY", "not.a/real.hash"] {
        ensure!(!log.contains(secret), "the boot log shows a secret");
    }
    Ok(format!("{} files", FILES.len()))
}

fn stat(sandbox: &Sandbox, path: &str) -> Result<String> {
    sandbox.shell(r#"stat --printf '%U:%G %a' "$1""#).arg(path).text()
}

fn check_user(sandbox: &Sandbox) -> Result<()> {
    let found = sandbox.run(
        "getent passwd app | cut -d: -f5-; getent shadow app | cut -d: -f2; id -nG app
         sudo -lU app | tail -n1
         find /home/app/.ssh -type f -user app -perm 600 -exec grep -h -o 'a: #b' {} +",
    )?;
    let expected =
        "* App #1:/home/app:/bin/bash\n$6$salt$not.a/real.hash\napp adm sudo\n    (ALL) NOPASSWD: ALL\na: #b\n";
    ensure!(found == expected, "the user is:\n{found}");
    Ok(())
}

/// cloud-init and Ignition partition only block devices, so for those formats only the configuration is checked.
fn check_disks(sandbox: &Sandbox, format: &str, data: &[u8]) -> Result<()> {
    ensure!(!sandbox.run(&format!("cat {CALLS} /etc/systemd/system-preset/* || :"))?.contains("ntp"), "NTP is on");
    if format == "ignition" {
        let config: serde_json::Value = serde_json::from_slice(data)?;
        ensure!(config["storage"]["disks"][0]["partitions"] == json!([{"number": 1}]), "no numbered partition");
        let unit = r#"cat "/etc/systemd/system/$(systemd-escape --path --suffix mount /var/lib/my-data)""#;
        let expected = "What=/dev/disk/by-label/d1\nWhere=/var/lib/my-data\nType=ext4\nOptions=noatime\n";
        ensure!(sandbox.run(unit)?.contains(expected), "the mount unit is wrong");
        return node::run_silently(sandbox, "systemd-analyze verify --man=no kubeadm.service");
    }
    let fstab = sandbox.run("tr '\t' ' ' </etc/fstab")?.replace(",comment=cloudconfig", "");
    ensure!(fstab.contains("LABEL=d1 /var/lib/my-data ext4 noatime 0 2\n"), "/etc/fstab holds:\n{fstab}");
    if format == "shell" {
        let found =
            sandbox.run("sfdisk -d parted.img | grep -c -e '^label: gpt' -e start=; blkid -o value -s LABEL d1.img")?;
        ensure!(found == "2\nd1\n", "the disks are:\n{found}");
    } else {
        let table = &node::cloud_config(sandbox, data)?["disk_setup"]["/w/parted.img"];
        ensure!(*table == json!({"table_type": "gpt", "layout": true}), "disk_setup is {table}");
    }
    Ok(())
}

/// Returns the join token.
fn check_kubeadm(sandbox: &Sandbox, format: &str, role: &str) -> Result<String> {
    let (given, kept) = match (format, role) {
        ("ignition", _) => ("/etc/kubeadm.yml", "/tmp/kubeadm.yml"),
        (_, "init") => ("/run/kubeadm/kubeadm.yaml", "/run/kubeadm/kubeadm.yaml"),
        _ => ("/run/kubeadm/kubeadm-join-config.yaml", "/run/kubeadm/kubeadm-join-config.yaml"),
    };
    let call = match role {
        "init" => format!("kubeadm init --config {given} --skip-token-print\n"),
        _ => format!("kubeadm join --config {given}\n"),
    };
    ensure!(sandbox.run(&format!("grep ^kubeadm {CALLS}"))? == call, "kubeadm was not called once, as {call}");
    if format == "ignition" {
        let looks_like_init = sandbox.read_text("/etc/kubeadm.sh")?.contains("kubeadm init");
        ensure!(
            looks_like_init == (role == "init"),
            "templates that search for `kubeadm init` would get the wrong role"
        );
    }
    let config = sandbox.read_text(kept)?;
    node::kubeadm_accepts(sandbox, CURRENT, &config)?;
    let documents = node::yaml(sandbox, config.as_bytes())?;
    let (first, last) = documents.first().zip(documents.last()).context("kubeadm's config is empty")?;
    let registration = json!({
        "name": "node-1",
        "taints": [],
        "imagePullPolicy": "IfNotPresent",
        "kubeletExtraArgs": [{"name": "max-pods", "value": "100"}, {"name": "node-labels", "value": "id=i-1"}],
    });
    ensure!(last["nodeRegistration"] == registration, "nodeRegistration is {}", last["nodeRegistration"]);
    let discovery = &last["discovery"]["bootstrapToken"];
    let (endpoint, token) = match role {
        "init" => (&first["controlPlaneEndpoint"], &last["bootstrapTokens"][0]["token"]),
        _ => (&discovery["apiServerEndpoint"], &discovery["token"]),
    };
    ensure!(endpoint == "[2001:db8::1]:6443", "the endpoint is {endpoint}");
    Ok(token.as_str().context("there is no token")?.to_owned())
}
