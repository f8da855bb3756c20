use countersign_gate::Diff;
use countersign_redact::placeholders;
use countersign_testkit::source::PLANTED_SECRET;
use serde_json::json;

use super::{Site, sites};

/// Markdown would escape its star and its underscores.
const PASSWORD: &str = "x9*Tq-_hunter2_-Zk";

async fn description(site: &Site) -> String {
    let text = site.read("jira_get_issue", json!({ "key": "OPS-7" })).await;
    text.split("## Description\n").nth(1).unwrap().lines().next().unwrap().to_owned()
}

#[tokio::test]
async fn a_secret_is_hidden_and_survives_an_edit_around_it() {
    for site in sites().await {
        let text = |verb| format!("{verb} with {PLANTED_SECRET} and password={PASSWORD} today");
        site.set("OPS-7", json!({ "description": site.rich_text(&text("Fails")) }));
        let shown = description(&site).await;
        assert!(placeholders(&shown).count() == 2 && !shown.contains("hunter"), "{shown}");

        let edited = shown.replace("Fails", "Works");
        let done = site.edit("OPS-7", json!({ "Description": edited })).await;
        let diff =
            Diff::Text { title: "Description".into(), before: Some(shown), after: Some(edited) };
        assert_eq!(done.proposal.description.preview, [diff]);
        assert_eq!(site.field("OPS-7", "description"), site.rich_text(&text("Works")));
    }
}

#[tokio::test]
async fn a_placeholder_cannot_be_carried_anywhere_else() {
    for site in sites().await {
        site.set("OPS-7", json!({ "description": site.rich_text(PLANTED_SECRET) }));
        let hidden = description(&site).await;
        let body = json!({ "note": hidden }).to_string();
        let attempts = [
            ("jira_add_comment", json!({ "key": "OPS-7", "body": hidden })),
            ("jira_add_comment", json!({ "key": "OPS-7", "body": hidden, "format": "wiki" })),
            ("jira_edit_issue", json!({ "key": "OPS-7", "fields": { "Summary": hidden } })),
            ("jira_edit_issue", json!({ "key": "OPS-8", "fields": { "Description": hidden } })),
            ("jira_create_version", json!({ "project": "OPS", "name": hidden })),
            (
                "jira_api_change",
                json!({ "method": "PUT", "path": "/rest/api/2/issue/OPS-7/properties/a", "body": body }),
            ),
        ];
        for (tool, arguments) in attempts {
            let objection = site.objection(tool, arguments).await;
            assert!(
                objection.starts_with(&format!("The placeholder {hidden} stands for no")),
                "{objection}"
            );
        }
    }
}

#[tokio::test]
async fn a_secret_in_a_summary_survives_its_edit() {
    for site in sites().await {
        site.set("OPS-7", json!({ "summary": format!("Leak of {PLANTED_SECRET}") }));
        let text = site.read("jira_get_issue", json!({ "key": "OPS-7" })).await;
        let hidden = &text[placeholders(&text).next().unwrap()];
        site.edit("OPS-7", json!({ "Summary": format!("Revoke {hidden}") })).await;
        assert_eq!(site.field("OPS-7", "summary"), format!("Revoke {PLANTED_SECRET}"));
    }
}
