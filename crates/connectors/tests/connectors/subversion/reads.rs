use countersign_testkit::source::PLANTED_SECRET;

use super::*;

const MISSING: &str = "it does not exist. Check the name with svn_list. If it was deleted or \
                       moved, svn_log of its folder says when, and earlier revisions still have it";

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn folders_are_listed_and_files_are_read() {
    let repository = Repository::with(&[("src/main.c", b"one\r\ntwo\r\n"), ("empty", b"")]);
    let trunk = repository.trunk().await;
    assert_eq!(trunk.list(json!({})).await, "empty (0 B)\nsrc/");
    assert_eq!(trunk.list(json!({"path": "/src/"})).await, "main.c (10 B)");
    assert_eq!(trunk.read(json!({"path": r"src\main.c"})).await, "one\r\ntwo\r\n");
    assert_eq!(trunk.read(json!({"path": "empty"})).await, "");
    assert_eq!(repository.open("", ALICE).await.list(json!({})).await, "trunk/");
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn any_name_works() {
    let names = ["a b", "icon@2x", "at@", "100%", "%41", "Größe 文", "a&b<c>", "#?+;", " edge "];
    let paths = names.map(|name| format!("{name}/{name}"));
    let repository = Repository::with(&paths.each_ref().map(|path| (&**path, path.as_bytes())));
    let trunk = repository.trunk().await;
    for (name, path) in names.iter().zip(&paths) {
        assert_eq!(trunk.list(json!({"path": name})).await, format!("{name} ({} B)", path.len()));
        assert_eq!(trunk.read(json!({"path": path, "revision": 1})).await, *path);
        let log = trunk.log(json!({"path": path})).await;
        assert!(log.lines().any(|line| line == format!("A {path}")), "{log}");
    }
    let inside = repository.open("trunk/Größe 文/", ALICE).await;
    assert!(inside.log(json!({})).await.contains("\nA .\nA Größe 文\n"));
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn what_was_deleted_is_still_there_at_its_revision() {
    let mut repository = Repository::with(&[("old/a.txt", b"first")]);
    repository.put("Edit", "trunk/old/a.txt", "second");
    repository.commit("Remove", &["rm", "trunk/old"]);
    let trunk = repository.trunk().await;
    assert_eq!(trunk.list(json!({})).await, "No entries.");
    assert_eq!(trunk.list(json!({"path": "old", "revision": 2})).await, "a.txt (6 B)");
    assert_eq!(trunk.read(json!({"path": "old/a.txt", "revision": 1})).await, "first");
    assert_eq!(
        trunk.log(json!({"path": "old/a.txt", "before": 2})).await,
        format!("{}\n> Start\nA .\nA old\nA old/a.txt", heading(1))
    );
    for tool in ["svn_list", "svn_read", "svn_log"] {
        let missing = rejected(&format!("Cannot read old/a.txt: {MISSING}."));
        assert_eq!(trunk.call(tool, json!({"path": "old/a.txt"})).await, missing);
    }
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn what_cannot_be_read_is_explained() {
    let huge = vec![b'a'; 50_000_001];
    let repository = Repository::with(&[("art/logo.png", b"\x89PNG\0\0"), ("huge", &huge)]);
    let trunk = repository.trunk().await;
    for (tool, path, cause) in [
        ("svn_read", "art/logo.png", "it is a binary file. Save or export it as UTF-8 text"),
        ("svn_read", "art", "it is a folder. List it with svn_list"),
        ("svn_list", "art/logo.png", "it is a file. Read it with svn_read"),
        ("svn_list", "art/logo.png/below", MISSING),
        ("svn_read", "huge", "it is larger than the limit of 50 MB. Fetch it with an svn client"),
    ] {
        let expected = rejected(&format!("Cannot read {path}: {cause}."));
        assert_eq!(trunk.call(tool, json!({"path": path})).await, expected);
    }
    assert_eq!(
        trunk.call("svn_list", json!({"path": "art", "revision": 9})).await,
        rejected("Cannot read art at r9: there is no such revision yet. svn_log shows the latest.")
    );
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn a_long_file_comes_in_pages() {
    let line = "123456789\n";
    let repository = Repository::with(&[("long", line.repeat(5002).as_bytes())]);
    let trunk = repository.trunk().await;
    assert_eq!(
        trunk.read(json!({"path": "long"})).await,
        line.repeat(5000) + "[Lines 1-5000 of 5002. Continue with offset 5001.]"
    );
    assert_eq!(trunk.read(json!({"path": "long", "offset": 5001})).await, line.repeat(2));
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn a_secret_is_hidden_before_it_can_be_cut() {
    let repository = Repository::with(&[("conf", PLANTED_SECRET.as_bytes())]);
    let rest = repository.trunk().await.read(json!({"path": "conf", "column": 2})).await;
    assert!(rest.starts_with("secret:"), "{rest}");
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn a_large_folder_and_a_large_commit_come_in_pages() {
    let names: Vec<_> = (0..502).map(|number| format!("{number:03}")).collect();
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    let repository = Repository::with(&files);
    let trunk = repository.trunk().await;
    let listed: String = names[..500].iter().map(|name| format!("{name} (0 B)\n")).collect();
    assert_eq!(
        trunk.list(json!({})).await,
        listed + "[Not shown: 2 entries. Continue with after \"499\".]"
    );
    assert_eq!(trunk.list(json!({"after": "499"})).await, "500 (0 B)\n501 (0 B)");

    let commit =
        |names: &[String]| format!("{}\n> Start\nA .\nA {}", heading(1), names.join("\nA "));
    assert_eq!(
        trunk.log(json!({})).await,
        commit(&names[..19]) + "\n[See all 503 paths with limit 1, before 2.]"
    );
    assert_eq!(trunk.log(json!({"limit": 1, "before": 2})).await, commit(&names));
}
