use crate::fixture::Fixture;

on_both_databases!(verifying_finds_the_first_record_that_was_altered_or_removed);

async fn verifying_finds_the_first_record_that_was_altered_or_removed(fixture: Fixture) {
    fixture.propose().await;
    fixture.propose().await;
    let whole = fixture.store.verify_audit().await.unwrap();
    assert_eq!((whole.records, whole.fault), (5, None));

    let faults = [
        ("DELETE FROM audit WHERE seq = 5", "Record 5 was removed."),
        ("UPDATE audit SET action = 'change.denied' WHERE seq = 4", "Record 4 was altered."),
        ("DELETE FROM audit WHERE seq = 2", "Record 2 was removed."),
    ];
    for (tampering, fault) in faults {
        fixture.tamper(tampering).await;
        assert_eq!(fixture.store.verify_audit().await.unwrap().fault.as_deref(), Some(fault));
    }
}
