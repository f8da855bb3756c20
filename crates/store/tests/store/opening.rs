use std::fs;

use countersign_store::Error;

use crate::fixture::Fixture;

on_both_databases!(
    a_missing_or_wrong_key_is_an_error_and_destroys_nothing,
    a_newer_store_is_refused
);

async fn a_missing_or_wrong_key_is_an_error_and_destroys_nothing(fixture: Fixture) {
    let (change, path) = (fixture.propose().await, &fixture.key.0);
    let key = fs::read(path).unwrap();
    fs::remove_file(path).unwrap();
    assert!(matches!(fixture.other_node().await, Err(Error::KeyMissing(_))));
    assert!(!path.exists());
    fs::write(path, format!("{}=", "A".repeat(43))).unwrap();
    assert!(matches!(fixture.other_node().await, Err(Error::KeyWrong(_))));
    fs::write(path, "not a key").unwrap();
    assert!(matches!(fixture.other_node().await, Err(Error::KeyFile { .. })));

    fs::write(path, key).unwrap();
    fixture.other_node().await.unwrap().proposal(&change).await.unwrap();
}

async fn a_newer_store_is_refused(fixture: Fixture) {
    fixture.tamper("INSERT INTO migrations VALUES (1000)").await;
    assert!(matches!(fixture.other_node().await, Err(Error::TooNew { .. })));
}
