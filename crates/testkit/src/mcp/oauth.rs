//! The notebook behind its own authorization server, where a refresh token works once.

use serde_json::json;

use super::{Notebook, STATELESS, TOKEN};
use crate::fake::{Received, Reply, Service};

pub const CODE: &str = "the-code";

pub struct Guarded {
    pub notebook: Notebook,
    /// How many pairs of tokens were issued. Only the last one works.
    pub issued: u32,
    /// Whether the last access token still works.
    pub accepts_access: bool,
    pub accepts_refresh: bool,
    /// What the next access token says of its lifetime, in seconds.
    pub expires_in: u32,
}

impl Default for Guarded {
    fn default() -> Self {
        let notebook = Notebook::speaking(STATELESS);
        Self { notebook, issued: 0, accepts_access: false, accepts_refresh: true, expires_in: 3600 }
    }
}

impl Guarded {
    pub fn access_token(&self) -> String {
        format!("opens-the-notebook-{}", self.issued)
    }

    fn refresh_token(&self) -> String {
        format!("renews-{}", self.issued)
    }

    fn issue(&mut self, request: &Received) -> Reply {
        let has = |name: &str, value: &str| {
            url::form_urlencoded::parse(&request.body).any(|pair| pair.0 == name && pair.1 == value)
        };
        let renews = self.accepts_refresh && has("refresh_token", &self.refresh_token());
        if !(has("code", CODE) || renews) || !has("resource", &format!("{}/mcp", request.base)) {
            return Reply::json(400, json!({ "error": "invalid_grant" }));
        }
        self.issued += 1;
        self.accepts_access = true;
        let tokens = json!({
            "token_type": "Bearer",
            "access_token": self.access_token(),
            "refresh_token": self.refresh_token(),
            "expires_in": self.expires_in,
        });
        Reply::json(200, tokens)
    }
}

impl Service for Guarded {
    fn answer(&mut self, request: &Received) -> Reply {
        let base = &request.base;
        let is_signed_in = self.accepts_access
            && request.header("authorization") == Some(&format!("Bearer {}", self.access_token()));
        match request.path.as_str() {
            "/mcp" if is_signed_in => {
                let mut request = request.clone();
                request.headers.insert("authorization", format!("Bearer {TOKEN}").parse().unwrap());
                self.notebook.answer(&request)
            }
            "/mcp" => Reply::empty(401)
                .header("www-authenticate", format!(r#"Bearer resource_metadata="{base}/about""#)),
            "/about" => Reply::json(
                200,
                json!({ "resource": format!("{base}/mcp"), "authorization_servers": [base] }),
            ),
            "/.well-known/oauth-authorization-server" => Reply::json(
                200,
                json!({
                    "issuer": base,
                    "authorization_endpoint": format!("{base}/authorize"),
                    "token_endpoint": format!("{base}/token"),
                    "registration_endpoint": format!("{base}/register"),
                    "code_challenge_methods_supported": ["S256"],
                }),
            ),
            "/register" => Reply::json(
                201,
                json!({ "client_id": "a-client", "redirect_uris": request.json["redirect_uris"] }),
            ),
            "/token" => self.issue(request),
            _ => Reply::empty(404),
        }
    }
}
