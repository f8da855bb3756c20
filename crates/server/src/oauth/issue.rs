//! Client registration (RFC 7591) and the token endpoint. Their errors have OAuth's own form.

use axum::extract::State;
use axum::extract::rejection::{FormRejection, JsonRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Form, Json, Router};
use countersign_accounts::{ACCESS_LIFETIME, Exchange, OauthClient};
use countersign_tools::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use super::discovery::check_resource;
use crate::App;
use crate::http::Problem;

pub(super) const REGISTER: &str = "/oauth/register";
pub(super) const TOKEN: &str = "/oauth/token";
pub(super) const GRANT_TYPES: [&str; 2] = ["authorization_code", "refresh_token"];

pub(super) fn endpoints() -> Router<App> {
    Router::new().route(REGISTER, post(register)).route(TOKEN, post(token))
}

struct Failure {
    status: StatusCode,
    code: &'static str,
    description: String,
}

impl Failure {
    fn new(code: &'static str, cause: impl ToString) -> Self {
        Self { status: StatusCode::BAD_REQUEST, code, description: cause.to_string() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Store(error) => Self {
                status: StatusCode::INTERNAL_SERVER_ERROR,
                ..Self::new("server_error", Problem::from(error))
            },
            refusal => Self::new("invalid_grant", refusal),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let body = json!({ "error": self.code, "error_description": self.description });
        (self.status, Json(body)).into_response()
    }
}

async fn register(
    client: Result<Json<OauthClient>, JsonRejection>,
) -> Result<(StatusCode, Json<Value>), Failure> {
    const INVALID: &str = "invalid_client_metadata";
    let Json(client) = client.map_err(|error| Failure::new(INVALID, error.body_text()))?;
    let registered = json!({
        "client_id": client.register().map_err(|error| Failure::new(INVALID, error))?,
        "client_name": client.name,
        "redirect_uris": client.redirect_uris,
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
    });
    Ok((StatusCode::CREATED, Json(registered)))
}

#[derive(Deserialize)]
struct TokenRequest {
    client_id: String,
    resource: Option<String>,
    #[serde(flatten)]
    exchange: Exchange,
}

async fn token(
    State(app): State<App>,
    request: Result<Form<TokenRequest>, FormRejection>,
) -> Result<Json<Value>, Failure> {
    let Form(request) =
        request.map_err(|error| Failure::new("invalid_request", error.body_text()))?;
    check_resource(&app, request.resource.as_deref())
        .map_err(|problem| Failure::new("invalid_target", problem))?;
    let issued = app.accounts.exchange(&request.client_id, &request.exchange).await?;
    Ok(Json(json!({
        "access_token": issued.access.expose(),
        "token_type": "Bearer",
        "expires_in": ACCESS_LIFETIME.num_seconds(),
        "refresh_token": issued.refresh.expose(),
    })))
}
