use countersign_gate::Role;
use countersign_testkit::model::{Latch, calls, says};
use serde_json::json;

use super::{PASSWORD, ends};
use crate::support::{RUNBOOK, TestApp, add_case, eventually};

#[tokio::test]
async fn an_admin_raises_nobody_above_admin_and_touches_no_owner() {
    let app = TestApp::new().await;
    let admin = app.user("ida", Role::Admin).await;
    app.user("mia", Role::Member).await;
    let refused = (403, "Only an owner can make or change an owner.");
    for (name, role) in [("mia", "owner"), ("ida", "owner"), ("owner", "member")] {
        let answer = admin.put(&app.person(name, "role").await, json!({ "role": role })).await;
        assert_eq!(answer.problem(), refused, "{name} to {role}");
    }
    assert_eq!(admin.delete(&app.person("owner", "role").await).await.problem(), refused);
    let invitation = json!({ "name": "Anyone", "role": "owner" });
    assert_eq!(admin.post("/invitations", invitation).await.problem(), refused);

    admin.put(&app.person("mia", "role").await, json!({ "role": "admin" })).await.ok();
    assert_eq!(app.column("/people", "role").await, ["admin", "admin", "owner"]);
}

#[tokio::test]
async fn the_last_owner_stays_even_when_two_step_down_at_once() {
    let app = TestApp::new().await;
    let (role, active) = (app.person("owner", "role").await, app.person("owner", "active").await);
    assert_eq!(app.put(&role, json!({ "role": "admin" })).await.status, 409);
    assert_eq!(app.delete(&role).await.status, 409);
    assert_eq!(app.put(&active, json!({ "active": false })).await.status, 409);

    let second = app.user("second", Role::Owner).await;
    let others = app.person("second", "active").await;
    let (one, other) = tokio::join!(
        app.put(&role, json!({ "role": "admin" })),
        second.put(&others, json!({ "active": false }))
    );
    assert_eq!((one.status.min(other.status), one.status.max(other.status)), (204, 409));
    assert_eq!(app.store().owners().await.unwrap().len(), 1);
}

#[tokio::test]
async fn an_owner_is_one_in_every_workspace_until_they_step_down() {
    let app = TestApp::new().await;
    app.user("second", Role::Owner).await;
    let there = app.browser("second").await.in_workspace(app.new_workspace("sales").await);
    assert_eq!(there.get("/session").await.ok()["role"], "owner");
    there.post("/tokens", json!({ "name": "Sales" })).await.ok();
    app.put(&app.person("second", "role").await, json!({ "role": "member" })).await.ok();
    assert_eq!(there.get("/session").await.status, 403);
    assert_eq!(app.audited("token.revoked", "scope").await, ["link", "api"]);
}

#[tokio::test]
async fn having_been_an_owner_leaves_no_higher_role_behind() {
    let app = TestApp::new().await;
    let mia = app.user("mia", Role::Member).await;
    app.put(&app.person("mia", "role").await, json!({ "role": "owner" })).await.ok();
    app.join(app.new_workspace("sales").await, "mia", Role::Member).await;
    assert_eq!(mia.get("/session").await.ok()["role"], "member");
}

#[tokio::test]
async fn a_lost_role_cancels_what_it_had_approved() {
    let app = TestApp::without_workers([]).await;
    let approver = app.user("ava", Role::Approver).await;
    let change = app.user("mia", Role::Member).await.propose("file_edit", add_case("One")).await;
    let demote = async {
        change.reaches("approved").await;
        app.put(&app.person("ava", "role").await, json!({ "role": "member" })).await.ok();
    };
    let with_approver = change.by(&approver);
    tokio::join!(with_approver.try_approve(), demote);
    assert_eq!(change.state().await, "cancelled");
}

#[tokio::test]
async fn deactivation_ends_sessions_tokens_streams_runs_and_waiting_changes() {
    let never = Latch::new();
    let app =
        TestApp::scripted([calls("file_edit", add_case("One")), says("Slow").held(&never)]).await;
    let browser = app.sign_up(&app.invite(Role::Member).await, "Ada").await.unwrap();
    let token = browser.mint(json!({ "name": "Script" })).await;
    let [change] = browser.chat("ask", "Add it").await.waiting().await;
    let running = token.chat("ask", "Think").await;
    app.model.wait_for_requests(2).await;
    let streams =
        [browser.open_stream("/updates").await, token.open_stream(&running.path("/events")).await];

    let active = app.person("Ada", "active").await;
    app.put(&active, json!({ "active": false })).await.ok();
    let cancelled = change.by(&app).now().await;
    let reason = "The person who asked is no longer a member of this workspace.";
    assert_eq!((&cancelled["state"], &cancelled["reason"]), (&json!("cancelled"), &json!(reason)));
    for stream in streams {
        ends(stream).await;
    }
    app.model.wait_until_idle().await;
    assert_eq!(app.with_password("Ada", PASSWORD).await.unwrap_err().status, 401);

    app.put(&active, json!({ "active": true })).await.ok();
    assert_eq!((browser.is_signed_in().await, token.is_signed_in().await), (false, false));
    let back = app.with_password("Ada", PASSWORD).await.unwrap();
    let at_rest =
        async || (back.column("/conversations", "state").await == ["idle", "idle"]).then_some(());
    eventually("both runs to stop", at_rest).await;
    assert_eq!((app.model.requests().len(), app.company.runbook()), (2, RUNBOOK.to_owned()));
}

#[tokio::test]
async fn people_are_listed_by_name_in_pages_and_found_by_any_part_of_it() {
    let app = TestApp::new().await;
    for name in ["Émile", "bo_b", "Ann"] {
        app.user(name, Role::Member).await;
    }
    app.user_of(app.new_workspace("sales").await, "Cy", Role::Admin).await;
    let first = app.get("/people?limit=2").await.ok();
    let rest = format!("/people?cursor={}", first["next"].as_str().unwrap());
    assert_eq!(app.column(&rest, "name").await, ["Cy", "owner", "Émile"]);
    assert_eq!(app.column("/people?q=cy", "role").await, [json!(null)]);
    assert_eq!(app.column("/people?q=éMI", "name").await, ["Émile"]);
    assert_eq!(app.column("/people?q=_", "name").await, ["bo_b"]);
}
