//! Which nodes a set of manifests describes.

use super::*;

pub fn object(kind: &str, name: &str, rest: &str) -> String {
    let group = match kind {
        "KubeadmConfig" | "KubeadmConfigTemplate" => "bootstrap.",
        _ => "",
    };
    let mut object = yaml(rest);
    object["apiVersion"] = format!("{group}cluster.x-k8s.io/v1beta1").into();
    object["kind"] = kind.into();
    object["metadata"]["name"] = name.into();
    format!("---\n{object}\n")
}

pub fn deployment(name: &str, cluster: &str, version: &str) -> String {
    let reference = "{configRef: {kind: KubeadmConfigTemplate, name: t}}";
    let machine = format!("{{version: {version}, bootstrap: {reference}}}");
    object("MachineDeployment", name, &format!("spec: {{clusterName: {cluster}, template: {{spec: {machine}}}}}"))
}

/// A Machine with one label, and its KubeadmConfig.
pub fn machine(name: &str, label: &str) -> String {
    let spec = format!("{{version: v1.34.3, bootstrap: {{configRef: {{kind: KubeadmConfig, name: {name}}}}}}}");
    object("Machine", name, &format!("{{metadata: {{labels: {{{label}: ''}}}}, spec: {spec}}}"))
        + &object("KubeadmConfig", name, "{}")
}

pub fn template() -> String {
    object("KubeadmConfigTemplate", "t", "spec: {template: {}}")
}

pub fn cluster(spec: &str) -> String {
    object("Cluster", "kubernetes", &format!("spec: {{controlPlaneEndpoint: {{host: 'fd00::1', port: 443}}, {spec}}}"))
}

pub fn everything() -> Options {
    changed(Options::default(), |it| it.all = true)
}

#[track_caller]
pub fn file_names(manifest: &str, options: &Options) -> Vec<String> {
    let rendered = try_render(manifest, options).unwrap_or_else(|error| panic!("{error}"));
    rendered.outputs.into_iter().map(|output| output.file_name).collect()
}

#[test]
fn the_cluster_fills_in_kubeadms_config() {
    let network = "clusterNetwork: {serviceDomain: a.b, pods: {cidrBlocks: [10.0.0.0/16, 'fd01::/48']}}";
    let settings = render(&(cluster(network) + &control_plane("v1beta1", "{}")), &everything()).cluster();
    assert_eq!(settings["controlPlaneEndpoint"], "[fd00::1]:443");
    assert_eq!(settings["networking"], json!({"dnsDomain": "a.b", "podSubnet": "10.0.0.0/16,fd01::/48"}));
    assert_eq!(settings["kubernetesVersion"], "v1.34.3");
}

#[test]
fn a_flag_beats_the_config_which_beats_the_cluster() {
    let manifest = cluster("")
        + &control_plane("v1beta1", "kubeadmConfigSpec: {clusterConfiguration: {controlPlaneEndpoint: 'a:1'}}");
    let node = render(&manifest, &everything());
    assert_eq!(node.cluster()["controlPlaneEndpoint"], "a:1");
    // Joins use the Cluster's, so the certificate must name that too.
    assert_eq!(node.cluster()["apiServer"]["certSANs"], json!(["fd00::1"]));
    assert_eq!(render(&manifest, &options(Role::Init)).cluster()["controlPlaneEndpoint"], "192.0.2.1:6443");
}

#[test]
fn the_infrastructure_object_may_hold_the_endpoint() {
    let manifest = object("Cluster", "kubernetes", "spec: {infrastructureRef: {kind: MetalCluster, name: m}}")
        + &object("MetalCluster", "m", "spec: {controlPlaneEndpoint: {host: vip, port: 1}}")
        + &control_plane("v1beta2", "{}");
    assert_eq!(render(&manifest, &everything()).cluster()["controlPlaneEndpoint"], "vip:1");
}

#[test]
fn only_the_first_control_plane_machine_inits() {
    let label = "cluster.x-k8s.io/control-plane";
    let manifest = cluster("") + &machine("a", "other") + &machine("b", label) + &machine("c", label);
    assert_eq!(file_names(&manifest, &everything()), ["b-init.yaml", "c-control-plane.yaml", "a-worker.yaml"]);
}

#[test]
fn a_shared_template_is_rendered_once_for_each_version() {
    let groups = [("a", "v1.33.0"), ("b", "v1.34.0"), ("c", "v1.34.0")]
        .map(|(name, version)| deployment(name, "kubernetes", version));
    let manifest = cluster("") + &template() + &groups.concat();
    assert_eq!(file_names(&manifest, &everything()), ["a-t-worker.yaml", "b-t-worker.yaml"]);
    let mut options = Options::default();
    let choices = "--select MachineDeployment/a --role worker\n  --select MachineDeployment/b --role worker";
    assert!(matches!(try_render(&manifest, &options), Err(Error::Usage(message)) if message.ends_with(choices)));
    options.select = Some("machinedeployment/c".into());
    assert_eq!(file_names(&manifest, &options), ["b-t-worker.yaml"]);
}

