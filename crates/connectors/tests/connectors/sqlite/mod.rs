mod cascades;
mod changes;
mod files;
mod queries;
mod secrets;
mod triggers;
mod undo;

use std::path::PathBuf;

use countersign_connectors::Sqlite;
use countersign_gate::{Diff, Failure, Outcome, Proposal, Receipt, Row};
use countersign_testkit::source::TestSource;
use rusqlite::Connection;
use rusqlite::types::ValueRef;
use serde_json::json;
use tempfile::TempDir;

const SHOP: &str = "
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT UNIQUE);
    CREATE TABLE orders (
        id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, address TEXT,
        status TEXT DEFAULT 'open', qty INTEGER CHECK (qty > 0));
    INSERT INTO customers VALUES (1, 'Ada', 'ada@example.com'), (2, 'Bo', NULL);
    INSERT INTO orders VALUES (1041, 1, '1 Elm St', 'open', 2), (1042, 2, '9 Oak St', 'open', 1),
                              (1043, 2, '9 Oak St', 'sent', 5);";

/// A real file, as a source and as its own application sees it.
struct Database {
    folder: TempDir,
    path: PathBuf,
    source: TestSource,
}

impl Database {
    async fn with(sql: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("shop.db");
        Connection::open(&path).unwrap().execute_batch(&format!("BEGIN; {sql}; COMMIT")).unwrap();
        let source = TestSource::open::<Sqlite>(json!({ "path": path }), &[]).await.unwrap();
        Self { folder, path, source }
    }

    fn connect(&self) -> Connection {
        Connection::open(&self.path).unwrap()
    }

    fn execute(&self, sql: &str) {
        self.connect().execute_batch(sql).unwrap();
    }

    /// Each row of a query, with its values joined by commas.
    fn select(&self, sql: &str) -> Vec<String> {
        self.rows(sql, |value| match value {
            ValueRef::Text(text) => String::from_utf8_lossy(text).into_owned(),
            ValueRef::Integer(number) => number.to_string(),
            other => format!("{other:?}"),
        })
    }

    /// Every value in the database, with its type.
    fn contents(&self) -> Vec<String> {
        let tables = self.select("SELECT name FROM sqlite_schema WHERE type = 'table'");
        let rows = tables.iter().flat_map(|table| {
            let sql = format!("SELECT * FROM \"{}\"", table.replace('"', "\"\""));
            self.rows(&sql, |value| format!("{table}: {value:?}"))
        });
        let mut rows: Vec<_> = rows.collect();
        rows.sort();
        rows
    }

    fn rows(&self, sql: &str, show: impl Fn(ValueRef<'_>) -> String) -> Vec<String> {
        let connection = self.connect();
        let mut statement = connection.prepare(sql).unwrap();
        let width = statement.column_count();
        let rows = statement.query_map([], |row| {
            Ok((0..width).map(|at| show(row.get_ref_unwrap(at))).collect::<Vec<_>>().join(","))
        });
        rows.unwrap().map(Result::unwrap).collect()
    }

    async fn query(&self, sql: &str) -> Result<String, Failure> {
        self.source.read("sql_query", json!({ "sql": sql })).await
    }

    async fn try_plan(&self, statements: &[&str], max_rows: usize) -> Result<Proposal, Failure> {
        let arguments = json!({ "statements": statements, "max_rows": max_rows });
        self.source.plan("sql_change", arguments).await
    }

    async fn plan(&self, statements: &[&str], max_rows: usize) -> Proposal {
        self.try_plan(statements, max_rows).await.unwrap()
    }

    async fn refusal(&self, statements: &[&str], max_rows: usize) -> Failure {
        let planned = self.try_plan(statements, max_rows).await;
        planned.map(|proposal| proposal.description).expect_err(&statements.join("; "))
    }

    async fn apply(&self, proposal: &Proposal) -> Receipt {
        match self.source.apply(proposal).await {
            Outcome::Applied(receipt) => receipt,
            other => panic!("not applied: {other:?}"),
        }
    }

    /// The outcome of a change that must leave the database as it is.
    async fn apply_in_vain(&self, proposal: &Proposal) -> Outcome {
        let before = self.contents();
        let outcome = self.source.apply(proposal).await;
        assert_eq!(self.contents(), before);
        outcome
    }

    /// Checks that a change does what its statements do, that its undo puts everything back, and
    /// that undoing the undo does it again.
    async fn round_trip(&self, statements: &[&str], max_rows: usize) -> Proposal {
        let before = self.contents();
        let twin = Self::with("").await;
        std::fs::copy(&self.path, &twin.path).unwrap();
        twin.execute(&statements.join("\n;"));
        let after = twin.contents();

        let proposal = self.plan(statements, max_rows).await;
        assert_eq!(self.contents(), before);
        let mut next = proposal.clone();
        for expected in [&after, &before, &after] {
            assert_eq!(self.source.0.look(&next).await, Ok(None));
            let receipt = self.apply(&next).await;
            assert_eq!((&self.contents(), &receipt.differs), (expected, &None));
            assert_eq!(self.source.0.look(&next).await, Ok(Some(receipt.clone())));
            next = self.source.undo(&next, &receipt).unwrap();
        }
        proposal
    }
}

/// A preview. Values are separated by commas, and an empty side is a row that does not exist.
fn diff(title: &str, columns: &str, key: &str, rows: &[(&str, &str)]) -> Diff {
    let names = |text: &str| text.split(',').map(String::from).collect();
    let side = |text: &str| {
        let cells = text.split(',').map(|cell| (cell != "NULL").then(|| cell.to_owned()));
        (!text.is_empty()).then(|| cells.collect())
    };
    let rows = rows.iter().map(|(before, after)| Row { before: side(before), after: side(after) });
    Diff::Rows {
        title: title.into(),
        columns: names(columns),
        key: names(key),
        rows: rows.collect(),
    }
}

fn rejected(reason: &str) -> Failure {
    Failure::Rejected(reason.into())
}

fn stale(what: &str) -> Outcome {
    Outcome::Stale(format!("{what} since this was planned. Nothing was written."))
}
