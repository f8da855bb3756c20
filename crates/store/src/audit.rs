//! The audit chain. Each record's keyed hash covers the hash before it.
//!
//! Records hold ids, names of tools and sources, and digests, so that a person's details can be
//! deleted without breaking the chain.

use countersign_gate::{UserId, WorkspaceId};
use schemars::JsonSchema;
use sea_orm::entity::prelude::*;
use sea_orm::{IntoActiveModel, QueryOrder, QuerySelect};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::columns::to_json;
use crate::keys::keyed_hash;
use crate::{Error, Result, Store, Transaction};

const VERIFIED_AT_ONCE: u64 = 5_000;

/// The way by which an action came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Door {
    Chat,
    Web,
    Api,
    /// A command that works straight on the store.
    Operator,
    /// Countersign itself: an expiry, or a worker.
    System,
}

/// Who did something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actor {
    pub workspace: Option<WorkspaceId>,
    pub user: Option<UserId>,
    pub door: Door,
}

impl Actor {
    pub const OPERATOR: Self = Self { workspace: None, user: None, door: Door::Operator };
    pub const SYSTEM: Self = Self { workspace: None, user: None, door: Door::System };
}

/// What a check of the audit chain found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AuditReport {
    /// How many records are intact, from the first.
    pub records: i64,
    /// The hash of the last intact record.
    pub head: String,
    /// What is wrong with the record after those, if anything is.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "audit")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    seq: i64,
    at: DateTimeUtc,
    workspace_id: Option<Uuid>,
    user_id: Option<Uuid>,
    door: String,
    action: String,
    detail: String,
    hash: String,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    fn hash_after(&self, previous: &str, store: &Store) -> Result<String> {
        let Self { seq, at, workspace_id, user_id, door, action, detail, hash: _ } = self;
        let at = at.timestamp_micros();
        let fields = (previous, seq, at, workspace_id, user_id, door, action, detail);
        keyed_hash(&store.keys.audit, &fields)
    }
}

mod head {
    use sea_orm::entity::prelude::*;

    #[derive(Clone, Debug, DeriveEntityModel)]
    #[sea_orm(table_name = "audit_head")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: i64,
        pub seq: i64,
        pub hash: String,
    }

    #[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
    pub enum Relation {}

    impl ActiveModelBehavior for ActiveModel {}
}

async fn read_head(query: Select<head::Entity>, db: &impl ConnectionTrait) -> Result<head::Model> {
    query.one(db).await?.ok_or_else(|| Error::Damaged("the audit chain has no head".into()))
}

impl Store {
    /// A transaction that will write to the audit chain. Only one runs at a time, on any node, so
    /// what it reads of changes, settings and people stays true until it commits.
    pub async fn begin_audited(&self) -> Result<Transaction> {
        let mut transaction = self.begin().await?;
        transaction.audit_head().await?;
        transaction.now = self.now();
        Ok(transaction)
    }

    pub async fn verify_audit(&self) -> Result<AuditReport> {
        let end = read_head(head::Entity::find(), &self.reader).await?;
        let mut report = AuditReport { records: 0, head: String::new(), fault: None };
        loop {
            let records = Entity::find()
                .filter(Column::Seq.gt(report.records))
                .order_by_asc(Column::Seq)
                .limit(VERIFIED_AT_ONCE)
                .all(&self.reader)
                .await?;
            if records.is_empty() {
                let fault = (report.records < end.seq).then_some("was removed");
                return Ok(report.ending_with(fault));
            }
            for record in records {
                if record.seq != report.records + 1 {
                    return Ok(report.ending_with(Some("was removed")));
                }
                if record.hash != record.hash_after(&report.head, self)? {
                    return Ok(report.ending_with(Some("was altered")));
                }
                (report.records, report.head) = (record.seq, record.hash);
            }
        }
    }
}

impl AuditReport {
    fn ending_with(self, fault: Option<&str>) -> Self {
        Self { fault: fault.map(|fault| format!("Record {} {fault}.", self.records + 1)), ..self }
    }
}

impl Transaction {
    pub async fn audit(&self, actor: Actor, action: &str, detail: Value) -> Result<()> {
        let head = self.audit_head().await?;
        let mut record = Model {
            seq: head.seq + 1,
            at: self.now,
            workspace_id: actor.workspace.map(|id| id.0),
            user_id: actor.user.map(|id| id.0),
            door: actor.door.to_string(),
            action: action.to_owned(),
            detail: to_json(&detail)?,
            hash: String::new(),
        };
        record.hash = record.hash_after(&head.hash, &self.store)?;
        head::Entity::update_many()
            .col_expr(head::Column::Seq, record.seq.into())
            .col_expr(head::Column::Hash, record.hash.as_str().into())
            .exec(&self.db)
            .await?;
        Entity::insert(record.into_active_model()).exec_without_returning(&self.db).await?;
        Ok(())
    }

    async fn audit_head(&self) -> Result<head::Model> {
        read_head(head::Entity::find().lock_exclusive(), &self.db).await
    }
}
