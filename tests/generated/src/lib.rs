//! Code generated from the fixtures. That it compiles without a warning, and has no doctest to fail, is a test too.

macro_rules! generated {
    ($($name:ident),*) => {
        $(#[doc = concat!("Generated as `", stringify!($name), "`.")]
        pub mod $name {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), "/src/lib.rs"));
        })*
    };
}

generated!(awkward_crds, computed, edge_crds, json_schema, messages, ruled, tailored, unusual);

/// A type of the user's own, which takes the place of a generated one.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Range {
    /// The lower end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<u16>,
    /// The upper end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<u16>,
}
