use super::*;

const FIX: &str = "UPDATE orders SET address = '2 Ash St' WHERE id = 1042";

#[tokio::test]
async fn an_update_is_shown_written_and_undone() {
    let card = Database::with(SHOP).await.round_trip(&[FIX], 1).await.description;
    assert_eq!(card.summary, "Update address of 1 row in orders");
    let rows = [("1042,9 Oak St", "1042,2 Ash St")];
    assert_eq!(card.preview, [diff("orders", "id,address", "id", &rows)]);
    assert_eq!((card.warnings, card.undoable), (vec![], true));
}

#[tokio::test]
async fn statements_mean_what_they_mean_to_sqlite() {
    let changes: [&[&str]; 10] = [
        &["update ORDERS set QTY = qty + 0x10, status = upper(status) where qty < 5; -- done"],
        &[r"UPDATE main.orders AS o SET address = 'it''''s \''é' -- why
            , qty = - -3 WHERE o.id = 1041 /* one */"],
        &["UPDATE [orders] SET `address` = status, \"status\" = address WHERE rowid = 1041"],
        &["UPDATE orders SET address = (SELECT name FROM customers WHERE id = customer_id)"],
        &["UPDATE orders SET qty = 9 WHERE address NOT GLOB '1*' AND qty IS DISTINCT FROM 5"],
        &["UPDATE orders SET id = id - 1"],
        &["DELETE FROM orders WHERE customer_id IN (SELECT id FROM customers WHERE name = 'Bo')"],
        &["INSERT INTO orders (qty) VALUES (1), (1)", "INSERT INTO orders DEFAULT VALUES"],
        &["INSERT INTO customers VALUES (3, 'Cy', NULL)", "UPDATE orders SET customer_id = 3"],
        &[FIX, "UPDATE orders SET qty = qty - 1 WHERE id = 1041"],
    ];
    for statements in changes {
        Database::with(SHOP).await.round_trip(statements, 10).await;
    }
}

#[tokio::test]
async fn the_preview_has_affinity_defaults_and_generated_columns() {
    let stock = Database::with(
        "CREATE TABLE stock (sku TEXT PRIMARY KEY, qty INTEGER DEFAULT (2 + 3), price REAL,
                             total AS (qty * price), unit DEFAULT each, note);
         INSERT INTO stock (sku, price) VALUES ('a', 1)",
    )
    .await;
    let statements = [
        "UPDATE stock SET qty = '07' WHERE sku = 'a'",
        "INSERT INTO stock (sku, price) VALUES (1, 2)",
    ];
    let card = stock.round_trip(&statements, 2).await.description;
    assert_eq!(card.summary, "Update qty of 1 row in stock and insert 1 row into stock");
    let inserted = [("", "1,5,2.0,10.0,each,NULL")];
    let expected = [
        diff("stock", "sku,qty,total", "sku", &[("a,5,5.0", "a,7,7.0")]),
        diff("stock", "sku,qty,price,total,unit,note", "sku", &inserted),
    ];
    assert_eq!(card.preview, expected);
}

#[tokio::test]
async fn an_expression_is_evaluated_once_and_written_as_shown() {
    let log = Database::with("CREATE TABLE log (id TEXT PRIMARY KEY DEFAULT (random()), n)").await;
    let proposal = log.plan(&["INSERT INTO log (n) VALUES (random())"], 1).await;
    log.apply(&proposal).await;
    let written = &log.select("SELECT * FROM log")[0];
    assert_eq!(proposal.description.preview, [diff("log", "id,n", "id", &[("", written)])]);
}

#[tokio::test]
async fn an_automatic_key_is_chosen_when_the_row_is_written() {
    let shop = Database::with(SHOP).await;
    let proposal = shop.plan(&["INSERT INTO customers (name) VALUES ('Cy')"], 1).await;
    let shown = diff("customers", "id,name,email", "id", &[("", "(automatic),Cy,NULL")]);
    assert_eq!(proposal.description.preview, [shown]);
    shop.execute("INSERT INTO customers (name) VALUES ('Di')");

    let receipt = shop.apply(&proposal).await;
    assert_eq!(receipt.summary, "Inserted 1 row into customers (new id 4).");
    shop.apply(&shop.source.undo(&proposal, &receipt).unwrap()).await;
    assert_eq!(shop.select("SELECT name FROM customers"), ["Ada", "Bo", "Di"]);
}

