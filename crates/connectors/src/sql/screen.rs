//! Refuses, with the reason, text that is not one read. The engine enforces the same by itself.

use std::ops::ControlFlow;

use countersign_gate::Failure;
use sqlparser::ast::{Query, Statement, Visit, Visitor};
use sqlparser::dialect::Dialect;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer, Whitespace};

use super::tree;

const MAX_SQL_BYTES: usize = 1_000_000;
/// Bounds the depth of a syntax tree.
const MAX_TERMS: usize = 5_000;
const READING_VERBS: [Keyword; 5] =
    [Keyword::SELECT, Keyword::WITH, Keyword::VALUES, Keyword::EXPLAIN, Keyword::PRAGMA];

pub(super) fn query(sql: &str, dialect: &(dyn Dialect + Sync)) -> Result<(), Failure> {
    let tokens = one_statement(sql, dialect)?;
    let mut keywords = tokens.iter().filter_map(keyword);
    if let Some(verb) = tokens.iter().find(|token| !is_filler(token))
        && keyword(verb).is_some_and(|verb| !READING_VERBS.contains(&verb))
    {
        return Err(not_a_read(&verb.to_string().to_uppercase()));
    }
    if keywords.any(|keyword| keyword == Keyword::INTO) {
        return Err(not_a_read("INTO"));
    }
    // The engine's parser has the last word on syntax that this one does not know.
    match tree::examine(sql, dialect, |statement| statement.visit(&mut FindEffect)) {
        Some(ControlFlow::Break(effect)) => Err(not_a_read(effect)),
        Some(ControlFlow::Continue(())) | None => Ok(()),
    }
}

/// The tokens of exactly one statement of a sane size.
pub(super) fn one_statement(
    sql: &str,
    dialect: &dyn Dialect,
) -> Result<Vec<TokenWithSpan>, Failure> {
    if sql.len() > MAX_SQL_BYTES {
        return Err(Failure::Rejected("The statement is longer than 1 MB. Split it.".into()));
    }
    if sql.contains('\0') {
        return Err(Failure::Rejected("The statement holds a NUL. Write it as char(0).".into()));
    }
    let tokens = Tokenizer::new(dialect, sql).tokenize_with_location().map_err(unparsed)?;
    if tokens.iter().all(is_filler) {
        return Err(Failure::Rejected("The statement is empty.".into()));
    }
    if tokens.iter().filter(|token| is_term(token)).count() > MAX_TERMS {
        return Err(Failure::Rejected(format!(
            "The statement has more than {MAX_TERMS} names and operators. Split it."
        )));
    }
    if tokens.iter().any(is_executable_comment) {
        return Err(Failure::Forbidden("Executable comments are not allowed.".into()));
    }
    let mut rest = tokens.iter().skip_while(|token| token.token != Token::SemiColon);
    if !rest.all(is_filler) {
        return Err(Failure::Forbidden("Give one statement at a time.".into()));
    }
    Ok(tokens)
}

pub(super) fn unparsed(error: impl ToString) -> Failure {
    let cause = error.to_string().replace("sql parser error: ", "");
    Failure::Rejected(format!("The statement does not parse. {cause}."))
}

pub(super) fn keyword(token: &TokenWithSpan) -> Option<Keyword> {
    match &token.token {
        Token::Word(word) if word.keyword != Keyword::NoKeyword => Some(word.keyword),
        _ => None,
    }
}

fn not_a_read(what: &str) -> Failure {
    Failure::Forbidden(format!(
        "{what} is not allowed: sql_query only reads. To change rows, use sql_change."
    ))
}

fn is_filler(token: &TokenWithSpan) -> bool {
    matches!(token.token, Token::Whitespace(_) | Token::SemiColon)
}

fn is_term(token: &TokenWithSpan) -> bool {
    let is_literal = matches!(token.token, Token::Number(..) | Token::SingleQuotedString(_));
    let is_punctuation = matches!(token.token, Token::Comma | Token::LParen | Token::RParen);
    !(is_filler(token) || is_literal || is_punctuation)
}

fn is_executable_comment(token: &TokenWithSpan) -> bool {
    let Token::Whitespace(Whitespace::MultiLineComment(text)) = &token.token else {
        return false;
    };
    text.starts_with('!') || text.starts_with("M!")
}

struct FindEffect;

impl Visitor for FindEffect {
    type Break = &'static str;

    fn pre_visit_statement(&mut self, statement: &Statement) -> ControlFlow<Self::Break> {
        match statement {
            Statement::Query(_) | Statement::Explain { .. } | Statement::Pragma { .. } => {
                ControlFlow::Continue(())
            }
            _ => ControlFlow::Break("A nested write"),
        }
    }

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<Self::Break> {
        if query.locks.is_empty() {
            return ControlFlow::Continue(());
        }
        ControlFlow::Break("A locking clause")
    }
}
