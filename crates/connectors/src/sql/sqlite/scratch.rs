//! A database in memory, where each write is tried on an empty copy of its table.
//!
//! SQLite itself then applies affinity, defaults, generated columns and CHECK constraints, while
//! the real file stays read-only. The copies keep the rows as the change would leave them.

use std::collections::HashSet;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, Result};

use super::functions;
use super::rows::{Command, quoted};
use crate::sql::changes::{Row, RowChange, Table};
use crate::sql::value::Value;

pub(super) struct Scratch {
    connection: Connection,
    tables: HashSet<String>,
}

impl Scratch {
    pub(super) fn new() -> Result<Self> {
        let connection = Connection::open_in_memory()?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, false)?;
        functions::register(&connection)?;
        Ok(Self { connection, tables: HashSet::new() })
    }

    pub(super) fn insert(&mut self, table: &Table, cells: Vec<(usize, Value)>) -> Result<Row> {
        self.copy(table)?;
        Command::insert(table, cells).returning(&self.connection, table)
    }

    /// Returns nothing if the row would stay as it is.
    pub(super) fn update(
        &mut self,
        table: &Table,
        before: &Row,
        cells: Vec<(usize, Value)>,
    ) -> Result<Option<Row>> {
        self.copy(table)?;
        // The row is as it is, even if it breaks a CHECK. Fixing that may be the point.
        self.connection.pragma_update(None, "ignore_check_constraints", true)?;
        Command::of(table, &RowChange::new(None, Some(before.clone()))).run(&self.connection)?;
        self.connection.pragma_update(None, "ignore_check_constraints", false)?;
        let update = Command::update(table, table.key_of(before), cells);
        let after = update.returning(&self.connection, table)?;
        if table.stored().any(|at| after[at] != before[at]) {
            return Ok(Some(after));
        }
        Command::of(table, &RowChange::new(Some(after), None)).run(&self.connection)?;
        Ok(None)
    }

    /// Whether a `FROM ... WHERE ...` clause finds a row that was written here.
    pub(super) fn finds(&self, table: &Table, clause: &str) -> Result<bool> {
        let sql = format!("SELECT 1 {clause}");
        Ok(self.tables.contains(&table.name) && self.connection.prepare(&sql)?.exists([])?)
    }

    /// The key that SQLite is likely to choose next for `column`.
    pub(super) fn next_key(
        &mut self,
        real: &Connection,
        table: &Table,
        column: usize,
    ) -> Result<i64> {
        self.copy(table)?;
        let (column, table) = (quoted(&table.columns[column].name), quoted(&table.name));
        let sql = format!("SELECT coalesce(max({column}), 0) FROM {table}");
        let highest = |connection: &Connection| connection.query_one(&sql, [], |row| row.get(0));
        Ok(i64::max(highest(real)?, highest(&self.connection)?).saturating_add(1))
    }

    fn copy(&mut self, table: &Table) -> Result<()> {
        if self.tables.insert(table.name.clone()) {
            self.connection.execute(&table.definition, [])?;
        }
        Ok(())
    }
}
