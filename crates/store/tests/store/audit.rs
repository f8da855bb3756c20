use chrono::TimeDelta;
use countersign_gate::{Member, Role, UserId};
use countersign_store::{Actor, AuditFilter, AuditReport, Door};
use serde_json::json;

use crate::fixture::Fixture;

on_both_databases!(
    verifying_finds_every_record_that_was_altered_or_removed,
    a_saved_head_shows_a_tail_that_was_cut_off_or_replaced,
    verifying_works_on_a_chain_without_its_head,
    each_filter_keeps_exactly_its_records,
    pages_and_batches_give_each_record_once_though_times_repeat,
    the_sentence_of_a_change_with_a_personal_credential_is_its_askers_alone,
);

/// Adds records until the chain has `length`.
async fn grow(fixture: &Fixture, length: u64) -> AuditReport {
    let records = fixture.store.verify_audit(None).await.unwrap().records;
    let transaction = fixture.store.begin_audited().await.unwrap();
    for _ in records..length {
        transaction.audit(Actor::SYSTEM, "test.done", json!({ "source": "notes" })).await.unwrap();
    }
    transaction.commit().await.unwrap();
    let report = fixture.store.verify_audit(None).await.unwrap();
    assert_eq!((report.records, &report.faults), (length, &vec![]));
    report
}

async fn faults(fixture: &Fixture) -> Vec<String> {
    fixture.store.verify_audit(None).await.unwrap().faults
}

async fn verifying_finds_every_record_that_was_altered_or_removed(fixture: Fixture) {
    grow(&fixture, 20).await;
    let tampering = "
        INSERT INTO audit (seq, at_micros, door, action, detail, hash) VALUES (0, 0, '', '', '', '');
        DELETE FROM audit WHERE seq IN (2, 9, 10, 11, 20);
        UPDATE audit SET action = 'change.denied' WHERE seq = 4;
        UPDATE audit SET source = NULL WHERE seq = 7;
        UPDATE audit SET at_micros = at_micros + 1 WHERE seq IN (14, 15)";
    fixture.tamper(tampering).await;
    let expected = [
        "A record has a number that Countersign never gives.",
        "Record 2 was removed.",
        "Record 4 was altered.",
        "Record 7 was altered.",
        "Records 9 to 11 were removed.",
        "Records 14 to 15 were altered.",
        "Record 20 was removed.",
    ];
    assert_eq!(faults(&fixture).await, expected);
}

async fn a_saved_head_shows_a_tail_that_was_cut_off_or_replaced(fixture: Fixture) {
    let head = grow(&fixture, 10).await.head.unwrap().to_string().parse().unwrap();
    let against_head = async || fixture.store.verify_audit(Some(&head)).await.unwrap().faults;
    grow(&fixture, 12).await;
    assert_eq!(against_head().await, [""; 0]);

    let cut = "DELETE FROM audit WHERE seq > 8;
        UPDATE audit_head SET seq = 8, hash = (SELECT hash FROM audit WHERE seq = 8)";
    fixture.tamper(cut).await;
    assert_eq!(faults(&fixture).await, [""; 0]);
    assert_eq!(against_head().await, ["Records 9 to 10 were removed."]);

    grow(&fixture, 12).await;
    let [fault] = against_head().await.try_into().unwrap();
    assert!(fault.starts_with("Record 10 is not the one in the saved head."), "{fault}");
}

async fn verifying_works_on_a_chain_without_its_head(fixture: Fixture) {
    fixture.tamper("DELETE FROM audit_head").await;
    let report = fixture.other_node().await.unwrap().verify_audit(None).await.unwrap();
    assert_eq!(report.faults, ["The store no longer says where the chain ends."]);
}

#[tokio::test]
async fn a_record_that_sqlite_holds_in_another_type_counts_as_altered() {
    let fixture = Fixture::sqlite().await;
    grow(&fixture, 10).await;
    fixture.tamper("UPDATE audit SET user_id = 'nobody', at_micros = 'never' WHERE seq = 5").await;
    assert_eq!(faults(&fixture).await, ["Record 5 was altered."]);
}

