//! The rules file: each rule refuses one input, and lets its nearest valid neighbour pass.

use super::*;

/// `template` with `@` replaced by `bad` is refused with `expected`, and with `good` is not.
#[track_caller]
fn check(wrap: impl Fn(&str) -> String, template: &str, [good, bad]: [&str; 2], expected: &str) {
    let options = options(Role::ControlPlane);
    assert_refused(&wrap(&template.replace('@', bad)), &options, expected);
    let secret = "---\n{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {b: text}}\n";
    // External etcd needs a client certificate, and any key pair will do.
    let pair = KEPT.split("---\n").find(|secret| secret.contains("name: kubernetes-ca\n")).unwrap();
    let client = pair.replace("kubernetes-ca", "kubernetes-apiserver-etcd-client");
    if let Err(error) = try_render(&format!("{}{secret}---\n{client}", wrap(&template.replace('@', good))), &options) {
        panic!("{template}: {error}");
    }
}

#[test]
fn configs_of_every_version() {
    for version in ["v1alpha3", "v1beta1", "v1beta2"] {
        let check = |template, values, expected| check(|spec| config(version, spec), template, values, expected);
        check("files: [{path: /a, contentFrom: {secret: {name: a, key: b}}@}]", ["", ", content: a"], "not both");
        check("files: [{path: /a, contentFrom: {secret: {name: '@', key: b}}}]", ["a", ""], "secret.name");
        check("files: [{path: /a}, {path: @}]", ["/b", "/a"], "spec.files[1]");
        check("files: [{path: @}]", ["/a", "a"], "files[0].path: must be an absolute path");
        check("files: [{path: /a, permissions: '@'}]", ["644", "0688"], "permissions: must be an octal mode");
        check("files: [{path: /a, encoding: base64, content: '@'}]", ["YQ ==", "YQ"], "content: is not padded base64");
        check("clusterConfiguration: {dns: {imageTag: '@'}}", ["v1.2.3_a", "v1.2.3+a"], "an image tag holds only");
        let external = ", external: {endpoints: ['https://a'], caFile: /a, certFile: /b, keyFile: /c}";
        check("clusterConfiguration: {etcd: {local: {dataDir: /a}@}}", ["", external], "`local` or `external`");
    }
}

#[test]
fn configs_since_v1beta1() {
    for version in ["v1beta1", "v1beta2"] {
        let check = |template, values, expected| check(|spec| config(version, spec), template, values, expected);
        let formats = ["cloud-config", "ignition"];
        check("users: [{name: a, passwdFrom: {secret: {name: a, key: b}}@}]", ["", ", passwd: a"], "not both");
        let strict = "{format: @, ignition: {containerLinuxConfig: {strict: true}}}";
        check(strict, ["ignition", "cloud-config"], "spec.format: must be");
        check("{format: @, users: [{name: a, inactive: true}]}", formats, "`inactive: true` is not supported");
        check("{format: @, bootCommands: [a]}", formats, "bootCommands: is not supported");
        check("{format: ignition, files: [{path: /a, encoding: @}]}", ["base64", "gzip"], "are not supported");
        let mbr = "{format: @, diskSetup: {partitions: [{device: /a, layout: true, tableType: mbr}]}}";
        check(mbr, formats, "must be `gpt`");
        let partition = "{format: @, diskSetup: {filesystems: [{device: /a, filesystem: xfs, partition: any}]}}";
        check(partition, formats, "`partition` are not");
        let user =
            "joinConfiguration: {discovery: {file: {kubeConfigPath: /k, kubeConfig: {user: {exec: {command: a}@}}}}}";
        check(user, ["", ", authProvider: {name: a}"], "exactly one of");
    }
    let shares = "diskSetup: {partitions: [{device: /a, diskLayout: [{percentage: 60}, {percentage: @}]}]}";
    check(|spec| config("v1beta2", spec), shares, ["40", "41"], "more than 100");
    let retry = "{format: ignition, useExperimentalRetryJoin: @}";
    check(|spec| config("v1beta1", spec), retry, ["false", "true"], "useExperimentalRetryJoin: is not supported");
}

#[test]
fn control_planes_of_every_version() {
    for version in ["v1alpha3", "v1beta1", "v1beta2"] {
        let check =
            |template: &str, values, expected| check(|spec| control_plane(version, spec), template, values, expected);
        check("replicas: @", ["1", "0"], "spec.replicas");
        check("replicas: @", ["3", "2"], "must be odd");
        check("version: '@'", ["1.34.3", "v1.34"], "must be a full version");
        let dns = "kubeadmConfigSpec: {clusterConfiguration: {dns: {imageTag: @}}}";
        check(dns, ["v1.12.0", "latest"], "a CoreDNS version");
        let strategy = |rest: &str| match version {
            "v1beta2" => format!("rollout: {{strategy: {{type: RollingUpdate, rollingUpdate: {{maxSurge: {rest}}}}}}}"),
            _ => format!("rolloutStrategy: {{rollingUpdate: {{maxSurge: {rest}}}}}"),
        };
        check(&strategy("@"), ["1", "2"], "must be 0 or 1");
        check(&format!("{{replicas: @, {}}}", strategy("0")), ["3", "1"], "needs at least 3 replicas");
    }
}

