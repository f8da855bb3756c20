use countersign_gate::{Failure, Read};
use countersign_net::Answer;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Rest;
use super::message::Header;
use crate::paging::Page;
use crate::raw::Verb;

/// Words in the names of headers that lead to the rest of a list.
const PAGING: [&str; 8] =
    ["link", "page", "paging", "pagination", "total", "cursor", "continuation", "content-range"];
/// What a HEAD is sent to learn.
const FACTS: [&str; 4] = ["content-length", "content-type", "etag", "last-modified"];

/// Read from a REST API. POST works only where an admin has marked it as a read.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RestRead {
    /// With any query, e.g. /orders?status=open. Or a paging link.
    path: String,
    #[schemars(with = "Option<String>", extend("enum" = ["GET", "HEAD", "POST"]))]
    method: Option<Verb>,
    /// JSON, for a POST.
    #[schemars(with = "Option<String>")]
    body: Option<Value>,
    /// E.g. "Accept: text/csv".
    #[schemars(with = "Option<Vec<String>>")]
    headers: Option<Vec<Header>>,
    /// Where to continue an answer that was cut.
    offset: Option<usize>,
    column: Option<usize>,
}

impl Read for RestRead {
    type Source = Rest;
    const NAME: &'static str = "rest_read";

    async fn run(self, Rest { api, .. }: &Rest) -> Result<String, Failure> {
        let verb = self.method.unwrap_or(Verb::Get);
        let call = api.call(verb, &self.path, self.headers.unwrap_or_default(), self.body)?;
        api.redactor.restore_json(&json!([call.route(), call.query, call.body]), &Value::Null)?;
        let wants_page = call.header("accept").is_some_and(|accept| accept.contains("html"));
        let answer = api.read_through_redirects(call).await?;
        if answer.is_web_page() && !wants_page {
            return Err(answer.web_page());
        }
        let page = Page { offset: self.offset, limit: None, column: self.column };
        let body = page.of(&api.shown(&answer).to_string())?;
        Ok(format!("{}{body}", useful_headers(&answer, verb)))
    }
}

fn useful_headers(answer: &Answer, verb: Verb) -> String {
    let is_useful = |name: &str| {
        PAGING.iter().any(|word| name.contains(word)) || verb == Verb::Head && FACTS.contains(&name)
    };
    let useful = answer.headers.iter().filter(|(name, _)| is_useful(name.as_str()));
    useful.filter_map(|(name, value)| Some(format!("{name}: {}\n", value.to_str().ok()?))).collect()
}
