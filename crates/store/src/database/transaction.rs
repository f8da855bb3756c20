use sea_orm::{
    DatabaseConnection, DatabaseTransaction, SqliteTransactionMode, TransactionOptions,
    TransactionTrait,
};

use super::relay;
use crate::{Error, Result, Store, Time, Topic};

/// Writes that are on disk together once [`commit`](Self::commit) returns, or not at all.
///
/// On PostgreSQL, rows are locked in one order, so that transactions cannot deadlock: the audit
/// chain, then changes, then a thread, then its job.
pub struct Transaction {
    pub(crate) db: DatabaseTransaction,
    pub(crate) store: Store,
    pub(crate) now: Time,
    topics: Vec<Topic>,
}

impl Store {
    pub async fn begin(&self) -> Result<Transaction> {
        let db = begin(&self.writer).await?;
        Ok(Transaction { db, store: self.clone(), now: self.now(), topics: Vec::new() })
    }
}

pub(super) async fn begin(writer: &DatabaseConnection) -> Result<DatabaseTransaction> {
    let options = TransactionOptions {
        sqlite_transaction_mode: Some(SqliteTransactionMode::Immediate),
        ..TransactionOptions::default()
    };
    Ok(writer.begin_with_options(options).await?)
}

impl Transaction {
    pub async fn commit(self) -> Result<()> {
        // A task of its own, so that a caller who goes away cannot part a commit from its signals.
        let committing = tokio::spawn(async move {
            relay::announce(&self.db, self.store.node, &self.topics).await?;
            self.db.commit().await?;
            self.store.signals.send(&self.topics);
            Ok(())
        });
        committing
            .await
            .map_err(|error| Error::Database(sea_orm::DbErr::Custom(error.to_string())))?
    }

    pub(crate) fn signal(&mut self, topic: Topic) {
        if !self.topics.contains(&topic) {
            self.topics.push(topic);
        }
    }
}
