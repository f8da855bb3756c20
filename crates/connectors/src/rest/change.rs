use countersign_gate::{
    Change, Description, Diff, Effect, Failure, Inverse, Permit, Plan, Receipt,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Rest;
use super::api::Api;
use super::message::Header;
use super::state::{State, Version};
use crate::raw::{self, Call, Verb};
use crate::receipt::read_back;

const CHECKED: &str = "This request is sent as it stands, unless the present state has changed by \
                       then. What else it sets off is not shown, and it cannot be undone.";

/// Send a request that changes something through a REST API, or fire a webhook. No undo.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RestChange {
    #[schemars(with = "String", extend("enum" = ["POST", "PUT", "PATCH", "DELETE", "GET"]))]
    method: Verb,
    /// With any query. For a webhook, "/".
    path: String,
    /// JSON, or text if a Content-Type header says so.
    #[schemars(with = "Option<String>")]
    body: Option<Value>,
    /// E.g. "Content-Type: application/merge-patch+json".
    #[schemars(with = "Option<Vec<String>>")]
    headers: Option<Vec<Header>>,
}

impl Change for RestChange {
    type Source = Rest;
    type Plan = RestPlan;
    const NAME: &'static str = "rest_change";

    async fn plan(self, Rest { api, .. }: &Rest) -> Result<RestPlan, Failure> {
        let headers = self.headers.unwrap_or_default();
        let mut call = api.call(self.method, &self.path, headers, self.body)?;
        if api.judge(call.verb, &call.route())? == Effect::Read {
            return Err(Failure::Rejected(format!("{call} is a read. Use rest_read.")));
        }
        let redactor = &api.redactor;
        redactor.restore_json(&json!([call.route(), call.query, call.headers]), &Value::Null)?;

        let state = State::behind(api, &call).await?;
        let present = state.as_ref().and_then(|state| state.content.as_ref());
        let restored = |body| redactor.restore_json(&body, present.unwrap_or(&Value::Null));
        call.body = call.body.take().map(restored).transpose()?;
        if let Some(State { version: Version::Tagged(tag), .. }) = &state {
            call.headers.retain(|(name, _)| name != "if-match");
            call.headers.push(("if-match".into(), tag.clone()));
        }

        // The gate masks a card as text, where it cannot tell which name a value stands under.
        let mut masked = call.clone();
        masked.body = call.body.as_ref().map(|body| redactor.redact_json(body));
        let mut preview = vec![raw::request_preview(api.in_full(&masked))];
        preview.extend(state.as_ref().map(|state| state.preview(&call, redactor)));
        Ok(RestPlan {
            host: api.host().to_owned(),
            webhook: webhook_digest(api),
            call,
            expected: state.map(|state| state.version),
            preview,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct RestPlan {
    host: String,
    webhook: Option<String>,
    call: Call,
    /// Where the state can be known.
    expected: Option<Version>,
    preview: Vec<Diff>,
}

/// The gate notices when `url` is pointed elsewhere, but not when a secret is.
fn webhook_digest(api: &Api) -> Option<String> {
    api.webhook.as_ref().map(|_| blake3::hash(api.base.as_str().as_bytes()).to_string())
}

impl RestPlan {
    async fn check_unchanged(&self, api: &Api) -> Result<(), Failure> {
        if webhook_digest(api) != self.webhook {
            return Err(Failure::Stale("The webhook's address has changed since.".into()));
        }
        if self.expected.is_some()
            && State::behind(api, &self.call).await?.map(|state| state.version) != self.expected
        {
            return Err(self.stale());
        }
        Ok(())
    }

    fn stale(&self) -> Failure {
        let path = self.call.route().join("/");
        Failure::Stale(format!("/{path} has changed since it was shown. Read it again."))
    }
}

impl Plan for RestPlan {
    type Source = Rest;

    fn describe(&self) -> Description {
        let Self { host, call, .. } = self;
        let summary = match self.webhook {
            Some(_) => format!("Send a {} to the webhook at {host}", call.verb.method()),
            None => format!("Send {call} to {host}"),
        };
        let (warning, targets) = match self.expected {
            Some(_) => (CHECKED, vec![format!("{:?} {:?}", call.route(), call.query)]),
            None => (raw::UNCHECKED, Vec::new()),
        };
        let (preview, warnings) = (self.preview.clone(), vec![warning.into()]);
        Description { summary, preview, warnings, undoable: false, targets }
    }

    async fn apply(&self, permit: Permit<'_, Rest>) -> Result<Receipt, Failure> {
        let (api, call) = (&permit.source().api, &self.call);
        // The rules may have been tightened since.
        api.judge(call.verb, &call.route())?;
        self.check_unchanged(api).await?;

        let conditional: &[u16] = if call.header("if-match").is_some() { &[412] } else { &[] };
        let sent = permit.into_writer().send(api.request(call).allow(conditional)).await;
        let answer = sent.map_err(|failure| api.concealed(failure))?;
        if !answer.status.is_success() {
            return Err(self.stale());
        }
        let receipt = raw::receipt(call, &self.host, api.shown(&answer));
        // A 202 says that the work is still to be done.
        let Some(earlier) = self.expected.as_ref().filter(|_| answer.status != 202) else {
            return Ok(receipt);
        };
        let now = State::behind(api, call).await;
        Ok(read_back(receipt, now.map(|state| state?.shortfall(call, earlier))))
    }

    async fn look(&self, _: &Rest) -> Result<Option<Receipt>, Failure> {
        Ok(None)
    }

    fn undo(&self, _: &Receipt) -> Result<Inverse, Failure> {
        Err(raw::no_undo())
    }
}
