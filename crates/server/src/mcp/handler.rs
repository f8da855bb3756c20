//! The protocol's methods. A task is a change in the store, under the change's own id.

use std::sync::Arc;

use axum::http::request::Parts;
use countersign_gate::ChangeId;
use countersign_store::Bearer;
use countersign_tools::Error;
use rmcp::handler::server::common::reject_cursor;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CancelTaskParams, ContentBlock,
    GetTaskParams, GetTaskResult, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig, UpdateTaskParams,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::calls::Call;
use super::report::Report;
use super::tool_list::ToolLists;
use crate::App;
use crate::http::Problem;

type Context = RequestContext<RoleServer>;
type Answer<T> = Result<T, ErrorData>;

#[derive(Clone)]
pub(super) struct Handler {
    app: App,
    tool_lists: Arc<ToolLists>,
}

impl Handler {
    pub(super) fn new(app: App) -> Self {
        Self { app, tool_lists: Arc::default() }
    }

    async fn lists(&self, bearer: &Bearer, tool: &str) -> Answer<bool> {
        let tools = self.tool_lists.of(&self.app, bearer).await.map_err(protocol_error)?;
        Ok(tools.iter().any(|listed| listed.name == tool))
    }

    /// A tool that fails tells the model why. Only an unknown tool is the protocol's affair.
    async fn failed(&self, bearer: &Bearer, tool: &str, error: Error) -> Answer<CallToolResponse> {
        let text = match error {
            Error::Store(_) => return Err(protocol_error(error)),
            Error::Forbidden(_) if !self.lists(bearer, tool).await? => {
                return Err(protocol_error(error));
            }
            Error::Refused(_) | Error::Forbidden(_) => format!("Refused: {error}"),
            _ => error.to_string(),
        };
        Ok(CallToolResult::error(vec![ContentBlock::text(text)]).into())
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let server = Implementation::new("countersign", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_tasks().build())
            .with_server_info(server.with_title("Countersign"))
            .with_instructions(include_str!("instructions.md"))
    }

    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Answer<ListToolsResult> {
        reject_cursor(request.as_ref())?;
        let bearer = bearer(&context)?;
        let tools = self.tool_lists.of(&self.app, &bearer).await.map_err(protocol_error)?;
        Ok(ListToolsResult::with_all_items(tools.to_vec()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        let (bearer, tool) = (bearer(&context)?, request.name.clone());
        // Only a client that declares these with each request can be asked something mid-call.
        let capabilities = context.meta.protocol_version().and(context.client_capabilities());
        let call = Call { app: &self.app, bearer, capabilities: capabilities.unwrap_or_default() };
        match call.answer(request).await {
            Ok(response) => Ok(response),
            Err(error) => self.failed(&bearer, &tool, error).await,
        }
    }

    async fn get_task(&self, request: GetTaskParams, context: Context) -> Answer<GetTaskResult> {
        let (client, id) = (bearer(&context)?.principal, change_id(&request.task_id)?);
        let change = self.app.tools.client_change(&client, id).await.map_err(protocol_error)?;
        Ok(GetTaskResult::new(Report::new(&self.app, id, change).detailed_task()?))
    }

    /// A task asks the client nothing, so no answer from it counts.
    async fn update_task(&self, request: UpdateTaskParams, context: Context) -> Answer<()> {
        let (client, id) = (bearer(&context)?.principal, change_id(&request.task_id)?);
        self.app.tools.client_change(&client, id).await.map(drop).map_err(protocol_error)
    }

    async fn cancel_task(&self, request: CancelTaskParams, context: Context) -> Answer<()> {
        let (client, id) = (bearer(&context)?.principal, change_id(&request.task_id)?);
        self.app.tools.withdraw(&client, id).await.map(drop).map_err(protocol_error)
    }
}

fn bearer(context: &Context) -> Answer<Bearer> {
    let bearer = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get());
    bearer.copied().ok_or_else(|| ErrorData::internal_error("The request lost its token.", None))
}

fn change_id(task: &str) -> Answer<ChangeId> {
    task.parse().map_err(|_| ErrorData::invalid_params("There is no task with that id.", None))
}

fn protocol_error(error: Error) -> ErrorData {
    match error {
        Error::Store(error) => ErrorData::internal_error(Problem::from(error).detail, None),
        _ => ErrorData::invalid_params(error.to_string(), None),
    }
}
