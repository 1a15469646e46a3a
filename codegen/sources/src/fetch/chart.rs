//! Renders a Helm chart, and keeps its CRDs. Its other objects may have passwords that are made anew on each run.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use keelgen_emit::Upstream;
use keelgen_model::files::output;
use keelgen_support::document::{Diagnostic, Source};

use super::Fetched;
use crate::pins::checksum;

/// `local` is the chart's path, if it is on this machine.
pub(super) fn render(
    source: &Upstream,
    local: Option<&Path>,
    version: &str,
    scratch: &Path,
) -> Result<Fetched, Diagnostic> {
    let chart = local.unwrap_or(Path::new(source.chart.as_deref().unwrap_or_default()));
    // Helm ignores `--version` for a chart on this machine.
    if local.is_some() {
        let about = Source::decode("Chart.yaml", &output(Command::new("helm").args(["show", "chart"]).arg(chart))?)?;
        let found = about.documents().flatten().find_map(|it| it.value["version"].as_str().map(str::to_owned));
        if let Some(found) = found.filter(|found| found.trim_start_matches('v') != version.trim_start_matches('v')) {
            return Err(Diagnostic::error(format!("the chart has the version {found}, not {version}")));
        }
    }
    let values = scratch.join("values.json");
    let text = serde_json::to_string(&source.values).unwrap_or_default();
    std::fs::write(&values, text).map_err(|error| Diagnostic::error(format!("can't write the values: {error}")))?;
    let mut helm = Command::new("helm");
    helm.args(["template", "--include-crds", "--namespace=default", &format!("--version={version}")]);
    helm.args(source.repo.iter().map(|repo| format!("--repo={repo}"))).arg("--values").arg(values);
    let rendered = Source::decode("the chart", &output(helm.args(["--", "release"]).arg(chart))?)?;

    let mut files = BTreeMap::<_, Vec<u8>>::new();
    let lines = Vec::from_iter(rendered.text().lines());
    for lines in lines.split(|line| line.split('#').next().is_some_and(|start| start.trim_end() == "---")) {
        let text = &lines.join("\n");
        let documents = Source::new("the chart", text).documents().collect::<Result<Vec<_>, _>>()?;
        if let Some(crd) = documents.iter().find(|it| it.kind() == "CustomResourceDefinition") {
            files.entry(format!("{}.yaml", crd.name())).or_default().extend(format!("---\n{text}\n").bytes());
        }
    }
    if files.is_empty() {
        let error = Diagnostic::error("the chart renders no CRD");
        return Err(error.help("a chart may need a value for that, such as `values = { crds.enabled = true }`"));
    }
    let revision = checksum(&files.values().flatten().copied().collect::<Vec<_>>());
    Ok(Fetched { files, revision, is_branch: false })
}
