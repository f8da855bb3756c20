//! An admin's word on which requests are reads, which are changes, and which are never sent.
//!
//! A rule that restricts matches every spelling that a server might take for its path. A rule that
//! permits matches only its own.

use countersign_gate::{Effect, Failure};
use regex::Regex;
use serde::Deserialize;
use url::Url;

use crate::raw::{Verb, plain_segments};

/// What may follow a name and still lead to it, as in `keys.json`, `keys:export` and `keys('7')`.
const ENDING: &str = r"(?:[.:( ][^/]*)?";

/// Such as `POST /projects/*/search`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Rule {
    text: String,
    verb: Option<Verb>,
    exact: Regex,
    /// For a folded path. It also covers what lies below.
    wide: Regex,
}

impl TryFrom<String> for Rule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(text.trim()).ok_or_else(|| {
            format!(
                "{text:?} is not a rule. Write a path without a query, after a method if you like, \
                 as in \"POST /projects/*/search\""
            )
        })
    }
}

impl Rule {
    fn parse(text: &str) -> Option<Self> {
        let (verb, path) = match text.split_once(char::is_whitespace) {
            Some((method, path)) if !text.starts_with('/') => (Some(Verb::named(method)?), path),
            _ => (None, text),
        };
        let segments = plain_segments(path.trim().strip_prefix('/')?).ok()?;
        let exact = String::from_iter(segments.iter().map(|segment| pattern(segment, "")));
        let wide = String::from_iter(segments.iter().map(|it| pattern(&folded(it), ENDING)));
        let exact = Regex::new(&format!("^{exact}$")).ok()?;
        let wide = Regex::new(&format!("^{wide}(?:/|$)")).ok()?;
        Some(Self { text: text.to_owned(), verb, exact, wide })
    }

    /// Servers answer a HEAD by running the GET.
    fn has(&self, verb: Verb) -> bool {
        self.verb.is_none_or(|own| own == verb || own.is_safe() && verb.is_safe())
    }
}

/// `**` is any number of segments. `*` and `{name}` are any text within one.
fn pattern(segment: &str, ending: &str) -> String {
    if segment == "**" {
        return "(?:/[^/]+)*".to_owned();
    }
    let literals = segment.split(['*', '{']).map(|part| part.rsplit('}').next().unwrap_or(part));
    format!("/{}{ending}", Vec::from_iter(literals.map(regex::escape)).join("[^/]*"))
}

/// Both ways, and without the dot of a Turkish İ, as servers that ignore case differ in how.
fn folded(text: &str) -> String {
    let upper = text.chars().flat_map(char::to_uppercase);
    upper.flat_map(char::to_lowercase).filter(|&c| c != '\u{307}').collect()
}

pub(super) struct Rules {
    reads: Vec<Rule>,
    changes: Vec<Rule>,
    never: Vec<Rule>,
    /// A rule may be written with the base's path or without.
    base_path: String,
}

impl Rules {
    pub(super) fn new(
        base: &Url,
        reads: Vec<Rule>,
        changes: Vec<Rule>,
        never: Vec<Rule>,
    ) -> Result<Self, Failure> {
        let overwrites = |rule: &&Rule| {
            rule.verb.is_some_and(|verb| matches!(verb, Verb::Put | Verb::Patch | Verb::Delete))
        };
        if let Some(Rule { text, .. }) = reads.iter().find(overwrites) {
            return Err(Failure::Rejected(format!(
                "Remove {text:?} from `reads`. Only a POST can be marked as a read."
            )));
        }
        let base_path = percent_encoding::percent_decode_str(base.path().trim_end_matches('/'));
        Ok(Self { reads, changes, never, base_path: base_path.decode_utf8_lossy().into() })
    }

    pub(super) fn judge(&self, verb: Verb, route: &[&str]) -> Result<Effect, Failure> {
        let path = String::from_iter(route.iter().map(|segment| format!("/{segment}")));
        let paths = [format!("{}{path}", self.base_path), path];
        let folded = paths.each_ref().map(|path| folded(path));
        let covers =
            |rule: &&Rule| rule.has(verb) && folded.iter().any(|it| rule.wide.is_match(it));
        let names = |rule: &Rule| rule.has(verb) && paths.iter().any(|it| rule.exact.is_match(it));

        if let Some(Rule { text, .. }) = self.never.iter().find(covers) {
            return Err(Failure::Forbidden(format!(
                "An admin has ruled out `{text}` on this source, so the request is never sent."
            )));
        }
        Ok(match verb {
            _ if self.changes.iter().any(|rule| covers(&rule)) => Effect::Change,
            Verb::Get | Verb::Head => Effect::Read,
            Verb::Post if self.reads.iter().any(names) => Effect::Read,
            _ => Effect::Change,
        })
    }
}
