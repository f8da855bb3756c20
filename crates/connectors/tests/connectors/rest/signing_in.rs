use countersign_testkit::fake::{Fault, Reply};
use countersign_testkit::rest::CLIENT_ID;
use countersign_testkit::source::PLANTED_SECRET;
use futures::future::try_join_all;
use serde_json::json;

use super::{open, shop};

#[tokio::test]
async fn each_scheme_puts_the_secret_where_it_belongs() {
    let schemes = [
        (json!({ "auth": "none" }), [None, None, None]),
        (json!({}), [Some("Bearer pw"), None, None]),
        (json!({ "auth": "basic", "auth_name": "al" }), [Some("Basic YWw6cHc="), None, None]),
        (json!({ "auth": "header", "auth_name": "X-Key" }), [None, Some("pw"), None]),
        (json!({ "auth": "query", "auth_name": "key" }), [None, None, Some("pw")]),
    ];
    for (mut settings, expected) in schemes {
        settings["secret"] = json!("pw");
        let shop = shop(settings).await;
        shop.get("/orders").await.unwrap();
        let sent = shop.last();
        let found = [sent.header("authorization"), sent.header("x-key"), sent.parameter("key")];
        assert_eq!(found, expected);
    }
}

#[tokio::test]
async fn a_paging_link_that_holds_the_key_hides_it_and_still_works() {
    let shop = shop(json!({ "auth": "query", "auth_name": "key" })).await;
    let link = json!(format!("/v1/orders?key={PLANTED_SECRET}&page=2"));
    shop.fake.fail_next_read(Fault::Reply(Reply::json(200, link)));
    let shown = shop.get("/orders").await.unwrap();
    assert!(!shown.contains(PLANTED_SECRET));
    shop.get(shown.trim_matches('"')).await.unwrap();
    let expected = [("key".into(), PLANTED_SECRET.into()), ("page".into(), "2".into())];
    assert_eq!(shop.last().query, expected);
}

#[tokio::test]
async fn calls_share_one_oauth_token_until_it_is_refused() {
    let shop =
        shop(json!({ "auth": "oauth", "auth_name": CLIENT_ID, "token_url": "FAKE/token" })).await;
    try_join_all((0..8).map(|_| shop.get("/orders"))).await.unwrap();
    assert_eq!(shop.fake.with(|shop| shop.tokens_issued), 1);
    shop.fake.fail_next_read(Fault::Reply(Reply::empty(401)));
    shop.get("/orders").await.unwrap();
    assert_eq!(shop.last().header("authorization"), Some("Bearer issued-2"));
}

#[tokio::test]
async fn incomplete_settings_name_what_is_missing() {
    let shop = shop(json!({})).await;
    let faults = [
        (json!({ "auth": "header" }), "needs `auth_name`"),
        (json!({ "auth": "oauth", "auth_name": "a" }), "needs `token_url`"),
        (json!({ "url": null, "openapi_url": null, "webhook": "FAKE/hook" }), "`webhook` alone"),
        (json!({ "openapi_url": "https://elsewhere.invalid/a.json" }), "on the same host"),
    ];
    for (settings, cause) in faults {
        let failure = open(&shop.fake, settings).await.err().unwrap().to_string();
        assert!(failure.contains(cause), "{failure}");
    }
}

#[tokio::test]
async fn an_oauth_token_that_the_api_echoes_is_hidden() {
    let shop =
        shop(json!({ "auth": "oauth", "auth_name": CLIENT_ID, "token_url": "FAKE/token" })).await;
    shop.get("/orders").await.unwrap();
    for status in [200, 400] {
        let echo = Reply::json(status, json!({ "saw": "issued-1" }));
        shop.fake.fail_next_read(Fault::Reply(echo.header("link", "</issued-1>; rel=next")));
        let shown = shop.get("/orders").await.unwrap_or_else(|failure| failure.to_string());
        assert!(shown.contains("[secret]") && !shown.contains("issued-1"), "{shown}");
    }
}
