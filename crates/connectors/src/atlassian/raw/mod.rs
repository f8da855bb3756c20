//! Any other endpoint: a read for a GET, and a change for anything else.

mod call;

use std::marker::PhantomData;

use countersign_gate::{
    Change, Connector, Description, Diff, Failure, Inverse, Permit, Plan, Read, Receipt,
};
use countersign_net::{Answer, Writer};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) use self::call::{Call, Verb};
use super::Site;

const MAX_READ_BYTES: usize = 50_000;
const MAX_RECEIPT_BYTES: usize = 2000;

/// A connector that offers raw calls.
pub(crate) trait Raw: Connector<Writer = Writer> {
    const READ: &'static str;
    const CHANGE: &'static str;
    /// The read's description, with an example of a path.
    const ABOUT: &'static str;

    fn site(&self) -> &Site;

    /// Refuses what is not known to lie inside the source's scope, and what the connector's own
    /// tools guard. A change is admitted again just before it is sent.
    fn admit(&self, call: &Call) -> impl Future<Output = Result<(), Failure>> + Send;
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "")]
#[schemars(bound = "C: Raw", rename = "RawRead", description = C::ABOUT)]
pub(crate) struct RawRead<C> {
    path: String,
    #[serde(skip)]
    connector: PhantomData<C>,
}

impl<C: Raw> Read for RawRead<C> {
    type Source = C;
    const NAME: &'static str = C::READ;

    async fn run(self, source: &C) -> Result<String, Failure> {
        let site = source.site();
        let call = Call::new(site, Verb::Get, &self.path, None)?;
        source.admit(&call).await?;
        let answer = site.api.send(call.request()).await?;
        if answer.is_web_page() {
            return Err(answer.web_page());
        }
        Ok(shown(site, &answer, MAX_READ_BYTES))
    }
}

/// Write to a REST path that no other tool covers. No undo.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "")]
#[schemars(bound = "C: Raw", rename = "RawChange")]
pub(crate) struct RawChange<C> {
    method: Verb,
    path: String,
    /// JSON.
    #[schemars(with = "Option<String>")]
    body: Option<Value>,
    #[serde(skip)]
    connector: PhantomData<C>,
}

impl<C: Raw> Change for RawChange<C> {
    type Source = C;
    type Plan = RawPlan<C>;
    const NAME: &'static str = C::CHANGE;

    async fn plan(self, source: &C) -> Result<RawPlan<C>, Failure> {
        if self.method == Verb::Get {
            return Err(Failure::Rejected(format!("Use {} for a GET.", C::READ)));
        }
        let site = source.site();
        let call = Call::new(site, self.method, &self.path, self.body.map(parsed).transpose()?)?;
        // What the request overwrites is not known, so there is no secret to put back.
        site.redactor.restore_json(&json!([call.route(), call.query, call.body]), &Value::Null)?;
        source.admit(&call).await?;
        Ok(RawPlan { system: site.product.name().to_owned(), call, connector: PhantomData })
    }
}

/// Not every provider lets a schema say "any JSON", so a model sends it as text.
fn parsed(body: Value) -> Result<Value, Failure> {
    let Value::String(text) = body else {
        return Ok(body);
    };
    serde_json::from_str(&text).map_err(|error| {
        Failure::Rejected(format!("`body` is not JSON: {error}. A bare string needs its quotes."))
    })
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct RawPlan<C> {
    system: String,
    call: Call,
    #[serde(skip)]
    connector: PhantomData<C>,
}

impl<C: Raw> Plan for RawPlan<C> {
    type Source = C;

    fn describe(&self) -> Description {
        let Self { system, call, .. } = self;
        let body = call.body.as_ref().map(|body| format!("\n\n{body:#}")).unwrap_or_default();
        let after = Some(format!("{call}{body}"));
        Description {
            summary: format!("Send {call} to {system}"),
            preview: vec![Diff::Text { title: "Request".into(), before: None, after }],
            warnings: vec![
                "This request is sent as it stands. What it overwrites is not shown or checked, \
                 and it cannot be undone."
                    .into(),
            ],
            undoable: false,
            targets: Vec::new(),
        }
    }

    async fn apply(&self, permit: Permit<'_, C>) -> Result<Receipt, Failure> {
        let source = permit.source();
        source.admit(&self.call).await?;
        let answer = permit.into_writer().send(self.call.request()).await?;
        let said = shown(source.site(), &answer, MAX_RECEIPT_BYTES);
        Ok(Receipt::new(format!("Sent {}, and {} answered: {said}", self.call, self.system)))
    }

    async fn look(&self, _: &C) -> Result<Option<Receipt>, Failure> {
        Ok(None)
    }

    fn undo(&self, _: &Receipt) -> Result<Inverse, Failure> {
        Err(Failure::Rejected("A raw call cannot be undone.".into()))
    }
}

fn shown(site: &Site, answer: &Answer, max_bytes: usize) -> String {
    let text = match (answer.json::<Value>(), str::from_utf8(&answer.body)) {
        (Ok(json), _) => site.redactor.redact_json(&json).to_string(),
        (_, Ok("")) => answer.status.to_string(),
        (_, Ok(text)) => text.to_owned(),
        (_, Err(_)) => format!("{} bytes that are not text.", answer.body.len()),
    };
    let note = "\n[The answer was cut here. Ask for less, with the endpoint's own parameters.]";
    site.redactor.redact(&text).cut(max_bytes, note).into()
}
