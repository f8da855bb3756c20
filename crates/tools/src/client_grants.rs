//! "Allow this client for an hour".

use chrono::TimeDelta;
use countersign_gate::{Facts, Grant, Role, TokenId, WorkspaceId};
use countersign_store::{Change, ClientCall, ClientGrant, Principal, Transaction};
use uuid::Uuid;

use crate::{Connected, Error, Result, Tools};

const LIFETIME: TimeDelta = TimeDelta::hours(1);

impl Tools {
    pub(crate) async fn add_client_facts(
        &self,
        facts: &mut Facts,
        workspace: WorkspaceId,
        token: TokenId,
        connected: &Connected,
    ) -> Result<()> {
        self.client_token(token).await?;
        let covers = |grant: &ClientGrant| {
            grant.token == token && grant.source_version == connected.source.version
        };
        if let Some(grant) = self.store.client_grants(workspace).await?.into_iter().find(covers) {
            let giver = self.store.member(workspace, grant.giver).await?;
            facts.grant = giver.map(|giver| Grant { giver, outside_sources: 0 });
        }
        Ok(())
    }

    pub(crate) async fn allow_client(
        &self,
        transaction: &mut Transaction,
        giver: &Principal,
        change: &Change,
        client: &ClientCall,
    ) -> Result<()> {
        let draft = &change.draft;
        let grant = ClientGrant {
            id: Uuid::now_v7(),
            workspace: draft.workspace,
            token: client.token,
            client: client.name.clone(),
            holder: draft.asker,
            source: draft.source.clone(),
            source_version: draft.source_version,
            giver: giver.user,
            expires_at: self.store.now() + LIFETIME,
        };
        Ok(transaction.give_client_grant(giver.actor(), &grant).await?)
    }

    /// Those that a person gave or holds. An admin has all of them.
    pub async fn client_grants(&self, person: &Principal) -> Result<Vec<ClientGrant>> {
        let mut grants = self.store.client_grants(person.workspace).await?;
        grants.retain(|grant| {
            person.role >= Role::Admin || [grant.giver, grant.holder].contains(&person.user)
        });
        Ok(grants)
    }

    pub async fn revoke_client_grant(&self, person: &Principal, id: Uuid) -> Result<()> {
        let mut transaction = self.store.begin_audited().await?;
        let grant = self.client_grants(person).await?.into_iter().find(|grant| grant.id == id);
        let grant = grant.ok_or_else(|| {
            Error::NotFound(format!("There is no grant {id}. It may have run out."))
        })?;
        transaction.revoke_client_grant(person.actor(), &grant).await?;
        transaction.commit().await?;
        self.recheck(person.actor(), person.workspace, None).await
    }
}
