use std::fs;
use std::time::Duration;

use super::*;

const FIX: &str = "UPDATE orders SET address = '2 Ash St' WHERE id = 1042";

#[tokio::test]
async fn the_check_counts_the_tables() {
    let found = Database::with(SHOP).await.source.0.check().await.unwrap();
    assert_eq!(&*found, "Opened a SQLite database with 2 tables.");
}

#[tokio::test]
async fn a_missing_file_is_never_created() {
    let shop = Database::with(SHOP).await;
    let proposal = shop.plan(&[FIX], 1).await;
    fs::remove_file(&shop.path).unwrap();
    let opened = TestSource::open::<Sqlite>(json!({ "path": shop.path }), &[]).await;
    assert!(matches!(opened, Err(Failure::Rejected(why)) if why.starts_with("Cannot open")));
    assert!(matches!(shop.source.apply(&proposal).await, Outcome::Failed(_)));
    assert_eq!(fs::read_dir(&shop.folder).unwrap().count(), 0);
}

#[tokio::test]
async fn a_file_that_is_no_database_says_so() {
    let shop = Database::with(SHOP).await;
    fs::write(&shop.path, "id,name\n".repeat(100)).unwrap();
    let reason =
        "SQLite: file is not a database. Check the source's path. Encrypted files do not open.";
    assert_eq!(shop.source.0.check().await, Err(rejected(reason)));
}

#[cfg(unix)]
#[tokio::test]
async fn the_products_own_database_is_out_of_reach_even_through_a_moved_link() {
    let (own, shop) = (Database::with(SHOP).await, Database::with(SHOP).await);
    let private = [own.folder.path().canonicalize().unwrap()];
    let direct = TestSource::open::<Sqlite>(json!({ "path": own.path }), &private).await;
    assert!(matches!(direct, Err(Failure::Forbidden(_))));

    let source = TestSource::open::<Sqlite>(json!({ "path": shop.path }), &private).await.unwrap();
    fs::remove_file(&shop.path).unwrap();
    std::os::unix::fs::symlink(&own.path, &shop.path).unwrap();
    assert!(matches!(source.read("sql_schema", json!({})).await, Err(Failure::Forbidden(_))));
}

#[tokio::test]
async fn a_replaced_file_is_read_anew() {
    let shop = Database::with(SHOP).await;
    assert_eq!(shop.query("SELECT max(id) n FROM orders").await.unwrap(), "n\n1043\n(1 row)");
    let restored = Database::with("CREATE TABLE orders AS SELECT 7 AS id").await;
    fs::rename(&restored.path, &shop.path).unwrap();
    assert_eq!(shop.query("SELECT max(id) n FROM orders").await.unwrap(), "n\n7\n(1 row)");
}

#[tokio::test]
async fn a_read_only_file_can_be_read_and_planned_on() {
    let shop = Database::with(SHOP).await;
    let mut permissions = fs::metadata(&shop.path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&shop.path, permissions).unwrap();
    let bytes = fs::read(&shop.path).unwrap();
    assert_eq!(shop.query("SELECT count(*) n FROM orders").await.unwrap(), "n\n3\n(1 row)");
    shop.plan(&[FIX], 1).await;
    assert_eq!(fs::read(&shop.path).unwrap(), bytes);
}

#[tokio::test]
async fn a_wal_database_is_read_closed_and_while_it_is_being_written() {
    let shop = Database::with(SHOP).await;
    shop.execute("PRAGMA journal_mode = WAL");
    assert_eq!(shop.query("SELECT sum(qty) n FROM orders").await.unwrap(), "n\n8\n(1 row)");

    let application = shop.connect();
    application.execute_batch("UPDATE orders SET qty = 1; BEGIN; DELETE FROM orders").unwrap();
    assert_eq!(shop.query("SELECT sum(qty) n FROM orders").await.unwrap(), "n\n3\n(1 row)");
    let proposal = shop.plan(&[FIX], 1).await;
    application.execute_batch("ROLLBACK").unwrap();
    shop.apply(&proposal).await;
    assert_eq!(shop.select("SELECT address FROM orders WHERE id = 1042"), ["2 Ash St"]);
}

#[tokio::test]
async fn reads_and_changes_wait_for_another_writer() {
    let shop = Database::with(SHOP).await;
    let proposal = shop.plan(&[FIX], 1).await;
    let application = shop.connect();
    application.execute_batch("BEGIN EXCLUSIVE; UPDATE orders SET qty = 1").unwrap();
    let commit = async {
        tokio::time::sleep(Duration::from_millis(100)).await;
        application.execute_batch("COMMIT").unwrap();
    };
    let read = shop.query("SELECT sum(qty) n FROM orders");
    let (answer, receipt, ()) = tokio::join!(read, shop.apply(&proposal), commit);
    assert_eq!(answer.unwrap(), "n\n3\n(1 row)");
    assert_eq!(receipt.summary, "Updated address of 1 row in orders.");
}
