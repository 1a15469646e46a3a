//! Finds the findings that come from moving a source to another revision.

use std::path::Path;

use keelgen_model::paths::absolute;

use crate::finding::{Bump, Finding};
use crate::side::Side;

/// Marks each finding that is in the folder of a source whose recorded revision differs between the sides.
pub(crate) fn attribute(old: &Side, new: &Side, findings: &mut [Finding]) {
    for (name, folder, pin) in &new.pins {
        let was = old.pins.iter().find(|(other, ..)| other == name).map(|(.., was)| was);
        if was.is_some_and(|was| was.revision == pin.revision) {
            continue;
        }
        // A branch, or a tag that has moved, names more than one revision, so it can't stand for this one.
        let moves = pin.branch || was.is_some_and(|was| was.reference == pin.reference);
        let reference = Some(pin.reference.clone()).filter(|it| !moves && !it.is_empty());
        let (bump, folder) =
            (Bump { source: name.clone(), reference, revision: pin.revision.clone() }, absolute(folder));
        for finding in &mut *findings {
            if finding.location.as_ref().is_some_and(|at| absolute(Path::new(at.file())).starts_with(&folder)) {
                finding.bump = Some(bump.clone());
            }
        }
    }
}
