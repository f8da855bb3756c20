//! Finds the rows that foreign keys would delete or update along with a statement's own.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use rusqlite::params_from_iter;

use super::catalog::{self, ForeignKey, Shape};
use super::plan::{Budget, Draft, overlap};
use super::rows::{self, matching, names, quoted};
use super::session::{Result, Session};
use crate::sql::changes::{Cause, Key, Kind, Row, RowChange, Step, Table};
use crate::sql::value::Value;

pub(super) struct Cascades<'a> {
    session: &'a Session,
    budget: &'a mut Budget,
    /// The rows that statements change, each with the number of its statement.
    direct: HashMap<(String, Key), (usize, &'a RowChange)>,
    /// What has cascaded to each row so far.
    reached: HashMap<(String, Key), Kind>,
    foreign_keys: HashMap<String, Rc<[ForeignKey]>>,
}

impl<'a> Cascades<'a> {
    /// The steps that each draft sets off, the most distant first.
    pub(super) fn of(
        session: &'a Session,
        drafts: &'a [Draft],
        budget: &'a mut Budget,
    ) -> Result<Vec<Vec<Step>>> {
        let mut direct = HashMap::new();
        for (number, Draft { step, .. }) in drafts.iter().enumerate() {
            for change in &step.rows {
                let row = change.before.as_ref().map(|before| identity(&step.table, before));
                direct.extend(row.map(|row| (row, (number, change))));
            }
        }
        let mut cascades =
            Self { session, budget, direct, reached: HashMap::new(), foreign_keys: HashMap::new() };
        let found = drafts.iter().enumerate().map(|(number, draft)| cascades.follow(number, draft));
        let mut found = found.collect::<Result<Vec<_>>>()?;
        for step in found.iter_mut().flatten().filter(|step| step.kind == Kind::Update) {
            // Where one key resets a row and another deletes it, the deletion is what counts.
            let is_deleted = |row: &Row| cascades.deletes(&identity(&step.table, row));
            step.rows.retain(|change| !change.before.as_ref().is_some_and(is_deleted));
            step.narrow(|_| false);
        }
        Ok(found)
    }

    fn follow(&mut self, statement: usize, draft: &Draft) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        let mut parents = vec![(draft.shape.clone(), draft.step.clone())];
        while let Some((shape, parent)) = parents.pop() {
            for key in self.foreign_keys(&shape)?.iter() {
                if let Some(step) = self.step(statement, &parent, key)? {
                    parents.push((key.child.clone(), step.clone()));
                    steps.push(step);
                }
            }
        }
        steps.reverse();
        Ok(steps)
    }

    /// What one foreign key does to the children of `parent`'s rows.
    fn step(&mut self, statement: usize, parent: &Step, key: &ForeignKey) -> Result<Option<Step>> {
        let action = if parent.kind == Kind::Delete { &key.on_delete } else { &key.on_update };
        let (kind, cause) = match (parent.kind, action.as_str()) {
            (Kind::Insert, _) | (_, "NO ACTION" | "RESTRICT") => return Ok(None),
            (Kind::Delete, "CASCADE") => (Kind::Delete, Cause::Cascade),
            (Kind::Update, "CASCADE") => (Kind::Update, Cause::KeyCascade),
            _ => (Kind::Update, Cause::Cascade),
        };
        let table = &key.child.table;
        let mut children = self.session.connection.prepare(&children_sql(&parent.table, key))?;
        let mut rows = Vec::new();
        for change in &parent.rows {
            let moves = key.links.iter().any(|&(_, to)| change.changes(to));
            let Some(old_parent) = change.before.as_ref().filter(|_| moves) else { continue };
            let parent_key = params_from_iter(parent.table.key_of(old_parent));
            for before in children.query_map(parent_key, rows::values)? {
                let before = before?;
                if self.is_accounted_for(statement, key, &before)? {
                    continue;
                }
                let after = match kind {
                    Kind::Update => Some(self.relinked(&before, key, action, change)?),
                    _ => None,
                };
                if after.as_ref() == Some(&before) {
                    continue;
                }
                let is_counted = self.reached.contains_key(&identity(table, &before));
                let change = RowChange::new(Some(before), after);
                rows.push(if is_counted { change } else { self.budget.spend(change)? });
            }
        }
        let reached = rows.iter().filter_map(|change| change.before.as_ref());
        self.reached.extend(reached.map(|row| (identity(table, row), kind)));
        Ok((!rows.is_empty()).then(|| Step { table: table.clone(), kind, cause, rows }))
    }

    /// Whether a child is deleted anyway, or was moved to another parent by an earlier statement.
    fn is_accounted_for(&self, statement: usize, key: &ForeignKey, child: &Row) -> Result<bool> {
        let row = identity(&key.child.table, child);
        let Some(&(number, change)) = self.direct.get(&row) else {
            return Ok(self.deletes(&row));
        };
        let was_moved = number < statement && key.links.iter().any(|&(at, _)| change.changes(at));
        if change.after.is_none() || was_moved {
            return Ok(true);
        }
        Err(overlap(&key.child.table.name).into())
    }

    fn deletes(&self, row: &(String, Key)) -> bool {
        self.reached.get(row) == Some(&Kind::Delete)
    }

    fn relinked(
        &self,
        child: &Row,
        key: &ForeignKey,
        action: &str,
        parent: &RowChange,
    ) -> Result<Row> {
        let mut after = child.clone();
        for &(from, to) in &key.links {
            after[from] = match (action, &parent.after) {
                ("CASCADE", Some(new_parent)) => new_parent[to].clone(),
                ("SET DEFAULT", _) => {
                    let sql = format!("SELECT {}", key.child.defaults[from]);
                    self.session.connection.query_one(&sql, [], |row| row.get(0))?
                }
                _ => Value::Null,
            };
        }
        Ok(after)
    }

    fn foreign_keys(&mut self, parent: &Shape) -> Result<Rc<[ForeignKey]>> {
        let keys = match self.foreign_keys.entry(parent.table.name.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                slot.insert(catalog::acting_foreign_keys(self.session, parent)?.into())
            }
        };
        Ok(Rc::clone(keys))
    }
}

/// Joins to the parent row, because a foreign key compares by the parent's collation.
fn children_sql(parent: &Table, key: &ForeignKey) -> String {
    let child = &key.child.table;
    let links = key.links.iter().map(|&(from, to)| {
        let (from, to) = (&child.columns[from].name, &parent.columns[to].name);
        format!("parent.{} = child.{}", quoted(to), quoted(from))
    });
    format!(
        "SELECT {} FROM {} AS parent JOIN {} AS child ON {} WHERE {}",
        names(&child.columns, "child."),
        quoted(&parent.name),
        quoted(&child.name),
        links.collect::<Vec<_>>().join(" AND "),
        matching(parent.key_columns(), "parent.")
    )
}

fn identity(table: &Table, row: &Row) -> (String, Key) {
    (table.name.clone(), table.key_of(row))
}
