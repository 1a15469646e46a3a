//! What k0s needs of its ClusterConfig: valid values, the endpoint's port, and the hosts of the join tokens.

use super::*;

fn lone(config: &str) -> String {
    manifest("v1beta2", "K0sControllerConfig", "version: v1.34.3+k0s.0", yaml(config))
}

#[track_caller]
fn spec(manifest: &str, options: &Options) -> Value {
    yaml(&render(manifest, options).content("/etc/k0s.yaml"))["spec"].take()
}

fn at(endpoint: &str) -> Options {
    changed(options(Role::Init), |it| it.endpoint = Some(endpoint.parse().unwrap()))
}

#[test]
fn what_k0s_refuses_is_refused_in_every_kind_and_version() {
    let dual = "dualStack: {enabled: true, IPv6podCIDR: 'fd00::/108', IPv6serviceCIDR: 'fd01::/108'}";
    for (template, good, bad, expected) in [
        ("network: {provider: @}", "custom", "cilium", "provider: must be `kuberouter`"),
        ("storage: {type: @}", "etcd", "sqlite", "type: must be `etcd` or `kine`"),
        ("storage: {etcd: {peerAddress: '@'}}", "192.0.2.7", "a b", "peerAddress: must be"),
        ("network: {podCIDR: @}", "10.1.0.0/16", "10.1.0.0", "podCIDR: must be one address range"),
        ("network: {clusterDomain: '@'}", "a.local", "a/b", "clusterDomain: must be a DNS name"),
        ("api: {address: '@'}", "{{ ds.meta_data.local_ipv4 }}", "0.0.0.0", "address: must be an IP address"),
        ("api: {sans: ['@']}", "fd00::1", "https://a", "sans[0]: must be a DNS name"),
        ("api: {k0sApiPort: @}", "9444", "70000", "k0sApiPort"),
        ("api: {k0sApiPort: @}", "9444", "6443", "two services would listen on one port"),
        ("api: {extraArgs: {a: @}}", "'true'", "true", "extraArgs"),
        ("konnectivity: {agentPort: @}", "8000", "'8000'", "agentPort"),
        ("network: {serviceCIDR: '@'}", "10.2.0.0/16", "fd01::/108", "must both be IPv4 or both IPv6"),
        ("network: {serviceCIDR: @}", "10.2.0.0/16", "10.244.8.0/24", "ranges overlap"),
        ("network: {dualStack: {enabled: @}}", "false", "true", "needs both `IPv6podCIDR`"),
        (&format!("network: {{{dual}, provider: calico, calico: @}}"), "{mode: bird}", "null", "`calico.mode: bird`"),
        (
            "{api: {externalAddress: 192.0.2.1}, network: {nodeLocalLoadBalancing: {enabled: @}}}",
            "false",
            "true",
            "together with node-local load balancing",
        ),
    ] {
        for kind in ["K0sControlPlane", "K0sControlPlaneTemplate", "K0sControllerConfig"] {
            for (version, role) in [("v1beta1", Role::Init), ("v1beta2", Role::ControlPlane)] {
                let with = |value| {
                    let config = json!({"k0s": {"spec": yaml(&template.replace('@', value))}});
                    manifest(version, kind, "version: v1.34.3+k0s.0", config)
                };
                render(&with(good), &options(role));
                assert_refused(&with(bad), &options(role), expected);
            }
        }
    }
}

#[test]
fn the_clusters_values_are_checked_with_the_users() {
    let (init, calico) = (options(Role::Init), controllers("k0s: {spec: {network: {provider: calico}}}"));
    let network = |text: &str| cluster(&format!("clusterNetwork: {{{text}}}"));
    let pods = "pods: {cidrBlocks: [10.1.0.0/16, 'fd00::/108']}";
    let dual = network(&format!("{pods}, services: {{cidrBlocks: [10.2.0.0/16, 'fd01::/108']}}"));
    assert_refused(&(calico + &dual), &init, "`calico.mode: bird`");
    assert_refused(&(controllers("{}") + &network(pods)), &init, "needs both `IPv6podCIDR`");
    assert_refused(&(controllers("{}") + &network("pods: {cidrBlocks: ['fd00::/108']}")), &init, "must both be IPv4");
    assert_refused(&(controllers("{}") + &network("serviceDomain: a/b")), &init, "`spec.network.clusterDomain`");
    let incomplete = controllers("k0s: {spec: {network: {dualStack: {enabled: true}}}}");
    assert_eq!(spec(&(incomplete + &dual), &init)["network"]["dualStack"]["IPv6podCIDR"], "fd00::/108");
}

