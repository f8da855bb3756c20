//! Who can reach what.

use std::collections::BTreeSet;

use countersign_gate::{ChangeId, Mode, Role};
use countersign_server::sign_in_link;
use countersign_store::Scope;
use countersign_testkit::model::calls;
use reqwest::{Method, RequestBuilder};
use serde_json::json;

use crate::support::{TestApp, add_case};

/// Each route, with the least role that it needs.
fn matrix() -> impl Iterator<Item = (Method, &'static str, Option<Role>)> {
    include_str!("access.txt").lines().filter(|line| !line.starts_with('#')).map(|line| {
        let [method, path, least] = line.split_whitespace().collect::<Vec<_>>().try_into().unwrap();
        (method.parse().unwrap(), path, (least != "anyone").then(|| least.parse().unwrap()))
    })
}

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn every_route_is_in_the_matrix() {
    let description = TestApp::new().await.get("/openapi.json").await.ok();
    let served = description["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods
            .as_object()
            .unwrap()
            .keys()
            .map(move |method| format!("{} {path}", method.to_uppercase()))
    });
    let listed = matrix().map(|(method, path, _)| format!("{method} {path}"));
    assert_eq!(served.collect::<BTreeSet<_>>(), listed.collect());
}

#[tokio::test]
async fn each_route_lets_in_exactly_the_roles_in_the_matrix() {
    let app = TestApp::new().await;
    let mcp = app.owner(Scope::Mcp, Mode::Auto).await;
    for (number, (method, route, least)) in matrix().enumerate() {
        let Some(least) = least else { continue };
        let path =
            route.replace("{id}", &ChangeId::generate().to_string()).replace("{name}", "file_list");
        assert_eq!(status(app.anonymous(method.clone(), &path)).await, 401, "{method} {route}");
        assert_eq!(status(mcp.request(method.clone(), &path)).await, 403, "{method} {route}");
        for role in [Role::Member, Role::Approver, Role::Admin, Role::Owner] {
            let user = app.user(&format!("{role}-{number}"), role).await;
            let status = status(user.request(method.clone(), &path)).await;
            assert_eq!(
                matches!(status, 401 | 403),
                role < least,
                "{method} {route} as {role}: {status}"
            );
        }
    }
}

#[tokio::test]
async fn nobody_reaches_anothers_conversation_or_attachment_by_id() {
    let app = TestApp::scripted([calls("file_edit", add_case("Private"))]).await;
    let asker = app.user("asker", Role::Member).await;
    let chat = asker.chat("ask", "Private").await;
    let [change] = chat.waiting().await;
    let attachment = asker.upload("a.txt", "Private".into()).await.ok()["id"].clone();
    let stranger = app.user("stranger", Role::Member).await;

    for (method, route, _) in matrix().filter(|(_, route, _)| route.contains("{id}")) {
        let (outsider, id) = match route.split('/').nth(1).unwrap() {
            "conversations" => (&*app, chat.id.as_str()),
            "attachments" => (&*app, attachment.as_str().unwrap()),
            _ => (&stranger, change.card["id"].as_str().unwrap()),
        };
        let body = match route.rsplit('/').next().unwrap() {
            "messages" => json!({ "text": "Hello" }),
            "approve" => json!({ "digest": change.card["digest"] }),
            "edit" | "preview" => json!({ "arguments": add_case("Mine") }),
            "settle" => json!({ "applied": true }),
            _ => json!({}),
        };
        let request = outsider.request(method.clone(), &route.replace("{id}", id)).json(&body);
        assert_eq!(status(request).await, 404, "{method} {route}");
    }
    assert_eq!(stranger.get("/changes").await.ok()["items"], json!([]));
    assert_eq!(app.get("/conversations").await.ok()["items"], json!([]));
}

#[tokio::test]
async fn a_read_only_token_changes_no_setting() {
    let app = TestApp::new().await;
    let read_only = app.owner(Scope::Api, Mode::ReadOnly).await;
    assert_eq!(read_only.patch("/sources/notes", json!({ "write": false })).await.status, 403);
}

#[tokio::test]
async fn a_foreign_host_or_origin_fails_on_streams_too() {
    let app = TestApp::new().await;
    for path in ["/sources", "/updates"] {
        let get = || app.request(Method::GET, path);
        assert_eq!(status(get().header("Host", "rebound.example")).await, 403);
        assert_eq!(status(get().header("Origin", "http://127.0.0.1:1")).await, 403);
        assert_eq!(status(get().header("Origin", &app.url)).await, 200);
    }
}

#[tokio::test]
async fn a_link_signs_in_once_with_a_cookie_that_scripts_cannot_read() {
    let app = TestApp::new().await;
    let (store, url) = (app.store(), app.url.parse().unwrap());
    let (workspace, owner) =
        (store.default_workspace().await.unwrap().id, store.ensure_owner().await.unwrap());
    let link = sign_in_link(store, &url, workspace, owner).await.unwrap();
    let secret = link.split_once('#').unwrap().1;
    let sign_in = |secret| app.anonymous(Method::POST, "/session").json(&json!({ "link": secret }));
    assert_eq!(status(app.anonymous(Method::GET, "/session").bearer_auth(secret)).await, 401);
    assert_eq!(status(sign_in(app.token.as_str())).await, 401);

    let signed_in = sign_in(secret).send().await.unwrap();
    let cookie = signed_in.headers()["set-cookie"].to_str().unwrap();
    assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Strict"), "{cookie}");
    assert_eq!(status(sign_in(secret)).await, 401);
    let session = |method| {
        app.anonymous(method, "/session").header("Cookie", cookie.split(';').next().unwrap())
    };
    for (method, expected) in [(Method::GET, 200), (Method::DELETE, 204), (Method::GET, 401)] {
        assert_eq!(status(session(method)).await, expected);
    }
}
