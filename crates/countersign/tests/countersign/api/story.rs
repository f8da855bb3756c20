use countersign_testkit::model::{PROVIDERS, calls, says};
use serde_json::json;

use crate::support::{RUNBOOK, TestApp, add_case, fix_address};

#[tokio::test]
async fn a_person_edits_approves_and_undoes_with_every_provider() {
    for provider in PROVIDERS {
        let app = TestApp::scripted([
            calls("sql_query", json!({ "sql": "SELECT address FROM orders WHERE id = 1042" }))
                .and_calls("file_read", json!({ "path": "runbook.md" })),
            calls("sql_change", fix_address("21 New Rd")).and_calls("file_edit", add_case("1042")),
            says("Both are done."),
        ])
        .await;
        app.patch("/settings", json!({ "model": app.model.settings(provider) })).await.ok();
        let untouched = app.company.snapshot();

        let chat = app.chat("ask", "Order 1042 has the wrong address.").await;
        let [row, file] = chat.waiting().await;
        let reads = app.model.tool_results();
        assert!(
            reads[0].contains("12 Old Road") && reads[1].contains("# Runbook"),
            "{provider}: {reads:?}"
        );
        assert_eq!(app.company.snapshot(), untouched);
        let with_case = format!("{RUNBOOK}- 1042\n");
        let diff =
            json!({ "type": "text", "title": "runbook.md", "before": RUNBOOK, "after": with_case });
        assert_eq!(file.card["preview"], json!([diff]));

        let edited = row.edit(fix_address("21 New Road")).await;
        assert_eq!([edited.approve().await, file.approve().await], ["applied", "applied"]);
        assert_eq!(chat.answer().await, "Both are done.");
        assert_eq!(
            (app.company.address(), app.company.runbook()),
            ("21 New Road".into(), with_case)
        );
        let told = &app.model.tool_results()[2];
        assert!(told.contains("edited") && told.contains("21 New Road"), "{provider}: {told}");

        assert_eq!(edited.then("undo").await.approve().await, "applied");
        assert_eq!(app.company.address(), "12 Old Road");
        assert_eq!(app.get("/audit/verify").await.ok()["faults"], json!([]));
    }
}
