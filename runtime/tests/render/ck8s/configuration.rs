//! `/capi/etc/config.yaml`.

use super::*;

const EVERY_KEY: &str = "
initConfig:
  enableDefaultNetwork: false
  enableDefaultLoadBalancer: true
  enableDefaultMetricsServer: false
  annotations: {a: b}
controlPlane:
  cloudProvider: external
  nodeTaints: ['a:NoSchedule']
  extraSANs: [extra.example]
  etcdPort: 3379
  extraKubeAPIServerArgs: {--server: '1', --gone: null}
  extraKubeControllerManagerArgs: {--manager: null}
  extraKubeSchedulerArgs: {--scheduler: '', --gone: null}
extraKubeletArgs: {--kubelet: 'true', --gone: null}
extraKubeProxyArgs: {--proxy: 'null', --gone: null}
extraContainerdArgs: {--containerd: null}
ExtraK8sAPIServerProxyArgs: {--worker: w, --gone: null}
";

const NETWORK: &str = "
clusterNetwork:
  apiServerPort: 8443
  serviceDomain: k.example
  pods: {cidrBlocks: [10.1.0.0/16, 'fd00::/108']}
  services: {cidrBlocks: [10.152.0.0/16]}
";

const EVERY_NODE: &str = "
extra-node-kubelet-args: {--kubelet: 'true', --gone: null}
extra-node-kube-proxy-args: {--proxy: 'null', --gone: null}
extra-node-containerd-args: {--containerd: null}
";

const CONTROL_PLANE: &str = "
extra-node-kube-apiserver-args: {--server: '1', --gone: null}
extra-node-kube-controller-manager-args: {--manager: null}
extra-node-kube-scheduler-args: {--scheduler: '', --gone: null}
";

const FIRST_NODE: &str = "
cluster-config:
  network: {enabled: false}
  dns: {enabled: true, cluster-domain: k.example}
  local-storage: {enabled: true}
  metrics-server: {enabled: false}
  load-balancer: {enabled: true}
  gateway: {enabled: false}
  ingress: {enabled: false}
  cloud-provider: external
  annotations: {a: b}
pod-cidr: 10.1.0.0/16,fd00::/108
service-cidr: 10.152.0.0/16
secure-port: 8443
control-plane-taints: ['a:NoSchedule']
datastore-type: etcd
etcd-port: 3379
etcd-peer-port: 2381
extra-sans: [extra.example, 192.0.2.1]
";

#[test]
fn each_role_gets_its_keys_and_nulls_survive() {
    let manifest = config(EVERY_KEY) + &cluster(NETWORK);
    let of = |role| render(&manifest, &options(role)).configuration();
    let worker = format!("{EVERY_NODE}extra-node-k8s-apiserver-proxy-args: {{--worker: w, --gone: null}}");
    assert_eq!(of(Role::Worker), yaml(&worker));
    let joining = format!("{EVERY_NODE}{CONTROL_PLANE}extra-sans: [extra.example, c, 192.0.2.1]");
    assert_eq!(of(Role::ControlPlane), yaml(&joining));

    let mut first = of(Role::Init);
    let keys = ["ca-crt", "ca-key", "client-ca-crt", "client-ca-key"];
    let pems = keys.map(|key| first.as_object_mut().unwrap().remove(key).unwrap().as_str().unwrap().to_owned());
    assert!(pems.iter().zip(["CERTIFICATE", "PRIVATE KEY"].repeat(2)).all(|(pem, label)| pem.contains(label)));
    assert!(pems[0] != pems[2] && pems[1] != pems[3]);
    assert_eq!(first, yaml(&format!("{EVERY_NODE}{CONTROL_PLANE}{FIRST_NODE}")));
}

#[test]
fn unset_features_are_on_and_unset_keys_are_left_out() {
    assert_eq!(render(&config("{}"), &options(Role::Worker)).setting("config.yaml"), "{}\n");
    let first = render(&config("{}"), &options(Role::Init)).configuration();
    let features = first["cluster-config"].as_object().unwrap();
    assert!(features.len() == 7 && features.values().all(|it| *it == json!({"enabled": true})), "{features:?}");
    assert_eq!((&first["etcd-port"], first.get("pod-cidr")), (&json!(2379), None));
}

