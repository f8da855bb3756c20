use sea_orm::{ConnectionTrait, DatabaseTransaction, DbBackend, Statement};

use crate::{Error, Result};

/// A store's format is the number of these that have run on it.
const MIGRATIONS: &[&str] = &[include_str!("../../migrations/001_initial.sql")];

pub(super) async fn run(db: &DatabaseTransaction) -> Result<()> {
    let backend = db.get_database_backend();
    if backend == DbBackend::Postgres {
        // Nodes that start together take turns. On SQLite, the transaction itself sees to that.
        db.execute_unprepared("SELECT pg_advisory_xact_lock(7420)").await?;
    }
    db.execute_unprepared("CREATE TABLE IF NOT EXISTS migrations (format bigint PRIMARY KEY)")
        .await?;
    let count = Statement::from_string(backend, "SELECT count(*) FROM migrations");
    let found: i64 = db.query_one_raw(count).await?.map_or(Ok(0), |row| row.try_get_by_index(0))?;
    let known = MIGRATIONS.len() as i64;
    if found > known {
        return Err(Error::TooNew { found, known });
    }
    for (format, migration) in (1..).zip(MIGRATIONS).skip(found as usize) {
        db.execute_unprepared(migration).await?;
        db.execute_unprepared(&format!("INSERT INTO migrations VALUES ({format})")).await?;
    }
    Ok(())
}
