//! Each record is checked against the stored hash of the one before, so a fault hides no later one.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use sea_orm::entity::prelude::*;
use sea_orm::{FromQueryResult, QueryOrder, QueryResult, QuerySelect, QueryTrait};
use serde::{Deserialize, Serialize};

use super::table::{Column, Entity, Model, head};
use crate::keys::Keys;
use crate::{Result, Store};

const READ_AT_ONCE: u64 = 5_000;
const LISTED_FAULTS: usize = 20;

/// A record's number and hash, as `NUMBER:HASH`. It vouches for every record up to that one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
#[schemars(inline)]
pub struct AuditHead {
    seq: i64,
    hash: String,
}

impl fmt::Display for AuditHead {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.seq, self.hash)
    }
}

impl FromStr for AuditHead {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(seq, hash): (&str, &str)| {
            let hash = blake3::Hash::from_hex(hash).ok()?.to_string();
            Some(Self { seq: seq.parse().ok().filter(|seq| *seq > 0)?, hash })
        };
        let head = text.trim().split_once(':').and_then(parse);
        head.ok_or("give the whole head as it was shown: a number, a colon and 64 characters")
    }
}

impl From<AuditHead> for String {
    fn from(head: AuditHead) -> Self {
        head.to_string()
    }
}

impl TryFrom<String> for AuditHead {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// What a check of the audit chain found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AuditReport {
    /// How many records were checked.
    pub records: u64,
    /// The last record that is sound. Keep it elsewhere, to check against later.
    pub head: Option<AuditHead>,
    /// Empty if the chain is intact.
    pub faults: Vec<String>,
}

impl Store {
    /// `saved` is a head from an earlier check, which the chain must still contain.
    pub async fn verify_audit(&self, saved: Option<&AuditHead>) -> Result<AuditReport> {
        // It is read first, because records may be added meanwhile.
        let stored = self.reader.query_one(&head::Entity::find().into_query()).await?;
        let stored = stored.and_then(|row| head::Model::from_query_result(&row, "").ok());
        let stored = stored.map(|head| AuditHead { seq: head.seq, hash: head.hash });
        let mut check = Check::new(&self.keys, stored, saved);
        let mut after = None;
        loop {
            let query = Entity::find()
                .apply_if(after, |query, after: i64| query.filter(Column::Seq.gt(after)))
                .order_by_asc(Column::Seq)
                .limit(READ_AT_ONCE);
            let rows = self.reader.query_all(&query.into_query()).await?;
            rows.iter().try_for_each(|row| check.row(row))?;
            match rows.last().and_then(seq_of) {
                Some(last) => after = Some(last),
                None => return Ok(check.finish()),
            }
        }
    }
}

/// SQLite lets any column hold any type, so a row that cannot be read is a fault and not an error.
fn seq_of(row: &QueryResult) -> Option<i64> {
    row.try_get_by_index(0).ok()
}

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Harm {
    Altered,
    Removed,
}

enum Fault {
    Records { harm: Harm, first: i64, last: i64 },
    Other(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Records { harm, first, last } if first == last => {
                write!(formatter, "Record {first} was {harm}.")
            }
            Self::Records { harm, first, last } => {
                write!(formatter, "Records {first} to {last} were {harm}.")
            }
            Self::Other(text) => formatter.write_str(text),
        }
    }
}

struct Check<'a> {
    keys: &'a Keys,
    stored: Option<AuditHead>,
    saved: Option<&'a AuditHead>,
    last_seq: i64,
    /// None where the last record cannot be read.
    last_hash: Option<String>,
    faults: Vec<Fault>,
    unlisted: u64,
    report: AuditReport,
}

impl<'a> Check<'a> {
    fn new(keys: &'a Keys, stored: Option<AuditHead>, saved: Option<&'a AuditHead>) -> Self {
        let (last_hash, report) = (Some(String::new()), AuditReport::default());
        Self { keys, stored, saved, last_seq: 0, last_hash, faults: vec![], unlisted: 0, report }
    }

    fn row(&mut self, row: &QueryResult) -> Result<()> {
        self.report.records += 1;
        let Some(seq) = seq_of(row).filter(|seq| *seq > 0) else {
            self.add(Fault::Other("A record has a number that Countersign never gives.".into()));
            return Ok(());
        };
        let skipped = self.expect_up_to(seq - 1);
        let previous = self.last_hash.take().filter(|_| !skipped);
        self.last_seq = seq;
        let Ok(record) = Model::from_query_result(row, "") else {
            self.harmed(Harm::Altered, seq, seq);
            return Ok(());
        };
        let expected = previous.map(|hash| record.hash_after(&hash, self.keys)).transpose()?;
        let here = AuditHead { seq, hash: record.hash.clone() };
        match expected {
            Some(expected) if expected != record.hash => self.harmed(Harm::Altered, seq, seq),
            Some(_) => self.report.head = Some(here.clone()),
            // The hash before it is lost, which has been reported.
            None => {}
        }
        self.compare_heads(&here);
        self.last_hash = Some(record.hash);
        Ok(())
    }

    fn compare_heads(&mut self, here: &AuditHead) {
        let differs = |head: &AuditHead| head.seq == here.seq && head.hash != here.hash;
        if self.stored.as_ref().is_some_and(differs) {
            let fault = format!("Record {} is not the one that the store ends with.", here.seq);
            self.add(Fault::Other(fault));
        }
        if self.saved.is_some_and(differs) {
            self.add(Fault::Other(format!(
                "Record {} is not the one in the saved head. The chain was rewritten or restored \
                 from a backup, or that head is another store's.",
                here.seq
            )));
        }
    }

    /// Whether any were missing.
    fn expect_up_to(&mut self, seq: i64) -> bool {
        let missing = seq > self.last_seq;
        if missing {
            self.harmed(Harm::Removed, self.last_seq + 1, seq);
        }
        missing
    }

    fn harmed(&mut self, found: Harm, from: i64, to: i64) {
        match self.faults.last_mut() {
            Some(Fault::Records { harm, last, .. }) if *harm == found && *last == from - 1 => {
                *last = to;
            }
            _ => self.add(Fault::Records { harm: found, first: from, last: to }),
        }
    }

    fn add(&mut self, fault: Fault) {
        if self.faults.len() < LISTED_FAULTS {
            self.faults.push(fault);
        } else {
            self.unlisted += 1;
        }
    }

    fn finish(mut self) -> AuditReport {
        let heads = self.stored.iter().chain(self.saved).map(|head| head.seq);
        self.expect_up_to(heads.chain(self.keys.rotation_record()).max().unwrap_or_default());
        if self.stored.is_none() {
            self.add(Fault::Other("The store no longer says where the chain ends.".into()));
        }
        let listed = self.faults.iter().map(Fault::to_string);
        let rest = (self.unlisted > 0).then(|| format!("And {} more.", self.unlisted));
        AuditReport { faults: listed.chain(rest).collect(), ..self.report }
    }
}
