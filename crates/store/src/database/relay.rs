//! Carries signals between processes that share a store.

use std::time::Duration;

use sea_orm::{ConnectionTrait, DatabaseConnection, DatabaseTransaction, DbBackend, Statement};
use sqlx::SqlitePool;
use sqlx::postgres::PgListener;
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

use crate::columns::{from_json, to_json};
use crate::signals::Signals;
use crate::{Error, NodeId, Result, Topic};

const CHANNEL: &str = "countersign";
/// Keeps a notification under PostgreSQL's limit of 8,000 bytes.
const TOPICS_AT_ONCE: usize = 100;
const PAUSE: Duration = Duration::from_millis(250);
/// Every listener shares this lock, so that nodes on other machines can be counted.
const PRESENCE: &str = "SELECT pg_advisory_lock_shared(7421)";
const COUNT_PRESENT: &str = "SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database
    WHERE locktype = 'advisory' AND objid = 7421 AND datname = current_database()";

/// SQLite cannot tell.
pub(super) async fn has_other_nodes(db: &DatabaseTransaction) -> Result<bool> {
    if db.get_database_backend() != DbBackend::Postgres {
        return Ok(false);
    }
    let row = db.query_one_raw(Statement::from_string(DbBackend::Postgres, COUNT_PRESENT)).await?;
    Ok(row.map_or(Ok(0), |row| row.try_get_by_index::<i64>(0))? > 1)
}

pub(super) async fn announce(
    db: &DatabaseTransaction,
    node: NodeId,
    topics: &[Topic],
) -> Result<()> {
    if db.get_database_backend() != DbBackend::Postgres {
        return Ok(());
    }
    for topics in topics.chunks(TOPICS_AT_ONCE) {
        let values = [CHANNEL.into(), to_json(&(node, topics))?.into()];
        let notify = "SELECT pg_notify($1, $2)";
        db.execute_raw(Statement::from_sql_and_values(DbBackend::Postgres, notify, values)).await?;
    }
    Ok(())
}

pub(super) async fn start(
    writer: &DatabaseConnection,
    node: NodeId,
    signals: Signals,
) -> Result<AbortOnDropHandle<()>> {
    let task = if writer.get_database_backend() == DbBackend::Postgres {
        let pool = writer.get_postgres_connection_pool();
        let mut listener = PgListener::connect_with(pool).await.map_err(Error::Open)?;
        listener.listen(CHANNEL).await.map_err(Error::Open)?;
        sqlx::query(PRESENCE).execute(&mut listener).await.map_err(Error::Open)?;
        tokio::spawn(listen(listener, node, signals))
    } else {
        tokio::spawn(watch(writer.get_sqlite_connection_pool().clone(), signals))
    };
    Ok(AbortOnDropHandle::new(task))
}

async fn listen(mut listener: PgListener, node: NodeId, signals: Signals) {
    loop {
        match listener.try_recv().await {
            Ok(Some(notice)) => match from_json::<(NodeId, Vec<Topic>)>(notice.payload()) {
                Ok((sender, _)) if sender == node => {}
                Ok((_, topics)) => signals.send(&topics),
                Err(_) => signals.send_all(),
            },
            // The connection was lost, and notifications with it.
            Ok(None) => {
                let _ = sqlx::query(PRESENCE).execute(&mut listener).await;
                signals.send_all();
            }
            Err(_) => sleep(PAUSE).await,
        }
    }
}

/// SQLite has no notifications, but a connection can tell when another has written.
async fn watch(writer: SqlitePool, signals: Signals) {
    let mut seen = None;
    loop {
        sleep(PAUSE).await;
        let version: Option<i64> =
            sqlx::query_scalar("PRAGMA data_version").fetch_one(&writer).await.ok();
        if version != seen {
            seen = version;
            signals.send_all();
        }
    }
}
