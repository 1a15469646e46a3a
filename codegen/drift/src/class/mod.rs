//! The classes of change. Users' allow files contain their names, so the names must never change.

mod table;

pub use table::Class;

/// How a class of change affects users.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Harm {
    /// A request that used to work is rejected, loses a value or has a different meaning.
    Breaking,
    /// Breaks protobuf's JSON encoding, but not the binary encoding.
    BreakingJson,
    /// Every request still works, but there is some other observable difference.
    Behaviour,
    /// No effect at run time.
    None,
}

/// A minimal old and new input that demonstrate a class.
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

/// One row of the class table.
pub(crate) struct About {
    pub name: &'static str,
    pub harm: Harm,
    /// What has changed.
    pub meaning: &'static str,
    /// The effect on users, as one sentence.
    pub consequence: &'static str,
    pub example: Example,
}

impl Class {
    /// The name in reports and allow files, such as `field-removed`.
    pub fn name(self) -> &'static str {
        self.about().name
    }

    /// Whether a change of this class to a schema is breaking, unless there is proof that it is not.
    pub(crate) fn is_breaking(self) -> bool {
        self.about().harm == Harm::Breaking
    }

    /// The class of that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|class| class.name() == name)
    }
}
