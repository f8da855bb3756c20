//! One call's connection, in one transaction, under limits on time and memory.
//!
//! Each call opens the file anew. No state or lock outlives it, and a replaced file is noticed.

use std::path::Path;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use countersign_gate::Failure;
use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::{Connection, ErrorCode, OpenFlags, Params};

use super::authorizer::{Authorizer, Usage};
use super::file::File;
use super::functions;

pub(super) const TIME_LIMIT: Duration = Duration::from_secs(30);
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_VALUE_BYTES: i32 = 64 << 20;
/// SQLite has only a process-wide limit. Without it, one wide query can exhaust the machine.
const MAX_HEAP_BYTES: i64 = 512 << 20;
const STEPS_BETWEEN_CHECKS: i32 = 100;

pub(super) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Failure(#[from] Failure),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

pub(super) struct Session {
    pub(super) connection: Connection,
    authorizer: Authorizer,
}

impl Session {
    /// Runs `work` on a thread of its own. Whatever it does not commit is rolled back.
    pub(super) async fn run<T: Send + 'static>(
        file: &File,
        access: Access,
        time_limit: Duration,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T, Failure> {
        let file = file.clone();
        // Dropped with this future, which interrupts the work.
        let waiting = Arc::new(());
        let caller = Arc::downgrade(&waiting);
        let task = tokio::task::spawn_blocking(move || {
            let session = Self::open(&file.locate()?, access, time_limit, caller);
            let session = session.map_err(|error| explain(&error))?;
            work(&session).map_err(|error| match (error, session.authorizer.refusal()) {
                (Error::Failure(failure), _) => failure,
                (Error::Sqlite(_), Some(reason)) => Failure::Forbidden(reason),
                (Error::Sqlite(error), None) => explain(&error),
            })
        });
        task.await.unwrap_or_else(|crash| {
            let reason = format!("The database call ended early: {crash}.");
            Err(match access {
                Access::Read => Failure::Rejected(reason),
                Access::Write => Failure::OutcomeUnknown(reason),
            })
        })
    }

    fn open(
        path: &Path,
        access: Access,
        time_limit: Duration,
        caller: Weak<()>,
    ) -> rusqlite::Result<Self> {
        let (mode, begin) = match access {
            Access::Read => (OpenFlags::SQLITE_OPEN_READ_ONLY, "PRAGMA query_only = ON; BEGIN"),
            // Foreign keys are checked at the commit, so the order of the rows does not matter.
            Access::Write => (
                OpenFlags::SQLITE_OPEN_READ_WRITE,
                "BEGIN IMMEDIATE; PRAGMA defer_foreign_keys = ON",
            ),
        };
        let flags = mode | OpenFlags::SQLITE_OPEN_NO_MUTEX | OpenFlags::SQLITE_OPEN_NOFOLLOW;
        let mut connection = Connection::open_with_flags(path, flags)?;
        let deadline = Instant::now() + time_limit;
        let should_stop = move || caller.strong_count() == 0 || Instant::now() > deadline;
        connection.progress_handler(STEPS_BETWEEN_CHECKS, Some(should_stop))?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
        connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, true)?;
        connection.pragma_update(None, "hard_heap_limit", MAX_HEAP_BYTES)?;
        functions::register(&connection)?;
        connection.execute_batch(begin)?;
        // Connects the virtual tables now: an R*Tree prepares writes even when it is only read.
        connection.query_one("SELECT count(*) FROM pragma_table_list", [], |_| Ok(()))?;
        let authorizer = Authorizer::install(&mut connection, access)?;
        Ok(Self { connection, authorizer })
    }

    /// What a statement would read and write. It is compiled, and never run.
    pub(super) fn inspect(&self, sql: &str, access: Access) -> Result<Usage> {
        Ok(self.authorizer.observe(access, || self.connection.prepare(sql).map(drop))?)
    }

    /// SQLite takes a mistyped "name" for a string, so `WHERE "stauts" != 'x'` matches every row.
    /// Old views and triggers rely on that, so it is refused only in the given text.
    pub(super) fn refuse_mistyped_names(&self, sql: &str) -> Result<()> {
        self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        let strict = self.inspect(sql, Access::Read);
        self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, true)?;
        let is_in_sql = |error: &Error| {
            let message = error.to_string();
            let name =
                message.strip_prefix("no such column: \"").and_then(|it| it.split('"').next());
            name.is_some_and(|name| sql.contains(&format!("\"{name}\"")))
        };
        strict.err().filter(is_in_sql).map_or(Ok(()), Err)
    }

    pub(super) fn all<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare(sql)?;
        Ok(statement.query_map(parameters, read)?.collect::<Result<_, _>>()?)
    }

    pub(super) fn commit(&self) -> Result<()> {
        self.connection.execute_batch("COMMIT").map_err(|error| match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::ConstraintViolation) => error.into(),
            _ => Failure::OutcomeUnknown(format!("The commit failed. {}", explain(&error))).into(),
        })
    }
}

/// The engine's own words, and the fix where they do not make it plain.
fn explain(error: &rusqlite::Error) -> Failure {
    let words = match error {
        // Its usual text repeats the whole statement.
        rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
        other => other.to_string(),
    };
    let fix = match error.sqlite_error_code() {
        Some(ErrorCode::OperationInterrupted) => {
            &format!(" The limit is {} seconds. Narrow the query.", TIME_LIMIT.as_secs())
        }
        Some(ErrorCode::DatabaseBusy) => " Another program is holding it. Try again.",
        Some(ErrorCode::TooBig) => &format!(" A value may have {} MB.", MAX_VALUE_BYTES >> 20),
        Some(ErrorCode::OutOfMemory) => " Ask for fewer or smaller values.",
        Some(ErrorCode::NotADatabase) => " Check the source's path. Encrypted files do not open.",
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => {
            " Check the permissions of the file, and of its folder, where SQLite keeps its journal."
        }
        _ => "",
    };
    let stop = if words.ends_with(['.', '?']) { "" } else { "." };
    Failure::Rejected(format!("SQLite: {words}{stop}{fix}"))
}
