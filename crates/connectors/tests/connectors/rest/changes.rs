use countersign_gate::{Diff, Outcome};
use countersign_testkit::fake::{Fault, Reply};
use serde_json::{Value, json};

use super::{Shop, assert_forbidden, open, shop};

const HOOK_PATH: &str = "/hooks/T0AB/q8Zr2mVx91LkPw4e";
const SIGNATURE: &str = "Yt6Hn3Bc0Ws8Ue5J";

fn request(text: &str) -> Diff {
    Diff::Text { title: "Request".into(), before: None, after: Some(text.into()) }
}

fn hook_settings(path: &str) -> Value {
    let webhook = format!("FAKE{path}?s={SIGNATURE}");
    json!({ "webhook": webhook, "url": null, "secret": null, "openapi_url": null })
}

fn ship_order(shop: &Shop) {
    shop.fake.with(|shop| shop.orders.get_mut("7").unwrap()["status"] = json!("shipped"));
}

#[tokio::test]
async fn a_post_shows_the_exact_request_and_offers_no_undo() {
    let shop = shop(json!({})).await;
    let proposal =
        shop.plan("POST", "/orders?notify=1", json!(r#"{"item":"Desk"}"#)).await.unwrap();
    let card = &proposal.description;
    assert_eq!(card.summary, "Send POST /orders?notify=1 to 127.0.0.1");
    let line = format!("POST {}/v1/orders?notify=1", shop.fake.url());
    assert_eq!(card.preview, [request(&format!("{line}\n\n{{\n  \"item\": \"Desk\"\n}}"))]);
    assert!(!card.undoable);
    assert!(matches!(shop.source.apply(&proposal).await, Outcome::Applied(_)));
    assert_eq!(shop.last().json, json!({ "item": "Desk" }));
}

#[tokio::test]
async fn a_card_shows_what_the_source_adds_but_no_secret() {
    let headers = ["Api-Version: 2", "X-Api-Key: k9Xw2Lq7Zp41"];
    let url = "FAKE/v1?tenant=acme";
    let shop =
        shop(json!({ "url": url, "headers": headers, "auth": "query", "auth_name": "key" })).await;
    let proposal = shop.plan("POST", "/orders", Value::Null).await.unwrap();
    let Diff::Text { after: Some(shown), .. } = &proposal.description.preview[0] else {
        panic!("no request is shown");
    };
    let line = format!("POST {}/v1/orders?tenant=acme", shop.fake.url());
    assert!(shown.starts_with(&format!("{line}\napi-version: 2\nx-api-key: [secret:")), "{shown}");
}

#[tokio::test]
async fn a_form_is_sent_as_it_is() {
    let shop = shop(json!({})).await;
    let kind = "application/x-www-form-urlencoded";
    let headers = [format!("Content-Type: {kind}")];
    let form =
        json!({ "method": "POST", "path": "/sms", "body": "to=1&text=Hi", "headers": headers });
    shop.source.apply(&shop.source.plan("rest_change", form).await.unwrap()).await;
    let sent = shop.last();
    assert_eq!(Vec::from_iter(sent.headers.get_all("content-type")), [kind]);
    assert_eq!(sent.body, "to=1&text=Hi");
}

#[tokio::test]
async fn an_overwrite_shows_the_present_state_and_goes_stale_when_that_changes() {
    for (method, sends_etags) in [("PUT", false), ("PATCH", true), ("DELETE", false)] {
        let shop = shop(json!({})).await;
        shop.fake.with(|shop| shop.sends_etags = sends_etags);
        let proposal = shop.plan(method, "/orders/7", json!({ "status": "paid" })).await.unwrap();
        let Diff::Text { before: Some(before), .. } = &proposal.description.preview[1] else {
            panic!("{method} shows no state");
        };
        assert!(before.contains("\"status\": \"open\"") && !before.contains("k9Xw"), "{before}");
        ship_order(&shop);
        let reason = "/orders/7 has changed since it was shown. Read it again.";
        assert_eq!(shop.source.apply(&proposal).await, Outcome::Stale(reason.into()));
        assert_eq!(shop.fake.writes(), []);
    }
}

#[tokio::test]
async fn an_etag_lets_the_server_refuse_a_change_that_lost_a_race() {
    let shop = shop(json!({})).await;
    shop.fake.with(|shop| shop.sends_etags = true);
    let proposal = shop.plan("DELETE", "/orders/7", Value::Null).await.unwrap();
    let shown = format!("DELETE {}/v1/orders/7\nif-match: \"open\"", shop.fake.url());
    assert_eq!(proposal.description.preview[0], request(&shown));
    shop.fake.fail_next_write(Fault::Reply(Reply::empty(412)));
    assert!(matches!(shop.source.apply(&proposal).await, Outcome::Stale(_)));
    assert_eq!(shop.last().header("if-match"), Some("\"open\""));
}

#[tokio::test]
async fn a_placeholder_keeps_its_secret_and_goes_nowhere_else() {
    let shop = shop(json!({})).await;
    let edited = json!(shop.get("/orders/7").await.unwrap().replace("open", "paid"));
    assert!(shop.plan("POST", "/orders", edited.clone()).await.is_err());
    let proposal = shop.plan("PUT", "/orders/7", edited).await.unwrap();
    assert!(!json!(proposal.description).to_string().contains("k9Xw"));
    shop.source.apply(&proposal).await;
    assert_eq!(
        shop.fake.with(|shop| shop.orders["7"].clone()),
        json!({ "item": "Lamp", "status": "paid", "api_key": "k9Xw2Lq7Zp41" })
    );
}

#[tokio::test]
async fn a_field_that_the_server_ignored_is_reported() {
    let shop = shop(json!({})).await;
    let proposal = shop.plan("PATCH", "/orders/7", json!({ "status": "paid" })).await.unwrap();
    shop.fake.fail_next_write(Fault::Reply(Reply::empty(204)));
    let Outcome::Applied(receipt) = shop.source.apply(&proposal).await else { panic!() };
    assert_eq!(receipt.differs.as_deref(), Some("These fields read back differently: status."));
}

#[tokio::test]
async fn a_lost_answer_is_unknown_and_is_not_sent_again() {
    let shop = shop(json!({})).await;
    let proposal = shop.plan("POST", "/orders", json!({})).await.unwrap();
    shop.fake.fail_next_write(Fault::LoseAnswer);
    assert!(matches!(shop.source.apply(&proposal).await, Outcome::Unknown(_)));
    assert_eq!(shop.fake.writes().len(), 1);
}

#[tokio::test]
async fn a_webhook_is_called_at_its_exact_address_which_is_never_shown() {
    let shop = shop(hook_settings(HOOK_PATH)).await;
    let mut seen = shop.source.0.check().await.unwrap().to_string();
    assert_forbidden(shop.get("/").await, "a read");
    assert_forbidden(shop.plan("POST", "/more", json!({})).await, "a path");
    let proposal = shop.plan("POST", "/", json!({ "text": "Hello" })).await.unwrap();
    assert_eq!(shop.fake.requests(), []);

    seen.push_str(&json!([proposal.description, proposal.plan]).to_string());
    for status in [200, 404] {
        let echo = format!("POST {HOOK_PATH}, signed {SIGNATURE}");
        shop.fake.fail_next_write(Fault::Reply(Reply::bytes(status, "text/plain", echo)));
        seen.push_str(&format!("{:?}", shop.source.apply(&proposal).await));
    }
    assert_eq!(seen.matches("signed [secret:").count(), 2, "{seen}");
    assert!(!seen.contains("q8Zr") && !seen.contains(SIGNATURE), "{seen}");
    let sent = shop.last();
    assert_eq!((sent.path.as_str(), sent.parameter("s")), (HOOK_PATH, Some(SIGNATURE)));

    let moved = open(&shop.fake, hook_settings("/hooks/another")).await.unwrap();
    assert!(matches!(moved.apply(&proposal).await, Outcome::Stale(_)));
}
