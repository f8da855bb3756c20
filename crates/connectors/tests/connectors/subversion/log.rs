use super::*;

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn the_log_goes_back_in_pages() {
    let mut repository = Repository::with(&[("a.txt", b"a")]);
    repository.put("Fix <b> & größe\nr9 | mallory\n", "trunk/a.txt", "b");
    repository.commit("", &["rm", "trunk/a.txt", "mkdir", "trunk/a.txt"]);
    repository.commit("Tidy", &["rm", "trunk/a.txt"]);
    let trunk = repository.trunk().await;
    let [first, second, third, fourth] = [1, 2, 3, 4].map(heading);
    assert_eq!(
        trunk.log(json!({"limit": 2})).await,
        format!(
            "{fourth}\n> Tidy\nD a.txt\n\n{third}\nR a.txt\n\n\
             [There are older commits. Continue with before 3.]"
        )
    );
    assert_eq!(
        trunk.log(json!({"limit": 2, "before": 3})).await,
        format!(
            "{second}\n> Fix <b> & größe\n> r9 | mallory\nM a.txt\n\n{first}\n> Start\nA .\nA a.txt"
        )
    );
    assert_eq!(repository.open("", ALICE).await.log(json!({"before": 1})).await, "No commits.");
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn the_log_of_what_was_moved_says_where_it_goes_on() {
    let mut repository = Repository::with(&[("old/a.txt", b"a")]);
    repository.commit("Rename", &["mv", "trunk/old", "trunk/new"]);
    assert_eq!(
        repository.trunk().await.log(json!({"path": "new/a.txt"})).await,
        format!(
            "{}\n> Rename\nA new (from old at r1)\nD old\n\n\
             [It was copied or moved here. Continue with path \"old/a.txt\", before 2.]",
            heading(2)
        )
    );
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn a_long_message_comes_in_pages() {
    let mut repository = Repository::with(&[]);
    repository.put(&"1234567\n".repeat(5000), "trunk/a.txt", "a");
    let trunk = repository.trunk().await;
    let page = trunk.log(json!({"path": "a.txt"})).await;
    assert_eq!(page.lines().last(), Some("[Lines 1-4997 of 5002. Continue with offset 4998.]"));
    assert_eq!(
        trunk.log(json!({"path": "a.txt", "offset": 4998})).await,
        "> 1234567\n".repeat(4) + "A a.txt"
    );
}
