//! Code generated from the fixtures. Building this crate also tests that the code has no warnings or failing doctests.

macro_rules! generated {
    ($($name:ident),*) => {
        $(#[doc = concat!("Generated as `", stringify!($name), "`.")]
        pub mod $name {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), "/src/lib.rs"));
        })*
    };
}

generated!(
    awkward_crds,
    checked,
    computed,
    controller,
    converted,
    edge_crds,
    json_schema,
    messages,
    ruled,
    tailored,
    unusual
);

/// A hand-written type that replaces a generated one.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Range {
    /// The lower end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<u16>,
    /// The upper end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<u16>,
}
