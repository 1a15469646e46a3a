//! What the node's release of kubeadm would refuse, or could not be told.

use super::*;

fn cluster_block(block: &str) -> String {
    config("v1beta1", &format!("clusterConfiguration: {block}"))
}

#[test]
fn a_setting_that_an_older_config_version_lacks_is_refused_unless_it_changes_nothing() {
    let old = at("1.30", Role::Init);
    for (block, field) in [
        ("{certificateValidityPeriodDays: 30}", "certificateValidityPeriodDays"),
        ("{apiServer: {extraEnvs: [{name: A, value: b}]}}", "apiServer.extraEnvs"),
        ("{encryptionAlgorithm: RSA-4096}", "encryptionAlgorithm"),
    ] {
        assert_refused(&cluster_block(block), &old, &format!("{field}: cannot reach the node"));
        assert_eq!(render(&cluster_block(block), &at("1.31", Role::Init)).warnings, "");
    }
    let harmless =
        "{certificateValidityPeriodDays: 365, caCertificateValidityPeriodDays: 400, encryptionAlgorithm: RSA-2048}";
    assert_eq!(render(&cluster_block(harmless), &old).text, render(&cluster_block("{}"), &old).text);
    let curve = render(&cluster_block("{encryptionAlgorithm: ECDSA-P256}"), &old).cluster();
    assert_eq!((&curve["featureGates"], curve.get("encryptionAlgorithm")), (&json!({"PublicKeysECDSA": true}), None));
}

#[test]
fn a_setting_of_another_release_is_refused() {
    let reference = "{fileKeyRef: {key: a, path: b, volumeName: c}}";
    let from_file = format!("{{scheduler: {{extraEnvs: [{{name: A, valueFrom: {reference}}}]}}}}");
    for (block, having, lacking, expected) in [
        ("{encryptionAlgorithm: ECDSA-P384}", "1.34", "1.33", "ECDSA-P384 needs Kubernetes 1.34"),
        (&from_file, "1.34", "1.33", "fileKeyRef: needs"),
        ("{featureGates: {EtcdLearnerMode: true}}", "1.32", "1.33", "1.33 has no feature gate EtcdLearnerMode"),
        ("{featureGates: {NodeLocalCRISocket: false}}", "1.32", "1.31", "1.31 has no feature gate"),
        ("{featureGates: {NodeLocalCriSocket: true}}", "1.99", "1.34", "did you mean `NodeLocalCRISocket`?"),
    ] {
        render(&cluster_block(block), &at(having, Role::Init));
        assert_refused(&cluster_block(block), &at(lacking, Role::Init), expected);
    }
}

#[test]
fn the_configs_own_version_must_be_of_the_nodes_release() {
    let options = without_version(Role::Init);
    let manifest = |version: &str| {
        let spec = format!("kubeadmConfigSpec: {{clusterConfiguration: {{kubernetesVersion: {version}}}}}");
        control_plane("v1beta1", &spec)
    };
    render(&manifest("v1.34.1"), &options).assert_warns("this one is used");
    assert_refused(&manifest("v1.31.0"), &options, "differs from \"v1.34.3\"");
}

#[test]
fn address_ranges_are_refused_as_by_kubeadm() {
    let manifest = |field: &str, ranges: &str, argument: &str| {
        cluster_block(&format!(
            "{{networking: {{{field}Subnet: '{ranges}'}}, controllerManager: {{extraArgs: {{{argument}}}}}}}"
        ))
    };
    for (field, good, bad, argument, expected) in [
        ("service", "10.0.0.0/12", "10.0.0.0/11", "", "larger than /12"),
        ("service", "fd00::/108", "fd00::/107", "", "larger than /108"),
        ("service", "10.0.0.0/28", "10.0.0.0/29", "", "fewer than 16 addresses"),
        ("pod", "10.0.0.0/16", "10.0.0.0/+16", "", "not an address range"),
        ("pod", "10.0.0.0/24", "10.0.0.0/25", "", "smaller than the /24 of one node"),
        ("pod", "10.0.0.0/8", "10.0.0.0/7", "", "more than 2^16 parts"),
        ("pod", "10.0.0.0/26", "10.0.0.0/27", "node-cidr-mask-size-ipv4: '26'", "smaller than the /26"),
        ("pod", "10.0.0.0/28", "10.0.0.0/29", "allocate-node-cidrs: 'false'", "fewer than 16"),
        ("pod", "10.0.0.0/16,fd00::/56", "10.0.0.0/16,10.1.0.0/16", "", "one for IPv4 and one for IPv6"),
        ("pod", "10.0.0.0/16,fd00::/56", "10.0.0.0/16, fd00::/56", "", "not an address range"),
    ] {
        render(&manifest(field, good, argument), &options(Role::Init));
        assert_refused(&manifest(field, bad, argument), &options(Role::Init), expected);
    }
    render(&manifest("service", "10.0.0.0/8", ""), &at("1.18", Role::Init));
    assert_refused(&manifest("pod", "10.0.0.0/16,fd00::/56", ""), &at("1.20", Role::Init), "IPv6DualStack");
}
