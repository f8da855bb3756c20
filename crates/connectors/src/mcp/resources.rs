use countersign_gate::{Failure, Read};
use rmcp::model::ReadResourceRequestParams;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fault::FaultKind;
use super::{Mcp, content};

const NONE: &str = "This MCP server has no resources.";

/// List the resources of an MCP server, and the templates of further resource URIs.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ListResources {
    /// Only lines with this text.
    containing: Option<String>,
}

impl Read for ListResources {
    type Source = Mcp;
    const NAME: &'static str = "mcp_list_resources";

    async fn run(self, mcp: &Mcp) -> Result<String, Failure> {
        let (session, _) = mcp.link.ready().await?;
        if session.capabilities().resources.is_none() {
            return Ok(NONE.into());
        }
        let resources = session.answer(session.peer().list_all_resources()).await?;
        let templates = match session.answer(session.peer().list_all_resource_templates()).await {
            Err(fault) if fault.kind == FaultKind::Refused => Vec::new(),
            templates => templates?,
        };
        let resources = resources.into_iter().map(|it| (it.uri, it.name, it.description));
        let templates = templates.into_iter().map(|it| (it.uri_template, it.name, it.description));
        let lines = resources.chain(templates).map(|(uri, name, description)| {
            let about = description.map(|text| format!(": {}", text.replace('\n', " ")));
            format!("{uri} | {name}{}", about.unwrap_or_default())
        });
        // A search of the text as it came would tell what a secret in it contains.
        let shown = lines.map(|line| String::from(mcp.redactor.redact(&line)));
        let wanted = self.containing.unwrap_or_default().to_lowercase();
        let found: Vec<_> = shown.filter(|line| line.to_lowercase().contains(&wanted)).collect();
        Ok(if found.is_empty() { "No resources were found.".into() } else { found.join("\n") })
    }
}

/// Read a resource of an MCP server.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ReadResource {
    uri: String,
}

impl Read for ReadResource {
    type Source = Mcp;
    const NAME: &'static str = "mcp_read_resource";

    async fn run(self, mcp: &Mcp) -> Result<String, Failure> {
        let (session, _) = mcp.link.ready().await?;
        if session.capabilities().resources.is_none() {
            return Err(Failure::Rejected(NONE.into()));
        }
        let request = session.peer().read_resource(ReadResourceRequestParams::new(self.uri));
        Ok(content::of_resources(session.answer(request).await?.contents))
    }
}
