use countersign_gate::{Outcome, Proposal};
use countersign_testkit::bitbucket::{Anchor, Edition, State, hash};
use countersign_testkit::fake::{Fault, Reply};
use serde_json::json;

use super::{EDITIONS, Site, rejected};

async fn assert_stale(site: &Site, proposal: &Proposal, what: &str) {
    let writes = site.fake.writes().len();
    let reason = format!("{what} since this was planned.");
    assert_eq!(site.source.apply(proposal).await, Outcome::Stale(reason));
    assert_eq!(site.fake.writes().len(), writes);
}

#[tokio::test]
async fn the_cards_for_approve_and_merge_say_that_they_are_final() {
    for edition in EDITIONS {
        let site = Site::new(edition).await;
        let approve = site.plan("approve_pull_request", json!({ "id": "1" })).await.unwrap();
        let merge = site.plan("merge_pull_request", json!({ "id": "1" })).await.unwrap();
        let cards = [approve.description, merge.description];
        assert!(cards.iter().all(|card| json!(card.preview).to_string().contains(&hash(3))));
        assert_eq!(
            cards.map(|card| (card.summary, card.warnings.join(" "), card.undoable)),
            [
                (
                    "Approve acme/app#1 at c3c3c3c3c3c3".into(),
                    "This cannot be undone. The approval counts toward merge checks under the name \
                     of Alice Ng, and may let the pull request be merged at once."
                        .into(),
                    false
                ),
                (
                    "Merge acme/app#1 at c3c3c3c3c3c3 into main".into(),
                    "This cannot be undone. It changes main, which may start a deployment.".into(),
                    false
                ),
            ]
        );
    }
}

#[tokio::test]
async fn a_review_or_merge_is_stale_once_the_head_or_destination_moves() {
    let moved = "The head of acme/app#1 moved from c3c3c3c3c3c3 to c5c5c5c5c5c5";
    for edition in EDITIONS {
        for tool in ["approve_pull_request", "request_changes", "merge_pull_request"] {
            let site = Site::new(edition).await;
            let proposal = site.plan(tool, json!({ "id": "1" })).await.unwrap();
            site.with(|state| state.pulls[0].to = "docs".into());
            let retargeted = "The destination of acme/app#1 changed from main to docs";
            assert_stale(&site, &proposal, retargeted).await;
            site.with(|state| state.push("fix/retry", 5));
            assert_stale(&site, &proposal, moved).await;
            site.with(State::rescope);
            assert_stale(&site, &proposal, moved).await;
        }
        let site = Site::new(edition).await;
        assert_eq!(
            site.plan("merge_pull_request", json!({ "id": "1", "head": "c2c2c2c" })).await.err(),
            rejected(
                "The head of acme/app#1 is c3c3c3c3c3c3, and not c2c2c2c. Read its diff again."
            )
        );
    }
}

#[tokio::test]
async fn a_merge_check_refuses_in_its_own_words_however_slow_the_merge() {
    for (edition, slow) in
        [(Edition::Cloud, false), (Edition::Cloud, true), (Edition::DataCenter, false)]
    {
        let site = Site::new(edition).await;
        site.with(|state| (state.veto, state.merges_slowly) = (Some("Needs 2 approvals."), slow));
        let arguments = json!({ "id": "1", "strategy": "squash", "message": "Retry" });
        let merge = site.plan("merge_pull_request", arguments).await.unwrap();
        let outcome = site.source.apply(&merge).await;
        assert!(
            matches!(&outcome, Outcome::Failed(it) if it.ends_with("Needs 2 approvals.")),
            "{outcome:?}"
        );

        site.with(|state| state.veto = None);
        assert_eq!(
            site.apply(&merge).await.summary,
            "Merged acme/app#1 at c3c3c3c3c3c3 into main."
        );
        assert_eq!(site.with(|state| state.refs["refs/heads/main"].clone()), hash(3));
    }
}

#[tokio::test]
async fn a_comment_lands_where_it_was_aimed_and_undo_removes_it() {
    let at = |path: &str, line, in_old_file| Some(Anchor { path: path.into(), line, in_old_file });
    let cases = [
        (json!({}), None, None),
        (json!({ "reply_to": "2" }), Some(2), None),
        (json!({ "path": "notes.md" }), None, at("café notes.md", None, false)),
        (json!({ "path": "src/retry.py", "line": 3 }), None, at("src/retry.py", Some(3), false)),
        (json!({ "path": "src/retry.py", "old_line": 2 }), None, at("src/retry.py", Some(2), true)),
    ];
    for edition in EDITIONS {
        let site = Site::new(edition).await;
        let before = site.with(|state| state.comments.clone());
        for (mut arguments, parent, anchor) in cases.clone() {
            (arguments["id"], arguments["body"]) = ("1".into(), "Set `max_retry_count`".into());
            let undo = site.change("add_comment", arguments).await.unwrap();
            let made = site.with(|state| state.comments[2].clone());
            assert_eq!(
                (&*made.text, made.parent, made.anchor),
                ("Set `max_retry_count`", parent, anchor)
            );
            site.apply(&undo).await;
            assert_eq!(site.with(|state| state.comments.clone()), before);
        }
        let outside = json!({ "id": "1", "body": "Hm", "path": "src/retry.py", "line": 9 });
        assert_eq!(
            site.plan("add_comment", outside).await.err(),
            rejected(
                "That line is not in the diff of src/retry.py. Choose one that is, or comment on \
                 the file."
            )
        );
    }
}

