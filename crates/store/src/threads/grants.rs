//! "Allow for this conversation".

use countersign_gate::{ThreadId, UserId};
use sea_orm::IntoActiveModel;
use sea_orm::entity::prelude::*;
use sea_orm::sea_query::OnConflict;
use serde_json::json;

use crate::{Actor, Result, SourceVersion, Store, Thread, Topic, Transaction};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grant {
    pub source: String,
    pub source_version: SourceVersion,
    pub giver: UserId,
    /// How many outside sources the thread had read when it was given.
    pub outside_sources: usize,
}

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "grants")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    thread_id: Uuid,
    #[sea_orm(primary_key, auto_increment = false)]
    source_version: Uuid,
    workspace_id: Uuid,
    user_id: Uuid,
    source: String,
    outside_sources: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Store {
    pub async fn grants(&self, thread: ThreadId) -> Result<Vec<Grant>> {
        let rows = Entity::find().filter(Column::ThreadId.eq(thread.0)).all(&self.reader).await?;
        let grant = |row: Model| Grant {
            source: row.source,
            source_version: SourceVersion(row.source_version),
            giver: UserId(row.user_id),
            outside_sources: row.outside_sources as usize,
        };
        Ok(rows.into_iter().map(grant).collect())
    }
}

impl Transaction {
    pub async fn give_grant(&self, actor: Actor, thread: &Thread, grant: &Grant) -> Result<()> {
        let row = Model {
            thread_id: thread.id.0,
            source_version: grant.source_version.0,
            workspace_id: thread.workspace.0,
            user_id: grant.giver.0,
            source: grant.source.clone(),
            outside_sources: grant.outside_sources as i64,
        };
        let mut replace = OnConflict::columns([Column::ThreadId, Column::SourceVersion]);
        replace.update_columns([Column::UserId, Column::OutsideSources]);
        let insert = Entity::insert(row.into_active_model()).on_conflict(replace);
        insert.exec_without_returning(&self.db).await?;
        self.audit(actor, "grant.given", json!({ "thread": thread.id, "source": grant.source }))
            .await
    }

    pub async fn revoke_grants(&mut self, actor: Actor, thread: &Thread) -> Result<()> {
        let grants = Entity::delete_many().filter(Column::ThreadId.eq(thread.id.0));
        if grants.exec(&self.db).await?.rows_affected > 0 {
            self.signal(Topic::Workspace(thread.workspace));
            self.audit(actor, "grant.revoked", json!({ "thread": thread.id })).await?;
        }
        Ok(())
    }
}
