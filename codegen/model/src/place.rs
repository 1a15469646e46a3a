//! Where a part of a schema is written.

use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Location, Origin, Severity, Source};
use keelgen_support::{Path, Step};

/// A value in a schema's file. It is cheap to extend, and its line is only found when asked for.
#[derive(Clone, Debug, Default)]
pub struct Place(Option<Arc<Link>>);

#[derive(Debug)]
enum Link {
    Document(Origin),
    /// The document at this position of a file that has not been parsed.
    Unread(Arc<Source>, usize),
    Below(Place, Step),
}

impl Place {
    /// The root of a document.
    pub fn of(origin: &Origin) -> Self {
        Self(Some(Arc::new(Link::Document(origin.clone()))))
    }

    /// The member of that name of the object here.
    #[must_use]
    pub fn field(&self, name: &str) -> Self {
        Self(Some(Arc::new(Link::Below(self.clone(), Step::Field(name.to_owned())))))
    }

    /// An item of the list here.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        Self(Some(Arc::new(Link::Below(self.clone(), Step::Index(index)))))
    }

    /// The same place in another file of the same text.
    pub(crate) fn in_copy(&self, source: &Arc<Source>) -> Self {
        Self(self.0.as_deref().map(|link| {
            Arc::new(match link {
                Link::Document(origin) => Link::Unread(source.clone(), origin.index()),
                Link::Unread(_, index) => Link::Unread(source.clone(), *index),
                Link::Below(parent, step) => Link::Below(parent.in_copy(source), step.clone()),
            })
        }))
    }

    /// The name of the file, unless the value was made up and not read.
    pub fn file(&self) -> Option<&str> {
        match self.0.as_deref()? {
            Link::Document(origin) => Some(origin.file()),
            Link::Unread(source, _) => Some(source.name()),
            Link::Below(parent, _) => parent.file(),
        }
    }

    /// The line and column, unless the value was made up and not read.
    pub fn locate(&self) -> Option<Location> {
        let (mut place, mut steps) = (self, Vec::new());
        let origin = loop {
            match place.0.as_deref()? {
                Link::Document(origin) => break origin.clone(),
                Link::Unread(source, index) => break source.documents().nth(*index)?.ok()?.origin,
                Link::Below(parent, step) => {
                    steps.push(step.clone());
                    place = parent;
                }
            }
        };
        Some(origin.locate(&Path(steps.into_iter().rev().collect())).withholding_nothing())
    }

    /// An error here.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.diagnostic(Severity::Error, message.into())
    }

    /// A warning here.
    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        self.diagnostic(Severity::Warning, message.into())
    }

    pub(crate) fn diagnostic(&self, severity: Severity, message: String) -> Diagnostic {
        self.locate().into_iter().fold(Diagnostic::new(severity, message), Diagnostic::at)
    }
}
