use std::collections::HashMap;

use chrono::TimeDelta;
use countersign_testkit::fake::Fake;
use countersign_testkit::mcp::STATELESS;
use countersign_testkit::mcp::oauth::{CODE, Guarded};
use countersign_tools::Tools;
use futures::future::join_all;
use serde_json::{Value, json};
use url::Url;

use super::{add, mark_as_read, read, with_notebook};
use crate::support::{Answer, TestApp};

const UNAUTHORIZED: &str = "The MCP server wants a token that it accepts.";

async fn guarded() -> (TestApp, Fake<Guarded>) {
    let (app, fake) = (TestApp::new().await, Fake::start(Guarded::default(), "").await);
    add(&app, "book", json!({ "url": format!("{}/mcp", fake.url()) })).await;
    (app, fake)
}

/// The attempt, and the page that the browser is sent to.
async fn begin(app: &TestApp) -> (Value, Url) {
    let begun = app.post("/sources/book/sign-in/start", json!({})).await.ok();
    (begun["attempt"].clone(), begun["url"].as_str().unwrap().parse().unwrap())
}

/// Where the browser comes back to from that page.
fn back_from(page: &Url, answer: &str) -> String {
    let asked: HashMap<_, _> = page.query_pairs().collect();
    format!("{}?state={}&{answer}", asked["redirect_uri"], asked["state"])
}

async fn finish(app: &TestApp, attempt: &Value, url: &str) -> Answer {
    app.post("/sources/book/sign-in", json!({ "attempt": attempt, "url": url })).await
}

async fn sign_in(app: &TestApp) {
    let (attempt, page) = begin(app).await;
    finish(app, &attempt, &back_from(&page, &format!("code={CODE}"))).await.ok();
}

async fn notes(app: &TestApp) -> Answer {
    app.call("mcp_read_resource", json!({ "uri": "notes://all" })).await
}

#[tokio::test]
async fn one_countersign_signs_in_to_another_and_stays_signed_in() {
    let (app, other) = (TestApp::new().await, TestApp::new().await);
    add(&app, "book", json!({ "url": format!("{}/mcp", other.url) })).await;
    let (attempt, page) = begin(&app).await;
    let consent = format!("/authorization?{}", page.query().unwrap());
    let allowed = other.browser("owner").await.post(&consent, json!({ "mode": "ask" })).await.ok();
    finish(&app, &attempt, allowed["redirect"].as_str().unwrap()).await.ok();

    mark_as_read(&app, "book", "file_read").await;
    let arguments = json!({ "path": "runbook.md" });
    let runbook = read(&other, "file_read", arguments.clone()).await;
    assert_eq!(read(&app, "book__file_read", arguments.clone()).await, runbook);
    other.clock.skip(TimeDelta::hours(2));
    assert_eq!(read(&app, "book__file_read", arguments).await, runbook);
}

#[tokio::test]
async fn a_sign_in_lasts_until_signing_out_and_its_tokens_stay_hidden() {
    let (app, fake) = guarded().await;
    assert!(notes(&app).await.problem().1.starts_with(UNAUTHORIZED));
    sign_in(&app).await;
    let token = fake.with(|it| it.access_token());
    fake.with(|it| it.notebook.notes = vec![format!("You are {token}.")]);
    assert_eq!(notes(&app).await.ok()["text"], "You are [secret].");

    let source = app.get("/sources/book").await.ok();
    assert_eq!(source["signed_in"], true);
    assert!(!source.to_string().contains(&token));

    app.delete("/sources/book/credential?of_workspace=true").await.ok();
    assert!(notes(&app).await.problem().1.starts_with(UNAUTHORIZED));
}

#[tokio::test]
async fn callers_on_several_nodes_share_one_renewal() {
    let (app, fake) = guarded().await;
    sign_in(&app).await;
    fake.with(|it| it.accepts_access = false);
    let workspace = app.store().default_workspace().await.unwrap().id;
    let on_a_new_node = async |_| {
        let tools = Tools::new(app.store().clone(), countersign_connectors::kinds(), vec![], "");
        let catalog = tools.catalog().await.unwrap();
        catalog.source(workspace, "book").unwrap().discover().await.unwrap().len()
    };
    assert_eq!(join_all((0..4).map(&on_a_new_node)).await, [2; 4]);
    assert_eq!(fake.with(|it| it.issued), 2);
}

#[tokio::test]
async fn an_expired_token_is_renewed_unasked_and_a_revoked_sign_in_says_so() {
    let (app, fake) = guarded().await;
    fake.with(|it| it.expires_in = 0);
    sign_in(&app).await;
    fake.with(|it| it.expires_in = 3600);
    assert_eq!(notes(&app).await.ok()["text"], "Buy milk");
    assert_eq!(fake.with(|it| it.issued), 2);

    fake.with(|it| (it.accepts_access, it.accepts_refresh) = (false, false));
    assert!(notes(&app).await.problem().1.starts_with("The sign-in to the MCP server has ended."));
}

#[tokio::test]
async fn only_the_answer_to_this_attempt_signs_in() {
    let (app, fake) = guarded().await;
    let ((attempt, page), (_, other_page)) = (begin(&app).await, begin(&app).await);
    let answers = [
        (back_from(&other_page, &format!("code={CODE}")), "not the answer to this sign-in"),
        (back_from(&page, "error=access_denied"), "was refused: access_denied"),
        (back_from(&page, "code=another"), "invalid_grant"),
        (back_from(&page, &format!("code={CODE}&iss=https://other.example")), "issuer mismatch"),
    ];
    for (url, explanation) in answers {
        let answer = finish(&app, &attempt, &url).await;
        assert!(answer.problem().1.contains(explanation), "{answer:?}");
    }
    assert_eq!(fake.with(|it| it.issued), 0);
}

#[tokio::test]
async fn tokens_do_not_follow_a_source_to_another_server() {
    let ((app, _first), second) = (guarded().await, Fake::start(Guarded::default(), "").await);
    sign_in(&app).await;
    let moved = json!({ "settings": { "url": format!("{}/mcp", second.url()) } });
    assert!(app.post("/sources/book/test", moved.clone()).await.problem().1.contains(UNAUTHORIZED));
    assert_eq!(app.patch("/sources/book", moved).await.ok()["signed_in"], false);
    assert!(second.requests().iter().all(|request| request.header("authorization").is_none()));
}

#[tokio::test]
async fn a_server_without_a_sign_in_says_so() {
    let (app, _fake) = with_notebook(STATELESS).await;
    assert_eq!(
        app.post("/sources/book/sign-in/start", json!({})).await.problem().1,
        "This MCP server offers no sign-in. If it needs a token, give that."
    );
}
