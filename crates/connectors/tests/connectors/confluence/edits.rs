use countersign_gate::{Diff, Outcome};
use countersign_testkit::confluence::GUIDE;
use countersign_testkit::fake::{Fault, Reply};
use serde_json::{Value, json};

use super::{Wiki, stale};

fn new_port() -> Value {
    json!({ "id": "101", "old": "port 443", "new": "port 8443" })
}

#[tokio::test]
async fn an_edit_leaves_the_rest_byte_for_byte_and_can_be_undone() {
    for wiki in Wiki::both(&[]).await {
        let undo = wiki.change("edit_page", new_port()).await.unwrap();
        assert_eq!(wiki.content("101").body, GUIDE.replace("port 443", "port 8443"));
        wiki.apply(&undo).await;
        assert_eq!(wiki.content("101").body, GUIDE);
    }
}

#[tokio::test]
async fn the_card_shows_the_page_before_and_after() {
    for wiki in Wiki::both(&[]).await {
        let edit = json!({ "id": "102", "old": "2", "new": "**3**" });
        let card = wiki.plan("edit_page", edit).await.unwrap().description;
        let [Diff::Text { before: Some(before), after: Some(after), .. }] = &card.preview[..]
        else {
            panic!("{card:?}");
        };
        assert_eq!(
            (card.summary.as_str(), before.trim_end(), after.trim_end()),
            ("Edit “Printers” in IT", "On floor 2.", "On floor **3**.")
        );
    }
}

#[tokio::test]
async fn a_rename_leaves_the_text_alone() {
    for wiki in Wiki::both(&[]).await {
        wiki.change("update_page", json!({ "id": "101", "title": "Remote access" })).await;
        let page = wiki.content("101");
        assert_eq!((page.title.as_str(), page.body.as_str()), ("Remote access", GUIDE));
    }
}

#[tokio::test]
async fn a_page_that_was_edited_meanwhile_is_not_overwritten() {
    for wiki in Wiki::both(&[]).await {
        let proposal = wiki.plan("edit_page", new_port()).await.unwrap();
        wiki.fake.with(|site| site.content("101").version += 1);
        assert_eq!(wiki.source.apply(&proposal).await, stale("The page was edited"));
        assert_eq!(
            wiki.refusal("update_page", json!({ "id": "101", "body": "New", "version": 1 })).await,
            "The page is now at version 2. Read it again, so that no edit is lost."
        );
        assert_eq!(wiki.fake.writes(), []);
    }
}

#[tokio::test]
async fn an_edit_between_the_check_and_the_write_is_stale_too() {
    for wiki in Wiki::both(&[]).await {
        let proposal = wiki.plan("edit_page", new_port()).await.unwrap();
        wiki.fake.with(|site| site.loses_races = true);
        let words = "Confluence refused (409 Conflict): Version must be incremented on update.";
        assert_eq!(wiki.source.apply(&proposal).await, Outcome::Stale(words.into()));
        assert_eq!(wiki.content("101").body, GUIDE);
    }
}

#[tokio::test]
async fn a_missing_permission_is_relayed() {
    for wiki in Wiki::both(&[]).await {
        let proposal = wiki.plan("edit_page", new_port()).await.unwrap();
        let refusal = json!({ "errors": [{ "status": 403, "title": "Not permitted to edit" }] });
        wiki.fake.fail_next_write(Fault::Reply(Reply::json(403, refusal)));
        assert_eq!(
            wiki.source.apply(&proposal).await,
            Outcome::Failed("Confluence refused (403 Forbidden): Not permitted to edit".into())
        );
    }
}

#[tokio::test]
async fn people_are_mentioned_by_name_and_namesakes_are_listed() {
    for wiki in Wiki::both(&[]).await {
        let update = |body: &str| json!({ "id": "102", "body": body });
        assert_eq!(
            wiki.refusal("update_page", update("Ask @[Sam Lee]")).await,
            "\"Sam Lee\" could mean more than one person: Sam Lee (id-sam1), Sam Lee (id-sam2)."
        );
        wiki.change("update_page", update("@[Bo Chen] or @[Sam Lee (id-sam2)]")).await;
        let (bo, sam) = wiki.fake.with(|site| (site.mention("bo"), site.mention("sam2")));
        assert_eq!(wiki.content("102").body, format!("<p>{bo} or {sam}</p>"));
    }
}

#[tokio::test]
async fn a_change_whose_answer_was_lost_is_found_and_can_be_undone() {
    let changes = [
        ("edit_page", new_port()),
        ("create_page", json!({ "space": "IT", "title": "Wi-Fi", "body": "Ask." })),
        ("move_page", json!({ "id": "101", "parent": "102" })),
        ("edit_labels", json!({ "id": "101", "add": ["howto"] })),
        ("attach_file", json!({ "id": "101" })),
        ("add_comment", json!({ "id": "101", "body": "Is this current?" })),
        ("edit_comment", json!({ "comment_id": "503", "body": "Never mind." })),
        ("delete_page", json!({ "id": "101" })),
    ];
    for wiki in Wiki::both(&[]).await {
        for (tool, arguments) in changes.clone() {
            let proposal = wiki.plan(tool, arguments).await.unwrap();
            assert_eq!(wiki.source.0.look(&proposal).await, Ok(None), "{tool}");
            wiki.fake.fail_next_write(Fault::LoseAnswer);
            let outcome = wiki.source.apply(&proposal).await;
            assert!(matches!(outcome, Outcome::Unknown(_)), "{tool}: {outcome:?}");
            let receipt = wiki.source.0.look(&proposal).await.unwrap().expect(tool);
            wiki.apply(&wiki.source.undo(&proposal, &receipt).unwrap()).await;
        }
        assert_eq!(wiki.fake.writes().len(), 2 * changes.len());
    }
}

#[tokio::test]
async fn a_card_on_cloud_warns_of_unpublished_edits() {
    let warning = "If someone has unpublished edits to this page, saving may overwrite them. Undo \
                   does not bring them back.";
    for (wiki, expected) in Wiki::both(&[]).await.into_iter().zip([vec![warning], vec![]]) {
        let card = wiki.plan("edit_page", new_port()).await.unwrap().description;
        assert_eq!(card.warnings, expected);
    }
}

#[tokio::test]
async fn wiki_markup_given_on_purpose_keeps_its_meaning() {
    let writes = [
        ("create_page", json!({ "space": "IT", "title": "Restart" })),
        ("add_comment", json!({ "id": "101" })),
    ];
    for wiki in Wiki::both(&[]).await {
        for (tool, mut arguments) in writes.clone() {
            arguments["body"] = "# stop service".into();
            arguments["format"] = "wiki".into();
            wiki.change(tool, arguments).await;
            let stored = wiki.newest().body.replace("<p>", "").replace("</p>", "");
            assert_eq!(stored, "<ol><li>stop service</li></ol>", "{tool}");
        }
    }
}