#[test]
fn what_is_missing_is_named() {
    let two = cluster("") + &object("Cluster", "other", "{}");
    for (manifest, expected) in [
        (cluster("") + &template(), "give --kubernetes-version"),
        (template() + &deployment("a", "x", "v1.34.0"), "give --endpoint"),
        (two + &control_plane("v1beta1", "{}"), "pick one with --cluster-name"),
        (cluster(""), "holds no bootstrap config"),
        (template() + &template().replace("{}", r#"{"spec":{}}"#), "is given twice"),
        (template().replace("v1beta1", "v1alpha4"), "v1alpha4` is not known"),
    ] {
        assert_refused(&manifest, &everything(), expected);
    }
}

#[test]
fn a_cluster_name_picks_or_renames_one_cluster_but_never_merges_two() {
    let other = cluster("").replace("kubernetes", "other") + &deployment("b", "other", "v1.34.0");
    let manifest = cluster("") + &template() + &deployment("a", "kubernetes", "v1.34.0");
    let mut options = changed(everything(), |it| it.cluster_name = Some("kubernetes".into()));
    assert_eq!(file_names(&(template() + &other), &options), ["t-worker.yaml"]);
    assert_eq!(file_names(&(manifest.clone() + &other), &options), ["t-worker.yaml"]);
    let within = |name: &str| manifest.replace(r#""metadata":{"#, &format!(r#""metadata":{{"namespace":"{name}","#));
    assert_eq!(file_names(&(within("a") + &within("b")), &options), ["a-t-worker.yaml", "b-t-worker.yaml"]);
    options.cluster_name = Some("typo".into());
    assert_refused(&(manifest + &other), &options, "no Cluster is named \"typo\"");
}

#[test]
fn what_is_left_to_the_user_is_listed() {
    let spec =
        "kubeadmConfigSpec: {initConfiguration: {nodeRegistration: {kubeletExtraArgs: {cloud-provider: external}}}}";
    let add_on =
        "---\n{apiVersion: addons.cluster.x-k8s.io/v1beta1, kind: ClusterResourceSet, metadata: {name: csi}}\n";
    let manifest = cluster("") + &control_plane("v1beta1", spec) + add_on;
    let remaining = try_render(&manifest, &everything()).unwrap().remaining.join("\n");
    for topic in [
        "kubelet v1.34.3",
        "[fd00::1]:443, through a load balancer",
        "CNI",
        "cloud controller",
        "ClusterResourceSet/csi",
    ] {
        assert_eq!(remaining.matches(topic).count(), 1, "{topic}: {remaining}");
    }
}

#[test]
fn the_host_that_a_join_names_is_in_the_certificate() {
    let worker =
        config("v1beta1", "joinConfiguration: {discovery: {bootstrapToken: {apiServerEndpoint: 'inner:443'}}}");
    let init = render(&(control_plane("v1beta1", "{}") + &worker), &options(Role::Init));
    assert_eq!(init.cluster()["apiServer"]["certSANs"], json!(["inner"]));
}

#[test]
fn machines_that_get_no_data_are_an_error_and_an_unknown_provider_is_named() {
    let other = |kind: &str, group: &str| super::object(&format!("{group}.cluster.x-k8s.io/v1"), kind, "t", json!({}));
    let (workers, control_plane) = (deployment("a", "kubernetes", "v1.34.0"), control_plane("v1beta1", "{}"));
    let talos = other("TalosControlPlane", "controlplane");
    let unknown =
        workers.replace("KubeadmConfigTemplate", "RKE2ConfigTemplate") + &other("RKE2ConfigTemplate", "bootstrap");
    for (manifest, expected) in [
        (talos, "TalosControlPlane/t of controlplane.cluster.x-k8s.io/v1 is not a kind"),
        (cluster("") + &control_plane + &unknown, "no boot data, as RKE2ConfigTemplate/t of"),
        (cluster("") + &control_plane + &workers, "no boot data, as KubeadmConfigTemplate/t is not among the inputs"),
    ] {
        assert_refused(&manifest, &everything(), expected);
    }
    let hosted =
        cluster("controlPlaneRef: {kind: KamajiControlPlane, name: t}") + &other("KamajiControlPlane", "controlplane");
    render(&(hosted + &template() + &workers), &everything()).assert_warns("no control plane is rendered");
}

#[test]
fn a_worker_cannot_be_newer_than_its_control_plane() {
    let manifest =
        |version| cluster("") + &control_plane("v1beta1", "{}") + &template() + &deployment("a", "kubernetes", version);
    assert_eq!(file_names(&manifest("v1.34.9"), &everything()).len(), 3);
    assert_refused(&manifest("v1.35.0"), &everything(), "cannot be newer than that of its control plane");
}
