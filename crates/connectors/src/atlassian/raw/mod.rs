//! Any other endpoint: a read for a GET, and a change for anything else.

mod answer;
mod call;

use std::marker::PhantomData;

use countersign_gate::{
    Change, Connector, Description, Failure, Inverse, Permit, Plan, Read, Receipt,
};
use countersign_net::Writer;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::answer::shown;
use self::call::call;
pub(crate) use self::call::stems;
use super::Site;
use crate::raw::{self, json_body};
pub(crate) use crate::raw::{Call, Verb};

const MAX_READ_BYTES: usize = 50_000;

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
        let call = call(site, Verb::Get, &self.path)?;
        source.admit(&call).await?;
        let answer = site.api.send(call.request(site.api.base())).await?;
        if answer.is_web_page() {
            return Err(answer.web_page());
        }
        let note = "\n[The answer was cut here. Ask for less, with the endpoint's own parameters.]";
        Ok(shown(site, answer).cut(MAX_READ_BYTES, note).into())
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
        if self.method.is_safe() {
            return Err(Failure::Rejected(format!("Use {} for a GET.", C::READ)));
        }
        let site = source.site();
        let mut call = call(site, self.method, &self.path)?;
        call.body = self.body.map(json_body).transpose()?;
        // What the request overwrites is not known, so there is no secret to put back.
        site.redactor.restore_json(&json!([call.route(), call.query, call.body]), &Value::Null)?;
        source.admit(&call).await?;
        Ok(RawPlan { system: site.product.name().to_owned(), call, connector: PhantomData })
    }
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
        Description {
            summary: format!("Send {call} to {system}"),
            preview: vec![raw::request_preview(call.in_full())],
            warnings: vec![raw::UNCHECKED.into()],
            undoable: false,
            targets: Vec::new(),
        }
    }

    async fn apply(&self, permit: Permit<'_, C>) -> Result<Receipt, Failure> {
        let source = permit.source();
        source.admit(&self.call).await?;
        let site = source.site();
        let answer = permit.into_writer().send(self.call.request(site.api.base())).await?;
        Ok(raw::receipt(&self.call, &self.system, shown(site, answer)))
    }

    async fn look(&self, _: &C) -> Result<Option<Receipt>, Failure> {
        Ok(None)
    }

    fn undo(&self, _: &Receipt) -> Result<Inverse, Failure> {
        Err(raw::no_undo())
    }
}
