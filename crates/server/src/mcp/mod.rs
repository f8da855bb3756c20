//! The door for MCP clients. No session is kept, so any node can serve any request.

mod calls;
mod handler;
mod own_tools;
mod report;
mod tool_list;

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, any};
use countersign_agent::MAX_ATTACHMENT_BYTES;
use countersign_store::{Bearer, Scope};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use self::handler::Handler;
use crate::http::{Problem, Result, bearer_token, read_body};
use crate::{App, oauth};

/// Room for the largest attachment in base64.
const MAX_REQUEST_BYTES: usize = MAX_ATTACHMENT_BYTES / 3 * 4 + 1_000_000;
/// A client that dawdles over its body must not keep the access that it had when it began.
const FRESH_FOR: Duration = Duration::from_millis(100);

type Transport = StreamableHttpService<Handler, NeverSessionManager>;

pub(crate) fn endpoint(app: &App) -> MethodRouter<App> {
    // The server's own guard has already checked Host and Origin.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_REQUEST_BYTES);
    let handler = Handler::new(app.clone());
    let sessions = Arc::new(NeverSessionManager::default());
    let transport = Arc::new(Transport::new(move || Ok(handler.clone()), sessions, config));
    any(move |State(app): State<App>, request: Request| async move {
        let headers = request.headers().clone();
        match serve(&app, &transport, request).await {
            Err(problem) if problem.status == StatusCode::UNAUTHORIZED.as_u16() => {
                let challenge = oauth::challenge(&app, &headers);
                ([(header::WWW_AUTHENTICATE, challenge)], problem).into_response()
            }
            answer => answer.into_response(),
        }
    })
}

async fn serve(app: &App, transport: &Transport, request: Request) -> Result<Response> {
    let (mut parts, body) = request.into_parts();
    let mut bearer = authenticate(app, &parts.headers).await?;
    let authenticated = Instant::now();
    let body = read_body(body, MAX_REQUEST_BYTES, "A request").await?;
    if authenticated.elapsed() > FRESH_FOR {
        bearer = authenticate(app, &parts.headers).await?;
    }
    parts.extensions.insert(bearer);
    // rmcp's debug log prints whole requests.
    parts.headers.remove(header::AUTHORIZATION);
    Ok(transport.handle(Request::from_parts(parts, Body::from(body))).await.into_response())
}

async fn authenticate(app: &App, headers: &HeaderMap) -> Result<Bearer> {
    let unauthorized = |detail| Problem::new(StatusCode::UNAUTHORIZED, detail);
    let secret = bearer_token(headers).ok_or_else(|| {
        unauthorized(
            "Sign in by OAuth, or send `Authorization: Bearer TOKEN`. Settings > MCP clients makes a token.",
        )
    })?;
    match app.store.bearer(secret).await? {
        Some(bearer) if bearer.principal.scope == Scope::Mcp => Ok(bearer),
        Some(_) => Err(Problem::forbidden(
            "This token has the scope `api`, with which a client could approve its own changes. \
             Make one with `--scope mcp`.",
        )),
        None => Err(unauthorized("This token is not valid. Make a new one, or sign in again.")),
    }
}
