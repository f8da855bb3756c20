use countersign_gate::Upload;
use serde_json::json;

use super::sites;

#[tokio::test]
async fn a_link_points_the_way_that_it_was_said() {
    for site in sites().await {
        let arguments = json!({ "key": "OPS-1", "relation": "is blocked by", "other": "OPS-7" });
        let done = site.change("jira_link_issues", arguments.clone()).await;
        assert_eq!(done.proposal.description.summary, "Add the link \"OPS-7 blocks OPS-1\"");
        let text = site.read("jira_get_issue", json!({ "key": "OPS-1" })).await;
        assert!(text.contains("- is blocked by OPS-7 "), "{text}");
        let objection = site.objection("jira_link_issues", arguments).await;
        assert_eq!(objection, "The link \"OPS-7 blocks OPS-1\" already exists.");
    }
}

#[tokio::test]
async fn a_link_that_reads_the_same_both_ways_is_removed_from_either_end() {
    for site in sites().await {
        site.change(
            "jira_unlink_issues",
            json!({ "key": "HR-1", "relation": "Relates", "other": "OPS-7" }),
        )
        .await;
        assert_eq!(site.fake.with(|jira| jira.links.len()), 1);
    }
}

#[tokio::test]
async fn logged_work_lowers_the_estimate_and_undo_restores_it_exactly() {
    for site in sites().await {
        let arguments = json!({ "key": "OPS-7", "time": "5h", "started": "2026-03-02T14:00" });
        let done = site.change("jira_log_work", arguments).await;
        assert_eq!(
            site.last_sent(),
            json!({ "timeSpent": "5h", "started": "2026-03-02T14:00:00.000-0800" })
        );
        assert_eq!(site.field("OPS-7", "timetracking")["remainingEstimate"], "0m");
        let text = site.read("jira_get_issue", json!({ "key": "OPS-7" })).await;
        assert!(
            text.contains("## Work logged\n- 5h, Alice Moreno, 2026-03-02 14:00-08:00\n"),
            "{text}"
        );

        site.undo(&done).await;
        assert_eq!(site.field("OPS-7", "timetracking")["remainingEstimate"], "3h");
        assert_eq!(site.issue("OPS-7").worklogs.len(), 0);
    }
}

#[tokio::test]
async fn a_duration_needs_its_units() {
    for site in sites().await {
        assert_eq!(
            site.objection("jira_log_work", json!({ "key": "OPS-7", "time": "90" })).await,
            "\"90\" is not a duration. Write one such as 1d 2h 30m, or 0m for none."
        );
    }
}

#[tokio::test]
async fn an_attached_file_arrives_byte_for_byte() {
    for site in sites().await {
        let bytes: Vec<u8> = (0..=255).collect();
        let file = Upload {
            name: "Größe 1.png".into(),
            media_type: "image/png".into(),
            bytes: bytes.clone(),
        };
        let proposal = site
            .source
            .0
            .plan("jira_attach_file", json!({ "key": "OPS-8" }), &[("file", file)])
            .await;
        let done = site.apply(proposal.unwrap()).await;
        let (about, stored) = &site.issue("OPS-8").attachments[0];
        assert_eq!((&about["filename"], stored), (&json!("Größe 1.png"), &bytes));
        site.undo(&done).await;
        assert_eq!(site.issue("OPS-8").attachments, []);
    }
}

#[tokio::test]
async fn a_new_version_is_kept_once_an_issue_uses_it() {
    for site in sites().await {
        let arguments = json!({ "project": "OPS", "name": "3.0", "release_date": "2026-06-01" });
        let done = site.change("jira_create_version", arguments.clone()).await;
        assert_eq!(
            site.last_sent(),
            json!({ "projectId": 1, "name": "3.0", "releaseDate": "2026-06-01" })
        );
        let objection = site.objection("jira_create_version", arguments).await;
        assert_eq!(objection, "There is already a version 3.0 in OPS.");
        site.edit("OPS-7", json!({ "Fix versions": ["3.0"] })).await;
        let reason = site.staleness(&site.inverse(&done).unwrap()).await;
        assert_eq!(reason, "Issues now use this version, so it was kept.");
    }
}
