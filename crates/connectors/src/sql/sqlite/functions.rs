//! Functions that the `sqlite3` shell has and the bundled library lacks.

use regex::bytes::Regex;
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const ROUNDING: [(&str, Unary); 4] =
    [("ceil", f64::ceil), ("ceiling", f64::ceil), ("floor", f64::floor), ("trunc", f64::trunc)];

const UNARY: [(&str, Unary); 14] = [
    ("acos", f64::acos),
    ("asin", f64::asin),
    ("atan", f64::atan),
    ("cos", f64::cos),
    ("degrees", f64::to_degrees),
    ("exp", f64::exp),
    ("ln", |x| positive(x).ln()),
    ("log", |x| positive(x).log10()),
    ("log10", |x| positive(x).log10()),
    ("log2", |x| positive(x).log2()),
    ("radians", f64::to_radians),
    ("sin", f64::sin),
    ("sqrt", f64::sqrt),
    ("tan", f64::tan),
];

const BINARY: [(&str, Binary); 5] = [
    ("atan2", f64::atan2),
    ("log", |base, x| positive(x).log(positive(base))),
    ("mod", |x, y| x % y),
    ("pow", f64::powf),
    ("power", f64::powf),
];

pub(super) fn register(connection: &Connection) -> rusqlite::Result<()> {
    let pure = FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    for (name, round) in ROUNDING {
        connection.create_scalar_function(name, 1, pure, move |call| match call.get_raw(0) {
            ValueRef::Integer(whole) => Ok(Value::Integer(whole)),
            _ => Ok(number(call, 0).map(round).into()),
        })?;
    }
    for (name, unary) in UNARY {
        connection
            .create_scalar_function(name, 1, pure, move |call| Ok(number(call, 0).map(unary)))?;
    }
    for (name, binary) in BINARY {
        connection.create_scalar_function(name, 2, pure, move |call| {
            Ok(number(call, 0).zip(number(call, 1)).map(|(x, y)| binary(x, y)))
        })?;
    }
    connection.create_scalar_function("pi", 0, pure, |_| Ok(std::f64::consts::PI))?;
    connection.create_scalar_function("regexp", 2, pure, regexp)
}

fn regexp(call: &mut Context<'_>) -> rusqlite::Result<Option<bool>> {
    let pattern = call.get_or_create_aux(0, |pattern| {
        Ok::<_, Box<dyn std::error::Error + Send + Sync>>(Regex::new(pattern.as_str()?)?)
    })?;
    Ok(match call.get_raw(1) {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(pattern.is_match(number.to_string().as_bytes())),
        ValueRef::Real(number) => Some(pattern.is_match(format!("{number:?}").as_bytes())),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(pattern.is_match(bytes)),
    })
}

fn number(call: &Context<'_>, argument: usize) -> Option<f64> {
    call.get(argument).ok().or_else(|| call.get::<String>(argument).ok()?.trim().parse().ok())
}

/// SQLite turns NaN into NULL, which is its answer outside a function's domain.
fn positive(x: f64) -> f64 {
    if x > 0.0 { x } else { f64::NAN }
}
