//! Single sign-on, and its settings.
//!
//! The provider sends the browser back to a page of the web app, which posts the code here. So the
//! cookies can stay `SameSite=Strict`, and no GET changes anything.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::NoContent;
use axum_extra::extract::CookieJar;
use countersign_accounts::{Attempt, SsoSettings};
use countersign_redact::Secret;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::browser::{Browser, Cookies, cookie, removal, signed_in};
use crate::App;
use crate::http::{Body, Owner, Result, cookie_name};

pub(super) fn routes() -> ApiRouter<App> {
    let begin = post_with(begin, |route| {
        route.summary("Start single sign-on").response::<200, Json<Departure>>()
    });
    let finish = post_with(finish, |route| {
        route.summary("Sign in with the provider's answer").response::<204, NoContent>()
    });
    let settings = get_with(show, |route| route.summary("Get the settings of single sign-on"))
        .put_with(save, |route| route.summary("Save them, if the provider answers"))
        .delete_with(turn_off, |route| route.summary("Turn single sign-on off"));
    ApiRouter::new()
        .api_route("/session/sso/start", begin)
        .api_route("/session/sso", finish)
        .api_route("/sso", settings)
}

#[derive(Serialize, JsonSchema)]
struct Departure {
    /// The provider's page.
    url: Url,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SsoSignIn {
    code: Secret,
    state: String,
    /// An invitation to accept as well.
    invitation: Option<Secret>,
}

#[derive(Serialize, JsonSchema)]
struct SsoState {
    /// The address to register with the provider.
    redirect_url: Url,
    /// Without the secret. Null while single sign-on is off.
    settings: Option<SsoSettings>,
    has_secret: bool,
}

fn redirect_url(app: &App) -> Url {
    let mut url = Url::clone(&app.url);
    url.set_path("/sign-in/sso");
    url
}

fn attempt_cookie(app: &App) -> String {
    format!("{}_sso", cookie_name(app))
}

async fn begin(
    State(app): State<App>,
    Browser(visitor): Browser,
) -> Result<(CookieJar, Json<Departure>)> {
    let (url, attempt) = app.accounts.begin_sso(&visitor, redirect_url(&app)).await?;
    let kept = cookie(&app, attempt_cookie(&app), attempt.encode());
    Ok((CookieJar::new().add(kept), Json(Departure { url })))
}

async fn finish(
    State(app): State<App>,
    Browser(visitor): Browser,
    headers: HeaderMap,
    Body(SsoSignIn { code, state, invitation }): Body<SsoSignIn>,
) -> Result<Cookies> {
    let cookies = CookieJar::from_headers(&headers);
    let attempt = cookies.get(&attempt_cookie(&app)).and_then(|kept| Attempt::decode(kept.value()));
    let attempt = attempt.and_then(|attempt| attempt.answered_by(&state));
    let session = app
        .accounts
        .sign_in_with_sso(&visitor, redirect_url(&app), attempt, &code, invitation.as_ref())
        .await?;
    let (cookies, answer) = signed_in(&app, &session);
    Ok((cookies.add(removal(&app, attempt_cookie(&app))), answer))
}

async fn show(State(app): State<App>, _: Owner) -> Result<Json<SsoState>> {
    let mut settings = app.accounts.sso().await?;
    let has_secret = settings.as_mut().and_then(|it| it.client_secret.take()).is_some();
    Ok(Json(SsoState { redirect_url: redirect_url(&app), settings, has_secret }))
}

async fn save(
    State(app): State<App>,
    Owner(owner): Owner,
    Body(settings): Body<SsoSettings>,
) -> Result<NoContent> {
    app.accounts.set_sso(&owner, Some(settings)).await?;
    Ok(NoContent)
}

async fn turn_off(State(app): State<App>, Owner(owner): Owner) -> Result<NoContent> {
    app.accounts.set_sso(&owner, None).await?;
    Ok(NoContent)
}
