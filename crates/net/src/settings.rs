use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

/// How Countersign reaches other systems.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "NetworkSettings")]
pub struct Settings {
    /// A PEM file of certificate authorities to trust, besides the system's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(title = "Certificate authorities", extend("format" = "path"))]
    pub ca_file: Option<PathBuf>,

    /// The proxy for outgoing requests. Without it, HTTPS_PROXY and HTTP_PROXY apply. A password in
    /// it is never shown again, and is kept while the rest of the address stays the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(title = "Proxy")]
    pub proxy: Option<Url>,
}
