//! Where a part of a schema is written.

use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Location, Origin, Severity, Source};
use keelgen_support::{Path, Step};

/// The position of a value in a schema file. It is cheap to extend, because the line is only looked up on demand.
#[derive(Clone, Debug, Default)]
pub struct Place(Option<Arc<Link>>);

#[derive(Debug)]
enum Link {
    Document(Origin),
    /// The document at this index in a file that has not been parsed yet.
    Unparsed(Arc<Source>, usize),
    Below(Place, Step),
}

impl Place {
    /// The root of a document.
    pub fn of(origin: &Origin) -> Self {
        Self(Some(Arc::new(Link::Document(origin.clone()))))
    }

    /// The place of the field `name` of this object.
    #[must_use]
    pub fn field(&self, name: &str) -> Self {
        self.below(Step::Field(name.to_owned()))
    }

    /// The place of an item of this list.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.below(Step::Index(index))
    }

    pub(crate) fn below(&self, step: Step) -> Self {
        Self(Some(Arc::new(Link::Below(self.clone(), step))))
    }

    /// The same place in another file with identical contents.
    pub(crate) fn in_copy(&self, source: &Arc<Source>) -> Self {
        Self(self.0.as_deref().map(|link| {
            Arc::new(match link {
                Link::Document(origin) => Link::Unparsed(source.clone(), origin.index()),
                Link::Unparsed(_, index) => Link::Unparsed(source.clone(), *index),
                Link::Below(parent, step) => Link::Below(parent.in_copy(source), step.clone()),
            })
        }))
    }

    /// The file name, or `None` if the value was not read from a file.
    pub fn file(&self) -> Option<&str> {
        match self.0.as_deref()? {
            Link::Document(origin) => Some(origin.file()),
            Link::Unparsed(source, _) => Some(source.name()),
            Link::Below(parent, _) => parent.file(),
        }
    }

    /// The path from the root of the document.
    pub fn path(&self) -> Path {
        let (mut place, mut steps) = (self, Vec::new());
        while let Some(Link::Below(parent, step)) = place.0.as_deref() {
            steps.push(step.clone());
            place = parent;
        }
        Path(steps.into_iter().rev().collect())
    }

    /// The line and column, or `None` if the value was not read from a file.
    pub fn locate(&self) -> Option<Location> {
        let mut place = self;
        let origin = loop {
            match place.0.as_deref()? {
                Link::Document(origin) => break origin.clone(),
                Link::Unparsed(source, index) => break source.documents().nth(*index)?.ok()?.origin,
                Link::Below(parent, _) => place = parent,
            }
        };
        Some(origin.locate(&self.path()).without_redaction())
    }

    /// Creates an error at this place.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.diagnostic(Severity::Error, message.into())
    }

    /// Creates a warning at this place.
    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        self.diagnostic(Severity::Warning, message.into())
    }

    pub(crate) fn diagnostic(&self, severity: Severity, message: String) -> Diagnostic {
        self.locate().into_iter().fold(Diagnostic::new(severity, message), Diagnostic::at)
    }
}
