use std::path::PathBuf;

use countersign_redact::Secret;
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::message::Header;
use super::rules::Rule;

/// Any HTTP API, or a webhook. GET and HEAD are reads, and every other request is a change.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "REST API")]
pub struct Settings {
    /// Such as https://api.example.com/v2. Requests stay below it. Leave it empty for a webhook.
    #[schemars(title = "Base address")]
    pub(super) url: Option<Url>,

    /// In place of a base address: an address that is itself the secret.
    #[schemars(title = "Webhook address")]
    pub(super) webhook: Option<Secret>,

    /// Everyone in the workspace acts with this one credential. Left out, a secret is sent as a
    /// bearer token.
    #[schemars(title = "Authentication")]
    pub(super) auth: Option<Scheme>,

    /// The user name, the name of the header or query parameter, or the OAuth client ID.
    #[schemars(title = "Name for the secret")]
    pub(super) auth_name: Option<String>,

    /// The token, password, key or OAuth client secret.
    #[schemars(title = "Secret")]
    pub(super) secret: Option<Secret>,

    /// For OAuth: where access tokens are issued.
    #[schemars(title = "Token address")]
    pub(super) token_url: Option<Url>,

    /// For OAuth.
    #[serde(default)]
    #[schemars(title = "Scopes", extend("x-advanced" = true))]
    pub(super) scopes: Vec<String>,

    /// For OAuth, where the issuer asks for one.
    #[schemars(title = "Audience", extend("x-advanced" = true))]
    pub(super) audience: Option<String>,

    /// A description for the agent to search, on the same host, such as /openapi.json.
    #[schemars(title = "OpenAPI address")]
    pub(super) openapi_url: Option<String>,

    /// Or a description on the server's disk, in JSON or YAML.
    #[schemars(title = "OpenAPI file", extend("format" = "path", "x-advanced" = true))]
    pub(super) openapi_file: Option<PathBuf>,

    /// POSTs that only read, such as POST /search. They run without approval.
    #[serde(default)]
    #[schemars(title = "Reads", with = "Vec<String>")]
    pub(super) reads: Vec<Rule>,

    /// GETs that have effects, such as GET /jobs/*/run. They are treated as changes.
    #[serde(default)]
    #[schemars(title = "Changes", with = "Vec<String>")]
    pub(super) changes: Vec<Rule>,

    /// What is never sent, such as /admin or DELETE /**. Each covers the paths below it too.
    #[serde(default)]
    #[schemars(title = "Never", with = "Vec<String>")]
    pub(super) never: Vec<Rule>,

    /// Sent with every request, such as Api-Version: 2. They are not kept secret.
    #[serde(default)]
    #[schemars(title = "Headers", with = "Vec<String>", extend("x-advanced" = true))]
    pub(super) headers: Vec<Header>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Scheme {
    #[schemars(title = "None")]
    None,
    #[schemars(title = "Bearer token")]
    Bearer,
    #[schemars(title = "User name and password")]
    Basic,
    #[schemars(title = "Key in a header")]
    Header,
    #[schemars(title = "Key in the query")]
    Query,
    #[schemars(title = "OAuth client credentials")]
    Oauth,
}

impl Settings {
    pub(super) fn scheme(&self) -> Scheme {
        self.auth.unwrap_or(if self.secret.is_some() { Scheme::Bearer } else { Scheme::None })
    }
}
