mod changes;
mod descriptions;
mod reads;
mod rules;
mod signing_in;

use countersign_connectors::Rest;
use countersign_gate::{Failure, Proposal};
use countersign_testkit::fake::{Fake, Received};
use countersign_testkit::rest::{FakeShop, specimen};
use countersign_testkit::source::TestSource;
use countersign_testkit::specimen::assert_only_applying_writes;
use serde_json::{Value, json};

struct Shop {
    fake: Fake<FakeShop>,
    source: TestSource,
}

/// In `extra`, null removes a setting and `FAKE` stands for the fake's address.
async fn open(fake: &Fake<FakeShop>, extra: Value) -> Result<TestSource, Failure> {
    let extra = serde_json::from_str(&extra.to_string().replace("FAKE", fake.url())).unwrap();
    let (Value::Object(mut settings), Value::Object(extra)) = (FakeShop::settings(fake), extra)
    else {
        panic!("settings are objects");
    };
    settings.extend(extra);
    settings.retain(|_, value| !value.is_null());
    TestSource::open::<Rest>(settings.into(), &[]).await
}

async fn shop(extra: Value) -> Shop {
    let fake = FakeShop::start().await;
    let source = open(&fake, extra).await.unwrap();
    Shop { fake, source }
}

impl Shop {
    async fn get(&self, path: &str) -> Result<String, Failure> {
        self.source.read("rest_read", json!({ "path": path })).await
    }

    async fn plan(&self, method: &str, path: &str, body: Value) -> Result<Proposal, Failure> {
        self.source
            .plan("rest_change", json!({ "method": method, "path": path, "body": body }))
            .await
    }

    fn last(&self) -> Received {
        self.fake.requests().pop().unwrap()
    }
}

#[track_caller]
fn assert_forbidden<T>(result: Result<T, Failure>, what: &str) {
    let failure = result.err();
    assert!(matches!(failure, Some(Failure::Forbidden(_))), "{what}: {failure:?}");
}

#[tokio::test]
async fn only_applying_a_change_writes() {
    assert_only_applying_writes::<Rest>(specimen).await;
}
