//! The place in the input that a value came from.

use std::sync::Arc;

use keelgen_support::conversion::Converted;
use keelgen_support::serde::de::DeserializeOwned;
use keelgen_support::shape::Shape;
use keelgen_support::structure::Structure;
use keelgen_support::{Admit, Path, Step};

use crate::edits::{Edits, Traced};

/// A place in the manifests. The default is no place, and is used for values that are generated or come from a flag.
#[derive(Clone, Default, derive_more::Display)]
#[display("{}", self.written_path())]
pub struct Origin {
    /// The document's position among the inputs.
    pub document: Option<usize>,
    /// The path of the value in that document, after any conversion.
    pub path: Path,
    /// Whether the value is secret, so that no message may quote it.
    pub secret: bool,
    /// The fields of the value's type, if that is known.
    shape: Option<&'static Shape>,
    /// How the document was converted from the API version that the user wrote.
    conversion: Option<Arc<Converted<()>>>,
    /// How the document was patched, which happened before that conversion.
    edits: Option<Arc<Edits>>,
}

impl Origin {
    /// The root of an input document.
    pub fn document(index: usize) -> Self {
        Self { document: Some(index), ..Self::default() }
    }

    /// The same place in the result of a conversion.
    pub fn converted(self, conversion: Converted<()>) -> Self {
        Self { conversion: Some(Arc::new(conversion)), ..self }
    }

    /// The same place in the result of a ClusterClass's patches.
    pub fn patched(&self, edits: Edits) -> Self {
        Self { edits: Some(Arc::new(edits)), ..self.clone() }
    }

    /// Whether this is a place in the result of a ClusterClass's patches.
    pub fn is_patched(&self) -> bool {
        self.edits.is_some()
    }

    /// Whether the value here is secret, or came from a variable that may be.
    pub fn is_secret(&self) -> bool {
        self.trace().secret
    }

    /// Where the user wrote the value, which is in another document if a patch put it here.
    pub(crate) fn trace(&self) -> Traced {
        let (document, path) = (self.document, self.written_path());
        let traced = match &self.edits {
            Some(edits) => edits.trace(document, &path),
            None => Traced { document, path, secret: false, note: None },
        };
        Traced { secret: traced.secret || self.secret, ..traced }
    }

    /// The same place, marked as holding a `T`.
    pub fn of_type<T: Admit>(&self) -> Self {
        Self { shape: Some(T::SHAPE), ..self.clone() }
    }

    /// The same place, marked as secret so that no message shows its line.
    pub fn hidden(&self) -> Self {
        Self { secret: true, ..self.clone() }
    }

    /// A field below this place, or a dotted path of fields. Debug builds assert that the type has the field.
    #[track_caller]
    pub fn field(&self, names: &str) -> Self {
        let mut origin = self.clone();
        for name in names.split('.') {
            let lacks_it = |shape: &Shape| shape.properties().next().is_some() && shape.property(name).is_none();
            debug_assert!(!origin.shape.is_some_and(lacks_it), "`{origin}` has no field `{name}`");
            origin = origin.entry(name);
        }
        origin
    }

    /// Like [`Origin::field`], but without the assertion, for a field of an older API version or of another provider.
    pub fn member(&self, names: &str) -> Self {
        self.at(&Path(names.split('.').map(|name| Step::Field(name.to_owned())).collect()))
    }

    /// A map entry below this place.
    pub fn key(&self, key: &str) -> Self {
        self.at(&Path(vec![Step::Key(key.to_owned())]))
    }

    /// A list item below this place.
    pub fn index(&self, index: usize) -> Self {
        self.at(&Path::default().index(index))
    }

    /// A member of an object whose keys the user chose, so that the name may contain dots.
    pub fn entry(&self, name: &str) -> Self {
        self.at(&Path::default().field(name))
    }

    /// The place at `path` below this one.
    pub fn at(&self, path: &Path) -> Self {
        Self { path: self.path.join(path), shape: self.shape.and_then(|shape| shape.descend(path)), ..self.clone() }
    }

    /// The path of the value in the API version that the user wrote.
    pub fn written_path(&self) -> Path {
        self.conversion.as_ref().map_or_else(|| self.path.clone(), |conversion| conversion.source_path(&self.path))
    }

    /// The value that the user wrote here, if the conversion dropped it because the new version has no such field.
    pub fn lost_value<T: DeserializeOwned>(&self) -> Option<T> {
        self.conversion.as_ref()?.lost_at(&self.path)
    }
}
