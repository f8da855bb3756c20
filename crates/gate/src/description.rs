//! What the approval card shows.

use countersign_redact::Redactor;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// One plain sentence in the imperative, without a full stop.
    pub summary: String,
    pub preview: Vec<Diff>,
    /// Effects that the preview does not show, such as a trigger.
    pub warnings: Vec<String>,
    pub undoable: bool,
    /// Names what the change overwrites. Two open changes in a thread may not share a target.
    pub targets: Vec<String>,
}

/// One thing, before and after. A side is null where the thing does not exist.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Diff {
    /// A document.
    Text { title: String, before: Option<String>, after: Option<String> },
    /// The named fields of one thing.
    Fields {
        title: String,
        names: Vec<String>,
        #[serde(flatten)]
        values: Row,
    },
    /// Rows of a table.
    Rows {
        title: String,
        columns: Vec<String>,
        /// The columns that identify a row.
        key: Vec<String>,
        rows: Vec<Row>,
    },
}

/// A value for each column or name, before and after. A null value is an empty field or SQL's NULL.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Row {
    pub before: Option<Vec<Option<String>>>,
    pub after: Option<Vec<Option<String>>>,
}

impl Description {
    pub(crate) fn masked(mut self, redactor: &Redactor) -> Self {
        for text in [&mut self.summary].into_iter().chain(&mut self.warnings) {
            mask(text, redactor);
        }
        for diff in &mut self.preview {
            diff.mask(redactor);
        }
        self
    }
}

impl Diff {
    fn mask(&mut self, redactor: &Redactor) {
        let (Self::Text { title, .. } | Self::Fields { title, .. } | Self::Rows { title, .. }) =
            self;
        mask(title, redactor);
        match self {
            Self::Text { before, after, .. } => {
                for text in before.iter_mut().chain(after) {
                    mask(text, redactor);
                }
            }
            Self::Fields { names, values, .. } => values.mask(names, redactor),
            Self::Rows { columns, rows, .. } => {
                for row in rows {
                    row.mask(columns, redactor);
                }
            }
        }
    }
}

impl Row {
    fn mask(&mut self, names: &[String], redactor: &Redactor) {
        for side in self.before.iter_mut().chain(&mut self.after) {
            for (name, value) in names.iter().zip(side) {
                if let Some(value) = value {
                    *value = redactor.redact_named(name, value).into();
                }
            }
        }
    }
}

pub(crate) fn mask(text: &mut String, redactor: &Redactor) {
    *text = redactor.redact(text).into();
}