async fn each_filter_keeps_exactly_its_records(fixture: Fixture) {
    let (store, other) = (&fixture.store, UserId::generate());
    fixture.clock.skip(TimeDelta::hours(1));
    let start = store.now();
    let change = fixture.propose().await.id;
    let in_chat = Actor { user: Some(other), door: Door::Chat, ..fixture.owner.actor() };
    store.audit(in_chat, "change.denied", json!({ "source": "shop" })).await.unwrap();
    fixture.clock.skip(TimeDelta::hours(1));
    let later = store.now();
    store.audit(Actor::SYSTEM, "changeling.seen", json!({})).await.unwrap();

    let all = || AuditFilter { since: Some(start), ..AuditFilter::default() };
    let (pending, denied, seen) = ("change.pending", "change.denied", "changeling.seen");
    let cases = [
        (all(), vec![seen, denied, pending]),
        (AuditFilter { workspace: Some(fixture.owner.workspace), ..all() }, vec![denied, pending]),
        (AuditFilter { user: Some(other), ..all() }, vec![denied]),
        (AuditFilter { action: Some("change".into()), ..all() }, vec![denied, pending]),
        (AuditFilter { action: Some(denied.into()), ..all() }, vec![denied]),
        (AuditFilter { action: Some("chan%".into()), ..all() }, vec![]),
        (AuditFilter { source: Some("notes".into()), ..all() }, vec![pending]),
        (AuditFilter { source: Some("\0".into()), ..all() }, vec![]),
        (AuditFilter { door: Some("system".into()), ..all() }, vec![seen]),
        (AuditFilter { change: Some(change), ..all() }, vec![pending]),
        (AuditFilter { before: Some(later), ..all() }, vec![denied, pending]),
        (AuditFilter { user: Some(other), source: Some("notes".into()), ..all() }, vec![]),
    ];
    for (filter, expected) in cases {
        let found = store.audit_page(&filter, None, 10).await.unwrap().items;
        let actions: Vec<_> = found.iter().map(|record| &record.action).collect();
        assert_eq!(actions, expected, "{filter:?}");
    }
    let choices = store.audit_choices(Some(fixture.owner.workspace)).await.unwrap();
    assert_eq!(choices.users, [fixture.owner.user, other]);
    assert_eq!(choices.sources, ["notes", "shop"]);
}

async fn pages_and_batches_give_each_record_once_though_times_repeat(fixture: Fixture) {
    grow(&fixture, 20).await;
    let (store, all) = (&fixture.store, AuditFilter::default());
    let (mut cursor, mut paged) = (None, Vec::new());
    loop {
        let page = store.audit_page(&all, cursor, 3).await.unwrap();
        paged.extend(page.items.iter().map(|record| record.seq));
        let Some(next) = page.next else { break };
        cursor = Some(next.try_into().unwrap());
    }
    assert_eq!(paged, Vec::from_iter((1..=20).rev()));

    let (mut cursor, mut batched) = (None, Vec::new());
    for _ in 0..10 {
        let batch = store.audit_batch(&all, &mut cursor, 3).await.unwrap();
        batched.extend(batch.iter().map(|record| record.seq));
    }
    assert_eq!(batched, Vec::from_iter(1..=20));
}

async fn the_sentence_of_a_change_with_a_personal_credential_is_its_askers_alone(fixture: Fixture) {
    let personal = fixture.propose().await.id;
    fixture.tamper("UPDATE changes SET credential_owner_id = user_id").await;
    let shared = fixture.propose().await.id;
    let seen_by = async |viewer| {
        let summaries = fixture.store.change_summaries(viewer, [personal, shared].into()).await;
        summaries.map(|found| [personal, shared].map(|id| found.contains_key(&id))).unwrap()
    };
    assert_eq!(seen_by(fixture.owner.member()).await, [true, true]);
    assert_eq!(seen_by(Member { id: UserId::generate(), role: Role::Owner }).await, [false, true]);
}
