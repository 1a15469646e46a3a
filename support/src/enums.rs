//! What every generated string enum has in common.

use std::fmt;

/// The error returned when a string is not one of an enum's values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownValue(String);

impl UnknownValue {
    #[doc(hidden)]
    pub fn new(text: &str, allowed: &[&str]) -> Self {
        Self(crate::check::not_in_enum(&text.into(), allowed.iter().map(|&member| member.into())))
    }
}

impl fmt::Display for UnknownValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownValue {}

/// Implements the usual traits for an enum that has `VALUES`, `as_str` and `From<&str>`.
#[doc(hidden)]
#[macro_export]
macro_rules! string_enum {
    ($name:ident) => {
        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::UnknownValue;

            fn from_str(text: &str) -> ::std::result::Result<Self, $crate::UnknownValue> {
                if Self::VALUES.contains(&text) {
                    ::std::result::Result::Ok(text.into())
                } else {
                    ::std::result::Result::Err($crate::UnknownValue::new(text, Self::VALUES))
                }
            }
        }

        impl $crate::serde::Serialize for $name {
            fn serialize<S: $crate::serde::Serializer>(&self, serializer: S) -> ::std::result::Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> $crate::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::serde::Deserializer<'de>>(from: D) -> ::std::result::Result<Self, D::Error> {
                <::std::string::String as $crate::serde::Deserialize>::deserialize(from)
                    .map(|text| text.as_str().into())
            }
        }

        impl $crate::check::Subject for $name {
            #[inline]
            fn view(&self) -> $crate::check::View<'_> {
                $crate::check::View::Text(self.as_str())
            }
        }

        impl $crate::Validate for $name {
            fn check(&self, at: $crate::check::At<'_>) {
                at.this(self).allowed(Self::VALUES);
            }
        }

        impl $crate::ApplyDefaults for $name {}
    };
}
