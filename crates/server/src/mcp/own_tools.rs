//! The two tools that belong to this door and to no source.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use countersign_agent::MAX_ATTACHMENT_BYTES;
use countersign_gate::ChangeId;
use countersign_store::Principal;
use countersign_tools::{Error, Result};
use rmcp::model::{CallToolResult, ContentBlock};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::App;

const LONGEST_WAIT_SECONDS: u64 = 45;

pub(super) trait OwnTool: JsonSchema + DeserializeOwned {
    const NAME: &'static str;
}

pub(super) async fn parse<T: OwnTool>(app: &App, arguments: &Value) -> Result<T> {
    match countersign_gate::parse(arguments) {
        Ok(parsed) => Ok(parsed),
        Err(cause) => {
            let cause = app.tools.catalog().await?.redactor.redact(&cause);
            Err(Error::Invalid(format!("The arguments are not valid: {cause}.")))
        }
    }
}

/// Get the state or the outcome of a change that you proposed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ChangeStatus {
    pub(super) id: ChangeId,
    /// How long to wait for a person's decision, up to 45.
    #[serde(default)]
    wait_seconds: u64,
}

impl OwnTool for ChangeStatus {
    const NAME: &'static str = "change_status";
}

impl ChangeStatus {
    pub(super) fn patience(&self) -> Duration {
        Duration::from_secs(self.wait_seconds.min(LONGEST_WAIT_SECONDS))
    }
}

/// Store a file in Countersign, and get the id that a tool takes to attach it. Give `text` or
/// `base64`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct AttachmentUpload {
    /// The file's name, with its extension.
    name: String,
    #[schemars(with = "String")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[schemars(with = "String")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base64: Option<String>,
}

impl OwnTool for AttachmentUpload {
    const NAME: &'static str = "attachment_upload";
}

impl AttachmentUpload {
    pub(super) async fn store(self, app: &App, owner: &Principal) -> Result<CallToolResult> {
        let bytes = match (self.text, self.base64) {
            (Some(text), None) => text.into_bytes(),
            (None, Some(mut encoded)) => {
                encoded.retain(|character| !character.is_ascii_whitespace());
                let decoded = STANDARD.decode(encoded);
                decoded
                    .map_err(|error| Error::Invalid(format!("`base64` is not valid: {error}")))?
            }
            _ => return Err(Error::Invalid("Give exactly one of `text` and `base64`.".into())),
        };
        if bytes.len() > MAX_ATTACHMENT_BYTES {
            return Err(Error::Invalid(format!(
                "An attachment may be up to {} MB. Send a smaller one.",
                MAX_ATTACHMENT_BYTES / 1_000_000
            )));
        }
        let attachment = json!(app.agent.upload(owner, &self.name, &bytes).await?);
        let mut result = CallToolResult::success(vec![ContentBlock::text(attachment.to_string())]);
        result.structured_content = Some(attachment);
        Ok(result)
    }
}
