//! What OAuth adds to a token: a single-use secret that buys new ones. The first is the
//! authorization code, and each later one is a refresh token. The token keeps its id throughout,
//! and so its changes and grants.

use countersign_gate::TokenId;
use countersign_redact::Secret;
use sea_orm::entity::prelude::*;
use sea_orm::{ExprTrait, IntoActiveModel};
use serde::{Deserialize, Serialize};

use crate::columns::{from_json, to_json};
use crate::people::secrets;
use crate::{Result, Store, Time, Transaction};

#[derive(Clone, Debug)]
pub struct Authorization {
    pub token: TokenId,
    pub client_id: String,
    /// Set until the code has been used.
    pub code: Option<CodeTerms>,
    /// When the secret by which this was found was used, if it has been.
    pub spent_at: Option<Time>,
}

/// What must come with an authorization code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CodeTerms {
    pub challenge: String,
    pub redirect_uri: String,
}

pub struct Issued {
    pub access: Secret,
    pub refresh: Secret,
}

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "authorizations")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    token_id: Uuid,
    client_id: String,
    code_terms: Option<String>,
    hash: String,
    spent_hash: Option<String>,
    renewed_at: DateTimeUtc,
    access_expires_at: DateTimeUtc,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Store {
    /// By its current secret, or by the one before.
    pub async fn authorization(&self, secret: &str) -> Result<Option<Authorization>> {
        let hash = secrets::hash(secret);
        let either = Column::Hash.eq(hash.as_str()).or(Column::SpentHash.eq(hash.as_str()));
        let Some(row) = Entity::find().filter(either).one(&self.reader).await? else {
            return Ok(None);
        };
        Ok(Some(Authorization {
            token: TokenId(row.token_id),
            client_id: row.client_id,
            code: row.code_terms.as_deref().map(from_json).transpose()?,
            spent_at: (row.hash != hash).then_some(row.renewed_at),
        }))
    }
}

impl Transaction {
    /// Gives the code. The token opens nothing until that has been used.
    pub async fn authorize(
        &self,
        token: TokenId,
        client_id: &str,
        terms: &CodeTerms,
    ) -> Result<Secret> {
        let code = secrets::generate()?;
        let row = Model {
            token_id: token.0,
            client_id: client_id.to_owned(),
            code_terms: Some(to_json(terms)?),
            hash: secrets::hash(code.expose()),
            spent_hash: None,
            renewed_at: self.now,
            access_expires_at: self.now,
        };
        Entity::insert(row.into_active_model()).exec_without_returning(&self.db).await?;
        Ok(code)
    }

    /// Replaces both of a token's secrets.
    pub async fn renew(
        &self,
        token: TokenId,
        access_expires_at: Time,
        expires_at: Time,
    ) -> Result<Issued> {
        let refresh = secrets::generate()?;
        Entity::update_many()
            .col_expr(Column::SpentHash, Expr::col(Column::Hash))
            .col_expr(Column::Hash, secrets::hash(refresh.expose()).into())
            .col_expr(Column::CodeTerms, None::<String>.into())
            .col_expr(Column::RenewedAt, self.now.into())
            .col_expr(Column::AccessExpiresAt, access_expires_at.into())
            .filter(Column::TokenId.eq(token.0))
            .exec(&self.db)
            .await?;
        Ok(Issued { access: self.reissue_token(token, expires_at).await?, refresh })
    }
}
