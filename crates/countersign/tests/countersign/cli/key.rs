use std::fs;

use countersign_testkit::model::{calls, says};

use super::{Office, assert_shows};
use crate::support::{RUNBOOK, Server, add_case};

#[tokio::test]
async fn after_a_rotation_an_earlier_change_is_undone_and_the_old_key_opens_nothing() {
    let office = Office::scripted([calls("file_edit", add_case("One")), says("Done.")]).await;
    let id = office.proposed().await;
    let key_file = office.path("data/secret.key");
    let old_key = fs::read(&key_file).unwrap();
    office.run(&["key", "rotate"]).await.ok();

    let mut server = Server::start(&office).await;
    let change = server.api.proposed(server.api.get(&format!("/changes/{id}")).await.ok());
    assert_eq!(change.approve().await, "applied");
    assert_shows(office.run(&["key", "rotate"]).await.error(), &["Stop every server"]);
    server.stop().await;

    office.run(&["key", "rotate"]).await.ok();
    let newest = fs::read_to_string(&key_file).unwrap().lines().next().unwrap().to_owned();
    fs::write(&key_file, old_key).unwrap();
    assert_shows(office.run(&["audit", "verify"]).await.error(), &["from before a rotation"]);

    fs::write(&key_file, format!("\u{feff}{newest}\r\n")).unwrap();
    server.restart(&office).await;
    assert_eq!(change.then("undo").await.approve().await, "applied");
    assert_eq!(office.runbook(), RUNBOOK);
    office.run(&["audit", "verify"]).await.ok();
}

#[tokio::test]
async fn the_new_key_file_opens_a_backup_from_before() {
    let office = Office::scripted([says("Hello.")]).await;
    let (store, backup) = (office.path("data/countersign.db"), office.path("backup.db"));
    fs::copy(&store, &backup).unwrap();
    office.run(&["key", "rotate"]).await.ok();
    fs::copy(&backup, &store).unwrap();
    assert_shows(&office.run(&["ask", "Hi"]).await.ok().stdout, &["Hello."]);
}
