//! Signing in to a server by OAuth: discovery, registration, and a code with PKCE.

mod http;
mod renewal;

use std::sync::Arc;

use chrono::{DateTime, Utc};
use countersign_gate::{Departure, Failure, Host, Tokens};
use countersign_net::{self as net, root_cause};
use rmcp::transport::auth::{
    AuthError, AuthorizationCallback, AuthorizationManager, CredentialStore,
    InMemoryCredentialStore, InMemoryStateStore, OAuthClientConfig, StateStore,
    StoredAuthorizationState, StoredCredentials,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use self::http::Http;

#[derive(Clone)]
pub(super) struct OAuth {
    pub(super) resource: Url,
    pub(super) host: Host,
}

/// Who we are to the authorization server of one resource.
#[derive(Clone, Serialize, Deserialize)]
struct Registration {
    resource: Url,
    client_id: String,
    client_secret: Option<String>,
    redirect: String,
}

#[derive(Serialize, Deserialize)]
struct Attempt {
    registration: Registration,
    state: StoredAuthorizationState,
}

#[derive(Clone, Serialize, Deserialize)]
struct SignedIn {
    registration: Registration,
    credentials: StoredCredentials,
    /// Until then, one caller on one node is renewing the tokens.
    claimed_until: Option<DateTime<Utc>>,
}

/// rmcp's manager, with the stores that it was given.
struct Flow {
    manager: AuthorizationManager,
    states: InMemoryStateStore,
    credentials: InMemoryCredentialStore,
}

impl OAuth {
    pub(super) async fn begin(&self, redirect: &str) -> Result<Departure, Failure> {
        let Flow { mut manager, states, .. } = self.discover().await?;
        let scopes = manager.select_scopes(None, &[]);
        let scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();
        let OAuthClientConfig { client_id, client_secret, .. } =
            manager.register_client("Countersign", redirect, &scopes).await.map_err(failed)?;
        let url = manager.get_authorization_url(&scopes).await.map_err(failed)?;
        let page = Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let key = page.and_then(|page| parameter(&page, "state")).unwrap_or_default();
        let state = states.load(&key).await.map_err(failed)?.ok_or_else(|| {
            Failure::Rejected("The MCP server's sign-in page is not a web address.".into())
        })?;
        let (resource, redirect) = (self.resource.clone(), redirect.to_owned());
        let registration = Registration { resource, client_id, client_secret, redirect };
        Ok(Departure { url, attempt: json!(Attempt { registration, state }).to_string() })
    }

    pub(super) async fn finish(&self, attempt: &str, answer: &str) -> Result<Tokens, Failure> {
        let foreign =
            || Failure::Rejected("This is not the answer to this sign-in. Sign in again.".into());
        let Attempt { registration, state } =
            serde_json::from_str(attempt).map_err(|_| foreign())?;
        let page = Url::parse(answer).map_err(|_| foreign())?;
        if registration.resource != self.resource
            || parameter(&page, "state").as_ref() != Some(&state.csrf_token)
        {
            return Err(foreign());
        }
        if let Some(error) = parameter(&page, "error") {
            return Err(Failure::Rejected(format!("The sign-in was refused: {error}.")));
        }
        let AuthorizationCallback { code, csrf_token, issuer, .. } =
            AuthorizationCallback::from_redirect_url(answer).map_err(failed)?;
        let flow = self.resume(&registration).await?;
        flow.states.save(&csrf_token, state).await.map_err(failed)?;
        let exchange =
            flow.manager.exchange_code_for_token_with_issuer(&code, &csrf_token, issuer.as_deref());
        exchange.await.map_err(failed)?;
        Ok(flow.signed_in(registration).await?.tokens())
    }

    async fn discover(&self) -> Result<Flow, Failure> {
        let http = Arc::new(Http(self.host.service::<net::Client>()?.clone()));
        let manager = AuthorizationManager::new_with_oauth_http_client(self.resource.clone(), http);
        let mut manager = manager.await.map_err(failed)?;
        let found = Box::pin(manager.resolve_metadata()).await.map_err(failed)?;
        if !found.source.is_discovered() {
            return Err(Failure::Rejected(
                "This MCP server offers no sign-in. If it needs a token, give that.".into(),
            ));
        }
        let (states, credentials) = (InMemoryStateStore::new(), InMemoryCredentialStore::new());
        manager.set_metadata(found.metadata);
        manager.set_state_store(states.clone());
        manager.set_credential_store(credentials.clone());
        Ok(Flow { manager, states, credentials })
    }

    /// rmcp sends a code or a refresh token only to the authorization server that gave it.
    async fn resume(&self, registration: &Registration) -> Result<Flow, Failure> {
        let mut flow = self.discover().await?;
        let mut client = OAuthClientConfig::new(&registration.client_id, &registration.redirect);
        client.client_secret = registration.client_secret.clone();
        flow.manager.configure_client(client).map_err(failed)?;
        Ok(flow)
    }
}

impl Flow {
    async fn signed_in(&self, registration: Registration) -> Result<SignedIn, Failure> {
        let credentials = self.credentials.load().await.map_err(failed)?;
        let credentials = credentials.ok_or_else(|| failed(AuthError::AuthorizationRequired))?;
        Ok(SignedIn { registration, credentials, claimed_until: None })
    }
}

impl SignedIn {
    fn tokens(&self) -> Tokens {
        json!(self).as_object().cloned().unwrap_or_default()
    }
}

fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

fn failed(error: AuthError) -> Failure {
    Failure::Rejected(format!("Cannot sign in to the MCP server. {}", root_cause(&error)))
}
