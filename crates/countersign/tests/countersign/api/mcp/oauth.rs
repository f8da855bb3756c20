use chrono::TimeDelta;
use countersign_gate::Role;
use reqwest::Method;
use serde_json::{Value, json};
use url::{Url, form_urlencoded};

use super::refund;
use crate::support::{Answer, Api, Mcp, TestApp};

const REDIRECT: &str = "http://127.0.0.1:33418/callback";
/// The pair in appendix B of RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

/// A registered client, and the owner's browser.
struct Flow {
    app: TestApp,
    browser: Api,
    client_id: Value,
}

fn encoded(mut fields: Value, instead: Value) -> String {
    fields.as_object_mut().unwrap().extend(instead.as_object().unwrap().clone());
    let pairs = fields.as_object().unwrap().iter().map(|(key, it)| (key, it.as_str().unwrap()));
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

async fn register(app: &TestApp, redirect: &str) -> Answer {
    let client = json!({ "client_name": "Editor", "redirect_uris": [redirect] });
    Answer::to(app.without_token().outside_api(Method::POST, "/oauth/register").json(&client)).await
}

impl Flow {
    async fn start() -> Self {
        let app = TestApp::new().await;
        let client_id = register(&app, REDIRECT).await.ok()["client_id"].clone();
        Self { browser: app.browser("owner").await, app, client_id }
    }

    fn consent_path(&self, instead: Value) -> String {
        let request = json!({
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": REDIRECT,
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "state": "a&b",
            "resource": format!("{}/mcp", self.app.url),
        });
        format!("/authorization?{}", encoded(request, instead))
    }

    /// The query that the client is sent back with.
    async fn answer(&self, mode: Value) -> Value {
        let path = self.consent_path(json!({}));
        let answer = self.browser.post(&path, json!({ "mode": mode })).await.ok();
        let redirect = answer["redirect"].as_str().unwrap();
        assert!(redirect.starts_with(&format!("{REDIRECT}?")), "{redirect}");
        Url::parse(redirect).unwrap().query_pairs().collect()
    }

    async fn post_token(&self, fields: Value, instead: Value) -> Answer {
        let request = self.app.without_token().outside_api(Method::POST, "/oauth/token");
        let request = request.header("content-type", "application/x-www-form-urlencoded");
        Answer::to(request.body(encoded(fields, instead))).await
    }

    async fn redeem(&self, code: &Value, instead: Value) -> Answer {
        let fields = json!({
            "grant_type": "authorization_code",
            "client_id": self.client_id,
            "code": code,
            "code_verifier": VERIFIER,
            "redirect_uri": REDIRECT,
        });
        self.post_token(fields, instead).await
    }

    async fn sign_in(&self, mode: &str) -> Value {
        self.redeem(&self.answer(json!(mode)).await["code"], json!({})).await.ok()
    }

    async fn refresh(&self, secret: &Value) -> Answer {
        let fields = json!({ "grant_type": "refresh_token", "client_id": self.client_id });
        self.post_token(fields, json!({ "refresh_token": secret })).await
    }

    fn client(&self, secret: &Value) -> Mcp {
        Mcp::new(Api::new(&self.app.url, secret.as_str().unwrap()))
    }

    async fn gets_in(&self, secret: &Value) -> bool {
        self.client(secret).send("tools/list", json!({})).await.status == 200
    }
}

#[tokio::test]
async fn a_client_without_a_token_is_led_to_the_authorization_server() {
    let app = TestApp::new().await;
    let (stranger, url) = (app.without_token(), &app.url);
    let refused = Mcp::new(stranger.clone()).request("tools/list", json!({})).send().await.unwrap();
    let path = "/.well-known/oauth-protected-resource/mcp";
    assert_eq!(
        refused.headers()["www-authenticate"],
        format!(r#"Bearer resource_metadata="{url}{path}""#)
    );
    let resource = Answer::to(stranger.outside_api(Method::GET, path)).await.ok();
    assert_eq!(resource["resource"], format!("{url}/mcp"));
    assert_eq!(resource["authorization_servers"], json!([url]));
    let server = stranger.outside_api(Method::GET, "/.well-known/oauth-authorization-server");
    assert_eq!(Answer::to(server).await.ok()["issuer"], *url);

    let by_name = url.replace("http://127.0.0.1", "localhost");
    let resource = Answer::to(stranger.outside_api(Method::GET, path).header("host", &by_name));
    assert_eq!(resource.await.ok()["resource"], format!("http://{by_name}/mcp"));
}

#[tokio::test]
async fn consent_gives_a_token_in_the_chosen_mode_that_can_be_revoked() {
    let flow = Flow::start().await;
    let shown = flow.browser.get(&flow.consent_path(json!({}))).await.ok();
    assert_eq!(shown, json!({ "name": "Editor", "destination": "http://127.0.0.1:33418" }));
    let issued = flow.sign_in("read-only").await;
    let client = flow.client(&issued["access_token"]);
    assert!(client.failure("sql_change", refund("A")).await.contains("The mode is Read-only"));
    assert_eq!(client.api.get("/changes").await.status, 403);

    let token = flow.browser.get("/tokens").await.ok()["items"][0].clone();
    assert_eq!([&token["name"], &token["scope"]], ["Editor", "mcp"]);
    flow.browser.delete(&format!("/tokens/{}", token["id"].as_str().unwrap())).await.ok();
    assert!(!flow.gets_in(&issued["access_token"]).await);
    assert_eq!(flow.refresh(&issued["refresh_token"]).await.body["error"], "invalid_grant");
}

#[tokio::test]
async fn the_token_is_for_the_chosen_workspace_alone() {
    let mut flow = Flow::start().await;
    let elsewhere = flow.app.new_workspace("elsewhere").await;
    flow.browser = flow.app.user_of(elsewhere, "member", Role::Member).await;
    let client = flow.client(&flow.sign_in("ask").await["access_token"]);
    let call = json!({ "name": "file_read", "arguments": { "path": "runbook.md" } });
    assert_eq!(client.send("tools/call", call).await.body["error"]["code"], -32602);
}

#[tokio::test]
async fn a_refusal_goes_back_with_the_state_and_no_code() {
    let flow = Flow::start().await;
    let refused = json!({ "error": "access_denied", "iss": flow.app.url, "state": "a&b" });
    assert_eq!(flow.answer(Value::Null).await, refused);
}

#[tokio::test]
async fn a_request_that_is_not_exactly_right_gets_no_code() {
    let flow = Flow::start().await;
    for fault in [
        json!({ "redirect_uri": format!("{REDIRECT}/more") }),
        json!({ "code_challenge_method": "plain" }),
        json!({ "code_challenge": "" }),
        json!({ "response_type": "token" }),
        json!({ "client_id": "unregistered" }),
        json!({ "resource": "https://other.example/mcp" }),
    ] {
        let path = flow.consent_path(fault.clone());
        assert_eq!(flow.browser.post(&path, json!({ "mode": "ask" })).await.status, 422, "{fault}");
    }
    for unsafe_uri in ["javascript:void(0)", "http://other.example/", "https://a.example/#b"] {
        assert_eq!(register(&flow.app, unsafe_uri).await.status, 400, "{unsafe_uri}");
    }
    register(&flow.app, "editor://extension/callback").await.ok();
}

#[tokio::test]
async fn a_code_works_once_for_its_own_request_and_for_five_minutes() {
    let flow = Flow::start().await;
    let code = flow.answer(json!("ask")).await["code"].clone();
    for fault in [
        json!({ "code_verifier": CHALLENGE }),
        json!({ "redirect_uri": "http://127.0.0.1:1/callback" }),
        json!({ "client_id": "another" }),
        json!({ "resource": "https://other.example/mcp" }),
    ] {
        assert_eq!(flow.redeem(&code, fault.clone()).await.status, 400, "{fault}");
    }
    assert_eq!((flow.refresh(&code).await.status, flow.gets_in(&code).await), (400, false));
    flow.redeem(&code, json!({})).await.ok();
    assert_eq!(flow.redeem(&code, json!({})).await.status, 400);

    let late = flow.answer(json!("ask")).await["code"].clone();
    flow.app.clock.skip(TimeDelta::minutes(5));
    assert_eq!(flow.redeem(&late, json!({})).await.status, 400);
}

#[tokio::test]
async fn a_refresh_replaces_both_secrets_and_keeps_the_clients_changes() {
    let flow = Flow::start().await;
    let first = flow.sign_in("ask").await;
    let call = async |issued: &Value| {
        flow.client(&issued["access_token"]).with_tasks().call("sql_change", refund("A")).await
    };
    let task = call(&first).await;
    let second = flow.refresh(&first["refresh_token"]).await.ok();
    assert!(!flow.gets_in(&first["access_token"]).await);
    assert_eq!(flow.refresh(&first["refresh_token"]).await.status, 400);
    assert_eq!(call(&second).await["taskId"], task["taskId"]);

    flow.app.clock.skip(TimeDelta::hours(1));
    assert!(!flow.gets_in(&second["access_token"]).await);
    let third = flow.refresh(&second["refresh_token"]).await.ok();
    assert!(flow.gets_in(&third["access_token"]).await);
}

#[tokio::test]
async fn a_spent_refresh_token_that_turns_up_later_revokes_the_token() {
    let flow = Flow::start().await;
    let first = flow.sign_in("ask").await;
    let second = flow.refresh(&first["refresh_token"]).await.ok();
    flow.app.clock.skip(TimeDelta::minutes(1));
    assert_eq!(flow.refresh(&first["refresh_token"]).await.status, 400);
    assert!(!flow.gets_in(&second["access_token"]).await);
}

#[tokio::test]
async fn only_an_http_address_on_loopback_may_change_its_port() {
    let mut flow = Flow::start().await;
    for (registered, asked, status) in [
        (REDIRECT, "http://127.0.0.1:50000/callback", 200),
        ("http://[::1]/callback", "http://[::1]:50000/callback", 200),
        (REDIRECT, "http://127.0.0.1:50000/other", 422),
        (REDIRECT, "http://localhost:33418/callback", 422),
        ("https://a.example/callback", "https://a.example:50000/callback", 422),
    ] {
        flow.client_id = register(&flow.app, registered).await.ok()["client_id"].clone();
        let path = flow.consent_path(json!({ "redirect_uri": asked }));
        let answer = flow.browser.post(&path, json!({ "mode": "ask" })).await;
        assert_eq!(answer.status, status, "{asked}");
    }
}
