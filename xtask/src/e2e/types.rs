//! Installs our CRDs on a real API server, and uses the generated types with kube-rs.

use anyhow::{Context as _, Result, ensure};
use keelgen_support::document::find_files;

use super::Context;
use super::apiserver::ApiServer;
use super::sandbox::Sandbox;
use crate::process::Run;

pub fn check(context: &Context) -> Result<String> {
    let program = super::build(&["--package", "keelgen-live", "--features", "kube"])?;
    let sandbox = Sandbox::new(&context.tools)?;
    let server = ApiServer::start(&sandbox, None)?;

    // Several files define the same CRD and only one can be installed, so all are first checked with a dry run.
    let mut tried = 0;
    for file in find_files(&crate::root().join("schemas"), &["yaml"])? {
        let text = std::fs::read_to_string(&file)?;
        if text.contains("kind: CustomResourceDefinition") {
            server.kubectl("create --dry-run=server --validate=strict -f -").bytes(text.as_bytes())?;
            tried += 1;
        }
    }
    ensure!(tried > 0, "schemas/ has no CRD");
    for file in crate::read("tests/live/installed.txt")?.lines() {
        server.kubectl("create -f -").bytes(crate::read(file)?.as_bytes())?;
    }
    server.kubectl("wait --for condition=Established --timeout 120s crd --all").text()?;

    let mut documents = Vec::new();
    for name in ["upstream", "seeds"] {
        let file = context.corpus.join(format!("verdicts/{name}.jsonl.gz"));
        let cases = keelgen_verdicts::read(&file).with_context(|| format!("can't read {}", file.display()))?;
        // Cases with unknown fields are skipped, because only admission checks for those and `validate` does not.
        // The server can't even decode one such as `ApiVersion`, and then there is no lenient verdict.
        let is_known = |key: &String| ["apiVersion", "kind", "metadata", "spec", "status"].contains(&key.as_str());
        let inputs = cases.into_iter().filter(|case| case.lenient.is_none()).map(|case| case.input);
        documents.extend(inputs.filter(|input| input.as_object().is_some_and(|fields| fields.keys().all(is_known))));
    }
    sandbox.write("/w/documents.json", serde_json::to_vec(&documents)?)?;
    sandbox.write("/w/live", std::fs::read(program)?)?;
    let measured = sandbox.run(&format!("chmod +x live; ./live {} documents.json", server.proxy()?))?;
    Ok(format!("the server accepts the CRDs of {tried} files; {measured}"))
}
