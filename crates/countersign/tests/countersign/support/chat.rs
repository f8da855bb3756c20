use eventsource_stream::Eventsource;
use futures::StreamExt;
use futures::stream::BoxStream;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Api, PATIENCE, Proposed, eventually};

pub(crate) struct Chat {
    pub(crate) api: Api,
    pub(crate) id: String,
}

pub(crate) struct Events(BoxStream<'static, Value>);

impl Events {
    /// Everything up to and including the next item of this type.
    pub(crate) async fn through(&mut self, kind: &str) -> Vec<Value> {
        let mut items = Vec::new();
        while items.last().is_none_or(|item: &Value| item["type"] != kind) {
            let next = tokio::time::timeout(PATIENCE, self.0.next()).await;
            items.push(next.ok().flatten().unwrap_or_else(|| panic!("no {kind} after {items:?}")));
        }
        items
    }
}

impl Api {
    pub(crate) async fn conversation(&self, choices: Value) -> Chat {
        let created = self.post("/conversations", choices).await.ok();
        Chat { api: self.clone(), id: created["id"].as_str().unwrap().to_owned() }
    }

    pub(crate) async fn chat(&self, mode: &str, text: &str) -> Chat {
        let chat = self.conversation(json!({ "mode": mode })).await;
        chat.say(text).await;
        chat
    }
}

impl Chat {
    pub(crate) fn path(&self, rest: &str) -> String {
        format!("/conversations/{}{rest}", self.id)
    }

    pub(crate) async fn post(&self, rest: &str, body: Value) -> Value {
        self.api.post(&self.path(rest), body).await.ok()
    }

    pub(crate) async fn say(&self, text: &str) {
        self.post("/messages", json!({ "text": text })).await;
    }

    /// The conversation, once it has stopped running.
    pub(crate) async fn at_rest(&self) -> Value {
        let look = async || {
            Some(self.api.get(&self.path("")).await.ok()).filter(|now| now["state"] != "running")
        };
        eventually("the run to rest", look).await
    }

    pub(crate) async fn answer(&self) -> String {
        let rested = self.at_rest().await;
        assert_eq!(
            (&rested["state"], &rested["error"]),
            (&json!("idle"), &Value::Null),
            "{rested}"
        );
        rested["answer"].as_str().unwrap().to_owned()
    }

    /// The changes that it is parked on, oldest first.
    pub(crate) async fn waiting<const N: usize>(&self) -> [Proposed; N] {
        let rested = self.at_rest().await;
        assert_eq!(rested["state"], "waiting", "{:?}", self.history().await);
        let list =
            self.api.get(&format!("/changes?state=pending&conversation={}", self.id)).await.ok();
        let cards = list["items"].as_array().unwrap().iter().rev();
        let changes: Vec<_> = cards.map(|card| self.api.proposed(card.clone())).collect();
        changes.try_into().unwrap_or_else(|_| panic!("not {N} changes: {list}"))
    }

    pub(crate) async fn follow(&self, last_event_id: i64) -> Events {
        let request = self.api.request(Method::GET, &self.path("/events"));
        let response = request.header("Last-Event-ID", last_event_id).send().await.unwrap();
        let events = response.bytes_stream().eventsource();
        Events(events.map(|event| serde_json::from_str(&event.unwrap().data).unwrap()).boxed())
    }

    pub(crate) async fn history(&self) -> Vec<Value> {
        let mut events = self.follow(0).await.through("synced").await;
        events.pop();
        events
    }
}
