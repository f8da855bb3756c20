use std::time::Duration;

use super::*;

const COUNTING: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

#[tokio::test]
async fn ordinary_diagnostic_queries_run() {
    let shop = Database::with(&format!(
        r#"{SHOP}
        CREATE VIEW open_orders AS SELECT * FROM orders WHERE status = 'open';
        CREATE INDEX by_status ON orders (status);
        CREATE VIRTUAL TABLE notes USING fts5 (body);
        CREATE VIRTUAL TABLE old_notes USING fts4 (body);
        CREATE VIRTUAL TABLE places USING rtree (id, x0, x1);
        INSERT INTO notes VALUES ('wrong address'); INSERT INTO old_notes VALUES ('late parcel');
        INSERT INTO places VALUES (7, 1, 2)"#
    ))
    .await;
    let first_rows = [
        ("select count(*) from orders;", "3"),
        ("-- why\nSELECT 1; -- done", "1"),
        ("/* why */ SELECT ';' /* ; */ ;;", ";"),
        ("SELECT 'insert into t', 'it''s'", "insert into t | it's"),
        ("SELECT [id], `qty`, \"status\" FROM main.orders", "1041 | 2 | open"),
        ("SELECT name FROM orders o JOIN customers c ON c.id = o.customer_id", "Ada"),
        ("SELECT count(*) FROM orders FULL OUTER JOIN customers USING (id)", "5"),
        ("SELECT status, sum(qty) FROM orders GROUP BY 1 HAVING count(*) > 1", "open | 3"),
        ("SELECT rank() OVER (ORDER BY qty) FROM orders ORDER BY id", "2"),
        ("SELECT sum(qty) OVER w FROM orders WINDOW w AS (ROWS 1 PRECEDING EXCLUDE TIES)", "2"),
        ("SELECT count(*) FILTER (WHERE qty > 1) FROM orders", "2"),
        ("SELECT group_concat(id, '/' ORDER BY id DESC) FROM customers", "2/1"),
        (&format!("{COUNTING} SELECT i FROM n LIMIT 1 OFFSET 9"), "10"),
        (
            "WITH big AS MATERIALIZED (SELECT id FROM orders WHERE qty > 4) SELECT * FROM big",
            "1043",
        ),
        ("SELECT id FROM customers EXCEPT SELECT 1", "2"),
        ("SELECT id FROM orders WHERE (customer_id, qty) IN (VALUES (2, 5))", "1043"),
        ("VALUES (1, 0x10, 1e3)", "1 | 16 | 1000.0"),
        (r#"SELECT '{"a":{"b":4}}' -> 'a' ->> 'b', json_extract('[7]', '$[0]')"#, "4 | 7"),
        ("SELECT sum(value) FROM json_each('[1,2]')", "3"),
        ("SELECT count(*) FROM json_tree(jsonb('[[1]]'))", "3"),
        ("SELECT json_group_array(id ORDER BY id) FROM customers", "[1,2]"),
        (
            "SELECT highlight(notes, 0, '<', '>') FROM notes WHERE notes MATCH 'wrong'",
            "<wrong> address",
        ),
        ("SELECT rowid FROM notes('addr*') ORDER BY bm25(notes)", "1"),
        ("SELECT snippet(old_notes) FROM old_notes WHERE body MATCH 'late'", "<b>late</b> parcel"),
        ("SELECT id FROM places WHERE x0 < 5", "7"),
        ("SELECT id FROM orders WHERE address NOT GLOB '1*' LIMIT 1, 1", "1043"),
        (r"SELECT name FROM customers WHERE email LIKE '%@%' ESCAPE '\'", "Ada"),
        (r"SELECT name FROM customers WHERE email REGEXP '^a.+\.com$'", "Ada"),
        ("SELECT name FROM customers WHERE email ISNULL AND name = 'BO' COLLATE NOCASE", "Bo"),
        ("SELECT date('2026-01-31', '+1 day'), unixepoch('1970-01-02')", "2026-02-01 | 86400"),
        ("SELECT strftime('%Y', 'now') > '2000', CURRENT_DATE IS NOT NULL", "1 | 1"),
        (
            "SELECT ceil(1.2), floor(3), sqrt(9), pow(2, 3), log(100), ln(0)",
            "2.0 | 3 | 3.0 | 8.0 | 2.0 | NULL",
        ),
        (
            "SELECT printf('%s!', replace(name, 'A', 'I')), iif(id, 'y', 'n') FROM customers",
            "Ida! | y",
        ),
        ("SELECT CAST('7' AS INT), ~1, CASE WHEN 1 THEN typeof(1.0) END", "7 | -2 | real"),
        ("SELECT count(*) FROM open_orders", "2"),
        ("SELECT id FROM orders INDEXED BY by_status WHERE status = 'sent'", "1043"),
        ("SELECT name FROM sqlite_master WHERE type = 'view'", "open_orders"),
        ("SELECT count(*) > 0 FROM dbstat", "1"),
        ("SELECT name FROM pragma_table_info('orders') WHERE pk", "id"),
        ("PRAGMA table_info(customers);", "0 | id | INTEGER | 0 | NULL | 1"),
        ("pragma main.index_list('orders')", "0 | by_status | 0 | c | 0"),
        ("PRAGMA integrity_check", "ok"),
        ("PRAGMA foreign_key_check", "(0 rows)"),
        ("PRAGMA journal_mode", "delete"),
        ("PRAGMA user_version", "0"),
    ];
    for (sql, expected) in first_rows {
        let answer = shop.query(sql).await.unwrap_or_else(|failure| panic!("{sql}: {failure}"));
        assert_eq!(answer.lines().nth(1), Some(expected), "{sql}");
    }
    let plan = shop.query("EXPLAIN QUERY PLAN SELECT * FROM orders WHERE status = 'sent'").await;
    assert!(plan.unwrap().contains("USING INDEX by_status"));
}

#[tokio::test]
async fn whatever_is_not_one_read_is_refused_with_the_reason() {
    let shop = Database::with(SHOP).await;
    let refusals = [
        ("delete from orders", "DELETE is not allowed"),
        ("SELECT 1; SELECT 2", "Give one statement at a time"),
        ("SELECT 1; DROP TABLE orders", "Give one statement at a time"),
        ("WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone", "A nested write"),
        ("WITH x AS (SELECT 1) UPDATE orders SET qty = 1", "A nested write"),
        ("SELECT * INTO copy FROM orders", "INTO is not allowed"),
        ("SELECT * FROM orders FOR UPDATE", "A locking clause"),
        ("SET x = 1", "SET is not allowed"),
        ("COPY orders TO 'orders.csv'", "COPY is not allowed"),
        ("CALL tidy()", "CALL is not allowed"),
        ("SELECT 1 /*! , 2 */", "Executable comments"),
        ("SELECT 1 /*M! , 2 */", "Executable comments"),
        ("ATTACH ':memory:' AS other", "ATTACH is not allowed"),
        ("VACUUM INTO ':memory:'", "VACUUM is not allowed"),
        ("PRAGMA user_version = 7", "PRAGMA user_version is not allowed"),
        ("SELECT load_extension('missing')", "The function load_extension is not allowed"),
    ];
    for (sql, start) in refusals {
        let answer = shop.query(sql).await;
        let is_refused = matches!(&answer, Err(Failure::Forbidden(why)) if why.starts_with(start));
        assert!(is_refused, "{sql} gave {answer:?}");
    }
}

#[tokio::test]
async fn bad_sql_is_rejected_with_its_cause() {
    let shop = Database::with(SHOP).await;
    let mistakes = [
        ("SELECT * FROM ordres", "SQLite: no such table: ordres."),
        ("SELEC 1", "SQLite: near \"SELEC\": syntax error."),
        (" -- nothing\n;", "The statement is empty."),
        ("SELECT 1\0; SELECT 2", "The statement holds a NUL. Write it as char(0)."),
        (
            &format!("SELECT 1{}", "+1".repeat(4_990)),
            "SQLite: Expression tree is too large (maximum depth 1000).",
        ),
        (
            &format!("SELECT 1{}", "+1".repeat(100_000)),
            "The statement has more than 5000 names and operators. Split it.",
        ),
        ("SELECT randomblob(100000000)", "SQLite: string or blob too big. A value may have 64 MB."),
    ];
    for (sql, reason) in mistakes {
        assert_eq!(shop.query(sql).await, Err(rejected(reason)));
    }
}

#[tokio::test]
async fn a_mistyped_name_is_not_taken_for_a_string_except_in_an_old_view() {
    let view = r#"CREATE VIEW sent AS SELECT id FROM orders WHERE status = "sent""#;
    let shop = Database::with(&format!("{SHOP} {view}")).await;
    assert_eq!(shop.query(r#"SELECT "id" FROM sent"#).await.unwrap(), "id\n1043\n(1 row)");
    let mistyped = rejected(
        r#"SQLite: no such column: "stauts" - should this be a string literal in single-quotes?"#,
    );
    assert_eq!(shop.query(r#"SELECT "stauts" FROM orders"#).await.unwrap_err(), mistyped);
    assert_eq!(shop.refusal(&[r#"DELETE FROM orders WHERE "stauts" != 'x'"#], 9).await, mistyped);
}

#[tokio::test]
async fn deep_nesting_neither_crashes_nor_hangs_the_parser() {
    let shop = Database::with(SHOP).await;
    let nestings = [
        ("SELECT * FROM ", "(", "orders"),
        ("SELECT * FROM ", "(SELECT * FROM ", "orders"),
        ("SELECT ", "(SELECT ", "1"),
        ("SELECT ", "CAST(", "1"),
        ("SELECT ", "ceil(", "1"),
        ("SELECT ", "position(", "1"),
        ("SELECT ", "NOT (", "1"),
    ];
    for (start, open, middle) in nestings {
        for depth in [10, 20, 45, 1_000] {
            let sql = format!("{start}{}{middle} x y{}", open.repeat(depth), ")".repeat(depth));
            assert!(matches!(shop.query(&sql).await, Err(Failure::Rejected(_))), "{sql}");
        }
    }
}

#[tokio::test]
async fn types_and_cells_can_be_told_apart() {
    let sql = "SELECT NULL a, 'NULL' b, '' c, 7 d, '7' e, 7.0 f, x'00ff' g, 'x''00ff''' h, x'' i,
               zeroblob(99) j, 'a|b' || char(10) k, CAST(x'61ff' AS TEXT) l";
    let expected = r#"a | b | c | d | e | f | g | h | i | j | k | l
NULL | "NULL" | "" | 7 | "7" | 7.0 | x'00ff' | "x'00ff'" | blob'' | blob(99 bytes) | "a|b\n" | a\xff
(1 row)"#;
    assert_eq!(Database::with(SHOP).await.query(sql).await.unwrap(), expected);
}

#[tokio::test]
async fn an_endless_result_is_cut_at_200_rows_and_says_how_to_go_on() {
    let shop = Database::with(SHOP).await;
    let rows = Vec::from_iter((1..=200).map(|number| number.to_string())).join("\n");
    let note = "[Cut after 200 rows. Narrow the query, or add ORDER BY and continue with \
                LIMIT 200 OFFSET 200.]";
    let endless = shop.query(&format!("{COUNTING} SELECT i FROM n")).await;
    assert_eq!(endless.unwrap(), format!("i\n{rows}\n{note}"));
    let exact = shop.query(&format!("{COUNTING} SELECT i FROM n LIMIT 200")).await;
    assert_eq!(exact.unwrap(), format!("i\n{rows}\n(200 rows)"));
}

#[tokio::test]
async fn long_values_and_long_results_are_cut() {
    let sql = format!("{COUNTING} SELECT replace(hex(zeroblob(9000)), '00', 'é') AS body FROM n");
    let row = format!("{}[cut after 2000 characters]\n", "é".repeat(2_000));
    let expected = format!(
        "body\n{}[Cut after 9 rows. Narrow the query, or add ORDER BY and continue with LIMIT 200 \
         OFFSET 9.]\n[Long values were cut. Read on with substr(column, start).]",
        row.repeat(9)
    );
    assert_eq!(Database::with(SHOP).await.query(&sql).await.unwrap(), expected);
}

#[tokio::test]
async fn a_dropped_query_stops_and_lets_go_of_the_file() {
    let shop = Database::with(SHOP).await;
    let application = shop.connect();
    application.busy_timeout(Duration::ZERO).unwrap();
    let endless = format!("{COUNTING} SELECT count(*) FROM orders, n");
    let until_locked = async {
        while application.execute_batch("BEGIN EXCLUSIVE; COMMIT").is_ok() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::select! {
        answer = shop.query(&endless) => panic!("it ended: {answer:?}"),
        () = until_locked => {}
    }
    application.busy_timeout(Duration::from_secs(20)).unwrap();
    application.execute_batch("BEGIN EXCLUSIVE; COMMIT").unwrap();
}

#[tokio::test]
async fn the_schema_lists_columns_and_shows_a_definition() {
    let shop = Database::with(&format!(
        "{SHOP} CREATE INDEX by_name ON customers (name);
         CREATE VIEW broken AS SELECT * FROM gone; CREATE VIRTUAL TABLE notes USING fts5 (body)"
    ))
    .await;
    let overview = "view broken(unreadable)
customers(id INTEGER PK, name TEXT, email TEXT)
virtual notes(body)
orders(id INTEGER PK, customer_id INTEGER -> customers, address TEXT, status TEXT, qty INTEGER)
(SQLite; 4 in all)";
    assert_eq!(shop.source.read("sql_schema", json!({})).await.unwrap(), overview);

    let definition =
        "CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT UNIQUE);
CREATE INDEX by_name ON customers (name);
-- Referenced by orders";
    let shown = shop.source.read("sql_schema", json!({ "table": "Customers" })).await;
    assert_eq!(shown.unwrap(), definition);

    let missing = shop.source.read("sql_schema", json!({ "table": "x" })).await;
    assert_eq!(missing, Err(rejected("There is no table x. Leave out `table` to list them.")));
}

#[tokio::test]
async fn a_schema_of_hundreds_of_tables_is_listed_by_name() {
    let names: Vec<_> = (100..700).map(|number| format!("t{number}")).collect();
    let tables = names.iter().map(|name| format!("CREATE TABLE {name} (id INTEGER, note TEXT);"));
    let database = Database::with(&tables.collect::<String>()).await;
    let expected =
        format!("{}\n(SQLite; 600 in all. Give `table` to see its columns.)", names.join(", "));
    assert_eq!(database.source.read("sql_schema", json!({})).await.unwrap(), expected);
}
