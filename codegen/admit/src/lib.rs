//! Validates a document against a schema at run time, as kube-apiserver would.
//!
//! This crate walks the model. The keywords, CEL functions and admission steps are implemented in `keelgen-support`.

mod admission;
mod conversions;
mod eval;
mod installation;
mod keywords;
mod messages;
mod node;
mod on_demand;
mod protovalidate;
mod rules;

pub use admission::{admit, validator, validators};
pub use conversions::conversions;
pub use installation::{Refusal, crd_validator, installation_warnings, refusals};
pub use messages::{LoadedProtos, message_validator, messages};
pub use node::{default_problem, problems, with_defaults};
pub use on_demand::OnDemand;
