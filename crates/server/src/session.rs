//! Signing in to the web app, and who is signed in.

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::NoContent;
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use chrono::TimeDelta;
use countersign_gate::{Mode, Role, UserId, WorkspaceId};
use countersign_redact::Secret;
use countersign_store::{self as store, Actor, NewToken, Scope, Store, User};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::App;
use crate::http::{Body, Person, Problem, Result, cookie_name};

const LINK_LIFETIME: TimeDelta = TimeDelta::days(1);
const SESSION_LIFETIME: TimeDelta = TimeDelta::days(30);

pub(crate) fn routes() -> ApiRouter<App> {
    ApiRouter::new().api_route(
        "/session",
        get_with(show, |route| route.summary("Who is signed in"))
            .post_with(sign_in, |route| {
                route.summary("Sign in with a link").response::<204, NoContent>()
            })
            .delete_with(sign_out, |route| route.summary("Sign out").response::<204, NoContent>()),
    )
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Session {
    pub user: User,
    pub role: Role,
    /// The highest mode that this token or session can use.
    pub mode: Mode,
    pub workspace: String,
    /// The mode in which new conversations start.
    pub default_mode: Mode,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SignIn {
    /// What follows `#` in a sign-in link.
    link: Secret,
}

/// A link that signs a person in once. Its secret is in the fragment, which reaches no log.
pub async fn sign_in_link(
    store: &Store,
    url: &Url,
    workspace: WorkspaceId,
    user: UserId,
) -> store::Result<String> {
    let link = NewToken {
        workspace,
        user,
        scope: Scope::Link,
        mode: Mode::Auto,
        lifetime: Some(LINK_LIFETIME),
    };
    let transaction = store.begin_audited().await?;
    let token = transaction.create_token(Actor::OPERATOR, link).await?;
    transaction.commit().await?;
    Ok(format!("{}/sign-in#{}", url.origin().ascii_serialization(), token.expose()))
}

async fn show(State(app): State<App>, Person(person): Person) -> Result<Json<Session>> {
    let workspace = app.store.workspace(person.workspace).await?;
    Ok(Json(Session {
        user: app.store.user(person.user).await?,
        role: person.role,
        mode: person.mode,
        workspace: workspace.name,
        default_mode: workspace.default_mode,
    }))
}

async fn sign_in(
    State(app): State<App>,
    Body(body): Body<SignIn>,
) -> Result<(CookieJar, NoContent)> {
    let used = || {
        let detail =
            "This link has been used, or has expired. Run `countersign open` for a new one.";
        Problem::new(StatusCode::UNAUTHORIZED, detail)
    };
    let link = app.store.authenticate(body.link.expose()).await?;
    let link = link.filter(|link| link.scope == Scope::Link).ok_or_else(used)?;
    let transaction = app.store.begin_audited().await?;
    if !transaction.revoke_token(link.actor(), link.token).await? {
        return Err(used());
    }
    let session = NewToken {
        workspace: link.workspace,
        user: link.user,
        scope: Scope::Session,
        mode: link.mode,
        lifetime: Some(SESSION_LIFETIME),
    };
    let token = transaction.create_token(link.actor(), session).await?;
    transaction.commit().await?;
    let mut cookie = cookie(&app, token.expose());
    cookie.make_permanent();
    Ok((CookieJar::new().add(cookie), NoContent))
}

async fn sign_out(
    State(app): State<App>,
    Person(person): Person,
) -> Result<(CookieJar, NoContent)> {
    let transaction = app.store.begin_audited().await?;
    transaction.revoke_token(person.actor(), person.token).await?;
    transaction.commit().await?;
    let mut cookie = cookie(&app, "");
    cookie.make_removal();
    Ok((CookieJar::new().add(cookie), NoContent))
}

fn cookie(app: &App, token: &str) -> Cookie<'static> {
    Cookie::build((cookie_name(app), token.to_owned()))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(app.url.scheme() == "https")
        .build()
}
