//! Protobuf messages as JSON.
//!
//! A generated message implements [`ProtoJson`], serde's traits in the same form, and the traits of any generated type.
// JSON is turned into protobuf's binary form and back by a table of each message's fields, and prost does the rest. So
// one reader and one writer serve generated code, schemas that are loaded at run time, and whatever an `Any` holds.

mod admission;
mod checks;
mod json;
mod message;
mod part;
mod read;
mod registry;
mod scalar;
mod table;
mod untyped;
mod validator;
mod view;
mod well_known;
mod wire;
mod write;

#[doc(hidden)]
pub use {
    admission::Contract,
    message::{admit, admit_json, admit_message, deserialize, serialize, validate},
    part::{Part, nonzero},
    registry::Registry,
    table::{Count, Field, Kind, Types, field},
    untyped::{Added, admit_untyped},
    validator::Messages,
    view::Form,
};
pub use {
    json::{Json, Style},
    message::ProtoJson,
};
