//! The conversation with an OpenID Connect provider: the code flow, with PKCE, state and nonce.

use std::io;
use std::time::Duration;

use countersign_net::{self as net, root_cause};
use countersign_store::Identity;
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreGenderClaim,
    CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm, CoreProviderMetadata,
};
use openidconnect::{
    AdditionalClaims, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IdToken, IssuerUrl,
    Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope,
    TokenResponse, UserInfoClaims,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use url::Url;

use super::Attempt;
use super::settings::Saved;
use crate::{Error, Result};

const PATIENCE: Duration = Duration::from_secs(15);
const MAX_ANSWER_BYTES: usize = 2_000_000;
const GROUPS: &str = "groups";
/// Asked for if the provider offers them.
const USEFUL_SCOPES: [&str; 3] = ["profile", "email", GROUPS];
/// The claims that can name a new account, the best first.
const NAME_CLAIMS: [&str; 4] = ["name", "preferred_username", "email", "sub"];

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;
type OpenIdToken = IdToken<
    OtherClaims,
    CoreGenderClaim,
    CoreJweContentEncryptionAlgorithm,
    CoreJwsSigningAlgorithm,
>;

#[derive(Debug, Serialize, Deserialize)]
struct OtherClaims(Map<String, Value>);

impl AdditionalClaims for OtherClaims {}

/// What the provider vouches for.
pub(super) struct Vouched {
    pub(super) identity: Identity,
    pub(super) name: String,
    pub(super) groups: Vec<String>,
}

pub(super) struct Provider {
    http: net::Client,
    metadata: CoreProviderMetadata,
}

impl Provider {
    pub(super) async fn discover(http: net::Client, issuer: &str) -> Result<Self> {
        let unusable = |cause: &dyn std::error::Error| {
            let cause = root_cause(cause);
            Error::Invalid(format!(
                "Cannot use {issuer} for single sign-on: {cause}. Check the issuer address, and that the provider is up."
            ))
        };
        let url = IssuerUrl::new(issuer.to_owned()).map_err(|error| unusable(&error))?;
        let send = |request| send(http.clone(), request);
        let metadata = CoreProviderMetadata::discover_async(url, &send).await;
        Ok(Self { metadata: metadata.map_err(|error| unusable(&error))?, http })
    }

    /// Where to send the browser, and what it must bring back.
    pub(super) fn begin(&self, settings: &Saved, return_to: Url) -> (Url, Attempt) {
        let offered = self.metadata.scopes_supported().into_iter().flatten();
        let useful = offered.filter(|scope| USEFUL_SCOPES.contains(&scope.as_str())).cloned();
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let (url, state, nonce) = self
            .client(settings, return_to)
            .authorize_url(
                CoreAuthenticationFlow::AuthorizationCode,
                CsrfToken::new_random,
                Nonce::new_random,
            )
            .add_scopes(useful.chain(settings.scopes.iter().cloned().map(Scope::new)))
            .set_pkce_challenge(challenge)
            .url();
        let (state, nonce) = (state.into_secret(), nonce.secret().clone());
        (url, Attempt { state, nonce, verifier: verifier.into_secret() })
    }

    /// Exchanges the code, and checks the ID token's signature, issuer, audience, expiry and nonce.
    pub(super) async fn finish(
        &self,
        settings: &Saved,
        return_to: Url,
        attempt: Attempt,
        code: &str,
    ) -> Result<Vouched, Box<dyn std::error::Error + Send + Sync>> {
        let client = self.client(settings, return_to);
        let send = |request| send(self.http.clone(), request);
        let tokens = client
            .exchange_code(AuthorizationCode::new(code.to_owned()))?
            .set_pkce_verifier(PkceCodeVerifier::new(attempt.verifier))
            .request_async(&send)
            .await?;
        let token: OpenIdToken =
            tokens.id_token().ok_or("it sent no ID token")?.to_string().parse()?;
        let verified =
            token.into_claims(&client.id_token_verifier(), &Nonce::new(attempt.nonce))?;

        let groups_claim = settings.groups_claim.as_deref().unwrap_or(GROUPS);
        let mut claims = vec![serde_json::to_value(&verified)?];
        // Some providers keep the ID token small, and tell the rest when asked.
        if claims[0].get(groups_claim).is_none()
            && let Ok(request) =
                client.user_info(tokens.access_token().clone(), Some(verified.subject().clone()))
        {
            let more: UserInfoClaims<OtherClaims, CoreGenderClaim> =
                request.request_async(&send).await?;
            claims.push(serde_json::to_value(more)?);
        }
        let claim = |name: &str| claims.iter().find_map(|claims| claims.get(name));
        let name = NAME_CLAIMS.into_iter().find_map(|name| claim(name)?.as_str());
        Ok(Vouched {
            identity: Identity {
                issuer: verified.issuer().to_string(),
                subject: verified.subject().to_string(),
            },
            name: name.unwrap_or_default().to_owned(),
            groups: claim(groups_claim).map(strings).unwrap_or_default(),
        })
    }

    fn client(&self, settings: &Saved, return_to: Url) -> Client {
        let id = ClientId::new(settings.client_id.clone());
        let secret =
            settings.client_secret.as_ref().map(|it| ClientSecret::new(it.expose().into()));
        let methods = self.metadata.token_endpoint_auth_methods_supported();
        let takes_basic =
            methods.is_none_or(|all| all.contains(&CoreClientAuthMethod::ClientSecretBasic));
        CoreClient::from_provider_metadata(self.metadata.clone(), id, secret)
            .set_redirect_uri(RedirectUrl::from_url(return_to))
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
    }
}

/// A claim with one value may be a string, and not a list.
fn strings(claim: &Value) -> Vec<String> {
    let values = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
    values.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}

async fn send(http: net::Client, request: HttpRequest) -> io::Result<HttpResponse> {
    let failed = |error| io::Error::other(root_cause(&error));
    let (head, body) = request.into_parts();
    let url = head.uri.to_string().parse().map_err(io::Error::other)?;
    let request = http.request(head.method, url).map_err(io::Error::other)?;
    let request = request.headers(head.headers).body(body).timeout(PATIENCE);
    let mut response = request.send().await.map_err(failed)?;

    let mut answer = HttpResponse::new(Vec::new());
    *answer.status_mut() = response.status();
    *answer.headers_mut() = response.headers().clone();
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        answer.body_mut().extend_from_slice(&chunk);
        if answer.body().len() > MAX_ANSWER_BYTES {
            return Err(io::Error::other("its answer is too large"));
        }
    }
    Ok(answer)
}
