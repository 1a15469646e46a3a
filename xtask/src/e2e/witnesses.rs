//! Checks the example documents (witnesses) from `keelgen diff` on a real kube-apiserver that has the old and new CRDs.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use keelgen_drift::{Class, EffectKind, Witness};
use keelgen_support::document::Source;
use serde_json::{Value, json};

use super::Context;
use super::apiserver::ApiServer;
use super::sandbox::Sandbox;
use crate::conformance::drift::pairs;
use crate::process::Run;

/// One witness. The old and new CRDs are installed in separate groups, and each document gets a unique name.
struct Case {
    about: String,
    name: String,
    groups: [String; 2],
    version: String,
    witness: Witness,
}

impl Case {
    fn on_each_side(&self, document: &Value) -> [Value; 2] {
        self.groups.each_ref().map(|group| {
            let mut document = document.clone();
            (document["apiVersion"], document["metadata"]["name"]) =
                (json!(format!("{group}/{}", self.version)), json!(self.name));
            document
        })
    }
}

pub fn check(context: &Context) -> Result<String> {
    let (crds, cases) = gather(&context.corpus)?;
    let sandbox = Sandbox::new(&context.tools)?;
    let server = ApiServer::start(&sandbox, None)?;
    let stream = |documents: Vec<Value>| documents.iter().map(|it| format!("{it}\n")).collect::<String>().into_bytes();
    server.kubectl("create --validate=false -f -").bytes(&stream(crds))?;
    server.kubectl("wait --for condition=established --timeout 120s crd --all").text()?;

    // The server's latest response for each object. A rejected object has no entry, and has a line in `errors` instead.
    let (mut answers, mut errors) = (HashMap::new(), String::new());
    let key = |object: &Value| (object["apiVersion"].clone(), object["metadata"]["name"].clone());
    let mut submit = |verb: &str, documents: Vec<Value>| -> Result<()> {
        for document in &documents {
            answers.remove(&key(document));
        }
        let output = server.kubectl(&format!("{verb} --validate=false -o json -f -")).feed(&stream(documents))?;
        for object in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
            let object = object?;
            answers.insert(key(&object), object);
        }
        errors += &String::from_utf8_lossy(&output.stderr);
        Ok(())
    };
    let documents = |pick: fn(&Witness) -> Option<&Value>| {
        cases.iter().filter_map(|case| Some(case.on_each_side(pick(&case.witness)?))).flatten().collect()
    };
    submit("create", documents(|it| it.stored.as_ref().or(Some(&it.document))))?;
    submit("replace", documents(|it| (it.stored.is_some() && !it.through_status).then_some(&it.document)))?;
    submit("replace --subresource status", documents(|it| it.through_status.then_some(&it.document)))?;

    let (mut kinds, mut faults) = (BTreeMap::new(), Vec::new());
    for case in &cases {
        let [old, new] = case.on_each_side(&case.witness.document).map(|document| answers.get(&key(&document)));
        let (effect, quoted_name) = (&case.witness.effect, format!("\"{}\"", case.name));
        let said: Vec<_> = errors.lines().filter(|line| line.contains(&quoted_name)).collect();
        let field = effect.path.0.iter().rev().find_map(|step| step.name()).unwrap_or_default();
        let holds = match (effect.kind, old, new) {
            (EffectKind::Rejected, Some(_), None) => {
                said.iter().any(|line| line.contains(field) || line.contains("no matches for kind"))
            }
            (EffectKind::Dropped, Some(old), Some(new)) => {
                effect.path.find(old).is_some() && effect.path.find(new).is_none()
            }
            (EffectKind::Altered, Some(old), Some(new)) => effect.path.find(old) != effect.path.find(new),
            _ => false,
        };
        *kinds.entry(effect.kind.to_string()).or_insert(0) += 1;
        if !holds {
            faults.push(format!("{}: expected {effect}, but the server said {said:?}", case.about));
        }
    }
    ensure!(!cases.is_empty(), "the drift corpus has no witnesses");
    ensure!(faults.is_empty(), "{} of {} are not confirmed:\n{}", faults.len(), cases.len(), faults.join("\n"));
    Ok(format!("the server confirms all {} witnesses, {kinds:?}", cases.len()))
}

fn gather(corpus: &Path) -> Result<(Vec<Value>, Vec<Case>)> {
    let scratch = tempfile::tempdir()?;
    let (mut crds, mut cases) = (BTreeMap::new(), Vec::new());
    for pair in pairs::all(corpus, scratch.path())?.into_iter().chain(pairs::own(scratch.path())?) {
        for finding in pairs::compare(&pair.old, &pair.new)? {
            let Some(witness) = finding.witness else { continue };
            let version =
                witness.document["apiVersion"].as_str().and_then(|it| it.rsplit('/').next()).context("no version")?;
            let groups = ["old", "new"].map(|side| format!("{side}.{version}.{}.example.com", pair.name));
            let kept = Some(version).filter(|_| finding.class != Class::VersionsDisagree);
            for (group, file) in groups.iter().zip([&pair.old, &pair.new]) {
                if !crds.contains_key(group) {
                    crds.insert(group.clone(), installable(file, group, kept)?);
                }
            }
            let (about, name) =
                (format!("{} {} {}", pair.name, finding.class, finding.path), format!("w{}", cases.len()));
            cases.push(Case { about, name, groups, version: version.to_owned(), witness });
        }
    }
    Ok((crds.into_values().collect(), cases))
}

/// Moves the CRD to `group`. If it has `version`, the other versions are removed so that no conversion happens.
fn installable(file: &Path, group: &str, version: Option<&str>) -> Result<Value> {
    let mut crd = Source::read(file)?.documents().next().context("an empty file")??.value;
    let spec = &mut crd["spec"];
    let own = spec["versions"].as_array().into_iter().flatten().find(|it| it["name"].as_str() == version).cloned();
    if let Some(mut own) = own {
        own["storage"] = true.into();
        spec["versions"] = json!([own]);
    }
    (spec["group"], spec["conversion"]) = (group.into(), Value::Null);
    crd["metadata"] = json!({"name": format!("{}.{group}", spec["names"]["plural"].as_str().context("no plural")?)});
    Ok(crd)
}