#[tokio::test]
async fn a_new_row_that_reuses_a_deleted_key_is_undone() {
    let shop = Database::with(SHOP).await;
    let before = shop.contents();
    let statements = ["DELETE FROM orders WHERE id = 1043", "INSERT INTO orders (qty) VALUES (9)"];
    let proposal = shop.plan(&statements, 2).await;
    let receipt = shop.apply(&proposal).await;
    assert_eq!(receipt.differs, None);
    shop.apply(&shop.source.undo(&proposal, &receipt).unwrap()).await;
    assert_eq!(shop.contents(), before);
}

#[tokio::test]
async fn only_the_three_plain_forms_on_keyed_tables_are_allowed() {
    let shop = Database::with(&format!(
        "{SHOP} CREATE TABLE heap (a); CREATE VIRTUAL TABLE notes USING fts5 (body)"
    ))
    .await;
    let forbidden = [
        "DROP TABLE orders",
        "SELECT 1",
        "PRAGMA foreign_keys = OFF",
        "DELETE FROM orders; DELETE FROM customers",
        "REPLACE INTO orders (id) VALUES (1041)",
        "INSERT OR REPLACE INTO orders (id) VALUES (1041)",
        "UPDATE OR IGNORE orders SET qty = 0",
        "INSERT INTO orders (id) VALUES (1041) ON CONFLICT DO NOTHING",
        "INSERT INTO orders (qty) SELECT 1",
        "UPDATE orders SET qty = 1 FROM customers",
        "WITH x AS (SELECT 1) DELETE FROM orders",
        "DELETE FROM orders RETURNING *",
        "INSERT INTO orders (customer_id) VALUES (last_insert_rowid())",
        "UPDATE orders SET address = load_extension('missing')",
        "INSERT INTO heap VALUES (1)",
        "INSERT INTO notes VALUES ('a')",
    ];
    for sql in forbidden {
        let refusal = shop.refusal(&[sql], 10).await;
        assert!(matches!(refusal, Failure::Forbidden(_)), "{sql} gave {refusal:?}");
    }
}

#[tokio::test]
async fn a_change_that_cannot_work_is_rejected_before_anyone_is_asked() {
    let shop = Database::with(&format!("{SHOP} CREATE TABLE tags (name TEXT PRIMARY KEY)")).await;
    let unchanged = "No row would change: none matches, or the values are already as given.";
    let mistakes = [
        ("UPDATE orders SET adress = 1", "SQLite: no such column: adress."),
        ("UPDATE orders SET qty = max(qty)", "SQLite: misuse of aggregate function max()."),
        (
            "DELETE FROM orders WHERE",
            "The statement does not parse. Expected: an expression, found: EOF.",
        ),
        ("UPDATE orders SET qty = 0", "SQLite: CHECK constraint failed: qty > 0."),
        (
            "INSERT INTO customers (id) VALUES (3)",
            "SQLite: NOT NULL constraint failed: customers.name.",
        ),
        (
            "INSERT INTO orders (id) VALUES (1041)",
            "orders already has a row with that key. Update it.",
        ),
        (
            "INSERT INTO tags VALUES (NULL)",
            "A row of tags has NULL in its primary key, so it cannot be told from others.",
        ),
        ("DELETE FROM orders WHERE id = 7", unchanged),
        ("UPDATE orders SET qty = '2' WHERE id = 1041", unchanged),
        (
            "DELETE FROM orders",
            "More than 2 rows would change, counting those that foreign keys cascade to. Check \
             with sql_query, then narrow the statements or raise max_rows.",
        ),
    ];
    for (sql, reason) in mistakes {
        assert_eq!(shop.refusal(&[sql], 2).await, rejected(reason));
    }
    let too_many = rejected("max_rows must be from 1 to 1000. Split a larger change.");
    assert_eq!(shop.refusal(&[FIX], 1_001).await, too_many);
}

#[tokio::test]
async fn statements_that_overlap_or_depend_on_each_other_are_rejected() {
    let shop = Database::with(SHOP).await;
    let pairs = [
        [FIX, "UPDATE orders SET qty = 7 WHERE id = 1042"],
        ["DELETE FROM orders WHERE id = 1042", FIX],
        [FIX, "DELETE FROM orders WHERE address = '2 Ash St'"],
        ["INSERT INTO orders (id) VALUES (1)", "UPDATE orders SET qty = 7 WHERE id = 1"],
        [FIX, "UPDATE customers SET name = (SELECT max(address) FROM orders)"],
        [
            "INSERT INTO customers (name) VALUES ('Cy')",
            "INSERT INTO orders (customer_id) VALUES ((SELECT max(id) FROM customers))",
        ],
    ];
    for pair in pairs {
        let refusal = shop.refusal(&pair, 10).await.to_string();
        assert!(refusal.starts_with("The statements overlap"), "{pair:?} gave {refusal}");
    }
}

