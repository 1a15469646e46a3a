//! Tests `keelgen render`, `token` and `kubeconfig` from the command line.

use std::fs;

use keelgen_tests::{Project, Ran, project, repository};

const EXAMPLE: &str = "examples/kubeadm";
const MANIFEST: &str = "examples/kubeadm/cluster.yaml";

/// The example cluster, changed to use ECDSA keys because they are quick to generate.
fn cluster() -> Project {
    let project = project!();
    let quick = "  kubeadmConfigSpec:\n    clusterConfiguration: {encryptionAlgorithm: ECDSA-P256}\n";
    let manifest = project.copy(EXAMPLE).read(MANIFEST).replace("  kubeadmConfigSpec:\n", quick);
    project.write(MANIFEST, manifest);
    project
}

fn render(project: &Project, flags: &str) -> Ran {
    project.keelgen(&format!("render {EXAMPLE} {flags}"))
}

fn list(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn every_kubeadm_example_renders_without_a_warning() {
    let names =
        fs::read_dir(repository().join("examples")).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.starts_with("kubeadm")).collect();
    assert!(!names.is_empty());
    for name in names {
        let folder = format!("examples/{name}");
        let ran = project!().copy(&folder).keelgen(&format!("render {folder} --all --out out")).exits(0).says("CNI");
        assert!(ran.stdout.is_empty() && !ran.stderr.contains("warning"), "{}", ran.stderr);
    }
}

