use countersign_testkit::model::{MODEL_KEY, calls, says};
use serde_json::json;

use super::{Office, Terminal, assert_shows};
use crate::support::{RUNBOOK, fix_address};

#[tokio::test]
async fn in_a_fresh_install_a_person_edits_one_change_approves_both_and_undoes_one() {
    let case =
        json!({ "path": "notes/runbook.md", "old": "## Cases\n", "new": "## Cases\n- 1042\n" });
    let office = Office::fresh([
        calls("sql_query", json!({ "sql": "SELECT address FROM orders WHERE id = 1042" }))
            .and_calls("file_read", json!({ "path": "notes/runbook.md" })),
        calls("sql_change", fix_address("21 New Rd")).and_calls("file_edit", case),
        says("Both are done."),
    ])
    .await;
    let prompt = "Order 1042 has the wrong address. Fix it, and add the case to the runbook.";
    let mut ask = office.command(&["ask", prompt]);
    ask.env("AZURE_OPENAI_API_KEY", MODEL_KEY);
    ask.env("AZURE_OPENAI_ENDPOINT", office.model.url()).env("AZURE_OPENAI_DEPLOYMENT", "scripted");
    ask.env("EDITOR", office.script("editor", r#"sed -i.old 's/New Rd/New Road/' "$1""#));
    let mut terminal = Terminal::start(&ask);

    assert_shows(&terminal.question().await, &["scripted", "AZURE_OPENAI_API_KEY", "Use it?"]);
    assert_eq!(office.model.requests().len(), 0);
    terminal.press("y\r").await;
    for question in ["read this folder", "Write on", "SQLite database shop.db", "Write on"] {
        assert_shows(&terminal.answer("y").await, &[question]);
    }

    assert_shows(
        &terminal.answer("e").await,
        &[
            "· sql_query SELECT address FROM orders WHERE id = 1042",
            "· file_read notes/runbook.md",
            "- address  12 Old Road",
            "+ address  21 New Rd\n",
        ],
    );
    assert_shows(&terminal.question().await, &["an edit of", "+ address  21 New Road"]);
    assert_eq!(office.address(), "12 Old Road");
    terminal.press("y\r").await;
    let receipt_and_card = terminal.answer("y").await;
    assert_shows(&receipt_and_card, &["✓ Applied", "notes/runbook.md", "4 + - 1042"]);
    assert_shows(&terminal.exits_with(0).await, &["✓ Applied", "Both are done."]);
    assert_eq!(
        (office.address(), office.runbook()),
        ("21 New Road".into(), format!("{RUNBOOK}- 1042\n"))
    );
    assert_shows(&office.model.tool_results()[2], &["edited", "21 New Road"]);

    let (_, hint) = receipt_and_card.split_once("To undo: countersign ").unwrap();
    let hint = hint.lines().next().unwrap();
    let mut terminal = office.terminal(&hint.split(' ').collect::<Vec<_>>());
    assert_shows(
        &terminal.answer("y").await,
        &["- address  21 New Road", "+ address  12 Old Road"],
    );
    terminal.exits_with(0).await;
    assert_eq!(office.address(), "12 Old Road");
    office.run(&["audit", "verify"]).await.ok();
}
