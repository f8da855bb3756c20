//! The inbox, and the audit chain behind it.

use countersign_testkit::model::{calls, says};
use rusqlite::Connection;
use serde_json::json;

use super::{Office, Terminal, assert_shows, short};
use crate::support::{RUNBOOK, add_case};

async fn waiting() -> (Office, String) {
    let office = Office::scripted([calls("file_edit", add_case("1042")), says("Noted.")]).await;
    let id = office.proposed().await;
    (office, id)
}

#[tokio::test]
async fn the_list_shows_what_waits_unless_asked_for_more() {
    let (office, id) = waiting().await;
    let listed = office.run(&["changes", "list"]).await.ok().stdout;
    assert!(listed.starts_with(&format!("{}  pending  ", short(&id))), "{listed}");

    office.run(&["changes", "deny", short(&id)]).await.ok();
    assert_eq!(office.run(&["changes", "list"]).await.ok().stdout, "");
    for more in ["--all", "--state=applied,denied"] {
        assert_shows(&office.run(&["changes", "list", more]).await.ok().stdout, &["denied"]);
    }
    let unknown = office.run(&["changes", "show", "00000000"]).await;
    assert_shows(unknown.error(), &["There is no change 00000000."]);
}

#[tokio::test]
async fn an_approval_with_another_digest_applies_nothing() {
    let (office, id) = waiting().await;
    let refused = office.run(&["changes", "approve", &id, "--digest", "abc"]).await;
    assert_shows(refused.error(), &["not this change's digest"]);
    assert_eq!(office.runbook(), RUNBOOK);

    let shown = office.run(&["changes", "show", &id, "--json"]).await.ok().json();
    let digest = shown["digest"].as_str().unwrap();
    let approved = office.run(&["changes", "approve", &id, "--digest", digest, "--json"]).await;
    assert_eq!(approved.ok().json()["state"], "applied");
}

#[tokio::test]
async fn a_stale_change_fails_and_can_be_planned_again() {
    let (office, id) = waiting().await;
    office.write_note("runbook.md", "## Cases\n");
    let stale = office.run(&["changes", "approve", &id]).await;
    assert_eq!(stale.code, 1);
    assert_shows(&stale.stdout, &["✗ Stale", &format!("changes plan-again {}", short(&id))]);

    let again = office.run(&["changes", "plan-again", &id, "--json"]).await.ok().json();
    office.run(&["changes", "approve", again["id"].as_str().unwrap()]).await.ok();
    assert_eq!(office.runbook(), "## Cases\n- 1042\n");
}

#[tokio::test]
async fn without_a_terminal_an_edit_and_an_undo_wait() {
    let (office, id) = waiting().await;
    assert_shows(office.run(&["changes", "edit", &id]).await.error(), &["--arguments"]);
    let arguments = add_case("1043").to_string();
    let edited = office.run(&["changes", "edit", &id, "--arguments", &arguments, "--json"]).await;
    let edited = edited.ok().json()["id"].as_str().unwrap().to_owned();
    assert_shows(office.run(&["changes", "approve", &id]).await.error(), &["was edited", &edited]);
    office.run(&["changes", "approve", &edited]).await.ok();

    let undo = office.run(&["changes", "undo", &edited]).await.ok();
    assert_shows(&undo.stdout, &["4 - - 1043", "● Waiting"]);
    assert_eq!(office.runbook(), format!("{RUNBOOK}- 1043\n"));
    assert_eq!(office.states().await, ["superseded", "applied", "pending"]);
}

#[tokio::test]
async fn an_edit_that_is_given_up_is_kept_in_a_file() {
    let (office, id) = waiting().await;
    let mut edit = office.command(&["changes", "edit", &id]);
    edit.env("EDITOR", office.script("editor", r#"echo 'half a thought' >> "$1""#));
    let mut terminal = Terminal::start(&edit);
    assert_shows(&terminal.answer("n").await, &["The arguments are not valid"]);
    let ending = terminal.exits_with(1).await;
    let path = ending.split_once("kept in ").unwrap().1.lines().next().unwrap();
    assert_shows(&std::fs::read_to_string(path).unwrap(), &["half a thought"]);
}

#[tokio::test]
async fn a_person_settles_an_unknown_outcome() {
    let (office, id) = waiting().await;
    let store = Connection::open(office.path("data/countersign.db")).unwrap();
    store.execute("UPDATE changes SET state = 'unknown'", []).unwrap();
    assert_eq!(office.run(&["changes", "settle", &id]).await.code, 2);
    let settled = office.run(&["changes", "settle", &id, "--not-applied", "--json"]).await.ok();
    assert_eq!(settled.json()["state"], "failed");
}

#[tokio::test]
async fn verifying_adds_nothing_to_the_audit_chain_and_fails_once_it_is_altered() {
    let (office, _) = waiting().await;
    let verify = async || office.run(&["audit", "verify", "--json"]).await;
    let intact = verify().await.ok().json();
    assert_eq!((&intact["faults"], &verify().await.json()), (&json!([]), &intact));

    let store = Connection::open(office.path("data/countersign.db")).unwrap();
    store.execute("DELETE FROM audit WHERE seq = 2", []).unwrap();
    let broken = office.run(&["audit", "verify"]).await;
    assert_eq!(broken.code, 1);
    assert_shows(&broken.stdout, &["✗ The audit chain is broken"]);
}