#[tokio::test]
async fn a_change_goes_stale_when_what_it_overwrites_or_depends_on_changes() {
    let statements = [
        "INSERT INTO customers VALUES (3, 'Cy', NULL)",
        "UPDATE orders SET address = '2 Ash St' WHERE id = 1042 AND status = 'open'",
    ];
    let interruptions = [
        ("UPDATE orders SET address = '9 OAK ST'", "A row of orders was changed"),
        ("UPDATE orders SET status = 'sent'", "A row of orders was changed"),
        ("DELETE FROM orders", "A row of orders was deleted"),
        (
            "INSERT INTO customers VALUES (3, 'Di', NULL)",
            "A row of customers was added under the same key",
        ),
        ("ALTER TABLE orders DROP COLUMN address", "The table orders was altered"),
    ];
    for (interruption, reason) in interruptions {
        let shop = Database::with(SHOP).await;
        let proposal = shop.plan(&statements, 2).await;
        shop.execute(interruption);
        assert_eq!(shop.apply_in_vain(&proposal).await, stale(reason));
    }
}

#[tokio::test]
async fn an_unrelated_column_and_a_newly_matching_row_are_left_alone() {
    let shop = Database::with(SHOP).await;
    let proposal = shop.plan(&["UPDATE orders SET status = 'done' WHERE status = 'sent'"], 9).await;
    shop.execute("UPDATE orders SET qty = 7; UPDATE orders SET status = 'sent' WHERE id = 1041");
    shop.apply(&proposal).await;
    assert_eq!(shop.select("SELECT status, qty FROM orders"), ["sent,7", "open,7", "done,7"]);
}

#[tokio::test]
async fn a_constraint_that_fails_late_rolls_back_every_statement() {
    let shop = Database::with(SHOP).await;
    let proposal = shop.plan(&[FIX, "DELETE FROM customers WHERE id = 1"], 2).await;
    let failed = Outcome::Failed("SQLite: FOREIGN KEY constraint failed.".into());
    assert_eq!(shop.apply_in_vain(&proposal).await, failed);
}

#[tokio::test]
async fn a_tables_own_conflict_clause_neither_replaces_nor_skips_a_row() {
    for resolution in ["REPLACE", "IGNORE"] {
        let seats = Database::with(&format!(
            "CREATE TABLE seats (id INTEGER PRIMARY KEY, seat UNIQUE ON CONFLICT {resolution});
             INSERT INTO seats VALUES (1, 'a'), (2, 'b')"
        ))
        .await;
        for sql in ["INSERT INTO seats VALUES (3, 'a')", "UPDATE seats SET seat = 'a' WHERE id = 2"]
        {
            let failed = Outcome::Failed("SQLite: UNIQUE constraint failed: seats.seat.".into());
            assert_eq!(seats.apply_in_vain(&seats.plan(&[sql], 1).await).await, failed);
        }
    }
}

#[tokio::test]
async fn changes_share_a_target_only_when_they_write_the_same_cell() {
    let shop = Database::with(SHOP).await;
    let targets = shop.plan(&[FIX], 1).await.description.targets;
    let others = [
        ("UPDATE orders SET address = 'x' WHERE qty = 1", true),
        ("DELETE FROM orders WHERE id = 1042", true),
        ("UPDATE orders SET qty = 9 WHERE id = 1042", false),
        ("UPDATE orders SET address = 'x' WHERE id = 1041", false),
    ];
    for (sql, collides) in others {
        let other = shop.plan(&[sql], 1).await.description.targets;
        assert_eq!(other.iter().any(|target| targets.contains(target)), collides, "{sql}");
    }
}

#[tokio::test]
async fn a_thousand_rows_are_one_change() {
    let rows = Vec::from_iter((1..=1_000).map(|id| format!("({id}, date('2026-01-01'))")));
    let insert = format!("INSERT INTO orders (id, address) VALUES {}", rows.join(", "));
    Database::with(SHOP).await.round_trip(&[&insert], 1_000).await;
}
