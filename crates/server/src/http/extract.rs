//! Extractors whose failures are problem documents.

use aide::generate::GenContext;
use aide::openapi::Operation;
use aide::{OperationInput, OperationIo};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use bytes::Bytes;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Problem, Result};

const MAX_JSON_BYTES: usize = 32_000_000;

/// A JSON body. An empty one stands for `{}`, and the content type is not checked, so that
/// `curl -d` works.
pub(crate) struct Body<T>(pub(crate) T);

/// Derived, it would also describe axum's plain-text rejections, which it never sends.
impl<T: JsonSchema> OperationInput for Body<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        axum::Json::<T>::operation_input(context, operation);
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let bytes = read_body(request.into_body(), MAX_JSON_BYTES, "A request").await?;
        let value: Value = match bytes.trim_ascii() {
            [] => json!({}),
            text => serde_json::from_slice(text)
                .map_err(|error| Problem::invalid(format!("The body is not JSON: {error}.")))?,
        };
        let parsed = countersign_gate::parse(&value);
        parsed
            .map(Self)
            .map_err(|cause| Problem::invalid(format!("The body is not valid: {cause}.")))
    }
}

pub(crate) async fn read_body(body: axum::body::Body, limit: usize, what: &str) -> Result<Bytes> {
    axum::body::to_bytes(body, limit).await.map_err(|_| {
        let detail = format!("{what} may be up to {} MB. Send a smaller one.", limit / 1_000_000);
        Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
    })
}

#[derive(OperationIo)]
#[aide(input_with = "axum::extract::Path<T>", json_schema)]
pub(crate) struct Path<T>(pub(crate) T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0))
            .map_err(|_| Problem::not_found("There is nothing with that id."))
    }
}

#[derive(OperationIo)]
#[aide(input_with = "axum::extract::Query<T>", json_schema)]
pub(crate) struct Query<T>(pub(crate) T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|error| Problem::invalid(error.body_text()))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Id<T> {
    pub(crate) id: T,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Name {
    pub(crate) name: String,
}

/// How many items to return: 50 unless given, and at most 200.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Limit(Option<u64>);

impl Limit {
    pub(crate) fn get(self) -> u64 {
        self.0.unwrap_or(50).clamp(1, 200)
    }
}
