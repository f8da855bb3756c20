//! `ask`, from cron or a script.

use countersign_testkit::model::{calls, cut_after, fails, says};
use serde_json::json;

use super::{Office, Ran, assert_shows, short};
use crate::support::{RUNBOOK, add_case, fix_address};

#[tokio::test]
async fn the_answer_goes_to_stdout_and_the_steps_to_stderr() {
    let office = Office::scripted([
        calls("file_read", json!({ "path": "runbook.md" })),
        says("It has no cases.\n\nNone at all."),
    ])
    .await;
    let ran = office.run(&["ask", "What is in the runbook?"]).await.ok();
    assert_eq!(ran.stdout, "It has no cases.\n\nNone at all.\n");
    assert_eq!(ran.stderr.lines().next(), Some("· file_read runbook.md"));
}

#[tokio::test]
async fn waiting_changes_are_printed_and_the_last_decision_finishes_the_run() {
    let both =
        calls("sql_change", fix_address("21 New Road")).and_calls("file_edit", add_case("1042"));
    let office = Office::scripted([both, says("One is done.")]).await;
    let untouched = office.snapshot();
    let ran = office.run(&["ask", "Fix it."]).await;
    assert_eq!((ran.code, office.snapshot()), (3, untouched));

    let changes = office.changes().await;
    let [row, file] = [0, 1].map(|index| short(changes[index]["id"].as_str().unwrap()));
    for id in [row, file] {
        assert_shows(&ran.stdout, &[&format!("To approve: countersign changes approve {id}")]);
    }
    let approved = office.run(&["changes", "approve", row]).await.ok();
    assert_shows(&approved.stdout, &["+ address  21 New Road", "✓ Applied"]);
    assert_shows(&approved.stderr, &["waits for another change"]);
    let denied = office.run(&["changes", "deny", file, "--reason", "Too brief."]).await.ok();
    assert_shows(&denied.stderr, &["the conversation goes on here", "One is done."]);
    assert_eq!((office.address(), office.runbook()), ("21 New Road".into(), RUNBOOK.into()));
    assert_shows(&office.model.tool_results()[1], &["Too brief."]);
}

#[tokio::test]
async fn auto_applies_and_read_only_refuses() {
    let edit = || calls("file_edit", add_case("1042"));
    let office = Office::scripted([edit(), says("I may not."), edit(), says("Done.")]).await;
    let refused = office.run(&["ask", "Add it.", "--mode", "read-only"]).await.ok();
    assert_shows(&refused.stderr, &["✗ file_edit: ", "Read-only"]);
    assert_eq!(office.runbook(), RUNBOOK);

    let applied = office.run(&["ask", "Add it.", "--mode", "auto"]).await.ok();
    assert_shows(&applied.stderr, &["✓ Applied", "To undo: "]);
    assert_eq!(office.runbook(), format!("{RUNBOOK}- 1042\n"));
}

#[tokio::test]
async fn at_the_cap_the_agent_answers_with_what_it_has() {
    let office =
        Office::scripted([calls("file_list", json!({ "path": "." })), says("One file.")]).await;
    let ran = office.run(&["ask", "Look.", "--max-iterations", "1"]).await.ok();
    assert_eq!(ran.stdout, "One file.\n");
    assert_shows(&ran.stderr, &["It answers with what it has."]);
}

#[tokio::test]
async fn json_names_the_conversation_to_go_on_with() {
    let office =
        Office::scripted([cut_after("The fir"), says("The first."), says("The second.")]).await;
    let report = office.run(&["ask", "One?", "--json"]).await.ok().json();
    let id = report["conversation"].as_str().unwrap();
    assert_eq!(
        report,
        json!({ "conversation": id, "state": "idle", "answer": "The first.", "error": null, "changes": [] })
    );
    let next = office.run(&["ask", "Two?", "--conversation", id]).await.ok();
    assert_eq!(next.stdout, "The second.\n");
    assert_shows(&office.model.requests()[2].to_string(), &["One?", "The first.", "Two?"]);
}

#[tokio::test]
async fn a_failed_run_is_an_error() {
    let office = Office::scripted([fails(401, json!({ "error": { "message": "Bad key" } }))]).await;
    let ran = office.run(&["ask", "Hello."]).await;
    assert_shows(ran.error(), &["key"]);
    assert_eq!(ran.stdout, "");
}

#[tokio::test]
async fn an_attachment_reaches_the_model_unless_it_is_missing_or_too_large() {
    let office = Office::scripted([says("Read.")]).await;
    office.write("large.txt", vec![b'x'; 25_000_001]);
    for (file, cause) in [("large.txt", "up to 25 MB"), ("absent.txt", "No such file")] {
        assert_shows(
            office.run(&["ask", "Read it.", "--attach", file]).await.error(),
            &[file, cause],
        );
    }
    office.write("mail & more.txt", "Please ship to the quay.");
    office.run(&["ask", "Read it.", "--attach", "mail & more.txt"]).await.ok();
    let request = office.model.requests()[0].to_string();
    assert_shows(&request, &["mail & more.txt", "Please ship to the quay."]);
}

#[tokio::test]
async fn a_closed_pipe_is_no_failure() {
    let office = Office::scripted([says("Nobody reads this.")]).await;
    for arguments in [&["ask", "Hello."][..], &["changes", "list", "--json"], &["token", "create"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let process = office.command(arguments).stdout(writer).spawn().unwrap();
        Ran::from(process.wait_with_output().await.unwrap()).ok();
    }
}
