//! The answers to `sql_query` and `sql_schema`.

use countersign_gate::Failure;
use countersign_redact::Redactor;

use super::Sqlite;
use super::authorizer::Usage;
use super::catalog::{self, Relation};
use super::session::{Access, Result, Session};
use crate::sql::page::{MAX_BYTES, Page};
use crate::sql::value::Value;
use crate::sql::{Engine, count, secrets};

/// Past this size, the overview leaves out the columns.
const MAX_OVERVIEW_BYTES: usize = 12_000;

pub(super) fn query(session: &Session, sql: &str, redactor: &Redactor) -> Result<String> {
    secrets::refuse_placeholders(sql, redactor)?;
    check_read(session, sql, redactor)?;
    let mut statement = session.connection.prepare(sql)?;
    let width = statement.column_count();
    let mut page = Page::new(statement.column_names().map(String::from).collect(), redactor);
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        if !page.push((0..width).map(|at| row.get_ref(at).map_or(Value::Null, Value::from))) {
            break;
        }
    }
    Ok(page.finish())
}

/// Compiles a query, refuses it if it could reveal a secret column, and says what it reads.
pub(super) fn check_read(session: &Session, sql: &str, redactor: &Redactor) -> Result<Usage> {
    session.refuse_mistyped_names(sql)?;
    let usage = session.inspect(sql, Access::Read)?;
    secrets::keep_hidden(sql, Sqlite::DIALECT, usage.columns_read(), redactor)?;
    Ok(usage)
}

pub(super) fn overview(session: &Session) -> Result<String> {
    let relations = catalog::relations(session)?;
    let mut text = String::new();
    for relation in &relations {
        // A broken view is listed all the same, so that it does not hide the rest.
        let columns = columns(session, &relation.name).unwrap_or_else(|_| "unreadable".into());
        text += &format!("{}({columns})\n", label(relation));
        if text.len() > MAX_OVERVIEW_BYTES {
            return Ok(names_only(&relations));
        }
    }
    Ok(format!("{text}(SQLite; {} in all)", relations.len()))
}

/// The statements that made a table or view, with its indexes and triggers.
pub(super) fn definition(session: &Session, name: &str) -> Result<String> {
    let sql = "SELECT sql || ';' FROM sqlite_schema
               WHERE tbl_name = ? COLLATE NOCASE AND sql IS NOT NULL
               ORDER BY type IN ('index', 'trigger'), type, name";
    let mut lines: Vec<String> = session.all(sql, [name], |row| row.get(0))?;
    if lines.is_empty() {
        let reason = format!("There is no table {name}. Leave out `table` to list them.");
        return Err(Failure::Rejected(reason).into());
    }
    let sql = r#"SELECT DISTINCT child.name
                 FROM sqlite_schema AS child, pragma_foreign_key_list(child.name) AS link
                 WHERE child.type = 'table' AND link."table" = ? COLLATE NOCASE ORDER BY 1"#;
    let children: Vec<String> = session.all(sql, [name], |row| row.get(0))?;
    if !children.is_empty() {
        lines.push(format!("-- Referenced by {}", children.join(", ")));
    }
    Ok(lines.join("\n"))
}

fn columns(session: &Session, table: &str) -> Result<String> {
    let sql = r#"SELECT concat_ws(' ', name, nullif(type, ''), iif(pk, 'PK', NULL),
                   (SELECT '-> ' || "table" FROM pragma_foreign_key_list(?1) WHERE "from" = name))
                 FROM pragma_table_xinfo(?1) WHERE hidden != 1 ORDER BY cid"#;
    Ok(session.all(sql, [table], |row| row.get::<_, String>(0))?.join(", "))
}

fn names_only(relations: &[Relation]) -> String {
    let mut size = 0;
    let fitting = relations.iter().map(label).take_while(|label| {
        size += label.len() + ", ".len();
        size <= MAX_BYTES
    });
    let names: Vec<_> = fitting.collect();
    let mut text = names.join(", ");
    text += &format!("\n(SQLite; {} in all. Give `table` to see its columns.)", relations.len());
    if names.len() < relations.len() {
        text += &format!(
            "\n[Cut after {}. Search for the rest with SELECT name FROM sqlite_schema WHERE ...]",
            count(names.len(), "name")
        );
    }
    text
}

fn label(Relation { name, kind }: &Relation) -> String {
    if kind == "table" { name.clone() } else { format!("{kind} {name}") }
}
