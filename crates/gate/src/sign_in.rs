//! Signing in to a source in a browser, on behalf of its workspace.

use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Failure;

/// A sign-in that has begun.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SourceSignIn")]
pub struct Departure {
    /// The page to send the browser to.
    pub url: String,
    /// For that browser alone to keep, and to give back with the answer.
    pub attempt: String,
}

/// What a sign-in gave. Only its connector knows the fields.
pub type Tokens = Map<String, Value>;

/// Where one source's tokens are kept, sealed and shared by every node. A connector finds it among
/// the [services](crate::Host::service), as a `Box<dyn Keeper>`.
pub trait Keeper: Send + Sync {
    fn load(&self) -> BoxFuture<'_, Result<Option<Tokens>, Failure>>;

    /// Replaces the tokens if they are still `old`, and says whether they were.
    fn swap(&self, old: Tokens, new: Tokens) -> BoxFuture<'_, Result<bool, Failure>>;
}

pub(crate) fn unsupported() -> Failure {
    Failure::Rejected("This kind of source has no sign-in. Give its credential instead.".into())
}
