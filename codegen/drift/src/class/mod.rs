//! The kinds of change, and what each means. Their names are in users' allow files, and so never change.

mod table;

use std::fmt;

pub use table::Class;

/// Whom the changes of a class hurt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Harm {
    /// A request that worked is rejected, loses a value or means something else.
    Breaking,
    /// Breaking for protobuf's JSON form, and harmless for the binary one.
    BreakingJson,
    /// Every request still works, but something else can be seen to differ.
    Behaviour,
    /// Nobody, at run time.
    None,
}

/// A smallest pair of sides that shows a class.
#[derive(Clone, Copy)]
pub(crate) enum Example {
    /// Two schemas for `spec.size`.
    Field(&'static str, &'static str),
    /// Two schemas for `spec`.
    Spec(&'static str, &'static str),
    /// Keys of a CRD's `spec`.
    Crd(&'static str, &'static str),
    /// Two .proto files, which are proto3 unless they say otherwise.
    Proto(&'static str, &'static str),
    /// Two settings of keelgen.toml.
    Settings(&'static str, &'static str),
}

/// One row of the catalogue.
pub(crate) struct About {
    pub name: &'static str,
    pub harm: Harm,
    /// What has changed.
    pub meaning: &'static str,
    /// Who is hurt, as one sentence.
    pub consequence: &'static str,
    pub example: Example,
}

impl Class {
    /// The name in reports and allow files, such as `field-removed`.
    pub fn name(self) -> &'static str {
        self.about().name
    }

    /// The class of that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|class| class.name() == name)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
