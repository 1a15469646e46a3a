//! Mutates real templates at random, and checks that the real kubeadm accepts every one that keelgen still renders.

use std::fs;

use anyhow::{Context as _, Result, ensure};
use fastrand::Rng;
use keelgen_support::document::{Source, Variables};
use serde_json::{Value, json};

use super::keelgen::Keelgen;
use super::reference_tools::VALIDATING_KUBEADMS;
use super::sandbox::Sandbox;
use super::{Check, Context};
use crate::process::{Run, said};

const BLOCKS: [&str; 3] = ["clusterConfiguration", "initConfiguration", "joinConfiguration"];
const FLAGS: &str = "render cluster.yaml --secrets secrets.yaml --instance-data instance-data.json --cluster-name a";

/// Strings that are valid for some field, and similar ones that are not. Each absolute path is a file in the sandbox.
const STRINGS: &str = "
    | |a|A_b|a b|-a|a.|*.a.example|a.*.b|%zz|{{ a }}|${A}|@@A@@|1|0|26|64|120|false|all|Swap|5m|0s|-1s|1d|/a|/a.crt|a.crt|../a
    |192.0.2.1|192.0.2.01|127.0.0.1|0.0.0.0|2001:db8::1|[2001:db8::1]:6443|a.example:443|a.example:0|a:b|A.example:1
    |https://a.example|http://a.example:2379|https://|https://a b|://a|file:///a|unix:///a|tcp://a:1|unix://%zz
    |a.example/b|a.example:5000/b/c|a.example/B|a.example/|a.example//b|a_b.example/c|a__b/c|a.example/b:c|[::1]:5/a
    |abcdef.0123456789abcdef|ABCDEF.0123456789abcdef|abcdef.0|authentication|signing|system:bootstrappers:a
    |system:bootstrappers:|system:bootstrappers:A|system:masters|NoSchedule|Never|v1.34.3|v1.20.0|1.34|stable
    |10.0.0.0/8|10.0.0.0/12|10.0.0.0/7|10.0.0.1/16|10.0.0.0/24|10.0.0.0/25|10.0.0.0/28|10.0.0.0/29|10.0.0.0/+16|10.0.0.0
    |fd00::/47|fd00::/56|fd00::/108|fd00::/107|fd00::/125|::ffff:10.0.0.0/112|10.0.0.0/16,fd00::/56|10.0.0.0/16, fd00::/56
    |10.0.0.0/16,10.1.0.0/16|2030-01-01T00:00:00Z|1Mi|1x";
const KEYS: &str = "|a|node-cidr-mask-size|node-cidr-mask-size-ipv4|node-cidr-mask-size-ipv6|allocate-node-cidrs
    |IPv6DualStack|PublicKeysECDSA|RootlessControlPlane|EtcdLearnerMode|UpgradeAddonsBeforeControlPlane
    |WaitForAllControlPlaneComponents|ControlPlaneKubeletLocalMode|NodeLocalCRISocket";
const NUMBERS: [i64; 9] = [-1, 0, 1, 30, 6443, 65_535, 70_000, 1_095, 2_147_483_647];

pub fn checks() -> Vec<Check> {
    let check = |version: &'static str| Check::new(format!("mutants/{version}"), move |cx| run(cx, version));
    VALIDATING_KUBEADMS.map(check).into()
}

/// A Cluster and its control plane, which has only the blocks that kubeadm reads.
struct Template {
    cluster: Value,
    control_plane: Value,
    /// The schema of the config.
    schema: Value,
}