#[tokio::test]
async fn an_undo_never_takes_away_what_came_after() {
    for edition in EDITIONS {
        let site = Site::new(edition).await;
        let undo = site.change("add_comment", json!({ "id": "1", "body": "Hm" })).await.unwrap();
        site.with(|state| state.comment(1, "Yes?", Some(3), None));
        assert_stale(&site, &undo, "Comment 3 got a reply").await;

        let undo = site.change("create_branch", json!({ "name": "next" })).await.unwrap();
        site.change("open_pull_request", json!({ "from": "next", "title": "Next" })).await.unwrap();
        assert_stale(&site, &undo, "#2 was opened from the branch next").await;
        site.with(|state| state.push("next", 5));
        assert_stale(&site, &undo, "The branch next moved or was deleted").await;
    }
}

#[tokio::test]
async fn undo_puts_branches_and_tags_back() {
    for edition in EDITIONS {
        let site = Site::new(edition).await;
        let before = site.with(|state| state.refs.clone());
        let cases = [
            ("create_branch", "a/b"),
            ("delete_branch", "fix/retry"),
            ("create_tag", "v2"),
            ("delete_tag", "v1.0"),
        ];
        for (tool, name) in cases {
            let undo = site.change(tool, json!({ "name": name })).await.unwrap();
            assert_ne!(site.with(|state| state.refs.clone()), before);
            site.apply(&undo).await;
            assert_eq!(site.with(|state| state.refs.clone()), before);
        }
        assert_eq!(
            site.plan("delete_branch", json!({ "name": "main" })).await.err(),
            rejected("main is the default branch, so it stays.")
        );
    }
}

#[tokio::test]
async fn a_change_whose_answer_is_lost_is_found_by_looking() {
    let cases = [
        ("open_pull_request", json!({ "from": "docs", "title": "Docs" })),
        ("add_comment", json!({ "id": "1", "body": "I think so.", "reply_to": "1" })),
        ("delete_comment", json!({ "id": "1", "comment": "2" })),
        ("create_tag", json!({ "name": "v2" })),
        ("delete_branch", json!({ "name": "docs" })),
        ("approve_pull_request", json!({ "id": "1" })),
        ("merge_pull_request", json!({ "id": "1" })),
        ("decline_pull_request", json!({ "id": "1" })),
    ];
    for edition in EDITIONS {
        for (tool, arguments) in cases.clone() {
            let site = Site::new(edition).await;
            let proposal = site.plan(tool, arguments).await.unwrap();
            assert_eq!(site.source.0.look(&proposal).await, Ok(None), "{tool}");
            site.fake.fail_next_write(Fault::LoseAnswer);
            assert!(matches!(site.source.apply(&proposal).await, Outcome::Unknown(_)), "{tool}");
            let receipt = site.source.0.look(&proposal).await.unwrap().unwrap();
            assert_eq!(site.fake.writes().len(), 1, "{tool}");
            assert_eq!(
                site.source.undo(&proposal, &receipt).is_ok(),
                proposal.description.undoable
            );
        }
    }
}

#[tokio::test]
async fn a_pull_request_is_not_opened_twice_or_for_an_unclear_reviewer() {
    for edition in EDITIONS {
        let site = Site::new(edition).await;
        let open = async |from, reviewer| {
            let arguments = json!({ "from": from, "title": "Again", "reviewers": [reviewer] });
            site.plan("open_pull_request", arguments).await.err()
        };
        assert_eq!(
            open("fix/retry", "Mia").await,
            rejected("#1 is already open from fix/retry to main.")
        );
        assert_eq!(open("docs", "Zed").await, rejected("Nobody in Bitbucket is called \"Zed\"."));
        assert_eq!(open("docs", "Ali").await, rejected("Nobody in Bitbucket is called \"Ali\"."));
        let unclear = open("docs", "Lee").await.unwrap().to_string();
        assert!(unclear.starts_with("\"Lee\" fits 2 people. Choose from: Bob Lee ("), "{unclear}");
    }
}

#[tokio::test]
async fn on_cloud_a_pinned_write_does_not_wait_out_a_rate_limit() {
    for tool in ["merge_pull_request", "approve_pull_request"] {
        let site = Site::new(Edition::Cloud).await;
        let proposal = site.plan(tool, json!({ "id": 1 })).await.unwrap();
        site.fake.fail_next_write(Fault::Reply(Reply::empty(429).header("retry-after", 5)));
        let reason = "Bitbucket is limiting requests. Try again in 5 seconds.";
        assert_eq!(site.source.apply(&proposal).await, Outcome::Failed(reason.into()));
    }
}
