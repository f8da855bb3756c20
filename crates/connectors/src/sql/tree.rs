//! Looks at a statement's syntax tree, without trusting the statement to be shallow.

use std::thread;

use sqlparser::ast::Statement;
use sqlparser::dialect::Dialect;
use sqlparser::parser::Parser;

/// The parser's frames are large, and a tree is dropped recursively. Unused pages cost nothing.
const STACK_BYTES: usize = 64 << 20;

/// What `look` sees in the first statement, or nothing if the parser does not understand it.
pub(super) fn examine<T: Send>(
    sql: &str,
    dialect: &(dyn Dialect + Sync),
    look: impl FnOnce(&Statement) -> T + Send,
) -> Option<T> {
    let work = || Parser::parse_sql(dialect, sql).ok()?.first().map(look);
    thread::scope(|scope| {
        let roomy = thread::Builder::new().stack_size(STACK_BYTES);
        roomy.spawn_scoped(scope, work).ok()?.join().ok()?
    })
}
