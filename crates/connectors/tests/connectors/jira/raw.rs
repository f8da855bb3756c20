use countersign_gate::{Diff, Failure};
use countersign_redact::placeholders;
use countersign_testkit::fake::{Fault, Reply};
use serde_json::{Value, json};

use super::{Site, scoped_to, sites};

fn api(site: &Site, rest: &str) -> String {
    format!("/rest/api/{}/{rest}", site.either(3, 2))
}

async fn assert_forbidden(site: &Site, method: &str, path: &str) {
    let earlier = site.fake.requests().len();
    let failure = match method {
        "GET" => site.source.read("jira_api_get", json!({ "path": path })).await.err(),
        _ => site
            .source
            .plan("jira_api_change", json!({ "method": method, "path": path }))
            .await
            .err(),
    };
    assert!(matches!(failure, Some(Failure::Forbidden(_))), "{method} {path}: {failure:?}");
    assert_eq!(site.fake.requests().len(), earlier, "{method} {path}");
}

#[tokio::test]
async fn a_raw_change_shows_the_exact_request_and_offers_no_undo() {
    for site in scoped_to(&["OPS"]).await {
        let path = api(&site, "issue/OPS-7/watchers");
        let done = site
            .change(
                "jira_api_change",
                json!({ "method": "POST", "path": path, "body": "\"mlee\"" }),
            )
            .await;
        let card = &done.proposal.description;
        let after = Some(format!("POST {path}\n\n\"mlee\""));
        assert_eq!(card.preview, [Diff::Text { title: "Request".into(), before: None, after }]);
        assert!(!card.undoable);
        assert_eq!(site.last_sent(), "mlee");
        let whole_address = format!("{}{path}", site.fake.url());
        assert_eq!(
            site.read("jira_api_get", json!({ "path": whole_address })).await,
            r#"{"watchCount":1}"#
        );
    }
}

#[tokio::test]
async fn a_raw_call_stays_on_the_api_and_away_from_secrets_and_sign_in() {
    let paths = [
        "http://elsewhere.invalid/rest/api/2/myself",
        "//elsewhere.invalid/rest/api/2/myself",
        "/rest/api/2/../../../secure/admin",
        "/rest/api/2/%2e%2e/x",
        "/rest/api/2/%252e%252e/x",
        "/rest/api/2/a%2Fb",
        "/rest/api/2/webhook;x",
        "/rest/api/2/WebHook.json",
        "/rest/api/2/application-properties",
        "/rest/pat/latest/tokens",
        "/rest/auth/1/session",
        "/rest/api/2/myself?os_username=root",
        "/rest/api/2/myself?%5Fmethod=DELETE",
    ];
    for site in sites().await {
        for path in paths {
            assert_forbidden(&site, "GET", path).await;
            assert_forbidden(&site, "POST", path).await;
        }
        let headers = json!({ "path": api(&site, "myself"), "headers": { "Host": "x" } });
        assert!(site.source.read("jira_api_get", headers).await.is_err());
    }
}

#[tokio::test]
async fn a_raw_change_is_no_way_around_the_tools_that_check_audience_and_staleness() {
    for site in sites().await {
        assert_forbidden(&site, "POST", &api(&site, "issue/HELP-1/comment/")).await;
        assert_forbidden(&site, "POST", &api(&site, "issue/HELP-1/comment.json")).await;
        assert_forbidden(&site, "POST", "/rest/servicedeskapi/request/HELP-1/comment").await;
        assert_forbidden(&site, "POST", "/rest/servicedeskapi/request/HELP-1/attachment").await;
        assert_forbidden(&site, "PUT", "/rest/api/latest/issue/OPS-7").await;
        assert_forbidden(&site, "POST", &api(&site, "issue/OPS-7/transitions")).await;
    }
}

#[tokio::test]
async fn with_a_scope_only_what_can_be_placed_inside_it_is_reached() {
    for site in scoped_to(&["OPS"]).await {
        for rest in [
            "issue/HR-1/watchers",
            "issue/10009/watchers",
            "issue/OPS-7",
            "search?jql=",
            "attachment/1",
            "project",
        ] {
            assert_forbidden(&site, "GET", &api(&site, rest)).await;
        }
        assert_forbidden(&site, "DELETE", &api(&site, "project/OPS")).await;
        assert_forbidden(&site, "POST", &api(&site, "issue/OPS-7/worklog/move")).await;
        site.read("jira_api_get", json!({ "path": api(&site, "project/OPS/versions") })).await;
    }
}

#[tokio::test]
async fn a_raw_answer_hides_values_under_secret_names() {
    for site in sites().await {
        let property = json!({ "key": "db_password", "value": "correct horse" });
        site.fake.fail_next_read(Fault::Reply(Reply::json(200, property)));
        let text = site
            .read("jira_api_get", json!({ "path": api(&site, "project/OPS/properties/db") }))
            .await;
        assert!(text.starts_with(r#"{"key":"db_password","value":"[secret:"#), "{text}");
    }
}

#[tokio::test]
async fn markup_in_a_raw_answer_does_not_disguise_a_secret() {
    let document = |content| {
        let paragraph = json!({ "type": "paragraph", "content": content });
        json!({ "type": "doc", "version": 1, "content": [paragraph] })
    };
    let name = json!({ "type": "text", "text": "Password:", "marks": [{ "type": "strong" }] });
    let harmless = json!([document(json!([name])), "*Bold* and {{code}}"]);
    let answer = json!({
        "adf": document(json!([name, { "type": "text", "text": " Tr0ub4dor-9x" }])),
        "wiki": "*Password:* Tr0ub4dor-9x",
        "renderedBody": "<b>Password:</b> Tr0ub4dor-9x",
        "harmless": harmless,
    });
    for site in sites().await {
        site.fake.fail_next_read(Fault::Reply(Reply::json(200, answer.clone())));
        let path = api(&site, "issue/OPS-7/comment");
        let text = site.read("jira_api_get", json!({ "path": path })).await;
        let hidden = format!("**Password:** {}", &text[placeholders(&text).next().unwrap()]);
        assert_eq!(
            text.parse::<Value>().unwrap(),
            json!({ "adf": hidden, "wiki": hidden, "harmless": harmless })
        );
    }
}
