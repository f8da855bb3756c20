//! How a client finds out where to sign in: RFC 9728 and RFC 8414.

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::routing::get;
use axum::{Json, Router};
use countersign_net::is_loopback;
use serde_json::{Value, json};
use url::Url;

use super::issue::{GRANT_TYPES, REGISTER, TOKEN};
use crate::http::{Problem, Result};
use crate::{App, MCP_PATH};

const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource";

pub(super) fn endpoints() -> Router<App> {
    Router::new()
        .route(RESOURCE_METADATA, get(resource))
        .route(&format!("{RESOURCE_METADATA}{MCP_PATH}"), get(resource))
        .route("/.well-known/oauth-authorization-server", get(authorization_server))
}

/// The `WWW-Authenticate` of a request that has no valid token.
pub(crate) fn challenge(app: &App, headers: &HeaderMap) -> String {
    let metadata = format!("{}{RESOURCE_METADATA}{MCP_PATH}", origin_in_use(app, headers));
    match headers.contains_key(header::AUTHORIZATION) {
        true => format!(r#"Bearer error="invalid_token", resource_metadata="{metadata}""#),
        false => format!(r#"Bearer resource_metadata="{metadata}""#),
    }
}

/// A token is only ever for this server.
pub(super) fn check_resource(app: &App, resource: Option<&str>) -> Result<()> {
    let is_mcp = |url: Url| {
        is_this_server(app, &url) && ["", MCP_PATH].contains(&url.path().trim_end_matches('/'))
    };
    if resource.is_none_or(|resource| Url::parse(resource).is_ok_and(is_mcp)) {
        return Ok(());
    }
    Err(Problem::invalid(format!(
        "The client wants a token for another server. This one is {}{MCP_PATH}.",
        app.origin()
    )))
}

/// On its own machine, a server is `localhost` as well as `127.0.0.1`.
fn is_this_server(app: &App, url: &Url) -> bool {
    let same_machine = is_loopback(url) && is_loopback(&app.url) && url.port() == app.url.port();
    same_machine || url.origin() == app.url.origin()
}

/// A client refuses metadata that names any address but the one that it used.
fn origin_in_use(app: &App, headers: &HeaderMap) -> String {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let url = host.and_then(|host| Url::parse(&format!("{}://{host}", app.url.scheme())).ok());
    let ours = url.filter(|url| is_this_server(app, url));
    ours.map_or_else(|| app.origin(), |url| url.origin().ascii_serialization())
}

async fn resource(State(app): State<App>, headers: HeaderMap) -> Json<Value> {
    Json(json!({
        "resource": format!("{}{MCP_PATH}", origin_in_use(&app, &headers)),
        "resource_name": "Countersign",
        "authorization_servers": [app.origin()],
        "bearer_methods_supported": ["header"],
    }))
}

async fn authorization_server(State(app): State<App>) -> Json<Value> {
    let issuer = app.origin();
    Json(json!({
        "issuer": issuer,
        "authorization_endpoint": format!("{issuer}/authorize"),
        "token_endpoint": format!("{issuer}{TOKEN}"),
        "registration_endpoint": format!("{issuer}{REGISTER}"),
        "response_types_supported": ["code"],
        "grant_types_supported": GRANT_TYPES,
        "token_endpoint_auth_methods_supported": ["none"],
        "code_challenge_methods_supported": ["S256"],
        "authorization_response_iss_parameter_supported": true,
    }))
}
