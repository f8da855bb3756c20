//! Works out every row that statements would change, with read access only.

use std::collections::HashSet;

use countersign_gate::Failure;
use countersign_redact::Redactor;

use super::authorizer::Usage;
use super::cascade::Cascades;
use super::catalog::Shape;
use super::evaluate::Evaluator;
use super::scratch::Scratch;
use super::session::{Result, Session};
use super::triggers;
use crate::sql::changes::{Changes, RowChange, Step};
use crate::sql::count;
use crate::sql::statement::Statement;

const MAX_PLAN_BYTES: usize = 32 << 20;

/// One statement's rows, still with all their columns.
pub(super) struct Draft {
    pub(super) shape: Shape,
    pub(super) step: Step,
    /// The columns that chose the rows, or that their new values came from.
    pub(super) depends_on: Vec<String>,
}

/// Stops planning as soon as a change is too large.
pub(super) struct Budget {
    max_rows: usize,
    rows: usize,
    bytes: usize,
}

pub(super) fn plan(
    session: &Session,
    statements: &[Statement],
    max_rows: usize,
    redactor: &Redactor,
) -> Result<Changes> {
    let mut budget = Budget { max_rows, rows: 0, bytes: 0 };
    let scratch = Scratch::new()?;
    let mut evaluator = Evaluator { session, redactor, budget: &mut budget, scratch };
    let mut drafts = Vec::new();
    for statement in statements {
        drafts.push(evaluator.evaluate(statement, &drafts)?);
    }
    require_separate_rows(&drafts)?;
    let cascades = Cascades::of(session, &drafts, &mut budget)?;

    let mut steps: Vec<Step> = Vec::new();
    for (Draft { mut step, depends_on, .. }, cascades) in drafts.into_iter().zip(cascades) {
        step.narrow(|column| depends_on.contains(&column.name));
        for step in cascades.into_iter().chain([step]).filter(|step| !step.rows.is_empty()) {
            append(&mut steps, step);
        }
    }
    if steps.is_empty() {
        let reason = "No row would change: none matches, or the values are already as given.";
        return Err(Failure::Rejected(reason.into()).into());
    }
    let mut changes = Changes { steps, triggers: Vec::new(), undo_triggers: Vec::new(), max_rows };
    changes.triggers = triggers::reach(session, &changes)?.triggers;
    changes.undo_triggers = triggers::reach(session, &changes.reversed())?.triggers;
    Ok(changes)
}

pub(super) fn overlap(table: &str) -> Failure {
    Failure::Rejected(format!(
        "The statements overlap in {table}: one touches or depends on rows that another changes. \
         Combine them, or propose them one after the other."
    ))
}

fn require_separate_rows(drafts: &[Draft]) -> Result<(), Failure> {
    let mut taken = HashSet::new();
    for Step { table, rows, .. } in drafts.iter().map(|draft| &draft.step) {
        let keys: HashSet<_> = rows.iter().flat_map(|row| row.keys(table)).collect();
        if !keys.into_iter().all(|key| taken.insert((&table.name, key))) {
            return Err(overlap(&table.name));
        }
    }
    Ok(())
}

/// Neighbouring steps of one shape become one table on the card.
fn append(steps: &mut Vec<Step>, step: Step) {
    match steps.last_mut() {
        Some(last)
            if (&last.table, last.kind, last.cause) == (&step.table, step.kind, step.cause) =>
        {
            last.rows.extend(step.rows);
        }
        _ => steps.push(step),
    }
}

impl Draft {
    /// Whether a query that reads this much could see what the statement changes.
    pub(super) fn affects(&self, usage: &Usage) -> bool {
        let Step { table, rows, .. } = &self.step;
        let mut reads =
            usage.reads.iter().filter(|(name, _)| name.eq_ignore_ascii_case(&table.name));
        reads.any(|(_, column)| match table.position(column) {
            Ok(at) => rows.iter().any(|row| row.changes(at)),
            Err(_) => rows.iter().any(|row| row.before.is_none() || row.after.is_none()),
        })
    }
}

impl Budget {
    pub(super) fn spend(&mut self, change: RowChange) -> Result<RowChange, Failure> {
        self.rows += 1;
        self.bytes += change.size();
        if self.rows > self.max_rows {
            return Err(Failure::Rejected(format!(
                "More than {} would change, counting those that foreign keys cascade to. Check \
                 with sql_query, then narrow the statements or raise max_rows.",
                count(self.max_rows, "row")
            )));
        }
        if self.bytes > MAX_PLAN_BYTES {
            return Err(Failure::Rejected(format!(
                "The rows hold more than {} MB. Change fewer at a time.",
                MAX_PLAN_BYTES >> 20
            )));
        }
        Ok(change)
    }
}
