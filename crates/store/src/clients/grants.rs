//! "Allow this client for an hour".

use countersign_gate::{TokenId, UserId, WorkspaceId};
use sea_orm::entity::prelude::*;
use sea_orm::sea_query::OnConflict;
use sea_orm::{IntoActiveModel, QueryOrder};
use serde_json::{Value, json};

use crate::{Actor, Result, SourceVersion, Store, Time, Topic, Transaction};

/// Advance consent to one client's changes to one source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClientGrant {
    pub id: Uuid,
    pub workspace: WorkspaceId,
    pub token: TokenId,
    /// The token's name.
    pub client: String,
    /// Whose token it is.
    pub holder: UserId,
    pub source: String,
    pub source_version: SourceVersion,
    pub giver: UserId,
    pub expires_at: Time,
}

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "client_grants")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    id: Uuid,
    workspace_id: Uuid,
    token_id: Uuid,
    client: String,
    holder_id: Uuid,
    source: String,
    source_version: Uuid,
    user_id: Uuid,
    expires_at: DateTimeUtc,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl From<Model> for ClientGrant {
    fn from(row: Model) -> Self {
        Self {
            id: row.id,
            workspace: WorkspaceId(row.workspace_id),
            token: TokenId(row.token_id),
            client: row.client,
            holder: UserId(row.holder_id),
            source: row.source,
            source_version: SourceVersion(row.source_version),
            giver: UserId(row.user_id),
            expires_at: row.expires_at,
        }
    }
}

impl ClientGrant {
    fn audit_detail(&self) -> Value {
        json!({ "token": self.token, "source": self.source })
    }
}

impl Store {
    /// Those that still hold, the newest first.
    pub async fn client_grants(&self, workspace: WorkspaceId) -> Result<Vec<ClientGrant>> {
        let query = Entity::find()
            .filter(Column::WorkspaceId.eq(workspace.0))
            .filter(Column::ExpiresAt.gt(self.now()))
            .order_by_desc(Column::ExpiresAt);
        Ok(query.all(&self.reader).await?.into_iter().map(ClientGrant::from).collect())
    }
}

impl Transaction {
    pub async fn give_client_grant(&self, actor: Actor, grant: &ClientGrant) -> Result<()> {
        let row = Model {
            id: grant.id,
            workspace_id: grant.workspace.0,
            token_id: grant.token.0,
            client: grant.client.clone(),
            holder_id: grant.holder.0,
            source: grant.source.clone(),
            source_version: grant.source_version.0,
            user_id: grant.giver.0,
            expires_at: grant.expires_at,
        };
        let mut replace = OnConflict::columns([Column::TokenId, Column::SourceVersion]);
        replace.update_columns([Column::UserId, Column::ExpiresAt]);
        let insert = Entity::insert(row.into_active_model()).on_conflict(replace);
        insert.exec_without_returning(&self.db).await?;
        self.audit(actor, "grant.given", grant.audit_detail()).await
    }

    pub async fn revoke_client_grant(&mut self, actor: Actor, grant: &ClientGrant) -> Result<()> {
        Entity::delete_by_id(grant.id).exec(&self.db).await?;
        self.signal(Topic::Workspace(grant.workspace));
        self.audit(actor, "grant.revoked", grant.audit_detail()).await
    }
}
