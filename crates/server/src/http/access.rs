//! Who is asking. A handler names the standing that it needs by the extractor that it takes.

use aide::OperationInput;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum_extra::extract::CookieJar;
use countersign_gate::{Mode, Role};
use countersign_store::{Principal, Scope};

use super::{Problem, Result};
use crate::App;

pub(crate) struct Person(pub(crate) Principal);
pub(crate) struct Admin(pub(crate) Principal);
pub(crate) struct Owner(pub(crate) Principal);

/// Browsers share cookies between the ports of a host, so two servers need two names.
pub(crate) fn cookie_name(app: &App) -> String {
    format!("countersign_{}", app.url.port_or_known_default().unwrap_or_default())
}

fn presented(app: &App, headers: &HeaderMap) -> Option<(String, Scope)> {
    if let Some(value) = headers.get(header::AUTHORIZATION) {
        let (scheme, token) = value.to_str().ok()?.split_once(' ')?;
        return scheme
            .eq_ignore_ascii_case("bearer")
            .then(|| (token.trim().to_owned(), Scope::Api));
    }
    let cookies = CookieJar::from_headers(headers);
    Some((cookies.get(&cookie_name(app))?.value().to_owned(), Scope::Session))
}

async fn authenticate(app: &App, parts: &Parts) -> Result<Principal> {
    let unauthorized = |detail| Problem::new(StatusCode::UNAUTHORIZED, detail);
    let (token, scope) = presented(app, &parts.headers).ok_or_else(|| {
        unauthorized("Sign in, or send `Authorization: Bearer TOKEN`. `countersign token create` makes a token.")
    })?;
    match app.store.authenticate(&token).await? {
        Some(principal) if principal.scope == scope => Ok(principal),
        Some(principal) if principal.scope == Scope::Mcp => {
            Err(Problem::forbidden("This token has the scope `mcp`. Make one with `--scope api`."))
        }
        _ => Err(unauthorized(
            "This token or session is not valid. Make a new token, or sign in again.",
        )),
    }
}

async fn at_least(role: Role, app: &App, parts: &Parts) -> Result<Principal> {
    let principal = authenticate(app, parts).await?;
    if principal.role < role {
        return Err(Problem::forbidden(format!(
            "This needs the role {role}, and yours is {}.",
            principal.role
        )));
    }
    if principal.mode == Mode::ReadOnly && !parts.method.is_safe() {
        return Err(Problem::forbidden("This token is read-only, so it cannot change settings."));
    }
    Ok(principal)
}

impl FromRequestParts<App> for Person {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        authenticate(app, parts).await.map(Self)
    }
}

impl FromRequestParts<App> for Admin {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        at_least(Role::Admin, app, parts).await.map(Self)
    }
}

impl FromRequestParts<App> for Owner {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        at_least(Role::Owner, app, parts).await.map(Self)
    }
}

impl OperationInput for Person {}
impl OperationInput for Admin {}
impl OperationInput for Owner {}
