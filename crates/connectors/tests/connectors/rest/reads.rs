use countersign_gate::Failure;
use countersign_testkit::fake::{Fault, Reply};
use countersign_testkit::source::PLANTED_SECRET;
use serde_json::json;

use super::shop;

#[tokio::test]
async fn a_list_shows_its_paging_headers_and_the_link_can_be_followed() {
    let shop = shop(json!({})).await;
    let next = format!("{}/v1/orders?page=2", shop.fake.url());
    assert_eq!(
        shop.get("/orders").await.unwrap(),
        format!("link: <{next}>; rel=\"next\"\nx-total-count: 2\n[{{\"id\":7}}]")
    );
    shop.get(&next).await.unwrap();
    assert_eq!(shop.last().parameter("page"), Some("2"));
}

#[tokio::test]
async fn a_path_arrives_as_it_was_written_with_the_source_s_query_and_headers() {
    let shop = shop(json!({ "url": "FAKE/v1/?v=3", "headers": ["Api-Version: 2"] })).await;
    shop.get("/Users('a b')/$count:all/?v=3&q=x").await.unwrap();
    let sent = shop.last();
    assert_eq!(sent.path, "/v1/Users('a%20b')/$count:all/");
    assert_eq!(sent.query, [("v".into(), "3".into()), ("q".into(), "x".into())]);
    assert_eq!(sent.header("api-version"), Some("2"));
}

#[tokio::test]
async fn a_long_answer_is_redacted_before_it_is_cut_and_can_be_continued() {
    let shop = shop(json!({})).await;
    let long = json!([format!("{} {PLANTED_SECRET} end", "x".repeat(49_985))]);
    let answer_once = || shop.fake.fail_next_read(Fault::Reply(Reply::json(200, long.clone())));
    answer_once();
    let first = shop.get("/log").await.unwrap();
    assert!(first.ends_with("x \n[The line goes on. Continue with offset 1, column 49989.]"));
    answer_once();
    let rest = shop.source.read("rest_read", json!({ "path": "/log", "column": 49_989 })).await;
    let rest = rest.unwrap();
    assert!(rest.starts_with("[secret:") && rest.ends_with("] end\"]"), "{rest}");
}

#[tokio::test]
async fn a_refusal_is_in_the_system_s_words() {
    let shop = shop(json!({})).await;
    let said = r#"The API refused (404 Not Found): {"message":"No such order"}"#;
    assert_eq!(shop.get("/orders/8").await, Err(Failure::Rejected(said.into())));
}
