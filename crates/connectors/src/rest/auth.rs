//! Signing in with the workspace's credential.

use std::sync::Arc;
use std::time::Duration;

use countersign_gate::Failure;
use countersign_net::{Auth, Client, Method, Reader, Request, System, Token};
use serde::Deserialize;
use serde_json::Value;
use url::{Url, form_urlencoded};

use super::api::{SYSTEM, origin_of};
use super::settings::{Scheme, Settings};

/// For a token that names none. If it lapses sooner, the first 401 renews it.
const USUAL_LIFETIME: Duration = Duration::from_secs(3600);

/// A key that goes in the query is added to `base`.
pub(super) fn sign_in(
    settings: &Settings,
    base: &mut Url,
    client: &Client,
) -> Result<Auth, Failure> {
    let secret = || needed("secret", settings.secret.as_ref().map(|secret| secret.expose()));
    let name = || needed("auth_name", settings.auth_name.as_deref());
    match settings.scheme() {
        Scheme::None => Ok(Auth::NONE),
        Scheme::Bearer => Auth::bearer(secret()?),
        Scheme::Basic => match name() {
            Ok(user) => Auth::basic(user, secret()?),
            // Some APIs take their key as the user name, and no password.
            Err(_) => Auth::basic(secret()?, ""),
        },
        Scheme::Header => {
            let header = name()?.parse().map_err(|_| {
                Failure::Rejected("`auth_name` must be a header's name, such as X-Api-Key.".into())
            })?;
            Auth::header(header, secret()?)
        }
        Scheme::Query => {
            base.query_pairs_mut().append_pair(name()?, secret()?);
            Ok(Auth::NONE)
        }
        Scheme::Oauth => {
            let issuer = Arc::new(Issuer::new(settings, name()?, secret()?, client)?);
            Ok(Auth::renewed(move || issuer.clone().token()))
        }
    }
}

fn needed<'a>(setting: &str, value: Option<&'a str>) -> Result<&'a str, Failure> {
    value.map(str::trim).filter(|value| !value.is_empty()).ok_or_else(|| missing(setting))
}

fn missing(setting: &str) -> Failure {
    Failure::Rejected(format!("This kind of `auth` needs `{setting}`. Add it to the source."))
}

/// Issuers want the client's secret in a header or in the form, and do not say which.
struct Issuer {
    in_header: (Reader, Request),
    in_form: (Reader, Request),
}

#[derive(Deserialize)]
struct Issued {
    access_token: String,
    /// Seconds, which some issuers put in quotes.
    #[serde(default)]
    expires_in: Value,
}

impl Issuer {
    fn new(settings: &Settings, id: &str, secret: &str, client: &Client) -> Result<Self, Failure> {
        let url = settings.token_url.as_ref().ok_or_else(|| missing("token_url"))?;
        let scope = settings.scopes.join(" ");
        let grant = [
            ("grant_type", "client_credentials"),
            ("scope", &scope),
            ("audience", settings.audience.as_deref().unwrap_or_default()),
        ];
        let asking = |auth, login: &[(&str, &str)]| {
            let fields = grant.iter().chain(login).filter(|(_, value)| !value.is_empty());
            let form =
                form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
            let request = Request::to(Method::POST, url).without_redirects();
            let system = System { name: "The token issuer", ..SYSTEM };
            let (reader, _) = client.pinned(system, &origin_of(url), auth)?;
            Ok::<_, Failure>((reader, request.bytes("application/x-www-form-urlencoded", form)))
        };
        let encoded =
            |text: &str| String::from_iter(form_urlencoded::byte_serialize(text.as_bytes()));
        Ok(Self {
            in_header: asking(Auth::basic(&encoded(id), &encoded(secret))?, &[])?,
            in_form: asking(Auth::NONE, &[("client_id", id), ("client_secret", secret)])?,
        })
    }

    async fn token(self: Arc<Self>) -> Result<Token, Failure> {
        let (reader, request) = &self.in_header;
        let mut answer = reader.send(request.clone().allow(&[400, 401, 403])).await?;
        if !answer.status.is_success() {
            let (reader, request) = &self.in_form;
            answer = reader.send(request.clone()).await?;
        }
        let Issued { access_token, expires_in } = answer.json()?;
        let seconds = expires_in.as_u64().or_else(|| expires_in.as_str()?.parse().ok());
        Ok(Token {
            value: access_token,
            lifetime: seconds.map_or(USUAL_LIFETIME, Duration::from_secs),
        })
    }
}
