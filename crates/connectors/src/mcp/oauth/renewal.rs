//! Keeping the access token fresh. A refresh token may work only once, so all callers on all nodes
//! share one renewal.

use std::time::Duration;

use chrono::{TimeDelta, Utc};
use countersign_gate::{Failure, Keeper, Tokens};
use rmcp::transport::auth::{AuthError, CredentialStore};
use serde::Deserialize;
use serde_json::json;
use tokio::time::{sleep, timeout};

use super::{OAuth, SignedIn, failed};

const RENEWAL_LIMIT: Duration = Duration::from_secs(20);
/// Longer than a renewal can take, so that only the claim of a node that died lapses.
const CLAIM: TimeDelta = TimeDelta::seconds(30);
const LOOK_EVERY: Duration = Duration::from_millis(50);
/// A token is renewed this early, so that it does not lapse in the middle of a call.
const MARGIN_SECONDS: u64 = 60;
const ENDED: &str =
    "The sign-in to the MCP server has ended. An admin can sign in again in the source's settings.";
const NOT_RENEWED: &str = "The sign-in to the MCP server could not be renewed. Try again later.";

#[derive(Deserialize)]
struct Access {
    access_token: String,
    expires_in: Option<u64>,
}

impl OAuth {
    /// None unless someone has signed in. `refused` is a token that the server has turned down.
    pub(in crate::mcp) async fn token(
        &self,
        refused: Option<&str>,
    ) -> Result<Option<String>, Failure> {
        while let Some((kept, signed_in)) = self.kept().await? {
            let access = signed_in.access()?;
            if !signed_in.is_due(&access) && refused != Some(&access.access_token) {
                return Ok(Some(access.access_token));
            }
            if signed_in.claimed_until.is_some_and(|until| Utc::now() < until) {
                sleep(LOOK_EVERY).await;
                continue;
            }
            // In a task of its own, since new tokens must be saved even if this call is stopped.
            let renewal = tokio::spawn(self.clone().renew_if_unclaimed(kept, signed_in));
            if let Some(renewed) = renewal.await.map_err(|_| not_renewed())?? {
                return Ok(Some(renewed.access()?.access_token));
            }
        }
        Ok(None)
    }

    /// Tokens go only to the URL that they were given for.
    async fn kept(&self) -> Result<Option<(Tokens, SignedIn)>, Failure> {
        let Ok(keeper) = self.host.service::<Box<dyn Keeper>>() else { return Ok(None) };
        let Some(kept) = keeper.load().await? else { return Ok(None) };
        let signed_in: SignedIn = serde_json::from_value(json!(kept)).map_err(|_| ended())?;
        Ok((signed_in.registration.resource == self.resource).then_some((kept, signed_in)))
    }

    async fn renew_if_unclaimed(
        self,
        kept: Tokens,
        old: SignedIn,
    ) -> Result<Option<SignedIn>, Failure> {
        let keeper = self.host.service::<Box<dyn Keeper>>()?;
        let claim = SignedIn { claimed_until: Some(Utc::now() + CLAIM), ..old.clone() }.tokens();
        if !keeper.swap(kept, claim.clone()).await? {
            return Ok(None);
        }
        let renewed = timeout(RENEWAL_LIMIT, self.renew(&old)).await;
        let renewed = renewed.unwrap_or_else(|_| Err(not_renewed()));
        keeper.swap(claim, renewed.as_ref().unwrap_or(&old).tokens()).await?;
        renewed.map(Some)
    }

    async fn renew(&self, old: &SignedIn) -> Result<SignedIn, Failure> {
        let flow = self.resume(&old.registration).await?;
        flow.credentials.save(old.credentials.clone()).await.map_err(failed)?;
        // The server's own words are left out, because they may quote the refresh token.
        match flow.manager.refresh_token().await {
            Ok(_) => {}
            Err(AuthError::AuthorizationRequired | AuthError::TokenRefreshRejected(_)) => {
                return Err(ended());
            }
            Err(_) => return Err(not_renewed()),
        }
        flow.signed_in(old.registration.clone()).await
    }
}

impl SignedIn {
    fn access(&self) -> Result<Access, Failure> {
        serde_json::from_value(json!(self.credentials.token_response)).map_err(|_| ended())
    }

    fn is_due(&self, access: &Access) -> bool {
        let now = Utc::now().timestamp().unsigned_abs();
        let age = self.credentials.token_received_at.map(|received| now.saturating_sub(received));
        let good_for = access.expires_in.map(|life| life - MARGIN_SECONDS.min(life / 2));
        age.zip(good_for).is_some_and(|(age, good_for)| age >= good_for)
    }
}

fn ended() -> Failure {
    Failure::Rejected(ENDED.into())
}

fn not_renewed() -> Failure {
    Failure::Rejected(NOT_RENEWED.into())
}
