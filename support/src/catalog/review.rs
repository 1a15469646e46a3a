//! A conversion webhook.

use kube_core::Status;
use kube_core::conversion::{ConversionRequest, ConversionResponse, ConversionReview};
use serde_json::Value;

use super::Validators;
use crate::admission::Options;
use crate::conversion::Conversions;
use crate::kind::{KindInfo, split_api_version};
use crate::report::Report;

impl Conversions<'_> {
    /// Converts each object of a review to the desired version. `validators` are those of the same crate.
    pub fn review(&self, validators: &Validators<'_>, review: ConversionReview) -> ConversionReview {
        let Ok(mut request) = ConversionRequest::from_review(review) else {
            return ConversionResponse::invalid(Status::failure("the review has no request", "BadRequest"))
                .into_review();
        };
        let (objects, api_version) = (std::mem::take(&mut request.objects), request.desired_api_version.clone());
        let response = ConversionResponse::for_request(request);
        let mut converted = Vec::new();
        for object in &objects {
            match self.for_storage(validators, object, &api_version) {
                Ok(object) => converted.push(object),
                Err(report) => {
                    let message =
                        format!("{} can't be converted to {api_version}: {report}", object["metadata"]["name"]);
                    return response.failure(Status::failure(&message, "Invalid")).into_review();
                }
            }
        }
        response.success(converted).into_review()
    }

    /// The API server needs a round trip to return the same object, so every difference goes into the annotation.
    fn for_storage(&self, validators: &Validators<'_>, source: &Value, api_version: &str) -> Result<Value, Report> {
        if source["apiVersion"] == api_version {
            return Ok(source.clone());
        }
        let mut object = self.convert(source, split_api_version(api_version).1)?.object;
        let is_wanted = |kind: KindInfo<'_>| kind.api_version == api_version && source["kind"] == kind.kind;
        if let Some(validator) = validators.iter().find(|validator| validator.kind().is_some_and(is_wanted)) {
            let options = Options::default().schema_only(true).keeping_status();
            self.omit_refused_empty_values(&mut object, |object| validator.admit(object.clone(), &options).report);
        }
        self.annotate(source, &mut object).map(|()| object)
    }
}
