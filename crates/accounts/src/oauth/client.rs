//! A client's registration. Anyone may register, so nothing is stored: the client's id spells out
//! what it registered, and is checked afresh at each use.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use countersign_net::is_loopback;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Error, Result, names};

const MAX_ID_BYTES: usize = 4000;

/// A browser acts on these itself, where it would hand any other to an installed app.
const BROWSER_SCHEMES: [&str; 10] =
    ["about", "blob", "data", "file", "filesystem", "ftp", "javascript", "vbscript", "ws", "wss"];

#[derive(Debug, Serialize, Deserialize)]
pub struct OauthClient {
    /// Its own claim, which nobody has verified.
    #[serde(rename = "client_name", default = "unnamed")]
    pub name: String,
    pub redirect_uris: Vec<String>,
}

fn unnamed() -> String {
    "An MCP client".to_owned()
}

impl OauthClient {
    /// Gives its id.
    pub fn register(&self) -> Result<String> {
        self.check()?;
        let json = serde_json::to_vec(self).map_err(|error| Error::Invalid(error.to_string()))?;
        let id = URL_SAFE_NO_PAD.encode(json);
        if id.len() > MAX_ID_BYTES {
            return Err(Error::Invalid("Register fewer or shorter redirect addresses.".into()));
        }
        Ok(id)
    }

    pub(super) fn with_id(id: &str) -> Result<Self> {
        let json = URL_SAFE_NO_PAD.decode(id).ok().filter(|_| id.len() <= MAX_ID_BYTES);
        let client = json.and_then(|json| serde_json::from_slice::<Self>(&json).ok());
        client.filter(|client| client.check().is_ok()).ok_or_else(|| {
            Error::Invalid(
                "This client is not registered. Remove Countersign from it, and add it again."
                    .into(),
            )
        })
    }

    /// On loopback any port will do, as an app takes one that is free (RFC 8252, section 7.3).
    pub(super) fn has_registered(&self, uri: &str) -> bool {
        let portless = loopback_without_port(uri);
        self.redirect_uris.iter().any(|registered| {
            registered == uri || portless.is_some() && loopback_without_port(registered) == portless
        })
    }

    fn check(&self) -> Result<()> {
        names::checked(&self.name)?;
        if self.redirect_uris.is_empty() {
            return Err(Error::Invalid("Give at least one of `redirect_uris`.".into()));
        }
        self.redirect_uris.iter().try_for_each(|uri| redirect_address(uri).map(drop))
    }
}

fn loopback_without_port(uri: &str) -> Option<Url> {
    let mut url = Url::parse(uri).ok().filter(|url| url.scheme() == "http" && is_loopback(url))?;
    url.set_port(None).ok()?;
    Some(url)
}

pub(super) fn redirect_address(uri: &str) -> Result<Url> {
    let is_safe = |url: &Url| match url.scheme() {
        _ if url.fragment().is_some() => false,
        "http" => is_loopback(url),
        scheme => !BROWSER_SCHEMES.contains(&scheme),
    };
    Url::parse(uri).ok().filter(is_safe).ok_or_else(|| {
        Error::Invalid(
            "A redirect address must use https, http on loopback or an app's own scheme, and \
             have no fragment."
                .into(),
        )
    })
}
