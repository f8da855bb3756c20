use super::*;

const BLOG: &str = "
    CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE posts (
        id INTEGER PRIMARY KEY,
        author REFERENCES users ON DELETE CASCADE ON UPDATE CASCADE,
        editor REFERENCES users ON DELETE SET NULL ON UPDATE CASCADE,
        owner DEFAULT 2 REFERENCES users ON DELETE SET DEFAULT ON UPDATE SET NULL);
    CREATE TABLE tags (post REFERENCES posts (id) ON DELETE CASCADE, tag);
    INSERT INTO users VALUES (1, 'Ada'), (2, 'Bo');
    INSERT INTO posts VALUES (10, 1, 1, NULL), (11, 2, 1, 1);
    INSERT INTO tags VALUES (10, 'news'), (10, 'news'), (11, 'help');";
const REMOVE: &str = "DELETE FROM users WHERE id = 1";

#[tokio::test]
async fn cascaded_rows_are_shown_and_come_back_on_undo() {
    let card = Database::with(BLOG).await.round_trip(&[REMOVE], 5).await.description;
    assert_eq!((card.summary.as_str(), card.undoable), ("Delete 1 row from users", true));
    let warnings = [
        "A foreign key will also delete 2 rows from tags.",
        "A foreign key will also delete 1 row from posts.",
        "A foreign key will also update editor and owner of 1 row in posts.",
    ];
    assert_eq!(card.warnings, warnings);
    let (posts, tags) = ("posts (through a foreign key)", "tags (through a foreign key)");
    let preview = [
        diff("users", "id,name", "id", &[("1,Ada", "")]),
        diff(tags, "post,tag", "post,tag", &[("10,news", ""), ("10,news", "")]),
        diff(posts, "id,author,editor,owner", "id", &[("10,1,1,NULL", "")]),
        diff(posts, "id,editor", "id", &[("11,1", "11,NULL")]),
        diff(posts, "id,owner", "id", &[("11,1", "11,2")]),
    ];
    assert_eq!(card.preview, preview);
}

#[tokio::test]
async fn cascades_take_the_other_statements_into_account() {
    let changes: [&[&str]; 3] = [
        &["UPDATE users SET id = 7 WHERE id = 1"],
        &["DELETE FROM posts WHERE id = 10", REMOVE],
        &["UPDATE posts SET author = 2, editor = 2, owner = 2", REMOVE],
    ];
    for statements in changes {
        Database::with(BLOG).await.round_trip(statements, 10).await;
    }
}

#[tokio::test]
async fn a_tree_with_a_cycle_is_deleted_and_restored() {
    let tree = "CREATE TABLE nodes (id INTEGER PRIMARY KEY, up REFERENCES nodes ON DELETE CASCADE);
                INSERT INTO nodes VALUES (1, 4), (2, 1), (3, 2), (4, 3), (5, NULL)";
    Database::with(tree).await.round_trip(&["DELETE FROM nodes WHERE id < 3"], 4).await;
}

#[tokio::test]
async fn cascaded_rows_count_towards_max_rows() {
    let refusal = Database::with(BLOG).await.refusal(&[REMOVE], 3).await;
    assert!(refusal.to_string().starts_with("More than 3 rows would change"));
}

#[tokio::test]
async fn a_cascade_to_a_row_that_was_not_shown_rolls_back() {
    let blog = Database::with(BLOG).await;
    let proposal = blog.plan(&[REMOVE], 100).await;
    blog.execute("INSERT INTO tags VALUES (10, 'late')");
    let reason =
        "1 more row in tags would change that the preview did not show. Nothing was written.";
    assert_eq!(blog.apply_in_vain(&proposal).await, Outcome::Stale(reason.into()));
}

#[tokio::test]
async fn undoing_an_insert_never_takes_later_children_with_it() {
    let blog = Database::with(BLOG).await;
    let proposal = blog.plan(&["INSERT INTO users VALUES (3, 'Cy')"], 100).await;
    let undo = blog.source.undo(&proposal, &blog.apply(&proposal).await).unwrap();
    blog.execute("INSERT INTO posts (author) VALUES (3)");
    assert!(matches!(blog.apply_in_vain(&undo).await, Outcome::Stale(_)));
}

#[tokio::test]
async fn a_restricting_foreign_key_still_restricts() {
    let blog = Database::with(&BLOG.replace("ON DELETE SET NULL", "ON DELETE RESTRICT")).await;
    let failed = Outcome::Failed("SQLite: FOREIGN KEY constraint failed.".into());
    assert_eq!(blog.apply_in_vain(&blog.plan(&[REMOVE], 10).await).await, failed);
}
