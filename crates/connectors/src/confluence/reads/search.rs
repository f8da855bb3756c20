use countersign_gate::{Failure, Read};
use countersign_net::Request;
use schemars::JsonSchema;
use serde::Deserialize;

use super::more;
use crate::atlassian::query::confine;
use crate::confluence::Confluence;
use crate::confluence::content::Content;

const DEFAULT_LIMIT: usize = 15;
const MAX_LIMIT: usize = 200;
const EXCERPT_WORDS: usize = 30;
const WORDS_BEFORE_MATCH: usize = 8;
const MAX_EXCERPT_BYTES: usize = 300;

/// Find pages by CQL, e.g. `type = page AND space = IT AND text ~ "vpn"`. Other fields: title,
/// label, parent, ancestor, lastmodified.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::confluence) struct Search {
    cql: String,
    limit: Option<usize>,
    cursor: Option<String>,
}

impl Read for Search {
    type Source = Confluence;
    const NAME: &'static str = "confluence_search";

    async fn run(self, confluence: &Confluence) -> Result<String, Failure> {
        let request = Request::get("rest/api/content/search", &[])
            .query("cql", bounded(confluence, &self.cql).await?)
            .query("expand", "space,version,container,body.storage");
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT);
        let found = confluence.list::<Content>(request, limit, self.cursor).await?;

        let (terms, mut lines) = (terms(&self.cql), String::new());
        for content in &found.items {
            let space = content.space.as_ref().map_or("-", |space| &space.key);
            if confluence.scope.holds(space) {
                lines += &entry(confluence, content, space, &terms).await;
            }
        }
        if lines.is_empty() && found.cursor.is_none() {
            return Ok("Nothing matches.".into());
        }
        Ok(format!("Id | Type | Space | Updated | Title\n{lines}{}", more(found.cursor)))
    }
}

async fn bounded(confluence: &Confluence, cql: &str) -> Result<String, Failure> {
    let mut keys: Vec<_> = confluence.scope.keys().map(str::to_owned).collect();
    if keys.len() > 1 {
        // One space that this person cannot see should not spoil every search.
        let visible = confluence.spaces_in_scope().await?;
        if !visible.is_empty() {
            keys = visible.into_iter().map(|space| space.key).collect();
        }
    }
    if keys.is_empty() {
        return Ok(cql.to_owned());
    }
    confine(cql, &format!("space in (\"{}\")", keys.join("\", \"")))
}

/// Confluence's own excerpts can start in the middle of a secret, so this cuts from redacted text.
async fn entry(
    confluence: &Confluence,
    content: &Content,
    space: &str,
    terms: &[String],
) -> String {
    let Content { id, kind, title, version, .. } = content;
    let kind = match (kind.as_str(), content.page()) {
        ("attachment" | "comment", Some(page)) => format!("{kind} on {page}"),
        _ => kind.clone(),
    };
    let line = format!("{id} | {kind} | {space} | {} | {title}\n", version.day());
    let shown = confluence.shown(content.storage().unwrap_or_default()).await;
    match excerpt(&shown, terms).as_str() {
        "" => line,
        words => {
            let words = confluence.site.redactor.redact(words).cut(MAX_EXCERPT_BYTES, "…");
            format!("{line}  {}\n", String::from(words))
        }
    }
}

/// The words that the query looks for in texts.
fn terms(cql: &str) -> Vec<String> {
    let operands = cql.split('~').skip(1).filter_map(|rest| {
        let rest = rest.trim_start();
        match rest.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split(['"', '\'']).find(|part| !matches!(*part, "" | "\\")),
            None => rest.split_whitespace().next(),
        }
    });
    let words = operands.flat_map(|operand| operand.split(|c: char| !c.is_alphanumeric()));
    words.filter(|word| word.len() > 2).map(str::to_lowercase).collect()
}

fn excerpt(text: &str, terms: &[String]) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    let first_match = words.iter().position(|word| {
        let word = word.to_lowercase();
        terms.iter().any(|term| word.contains(term))
    });
    let start = first_match.unwrap_or_default().saturating_sub(WORDS_BEFORE_MATCH);
    let end = words.len().min(start + EXCERPT_WORDS);
    let dots = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", dots(start > 0), words[start..end].join(" "), dots(end < words.len()))
}
