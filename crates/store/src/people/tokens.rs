//! Bearer secrets: API tokens, browser sessions and sign-in links. Only their hashes are kept.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use chrono::TimeDelta;
use countersign_gate::{Member, Mode, Role, TokenId, UserId, WorkspaceId};
use countersign_redact::Secret;
use sea_orm::IntoActiveModel;
use sea_orm::entity::prelude::*;
use serde_json::json;

use crate::keys::random;
use crate::{Actor, Door, Result, Store, Transaction};

/// Where a token is accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Scope {
    Api,
    Mcp,
    /// A browser's cookie.
    Session,
    /// Good for one sign-in, and nothing else.
    Link,
}

#[derive(Clone, Copy, Debug)]
pub struct NewToken {
    pub workspace: WorkspaceId,
    pub user: UserId,
    pub scope: Scope,
    pub mode: Mode,
    pub lifetime: Option<TimeDelta>,
}

/// Whoever presented a valid token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Principal {
    pub token: TokenId,
    pub scope: Scope,
    /// Caps whatever is done with the token.
    pub mode: Mode,
    pub workspace: WorkspaceId,
    pub user: UserId,
    pub role: Role,
}

impl Principal {
    pub fn member(&self) -> Member {
        Member { id: self.user, role: self.role }
    }

    pub fn actor(&self) -> Actor {
        let door = match self.scope {
            Scope::Api | Scope::Mcp => Door::Api,
            Scope::Session | Scope::Link => Door::Web,
        };
        Actor { workspace: Some(self.workspace), user: Some(self.user), door }
    }
}

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "tokens")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    id: Uuid,
    workspace_id: Uuid,
    user_id: Uuid,
    hash: String,
    scope: String,
    mode: String,
    created_at: DateTimeUtc,
    expires_at: Option<DateTimeUtc>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

fn hash(token: &str) -> String {
    blake3::hash(token.as_bytes()).to_string()
}

impl Store {
    pub async fn authenticate(&self, token: &str) -> Result<Option<Principal>> {
        let row = Entity::find().filter(Column::Hash.eq(hash(token))).one(&self.reader).await?;
        let Some(row) = row.filter(|row| row.expires_at.is_none_or(|end| self.now() < end)) else {
            return Ok(None);
        };
        let (workspace, user) = (WorkspaceId(row.workspace_id), UserId(row.user_id));
        let Some(Member { role, .. }) = self.member(workspace, user).await? else {
            return Ok(None);
        };
        let (scope, mode) = (row.scope.parse()?, row.mode.parse()?);
        Ok(Some(Principal { token: TokenId(row.id), scope, mode, workspace, user, role }))
    }
}

impl Transaction {
    pub async fn create_token(&self, actor: Actor, new: NewToken) -> Result<Secret> {
        Entity::delete_many().filter(Column::ExpiresAt.lt(self.now)).exec(&self.db).await?;
        let token = format!("csgn_{}", URL_SAFE_NO_PAD.encode(random::<32>()?));
        let row = Model {
            id: TokenId::generate().0,
            workspace_id: new.workspace.0,
            user_id: new.user.0,
            hash: hash(&token),
            scope: new.scope.to_string(),
            mode: new.mode.to_string(),
            created_at: self.now,
            expires_at: new.lifetime.map(|lifetime| self.now + lifetime),
        };
        let detail =
            json!({ "token": row.id, "user": new.user, "scope": row.scope, "mode": new.mode });
        self.audit(Actor { workspace: Some(new.workspace), ..actor }, "token.created", detail)
            .await?;
        Entity::insert(row.into_active_model()).exec_without_returning(&self.db).await?;
        Ok(Secret::new(token))
    }

    /// True for one caller only, which is what makes a link single-use.
    pub async fn revoke_token(&self, actor: Actor, id: TokenId) -> Result<bool> {
        let revoked = Entity::delete_by_id(id.0).exec(&self.db).await?.rows_affected == 1;
        if revoked {
            self.audit(actor, "token.revoked", json!({ "token": id })).await?;
        }
        Ok(revoked)
    }
}
