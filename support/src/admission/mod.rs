//! The steps that kube-apiserver applies to a document, shared by generated code and `keelgen-admit`.
//!
//! [`Request::prepare`] decodes metadata, prunes, drops nulls and applies defaults. [`Request::validate`] checks the
//! keywords and then the CEL rules. On an update, it ignores errors in unchanged values.

mod admit;
mod defaults;
mod direct;
mod fill;
mod fit;
mod metadata;
mod options;
mod prune;
mod ratchet;
mod request;
mod scale;
mod standard;
mod through_json;
mod typed;

pub use admit::{Admit, Kind};
pub use direct::{admit_directly, admit_text_directly};
pub use fill::{Filler, mismatched_default};
pub use fit::fits;
pub use options::{Options, UnknownFields, Verdict};
pub use request::Request;
pub use through_json::{apply_added_defaults, apply_defaults_as_json, check_added_defaults, missing_defaults};
pub(crate) use typed::{admit_as, prepare_typed};

use serde_json::Value;

use crate::structure::Structure;

/// Fills in the defaults that a schema gives, at every depth.
pub fn apply_defaults<'s>(schema: impl Structure<'s>, value: &mut Value) {
    defaults::apply(schema, value, false);
}
