//! Runs the example operator and its webhooks against a real API server.

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};

use super::Context;
use super::apiserver::{ADDRESS, ADMIN, ApiServer, PKI, eventually};
use super::sandbox::Sandbox;
use crate::process::Run;

pub fn check(context: &Context) -> Result<String> {
    let program = super::build(&["--package", "site-operator", "--features", "operator"])?;
    let sandbox = Sandbox::new(&context.tools)?;
    let server = ApiServer::start(&sandbox, None)?;
    server.kubectl("create -f -").bytes(crate::read("examples/operator/crd.yaml")?.as_bytes())?;
    server.kubectl("wait --for condition=Established --timeout 120s crd --all").text()?;
    let sites = Sites { server: &server };
    // The server stores a number that the Rust type can't hold.
    sites.create("v1", "huge", json!({"title": "Huge", "replicas": 1_u64 << 31}))?;

    sandbox.write("/w/operator", std::fs::read(program)?)?;
    let command = format!("KUBECONFIG={ADMIN} ./operator {ADDRESS}:8443 {PKI}/apiserver.crt {PKI}/apiserver.key");
    sandbox.start("operator", &format!("chmod +x operator; {command}"))?;
    register_webhooks(&sandbox, &sites)?;

    let checks = [reconciles(&sites), denies(&sites), converts(&sites)];
    let log = sandbox.read_text("/w/operator.log")?;
    crate::all_of(checks).with_context(|| format!("the operator's log has:\n{log}"))?;
    ensure!(log.contains("skipping the Site huge"), "the operator did not skip the Site that it can't read:\n{log}");
    Ok("it owns only the fields that it applies, denies with causes, and converts both ways".to_owned())
}

fn register_webhooks(sandbox: &Sandbox, sites: &Sites<'_>) -> Result<()> {
    let ca = sandbox.run(&format!("base64 -w0 {PKI}/ca.crt"))?;
    let filled = |name: &str| {
        let text = crate::read(format!("examples/operator/{name}"))?;
        anyhow::Ok(text.replace("${URL}", &format!("https://{ADDRESS}:8443")).replace("${CA_BUNDLE}", &ca))
    };
    let patch = "patch crd sites.example.com --type merge --patch-file /dev/stdin";
    sites.server.kubectl(patch).bytes(filled("conversion-patch.yaml")?.as_bytes())?;
    sites.server.kubectl("create -f -").bytes(filled("webhooks.yaml")?.as_bytes())?;
    eventually(|| {
        let object = site("v1alpha1", "probe", json!({"title": "Probe", "refresh": "1s"}));
        let probe = sites.send("create --dry-run=server -o json -f -", &object)?;
        ensure!(probe["spec"]["language"] == "en" && probe["spec"]["refresh"] == "1s", "the webhooks are not in use");
        Ok(())
    })
}

