use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const TABLE: &str = r#""odd ""t"" 'é'""#;
const EDGES: [&str; 15] = [
    "NULL",
    "9223372036854775807",
    "-9223372036854775808",
    "9e999",
    "-9e999",
    "5e-324",
    "-0.0",
    "1.0",
    "''",
    "x''",
    "'007'",
    "'NULL'",
    r#"'it''''s \'' "so"'"#,
    "'a' || char(0) || 'b'",
    "CAST(x'c328ff' AS TEXT)",
];

fn literal() -> impl Strategy<Value = String> {
    let blob = prop::collection::vec(any::<u8>(), 0..8).prop_map(|bytes| {
        format!("x'{}'", String::from_iter(bytes.iter().map(|it| format!("{it:02x}"))))
    });
    prop_oneof![
        3 => select(&EDGES[..]).prop_map(String::from),
        1 => any::<i64>().prop_map(|number| number.to_string()),
        1 => prop::num::f64::NORMAL.prop_map(|number| format!("{number:e}")),
        1 => "\\PC{0,8}".prop_map(|text| format!("'{}'", text.replace('\'', "''"))),
        1 => blob.clone(),
        1 => blob.prop_map(|blob| format!("CAST({blob} AS TEXT)")),
    ]
}

fn key() -> impl Strategy<Value = String> {
    literal().prop_filter("a key is not NULL", |literal| literal != "NULL")
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_change_equals_its_statements_and_undo_restores_every_value(
        affinity in select(&["", "TEXT", "INTEGER", "REAL", "NUMERIC"][..]),
        storage in select(&["", "WITHOUT ROWID"][..]),
        [old_key, new_key] in prop::array::uniform2(key()),
        [old, new] in prop::array::uniform2(literal()),
    ) {
        let schema = format!(
            r#"CREATE TABLE {TABLE} ("select" {affinity}, n, "a b?" {affinity}, mark,
                                     PRIMARY KEY (n, "select")) {storage};
               INSERT INTO {TABLE} VALUES ({old_key}, 1, {old}, 0), ({old_key}, 2, {old}, 0),
                                          ({old_key}, 3, {old}, 0)"#
        );
        let assignments = format!(r#""select" = {new_key}, "a b?" = {new}, mark = 1"#);
        let statements = [
            &*format!("UPDATE {TABLE} SET {assignments} WHERE n = 1"),
            &*format!("DELETE FROM {TABLE} WHERE n = 2"),
            &*format!("INSERT INTO {TABLE} VALUES ({new_key}, 4, {new}, 0)"),
        ];
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            Database::with(&schema).await.round_trip(&statements, 3).await;
        });
    }
}

#[tokio::test]
async fn an_undo_goes_stale_when_the_row_changed_again() {
    let shop = Database::with(SHOP).await;
    let proposal = shop.plan(&["UPDATE orders SET qty = 7 WHERE id = 1042"], 1).await;
    let undo = shop.source.undo(&proposal, &shop.apply(&proposal).await).unwrap();
    shop.execute("UPDATE orders SET qty = 8");
    assert_eq!(shop.apply_in_vain(&undo).await, stale("A row of orders was changed"));
}

#[tokio::test]
async fn an_insert_whose_key_nobody_saw_is_not_undone_by_guessing() {
    let shop = Database::with(SHOP).await;
    let proposal = shop.plan(&["INSERT INTO customers (name) VALUES ('Cy')"], 1).await;
    let undo = shop.source.undo(&proposal, &Receipt::new("A person said that it ran."));
    let reason = "This change cannot be undone: the keys of its new rows are not known.";
    assert_eq!(undo.err(), Some(rejected(reason)));
}