#[test]
fn a_single_controller_stays_on_sqlite_and_has_no_load_balancer() {
    let init = options(Role::Init);
    assert_eq!(spec(&controllers("args: [--single]"), &init).get("storage"), None);
    let on_etcd = controllers("{args: [--single], k0s: {spec: {storage: {type: etcd}}}}");
    assert_eq!(spec(&on_etcd, &init)["storage"]["etcd"]["extraArgs"]["name"], "n-0");
    for balancer in ["nodeLocalLoadBalancing", "controlPlaneLoadBalancing"] {
        let config =
            format!("{{args: [--debug --single], k0s: {{spec: {{network: {{{balancer}: {{enabled: true}}}}}}}}}}");
        assert_refused(&controllers(&config), &init, "load balancing and `--single`");
        assert_refused(&lone(&config), &init, "load balancing and `--single`");
    }
}

#[test]
fn the_endpoints_port_reaches_k0s() {
    let address = |manifest: &str, endpoint| spec(manifest, &at(endpoint))["api"]["externalAddress"].take();
    assert_eq!(address(&controllers("{}"), "a.example:443"), "a.example:443");
    assert_eq!(address(&controllers("{}"), "[fd00::1]:443"), "[fd00::1]:443");
    assert_eq!(address(&controllers("k0s: {spec: {api: {port: 7443}}}"), "a.example:6443"), "a.example:6443");
    assert_eq!(address(&lone("k0s: {spec: {api: {externalAddress: a.example}}}"), "a.example:443"), "a.example:443");

    let older = |api: &str| {
        let config = yaml(&format!("k0s: {{spec: {{api: {api}}}}}"));
        manifest("v1beta1", "K0sControlPlane", "version: v1.34.0+k0s.0", config)
    };
    assert_eq!(address(&older("{port: 443}"), "a.example:443"), "a.example");
    assert_refused(&older("{}"), &at("a.example:443"), "set `spec.api.port: 443`");
    let with_port = older("{externalAddress: 'a.example:443'}");
    assert_refused(&with_port, &at("a.example:443"), "a port only from k0s 1.34.1 on");

    let own = changed(options(Role::Init), |it| it.endpoint = None);
    let api = json!({"externalAddress": "a.example:443"});
    assert_eq!(spec(&controllers(&json!({"k0s": {"spec": {"api": api}}}).to_string()), &own)["api"], api);
}

#[test]
fn every_host_of_a_token_is_in_the_certificates() {
    let mut options = at("a.example:6443");
    assert_eq!(spec(&lone("{}"), &options), json!({"api": {"sans": ["a.example"]}}));
    options.join_endpoint = Some("join.example:9443".parse().unwrap());
    assert_eq!(spec(&controllers("{}"), &options)["api"]["sans"], json!(["join.example"]));
    options.role = Some(Role::ControlPlane);
    let other = lone("k0s: {spec: {api: {externalAddress: b.example, sans: [c]}}}");
    let expected = json!({"externalAddress": "b.example", "sans": ["a.example", "c", "join.example"]});
    assert_eq!(spec(&other, &options)["api"], expected);
    render(&other, &options).assert_warns("with the same --join-endpoint");
}

#[test]
fn a_config_that_the_arguments_name_is_checked_and_never_lost() {
    let with = |content: &str| controllers(&format!("{{args: [-c /k], files: [{{path: /k, content: '{content}'}}]}}"));
    let (options, named) = (at("a.example:6443"), "spec: {api: {sans: [a.example]}}");
    assert_eq!(render(&with(named), &options).content("/k"), named);
    assert_refused(&with("spec: {}"), &options, "nodes join at a.example, which no certificate names");
    assert_refused(&with("spec: {network: {provider: cilium}}"), &options, "must be `kuberouter`");
    assert_refused(&controllers("{args: [--config=/k], k0s: {}}"), &options, "k0s reads only one");
    assert_refused(&worker("args: [--token-file /t]"), &super::options(Role::Worker), "with --join-token-file");
}

#[test]
fn a_data_source_needs_the_type_kine() {
    let storage =
        |kind: &str| controllers(&format!("k0s: {{spec: {{storage: {{{kind} kine: {{dataSource: 'mysql://a'}}}}}}}}"));
    assert_refused(&storage(""), &options(Role::Init), "add `type: kine`");
    assert!(render(&storage("type: kine,"), &options(Role::Init)).text.contains("mysql://a"));
}
