//! Signing in by OAuth, for MCP clients. Only the consent page's own routes are part of the API.

mod consent;
mod discovery;
mod issue;

use axum::Router;

pub(crate) use self::consent::routes;
pub(crate) use self::discovery::challenge;
use crate::App;

/// The addresses that clients use themselves.
pub(crate) fn endpoints() -> Router<App> {
    discovery::endpoints().merge(issue::endpoints())
}
