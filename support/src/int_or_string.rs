//! The type of `x-kubernetes-int-or-string`.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A value that is an integer or a string, such as a port's number or name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an integer or a string")]
pub enum IntOrString {
    /// An integer. A custom resource may use all 64 bits.
    Int(i64),
    /// A string.
    String(String),
}

impl Default for IntOrString {
    fn default() -> Self {
        Self::Int(0)
    }
}

impl From<i64> for IntOrString {
    fn from(int: i64) -> Self {
        Self::Int(int)
    }
}

impl From<i32> for IntOrString {
    fn from(int: i32) -> Self {
        Self::Int(int.into())
    }
}

impl From<String> for IntOrString {
    fn from(text: String) -> Self {
        Self::String(text)
    }
}

impl From<&str> for IntOrString {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl fmt::Display for IntOrString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(int) => int.fmt(f),
            Self::String(text) => text.fmt(f),
        }
    }
}

#[cfg(feature = "k8s-openapi")]
mod k8s {
    use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
    use k8s_openapi::apimachinery::pkg::util::intstr;

    use super::IntOrString;

    impl From<intstr::IntOrString> for IntOrString {
        fn from(value: intstr::IntOrString) -> Self {
            match value {
                intstr::IntOrString::Int(int) => int.into(),
                intstr::IntOrString::String(text) => text.into(),
            }
        }
    }

    /// Fails if the integer does not fit in 32 bits.
    impl TryFrom<IntOrString> for intstr::IntOrString {
        type Error = std::num::TryFromIntError;

        fn try_from(value: IntOrString) -> Result<Self, Self::Error> {
            match value {
                IntOrString::Int(int) => int.try_into().map(Self::Int),
                IntOrString::String(text) => Ok(Self::String(text)),
            }
        }
    }

    impl From<Quantity> for IntOrString {
        fn from(quantity: Quantity) -> Self {
            Self::String(quantity.0)
        }
    }

    impl From<IntOrString> for Quantity {
        fn from(value: IntOrString) -> Self {
            Self(value.to_string())
        }
    }
}
