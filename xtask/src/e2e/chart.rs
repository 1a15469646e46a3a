//! Updates a source from a Helm chart on the disk, with the real helm.

use std::{env, fs};

use anyhow::{Result, ensure};
use serde_json::json;

use super::Context;
use super::keelgen::Keelgen;
use crate::conformance::drift::pairs::crd_with;
use crate::process::Run;

const SETTINGS: &str = "[[source]]\nname = 'parts'\nchart = 'chart'\nref = '1.0.0'\ninto = 'schemas'\n";
/// A password that differs in each run, as those of many charts do.
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: {{ randAlphaNum 20 }} }\n";

pub fn check(context: &Context) -> Result<String> {
    let helm = crate::cache::conda("helm", &["--no-deps"], "kubernetes-helm")?.join("bin");
    let search_path =
        env::join_paths([helm].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())))?;
    let keelgen = Keelgen::new(context, "")?;
    let run = |arguments: &str, status, messages: &[&str]| {
        keelgen.command(arguments).env("PATH", &search_path).exits_with(status, messages)
    };
    let publish = |version: &str, name: &str, maximum: u32| -> Result<()> {
        let mut crd = crd_with(&json!({"type": "integer", "maximum": maximum}));
        crd["metadata"]["name"] = name.into();
        fs::create_dir_all(keelgen.path("chart/templates"))?;
        fs::write(keelgen.path("chart/Chart.yaml"), format!("apiVersion: v2\nname: parts\nversion: {version}\n"))?;
        fs::write(keelgen.path("chart/values.yaml"), "crds: {enabled: false}\n")?;
        fs::write(keelgen.path("chart/templates/secret.yaml"), SECRET)?;
        let template = format!("{{{{ if .Values.crds.enabled }}}}\n{}{{{{ end }}}}\n", serde_saphyr::to_string(&crd)?);
        Ok(fs::write(keelgen.path("chart/templates/crd.yaml"), template)?)
    };

    publish("1.0.0", "parts.example.com", 10)?;
    fs::write(keelgen.path("keelgen.toml"), SETTINGS)?;
    run("update", 2, &["the chart renders no CRD"])?;
    fs::write(keelgen.path("keelgen.toml"), format!("{SETTINGS}values = {{ crds.enabled = true }}\n"))?;
    run("update", 0, &["version-added"])?;
    run("update", 0, &["no changes"])?;
    run("update parts@2.0.0", 2, &["the chart has the version 1.0.0"])?;
    publish("1.0.0", "parts.example.com", 5)?;
    run("update", 2, &["the checksum has changed"])?;
    publish("2.0.0", "../parts.example.com", 5)?;
    run("update parts@2.0.0", 2, &["has a file named"])?;
    publish("2.0.0", "parts.example.com", 5)?;
    run("update parts@2.0.0", 0, &["breaking[bound-tightened]"])?;

    let copies = Vec::from_iter(keelgen.path("schemas").read_dir()?.flatten().map(|entry| entry.file_name()));
    ensure!(copies == ["parts.example.com.yaml"], "the copies are {copies:?}");
    Ok("a chart's CRDs are copied without its Secret, pinned by their checksum, and updated".to_owned())
}
