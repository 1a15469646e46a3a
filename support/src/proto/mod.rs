//! Protobuf messages as JSON.
//!
//! A generated message implements [`ProtoJson`], and serde's traits with the same JSON form. It also implements the
//! traits that every generated type has.
// A table of each message's fields drives the conversion between JSON and the binary form, and prost does the rest. One
// reader and one writer therefore serve generated code, schemas loaded at run time, and the contents of an `Any`.

mod admission;
mod checks;
mod json;
mod message;
mod part;
mod read;
mod registry;
mod rule;
mod scalar;
mod table;
mod untyped;
mod validator;
mod value;
mod view;
mod violations;
mod well_known;
mod wire;
mod write;

#[doc(hidden)]
pub use {
    admission::Contract,
    message::{admit, admit_json, admit_message, deserialize, serialize, validate},
    part::{Part, nonzero},
    registry::Registry,
    rule::{Outcome, Rule},
    table::{Count, Field, Kind, Types, field, fields_of},
    untyped::{Added, Untyped},
    validator::Messages,
    value::{decode, duration, lookup, timestamp, value_of, zero},
    view::Form,
};
pub use {
    json::{Json, Style},
    message::ProtoJson,
    violations::{FieldPath, FieldPathElement, Subscript, Violation, Violations},
};
