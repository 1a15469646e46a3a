//! Changes parts of corpus schemas at random. Whenever `diff` passes a change, no generated document may be accepted by
//! the old side and refused or altered by the new one.
//!
//! The changes and the documents are made without any code of the comparison, the proofs or the search for witnesses.

mod changes;
mod documents;
mod rules;

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use fastrand::Rng;
use keelgen_admit::admit;
use keelgen_model::{Api, Model};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Source, find_files};
use keelgen_support::{Options, parallel};
use serde_json::{Value, json};

use super::pairs::{compare, crd_with};

const DOCUMENTS_PER_CHANGE: usize = 60;
/// A part is a schema of an object with at most this many values below it, so that random documents reach most of them.
const MAX_NODES: usize = 24;

/// What happened to one change.
#[derive(Default)]
struct Tally {
    passed: usize,
    proved: usize,
    documents: usize,
    /// Whether it was reported as breaking, and a document shows that too.
    confirmed: usize,
}

pub(super) fn check(corpus: &Path, scratch: &Path, count: u64) -> Result<String> {
    let files = find_files(&corpus.join("crds"), DOCUMENT_EXTENSIONS)?;
    let mut parts = Vec::new();
    for found in parallel::map(&files, |file| parts_of(file)) {
        parts.extend(found?);
    }
    parts.sort_by_cached_key(Value::to_string);
    parts.dedup();
    let is_checked =
        |part: &Value| ["x-kubernetes-validations", "oneOf"].iter().any(|key| part.to_string().contains(key));
    let pools: [Vec<_>; 2] = parts.into_iter().partition::<Vec<_>, _>(is_checked).into();
    ensure!(pools.iter().all(|pool| pool.len() > 10), "there are too few schemas in {}", corpus.display());

    let seeds = Vec::from_iter(0..count);
    let mut all = Tally::default();
    for tally in parallel::map(&seeds, |&seed| one_change(&pools[seed as usize % 2], seed, scratch)) {
        let Tally { passed, proved, documents, confirmed } = tally?;
        all = Tally {
            passed: all.passed + passed,
            proved: all.proved + proved,
            documents: all.documents + documents,
            confirmed: all.confirmed + confirmed,
        };
    }
    let Tally { passed, proved, documents, confirmed } = all;
    let measured = format!(
        "of {count} random changes {passed} pass, {proved} of them by a proof, and none affects any of their \
         {documents} documents; such documents confirm {confirmed} of the others"
    );
    // The check means something only if it reaches the proofs, and if its documents can show a break.
    ensure!([proved, confirmed].iter().all(|it| *it as u64 >= count / 20) && documents >= passed * 20, "{measured}");
    Ok(measured)
}

fn parts_of(file: &Path) -> Result<Vec<Value>> {
    let mut parts = Vec::new();
    for document in Source::read(file)?.documents() {
        for version in document?.value["spec"]["versions"].as_array_mut().into_iter().flatten() {
            for child in changes::children(&mut version["schema"]["openAPIV3Schema"]) {
                collect(child, &mut parts);
            }
        }
    }
    Ok(parts)
}

/// Removes the descriptions, adds the small objects to `parts`, and returns the number of nodes.
fn collect(schema: &mut Value, parts: &mut Vec<Value>) -> usize {
    if let Some(keywords) = schema.as_object_mut() {
        keywords.remove("description");
    }
    let size = 1 + changes::children(schema).into_iter().map(|child| collect(child, parts)).sum::<usize>();
    if size <= MAX_NODES && schema["properties"].is_object() {
        parts.push(schema.clone());
    }
    size
}

fn one_change(pool: &[Value], seed: u64, scratch: &Path) -> Result<Tally> {
    let rng = &mut Rng::with_seed(seed);
    let mut old = pool[rng.usize(..pool.len())].clone();
    // The corpus has few of some keywords, so the old side gets changes too.
    for _ in 0..rng.usize(0..3) {
        changes::change(rng, &mut old);
    }
    let mut new = old.clone();
    for _ in 0..rng.usize(1..3) {
        changes::change(rng, &mut new);
    }
    let files = ["old", "new"].map(|side| scratch.join(format!("change-{seed}-{side}.json")));
    let loaded = [load(&files[0], &old)?, load(&files[1], &new)?];
    let ([Some(old_api), Some(new_api)], false) = (&loaded, old == new) else { return Ok(Tally::default()) };
    let findings = compare(&files[0], &files[1])?;
    // A cost over the limit says nothing about documents, and would hide many proofs from this check.
    let passes = findings.iter().all(|it| !it.breaking || it.class == keelgen_drift::Class::CrdNotInstallable);
    let is_proved = passes && findings.iter().any(|finding| finding.proof.is_some());
    let mut tally = Tally { passed: passes.into(), proved: is_proved.into(), ..Tally::default() };

    let (maker, mut stored) = (documents::Maker::new(&old, &new), Vec::<Value>::new());
    let Some(&spec) = old_api.root().properties.get("spec") else { bail!("the part is missing") };
    for _ in 0..DOCUMENTS_PER_CHANGE {
        let earlier = rng.choice(&stored).filter(|_| rng.bool()).cloned();
        let value = match &earlier {
            Some(earlier) if rng.bool() => documents::reordered(&earlier["spec"]),
            _ => maker.value(rng, old_api.schema.get(spec)),
        };
        let document =
            json!({"apiVersion": "example.com/v1", "kind": "Part", "metadata": {"name": "a"}, "spec": value});
        let submit = |api, stored| {
            admit(api, document.clone(), &Option::into_iter(stored).fold(Options::default(), Options::updating))
        };
        let Some(before) = submit(old_api, earlier.as_ref()).value.filter(|it| contains(it, &document)) else {
            continue;
        };
        let after = submit(new_api, earlier.as_ref());
        let is_same = after.value.as_ref().is_some_and(|after| is_unchanged(&old, &before["spec"], &after["spec"]));
        if !is_same && passes {
            let report = after.report;
            bail!(
                "seed {seed}: diff passes\n{old}\nto\n{new}\nbut {document}, as an update of {earlier:?}, is affected: {report}"
            );
        } else if !is_same {
            return Ok(Tally { confirmed: 1, ..tally });
        }
        tally.documents += usize::from(passes);
        stored.extend(submit(old_api, None).value);
    }
    Ok(tally)
}

/// Writes and loads a CRD with this `spec`. Returns `None` if a change has made it invalid.
fn load(file: &Path, spec: &Value) -> Result<Option<Api>> {
    fs::write(file, crd_with(spec).to_string())?;
    let model = Model::load(&[file.to_owned()], &[], &[]).ok().filter(|model| model.warnings.is_empty());
    Ok(model.and_then(|mut model| model.apis.pop()))
}

/// Whether `whole` has every value of `part`.
fn contains(whole: &Value, part: &Value) -> bool {
    is_unchanged(&Value::Null, part, whole)
}

/// Whether `after` has every value of `before`, and adds only fields that `schema` does not declare.
fn is_unchanged(schema: &Value, before: &Value, after: &Value) -> bool {
    let below = |key: &str| schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
    match (before, after) {
        (Value::Object(before), Value::Object(after)) => {
            let is_kept = |(key, it): (&String, _)| after.get(key).is_some_and(|new| is_unchanged(below(key), it, new));
            before.iter().all(is_kept) && after.keys().all(|key| before.contains_key(key) || below(key).is_null())
        }
        (Value::Array(before), Value::Array(after)) if before.len() == after.len() => {
            before.iter().zip(after).all(|(item, new)| is_unchanged(&schema["items"], item, new))
        }
        _ => before == after,
    }
}
