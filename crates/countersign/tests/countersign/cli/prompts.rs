//! `ask`, with a person at the terminal.

use countersign_testkit::model::{Latch, calls, says};
use serde_json::json;

use super::terminal::CTRL_C;
use super::{Office, Terminal, assert_shows};
use crate::support::{RUNBOOK, Server, add_case, fix_address};

async fn one_change() -> Office {
    Office::scripted([calls("file_edit", add_case("1042")), says("Noted.")]).await
}

#[tokio::test]
async fn neither_keys_typed_ahead_nor_a_bare_enter_approve() {
    let latch = Latch::new();
    let turn = calls("file_edit", add_case("1042")).saying("One moment.").held(&latch);
    let office = Office::scripted([turn, says("Left alone.")]).await;
    let mut terminal = office.terminal(&["ask", "Add it."]);
    terminal.until("One moment.").await;
    terminal.press("y\ry").await;
    terminal.until("y\ny").await;
    latch.open();

    terminal.answer("").await;
    assert_shows(&terminal.answer("n").await, &["Type one of y, n, e, a, l"]);
    terminal.answer("Not that order.").await;
    assert_shows(&terminal.exits_with(0).await, &["✗ Denied by owner", "Left alone."]);
    assert_eq!(office.runbook(), RUNBOOK);
    assert_shows(&office.model.tool_results()[0], &["Denied", "Not that order."]);
}

#[tokio::test]
async fn a_refused_edit_is_still_there_when_the_editor_opens_again() {
    let office = one_change().await;
    let editor = r#"
        if grep -q nowhere "$1"; then sed -i.old 's/nowhere/runbook/' "$1"
        else sed -i.old 's/runbook/nowhere/; s/1042/my own words/' "$1"; fi"#;
    let mut ask = office.command(&["ask", "Add it."]);
    let mut terminal = Terminal::start(ask.env("VISUAL", office.script("editor", editor)));

    terminal.answer("e").await;
    assert_shows(&terminal.answer("e").await, &["error:", "nowhere.md", "go back to your edit"]);
    assert_shows(&terminal.answer("y").await, &["+ - my own words"]);
    terminal.exits_with(0).await;
    assert_eq!(office.runbook(), format!("{RUNBOOK}- my own words\n"));
}

#[tokio::test]
async fn allowing_for_the_conversation_covers_later_changes_to_that_source_alone() {
    let office = Office::scripted([
        calls("file_edit", add_case("first")),
        calls("file_edit", add_case("second")),
        calls("sql_change", fix_address("21 New Road")),
    ])
    .await;
    let mut terminal = office.terminal(&["ask", "Add them."]);
    terminal.answer("a").await;
    assert_shows(&terminal.answer("y").await, &["Every other change to notes", "unseen"]);
    assert_eq!(terminal.answer("l").await.matches("✓ Applied").count(), 2);
    assert_shows(&terminal.exits_with(3).await, &["To approve: countersign changes approve"]);
    assert_eq!(office.states().await, ["applied", "applied", "pending"]);
}

#[tokio::test]
async fn a_change_that_is_decided_elsewhere_ends_the_question() {
    let office = one_change().await;
    let mut terminal = office.terminal(&["ask", "Add it."]);
    terminal.question().await;
    let id = office.changes().await[0]["id"].as_str().unwrap().to_owned();
    office.run(&["changes", "approve", &id]).await.ok();
    assert_shows(&terminal.exits_with(0).await, &["no longer waits", "✓ Applied", "Noted."]);
}

#[tokio::test]
async fn a_member_waits_for_an_approver() {
    let office = one_change().await;
    let _server = Server::start(&office).await;
    office.run(&["user", "add", "member", "--role", "member"]).await.ok();
    let token = office.run(&["token", "create", "--user", "member"]).await.ok().stdout;
    let mut ask = office.command(&["ask", "Add it."]);
    let mut terminal = Terminal::start(ask.env("COUNTERSIGN_TOKEN", token));

    let question = terminal.question().await;
    assert_shows(&question, &["You cannot approve this", "[n] deny  [e] edit  [l] later"]);
    assert!(!question.contains("allow"), "{question}");
    let id = office.changes().await[0]["id"].as_str().unwrap().to_owned();
    office.run(&["changes", "approve", &id]).await.ok();
    assert_shows(&terminal.exits_with(0).await, &["✓ Applied", "Noted."]);
}

#[tokio::test]
async fn at_the_cap_the_person_continues_and_then_stops() {
    let read = || calls("file_read", json!({ "path": "runbook.md" }));
    let office = Office::scripted([read(), read(), says("So far, nothing.")]).await;
    let mut terminal = office.terminal(&["ask", "Look.", "--max-iterations", "1"]);
    assert_shows(&terminal.answer("c").await, &["[c] continue  [s] stop here"]);
    terminal.answer("s").await;
    assert_shows(&terminal.exits_with(0).await, &["So far, nothing."]);
}

#[tokio::test]
async fn ctrl_c_at_a_card_cancels_the_change() {
    let office = one_change().await;
    let mut terminal = office.terminal(&["ask", "Add it."]);
    terminal.question().await;
    terminal.press(CTRL_C).await;
    terminal.exits_with(130).await;
    assert_eq!(office.states().await, ["cancelled"]);
}

#[tokio::test]
async fn ctrl_c_while_the_answer_streams_stops_the_servers_run() {
    let office = Office::scripted([says("Half an answer").held(&Latch::new())]).await;
    let _server = Server::start(&office).await;
    let mut terminal = office.terminal(&["ask", "Go on."]);
    terminal.until("Half an answer").await;
    terminal.press(CTRL_C).await;
    terminal.exits_with(130).await;
    office.model.wait_until_idle().await;
}

#[tokio::test]
async fn a_card_outlives_a_crash_of_the_server_and_nothing_is_shown_twice() {
    let turn = calls("file_edit", add_case("1042")).saying("Adding it now.");
    let office = Office::scripted([turn, says("Noted.")]).await;
    let mut server = Server::start(&office).await;
    let mut terminal = office.terminal(&["ask", "Add it."]);
    terminal.question().await;
    server.kill().await;
    terminal.until("The server has gone").await;
    let _on_another_port = Server::start(&office).await;

    terminal.press("y\r").await;
    assert_shows(&terminal.exits_with(0).await, &["✓ Applied", "Noted."]);
    assert_eq!(terminal.raw().matches("now.").count(), 1);
}

#[tokio::test]
async fn there_is_colour_unless_no_color_is_set() {
    let office = one_change().await;
    let id = office.proposed().await;
    for (no_color, has_colour) in [("", true), ("1", false)] {
        let mut show = office.command(&["changes", "show", &id]);
        let mut terminal = Terminal::start(show.env("NO_COLOR", no_color));
        terminal.exits_with(0).await;
        assert_eq!(terminal.raw().contains('\x1b'), has_colour);
    }
}
