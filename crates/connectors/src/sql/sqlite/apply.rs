//! Writes a plan's values by key, and reads them back. The statements themselves never run, so a
//! row that has begun to match since the plan is left alone.

use std::collections::HashSet;

use countersign_gate::{Failure, Receipt};
use rusqlite::params_from_iter;

use super::rows::{self, Command, matching, names, quoted};
use super::session::{Result, Session};
use super::tally::Tally;
use super::{catalog, triggers};
use crate::sql::changes::{Cause, Changes, Column, Row, RowChange, Step, Table, Trigger};
use crate::sql::value::Value;

pub(super) fn apply(session: &Session, changes: &Changes) -> Result<Receipt> {
    require_same_tables(session, changes)?;
    require_same_rows(session, changes)?;
    let reach = triggers::reach(session, changes)?;
    require_disclosed(&reach.triggers, changes)?;

    let tally = Tally::start(session, changes, &reach.tables)?;
    let mut written = changes.clone();
    for Step { table, cause, rows, .. } in &mut written.steps {
        if *cause == Cause::Statement {
            rows.iter_mut().try_for_each(|change| write(session, table, change))?;
        }
    }
    tally.check(changes)?;
    let receipt = changes.receipt(&read_after(session, &written)?);
    session.commit()?;
    Ok(receipt)
}

pub(super) fn look(session: &Session, changes: &Changes) -> Result<Option<Receipt>> {
    let mut written = changes.clone();
    let mut claimed = HashSet::new();
    for Step { table, rows, .. } in &mut written.steps {
        for change in rows.iter_mut().filter(|change| change.has_automatic_key) {
            let mut keys = keys_of_rows_like(session, table, change)?.into_iter();
            let Some(key) = keys.find(|key| claimed.insert((table.name.clone(), *key))) else {
                return Ok(None);
            };
            settle_key(table, change, key);
        }
    }
    let found = read_after(session, &written)?;
    let is_there = |((step, change), found): ((&Step, &RowChange), &Option<Row>)| {
        let changed = step.table.stored().filter(|&at| change.changes(at));
        agree(&change.after, found, changed)
    };
    let is_applied = written.rows().zip(&found).all(is_there);
    Ok(is_applied.then(|| changes.receipt(&found)))
}

fn require_same_tables(session: &Session, changes: &Changes) -> Result<()> {
    for Step { table, .. } in &changes.steps {
        let now = catalog::shape(session, &table.name)?;
        if now.is_none_or(|now| now.table.definition != table.definition) {
            return Err(stale(&format!("The table {} was altered", table.name)).into());
        }
    }
    Ok(())
}

fn require_same_rows(session: &Session, changes: &Changes) -> Result<()> {
    let found = read_after(session, &changes.reversed())?;
    for ((Step { table, .. }, change), found) in changes.rows().zip(found.iter().rev()) {
        if !change.has_automatic_key && !agree(&change.before, found, table.stored()) {
            let what = match (&change.before, found) {
                (None, _) => "was added under the same key",
                (_, None) => "was deleted",
                _ => "was changed",
            };
            return Err(stale(&format!("A row of {} {what}", table.name)).into());
        }
    }
    Ok(())
}

fn require_disclosed(triggers: &[Trigger], changes: &Changes) -> Result<(), Failure> {
    let is_disclosed = |trigger: &Trigger| {
        changes.triggers.iter().any(|shown| shown.definition == trigger.definition)
    };
    match triggers.iter().find(|trigger| !is_disclosed(trigger)) {
        Some(new) => Err(stale(&format!("The trigger {} was added or altered", new.name))),
        None => Ok(()),
    }
}

fn write(session: &Session, table: &Table, change: &mut RowChange) -> Result<()> {
    let connection = &session.connection;
    if Command::of(table, change).run(connection)? == 0 {
        let cascade_came_first = match (&change.before, &change.after) {
            (Some(row), None) => rows::fetch(connection, table, &table.key_of(row))?.is_none(),
            _ => false,
        };
        if !cascade_came_first {
            let reason = format!("A trigger skipped a row of {}. Nothing was written.", table.name);
            return Err(Failure::Rejected(reason).into());
        }
    }
    if change.has_automatic_key {
        settle_key(table, change, connection.last_insert_rowid());
    }
    Ok(())
}

fn settle_key(table: &Table, change: &mut RowChange, key: i64) {
    change.has_automatic_key = false;
    let cells = table.columns.iter().zip(change.after.iter_mut().flatten());
    cells.filter(|(column, _)| column.is_key).for_each(|(_, cell)| *cell = Value::Integer(key));
}

/// For each row, what the database holds where the change leaves that row.
fn read_after(session: &Session, changes: &Changes) -> Result<Vec<Option<Row>>> {
    let kept = changes.keys_after();
    let read = |(Step { table, .. }, change): (&Step, &RowChange)| {
        let Some(key) = change.keys(table).last() else { return Ok(None) };
        // A new row can be given the key of a deleted one.
        if change.after.is_none() && kept.contains(&(table.name.clone(), key.clone())) {
            return Ok(None);
        }
        Ok(rows::fetch(&session.connection, table, &key)?)
    };
    changes.rows().map(read).collect()
}

/// The keys of rows that hold an insert's values, and are too new to have been there at the plan.
fn keys_of_rows_like(session: &Session, table: &Table, change: &RowChange) -> Result<Vec<i64>> {
    let cells = table.columns.iter().zip(change.after.iter().flatten());
    let (key, others): (Vec<(&Column, &Value)>, Vec<_>) =
        cells.filter(|(column, _)| !column.is_generated).partition(|(column, _)| column.is_key);
    let key_name = names(table.key_columns(), "");
    let mut sql = format!("SELECT {key_name} FROM {} WHERE {key_name} >= ?", quoted(&table.name));
    if !others.is_empty() {
        sql += &format!(" AND {}", matching(others.iter().map(|(column, _)| *column), ""));
    }
    let values = key.iter().chain(&others).map(|(_, value)| value);
    session.all(&sql, params_from_iter(values), |row| row.get(0))
}

fn agree(
    planned: &Option<Row>,
    found: &Option<Row>,
    mut columns: impl Iterator<Item = usize>,
) -> bool {
    match (planned, found) {
        (Some(planned), Some(found)) => columns.all(|at| planned[at] == found[at]),
        _ => planned.is_none() && found.is_none(),
    }
}

fn stale(what: &str) -> Failure {
    Failure::Stale(format!("{what} since this was planned. Nothing was written."))
}
