//! MCP servers, written from the specification and without an SDK.

pub mod oauth;

use serde_json::{Value, json};

use crate::fake::{Fake, Received, Reply, Service};
use crate::specimen::Specimen;

/// The first protocol version without `initialize` and sessions.
pub const STATELESS: &str = "2026-07-28";
pub const VERSIONS: [&str; 5] = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", STATELESS];
pub const TOKEN: &str = "notebook-token-4c1e77";
/// For `sh -c`.
pub const STDIO_SERVER: &str = include_str!("stdio.sh");

pub struct Notebook {
    pub notes: Vec<String>,
    /// As `tools/list` gives them.
    pub tools: Vec<Value>,
    /// Change it, and the server has forgotten its clients.
    pub session: u32,
    version: &'static str,
}

impl Notebook {
    fn speaking(version: &'static str) -> Self {
        let tools = vec![
            json!({
                "name": "list_notes",
                "description": "List the notes.",
                "inputSchema": { "type": "object" },
                "annotations": { "readOnlyHint": true },
            }),
            json!({
                "name": "add_note",
                "description": "Add a note.",
                "inputSchema": { "type": "object", "properties": { "text": { "type": "string" } } },
                "annotations": { "destructiveHint": false },
            }),
        ];
        Self { notes: vec!["Buy milk".into()], tools, session: 1, version }
    }

    /// None for a notification.
    fn respond(&mut self, request: &Value) -> Option<Value> {
        let id = request.get("id")?;
        Some(match self.result(request["method"].as_str()?, &request["params"]) {
            Ok(mut result) => {
                if self.version == STATELESS {
                    result["resultType"] = "complete".into();
                }
                json!({ "jsonrpc": "2.0", "id": id, "result": result })
            }
            Err((code, message)) => {
                json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
            }
        })
    }

    fn result(&mut self, method: &str, params: &Value) -> Result<Value, (i32, &'static str)> {
        let capabilities = json!({ "tools": {}, "resources": {} });
        let identity = json!({ "name": "notebook", "version": "1.0" });
        Ok(match method {
            "server/discover" if self.version == STATELESS => json!({
                "supportedVersions": [STATELESS],
                "capabilities": capabilities,
                "ttlMs": 0,
                "cacheScope": "private",
                "_meta": { "io.modelcontextprotocol/serverInfo": identity },
            }),
            "initialize" if self.version != STATELESS => json!({
                "protocolVersion": self.version,
                "capabilities": capabilities,
                "serverInfo": identity,
            }),
            "tools/list" => self.page_of_tools(params["cursor"].as_str()),
            "tools/call" => self.call(params["name"].as_str().unwrap(), &params["arguments"]),
            "resources/list" => json!({ "resources": [{ "uri": "notes://all", "name": "Notes" }] }),
            "resources/read" if params["uri"] == "notes://all" => {
                json!({ "contents": [{ "uri": "notes://all", "text": self.notes.join("\n") }] })
            }
            "resources/read" => return Err((-32602, "No such resource")),
            _ => return Err((-32601, "Method not found")),
        })
    }

    /// One tool on each page, which the client is invited to keep for an hour.
    fn page_of_tools(&self, cursor: Option<&str>) -> Value {
        let index: usize = cursor.map_or(0, |cursor| cursor.parse().unwrap());
        let mut page =
            json!({ "tools": [self.tools[index]], "ttlMs": 3_600_000, "cacheScope": "private" });
        if index + 1 < self.tools.len() {
            page["nextCursor"] = (index + 1).to_string().into();
        }
        page
    }

    /// A tool that a test has added echoes its arguments.
    fn call(&mut self, tool: &str, arguments: &Value) -> Value {
        let (text, is_error) = match (tool, arguments["text"].as_str()) {
            ("list_notes", _) => (self.notes.join("\n"), false),
            ("add_note", None) => ("A note needs text.".into(), true),
            ("add_note", Some(text)) => {
                self.notes.push(text.into());
                (format!("That is note {}.", self.notes.len()), false)
            }
            _ => (arguments.to_string(), false),
        };
        json!({ "content": [{ "type": "text", "text": text }], "isError": is_error })
    }
}

impl Service for Notebook {
    fn answer(&mut self, request: &Received) -> Reply {
        if request.header("authorization") != Some(&format!("Bearer {TOKEN}")) {
            return Reply::empty(401).header("www-authenticate", "Bearer");
        }
        if request.method != "POST" {
            return Reply::empty(405);
        }
        let session = self.session.to_string();
        if request.header("mcp-session-id").is_some_and(|given| given != session) {
            return Reply::empty(404);
        }
        match self.respond(&request.json) {
            Some(answer) if request.json["method"] == "initialize" => {
                Reply::json(200, answer).header("mcp-session-id", session)
            }
            Some(answer) => Reply::json(200, answer),
            None => Reply::empty(202),
        }
    }

    fn is_write(&self, request: &Received) -> bool {
        request.json["method"] == "tools/call" && request.json["params"]["name"] != "list_notes"
    }
}

/// The fake over HTTP, and the settings of a source for it.
pub async fn start(version: &'static str) -> (Fake<Notebook>, Value) {
    let fake = Fake::start(Notebook::speaking(version), "/mcp").await;
    let settings = json!({ "url": fake.url(), "token": TOKEN });
    (fake, settings)
}

pub async fn specimen() -> Specimen {
    let (fake, mut settings) = start(STATELESS).await;
    settings["reads"] = json!({ "list_notes": "3eb946922484fef8591b4338d9aa6914" });
    Specimen::new("mcp", fake, settings, |tool| {
        Some(match tool {
            "mcp_list_resources" => json!({}),
            "mcp_read_resource" => json!({ "uri": "notes://all" }),
            "mcp_call_read" => json!({ "tool": "list_notes" }),
            "mcp_call_change" => json!({ "tool": "add_note", "arguments": { "text": "Call Ada" } }),
            _ => return None,
        })
    })
}
