//! Where a part of a schema is written.

use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Location, Origin, Severity};
use keelgen_support::{Path, Step};

/// A value in a schema's file. It is cheap to extend, and its line is only found when asked for.
#[derive(Clone, Debug, Default)]
pub struct Place(Option<Arc<Link>>);

#[derive(Debug)]
enum Link {
    Document(Origin),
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

    /// The line and column, unless the value was made up and not read.
    pub fn locate(&self) -> Option<Location> {
        let (mut place, mut steps) = (self, Vec::new());
        loop {
            match place.0.as_deref()? {
                Link::Document(origin) => {
                    return Some(origin.locate(&Path(steps.into_iter().rev().collect())).withholding_nothing());
                }
                Link::Below(parent, step) => {
                    steps.push(step.clone());
                    place = parent;
                }
            }
        }
    }

    /// An error here.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.diagnostic(Severity::Error, message.into())
    }

    /// A warning here.
    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        self.diagnostic(Severity::Warning, message.into())
    }

    fn diagnostic(&self, severity: Severity, message: String) -> Diagnostic {
        self.locate().into_iter().fold(Diagnostic::new(severity, message), Diagnostic::at)
    }
}
