use std::fs;

use countersign_gate::{Credential, Mode, Switches};
use countersign_store::{Actor, Error, Login, Section, Source, SourceVersion, Store};
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};

use crate::fixture::{Fixture, proposal};

on_both_databases!(
    credentials_changes_and_the_audit_chain_outlive_rotations,
    the_old_key_with_an_old_backup_opens_no_stored_credential,
    a_rotation_that_ends_before_its_commit_changes_nothing,
    the_chain_cannot_be_cut_back_to_before_a_rotation,
);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Provider(String);

impl Section for Provider {
    const NAME: &'static str = "provider";
}

/// Saves a secret in each place that holds credentials.
async fn save_everywhere(fixture: &Fixture, secret: &str) {
    let (actor, user, workspace) = (Actor::OPERATOR, fixture.owner.user, fixture.owner.workspace);
    let fields = Map::from_iter([("token".to_owned(), json!(secret))]);
    let source = Source {
        workspace,
        name: "tracker".into(),
        kind: "tracker".into(),
        version: SourceVersion::pointing_at(&serde_json::Value::Null),
        switches: Switches::initial(Mode::Ask),
        settings: fields.clone(),
    };
    let login = Login {
        workspace,
        source: "tracker".into(),
        credential: Credential::Personal(user),
        fields,
    };
    let mut transaction = fixture.store.begin_audited().await.unwrap();
    transaction.set_setting(actor, user, &Provider(secret.into())).await.unwrap();
    transaction.put_source(actor, user, &source).await.unwrap();
    transaction.put_login(actor, user, &login).await.unwrap();
    transaction.commit().await.unwrap();
}

/// The secret in each of those places, where it can be read.
async fn readable(store: &Store) -> Vec<String> {
    let token = |fields: &Map<_, _>| fields["token"].as_str().unwrap().to_owned();
    let found = [
        store.setting::<Provider>().await.map(|provider| provider.0),
        store.sources().await.map(|sources| token(&sources[0].settings)),
        store.logins().await.map(|logins| token(&logins[0].fields)),
    ];
    found.into_iter().flatten().collect()
}

async fn rotate(fixture: &mut Fixture) {
    fixture.store = fixture.store.rotate_key(&fixture.key).await.unwrap();
}

async fn credentials_changes_and_the_audit_chain_outlive_rotations(mut fixture: Fixture) {
    save_everywhere(&fixture, "first").await;
    let change = fixture.propose().await;
    let head = fixture.store.verify_audit(None).await.unwrap().head;
    rotate(&mut fixture).await;
    fixture.propose().await;
    rotate(&mut fixture).await;

    let store = fixture.other_node().await.unwrap();
    assert_eq!(readable(&store).await, ["first"; 3]);
    assert!(store.proposal(&change).await.unwrap() == proposal());
    assert_eq!(store.verify_audit(head.as_ref()).await.unwrap().faults, [""; 0]);
}

async fn the_old_key_with_an_old_backup_opens_no_stored_credential(mut fixture: Fixture) {
    save_everywhere(&fixture, "first").await;
    // It holds every key that the old file and a backup would yield.
    let old = fixture.store.clone();
    let old_file = fs::read(&fixture.key.0).unwrap();
    rotate(&mut fixture).await;
    assert_eq!(readable(&old).await, [""; 0]);
    assert!(matches!(old.begin_audited().await, Err(Error::KeyRotated)));
    assert_ne!(old.placeholder_key(), fixture.store.placeholder_key());

    save_everywhere(&fixture, "second").await;
    assert_eq!(readable(&old).await, [""; 0]);
    assert!(old.proposal(&fixture.propose().await).await.is_err());
    fs::write(&fixture.key.0, old_file).unwrap();
    assert!(matches!(fixture.other_node().await, Err(Error::KeyWrong(_))));
}

async fn a_rotation_that_ends_before_its_commit_changes_nothing(fixture: Fixture) {
    save_everywhere(&fixture, "first").await;
    let before = fixture.store.verify_audit(None).await.unwrap();
    // The last write fails, after the new key has reached the file.
    fixture.tamper("ALTER TABLE installation RENAME sealed TO away").await;
    assert!(fixture.store.rotate_key(&fixture.key).await.is_err());
    fixture.tamper("ALTER TABLE installation RENAME away TO sealed").await;
    assert_eq!(fs::read_to_string(&fixture.key.0).unwrap().lines().count(), 2);

    let store = fixture.other_node().await.unwrap();
    assert_eq!(readable(&store).await, ["first"; 3]);
    assert_eq!(store.verify_audit(None).await.unwrap(), before);
}

async fn the_chain_cannot_be_cut_back_to_before_a_rotation(mut fixture: Fixture) {
    rotate(&mut fixture).await;
    let cut = "DELETE FROM audit WHERE action = 'key.rotated';
        UPDATE audit_head SET seq = seq - 1;
        UPDATE audit_head SET hash = (SELECT hash FROM audit WHERE audit.seq = audit_head.seq)";
    fixture.tamper(cut).await;
    let report = fixture.store.verify_audit(None).await.unwrap();
    assert_eq!(report.faults, [format!("Record {} was removed.", report.records + 1)]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run it under scripts/with-servers"]
async fn a_node_on_another_machine_stops_a_rotation() {
    let fixture = Fixture::postgres().await;
    let (_node, file) = (fixture.other_node().await.unwrap(), fs::read(&fixture.key.0).unwrap());
    assert!(matches!(fixture.store.rotate_key(&fixture.key).await, Err(Error::InUse)));
    assert_eq!(fs::read(&fixture.key.0).unwrap(), file);
}

#[cfg(unix)]
#[tokio::test]
async fn a_key_file_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let mut fixture = Fixture::sqlite().await;
    let target = fixture.key.0.with_extension("real");
    fs::rename(&fixture.key.0, &target).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o440)).unwrap();
    symlink(&target, &fixture.key.0).unwrap();
    rotate(&mut fixture).await;
    assert!(fixture.key.0.is_symlink());
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o440);
    assert_eq!(fs::read_to_string(target).unwrap().lines().count(), 2);
}
