use super::*;

const FIX: &str = "UPDATE orders SET address = '2 Ash St' WHERE id = 1042";

async fn shop_with_trigger(when: &str, body: &str) -> Database {
    Database::with(&format!(
        "{SHOP} CREATE TABLE audit (id PRIMARY KEY) WITHOUT ROWID;
         CREATE TRIGGER watch {when} ON orders BEGIN {body}; END"
    ))
    .await
}

#[tokio::test]
async fn a_trigger_that_only_adds_is_disclosed_and_allows_undo() {
    let shop =
        shop_with_trigger("AFTER UPDATE", "INSERT OR IGNORE INTO audit VALUES (new.id)").await;
    let proposal = shop.plan(&[FIX], 1).await;
    let warnings = [
        "The trigger watch may add to audit. An undo does not remove what it adds.",
        "If triggers change more than 1 row besides those shown, nothing is written.",
    ];
    assert_eq!(proposal.description.warnings, warnings);
    let undo = shop.source.undo(&proposal, &shop.apply(&proposal).await).unwrap();
    assert_eq!(undo.description.warnings, warnings);
    shop.apply(&undo).await;
    assert_eq!(shop.select("SELECT address FROM orders NATURAL JOIN audit"), ["9 Oak St"]);
}

#[tokio::test]
async fn a_trigger_that_overwrites_rules_out_undo_and_shows_in_the_receipt() {
    let body = "UPDATE orders SET address = upper(address) WHERE id = new.id";
    let shop = shop_with_trigger("AFTER UPDATE", body).await;
    let proposal = shop.plan(&[FIX], 1).await;
    assert!(!proposal.description.undoable);
    let receipt = shop.apply(&proposal).await;
    assert_eq!(receipt.differs.as_deref(), Some("orders.address has another value."));
    assert!(shop.source.undo(&proposal, &receipt).is_err());
}

#[tokio::test]
async fn a_trigger_that_changes_more_rows_than_agreed_rolls_back() {
    let shop = shop_with_trigger("AFTER UPDATE", "INSERT INTO audit SELECT id FROM orders").await;
    let reason = "Triggers would change 3 more rows, past the 1 agreed. Nothing was written. To \
                  allow them, raise max_rows to 4.";
    assert_eq!(
        shop.apply_in_vain(&shop.plan(&[FIX], 1).await).await,
        Outcome::Failed(reason.into())
    );
    shop.apply(&shop.plan(&[FIX], 4).await).await;
}

#[tokio::test]
async fn a_trigger_on_another_column_is_not_mentioned() {
    let shop = shop_with_trigger("AFTER UPDATE OF qty", "DELETE FROM customers").await;
    assert_eq!(shop.round_trip(&[FIX], 1).await.description.warnings, [""; 0]);
}

#[tokio::test]
async fn a_trigger_added_after_the_plan_makes_it_stale() {
    let shop = Database::with(SHOP).await;
    let proposal = shop.plan(&[FIX], 100).await;
    shop.execute("CREATE TRIGGER late AFTER UPDATE ON orders BEGIN DELETE FROM orders; END");
    assert_eq!(shop.apply_in_vain(&proposal).await, stale("The trigger late was added or altered"));
}

#[tokio::test]
async fn a_trigger_that_refuses_or_skips_a_row_rolls_back_the_rest() {
    let guards = [
        ("RAISE(FAIL, 'already sent')", "SQLite: already sent."),
        ("RAISE(IGNORE)", "A trigger skipped a row of orders. Nothing was written."),
    ];
    for (raise, reason) in guards {
        let body = format!("SELECT {raise} WHERE old.status = 'sent'");
        let shop = shop_with_trigger("BEFORE DELETE", &body).await;
        let proposal = shop.plan(&["DELETE FROM orders"], 3).await;
        assert_eq!(shop.apply_in_vain(&proposal).await, Outcome::Failed(reason.into()));
    }
}

#[tokio::test]
async fn a_full_text_index_follows_a_change_and_its_undo() {
    let shop = Database::with(&format!(
        "{SHOP} CREATE VIRTUAL TABLE search USING fts5 (address);
         INSERT INTO search (rowid, address) SELECT id, address FROM orders;
         CREATE TRIGGER sync AFTER UPDATE ON orders BEGIN
             UPDATE search SET address = new.address WHERE rowid = new.id; END"
    ))
    .await;
    let proposal = shop.plan(&[FIX], 1).await;
    let receipt = shop.apply(&proposal).await;
    assert_eq!(shop.select("SELECT rowid FROM search('ash')"), ["1042"]);
    shop.apply(&shop.source.undo(&proposal, &receipt).unwrap()).await;
    assert_eq!(shop.select("SELECT rowid FROM search('oak')"), ["1042", "1043"]);
}
