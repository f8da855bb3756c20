//! Signing in with a link, a password or an invitation.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::State;
use axum::response::NoContent;
use countersign_redact::Secret;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::browser::{Browser, Cookies, signed_in};
use crate::App;
use crate::http::{Body, Result};

pub(super) fn routes() -> ApiRouter<App> {
    let options = get_with(options, |route| route.summary("The ways to sign in here"));
    let link = post_with(with_link, |route| {
        route.summary("Sign in with a link").response::<204, NoContent>()
    });
    let password = post_with(with_password, |route| {
        route.summary("Sign in with a password").response::<204, NoContent>()
    });
    let sign_up = post_with(sign_up, |route| {
        route
            .summary("Make an account with an invitation, and sign in")
            .response::<204, NoContent>()
    });
    ApiRouter::new()
        .api_route("/session", link)
        .api_route("/session/options", options)
        .api_route("/session/password", password)
        .api_route("/session/sign-up", sign_up)
}

#[derive(Serialize, JsonSchema)]
struct SignInOptions {
    /// Whether anybody has a password.
    password: bool,
    /// What to call the provider of single sign-on. Null while that is off.
    sso: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LinkSignIn {
    /// What follows `#` in a sign-in link.
    link: Secret,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PasswordSignIn {
    name: String,
    password: Secret,
    /// An invitation to accept as well.
    invitation: Option<Secret>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SignUp {
    name: String,
    password: Secret,
    /// What follows `#` in an invitation link.
    invitation: Secret,
}

async fn options(State(app): State<App>) -> Result<Json<SignInOptions>> {
    let password = app.store.anyone_has_a_password().await?;
    Ok(Json(SignInOptions { password, sso: app.accounts.sso_label().await? }))
}

async fn with_link(
    State(app): State<App>,
    Browser(visitor): Browser,
    Body(LinkSignIn { link }): Body<LinkSignIn>,
) -> Result<Cookies> {
    Ok(signed_in(&app, &app.accounts.sign_in_with_link(&visitor, &link).await?))
}

async fn with_password(
    State(app): State<App>,
    Browser(visitor): Browser,
    Body(PasswordSignIn { name, password, invitation }): Body<PasswordSignIn>,
) -> Result<Cookies> {
    let session =
        app.accounts.sign_in_with_password(&visitor, &name, &password, invitation.as_ref()).await?;
    Ok(signed_in(&app, &session))
}

async fn sign_up(
    State(app): State<App>,
    Browser(visitor): Browser,
    Body(SignUp { name, password, invitation }): Body<SignUp>,
) -> Result<Cookies> {
    Ok(signed_in(&app, &app.accounts.sign_up(&visitor, &name, &password, &invitation).await?))
}