#[test]
fn all_writes_private_files_and_a_second_run_changes_nothing() {
    let project = cluster();
    let (out, names) =
        ("examples/out", ["demo-control-plane.yaml", "demo-general-worker.yaml", "demo-init.yaml", "secrets.yaml"]);
    let run = || {
        project.keelgen(&format!("render examples --var A=b --all --out {out}")).exits(0);
        names.map(|name| project.read(&format!("{out}/{name}")))
    };
    assert_eq!(run(), run());
    assert_eq!(list(&project, out), [&names[..], &["secrets.yaml.lock"]].concat());
    #[cfg(unix)]
    for name in names {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(project.path(out).join(name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    let worker = project.keelgen(&format!("render {EXAMPLE} --role worker --secrets {out}/secrets.yaml")).exits(0);
    assert_eq!((worker.stdout, worker.stderr), (project.read(&format!("{out}/{}", names[1])), String::new()));
}

#[test]
fn three_errors_give_three_messages_and_no_file() {
    let manifest = "\
apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3
kind: KubeadmConfig
metadata: {name: a}
spec:
  preKubeadmComands: [a]
  verbosity: high
  files:
    - content: a
";
    let project = project!();
    let ran = project.write("a.yaml", manifest).keelgen("render a.yaml --all --out out").exits(1);
    let ran = ran.says("did you mean `preKubeadmCommands`").says("a.yaml:5:").says("a.yaml:6:").says("a.yaml:8:");
    assert_eq!(ran.stderr.matches("error: ").count(), 3, "{}", ran.stderr);
    assert_eq!(list(&project, "."), ["a.yaml"]);
}

#[test]
fn an_error_in_a_linked_object_has_its_line() {
    let project = cluster();
    let manifest = project.read(MANIFEST).replace("port: 6443", "port: https");
    project
        .keelgen_with_input("render - --role init", &manifest)
        .exits(1)
        .says("spec.controlPlaneEndpoint.port")
        .says(":9:");
}

#[test]
fn a_late_error_saves_no_secrets() {
    let project = cluster();
    render(&project, "--format shell --all --out out").exits(1).says("--instance-data");
    assert!(!project.path("out").exists());
    project.write("data.json", r#"{"v1": {"local_hostname": "a"}}"#);
    render(&project, "--format shell --all --out out --instance-data data.json").exits(0);
    assert!(project.read("out/demo-init.sh").contains("\n  name: a\n"));
}

#[test]
fn the_exit_status_distinguishes_usage_errors_from_invalid_input() {
    let project = cluster();
    project.write("broken.yaml", "stringData: {a: hunter2");
    for (arguments, code, message) in [
        ("", 2, "--select KubeadmControlPlane/demo --role control-plane"),
        ("--select KubeadmControlPlane/demo --role worker", 2, "nothing matches"),
        ("--all", 2, "--out"),
        ("--all --out out --node-name a", 2, "several nodes one name"),
        ("--role init --endpoint nowhere", 2, "HOST:PORT"),
        ("--role init missing.yaml", 2, "missing.yaml"),
        ("--role init --secrets broken.yaml", 2, "broken.yaml: line 1 is not YAML"),
        ("--role init broken.yaml", 1, "broken.yaml:1"),
        ("--role init", 1, "give --secrets FILE"),
        ("--role worker --secrets new.yaml", 1, "the Secret \"demo-ca\" is missing"),
    ] {
        let ran = render(&project, arguments).exits(code).says(message);
        assert!(ran.stdout.is_empty() && !ran.stderr.contains("hunter2"));
    }
    assert_eq!(list(&project, "."), ["broken.yaml", "examples"]);
}

#[test]
fn output_never_replaces_the_secrets_file() {
    let project = cluster();
    render(&project, "--role init --secrets s.yaml").exits(0);
    render(&project, "--role init --secrets s.yaml --out ./s.yaml").exits(2).says("another --out");
    assert!(project.read("s.yaml").contains("name: demo-ca"));
}

#[test]
fn token_and_kubeconfig_need_only_the_secrets_file() {
    let project = cluster();
    project.keelgen("token --secrets out/secrets.yaml").exits(2).says("can't read");
    project.write("empty.yaml", "").keelgen("kubeconfig --secrets empty.yaml").exits(1).says("holds no cluster");
    render(&project, "--all --out out").exits(0);

    let before = project.read("out/secrets.yaml");
    let kubeconfig =
        |flags: &str| project.keelgen(&format!("kubeconfig --secrets out/secrets.yaml {flags}")).exits(0).stdout;
    assert!(kubeconfig("").contains("server: https://api.demo.example.com:6443"));
    assert!(kubeconfig("--endpoint [::1]:443").contains("https://[::1]:443"));
    assert_eq!(project.read("out/secrets.yaml"), before);

    let secret = project.keelgen("token --secrets out/secrets.yaml --ttl 0").exits(0).stdout;
    let id = secret.lines().find_map(|line| line.strip_prefix("  name: bootstrap-token-")).unwrap();
    assert!(!secret.contains("expiration") && project.read("out/secrets.yaml").starts_with(&before));
    render(&project, "--role worker --secrets out/secrets.yaml").exits(0).prints(&format!("{id}."));
}

#[test]
fn output_never_replaces_a_file_that_the_user_needs() {
    let project = cluster();
    project.write("examples/kubeadm/values.yaml", "a: b").write("vars.env", "A=b");
    project.write("elsewhere.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: a}}");
    for target in [MANIFEST, "examples/kubeadm/values.yaml", "vars.env", "elsewhere.yaml"] {
        let before = project.read(target);
        let flags = format!("--role init --secrets s.yaml --var-file vars.env --out {target}");
        render(&project, &flags).exits(2).says(target);
        assert!(project.read(target) == before && !project.path("s.yaml").exists());
    }
    // A folder blocks the last of the three files, so none is written.
    project.write("out/demo-general-worker.yaml/a", "");
    render(&project, "--all --out out").exits(2).says("is a folder");
    assert_eq!(list(&project, "out"), ["demo-general-worker.yaml"]);
}

#[test]
fn output_can_be_written_to_the_manifests_folder() {
    let project = cluster();
    project.write("data.json", r#"{"v1": {"local_hostname": "a"}}"#);
    let run = |flags: &str| project.keelgen(&format!("render examples --instance-data data.json {flags}"));
    for flags in ["", "--wrap secret", "--format ignition"] {
        for _ in 0..2 {
            run(&format!("--all --out {EXAMPLE} {flags}")).exits(0).says("demo-general-worker");
        }
    }
    let worker = format!("--role worker --secrets {EXAMPLE}/secrets.yaml --out examples/a.json");
    for _ in 0..2 {
        run(&format!("{worker} --format ignition")).exits(0);
    }
    run(&format!("{worker} --wrap base64")).exits(2).says("would be read as a manifest");
}

#[test]
fn a_run_creates_its_own_keys_and_reports_them() {
    let project = cluster();
    let run = |name: &str| {
        project.keelgen(&format!("render examples --endpoint {name}:443 --all --out examples/{name}")).exits(0)
    };
    run("staging").says("made new CAs and keys in examples/staging/secrets.yaml: demo-ca");
    run("production").says("made new CAs").says("examples/staging/secrets.yaml is the secrets file of another run");
    let ca = |name: &str| {
        let secrets = project.read(&format!("examples/{name}/secrets.yaml"));
        secrets.split("---").find(|it| it.contains("demo-ca")).unwrap().to_owned()
    };
    assert_ne!(ca("staging"), ca("production"));
    let again = run("staging").stderr;
    assert!(!again.contains("note") && !again.contains("warning"), "{again}");
    project.keelgen("render examples --role worker").exits(1).says("Secret/demo-ca is given twice");
}

#[test]
fn old_output_is_reported_and_abandoned_partial_files_are_removed() {
    let project = cluster();
    project.write("out/old-worker.ign", "{}").write("out/notes.txt", "a").write("out/.keelgen-a1B2c3.partial", "key");
    project.write("out/.keelgen-a1B2c4.partial", "in use");
    let in_use = fs::File::open(project.path("out/.keelgen-a1B2c4.partial")).unwrap();
    in_use.lock().unwrap();
    let ran = render(&project, "--all --out out").exits(0).says("out/old-worker.ign is named like");
    assert_eq!(ran.stderr.matches("warning").count(), 1);
    let others: Vec<_> = list(&project, "out").into_iter().filter(|name| !name.ends_with(".yaml")).collect();
    assert_eq!(others, [".keelgen-a1B2c4.partial", "notes.txt", "old-worker.ign", "secrets.yaml.lock"]);
}

#[test]
fn a_long_name_gives_a_file_that_can_be_written() {
    let project = cluster();
    let manifest = project.read(MANIFEST).replace("demo-general", &"a".repeat(252));
    render(project.write(MANIFEST, manifest), "--all --out out").exits(0);
    let names = list(&project, "out");
    assert!(names.len() == 5 && names[0].len() == 255 && names[0].ends_with("a-worker.yaml"), "{names:?}");
}

#[cfg(unix)]
#[test]
fn a_secrets_file_may_be_a_pipe_as_long_as_nothing_must_be_added() {
    let project = cluster();
    let init = render(&project, "--role init --secrets s.yaml").exits(0).stdout;
    let piped =
        |command: &str, text: &str| project.keelgen_with_input(&format!("{command} --secrets /dev/stdin"), text);
    let (kept, render) = (project.read("s.yaml"), format!("render {EXAMPLE} --role init"));
    assert_eq!(piped(&render, &kept).exits(0).stdout, init);
    piped("kubeconfig", &kept).exits(0).prints("client-key-data");
    assert!(piped("token", &kept).exits(2).says("not a regular file").stdout.is_empty());
    let incomplete = kept.replace("demo-sa", "other");
    assert_eq!(piped(&render, &incomplete).exits(1).says("cannot be written to a pipe").stdout, "");
}
