//! An MCP client, in plain JSON.

use countersign_gate::Mode;
use countersign_store::Scope;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use super::{Answer, Api, Proposed, TestApp};

#[derive(Clone)]
pub(crate) struct Mcp {
    pub(crate) api: Api,
    /// With these it speaks 2026-07-28, and without them 2025-06-18.
    capabilities: Option<Value>,
}

impl TestApp {
    /// A client with a new token of the owner's.
    pub(crate) async fn mcp(&self, mode: Mode) -> Mcp {
        Mcp::new(self.owner(Scope::Mcp, mode).await)
    }
}

impl Api {
    /// The change that a call's result or task names.
    pub(crate) async fn named_in(&self, result: &Value) -> Proposed {
        let id = result["structuredContent"]["id"].as_str().or(result["taskId"].as_str());
        let id = id.unwrap_or_else(|| panic!("no change in {result}"));
        self.proposed(self.get(&format!("/changes/{id}")).await.ok())
    }

    /// The newest change that waits, once there is one.
    pub(crate) async fn next_pending(&self) -> Proposed {
        let newest =
            async || self.get("/changes?state=pending").await.ok()["items"].get(0).cloned();
        self.proposed(super::eventually("a change", newest).await)
    }
}

impl Proposed {
    pub(crate) async fn allow_for_hour(&self) -> Answer {
        self.act("approve", json!({ "digest": self.card["digest"], "allow_for_hour": true })).await
    }
}

impl Mcp {
    pub(crate) fn new(api: Api) -> Self {
        Self { api, capabilities: None }
    }

    pub(crate) fn declaring(&self, capabilities: Value) -> Self {
        Self { capabilities: Some(capabilities), ..self.clone() }
    }

    /// Its calls are never held.
    pub(crate) fn with_tasks(&self) -> Self {
        self.declaring(json!({ "extensions": { "io.modelcontextprotocol/tasks": {} } }))
    }

    pub(crate) fn request(&self, method: &str, mut params: Value) -> RequestBuilder {
        let mut request = self.api.outside_api(Method::POST, "/mcp");
        let mut version = "2025-06-18";
        if let Some(capabilities) = &self.capabilities {
            version = "2026-07-28";
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": version,
                "io.modelcontextprotocol/clientInfo": { "name": "tests", "version": "1" },
                "io.modelcontextprotocol/clientCapabilities": capabilities,
            });
            let name = params["name"].as_str().or(params["taskId"].as_str()).unwrap_or_default();
            request = request.header("mcp-method", method).header("mcp-name", name);
        }
        request
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", version)
            .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))
    }

    pub(crate) async fn send(&self, method: &str, params: Value) -> Answer {
        Answer::to(self.request(method, params)).await
    }

    pub(crate) async fn result(&self, method: &str, params: Value) -> Value {
        let answer = self.send(method, params).await.ok();
        answer.get("result").unwrap_or_else(|| panic!("{answer}")).clone()
    }

    pub(crate) async fn call(&self, tool: &str, arguments: Value) -> Value {
        self.result("tools/call", json!({ "name": tool, "arguments": arguments })).await
    }

    /// The text of a call that failed.
    pub(crate) async fn failure(&self, tool: &str, arguments: Value) -> String {
        let result = self.call(tool, arguments).await;
        assert_eq!(result["isError"], true, "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }
}
