use countersign_gate::Outcome;
use countersign_testkit::fake::{Fault, Reply};
use serde_json::{Value, json};

use super::{assert_forbidden, open, shop};

#[tokio::test]
async fn no_spelling_gets_around_never() {
    let never = ["/admin", "/v1/users/{id}/keys", "GET /**/export*"];
    let shop = shop(json!({ "never": never, "reads": ["POST /**"] })).await;
    let whole = format!("{}/v1/admin", shop.fake.url());
    let spellings = [
        "/admin",
        "admin",
        "/admin/",
        "/admin//",
        "//admin",
        "/ADMIN",
        "/%61dmin",
        "/%2561dmin",
        "/admın",
        "/admİn",
        "/admin.json",
        "/admin.",
        "/admin%20",
        "/admin%00",
        "/admin;v=1",
        "/admin%3Bv=1",
        "/admin?x=1",
        "/admin%3Fx",
        "/admin#x",
        "/./admin",
        "/x/../admin",
        "/x/%2e%2e/admin",
        "/x%2F..%2Fadmin",
        "/x\\..\\admin",
        "/admin/users",
        "/admin:reset",
        "/v1/admin",
        &whole,
        "/users/7/keys",
        "/users/7//keys",
        "/users/7/keys('a')",
    ];
    for path in spellings {
        for method in ["GET", "HEAD", "POST"] {
            let arguments = json!({ "method": method, "path": path });
            assert_forbidden(shop.source.read("rest_read", arguments).await, path);
        }
        assert_forbidden(shop.plan("DELETE", path, Value::Null).await, path);
    }
    let head = json!({ "method": "HEAD", "path": "/a/b/exports" });
    assert_forbidden(shop.source.read("rest_read", head).await, "HEAD");
    assert_eq!(shop.fake.requests(), []);
    shop.get("/administrators").await.unwrap();
}

#[tokio::test]
async fn a_post_is_a_read_only_at_the_path_that_is_marked() {
    let shop = shop(json!({ "reads": ["/search"] })).await;
    let read = |method, path| {
        shop.source
            .read("rest_read", json!({ "method": method, "path": path, "body": "{\"q\":1}" }))
    };
    read("POST", "/search").await.unwrap();
    assert_eq!(shop.last().json, json!({ "q": 1 }));
    for (method, path) in [("POST", "/search/save"), ("POST", "/search:save"), ("PUT", "/search")] {
        assert_forbidden(read(method, path).await, path);
    }
    assert_eq!(shop.fake.requests().len(), 1);
}

#[tokio::test]
async fn a_get_with_effects_is_sent_only_as_a_change() {
    let shop = shop(json!({ "changes": ["GET /jobs/*/run"] })).await;
    assert_forbidden(shop.get("/jobs/4/Run/").await, "a read");
    shop.plan("PUT", "/jobs/4/run", json!({})).await.unwrap();
    let proposal = shop.plan("GET", "/jobs/4/run", Value::Null).await.unwrap();
    assert_eq!(shop.fake.requests(), []);
    assert!(matches!(shop.source.apply(&proposal).await, Outcome::Applied(_)));
    assert_eq!(shop.last().line(), "GET /v1/jobs/4/run");
}

#[tokio::test]
async fn a_redirect_is_followed_only_where_a_call_could_go() {
    let shop = shop(json!({ "never": ["/admin"], "changes": ["/run"] })).await;
    let redirect =
        |to| shop.fake.fail_next_read(Fault::Reply(Reply::empty(302).header("location", to)));
    for to in ["/v1/admin", "/v1/run", "/v2/orders", "/v1x/orders"] {
        redirect(to);
        shop.get("/old").await.unwrap_err();
        assert_eq!(shop.last().line(), "GET /v1/old");
    }
    redirect("new/");
    shop.get("/old").await.unwrap();
    assert_eq!(shop.last().line(), "GET /v1/new/");
}

#[tokio::test]
async fn a_call_cannot_sign_in_change_the_method_or_leave_the_base() {
    let shop = shop(json!({ "auth": "query", "auth_name": "api_key" })).await;
    let outside = format!("{}/v2/orders", shop.fake.url());
    for path in ["/x?API.KEY=a", "/x?_method=DELETE", "/x?access_token=a", "/../v2", &outside] {
        assert_forbidden(shop.get(path).await, path);
    }
    for header in ["Authorization: a", "Host: a", "X-HTTP-Method-Override: DELETE", "Cookie: a"] {
        let arguments = json!({ "path": "/x", "headers": [header] });
        assert_forbidden(shop.source.read("rest_read", arguments).await, header);
    }
    assert_forbidden(shop.plan("POST", "/x", json!({ "_method": "DELETE" })).await, "JSON");
    let headers = ["Content-Type: application/x-www-form-urlencoded"];
    let form =
        json!({ "method": "POST", "path": "/x", "body": "%5Fmethod=PUT", "headers": headers });
    assert_forbidden(shop.source.plan("rest_change", form).await, "a form");
    assert_eq!(shop.fake.requests(), []);
}

#[tokio::test]
async fn a_rule_made_after_the_card_still_holds() {
    let shop = shop(json!({})).await;
    let proposal = shop.plan("POST", "/orders", json!({})).await.unwrap();
    let tightened = open(&shop.fake, json!({ "never": ["POST /**"] })).await.unwrap();
    assert!(!matches!(tightened.apply(&proposal).await, Outcome::Applied(_)));
    assert_eq!(shop.fake.writes(), []);
}

#[tokio::test]
async fn a_rule_that_could_not_hold_is_refused() {
    let shop = shop(json!({})).await;
    for rule in ["admin", "FETCH /x", "/x?retry=true", "/a//b"] {
        let failure = open(&shop.fake, json!({ "never": [rule] })).await.err().unwrap();
        assert!(failure.to_string().contains("is not a rule"), "{failure}");
    }
    assert!(open(&shop.fake, json!({ "reads": ["DELETE /x"] })).await.is_err());
}