#[test]
fn control_planes_of_one_version() {
    let check = |version, template: &str, values, expected| {
        check(|spec| control_plane(version, spec), template, values, expected)
    };
    let validity = "kubeadmConfigSpec: {clusterConfiguration: {certificateValidityPeriodDays: 30@}}";
    let with_validity = |rest: &str| format!("{{{}, {rest}}}", validity.replace('@', ""));
    let ca = [", caCertificateValidityPeriodDays: 30", ", caCertificateValidityPeriodDays: 29"];
    let reference = "infrastructureRef: {apiVersion: a.io/v1, kind: T, name: t}";
    check("v1alpha3", "rolloutStrategy: {type: @}", ["RollingUpdate", "Recreate"], "rolloutStrategy.type");
    check("v1alpha3", "infrastructureTemplate: {apiVersion: @, kind: T, name: t}", ["a.io/v1", "v1"], "apiVersion");
    check("v1beta1", validity, ca, "must not be more than");
    check("v1beta1", &with_validity("rolloutBefore: {certificatesExpiryDays: @}"), ["29", "30"], "must be less than");
    check("v1beta1", "machineNamingStrategy: {template: 'a-@'}", ["{{ .random }}", "b"], "must use `{{ .random }}`");
    let labels = format!("machineTemplate: {{{reference}, metadata: {{labels: {{a: '@'}}}}}}");
    check("v1beta1", &labels, ["b", "b c"], "a label's value");
    let rollout = with_validity("rollout: {before: {certificatesExpiryDays: @}}");
    check("v1beta2", &rollout, ["29", "30"], "must be less than");
    check("v1beta2", "machineNaming: {template: '@-{{ .random }}'}", ["a", "A_"], "must give a DNS name");
    let timeouts = "kubeadmConfigSpec: {initConfiguration: {timeouts: {@: 5}}}";
    let keys = ["discoverySeconds", "controlPlaneComponentHealthCheckSeconds"];
    check("v1beta2", timeouts, keys, "the same for init and join");
}

#[test]
fn what_kubeadm_refuses_in_every_version() {
    for version in ["v1alpha3", "v1beta1", "v1beta2"] {
        let check = |template: &str, values, expected| check(|spec| config(version, spec), template, values, expected);
        let cluster = |block: &str| format!("clusterConfiguration: {block}");
        let token = |fields: &str| {
            format!("initConfiguration: {{bootstrapTokens: [{{token: abcdef.0123456789abcdef, {fields}}}]}}")
        };
        let node = |fields: &str| format!("joinConfiguration: {{nodeRegistration: {{{fields}}}}}");
        let etcd = |url: &str, key: &str| {
            cluster(&format!(
                "{{etcd: {{external: {{endpoints: ['{url}'], caFile: /a, certFile: /b, keyFile: '{key}'}}}}}}"
            ))
        };
        check(&cluster("{imageRepository: '@'}"), ["A.example:5000/b_c", "https://a.example"], "with no scheme");
        check(&cluster("{dns: {imageRepository: '@'}}"), ["{{ v1.region }}.example", "a.example/B"], "lower-case path");
        check(&cluster("{certificatesDir: @}"), ["/a", "a"], "must be an absolute path");
        check(&etcd("@://a", "/c"), ["https", "http"], "must be `https` URLs");
        check(&etcd("https://a", "@"), ["/c", "c"], "keyFile: must be an absolute path");
        check(&token("groups: ['system:bootstrappers:@']"), ["a:b", "A"], "must be `system:bootstrappers:`");
        check(&token("usages: [@]"), ["authentication", "signing"], "needs `authentication`");
        check(&token("@"), ["description: a", "expires: '2030-01-01T00:00:00Z'"], "expires: kubeadm refuses");
        let port = "initConfiguration: {localAPIEndpoint: {advertiseAddress: '::', bindPort: @}}";
        check(port, ["65535", "70000"], "bindPort");
        if version != "v1alpha3" {
            check(&node("ignorePreflightErrors: [@, Swap]"), ["NumCPU", "All"], "beside `all`");
        }
        check(&node("criSocket: '@'"), ["unix:///a", "tcp://a:1"], "must be a socket");
        check(&node("taints: [{key: a, value: '@', effect: NoSchedule}]"), ["b", "b c"], "taints[0].value");
        check("joinConfiguration: {caCertPath: @}", ["/a.crt", "a.crt"], "absolute path of a .crt file");
        check("joinConfiguration: {discovery: {file: {kubeConfigPath: '@://a/b'}}}", ["https", "http"], "`https` URL");
        check("users: [{name: a, gecos: '@'}]", ["a b", "a: b"], "gecos: useradd refuses");
        let partition = "diskSetup: {filesystems: [{device: /a, filesystem: xfs, label: a, partition: '@'}]}";
        check(partition, ["1", "one"], "a number from 1");
    }
}
