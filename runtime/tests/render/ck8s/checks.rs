//! What k8sd refuses is refused while rendering, whichever field, default or file gives the value.

use super::*;

const EXTRA: &str = "/capi/etc/extra-config.yaml";

fn extra(keys: &str) -> String {
    json!({"files": [{"path": EXTRA, "content": keys}]}).to_string()
}

fn control_plane(spec: &str) -> String {
    let spec = json!({"version": "v1.34.3", "spec": yaml(spec)});
    object("controlplane.cluster.x-k8s.io/v1beta2", "CK8sControlPlane", "cp", spec)
}

fn plain(kind: &str, port: u16, keys: &str) -> String {
    let mut input = json!({"apiVersion": "ck8s.keelgen/v1", "kind": kind, "kubernetesVersion": "v1.34.3"});
    (input["microclusterPort"], input["configFileContents"]) = (port.into(), keys.into());
    input.to_string()
}

#[test]
fn a_configuration_is_checked_wherever_it_is_written() {
    let init = options(Role::Init);
    for (template, good, bad, expected) in [
        ("service-cidr: @", "10.2.0.0/24", "10.1.8.0/24", "overlaps the pod range"),
        ("pod-cidr: @", "10.2.0.0/16", "10.0.0.0/8", "overlaps the pod range"),
        ("{pod-cidr: 'fd00::/64', service-cidr: '@/108'}", "fd01::", "fd00::", "overlaps the pod range"),
        ("service-cidr: '10.2.0.0/24,fd01::/@'", "108", "107", "no larger than /108"),
        ("pod-cidr: '10.2.0.0/16,@'", "fd00::/64", "10.3.0.0/16", "one each of IPv4 and IPv6"),
        ("cluster-config: {network: {enabled: @}, ingress: {enabled: true}}", "true", "false", "ingress needs"),
        ("cluster-config: {network: {enabled: @}, gateway: {enabled: true}}", "true", "false", "gateway needs"),
        ("cluster-config: {@: {}}", "dns", "dsn", "`cluster-config.dsn` of the init configuration"),
        ("@: true", "disable-rbac", "disable-rback", "unknown field"),
        ("secure-port: @", "443", "70000", "`secure-port` of the init configuration"),
        ("secure-port: @", "443", "10250", "both listen on port 10250"),
        ("etcd-peer-port: @", "2382", "2379", "both listen on port 2379"),
        ("control-plane-taints: ['a=b@']", ":NoExecute", "", "must be `key=value:Effect`"),
        ("extra-node-kubelet-args: {--register-with-taints: 'a@'}", ":NoExecute", "", "needs an effect"),
        ("extra-node-etcd-args: {@: 1}", "--a", "a", "needs its dashes"),
        ("extra-node-kubelet-args: {--port: @}", "10251", "6400", "both listen on port 6400"),
    ] {
        let manifests = |value: &str| {
            let keys = template.replace('@', value);
            let with = |mut spec: Value| {
                spec["controlPlane"] = json!({"microclusterPort": 6400});
                control_plane(&spec.to_string())
            };
            let whole = with(json!({"bootstrapConfig": {"content": keys}}));
            [with(yaml(&extra(&keys))), whole, plain("InitControlPlaneInput", 6400, &keys)]
        };
        for (good, bad) in manifests(good).iter().zip(manifests(bad)) {
            render(good, &init);
            assert_refused(&bad, &init, expected);
        }
    }
    assert_refused(&plain("InitControlPlaneInput", 6400, "[a]"), &init, "must be one YAML map");
}

#[test]
fn the_clusters_ranges_are_reported_at_the_cluster() {
    let with =
        |services: &str| config("{}") + &cluster(&format!("clusterNetwork: {{services: {{cidrBlocks: {services}}}}}"));
    assert_refused(&with("[10.1.128.0/20]"), &options(Role::Init), "services.cidrBlocks: overlaps the pod range");
    assert_refused(&with("['fd01::/64']"), &options(Role::Init), "services.cidrBlocks: an IPv6 service range");
}

#[test]
fn two_services_of_a_node_cannot_share_a_port() {
    for (spec, port, roles) in [
        ("controlPlane: {microclusterPort: 6443}", 6443, Role::ALL),
        ("controlPlane: {microclusterPort: 10249}", 10249, Role::ALL),
        ("extraKubeletArgs: {--healthz-port: '10250'}", 10250, Role::ALL),
        ("extraKubeProxyArgs: {--metrics-bind-address: '[::]:2380'}", 2380, Role::ALL),
        ("controlPlane: {microclusterPort: 2379}", 2379, &[Role::Init, Role::ControlPlane]),
        ("controlPlane: {etcdPeerPort: 10257}", 10257, &[Role::Init, Role::ControlPlane]),
        ("controlPlane: {extraKubeSchedulerArgs: {--secure-port: '6443'}}", 6443, &[Role::Init, Role::ControlPlane]),
        ("ExtraK8sAPIServerProxyArgs: {--listen: ':10248'}", 10248, &[Role::Worker]),
        ("extraKubeletArgs: {--healthz-port: '0', --port: '{{ v1.region }}'}", 0, &[]),
    ] {
        for role in Role::ALL.iter().copied() {
            if roles.contains(&role) {
                assert_refused(&config(spec), &options(role), &format!("both listen on port {port}"));
            } else {
                render(&config(spec), &options(role));
            }
        }
    }
    let moved = cluster("clusterNetwork: {apiServerPort: 2380}");
    assert_refused(&(config("{}") + &moved), &options(Role::Worker), "both listen on port 2380");
    render(&(config("controlPlane: {microclusterPort: 6443}") + &moved), &options(Role::Init));
    assert_refused(&control_plane(&extra("secure-port: 2380")), &options(Role::ControlPlane), "port 2380");
    assert_refused(&plain("JoinWorkerInput", 10250, ""), &options(Role::Worker), "port 10250");

    let first = |keys| plain("InitControlPlaneInput", 2380, keys);
    assert_refused(&first("datastore-type: etcd"), &options(Role::Init), "port 2380");
    render(&first(""), &options(Role::Init)).assert_warns("`etcd-peer-port: 2381`");
}

