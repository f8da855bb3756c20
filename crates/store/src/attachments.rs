use countersign_gate::{AttachmentId, ThreadId, UserId};
use schemars::JsonSchema;
use sea_orm::entity::prelude::*;
use sea_orm::{ExprTrait, IntoActiveModel, QuerySelect};
use serde::{Deserialize, Serialize};

use crate::columns::label;
use crate::{Principal, Result, Store, Transaction};

/// A file that a person has uploaded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Attachment {
    pub id: AttachmentId,
    pub name: String,
    pub media_type: String,
    pub size: i64,
}

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "attachments")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    id: Uuid,
    workspace_id: Uuid,
    user_id: Uuid,
    thread_id: Option<Uuid>,
    name: String,
    media_type: String,
    size: i64,
    created_at: DateTimeUtc,
    sealed: Vec<u8>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

fn place(id: AttachmentId) -> String {
    format!("attachment {id}")
}

fn owned_by(owner: UserId, id: AttachmentId) -> Select<Entity> {
    Entity::find_by_id(id.0).filter(Column::UserId.eq(owner.0)).select_only()
}

impl Store {
    pub async fn attachment(&self, owner: UserId, id: AttachmentId) -> Result<Option<Attachment>> {
        let query = owned_by(owner, id).columns([Column::Name, Column::MediaType, Column::Size]);
        let row = query.into_tuple().one(&self.reader).await?;
        Ok(row.map(|(name, media_type, size)| Attachment { id, name, media_type, size }))
    }

    pub async fn attachment_bytes(
        &self,
        owner: UserId,
        id: AttachmentId,
    ) -> Result<Option<Vec<u8>>> {
        let query = owned_by(owner, id).column(Column::Sealed).into_tuple::<Vec<u8>>();
        let sealed = query.one(&self.reader).await?;
        sealed.map(|sealed| self.keys.cipher.open_bytes(&place(id), &sealed)).transpose()
    }
}

impl Transaction {
    pub async fn add_attachment(
        &self,
        owner: &Principal,
        name: &str,
        media_type: &str,
        bytes: &[u8],
    ) -> Result<Attachment> {
        let attachment = Attachment {
            id: AttachmentId::generate(),
            name: label(name),
            media_type: media_type.to_owned(),
            size: bytes.len() as i64,
        };
        let row = Model {
            id: attachment.id.0,
            workspace_id: owner.workspace.0,
            user_id: owner.user.0,
            thread_id: None,
            name: attachment.name.clone(),
            media_type: attachment.media_type.clone(),
            size: attachment.size,
            created_at: self.now,
            sealed: self.store.keys.cipher.seal_bytes(&place(attachment.id), bytes)?,
        };
        Entity::insert(row.into_active_model()).exec_without_returning(&self.db).await?;
        Ok(attachment)
    }

    /// Makes an attachment part of a thread, with which it is deleted. False if it is another's.
    pub async fn attach(&self, id: AttachmentId, thread: ThreadId) -> Result<bool> {
        let updated = Entity::update_many()
            .col_expr(Column::ThreadId, thread.0.into())
            .filter(Column::Id.eq(id.0))
            .filter(Column::ThreadId.is_null().or(Column::ThreadId.eq(thread.0)))
            .exec(&self.db)
            .await?;
        Ok(updated.rows_affected == 1)
    }
}
