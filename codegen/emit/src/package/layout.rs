//! The two ways in which generated code is compiled.

/// How the output is going to be compiled.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    /// As a package of its own, with a feature for each module.
    Package,
    /// Through `include!` in the user's crate, whose feature `kube` may be on.
    Included { kube: bool },
}

impl Layout {
    pub fn has_kube(self) -> bool {
        self != Self::Included { kube: false }
    }
}
