//! What the consent page shows and sends.

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::Json;
use axum::extract::State;
use countersign_accounts::{AuthorizationRequest, OauthClient};
use countersign_gate::Mode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use super::discovery::check_resource;
use crate::App;
use crate::http::{Body, InBrowser, Query, Result};

pub(crate) fn routes() -> ApiRouter<App> {
    let route = get_with(show, |route| route.summary("See which MCP client asks for a token"))
        .post_with(answer, |route| route.summary("Give or refuse an MCP client a token"));
    ApiRouter::new().api_route("/authorization", route)
}

#[derive(Serialize, JsonSchema)]
struct Applicant {
    /// Its own claim, which nobody has verified.
    name: String,
    /// The site or the app that will get the token.
    destination: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AuthorizationAnswer {
    /// The token's mode, or null to refuse.
    mode: Option<Mode>,
}

#[derive(Serialize, JsonSchema)]
struct WayBack {
    /// Where the browser takes the answer.
    redirect: String,
}

fn checked(app: &App, request: &AuthorizationRequest) -> Result<(OauthClient, Url)> {
    check_resource(app, request.resource.as_deref())?;
    Ok(request.check()?)
}

async fn show(
    State(app): State<App>,
    _: InBrowser,
    Query(request): Query<AuthorizationRequest>,
) -> Result<Json<Applicant>> {
    let (OauthClient { name, .. }, redirect) = checked(&app, &request)?;
    // Without any user name, which could pass for the host.
    let host = &redirect[Position::BeforeHost..Position::AfterPort];
    Ok(Json(Applicant { name, destination: format!("{}://{host}", redirect.scheme()) }))
}

async fn answer(
    State(app): State<App>,
    InBrowser(person): InBrowser,
    Query(request): Query<AuthorizationRequest>,
    Body(AuthorizationAnswer { mode }): Body<AuthorizationAnswer>,
) -> Result<Json<WayBack>> {
    let (_, mut redirect) = checked(&app, &request)?;
    let outcome = match mode {
        Some(mode) => {
            ("code", app.accounts.consent(&person, &request, mode).await?.expose().to_owned())
        }
        None => ("error", "access_denied".to_owned()),
    };
    let state = request.state.map(|state| ("state", state));
    redirect.query_pairs_mut().extend_pairs([outcome, ("iss", app.origin())]).extend_pairs(state);
    Ok(Json(WayBack { redirect: redirect.into() }))
}
