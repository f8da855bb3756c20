//! Calling a server's tools: at once if they are marked as reads, and otherwise as changes.

use countersign_gate::{
    Change, Description, Diff, Effect, Failure, Inverse, Permit, Plan, Read, Receipt,
};
use countersign_redact::Redactor;
use futures::TryFutureExt;
use rmcp::model::{CallToolRequestParams, CallToolResponse};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::fault::Fault;
use super::session::Session;
use super::{Mcp, content};

/// The answer to a change is kept with it, and is shown in lists.
const MAX_ANSWER_BYTES: usize = 30_000;
const BLIND: &str = "Countersign cannot preview what this tool will do, check it, or undo it.";

/// Call a tool of an MCP server that an admin has marked as a read.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CallRead {
    tool: String,
    arguments: Option<Map<String, Value>>,
}

impl Read for CallRead {
    type Source = Mcp;
    const NAME: &'static str = "mcp_call_read";

    async fn run(self, mcp: &Mcp) -> Result<String, Failure> {
        let call = Call::new(self.tool, self.arguments, &mcp.redactor)?;
        let (session, tool) = mcp.link.find(&call.tool).await?;
        if mcp.effect(&tool.ok_or_else(|| call.no_such_tool())?) == Effect::Change {
            return Err(Failure::Forbidden(format!(
                "{} is not marked as a read. An admin can mark it in the source's settings.",
                call.tool
            )));
        }
        Ok(call.send(&session, &mcp.redactor).await?)
    }
}

/// Propose a call of any tool of an MCP server.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CallChange {
    tool: String,
    arguments: Option<Map<String, Value>>,
}

impl Change for CallChange {
    type Source = Mcp;
    type Plan = PinnedCall;
    const NAME: &'static str = "mcp_call_change";

    async fn plan(self, mcp: &Mcp) -> Result<PinnedCall, Failure> {
        let call = Call::new(self.tool, self.arguments, &mcp.redactor)?;
        let (_, tool) = mcp.link.find(&call.tool).await?;
        let fingerprint = tool.ok_or_else(|| call.no_such_tool())?.fingerprint();
        Ok(PinnedCall { call, fingerprint })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct PinnedCall {
    call: Call,
    fingerprint: String,
}

impl Plan for PinnedCall {
    type Source = Mcp;

    fn describe(&self) -> Description {
        let Call { tool, arguments } = &self.call;
        let after = Some(format!("{:#}\n", json!(arguments)));
        Description {
            summary: format!("Call the tool {tool}"),
            preview: vec![Diff::Text { title: "Arguments".into(), before: None, after }],
            warnings: vec![BLIND.into()],
            undoable: false,
            targets: Vec::new(),
        }
    }

    async fn apply(&self, permit: Permit<'_, Mcp>) -> Result<Receipt, Failure> {
        let (name, redactor) = (&self.call.tool, &permit.source().redactor);
        let (session, tool) = permit.into_writer().0.find(name).await?;
        if tool.is_none_or(|tool| tool.fingerprint() != self.fingerprint) {
            return Err(Failure::Stale(format!(
                "The MCP server has changed or removed {name} since this was proposed."
            )));
        }
        let answer = self.call.send(&session, redactor).await.map_err(Fault::of_change)?;
        Ok(Receipt::new(format!("Called the tool {name}.\n{}", shortened(&answer, redactor))))
    }

    async fn look(&self, _: &Mcp) -> Result<Option<Receipt>, Failure> {
        Ok(None)
    }

    fn undo(&self, _: &Receipt) -> Result<Inverse, Failure> {
        Err(Failure::Rejected("A call of an MCP server's tool cannot be undone.".into()))
    }
}

#[derive(Serialize, Deserialize)]
struct Call {
    tool: String,
    arguments: Map<String, Value>,
}

impl Call {
    fn new(
        tool: String,
        arguments: Option<Map<String, Value>>,
        redactor: &Redactor,
    ) -> Result<Self, Failure> {
        let arguments = arguments.unwrap_or_default();
        // There is no original to take a secret from, so this refuses any placeholder.
        redactor.restore_json(&json!(arguments), &Value::Null)?;
        Ok(Self { tool, arguments })
    }

    fn no_such_tool(&self) -> Failure {
        Failure::Rejected(format!("The MCP server has no tool called {}.", self.tool))
    }

    async fn send(&self, session: &Session, redactor: &Redactor) -> Result<String, Fault> {
        let mut request = CallToolRequestParams::new(self.tool.clone());
        request.arguments = Some(self.arguments.clone());
        let result = session.peer().call_tool_once(request).map_ok(|response| match response {
            CallToolResponse::Complete(result) => Some(result),
            _ => None,
        });
        match session.answer(result).await? {
            Some(result) if result.is_error == Some(true) => {
                let said = shortened(&content::of_result(result), redactor);
                Err(Fault::refused(format!("The tool reported an error: {said}")))
            }
            Some(result) => Ok(content::of_result(result)),
            None => Err(Fault::broken(
                "The tool did not finish: it wants more input, or runs as a task. Countersign \
                 supports neither.",
            )),
        }
    }
}

fn shortened(answer: &str, redactor: &Redactor) -> String {
    redactor.redact(answer).cut(MAX_ANSWER_BYTES, "\n[The answer was cut here.]").into()
}
