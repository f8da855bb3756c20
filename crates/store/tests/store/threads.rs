use std::time::Duration;

use countersign_gate::{ReplyId, ThreadId};
use countersign_store::{Event, Reply, Store, Topic, Usage};
use futures::future::join_all;
use serde_json::json;

use crate::fixture::Fixture;

on_both_databases!(
    a_thread_and_its_events_come_back_whole,
    appends_from_two_nodes_leave_no_gap,
    a_write_on_one_node_wakes_a_watcher_on_another,
);

async fn append(store: &Store, thread: ThreadId, event: Event) {
    let mut transaction = store.begin().await.unwrap();
    transaction.append(thread, &[event]).await.unwrap();
    transaction.commit().await.unwrap();
}

async fn a_thread_and_its_events_come_back_whole(fixture: Fixture) {
    let (store, thread) = (&fixture.store, fixture.thread().await);
    assert_eq!(store.thread(thread.id).await.unwrap().as_ref(), Some(&thread));
    let text = "A NUL \0, and 漢字";
    let reply = Event::Reply(Reply {
        id: ReplyId::generate(),
        text: text.into(),
        calls: vec![],
        cut: None,
        heard: 0,
        model: "a-model".into(),
        usage: Usage { input: Some(u64::MAX), ..Usage::default() },
        opaque: Some(json!({ "signature": "abc" })),
    });
    append(store, thread.id, reply.clone()).await;
    assert_eq!(store.events(thread.id, 0, 10).await.unwrap().remove(0).event, reply);
    assert_eq!(store.last_answer(thread.id).await.unwrap().as_deref(), Some(text));
}

async fn appends_from_two_nodes_leave_no_gap(fixture: Fixture) {
    let (nodes, thread) =
        ([fixture.store.clone(), fixture.other_node().await.unwrap()], fixture.thread().await.id);
    join_all(nodes.iter().cycle().take(40).map(|node| append(node, thread, Event::Stop))).await;
    let positions =
        fixture.store.events(thread, 0, 100).await.unwrap().into_iter().map(|entry| entry.seq);
    assert_eq!(positions.collect::<Vec<_>>(), Vec::from_iter(1..=40));
}

async fn a_write_on_one_node_wakes_a_watcher_on_another(fixture: Fixture) {
    let (other, thread) = (fixture.other_node().await.unwrap(), fixture.thread().await.id);
    let mut signals = other.subscribe(Topic::Events(thread));
    for _ in 0..2 {
        append(&fixture.store, thread, Event::Stop).await;
        let signalled = async {
            while !signals.take() {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(30), signalled).await.unwrap();
    }
}
