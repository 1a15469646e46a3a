//! Protobuf messages as JSON.
//!
//! A generated message implements [`ProtoJson`], serde's traits in the same form, and the traits of any generated type.
// JSON is turned into protobuf's binary form and back by a table of each message's fields, and prost does the rest. So
// one reader and one writer serve generated code, schemas that are loaded at run time, and whatever an `Any` holds.

mod added;
mod admission;
mod json;
mod judge;
mod message;
mod read;
mod scalar;
mod table;
mod view;
mod well_known;
mod wire;
mod write;

#[doc(hidden)]
pub use {
    added::{Added, Registry, Subject},
    admission::{Contract, admit},
    judge::Messages,
    message::{admit_message, apply_defaults, deserialize, serialize, validate},
    table::{Count, Field, Kind, Types, field},
    view::Form,
};
pub use {
    json::{Json, Style},
    message::ProtoJson,
};