#[test]
fn a_further_key_reaches_only_the_roles_that_take_it() {
    let keys = extra("{disable-rbac: true, extra-sans: [a], front-proxy-client-crt: b, containerd-base-dir: /c}");
    let (first, joining) = (options(Role::Init), options(Role::ControlPlane));
    assert_eq!(render(&control_plane(&keys), &first).configuration()["disable-rbac"], true);
    let expected = "{extra-sans: [cp, 192.0.2.1, a], front-proxy-client-crt: b, containerd-base-dir: /c}";
    assert_eq!(render(&control_plane(&keys), &joining).configuration(), yaml(expected));

    let worker = options(Role::Worker);
    assert_refused(&config(&keys), &worker, "`extra-sans` would reach no node");
    assert_refused(&plain("JoinWorkerInput", 2380, "extra-sans: [a]"), &worker, "`extra-sans` of the worker");
    let lenient = changed(worker, |it| it.unknown_fields = keelgen_runtime::UnknownFields::Warn);
    assert_eq!(render(&config(&extra("newer: 1")), &lenient).configuration(), json!({"newer": 1}));
}

#[test]
fn a_setting_reaches_the_node_or_is_refused() {
    let source = "contentFrom: {secret: {name: s, key: k}}";
    for (spec, expected) in [
        ("snapstoreProxyId: id", "needs both"),
        ("extraKubeletArgs: {v: '1'}", "needs its dashes"),
        ("additionalUserData: {runcmd: '[a]'}", "`runcmd` cannot be set here"),
        ("additionalUserData: {bootcmd: '[a]'}", "`bootcmd` cannot be set here"),
        ("additionalUserData: {write_files: '[]'}", "`write_files` cannot be set here"),
        (&format!("files: [{{path: /a, content: a, {source}}}]"), "not both"),
        (&format!("bootstrapConfig: {{content: a, {source}}}"), "would not be read"),
        ("{bootstrapConfig: {content: '{}'}, extraKubeletArgs: {--a: b}}", "extraKubeletArgs: would not reach"),
        ("controlPlane: {datastoreServersSecretRef: {name: s}}", "set `datastoreType: external`"),
        ("controlPlane: {microclusterAddress: '192.0.2.1:2380'}", "the port goes in `microclusterPort`"),
        ("controlPlane: {nodeTaints: [a=b]}", "nodeTaints[0]: must be"),
        ("controlPlane: {nodeTaints: ['a b:NoSchedule']}", "nodeTaints[0]: must be"),
        ("controlPlane: {etcdPort: 2380}", "must differ"),
        ("initConfig: {enableDefaultNetwork: false, enableDefaultGateway: true}", "enableDefaultGateway: the built-in"),
        ("initConfig: {enableDefaultNetwork: false, enableDefaultIngress: true}", "enableDefaultIngress: the built-in"),
    ] {
        assert_refused(&control_plane(spec), &options(Role::Init), expected);
    }
    let ignition = changed(options(Role::Worker), |it| it.format = Some(Format::Ignition));
    let packages = config("additionalUserData: {packages: '[jq]'}");
    assert_refused(&packages, &ignition, "cannot express an added cloud-config");

    let both = yaml(&format!(
        "{{bootstrapConfig: {{content: 'secure-port: 1'}}, files: [{{path: {EXTRA}, content: 'etcd-port: 2'}}]}}"
    ));
    let merged = render(&config(&both.to_string()), &options(Role::Init)).configuration();
    assert_eq!(merged, json!({"secure-port": 1, "etcd-port": 2}));
}

#[test]
fn the_control_planes_taints_reach_its_kubelets() {
    let flag = |manifest: &str, role| {
        render(manifest, &options(role)).configuration()["extra-node-kubelet-args"]["--register-with-taints"].clone()
    };
    let taints = "controlPlane: {nodeTaints: ['a:NoSchedule']}";
    let beside_flag =
        control_plane(&format!("{{{taints}, extraKubeletArgs: {{--register-with-taints: 'b:NoExecute'}}}}"));
    for role in [Role::Init, Role::ControlPlane] {
        assert_eq!(flag(&beside_flag, role), "b:NoExecute,a:NoSchedule");
    }
    assert_eq!(flag(&(config(taints) + &machine("")), Role::ControlPlane), "a:NoSchedule");
    assert_refused(&(config(taints) + &machine("")), &options(Role::Worker), "does not taint a worker");
}

#[test]
fn a_worker_cannot_be_newer_than_its_control_plane() {
    let worker = changed(options(Role::Worker), |it| it.kubernetes_version = None);
    render(&(control_plane("{}") + &config("version: v1.34.9")), &worker);
    assert_refused(&(control_plane("{}") + &config("version: v1.35.0")), &worker, "cannot be newer");
}
