//! The browser that is signing in, and its cookies.

use std::net::{IpAddr, SocketAddr};

use aide::OperationInput;
use axum::extract::rejection::ExtensionRejection;
use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::response::NoContent;
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use countersign_accounts::Visitor;
use countersign_redact::Secret;

use crate::App;
use crate::http::cookie_name;

pub(super) struct Browser(pub(super) Visitor);

impl FromRequestParts<App> for Browser {
    type Rejection = ExtensionRejection;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Self::Rejection> {
        let ConnectInfo(peer) = ConnectInfo::<SocketAddr>::from_request_parts(parts, app).await?;
        // The server speaks no TLS itself, so an https address means that a proxy is in front.
        let forwarded = forwarded_for(&parts.headers).filter(|_| app.url.scheme() == "https");
        let agent = parts.headers.get(header::USER_AGENT).and_then(|agent| agent.to_str().ok());
        let browser = agent.unwrap_or_default().to_owned();
        Ok(Self(Visitor { address: forwarded.unwrap_or(peer.ip()), browser }))
    }
}

impl OperationInput for Browser {}

/// The last address is the proxy's own word. Those before it are the client's.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    let last = list.rsplit(',').next()?.trim();
    last.parse().ok().or_else(|| last.parse::<SocketAddr>().ok().map(|address| address.ip()))
}

pub(super) fn cookie(app: &App, name: String, value: String) -> Cookie<'static> {
    Cookie::build((name, value))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(app.url.scheme() == "https")
        .build()
}

pub(super) fn removal(app: &App, name: String) -> Cookie<'static> {
    let mut cookie = cookie(app, name, String::new());
    cookie.make_removal();
    cookie
}

/// An answer that sets or removes cookies.
pub(super) type Cookies = (CookieJar, NoContent);

pub(super) fn signed_in(app: &App, session: &Secret) -> Cookies {
    let mut cookie = cookie(app, cookie_name(app), session.expose().to_owned());
    cookie.make_permanent();
    (CookieJar::new().add(cookie), NoContent)
}