#[test]
fn a_missing_endpoint_and_wrong_ranges_are_reported() {
    let mut options = options(Role::Init);
    for blocks in ["[10.1.0.0]", "[10.1.0.0/16, 10.2.0.0/16]"] {
        let manifest = config("{}") + &cluster(&format!("clusterNetwork: {{pods: {{cidrBlocks: {blocks}}}}}"));
        assert_refused(&manifest, &options, "pods.cidrBlocks: must be one range");
    }
    options.endpoint = None;
    render(&config("{}"), &options).assert_warns("give --endpoint");
}

#[test]
fn an_external_datastore_needs_its_three_secrets() {
    let external = config("controlPlane: {datastoreType: external, datastoreServersSecretRef: {name: db, key: urls}}");
    let servers = secret("db", r#"{urls: "https://a:2379, https://b:2379\n"}"#);
    let (manifest, init) = (external.clone() + &servers, options(Role::Init));
    let node = render(&manifest, &init);
    let found = node.configuration();
    assert_eq!(found["datastore-servers"], json!(["https://a:2379", "https://b:2379"]));
    assert_eq!((&found["datastore-type"], found.get("etcd-port"), &*node.warnings), (&json!("external"), None, ""));
    for (key, label) in [("ca-crt", "CERTIFICATE"), ("client-crt", "PUBLIC KEY"), ("client-key", "PRIVATE KEY")] {
        assert!(found[format!("datastore-{key}")].as_str().unwrap().contains(label), "{key}");
    }

    assert_refused(&external, &init, "the Secret \"db\" is not among the inputs");
    assert_refused(&config("controlPlane: {datastoreType: k8s-dqlite}"), &init, "needs the `name` and `key`");
    let mut without = Secrets::read(&PAIRS.replace("-etcd", "-other"), entropy(2)).unwrap();
    let error = render_using(&mut without, &manifest, &init).unwrap_err().to_string();
    assert!(error.contains("\"kubernetes-etcd\" is missing") && error.contains("\"kubernetes-apiserver-etcd-client\""));
    assert_eq!(render(&external, &options(Role::ControlPlane)).configuration().get("datastore-type"), None);
}

#[test]
fn a_bootstrap_config_replaces_that_of_the_first_node() {
    let text = "# mine\ncontainerd-base-dir: /opt/c";
    let from_secret = config("bootstrapConfig: {contentFrom: {secret: {name: s, key: k}}}");
    let from_secret = from_secret + &secret("s", &format!("{{k: {text:?}}}"));
    for manifest in [config(&format!("bootstrapConfig: {{content: {text:?}}}")), from_secret] {
        let node = render(&manifest, &options(Role::Init));
        assert_eq!([node.setting("config.yaml"), node.setting("containerd-base-dir")], [text, "/opt/c"]);
        node.assert_warns("no generated CAs");
        assert!(!node.warnings.contains("# mine"));
        assert!(render(&manifest, &options(Role::ControlPlane)).configuration()["extra-sans"].is_array());
    }
}

#[test]
fn a_file_of_further_keys_is_merged() {
    let with = |content: &str| config(&format!("files: [{{path: /capi/etc/extra-config.yaml, content: '{content}'}}]"));
    let keys = "{containerd-base-dir: /opt/c, cluster-config: {dns: {enabled: false}}}";
    let node = render(&(with(keys) + &cluster(NETWORK)), &options(Role::Init));
    let found = node.configuration();
    assert_eq!(found["cluster-config"]["dns"], json!({"enabled": false, "cluster-domain": "k.example"}));
    assert!(found["ca-crt"].is_string() && found["containerd-base-dir"] == "/opt/c");
    assert_eq!(node.setting("containerd-base-dir"), "/opt/c");
    assert_refused(&with("[a]"), &options(Role::Worker), "must be one YAML map");
}

#[test]
fn a_machines_taints_join_those_of_the_config() {
    let flag = |spec: &str, labels, role| {
        let manifest = config(spec) + &crate::registration::tainted_machine("CK8sConfig", "c", labels);
        render(&manifest, &options(role)).configuration()["extra-node-kubelet-args"]["--register-with-taints"].take()
    };
    let worker = flag("extraKubeletArgs: {--register-with-taints: 'd:NoExecute'}", "", Role::Worker);
    assert_eq!(worker, "d:NoExecute,a.example/b=c:NoSchedule");
    let first = flag("controlPlane: {nodeTaints: ['d:NoExecute']}", "cluster.x-k8s.io/control-plane: ''", Role::Init);
    assert_eq!(first, "a.example/b=c:NoSchedule,d:NoExecute");
}
