//! Traces a value in a patched template back to the patch or the variable that it came from.

use keelgen_support::conversion::Converted;
use keelgen_support::{Path, Step};

/// What the patches of a ClusterClass did to one template.
#[derive(Default)]
pub struct Edits {
    /// `KIND/NAME` of the template.
    pub template: String,
    /// How the template was converted to the API version that the patches are written for.
    pub conversion: Option<Converted<()>>,
    /// The operations, in the order in which they were applied.
    pub list: Vec<Edit>,
}

/// One operation of a patch.
pub struct Edit {
    /// What was set or removed. If it ends in an index, an item was inserted there.
    pub path: Path,
    /// The document that the value came from.
    pub document: Option<usize>,
    /// The place in that document.
    pub source: Path,
    /// Whether the value is a copy of the one at `source`, so that their parts have the same paths.
    pub is_copy: bool,
    /// Whether the value may be secret.
    pub secret: bool,
    /// The patch and its variables, as a message names them.
    pub cause: String,
}

/// Where the user wrote a value.
pub(crate) struct Traced {
    pub document: Option<usize>,
    pub path: Path,
    pub secret: bool,
    /// Names the patches that have a part in it.
    pub note: Option<String>,
}

impl Edits {
    /// Traces `path` in the result of patching the input `document`.
    pub(crate) fn trace(&self, document: Option<usize>, path: &Path) -> Traced {
        let (mut steps, mut below) = (path.0.clone(), Vec::new());
        for edit in self.list.iter().rev() {
            if let Some(rest) = strip_prefix(&steps, &edit.path.0) {
                // A secret that a template's output makes into a key would show in the whole path.
                let shown = if edit.secret { &edit.path } else { path };
                let note = Some(format!("{} changed {shown} of {}", edit.cause, self.template));
                let rest = Path(if edit.is_copy { rest.to_vec() } else { Vec::new() });
                return Traced { document: edit.document, path: edit.source.join(&rest), secret: edit.secret, note };
            }
            if strip_prefix(&edit.path.0, &steps).is_some() && !below.contains(&edit.cause.as_str()) {
                below.insert(0, edit.cause.as_str());
            }
            if let Some((Step::Index(inserted), list)) = edit.path.0.split_last()
                && strip_prefix(&steps, list).is_some()
                && let Some(Step::Index(index)) = steps.get_mut(list.len())
            {
                *index -= usize::from(*index > *inserted);
            }
        }
        let (is_root, path) = (steps.is_empty(), Path(steps));
        Traced {
            document,
            path: self.conversion.as_ref().map(|conversion| conversion.source_path(&path)).unwrap_or(path),
            secret: false,
            note: (!below.is_empty() && !is_root).then(|| format!("this was changed by {}", below.join(", and by "))),
        }
    }
}

/// A field and a map entry of the same name count as one step, as a JSON Pointer does not tell them apart.
fn strip_prefix<'a>(steps: &'a [Step], prefix: &[Step]) -> Option<&'a [Step]> {
    let (start, rest) = steps.split_at_checked(prefix.len())?;
    start.iter().zip(prefix).all(|(a, b)| a == b || (a.name().is_some() && a.name() == b.name())).then_some(rest)
}
