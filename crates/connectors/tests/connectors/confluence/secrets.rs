use serde_json::json;

use super::Wiki;

const PASSWORD: &str = "tr0ub4dor-Xk29fq";
/// In two parts, so that scanners do not take it for a real one.
const TOKEN: &str = concat!("ghp", "_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8");

/// The underscores of the last paragraph have to be escaped in Markdown.
fn storage() -> String {
    format!(
        "<p>On staging, password: &quot;{PASSWORD}&quot;</p><p>Type _this_ and {TOKEN} first.</p>"
    )
}

#[tokio::test]
async fn secrets_are_hidden_in_pages_searches_comments_and_cards() {
    for wiki in Wiki::both(&[]).await {
        wiki.set_body("102", &storage());
        wiki.set_body("501", &storage());
        let card = wiki.plan("delete_page", json!({ "id": "102" })).await.unwrap().description;
        for shown in [
            wiki.markdown("102").await,
            wiki.read("search", json!({ "cql": "text ~ staging" })).await.unwrap(),
            wiki.read("list_comments", json!({ "id": "101" })).await.unwrap(),
            format!("{card:?}"),
        ] {
            assert!(shown.contains("[secret:"), "{shown}");
            assert!(!shown.contains(PASSWORD) && !shown.contains(&TOKEN[4..]), "{shown}");
        }
    }
}

#[tokio::test]
async fn an_edit_of_the_redacted_text_keeps_the_secrets() {
    for wiki in Wiki::both(&[]).await {
        wiki.set_body("102", &storage());
        let old = wiki.markdown("102").await;
        let new = old.replace("staging", "production").replace("first", "last");
        wiki.change("edit_page", json!({ "id": "102", "old": old, "new": new })).await;
        let expected = storage().replace("staging", "production").replace("first", "last");
        assert_eq!(wiki.content("102").body, expected);
    }
}

#[tokio::test]
async fn a_secret_can_be_neither_matched_nor_copied() {
    for wiki in Wiki::both(&[]).await {
        wiki.set_body("102", &storage());
        let guess = json!({ "id": "102", "old": &PASSWORD[..6], "new": "x" });
        assert!(wiki.refusal("edit_page", guess).await.contains("was not found"));
        let copy = json!({ "id": "101", "body": wiki.markdown("102").await });
        assert!(wiki.refusal("add_comment", copy).await.contains("stands for no secret"));
    }
}

#[tokio::test]
async fn markup_between_a_name_and_its_value_does_not_expose_the_value() {
    for wiki in Wiki::both(&[]).await {
        for layout in [
            "<p><strong>Password:</strong> VALUE</p>",
            "<p><strong>Password</strong>: <code>VALUE</code></p>",
            "<ul><li>Password:&nbsp;VALUE</li></ul>",
        ] {
            wiki.set_body("102", &layout.replace("VALUE", PASSWORD));
            let shown = wiki.markdown("102").await;
            assert!(shown.contains("[secret:") && !shown.contains(PASSWORD), "{shown}");
        }
    }
}
