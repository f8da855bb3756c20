//! Checks each request, and delivers the next turn.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::MODEL_NAME;
use super::dialect::Dialect;
use super::streams::Frames;
use super::turn::{Delivery, Turn};

#[derive(Default)]
pub(super) struct Script {
    pub turns: Mutex<VecDeque<Turn>>,
    pub received: watch::Sender<Vec<Received>>,
    /// Each open stream holds a receiver.
    pub open_streams: watch::Sender<()>,
}

pub(super) struct Received {
    pub dialect: Dialect,
    pub path: String,
    pub body: Value,
}

pub(super) fn router(script: Arc<Script>) -> Router {
    Router::new()
        .route("/api/tags", get(list_ollama_models))
        .route("/{*path}", post(reply))
        .layer(DefaultBodyLimit::disable())
        .with_state(script)
}

async fn list_ollama_models() -> Json<Value> {
    Json(json!({ "models": [
        { "name": "nomic-embed-text:latest", "details": { "family": "nomic-bert" } },
        { "name": MODEL_NAME, "details": { "family": "llama" } },
    ] }))
}

async fn reply(
    State(script): State<Arc<Script>>,
    uri: Uri,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let Some(dialect) = Dialect::at(uri.path()) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let used_up = || (StatusCode::BAD_REQUEST, "the script has no turn left".to_owned());
    let turn = dialect
        .admit(uri.path(), &headers, &body)
        .and_then(|()| script.turns.lock().unwrap().pop_front().ok_or_else(used_up));
    let response = match turn {
        Ok(turn) => deliver(turn, dialect, script.open_streams.subscribe()),
        Err((status, message)) => (status, Json(dialect.error(&message))).into_response(),
    };
    let request = Received { dialect, path: uri.to_string(), body };
    script.received.send_modify(|received| received.push(request));
    response
}

fn deliver(turn: Turn, dialect: Dialect, open: watch::Receiver<()>) -> Response {
    let Frames { opening, closing } = Frames::of(&turn, dialect);
    let (opening, closing) = match turn.delivery {
        Delivery::Whole => (opening, closing.into_iter().map(Ok).collect()),
        Delivery::Cut => (opening, vec![Err(io::Error::other("cut by the script"))]),
        Delivery::Raw(body) => (vec![body], Vec::new()),
        Delivery::Failure { status, body, retry_after } => {
            let status = StatusCode::from_u16(status).unwrap();
            return (status, [(header::RETRY_AFTER, retry_after)], body).into_response();
        }
    };
    let closing = async move {
        // Lets the server flush the opening, which a cut would otherwise discard.
        tokio::task::yield_now().await;
        if let Some(latch) = turn.latch {
            latch.opened().await;
        }
        drop(open);
        stream::iter(closing)
    };
    let opening = stream::iter(opening).then(move |frame| async move {
        if let Some(pace) = turn.pace {
            tokio::time::sleep(pace).await;
        }
        Ok(frame)
    });
    let frames = opening.chain(stream::once(closing).flatten());
    ([(header::CONTENT_TYPE, dialect.content_type())], Body::from_stream(frames)).into_response()
}
