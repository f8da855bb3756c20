//! A tool as its server lists it.

use std::collections::HashSet;

use countersign_gate::{Discovered, Effect};
use countersign_redact::Redactor;
use rmcp::model::Tool;
use serde_json::{Value, json};

use super::fault::Fault;
use super::session::Session;

const MAX_LIST_BYTES: usize = 1_000_000;
const MAX_DESCRIPTION_BYTES: usize = 8000;
/// Providers refuse a whole request if one tool's schema has any of these at its top.
const UNWELCOME_KEYWORDS: [&str; 6] = ["$schema", "allOf", "anyOf", "oneOf", "not", "enum"];

pub(super) struct ServerTool(Tool);

impl ServerTool {
    /// Of several tools with one name, the first counts.
    pub(super) async fn list(session: &Session) -> Result<Vec<Self>, Fault> {
        if session.capabilities().tools.is_none() {
            return Ok(Vec::new());
        }
        let mut tools = session.answer(session.peer().list_all_tools()).await?;
        if json!(tools).to_string().len() > MAX_LIST_BYTES {
            return Err(Fault::refused(
                "The MCP server's list of tools is over 1 MB. Set the server up with fewer.",
            ));
        }
        let mut names = HashSet::new();
        tools.retain(|tool| names.insert(tool.name.clone()));
        Ok(tools.into_iter().map(Self).collect())
    }

    pub(super) fn name(&self) -> &str {
        &self.0.name
    }

    /// Covers all that an admin or an approver judges the tool by.
    pub(super) fn fingerprint(&self) -> String {
        let Tool { name, description, input_schema, .. } = &self.0;
        let mut judged = json!([name, description, input_schema]);
        judged.sort_all_objects();
        blake3::hash(judged.to_string().as_bytes()).to_hex()[..32].to_owned()
    }

    pub(super) fn discovered(&self, effect: Effect, redactor: &Redactor) -> Discovered {
        let Tool { name, description, annotations, .. } = &self.0;
        let description = redactor.redact(description.as_deref().unwrap_or_default());
        Discovered {
            name: name.to_string(),
            description: description.cut(MAX_DESCRIPTION_BYTES, "…").into(),
            schema: self.schema(),
            effect,
            fingerprint: self.fingerprint(),
            read_only_hint: annotations.as_ref().and_then(|hints| hints.read_only_hint),
            destructive_hint: annotations.as_ref().and_then(|hints| hints.destructive_hint),
        }
    }

    /// It may allow more than the server's own, against which the server still checks.
    fn schema(&self) -> Value {
        let mut schema = (*self.0.input_schema).clone();
        schema.retain(|keyword, _| !UNWELCOME_KEYWORDS.contains(&keyword.as_str()));
        schema.insert("type".into(), "object".into());
        schema.entry("properties").or_insert_with(|| json!({}));
        schema.into()
    }
}
