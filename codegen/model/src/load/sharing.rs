//! Lets the two sides of a comparison load a file only once if both have its text.

use std::sync::{Arc, Mutex};

use keelgen_support::document::{Diagnostic, Source};

use super::{Binding, Loaded, ReadFile};
use crate::Api;

/// The CRDs of files that say the same wherever they lie.
#[derive(Default)]
pub struct Memo(Mutex<Vec<Remembered>>);

/// They are sorted by their text.
struct Remembered {
    source: Arc<Source>,
    apis: Vec<Api>,
}

/// What a loader does with a [`Memo`].
///
/// Either way a kind's [`Api::written`] is only its JSON text. That tells two apart, and takes a fraction of the memory.
#[derive(Clone, Copy)]
pub enum Sharing<'a> {
    /// It loads every file, and leaves its CRDs there.
    Lend(&'a Memo),
    /// It takes them from there if it can. They then give no warnings, and their nodes' places are in the lender's file.
    Borrow(&'a Memo),
}

impl Sharing<'_> {
    pub(super) fn load(self, source: &Arc<Source>, binding: Option<&Binding>, read: &ReadFile<'_>) -> Loaded {
        if let (Self::Borrow(memo), None) = (self, binding)
            && let Some(apis) = memo.recall(source)
        {
            return Loaded { apis, has_schema: true, ..Loaded::default() };
        }
        let mut loaded = Loaded::of(source, binding, read);
        for api in loaded.apis.iter_mut().filter(|api| api.kind.is_some()) {
            api.written = api.written.to_string().into();
        }
        if let Self::Lend(memo) = self
            && !loaded.apis.is_empty()
            && loaded.patches.is_empty()
            && loaded.apis.iter().all(stands_alone)
            && !loaded.diagnostics.iter().any(Diagnostic::is_error)
        {
            memo.remember(Remembered { source: source.clone(), apis: loaded.apis.clone() });
        }
        loaded
    }
}

/// A bare schema is named after its file, a `$ref` may lead to another, and a lost definition is shown at its old place.
fn stands_alone(api: &Api) -> bool {
    api.kind.as_ref().is_some_and(|kind| !kind.is_bound)
        && api.definitions.is_empty()
        && !api.schema.nodes().any(|node| node.is_reference)
}

impl Memo {
    fn remember(&self, file: Remembered) {
        if let Ok(mut files) = self.0.lock()
            && let Err(position) = files.binary_search_by_key(&file.source.text(), |it| it.source.text())
        {
            files.insert(position, file);
        }
    }

    fn recall(&self, source: &Arc<Source>) -> Option<Vec<Api>> {
        let files = self.0.lock().ok()?;
        let mut apis = files[files.binary_search_by_key(&source.text(), |it| it.source.text()).ok()?].apis.clone();
        for kind in apis.iter_mut().filter_map(|api| api.kind.as_mut()) {
            (kind.place, kind.crd_place) = (kind.place.in_copy(source), kind.crd_place.in_copy(source));
        }
        Some(apis)
    }
}