fn templates(context: &Context) -> Result<Vec<Template>> {
    let manifests = context.corpus.join("manifests");
    let mut variables = Variables::default();
    variables.load(&Source::read(&manifests.join("vars.yaml"))?)?;
    let mut templates = Vec::new();
    for name in super::templates(&context.corpus, "kubeadm", &[])?.iter().filter(|name| !name.starts_with("v1alpha4")) {
        let source = variables.substitute(&Source::read(&manifests.join("kubeadm").join(name))?)?;
        let find = |kind| source.documents().flatten().find(|document| document.kind() == kind).map(|it| it.value);
        let Some((cluster, mut control_plane)) = find("Cluster").zip(find("KubeadmControlPlane")) else { continue };
        let config = control_plane["spec"]["kubeadmConfigSpec"].as_object_mut().context("no config")?;
        config.retain(|key, _| BLOCKS.contains(&key.as_str()));
        let version = name.split('-').next().unwrap_or_default();
        let crds = Source::new("", crate::read(format!("schemas/kubeadm/{version}.yaml"))?);
        let crd = crds.documents().flatten().find(|crd| crd.value["spec"]["names"]["kind"] == "KubeadmConfig");
        let root = &crd.context("no CRD")?.value["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
        templates.push(Template { cluster, control_plane, schema: root["properties"]["spec"].clone() });
    }
    ensure!(!templates.is_empty(), "no template has a control plane");
    Ok(templates)
}

fn pick(choices: &'static str, random: &mut Rng) -> &'static str {
    let all: Vec<_> = choices.split('|').map(|choice| choice.trim_end_matches("\n    ")).collect();
    all[random.usize(..all.len())]
}

/// Sets a random value in or under `value`, and fills in the required fields of any new object.
fn mutate(value: &mut Value, schema: &Value, random: &mut Rng) {
    if let Some(choices) = schema["enum"].as_array() {
        *value = choices[random.usize(..choices.len())].clone();
    } else if let Some(properties) = schema["properties"].as_object() {
        complete(value, "", schema);
        // Fields with more nested fields are picked more often.
        let weighted = properties.iter().flat_map(|entry| std::iter::repeat_n(entry, weight(entry.1)));
        if let Some((name, property)) = random.choice(weighted.collect::<Vec<_>>()) {
            mutate(&mut value[name], property, random);
        }
    } else {
        match schema["type"].as_str() {
            Some("object") => mutate(&mut value[pick(KEYS, random)], &schema["additionalProperties"], random),
            Some("array") => {
                let mut items = value.as_array().cloned().unwrap_or_default();
                items.push(Value::Null);
                let position = random.usize(..items.len());
                mutate(&mut items[position], &schema["items"], random);
                items.retain(|item| !item.is_null());
                *value = items.into();
            }
            Some("boolean") => *value = random.bool().into(),
            Some("integer") => *value = NUMBERS[random.usize(..NUMBERS.len())].into(),
            _ => *value = pick(STRINGS, random).into(),
        }
    }
}

fn weight(schema: &Value) -> usize {
    let properties = schema.get("items").unwrap_or(schema)["properties"].as_object();
    properties.map_or(1, |properties| properties.values().map(weight).sum::<usize>().isqrt() + 1)
}

/// Fills in a missing value, and an object's required fields, with values that kubeadm accepts.
fn complete(value: &mut Value, name: &str, schema: &Value) {
    if value.is_null() {
        *value = match (name, schema["type"].as_str()) {
            ("token", _) => json!("abcdef.0123456789abcdef"),
            ("effect", _) => json!("NoExecute"),
            ("endpoints", _) => json!(["https://a.example"]),
            ("advertiseAddress", _) => json!("192.0.2.1"),
            (_, Some("object")) => json!({}),
            (_, Some("integer")) => json!(6443),
            (_, Some("boolean")) => json!(true),
            _ if name.ends_with("File") || name.ends_with("Path") => json!(format!("/{name}")),
            _ => json!("a"),
        };
    }
    for name in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        complete(&mut value[name], name, &schema["properties"][name]);
    }
}

/// Returns the manifests of one mutant, and the role that the change affects.
fn mutant(template: &Template, random: &mut Rng) -> (String, &'static str) {
    let (mut cluster, mut control_plane) = (template.cluster.clone(), template.control_plane.clone());
    let block = BLOCKS[[0, 0, 1, 2][random.usize(..4)]];
    let config = &mut control_plane["spec"]["kubeadmConfigSpec"][block];
    if block == BLOCKS[0] && random.u8(..5) == 0 {
        let ranges = &mut cluster["spec"]["clusterNetwork"][if random.bool() { "pods" } else { "services" }];
        let range =
            std::iter::repeat_with(|| pick(STRINGS, random)).find(|text| text.contains(".0/") || text.contains(":/"));
        ranges["cidrBlocks"] = range.unwrap_or_default().split(',').collect();
    } else {
        mutate(config, &template.schema["properties"][block], random);
    }
    (format!("{cluster}\n---\n{control_plane}\n"), if block == BLOCKS[2] { "control-plane" } else { "init" })
}

fn run(context: &Context, version: &str) -> Result<String> {
    let templates = templates(context)?;
    let keelgen = Keelgen::new(context, include_str!("inputs/every-field.yaml"))?;
    keelgen.command(&format!("{FLAGS} --role init")).bytes(b"")?;
    // External etcd needs a client certificate, and any pair will do.
    let kept = fs::read_to_string(keelgen.path("secrets.yaml"))?;
    let pair = kept.split("---\n").find(|secret| secret.contains("name: a-proxy")).context("no key pair")?;
    let kept = format!("{kept}---\n{}", pair.replace("a-proxy", "a-apiserver-etcd-client"));

    let sandbox = Sandbox::new(&context.tools)?;
    sandbox.run("touch /a /a.crt /kubeConfigPath")?;
    let mut random = Rng::with_seed(version.bytes().map(u64::from).sum());
    let (mut rendered, mut refused) = (0, Vec::new());
    for _ in 0..context.mutants {
        let (manifests, role) = mutant(&templates[random.usize(..templates.len())], &mut random);
        fs::write(keelgen.path("cluster.yaml"), manifests)?;
        fs::write(keelgen.path("secrets.yaml"), &kept)?;
        let flags = format!("{FLAGS} --role {role} --kubernetes-version {version}");
        let output = keelgen.command(&flags).args(["--endpoint", "192.0.2.10:6443"]).feed(b"")?;
        ensure!(matches!(output.status.code(), Some(0 | 1)), "keelgen ended with {}: {}", output.status, said(&output));
        if output.status.success() {
            rendered += 1;
            let document = Source::decode("", &output.stdout)?.documents().next().context("no document")??;
            let config = super::node::kubeadm_config(&document.value)?;
            let validate = format!("/opt/kubernetes/{version}/bin/kubeadm config validate --config c.yaml");
            let verdict = sandbox.shell(&format!("cat >c.yaml; {validate}")).feed(config.as_bytes())?;
            if !verdict.status.success() {
                refused.push(said(&verdict).lines().filter(|line| !line.starts_with('W')).collect::<String>());
            }
        }
    }
    ensure!(refused.is_empty(), "kubeadm refuses {} configs that render:\n{}", refused.len(), refused.join("\n"));
    ensure!(rendered * 4 >= context.mutants, "only {rendered} of {} render, so little is checked", context.mutants);
    Ok(format!("kubeadm accepts all {rendered} of {} that render", context.mutants))
}
