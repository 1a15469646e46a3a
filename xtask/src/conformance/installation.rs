//! Checks that `generate` raises no false alarm about a CRD that the API server installed.

use anyhow::{Result, ensure};
use keelgen_model::Release;

use super::{Suite, load};

/// The recorder adds this annotation to every CRD, so a recording does not show that the file has it.
const APPROVAL: &str = "api-approved.kubernetes.io";

pub(super) fn run(suites: &[Suite]) -> Result<()> {
    let (mut installed, mut alarms) = (0, Vec::new());
    for (crd, _) in suites.iter().flat_map(|suite| &suite.crds).filter(|(_, cases)| !cases.is_empty()) {
        installed += 1;
        let model = load(std::slice::from_ref(crd))?;
        let mut kinds = model.apis.iter().filter_map(|api| api.kind.as_ref());
        let has_approval = kinds.any(|kind| !kind.crd["metadata"]["annotations"][APPROVAL].is_null());
        for refusal in keelgen_admit::refusals(&model.apis, Release::STANDARD) {
            if has_approval || !refusal.message.contains(APPROVAL) {
                alarms.push(refusal.place.warning(refusal.message).to_string());
            }
        }
    }
    ensure!(alarms.is_empty(), "false alarms about CRDs that the API server installed:\n{}", alarms.join("\n"));
    println!("installation: no false alarm about {installed} CRDs");
    Ok(())
}
