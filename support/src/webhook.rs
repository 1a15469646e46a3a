//! Answers the API server's requests to mutating and validating admission webhooks.

use kube_core::Resource;
use kube_core::admission::{AdmissionRequest, AdmissionResponse, Operation};
use kube_core::response::{Status, StatusCause, StatusDetails};
use serde::Serialize;
use serde_json::{Value, json};

use crate::admission::{Kind, Options, UnknownFields, missing_defaults};
use crate::path::{Path, Step};
use crate::report::{Cause, Problem, Reason};

/// Answers a request to a validating webhook for the kind `K`. It denies an invalid object with each of its problems.
///
/// Read the request as an `AdmissionRequest<DynamicObject>`, so that an object which `K` can't hold is denied with its
/// causes too. Unknown fields are allowed, because the API server has already pruned those that its CRD lacks.
pub fn validate<K: Kind>(request: &AdmissionRequest<impl Resource + Serialize>) -> AdmissionResponse {
    let mut response = AdmissionResponse::from(request);
    let Some(mut object) = object_of(request) else { return response };
    let old = request.old_object.as_ref().map(crate::json::of);
    let mut options = Options::default().unknown_fields(UnknownFields::Warn);
    if let Some(old) = &old {
        options = options.updating(old);
    }
    let is_for_status = request.sub_resource.as_deref() == Some("status");
    if is_for_status {
        options = options.keeping_status();
        object = with_status_of(&object, old.clone().unwrap_or_else(|| object.clone()));
    }

    let mut report = K::admit_with(object, &options).report;
    report.warnings.retain(|warning| warning.reason != Reason::UnknownField);
    if is_for_status {
        // A stored `spec` that has become invalid must not keep a controller from reporting that.
        let is_relevant = |problem: &Problem| problem.path.0.first().is_none_or(|step| step.name() == Some("status"));
        report.warnings.retain(is_relevant);
        report.errors.retain(is_relevant);
        if report.errors.iter().all(|error| error.cause == Cause::RulesSkipped) {
            report.errors.clear();
        }
    }
    response.warnings =
        Some(Vec::from_iter(report.warnings.iter().map(Problem::to_string))).filter(|it| !it.is_empty());
    if !report.is_valid() {
        (response.allowed, response.result) = (false, invalid::<K>(request, &report.errors));
    }
    response
}

/// Answers a request to a mutating webhook for the kind `K`. It is like [`validate`], but the response for a valid
/// object has a JSON patch that adds its missing defaults, including those of rules files.
pub fn mutate<K: Kind>(request: &AdmissionRequest<impl Resource + Serialize>) -> AdmissionResponse {
    let response = validate::<K>(request);
    let Some(object) = object_of(request).filter(|_| response.allowed) else { return response };
    let add = |(path, value): (Path, Value)| json!({"op": "add", "path": pointer(&path), "value": value});
    let operations: Vec<_> = missing_defaults::<K>(&object).into_iter().map(add).collect();
    if operations.is_empty() {
        return response;
    }
    let patch = serde_json::from_value(operations.into()).ok();
    let patched = patch.and_then(|patch| response.clone().with_patch(patch).ok());
    patched.unwrap_or_else(|| response.deny("the defaults can't be written as a JSON patch"))
}

/// The object that the request would store. A deletion has none, and the `scale` subresource has another kind.
fn object_of(request: &AdmissionRequest<impl Resource + Serialize>) -> Option<Value> {
    let is_write = matches!(request.operation, Operation::Create | Operation::Update);
    let is_for_object = matches!(request.sub_resource.as_deref(), None | Some("" | "status"));
    request.object.as_ref().filter(|_| is_write && is_for_object).map(crate::json::of)
}

/// A write to the `status` subresource changes nothing else.
fn with_status_of(new: &Value, mut stored: Value) -> Value {
    if let Some(members) = stored.as_object_mut() {
        members.remove("status");
        members.extend(new.get("status").map(|status| ("status".to_owned(), status.clone())));
    }
    stored
}

/// The status that the API server returns for an invalid object.
fn invalid<K: Kind>(request: &AdmissionRequest<impl Resource>, errors: &[Problem]) -> Status {
    let cause = |error: &Problem| StatusCause {
        reason: error.reason.to_string(),
        message: error.message.clone(),
        field: error.field.clone(),
    };
    let listed: Vec<_> = errors.iter().map(|error| format!("{}: {}", error.field, error.message)).collect();
    let listed = if let [only] = &listed[..] { only.clone() } else { format!("[{}]", listed.join(", ")) };
    let (name, kind, group) = (request.name.clone(), K::KIND.kind.to_owned(), K::KIND.group().to_owned());
    let status = Status::failure(&format!("{kind}.{group} {name:?} is invalid: {listed}"), "Invalid").with_code(422);
    let causes = errors.iter().map(cause).collect();
    status.with_details(StatusDetails { name, group, kind, uid: String::new(), causes, retry_after_seconds: 0 })
}

fn pointer(path: &Path) -> String {
    let token = |step: &Step| match step {
        Step::Field(name) | Step::Key(name) => format!("/{}", name.replace('~', "~0").replace('/', "~1")),
        Step::Index(index) => format!("/{index}"),
    };
    path.0.iter().map(token).collect()
}
