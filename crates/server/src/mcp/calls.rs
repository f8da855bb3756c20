//! One tool call, and how its client is told of a change that waits.

use std::time::Duration;

use countersign_gate::{ChangeId, State};
use countersign_store::{Bearer, Change};
use countersign_tools::{Called, Error, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ClientCapabilities, ContentBlock,
    CreateTaskResult, InputResponses,
};
use serde_json::Value;

use super::own_tools::{self, AttachmentUpload, ChangeStatus, OwnTool};
use super::report::{APPROVAL, Report};
use crate::App;
use crate::changes::PATIENCE;

/// How long a call is held, in case the person answers at once.
const HOLD: Duration = Duration::from_secs(5);
/// How long it is held for a person who has opened the link. Clients give up after a minute.
const HOLD_WHILE_READING: Duration = Duration::from_secs(40);

pub(super) struct Call<'a> {
    pub(super) app: &'a App,
    pub(super) bearer: Bearer,
    pub(super) capabilities: ClientCapabilities,
}

impl Call<'_> {
    pub(super) async fn answer(&self, request: CallToolRequestParams) -> Result<CallToolResponse> {
        if let Some(state) = &request.request_state {
            return self.resume(state, request.input_responses.as_ref()).await;
        }
        let arguments = Value::from(request.arguments.unwrap_or_default());
        match request.name.as_ref() {
            ChangeStatus::NAME => {
                let status: ChangeStatus = own_tools::parse(self.app, &arguments).await?;
                Ok(self.held(status.id, status.patience()).await?.result().into())
            }
            AttachmentUpload::NAME => {
                let upload: AttachmentUpload = own_tools::parse(self.app, &arguments).await?;
                Ok(upload.store(self.app, &self.bearer.principal).await?.into())
            }
            tool => match self.app.tools.call(&(&self.bearer).into(), tool, arguments).await? {
                Called::Read(found) => Ok(text(found.into())),
                Called::File { text: about, .. } => Ok(text(about)),
                Called::Change(change) => self.proposed(*change, false).await,
                Called::Repeat(change) => self.proposed(*change, true).await,
            },
        }
    }

    async fn proposed(&self, change: Change, repeat: bool) -> Result<CallToolResponse> {
        let opens_links = self.capabilities.elicitation.as_ref().is_some_and(|it| it.url.is_some());
        if change.state == State::Pending && opens_links {
            return Ok(Report::new(self.app, change.id, change).link_to_open().into());
        }
        self.follow(change.id, HOLD, repeat).await
    }

    /// The client is back from offering the link. What it says of that sets only how long to wait.
    async fn resume(
        &self,
        state: &str,
        responses: Option<&InputResponses>,
    ) -> Result<CallToolResponse> {
        let id = state.parse().map_err(|_| {
            Error::Invalid("Send `requestState` back as it was, or call again without it.".into())
        })?;
        let response = responses.and_then(|responses| responses.get(APPROVAL));
        let opened = response.is_some_and(|response| response["action"] == "accept");
        self.follow(id, if opened { HOLD_WHILE_READING } else { Duration::ZERO }, false).await
    }

    async fn follow(&self, id: ChangeId, hold: Duration, repeat: bool) -> Result<CallToolResponse> {
        let polls = self.capabilities.supports_tasks();
        let mut report = self.held(id, if polls { Duration::ZERO } else { hold }).await?;
        report.repeat = repeat;
        Ok(match polls && report.is_open() {
            true => CreateTaskResult::new(report.task()).into(),
            false => report.result().into(),
        })
    }

    /// Waits up to `hold` for a decision, and then a little for its outcome.
    async fn held(&self, id: ChangeId, hold: Duration) -> Result<Report> {
        let (tools, client) = (&self.app.tools, &self.bearer.principal);
        let decided = self.app.closing.run_until_cancelled(tools.decided(client, id, hold)).await;
        let change = match decided {
            Some(decided) => tools.outcome(decided?.id, PATIENCE).await?,
            None => tools.client_change(client, id).await?,
        };
        Ok(Report::new(self.app, id, change))
    }
}

fn text(text: String) -> CallToolResponse {
    CallToolResult::success(vec![ContentBlock::text(text)]).into()
}
