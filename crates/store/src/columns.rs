//! Values on their way in and out of text columns.

use sea_orm::sea_query::LikeExpr;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;

pub(crate) fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}

pub(crate) fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    Ok(serde_json::from_str(text)?)
}

/// PostgreSQL's text cannot hold NUL, so neither database is given one.
pub(crate) fn label(text: &str) -> String {
    text.replace('\0', "\u{2400}")
}

/// A pattern in which no character of `text` is special.
pub(crate) fn containing(text: &str) -> LikeExpr {
    let escaped = label(text).replace('!', "!!").replace('%', "!%").replace('_', "!_");
    LikeExpr::new(format!("%{escaped}%")).escape('!')
}
