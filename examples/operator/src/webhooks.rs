//! The admission webhook and the conversion webhook.

use std::net::SocketAddr;

use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use axum_server::tls_rustls::RustlsConfig;
use kube::core::DynamicObject;
use kube::core::admission::{AdmissionRequest, AdmissionReview};
use kube::core::conversion::ConversionReview;

use crate::apis::example::v1::Site;
use crate::apis::{self, support::webhook};

type Review = Json<AdmissionReview<DynamicObject>>;

pub async fn serve(address: SocketAddr, certificate: &str, key: &str) -> anyhow::Result<()> {
    let routes = Router::new().route("/mutate", post(mutate)).route("/convert", post(convert));
    let tls = RustlsConfig::from_pem_file(certificate, key).await?;
    Ok(axum_server::bind_rustls(address, tls).serve(routes.into_make_service()).await?)
}

async fn mutate(Json(review): Review) -> Result<Review, StatusCode> {
    let request: AdmissionRequest<DynamicObject> = review.try_into().map_err(|_| StatusCode::BAD_REQUEST)?;
    Ok(Json(webhook::mutate::<Site>(&request).into_review()))
}

async fn convert(Json(review): Json<ConversionReview>) -> Json<ConversionReview> {
    Json(apis::convert_review(review))
}
