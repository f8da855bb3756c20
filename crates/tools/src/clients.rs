//! What is particular to an MCP client's changes. They belong to its token, a repeated call makes
//! no second, and it can follow them but never decide them.

use std::time::Duration;

use chrono::TimeDelta;
use countersign_gate::{ChangeId, Outcome, State, TokenId};
use countersign_store::{Change, ClientCall, Principal, Step, Token, Topic};
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use crate::decisions::no_such_change;
use crate::{Connected, Error, Result, Tools};

/// How long after its outcome a change still answers an identical call.
pub const REPEAT_WINDOW: TimeDelta = TimeDelta::minutes(10);

impl Tools {
    pub(crate) async fn client_token(&self, token: TokenId) -> Result<Token> {
        self.store.token(token).await?.ok_or_else(|| {
            Error::Forbidden("The client's token was revoked, or has expired.".into())
        })
    }

    pub(crate) async fn client_call(
        &self,
        token: TokenId,
        connected: &Connected,
        tool: &str,
        arguments: &Value,
    ) -> Result<ClientCall> {
        let mut arguments = arguments.clone();
        arguments.sort_all_objects();
        let fingerprint = self.store.fingerprint(&(&connected.source.name, tool, arguments))?;
        Ok(ClientCall { token, name: self.client_token(token).await?.name, fingerprint })
    }

    /// The change that an identical call made, if it still answers for this one.
    pub(crate) async fn repeated(&self, call: Option<&ClientCall>) -> Result<Option<Change>> {
        let Some(call) = call else { return Ok(None) };
        let answers = |change: &Change| {
            change.state.is_open() || self.store.now() - change.updated_at < REPEAT_WINDOW
        };
        Ok(self.store.change_of_client_call(call).await?.filter(answers))
    }

    /// One of a client's own changes, or the edit that took its place.
    pub async fn client_change(&self, client: &Principal, mut id: ChangeId) -> Result<Change> {
        loop {
            let change = self.stored(id).await?;
            match (change.state, change.successor) {
                _ if change.client() != Some(client.token) => return Err(no_such_change(id)),
                (State::Superseded, Some(edit)) => id = edit,
                _ => return Ok(change),
            }
        }
    }

    /// As [`client_change`](Self::client_change), once it is decided or `patience` has run out.
    pub async fn decided(
        &self,
        client: &Principal,
        mut id: ChangeId,
        patience: Duration,
    ) -> Result<Change> {
        let deadline = Instant::now() + patience;
        loop {
            let mut updates = self.store.subscribe(Topic::Change(id));
            let change = self.client_change(client, id).await?;
            if change.id != id {
                id = change.id;
            } else if change.state != State::Pending
                || timeout_at(deadline, updates.next()).await.is_err()
            {
                return Ok(change);
            }
        }
    }

    /// A client takes back its own change, unless that has begun.
    pub async fn withdraw(&self, client: &Principal, id: ChangeId) -> Result<Change> {
        let change = self.client_change(client, id).await?;
        let cancel = Step::End(Outcome::Cancelled("The client withdrew it.".into()));
        self.take_step(client.actor(), change.id, cancel).await
    }
}
