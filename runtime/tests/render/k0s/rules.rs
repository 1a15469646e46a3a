//! The rules file: each rule refuses one input, and lets its nearest valid neighbour pass.

use keelgen_support::catalog::Catalog;

use super::*;

/// What `keelgen validate` says of a manifest, or of its update from `old`.
fn said(manifest: &str, old: Option<&str>) -> String {
    let mut catalog = Catalog::default();
    keelgen_runtime::add_built_in_apis(&mut catalog);
    old.into_iter().flat_map(documents).for_each(|old| catalog.store(old));
    let outcome = catalog.validate(documents(manifest).remove(0), &keelgen_support::Options::default());
    outcome.diagnostics().iter().map(ToString::to_string).collect()
}

/// `outer` and `config` with `@` replaced by `bad` get the message `expected`, and with `good` get none.
#[track_caller]
fn check(version: &str, kind: &str, [outer, config]: [&str; 2], [good, bad]: [&str; 2], expected: &str) {
    let said = |it| said(&manifest(version, kind, &outer.replace('@', it), yaml(&config.replace('@', it))), None);
    assert!(said(bad).contains(expected), "{kind} {outer} {config}: {}", said(bad));
    assert_eq!(said(good), "", "{kind} {outer} {config}");
}

const PLANES: [&str; 2] = ["K0sControlPlane", "K0sControlPlaneTemplate"];
const WORKERS: [&str; 2] = ["K0sWorkerConfig", "K0sWorkerConfigTemplate"];

#[test]
fn configs_of_every_kind_and_version() {
    for kind in PLANES.into_iter().chain(WORKERS).chain(["K0sControllerConfig"]) {
        for version in ["v1beta1", "v1beta2"] {
            let check = |config, values, expected| check(version, kind, ["{}", config], values, expected);
            check("files: [{path: /a, content: '@'}]", ["a", ""], "a file needs `contentFrom`");
            let from_secret = "files: [{path: /a, content: '@', contentFrom: {secretRef: {name: a, key: b}}}]";
            check(from_secret, ["", "a"], "not both");
            let both = ", configMapRef: {name: a, key: b}";
            check("files: [{path: /a, contentFrom: {secretRef: {name: a, key: b}@}}]", ["", both], "exactly one");
            let from_map = "files: [{path: /a, contentFrom: {configMapRef: {name: '@', key: b}}}]";
            check(from_map, ["a", ""], "configMapRef.name");
            check("files: [{path: /a, content: a}, {path: @, content: a}]", ["/b", "/a"], "files[1]");
            check("files: [{path: @, content: a}]", ["/a", "a"], "an absolute path");
            check("files: [{path: /a, content: a, permissions: '@'}]", ["644", "0688"], "an octal mode");
            check("args: ['--debug --taints=a:NoExecute,b=c@']", [":NoSchedule", ""], "each taint must be");
            check("args: ['--kubelet-extra-args=\"--register-with-taints=@\"']", ["$A", "a"], "each taint must be");
            check("workingDir: '@'", ["/a b", "a"], "an absolute path");
            check("k0sInstallDir: '@'", ["/a", "/{{ a }}"], "without `{`");
            check("downloadURL: '@://a'", ["https", "ftp"], "must be an http://");
            check("downloadURL: 'https://@'", ["[::1]:8/a", "a:b/c"], "must be an http://");
            check("downloadURL: 'oci://a/b@'", ["@sha256:0", ":latest"], "by its digest");
        }
        let flatcar = "ignition: {variant: flatcar, version: 1.1.0}";
        let (old, new) =
            (format!("{{k0sInstallDir: @, {flatcar}}}"), format!("provisioner: {{type: ignition, {flatcar}}}"));
        check("v1beta1", kind, ["{}", &old], ["/opt/bin", "/usr/bin"], "read-only on this system");
        check("v1beta2", kind, ["{}", &format!("{{k0sInstallDir: @, {new}}}")], ["/opt/bin", "/usr/bin"], "read-only");
        let custom = "customUserDataRef: {secretRef: {name: a, key: b}@}";
        check("v1beta1", kind, ["{}", custom], ["", ", configMapRef: {name: a, key: b}"], "keep one of them");
        let custom = custom.replace('@', "");
        check("v1beta1", kind, ["{}", &format!("{{{custom}, @}}")], ["", flatcar], "Ignition cannot express");
        let both = format!("provisioner: {{{custom}, type: @}}");
        check("v1beta2", kind, ["{}", &both], ["cloud-config", "ignition"], "Ignition cannot express");
        let unused = "provisioner: {type: @, ignition: {variant: fcos, version: 1.1.0}}";
        check("v1beta2", kind, ["{}", unused], ["ignition", "cloud-config"], "is read only with");
        let sources = ["secretRef: {name: a, key: b}", ""];
        check("v1beta1", kind, ["{}", "customUserDataRef: {@}"], sources, "needs `secretRef`");
    }
}

