//! The OAuth authorization server by which MCP clients get their tokens.

mod client;
mod consent;
mod exchange;

pub use client::OauthClient;
pub use consent::AuthorizationRequest;
pub use exchange::{ACCESS_LIFETIME, Exchange};
