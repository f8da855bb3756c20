//! Enough of CQL to show whether a query is valid, and what its operators bind.

use std::iter::Peekable;
use std::sync::LazyLock;
use std::vec::IntoIter;

use regex::Regex;

use super::Content;

/// Nothing, if the query is not valid.
pub(super) fn matches(query: &str, content: &Content) -> Option<bool> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""[^"]*"|\w+|\S"#).unwrap());
    let tokens: Vec<_> =
        TOKEN.find_iter(query).map(|token| token.as_str().to_lowercase()).collect();
    let mut parser = Parser { tokens: tokens.into_iter().peekable(), content };
    let found = parser.any()?;
    if parser.takes("order") && parser.takes("by") {
        return parser.tokens.all(|token| token != ")").then_some(found);
    }
    parser.tokens.next().is_none().then_some(found)
}

struct Parser<'a> {
    tokens: Peekable<IntoIter<String>>,
    content: &'a Content,
}

impl Parser<'_> {
    fn takes(&mut self, wanted: &str) -> bool {
        self.tokens.next_if(|token| token == wanted).is_some()
    }

    fn any(&mut self) -> Option<bool> {
        let mut found = self.all()?;
        while self.takes("or") {
            found |= self.all()?;
        }
        Some(found)
    }

    fn all(&mut self) -> Option<bool> {
        let mut found = self.clause()?;
        while self.takes("and") {
            found &= self.clause()?;
        }
        Some(found)
    }

    fn clause(&mut self) -> Option<bool> {
        if self.takes("(") {
            let found = self.any()?;
            return self.takes(")").then_some(found);
        }
        let Content { kind, space, title, body, .. } = self.content;
        let own = match self.tokens.next()?.as_str() {
            "type" => kind.to_lowercase(),
            "space" => space.to_lowercase(),
            "title" => title.to_lowercase(),
            "text" => format!("{title} {body}").to_lowercase(),
            _ => return None,
        };
        match self.tokens.next()?.as_str() {
            "=" => Some(own == self.value()?),
            "~" => Some(own.contains(&self.value()?)),
            "in" if self.takes("(") => {
                let mut found = own == self.value()?;
                while self.takes(",") {
                    found |= own == self.value()?;
                }
                self.takes(")").then_some(found)
            }
            _ => None,
        }
    }

    fn value(&mut self) -> Option<String> {
        Some(self.tokens.next()?.trim_matches('"').to_owned())
    }
}
