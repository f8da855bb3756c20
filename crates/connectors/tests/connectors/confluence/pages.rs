use countersign_testkit::confluence::{Edition, GUIDE};
use serde_json::json;

use super::{Wiki, stale};

#[tokio::test]
async fn a_new_page_goes_under_the_home_page_and_its_undo_trashes_it() {
    for wiki in Wiki::both(&[]).await {
        let page = json!({ "space": "IT", "title": "Wi-Fi", "body": "Set `max_retry_count`" });
        let undo = wiki.change("create_page", page.clone()).await.unwrap();
        let made = wiki.newest();
        assert_eq!(
            (made.parent.as_deref(), made.body.as_str()),
            (Some("100"), "<p>Set <code>max_retry_count</code></p>")
        );
        assert_eq!(
            wiki.refusal("create_page", page).await,
            "Page 1001 in IT already has this title. Edit it, or choose another title."
        );
        wiki.apply(&undo).await;
        assert_eq!(wiki.newest().status, "trashed");
    }
}

#[tokio::test]
async fn a_new_page_that_someone_has_edited_is_not_undone() {
    for wiki in Wiki::both(&[]).await {
        let page = json!({ "space": "IT", "title": "Wi-Fi", "body": "" });
        let undo = wiki.change("create_page", page).await.unwrap();
        wiki.fake.with(|site| site.content("1001").version += 1);
        assert_eq!(wiki.source.apply(&undo).await, stale("The page was edited"));
    }
}

#[tokio::test]
async fn a_deleted_page_comes_back_from_the_trash() {
    for wiki in Wiki::both(&[]).await {
        let undo = wiki.change("delete_page", json!({ "id": "101" })).await.unwrap();
        assert!(wiki.read("get_page", json!({ "id": "101" })).await.is_err());
        wiki.apply(&undo).await;
        let page = wiki.content("101");
        assert_eq!((page.status, page.body.as_str()), ("current", GUIDE));
    }
}

#[tokio::test]
async fn deleting_a_parent_says_what_becomes_of_its_children() {
    for wiki in Wiki::both(&[]).await {
        let proposal = wiki.plan("delete_page", json!({ "id": "100" })).await.unwrap();
        assert_eq!(
            proposal.description.warnings,
            [
                "The pages directly under it (2) stay, and lose it as their parent. An undo does not \
              put them back."
            ]
        );
    }
}

#[tokio::test]
async fn a_move_keeps_the_text_and_can_be_undone() {
    for wiki in Wiki::both(&[]).await {
        let undo = wiki.change("move_page", json!({ "id": "101", "parent": "102" })).await.unwrap();
        let page = wiki.content("101");
        assert_eq!((page.parent.as_deref(), page.body.as_str()), (Some("102"), GUIDE));
        wiki.apply(&undo).await;
        assert_eq!(wiki.content("101").parent.as_deref(), Some("100"));
    }
}

#[tokio::test]
async fn only_cloud_moves_a_page_to_another_space() {
    let to_operations = json!({ "id": "101", "parent": "300" });
    let cloud = Wiki::open(Edition::Cloud, &[]).await;
    let undo = cloud.change("move_page", to_operations.clone()).await.unwrap();
    assert_eq!(cloud.content("101").space, "OPS");
    cloud.apply(&undo).await;
    assert_eq!(cloud.content("101").space, "IT");

    let data_center = Wiki::open(Edition::DataCenter, &[]).await;
    assert_eq!(
        data_center.refusal("move_page", to_operations).await,
        "Data Center's API moves a page only within its space. A person can move it to another in \
         Confluence itself."
    );
}

#[tokio::test]
async fn a_move_from_the_top_of_a_space_has_no_undo() {
    for wiki in Wiki::both(&[]).await {
        wiki.fake.with(|site| site.content("101").parent = None);
        let proposal =
            wiki.plan("move_page", json!({ "id": "101", "parent": "102" })).await.unwrap();
        assert!(!proposal.description.undoable);
        assert!(wiki.source.undo(&proposal, &wiki.apply(&proposal).await).is_err());
    }
}

#[tokio::test]
async fn an_undo_of_labels_keeps_those_that_were_there() {
    for wiki in Wiki::both(&[]).await {
        let labels = json!({ "id": "101", "add": ["HowTo", "network"] });
        let undo = wiki.change("edit_labels", labels).await.unwrap();
        assert_eq!(wiki.content("101").labels, ["network", "howto"]);
        wiki.apply(&undo).await;
        assert_eq!(wiki.content("101").labels, ["network"]);
        assert_eq!(
            wiki.refusal("edit_labels", json!({ "id": "101", "add": ["how to"] })).await,
            "\"how to\" is not a label. Give one word, such as release-notes."
        );
    }
}

#[tokio::test]
async fn a_file_never_replaces_another_and_a_newer_version_is_not_removed() {
    for wiki in Wiki::both(&[]).await {
        let undo = wiki.change("attach_file", json!({ "id": "101" })).await.unwrap();
        let file = wiki.newest();
        assert_eq!((file.title.as_str(), file.body.as_str()), ("notes.txt", "Notes\n"));
        assert_eq!(
            wiki.refusal("attach_file", json!({ "id": "101" })).await,
            "The page already has a file called notes.txt. Give the new one another name."
        );
        wiki.fake.with(|site| site.content(&file.id).version += 1);
        let outcome = wiki.source.apply(&undo).await;
        assert_eq!(outcome, stale("The file was replaced or removed"));
    }
}
