//! Kubernetes' own types, of which CRDs embed copies, as k8s-openapi declares them.

mod recognise;
mod table;

pub(crate) use recognise::{recognise, resembles};
pub(crate) use table::{K8S_OPENAPI, Type, Value};
