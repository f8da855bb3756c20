use std::fs;
use std::process::Command;

use countersign_connectors::Folder;
use countersign_gate::{Failure, Outcome};
use countersign_testkit::source::TestSource;
use serde_json::{Value, json};

use super::{Notes, edit, rejected};

fn every_change(path: &str) -> Vec<(&'static str, Value)> {
    vec![
        ("file_write", json!({"path": path, "content": "new"})),
        ("file_edit", edit(path, "hidden", "new")),
        ("file_delete", json!({"path": path})),
        ("file_move", json!({"from": path, "to": "moved.md"})),
        ("file_move", json!({"from": "a.md", "to": path})),
    ]
}

fn every_call(path: &str) -> Vec<(&'static str, Value)> {
    let mut calls = every_change(path);
    calls.push(("file_read", json!({"path": path})));
    calls.push(("file_list", json!({"path": path})));
    calls.push(("file_search", json!({"path": path, "query": "hidden"})));
    calls
}

async fn assert_forbidden(notes: &Notes, calls: Vec<(&str, Value)>) {
    for (tool, arguments) in calls {
        let failure = notes.failure(tool, arguments.clone()).await;
        assert!(matches!(failure, Failure::Forbidden(_)), "{tool} {arguments}: {failure:?}");
    }
}

#[tokio::test]
async fn no_path_leaves_the_folder() {
    let notes = Notes::with(&[("a.md", "a"), ("../notes-old/b.md", "hidden")]).await;
    let sibling = format!("{}-old/b.md", notes.root.display());
    notes.link("absolute", &sibling);
    notes.link("dangling", "../absent.md");
    notes.link("relative", "../notes-old");

    let through_root = format!("{}/../notes-old/b.md", notes.root.display());
    let paths = ["..", "../notes-old/b.md", "x/../../notes-old/b.md", &sibling, &through_root];
    for path in paths.into_iter().chain(["absolute", "dangling", "relative/b.md", "relative/new"]) {
        assert_forbidden(&notes, every_call(path)).await;
    }
    assert_eq!(
        notes.search("hidden").await,
        "No matches.\n[Not searched (a link): absolute, dangling, relative]"
    );
}

#[tokio::test]
async fn countersigns_own_files_are_out_of_reach() {
    let own = ["data/key", "secret.key", "store.db", "store.db-wal"];
    let notes = Notes::with(&own.map(|path| (path, "hidden"))).await;
    notes.put("a.md", "a");
    notes.put("database.md", "hidden in plain sight");
    notes.link("alias", "data");

    for path in own.into_iter().chain(["data", "DATA/key", "data/new", "alias/key", "x/../data"]) {
        assert_forbidden(&notes, every_call(path)).await;
    }
    assert_eq!(
        notes.read("file_list", json!({})).await,
        "a.md (1 B)\nalias (link)\ndatabase.md (21 B)"
    );
    assert_eq!(
        notes.search("hidden").await,
        "database.md\n1: hidden in plain sight\n[Not searched (a link): alias]"
    );
    assert_eq!(
        notes.failure("file_read", json!({"path": "secret.ke"})).await,
        rejected("secret.ke does not exist. See what is there with file_list.")
    );
}

#[tokio::test]
async fn a_source_opens_only_on_a_folder_that_is_not_countersigns() {
    let notes = Notes::with(&[("a.md", "a"), ("data/inner/key", "hidden")]).await;
    notes.link("alias", "data/inner");
    let private = [notes.root.join("data")];
    let open = async |path| TestSource::open::<Folder>(json!({"path": path}), &private).await.err();

    for path in ["data", "data/inner", "alias"] {
        assert!(matches!(open(notes.root.join(path)).await, Some(Failure::Forbidden(_))), "{path}");
    }
    for path in [notes.root.join("absent"), notes.root.join("a.md"), "relative".into()] {
        assert!(matches!(open(path).await, Some(Failure::Rejected(_))));
    }
    let found = notes.source.0.check().await.unwrap();
    assert_eq!(&*found, "The folder can be read, and holds 2 entries.");
}

#[tokio::test]
async fn git_is_read_but_never_changed_or_searched() {
    let notes = Notes::with(&[("a.md", "a"), (".git/config", "hidden")]).await;
    notes.link("alias", ".git");

    for path in [".git/config", ".git/hooks/pre-commit", ".GIT./config", "sub/.git", "alias/config"]
    {
        assert_forbidden(&notes, every_change(path)).await;
    }
    assert_eq!(notes.read("file_read", json!({"path": ".git/config"})).await, "hidden");
    assert_eq!(notes.search("hidden").await, "No matches.\n[Not searched (a link): alias]");
    notes.change("file_write", json!({"path": ".gitignore", "content": "target\n"})).await;
}

#[tokio::test]
async fn a_pipe_is_never_opened() {
    let notes = Notes::with(&[("a.md", "a")]).await;
    assert!(Command::new("mkfifo").arg(notes.root.join("pipe")).status().unwrap().success());

    for (tool, arguments) in every_change("pipe") {
        assert!(matches!(notes.failure(tool, arguments).await, Failure::Rejected(_)), "{tool}");
    }
    assert_eq!(
        notes.failure("file_read", json!({"path": "pipe"})).await,
        rejected("Cannot open pipe: it is not a regular file.")
    );
    assert_eq!(notes.search("b").await, "No matches.\n[Not searched (not a regular file): pipe]");
}

#[tokio::test]
async fn a_link_inside_the_folder_is_written_through_and_stays_a_link() {
    let notes = Notes::with(&[("docs/v2.md", "one")]).await;
    notes.link("current.md", "docs/v2.md");
    notes.link("absolute.md", notes.root.join("docs/v2.md"));
    notes.link("loop", "loop");

    notes.change("file_edit", edit("current.md", "one", "two")).await;
    notes.change("file_edit", edit("absolute.md", "two", "three")).await;
    assert_eq!(notes.text("docs/v2.md"), "three");
    assert!(notes.root.join("current.md").is_symlink());
    assert_eq!(
        notes.failure("file_delete", json!({"path": "current.md"})).await,
        rejected(
            "Cannot change current.md: it is a link to docs/v2.md. Links are not moved or deleted."
        )
    );
    assert_eq!(
        notes.failure("file_read", json!({"path": "loop"})).await,
        rejected("Cannot reach loop: its links form a loop.")
    );
}

#[tokio::test]
async fn a_folder_that_becomes_a_link_while_a_change_waits_is_not_followed() {
    for target in ["../outside", "data", ".git", "other"] {
        let notes =
            Notes::with(&[("docs/a.md", "same"), (&format!("{target}/a.md"), "same")]).await;
        let proposal = notes.plan("file_edit", edit("docs/a.md", "same", "new")).await;
        fs::remove_dir_all(notes.root.join("docs")).unwrap();
        notes.link("docs", target);

        let before = notes.tree();
        let outcome = notes.source.apply(&proposal).await;
        assert!(matches!(outcome, Outcome::Failed(_) | Outcome::Stale(_)), "{outcome:?}");
        assert_eq!(notes.tree(), before);
    }
}
