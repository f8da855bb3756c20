use serde_json::json;

use super::{Wiki, stale};

#[tokio::test]
async fn comments_are_read_as_threads() {
    for wiki in Wiki::both(&[]).await {
        assert_eq!(
            wiki.read("list_comments", json!({ "id": "101" })).await.unwrap(),
            "Comment 501 by Alice Moreno on 2026-03-01:\nIs this current?\n\n\
             Comment 502 by Bo Chen on 2026-03-01, in reply to 501:\nYes.\n\n\
             Comment 503 by Alice Moreno on 2026-03-01, about “sign in”:\nWith what?"
        );
    }
}

#[tokio::test]
async fn a_long_discussion_is_read_in_parts() {
    for wiki in Wiki::both(&[]).await {
        for number in 1..=61 {
            let comment = wiki.content("102").comment(&format!("<p>Remark {number}</p>"));
            wiki.fake.with(|site| site.add(comment));
        }
        let from =
            |offset: usize| wiki.read("list_comments", json!({ "id": "102", "offset": offset }));
        let end = "Remark 20\n\n[20 of 61 threads. Continue with offset 20.]";
        assert!(from(0).await.unwrap().ends_with(end));
        assert_eq!(
            from(60).await.unwrap(),
            "Comment 1061 by Alice Moreno on 2026-03-01:\nRemark 61"
        );
    }
}

#[tokio::test]
async fn a_reply_joins_its_thread_inline_or_not() {
    for wiki in Wiki::both(&[]).await {
        for parent in ["501", "503"] {
            wiki.change("add_comment", json!({ "id": "101", "body": "So.", "reply_to": parent }))
                .await;
            let reply = wiki.newest();
            assert_eq!(
                (reply.parent.as_deref(), reply.body.as_str()),
                (Some(parent), "<p>So.</p>")
            );
        }
        let elsewhere = json!({ "id": "102", "body": "So.", "reply_to": "501" });
        assert_eq!(wiki.refusal("add_comment", elsewhere).await, "That comment is on page 101.");
    }
}

#[tokio::test]
async fn a_comment_that_was_answered_is_not_withdrawn() {
    for wiki in Wiki::both(&[]).await {
        let undo = wiki.change("add_comment", json!({ "id": "101", "body": "So." })).await.unwrap();
        let reply = wiki.newest().comment("<p>Agreed.</p>");
        wiki.fake.with(|site| site.add(reply));
        assert_eq!(wiki.source.apply(&undo).await, stale("The comment's replies have changed"));
    }
}

#[tokio::test]
async fn deleting_a_comment_says_that_its_replies_go_for_good() {
    for wiki in Wiki::both(&[]).await {
        let proposal = wiki.plan("delete_comment", json!({ "comment_id": "501" })).await.unwrap();
        assert!(!proposal.description.undoable);
        assert_eq!(
            proposal.description.warnings,
            ["Its replies (1) go too, with theirs. None of them can be brought back."]
        );
    }
}

#[tokio::test]
async fn a_page_is_not_deleted_as_a_comment() {
    for wiki in Wiki::both(&[]).await {
        assert_eq!(
            wiki.refusal("delete_comment", json!({ "comment_id": "101" })).await,
            "You see no comment on a page with the id 101. confluence_list_comments gives ids."
        );
    }
}
