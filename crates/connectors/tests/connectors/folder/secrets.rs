use countersign_gate::Failure;
use countersign_testkit::source::PLANTED_SECRET;
use serde_json::json;

use super::{Notes, edit};

const PASSWORD: &str = "vX9qTz4LmW7rKp";

/// A folder with a password in `app.env`, and the placeholder that stands for it.
async fn settings() -> (Notes, String) {
    let notes = Notes::with(&[("app.env", &format!("PORT=1\r\nPASSWORD={PASSWORD}\r\n"))]).await;
    let seen = notes.read("file_read", json!({"path": "app.env"})).await;
    let placeholder = seen.strip_prefix("PORT=1\r\nPASSWORD=").unwrap().trim_end().to_owned();
    assert!(placeholder.starts_with("[secret:"), "{seen}");
    (notes, placeholder)
}

#[tokio::test]
async fn a_placeholder_is_written_as_the_secret_that_it_stands_for() {
    let (notes, placeholder) = settings().await;
    let content = format!("PORT=2\nPASSWORD={placeholder}\n");
    let proposal = notes.plan("file_write", json!({"path": "app.env", "content": content})).await;
    assert!(!format!("{:?}", proposal.description).contains(PASSWORD));
    notes.apply(&proposal).await;
    assert_eq!(notes.text("app.env"), format!("PORT=2\r\nPASSWORD={PASSWORD}\r\n"));

    let [old, new] = [2, 3].map(|port| format!("{port}\nPASSWORD={placeholder}"));
    notes.change("file_edit", edit("app.env", &old, &new)).await;
    assert_eq!(notes.text("app.env"), format!("PORT=3\r\nPASSWORD={PASSWORD}\r\n"));
}

#[tokio::test]
async fn no_change_unmasks_copies_or_damages_a_secret() {
    let (notes, placeholder) = settings().await;
    let changes = [
        ("file_edit", edit("app.env", "PASSWORD=", "NOTE ")),
        ("file_edit", edit("app.env", "PORT=1", &format!("NOTE {placeholder}"))),
        ("file_edit", edit("app.env", "[secret", "[other")),
        ("file_write", json!({"path": "copy.env", "content": format!("PASSWORD={placeholder}")})),
    ];
    for (tool, arguments) in changes {
        assert!(matches!(notes.failure(tool, arguments).await, Failure::Rejected(_)));
    }

    let seen = notes.read("file_read", json!({"path": "app.env"})).await;
    notes.change("file_move", json!({"from": "app.env", "to": "poem.md"})).await;
    assert_eq!(notes.read("file_read", json!({"path": "poem.md"})).await, seen);
}

#[tokio::test]
async fn a_right_guess_at_a_secret_is_answered_like_a_wrong_one() {
    let (notes, placeholder) = settings().await;
    assert_eq!(
        notes.failure("file_edit", edit("app.env", "PASSWORD=vX9", "")).await,
        notes.failure("file_edit", edit("app.env", "PASSWORD=vX8", "")).await
    );
    for query in ["PASSWORD=vX9", PASSWORD, "0", "2", "3", "4", "5", "6", "7", "8", "9"] {
        assert_eq!(notes.search(query).await, "No matches.", "{query}");
    }
    for query in ["password", &placeholder] {
        assert_eq!(notes.search(query).await, format!("app.env\n2: PASSWORD={placeholder}"));
    }
}

#[tokio::test]
async fn no_cut_shows_part_of_a_secret() {
    let body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n".repeat(4);
    let key = format!("-----BEGIN PRIVATE KEY-----\n{body}-----END PRIVATE KEY-----\n1\n2\n3\n");
    let straddling = format!("{}{PLANTED_SECRET}", " ".repeat(49_990));
    let notes = Notes::with(&[("key.pem", &key), ("long", &straddling)]).await;

    let page = notes.read("file_read", json!({"path": "key.pem", "offset": 3, "limit": 1})).await;
    assert!(!page.contains("MIIE"), "{page}");
    assert_eq!(notes.search("MIIE").await, "No matches.");
    assert_eq!(
        notes.read("file_read", json!({"path": "long"})).await.trim_start(),
        "[The line goes on. Continue with offset 1, column 49991.]"
    );
}
