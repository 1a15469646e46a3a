//! Lets the two sides of a comparison load a file only once if it is identical in both.

use std::sync::{Arc, Mutex};

use keelgen_support::document::{Diagnostic, Source};

use super::{Binding, Loaded, ReadFile};
use crate::{Api, WrittenSchema};

/// A cache of CRDs, for files that load the same way regardless of their path.
#[derive(Default)]
pub struct Cache(Mutex<Vec<CachedFile>>);

/// One cached file. The entries of a [`Cache`] are sorted by file contents.
struct CachedFile {
    source: Arc<Source>,
    apis: Vec<Api>,
}

/// How a loader uses a [`Cache`].
///
/// In both modes, a kind's [`Api::written`] is a [`WrittenSchema::Text`]. That is enough to compare two schemas, and uses
/// much less memory.
#[derive(Clone, Copy)]
pub enum Sharing<'a> {
    /// Load every file, and add its CRDs to the cache.
    Store(&'a Cache),
    /// Use cached CRDs where possible. They produce no warnings, and their nodes' places refer to the cached file.
    Reuse(&'a Cache),
}

impl Sharing<'_> {
    pub(super) fn load(self, source: &Arc<Source>, binding: Option<&Binding>, read: &ReadFile<'_>) -> Loaded {
        if let (Self::Reuse(cache), None) = (self, binding)
            && let Some(apis) = cache.recall(source)
        {
            return Loaded { apis, has_schema: true, ..Loaded::default() };
        }
        let mut loaded = Loaded::of(source, binding, read);
        for api in loaded.apis.iter_mut().filter(|api| api.kind.is_some()) {
            api.written = WrittenSchema::Text(api.written.json().to_string());
        }
        if let Self::Store(cache) = self
            && !loaded.apis.is_empty()
            && loaded.patches.is_empty()
            && loaded.unbound.is_empty()
            && loaded.apis.iter().all(is_path_independent)
            && !loaded.diagnostics.iter().any(Diagnostic::is_error)
        {
            cache.remember(CachedFile { source: source.clone(), apis: loaded.apis.clone() });
        }
        loaded
    }
}

/// Whether a schema is independent of its file's path. A bare schema is named after its file, a `$ref` may point to
/// another file, and a removed definition is reported at its position in the old file.
fn is_path_independent(api: &Api) -> bool {
    api.kind.as_ref().is_some_and(|kind| !kind.is_bound)
        && api.definitions.is_empty()
        && !api.schema.nodes().any(|node| node.is_reference)
}

impl Cache {
    fn remember(&self, file: CachedFile) {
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