#[test]
fn control_planes() {
    for kind in PLANES {
        for version in ["v1beta1", "v1beta2"] {
            let check = |texts, values, expected| check(version, kind, texts, values, expected);
            check(["version: @+k0s.0", "{}"], ["v1.34.3", "latest"], "must be a version");
            check(["version: @+k0s.1", "{}"], ["v1.31.10", "v1.31.1"], "no build of 1.31.1");
            check(["version: v1.34.3@", "{}"], ["+k0s.0", ""], "warning: spec.");
            check(["updateStrategy: @", "args: [--single]"], ["InPlace", "Recreate"], "cannot be `Recreate`");
            check(["{}", "tunneling: {serverAddress: '@'}"], ["fd00::1", "a b"], "a DNS name or an IP address");
            check(["{}", "k0s: {spec: {network: {provider: @}}}"], ["calico", "cilium"], "must be `kuberouter`");
            check(["{}", "tunneling: {serverNodePort: @}"], ["1", "0"], "serverNodePort");
        }
        check("v1beta2", kind, ["{}", "provisioner: {platform: @}"], ["linux", "windows"], "cannot run Windows");
        check("v1beta2", kind, ["{}", "provisioner: {type: @}"], ["ignition", "powershell-xml"], "PowerShell");
    }
    let at = |version| manifest("v1beta2", "K0sControlPlane", &format!("version: v1.{version}+k0s.0"), json!({}));
    assert_eq!(said(&at("33.9"), Some(&at("32.1"))), "");
    assert!(said(&at("34.0"), Some(&at("32.1"))).contains("more than one minor version"));
}

#[test]
fn workers() {
    for kind in WORKERS {
        check("v1beta1", kind, ["version: v1.34.3@k0s.0", "{}"], ["+", "-"], "not `-k0s.`");
        for bad in ["v1.34.1+k0s.0", "new", ""] {
            let texts = ["version: '@'", "provisioner: {platform: windows}"];
            check("v1beta2", kind, texts, ["v1.34.2+k0s.0", bad], "Windows needs v1.34.2");
        }
    }
    let windows = worker("provisioner: {platform: windows}");
    assert_refused(&windows, &options(Role::Worker), "does not render Windows nodes");
    assert_refused(&worker("provisioner: {type: powershell}"), &options(Role::Worker), "does not render PowerShell");
}

#[test]
fn a_field_of_the_other_version_is_told_its_place() {
    assert_refused(&worker("preStartCommands: [a]"), &options(Role::Worker), "in v1beta2 this is `preK0sCommands`");
    let misplaced = controllers("ignition: {variant: fcos, version: 1.4.0}");
    assert_refused(&misplaced, &options(Role::Init), "this is `provisioner.ignition`");
    for kind in PLANES.into_iter().chain(WORKERS) {
        for (version, config, expected) in [
            ("v1beta2", "postStartCommands: [a]", "unknown field; in v1beta2 this is `postK0sCommands`"),
            ("v1beta1", "preK0sCommands: [a]", "unknown field; in v1beta1 this is `preStartCommands`"),
            ("v1beta1", "provisioner: {}", "in v1beta1 this is `customUserDataRef` and `ignition`"),
        ] {
            let said = said(&manifest(version, kind, "{}", yaml(config)), None);
            assert!(said.contains(expected), "{kind}: {said}");
        }
    }
}