/// The operator picks a host, and must not take over `replicas`, which has a default.
fn reconciles(sites: &Sites<'_>) -> Result<()> {
    sites.create("v1", "shop", json!({"title": "The shop", "replicas": 3}))?;
    let shop = sites.when_ready("shop")?;
    let spec = json!({"title": "The shop", "replicas": 3, "host": "shop.example.com", "language": "en"});
    ensure!(shop["spec"] == spec, "the spec is {}", shop["spec"]);
    let owned = |subresource: Value| {
        let mut entries = shop["metadata"]["managedFields"].as_array().into_iter().flatten();
        let entry = entries.find(|it| it["manager"] == "site-operator" && it["subresource"] == subresource);
        entry.map(|entry| entry["fieldsV1"].clone()).unwrap_or_default()
    };
    ensure!(owned(Value::Null) == json!({"f:spec": {"f:host": {}}}), "the operator owns {}", owned(Value::Null));
    let status = owned("status".into());
    ensure!(status.as_object().is_some_and(|it| it.keys().eq(["f:status"])), "the operator's status owns {status}");
    let page = sites.server.kubectl("get configmap shop -o json").text()?.parse::<Value>()?;
    ensure!(page["data"]["index.txt"] == "The shop", "the ConfigMap is {page}");

    // The status does not change, so its time must not either.
    std::thread::sleep(std::time::Duration::from_secs(1));
    sites
        .server
        .kubectl("patch site shop --type merge --patch-file /dev/stdin")
        .bytes(br#"{"spec": {"title": "A"}}"#)?;
    let [before, after] = [shop, sites.when_ready("shop")?].map(|it| it["status"]["conditions"][0].clone());
    ensure!(before != after && before["lastTransitionTime"] == after["lastTransitionTime"], "{before} became {after}");
    Ok(())
}

fn denies(sites: &Sites<'_>) -> Result<()> {
    let bad = site("v1", "bad", json!({"title": "Bad", "language": "English", "host": "bad.example.org"}));
    let mut moved = sites.when_ready("shop")?;
    let mut reported = moved.clone();
    moved["spec"]["host"] = "other.example.com".into();
    reported["status"]["conditions"][0]["reason"] = "no reason".into();
    for (method, path, object, expected) in [
        ("POST", "", bad, &["spec.language", "spec.host"][..]),
        ("PUT", "/shop", moved, &["spec.host"]),
        ("PUT", "/shop/status", reported, &["status.conditions[0].reason"]),
    ] {
        let status = sites.request(method, path, &object)?;
        let causes = status["details"]["causes"].as_array().into_iter().flatten();
        let fields: Vec<_> = causes.filter(|it| it["reason"] == "FieldValueInvalid").map(|it| &it["field"]).collect();
        let is_invalid = status["code"] == 422 && status["reason"] == "Invalid";
        ensure!(is_invalid && fields == expected.to_vec(), "{method} {path} was answered with {status}");
    }
    Ok(())
}

fn converts(sites: &Sites<'_>) -> Result<()> {
    sites.create("v1alpha1", "old", json!({"title": "Old", "refresh": "5m"}))?;
    sites.create("v1", "new", json!({"title": "New", "refreshSeconds": 90}))?;
    let old_as_new = sites.when_ready("old")?;
    ensure!(old_as_new["spec"]["refreshSeconds"] == 300, "v1 has {}", old_as_new["spec"]);
    for (name, refresh) in [("old", "5m"), ("new", "1m30s")] {
        let spec = &sites.get("v1alpha1", name)?["spec"];
        ensure!(spec["refresh"] == refresh, "v1alpha1 has {spec}");
    }
    Ok(())
}

fn site(version: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": format!("example.com/{version}"), "kind": "Site", "metadata": {"name": name}, "spec": spec})
}

struct Sites<'a> {
    server: &'a ApiServer<'a>,
}

impl Sites<'_> {
    fn send(&self, arguments: &str, object: &Value) -> Result<Value> {
        Ok(serde_json::from_slice(&self.server.kubectl(arguments).bytes(object.to_string().as_bytes())?)?)
    }

    fn create(&self, version: &str, name: &str, spec: Value) -> Result<Value> {
        self.send("create -o json -f -", &site(version, name, spec))
    }

    fn get(&self, version: &str, name: &str) -> Result<Value> {
        self.send(&format!("get sites.{version}.example.com {name} --show-managed-fields -o json"), &Value::Null)
    }

    /// Waits until the operator has seen the Site's current generation.
    fn when_ready(&self, name: &str) -> Result<Value> {
        eventually(|| {
            let site = self.get("v1", name)?;
            let ready = &site["status"]["conditions"][0];
            let is_ready = ready["status"] == "True" && ready["observedGeneration"] == site["metadata"]["generation"];
            ensure!(is_ready, "{name} is not ready: {site}");
            Ok(site)
        })
    }

    /// The server's own response, which kubectl would reformat.
    fn request(&self, method: &str, path: &str, object: &Value) -> Result<Value> {
        let url = format!("{}/apis/example.com/v1/namespaces/default/sites{path}", self.server.proxy()?);
        let mut python = self.server.sandbox.shell(&format!("python3 -c \"$1\" {method} {url}"));
        Ok(serde_json::from_slice(&python.arg(include_str!("request.py")).bytes(object.to_string().as_bytes())?)?)
    }
}
