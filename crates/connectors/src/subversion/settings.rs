use countersign_redact::Secret;
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

/// A Subversion repository, or one folder of it. It is only ever read.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Subversion")]
pub struct Settings {
    /// What you would check out, starting with https://, http:// or svn://. Nothing above it is
    /// read.
    #[schemars(title = "Address")]
    pub(super) url: Url,

    /// With its domain if the server wants one, as in CORP\alice.
    #[schemars(title = "User name", extend("x-personal" = true))]
    pub(super) username: String,

    #[schemars(title = "Password", extend("x-personal" = true))]
    pub(super) password: Secret,
}
