//! A client asks a person for a token.

use chrono::TimeDelta;
use countersign_gate::Mode;
use countersign_redact::Secret;
use countersign_store::{CodeTerms, NewToken, Principal, Scope};
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::client::{OauthClient, redirect_address};
use crate::{Accounts, Error, Result};

const CODE_LIFETIME: TimeDelta = TimeDelta::minutes(5);
/// A SHA-256 hash in base64url.
const CHALLENGE_LENGTH: usize = 43;

/// The query with which a client sends a person to the consent page.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct AuthorizationRequest {
    pub response_type: String,
    pub client_id: String,
    pub redirect_uri: String,
    pub code_challenge: String,
    pub code_challenge_method: String,
    pub state: Option<String>,
    pub resource: Option<String>,
}

impl AuthorizationRequest {
    /// Who asks, and where the answer goes.
    pub fn check(&self) -> Result<(OauthClient, Url)> {
        let client = OauthClient::with_id(&self.client_id)?;
        let fault = if !client.has_registered(&self.redirect_uri) {
            "The client wants its answer at an address that it did not register."
        } else if self.response_type != "code" {
            "The client must ask with `response_type=code`."
        } else if self.code_challenge_method != "S256"
            || self.code_challenge.len() != CHALLENGE_LENGTH
        {
            "The client must use PKCE, with the method S256."
        } else {
            return Ok((client, redirect_address(&self.redirect_uri)?));
        };
        Err(Error::Invalid(fault.into()))
    }
}

impl Accounts {
    /// Gives the code that the client exchanges for a token in the person's current workspace.
    pub async fn consent(
        &self,
        person: &Principal,
        request: &AuthorizationRequest,
        mode: Mode,
    ) -> Result<Secret> {
        let (client, _) = request.check()?;
        let new = NewToken {
            scope: Scope::Mcp,
            expires_at: Some(self.store.now() + CODE_LIFETIME),
            ..NewToken::api(person.workspace, person.user, client.name.trim(), mode)
        };
        let terms = CodeTerms {
            challenge: request.code_challenge.clone(),
            redirect_uri: request.redirect_uri.clone(),
        };
        let transaction = self.store.begin_audited().await?;
        self.token_in_use(person).await?;
        let (token, _) = transaction.create_token(person.actor(), new).await?;
        let code = transaction.authorize(token.id, &request.client_id, &terms).await?;
        transaction.commit().await?;
        Ok(code)
    }
}
